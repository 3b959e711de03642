"""A signal that needs no accurate calibration: looking far up and down, again and again."""

import copy
from collections import deque
from typing import Literal, NamedTuple

from ....stimuli.gaze import Fixation
from ....stimuli.screen import Box

Nod = Literal["nod", "long_nod"]

_SWINGS: dict[int, Nod] = {4: "nod", 6: "long_nod"}
# Lengths are shares of the window.
_LEAST_HEIGHT = 0.78
"""More than lies between any key and the text."""
_WHOLE_HEIGHT = 0.97
"""More than lies between any two controls, so it is no one checking the text as they work."""
_SIDEWAYS = 0.2
_BACKWARDS = 0.15
_QUICKEST_MS, _BRISK_MS, _SLOWEST_MS = 150.0, 1000.0, 5000.0
_MOST_FIXATIONS = 4
"""In one swing. Someone who looks at a face above the screen and back makes more."""


class _Swing(NamedTuple):
    t_ms: float
    height: float


class Nodding:
    """Detects a nod of the eyes. Idle gaze goes up and down too, but wanders on the way."""

    def __init__(self) -> None:
        self._swings: deque[_Swing] = deque(maxlen=max(_SWINGS))
        self._last: Fixation | None = None
        self._from_y = self._to_y = 0.0
        """Where the eyes last turned, and the furthest that they have gone since."""
        self._is_counted, self._fixations = False, 0
        self._acted_ms = float("-inf")

    def note_action(self, t_ms: float) -> None:
        self._acted_ms = t_ms

    def see(self, ended: list[Fixation], current: Fixation | None, window: Box) -> Nod | None:
        """After each sample: the fixations that it ended, and the one in progress."""
        nods: list[Nod | None] = [
            self.update(fixation, window) for fixation in (*ended, current) if fixation
        ]
        return next((nod for nod in reversed(nods) if nod), None)

    def fork(self) -> "Nodding":
        """A copy that goes on from here by itself."""
        other = copy.copy(self)
        other._swings = self._swings.copy()
        return other

    def update(self, fixation: Fixation, window: Box) -> Nod | None:
        """Takes each fixation as it begins, and may take it again."""
        last, self._last = self._last, fixation
        if last and last.start_ms == fixation.start_ms:
            return None
        t_ms, y, swings = fixation.start_ms, fixation.y / window.height, self._swings
        self._fixations += 1
        if last is None or abs(fixation.x - last.x) > _SIDEWAYS * window.width:
            swings.clear()
            self._from_y, self._to_y, self._is_counted = y, y, False
        elif (y - self._to_y) * (self._to_y - self._from_y) >= 0:
            self._to_y = y
        elif abs(y - self._to_y) > _BACKWARDS:
            if not self._is_counted:  # it turned back too soon
                swings.clear()
            self._from_y, self._to_y, self._is_counted = self._to_y, y, False
        height = abs(self._to_y - self._from_y)
        if self._is_counted and swings:
            swings[-1] = swings[-1]._replace(height=height)
        if self._is_counted or height < _LEAST_HEIGHT:
            return None
        if swings and not _QUICKEST_MS <= t_ms - swings[-1].t_ms <= _SLOWEST_MS:
            swings.clear()  # no eye turns that quickly; or this is another matter
        if self._fixations > _MOST_FIXATIONS:
            swings.clear()
        swings.append(_Swing(t_ms, height))
        self._is_counted, self._fixations = True, 0
        is_brisk = t_ms - swings[0].t_ms <= _BRISK_MS * (len(swings) - 1)
        is_whole = min(swing.height for swing in swings) >= _WHOLE_HEIGHT
        is_meant = is_whole or (is_brisk and self._acted_ms < swings[0].t_ms)
        return _SWINGS.get(len(swings)) if is_meant else None
