"""From gaze, blinks and a switch to the control that was chosen."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from ....stimuli.gaze import Sample
from ....stimuli.screen import Box
from ....stimuli.view import Action, Control, TypingView, Verb
from ...formats.recording.records import ControlsShown
from .dwell import DwellTimer, Point
from .targets import conviction, looked_at

if TYPE_CHECKING:
    from ..pages import Page
    from ..state import TypingState

_POINTER_SD_DEG = 0.15
_STEADY_SDS = 1.7
"""Of the gaze's error: about a degree for a good tracker."""
_SMOOTHING_MS, _JUMP_DEG = 80.0, 2.5
"""Noise is averaged over this long, but not across a jump."""
_LONG_BLINK_MS = (600.0, 2000.0)
_UNSEEN_MS = 2000.0
"""After this long, the eyes may be anywhere."""
_ENDS_THE_WORD = Control(Action(Verb.END), "", Box(0, 0, 0, 0), 0)


class Chooser:
    def __init__(self, state: "TypingState") -> None:
        self.controls: tuple[Control, ...] = ()
        """Those of the page, without its row of words."""
        self.is_deaf = False
        """No switch can reach the window."""
        self._state = state
        self._rests = DwellTimer()
        self._raw: Point | None = None
        self._smooth: Point = (-1e6, -1e6)
        self._before_loss: Control | None = None
        self._recorded: dict[str, object] = {}

    def renew(self, page: "Page", acted: Control | None = None) -> None:
        """The page has changed, or what is on it."""
        self.controls = tuple(page.controls())
        self._record(page, "page", self.controls)
        rests = self._rests
        unseen = self._state.monitor.lost_ms > _UNSEEN_MS
        self._raw = None if unseen else self._raw
        if self._raw:
            # The aim may have changed with the page.
            rests.point = self._corrected(self._raw)
        rests.renew(self._at(page, rests.point) if self._raw and rests.point else None, acted)

    def see(self, page: "Page", gaze: Sample | None, is_hidden: bool) -> Control | None:
        state, rests = self._state, self._rests
        monitor, settings = state.monitor, state.settings
        if gaze is None or is_hidden:
            rests.lose(float("inf") if is_hidden else monitor.lost_ms)
            return None
        rests.lose(monitor.gap_ms)
        raw = self._smoothed(gaze)
        point, is_first = self._corrected(raw), self._raw is None
        control = self._at(page, point)
        rests.steady_px = _STEADY_SDS * state.error_deg * state.px_per_deg
        if is_first:  # wherever the eyes happen to be, they have not chosen it
            rests.point = point
            rests.renew(control)
        low_ms, high_ms = _LONG_BLINK_MS
        blinked = settings.blink_selects and not is_first and low_ms <= monitor.gap_ms <= high_ms
        if blinked and self._is_repeat(self._before_loss):
            return None
        if blinked and (self._before_loss or page.decodes):
            return self._before_loss or _ENDS_THE_WORD
        error_px = max(self._sd_px, state.error_deg * state.px_per_deg)
        weight = conviction(*point, error_px, control) if control else 1.0
        chosen = rests.look(control, point, monitor.tracked_step_ms, weight)
        self._before_loss = rests.control or rests.held
        state.is_choosing = rests.control is not None
        x, y = rests.point or point
        self._raw = (raw[0] + x - point[0], raw[1] + y - point[1])
        if chosen and (self._rests_select or chosen.vital):
            state.rest_point = (x, y)
            return chosen
        return None

    def switched(self) -> Control | None:
        """The control that a switch chooses now."""
        rests = self._rests
        self._state.rest_point = rests.point or self._state.rest_point
        control = rests.control or rests.held
        takes = self._state.settings.switch_selects and not self._is_repeat(control)
        return control if takes else None

    def control_for(self, action: Action) -> Control | None:
        """The one being rested on, if a click or key has just done what it does."""
        control = self._rests.control or self._rests.held
        return control if control and control.action == action else None

    def show(self, scene: TypingView) -> TypingView:
        rests = self._rests
        control = rests.control
        fills = control and (self._rests_select or control.vital)
        return replace(
            scene,
            dwelling=control,
            progress=rests.progress if fills else 0.0,
            rest_point=rests.point or scene.rest_point,
            held=rests.held if self._rests_select else None,
        )

    def forget_recorded(self) -> None:
        self._recorded.clear()

    @property
    def _rests_select(self) -> bool:
        """They cannot be turned off with nothing in their place."""
        settings = self._state.settings
        has_switch = settings.switch_selects and not self.is_deaf
        return settings.rest_selects or not (settings.blink_selects or has_switch)

    def _is_repeat(self, control: Control | None) -> bool:
        """A blink or a bouncing switch must not stop the call that it has just made."""
        return bool(control and control.vital and control == self._rests.held)

    @property
    def _sd_px(self) -> float:
        state = self._state
        if state.setup.is_pointer:
            return _POINTER_SD_DEG * state.px_per_deg
        # A large correction is an uncertain one, the more so far from the keys.
        return max(state.error_deg * state.px_per_deg, state.entry.trace.aim.offset_px / 2)

    def _smoothed(self, gaze: Sample) -> Point:
        state, (x, y) = self._state, self._smooth
        share = 1 - math.exp(-state.monitor.gap_ms / _SMOOTHING_MS)
        if math.dist((x, y), gaze[1:3]) > _JUMP_DEG * state.px_per_deg:
            share = 1.0
        self._smooth = (x + share * (gaze.x - x), y + share * (gaze.y - y))
        return self._smooth

    def _corrected(self, point: Point) -> Point:
        state = self._state
        return point if state.on_trial else state.entry.trace.aim.correct(*point)

    def _at(self, page: "Page", point: Point) -> Control | None:
        controls, sd_px = self.controls, self._sd_px
        # The row needs the posterior, so leave that until the eyes come near it.
        if self._state.regions.row.grown(3 * sd_px).contains(*point):
            row = tuple(page.row())
            self._record(page, "row", row)
            controls += row
        return looked_at(*point, sd_px, controls, page.readable(), self._rests.control)

    def _record(
        self, page: "Page", part: Literal["page", "row"], controls: tuple[Control, ...]
    ) -> None:
        if self._recorded.get(part, ()) != controls:
            self._recorded[part] = controls
            listed = tuple(
                (its.action, its.label, Box(*map(round, its.box)), round(its.dwell_ms))
                for its in controls
            )
            self._state.emit(ControlsShown(self._state.monitor.t_ms, page.id, part, listed))
