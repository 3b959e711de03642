"""Records what is on the screen, the keyboard and the controls, each time that it changes."""

from typing import Literal

from ....stimuli.screen import Box
from ....stimuli.view import Control
from ...formats.recording.records import ControlsShown, Shown
from ..effects import Emit
from ..entry.trace import Trace
from .gaze import GazeInput


class ScreenLog:
    """Owns what was last recorded of the screen, so that nothing is recorded twice."""

    def __init__(self, gaze: GazeInput, emit: Emit) -> None:
        self._gaze, self._emit = gaze, emit
        self.restart()

    def restart(self) -> None:
        """A new recording begins."""
        self._keyboard: Shown | None = None
        self._controls: dict[str, tuple[Control, ...]] = {}

    def note_keyboard(self, trace: Trace) -> None:
        """With the area in which uncorrected gaze counted as typing, to the nearest few pixels."""
        area, (x, y) = trace.area, trace.drift.correct(trace.area.x, trace.area.y)
        area = area._replace(x=area.x + round(area.x - x, -1), y=area.y + round(area.y - y, -1))
        gaze, last = self._gaze, self._keyboard
        if last is None or (last.keyboard, last.area) != (trace.keyboard, area):
            self._keyboard = Shown(gaze.monitor.t_ms, trace.keyboard, gaze.px_per_deg, area)
            self._emit(self._keyboard)

    def note_controls(
        self, page: str, part: Literal["page", "row"], controls: tuple[Control, ...]
    ) -> None:
        if self._controls.get(part, ()) != controls:
            self._controls[part] = controls
            listed = tuple(
                (c.action, c.label, Box(*map(round, c.box)), round(c.dwell_ms)) for c in controls
            )
            self._emit(ControlsShown(self._gaze.monitor.t_ms, page, part, listed))
