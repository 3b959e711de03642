"""Whether gaze is good for choosing, judged over seconds so that a flicker changes nothing."""

import math

from ....stimuli.gaze import Sample

_RETURN_MS = 2000.0
"""Gaze has returned once it has been seen for this long, less twice the time that it was not."""
_LOST_MS, _FLICKER_MS = 700.0, 400.0
_STILL_POINTER_MS = 5000.0
"""A tracker that moves the pointer says nothing when it loses the eye. The pointer just stops."""


class Presence:
    """Follows calibrated gaze, and says when it is lost and when it has returned."""

    def __init__(self) -> None:
        self._credit_ms, self._unseen_ms = _RETURN_MS, math.inf
        self._still_ms, self._seen_ms = 0.0, 0.0
        self._point: tuple[float, float] | None = None

    @property
    def is_lost(self) -> bool:
        return self._unseen_ms > _LOST_MS or self._credit_ms < _FLICKER_MS

    @property
    def has_returned(self) -> bool:
        return self._credit_ms >= _RETURN_MS

    def doubt(self) -> None:
        """Gaze must be seen for the whole time again before it counts as returned."""
        self._credit_ms = 0.0

    def see(self, gaze: Sample | None, elapsed_ms: float, is_pointer: bool) -> None:
        step_ms, self._seen_ms = elapsed_ms - self._seen_ms, elapsed_ms
        self._still_ms += step_ms
        if gaze and (gaze.x, gaze.y) != self._point:
            self._point, self._still_ms = (gaze.x, gaze.y), 0.0
        is_seen = gaze is not None and not (is_pointer and self._still_ms > _STILL_POINTER_MS)
        self._unseen_ms = 0.0 if is_seen else self._unseen_ms + step_ms
        credit_ms = self._credit_ms + (step_ms if is_seen else -2 * step_ms)
        self._credit_ms = min(max(credit_ms, 0.0), _RETURN_MS)
