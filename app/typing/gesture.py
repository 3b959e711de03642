"""A call for help that needs no accurate calibration: look far up and down, four times."""

from collections import deque

_SWINGS = 6
_WITHIN_MS = 5000.0
_LEAST_HEIGHT = 0.78
"""Of the window's height: more than lies between any key and the text."""
_QUICKEST_MS = 150.0


class Nodding:
    def __init__(self) -> None:
        self._turns_ms: deque[float] = deque(maxlen=_SWINGS)
        self._extreme_y: float | None = None
        self._direction = 1

    def update(self, t_ms: float, y: float) -> bool:
        """`y` is a fixation's height as a share of the window's. True when the call is made."""
        if self._extreme_y is None or (y - self._extreme_y) * self._direction > 0:
            self._extreme_y = y
        elif abs(y - self._extreme_y) >= _LEAST_HEIGHT:
            self._extreme_y, self._direction = y, -self._direction
            if self._turns_ms and t_ms - self._turns_ms[-1] < _QUICKEST_MS:
                self._turns_ms.clear()  # no eye turns that quickly: this is junk
            self._turns_ms.append(t_ms)
            if len(self._turns_ms) == _SWINGS and t_ms - self._turns_ms[0] <= _WITHIN_MS:
                self._turns_ms.clear()
                return True
        return False
