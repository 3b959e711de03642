"""Calibrating by gaze alone. The new one holds only if the person can then reach Keep, twice."""

from dataclasses import replace

from ....models.gaze.calibration import Calibration
from ....stimuli.gaze import Fixation, Sample, Tick
from ....stimuli.view import Control, PageId, TypingView, Verb
from ...formats.recording.records import Calibrated
from ...locale import N_, _
from ...tracking.calibrating import CalibrationRun
from ..controls import Button
from ..state import TypingState
from .page import HOME, Go, Page

_POINTS = 9
_CONFIRM_MS = 600
_KEEP_PLACES = ((0.15, 0.25, 0.27, 0.4), (0.6, 0.62, 0.72, 0.77))


class Calibrating(Page):
    id = PageId.CALIBRATING
    hint = N_("Follow the dot with your eyes.")
    while_paused = calibrates = True
    pauses_by_itself = False

    def __init__(self, state: TypingState, quick: str = "") -> None:
        super().__init__(state)
        setup, key_px = state.setup, state.keyboard.pitch_px
        base = setup.calibration if quick else None
        area = state.regions.viewport
        self._run = CalibrationRun(setup.view.screen, setup.source, area, _POINTS, key_px, base)

    def controls(self) -> list[Control]:
        return []

    def scene(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().scene(controls), target=self._run.target, is_urgent=True)

    def see(self, raw: Sample | Tick, ended: list[Fixation], current: Fixation | None) -> Go:
        self._run.feed(raw)
        if (result := self._run.result) is None:
            return None
        if result.calibration:
            return Confirming(self.state, result.calibration)
        self.state.tell(result.message)
        return HOME


class Confirming(Page, by_address=False):
    id = PageId.CONFIRMING
    title = N_("Can you reach Keep?")
    hint = N_("Rest on Keep. Otherwise the old calibration comes back by itself.")
    life_ms = 15_000
    while_paused = calibrates = True
    pauses_by_itself = False

    def __init__(self, state: TypingState, calibration: Calibration) -> None:
        super().__init__(state)
        self._calibration, self._reached = calibration, 0

    def open(self) -> None:
        self.state.on_trial = self._calibration
        self.state.emit(Calibrated(self._calibration))

    def controls(self) -> list[Control]:
        keep = Button(_("Keep"), Verb.CONFIRM, style="best", icon="check", vital=True)
        box = self.state.regions.viewport.part(*_KEEP_PLACES[self._reached])
        return [keep.at(box, _CONFIRM_MS), self.call()]

    def close(self) -> None:
        state = self.state
        if state.on_trial:
            state.calibrate(state.setup.calibration)
            state.tell(_("The new calibration was not confirmed, so the old one is back."))

    def do_confirm(self, _value: str) -> Go:
        state, self._reached = self.state, self._reached + 1
        if self._reached < len(_KEEP_PLACES):
            return None
        state.self_calibration.restart(state.self_calibration.adaptation.recalibrated())
        state.calibrate(self._calibration)
        state.is_recalibrated = True
        state.tell(_("The new calibration is kept."))
        return HOME
