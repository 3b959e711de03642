"""The pointer as gaze: a mouse, or any tracker whose own software moves the pointer."""

import math
import time
from collections.abc import Callable

from ...stimuli.gaze import Sample
from ..source import Source, Status, clock_ms

RATE_HZ = 60.0
_STEP_MS = 1000 / RATE_HZ


class MouseSource(Source):
    """The pointer's position, as if it were gaze."""

    name = "mouse"
    title = "Mouse, or a tracker that moves the pointer"
    is_pointer = True
    units = "px"
    status = Status("streaming", rate_hz=RATE_HZ)

    def __init__(self, pointer: Callable[[], tuple[float, float]]) -> None:
        """`pointer` gives the position in screen pixels, and is called from any thread."""
        self._pointer = pointer
        self._step = 0

    def read(self) -> list[Sample]:
        # Steps missed while the computer was busy stay missing: their positions are unknown.
        self._step = max(self._step + 1, math.floor(clock_ms() / _STEP_MS))
        t_ms = self._step * _STEP_MS
        time.sleep(max(0.0, t_ms - clock_ms()) / 1000)
        return [Sample(t_ms, *self._pointer())]
