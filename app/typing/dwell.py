"""Choosing a control by looking at it for a while."""

import math
from collections.abc import Sequence

from ...stimuli.scene import Control, Verb
from ...stimuli.screen import Box

_STRAY_MS = 90.0
"""Gaze may stray from a control for this long, as noise does, and not have left it."""
_BLINK_MS = 400.0
_MARGIN_DEG = 0.4
_STEADY_DEG = 2.0
"""A word is chosen by resting on it, not by looking about inside its box."""


class Dwell:
    """Only tracked time on a control counts, and one stare acts once."""

    def __init__(self, px_per_deg: float) -> None:
        self.control: Control | None = None
        self._margin_px = _MARGIN_DEG * px_per_deg
        self._steady_px = _STEADY_DEG * px_per_deg
        self._rest = (0.0, 0.0)
        self._held_ms = 0.0
        self._away_ms = 0.0
        self._spent: Box | None = None
        self._left_spent_ms = 0.0

    @property
    def progress(self) -> float:
        return min(1.0, self._held_ms / self.control.dwell_ms) if self.control else 0.0

    def look(
        self, x: float, y: float, step_ms: float, controls: Sequence[Control]
    ) -> Control | None:
        """Take `step_ms` of gaze. Returns the control that this completes."""
        if self._still_spent(x, y, step_ms):
            return None
        held = self.control and next((c for c in controls if c.box == self.control.box), None)
        if held and self._stays(held, x, y):
            self.control, self._away_ms = held, 0.0
            self._held_ms += step_ms
            share, (rest_x, rest_y) = step_ms / (self._held_ms or 1), self._rest
            self._rest = (rest_x + share * (x - rest_x), rest_y + share * (y - rest_y))
            if self._held_ms >= held.dwell_ms:
                self.spend(held.box)
                return held
        elif held and self._away_ms + step_ms < min(_STRAY_MS, self._held_ms):
            self._away_ms += step_ms
        else:
            self._begin(next((c for c in controls if c.box.contains(x, y)), None))
            self._rest = (x, y)
        return None

    def lose(self, lost_ms: float) -> None:
        """The eye has been lost for `lost_ms`. A blink keeps the progress; longer does not."""
        if lost_ms > _BLINK_MS:
            self._begin(None)

    def spend(self, box: Box | None) -> None:
        """Start afresh. Nothing in `box` acts, on this page or the next, until gaze has left it."""
        self._spent, self._left_spent_ms = box or self._spent, 0.0
        self._begin(None)

    def _stays(self, control: Control, x: float, y: float) -> bool:
        roams = control.action.verb is Verb.PICK and math.dist(self._rest, (x, y)) > self._steady_px
        return control.box.grown(self._margin_px).contains(x, y) and not roams

    def _begin(self, control: Control | None) -> None:
        self.control, self._held_ms, self._away_ms = control, 0.0, 0.0

    def _still_spent(self, x: float, y: float, step_ms: float) -> bool:
        if self._spent is None:
            return False
        if self._spent.grown(self._margin_px).contains(x, y):
            self._left_spent_ms = 0.0
            self._begin(None)
            return True
        self._left_spent_ms += step_ms
        if self._left_spent_ms >= _STRAY_MS:
            self._spent = None
        return False
