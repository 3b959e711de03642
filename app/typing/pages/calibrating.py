"""Calibrating by gaze alone. The new one holds only if the person can then reach Keep, twice."""

from dataclasses import replace

from ....models.gaze.calibration import Calibration
from ....stimuli.gaze import Fixation, Sample, Tick
from ....stimuli.view import Control, PageId, TypingView, Verb
from ...locale import N_, _
from ...tracking.calibrating import CalibrationRun
from ..controls import Button
from ..state import TypingState
from .page import HOME, Go, Page

_POINTS = 9
_CONFIRM_MS = 600
_KEEP_PLACES = ((0.15, 0.25, 0.27, 0.4), (0.6, 0.62, 0.72, 0.77))


class CalibratingPage(Page):
    """Shows the calibration's targets, and fits the gaze that follows them."""

    id = PageId.CALIBRATING
    hint = N_("Follow the dot with your eyes.")
    while_paused = calibrates = needs_gaze = True
    pauses_by_itself = False

    def __init__(self, state: TypingState, quick: str = "") -> None:
        super().__init__(state)
        gaze, key_px = state.gaze, state.layout.keyboard.pitch_px
        base = gaze.calibration if quick else None
        area = state.regions.viewport
        self._run = CalibrationRun(
            gaze.placement.screen, gaze.source, area, _POINTS, key_px, base, gaze.teach
        )

    def controls(self) -> list[Control]:
        return []

    def close(self) -> None:
        if not (self._run.result and self._run.result.calibration):
            self.state.gaze.end_camera_trial(keep=False)

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), target=self._run.target, is_urgent=True)

    def see(self, raw: Sample | Tick, ended: list[Fixation], current: Fixation | None) -> Go:
        self._run.feed(raw)
        if (result := self._run.result) is None:
            return None
        if result.calibration:
            return ConfirmingPage(self.state, result.calibration)
        self.state.tell(result.message)
        return HOME


class ConfirmingPage(Page, by_address=False):
    """Tries a new calibration: it is kept if the person can dwell on two targets with it."""

    id = PageId.CONFIRMING
    title = N_("Can you reach Keep?")
    hint = N_("Rest on Keep. Otherwise the old calibration comes back by itself.")
    life_ms = 15_000
    while_paused = calibrates = needs_gaze = True
    pauses_by_itself = False

    def __init__(self, state: TypingState, calibration: Calibration) -> None:
        super().__init__(state)
        self._calibration, self._reached = calibration, 0

    def open(self) -> None:
        self.state.gaze.try_calibration(self._calibration)

    def controls(self) -> list[Control]:
        keep = Button(_("Keep"), Verb.CONFIRM, style="best", icon="check", vital=True)
        box = self.state.regions.viewport.part(*_KEEP_PLACES[self._reached])
        return [keep.at(box, _CONFIRM_MS), self.call()]

    def close(self) -> None:
        state = self.state
        if state.gaze.on_trial:
            state.gaze.end_camera_trial(keep=False)
            state.gaze.try_calibration(None)
            state.tell(_("The new calibration was not confirmed, so the old one is back."))

    def do_confirm(self, _value: str) -> Go:
        state, self._reached = self.state, self._reached + 1
        if self._reached < len(_KEEP_PLACES):
            return None
        state.gaze.keep_calibration()
        state.lay_out()
        state.tell(_("The new calibration is kept."))
        return HOME
