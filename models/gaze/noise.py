"""Running estimates of a tracker's noise, as the SD of position."""

import bisect
import math
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ...stimuli.gaze import Sample

LONGEST_STEP_MS = 35.0
"""A jump across a gap is judged as if it took this long, or a long gap would hide it."""
JITTER_SAMPLES = 3
_MEAN_BEND = math.sqrt(3 * math.pi)
"""The mean second difference of noise whose SD is 1."""
_LET_GO_MS, _STILL_BLOCKS_KEPT = 1000.0, 3
_STEADY_BLOCKS = 240
_STEADY_QUANTILE = 0.35
"""Low enough that saccades, and a pointer that mostly moves, leave it alone."""
_STEADY_SCALE = math.sqrt(6 * -2 * math.log(1 - _STEADY_QUANTILE))
_MEDIAN_SIZE = 0.6745
"""The median size of a normal deviate."""
_FEWEST_BLOCKS, _MOST_BLOCKS = 20, 1000
_SLOW_STEP_MS = 25.0
_FIXATION_MS = 250.0
"""About how often a saccade comes."""


class Block(NamedTuple):
    """The mean of samples that came close together."""

    t_ms: float
    x: float
    y: float
    first_ms: float
    last_ms: float
    jitter_px: float
    """The noise within it; 0 if that was not measured."""


def block_of(samples: Sequence[Sample], with_jitter: bool) -> Block:
    count, first, jitter_px = len(samples), samples[0], 0.0
    if count == 1:
        return Block(first.t_ms, first.x, first.y, first.t_ms, first.t_ms, jitter_px)
    if with_jitter and count >= JITTER_SAMPLES:
        jitter_px = sum(map(_bend_px, samples, samples[1:], samples[2:])) / (count - 2) / _MEAN_BEND
    t_ms, x, y, *_ = zip(*samples, strict=False)
    return Block(sum(t_ms) / count, sum(x) / count, sum(y) / count, t_ms[0], t_ms[-1], jitter_px)


def _bend_px(a: Block | Sample, b: Block | Sample, c: Block | Sample) -> float:
    return math.hypot(a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y)


class _Window:
    """The latest values, kept in order of size."""

    def __init__(self) -> None:
        self._recent: deque[float] = deque()
        self._sorted: list[float] = []

    def add(self, value: float, keep: int, quantile: float) -> float:
        """Returns that quantile of the last `keep`."""
        self._recent.append(value)
        bisect.insort(self._sorted, value)
        while len(self._recent) > keep:
            del self._sorted[bisect.bisect_left(self._sorted, self._recent.popleft())]
        return self._sorted[int(len(self._sorted) * quantile)]


class SteadyNoise:
    """Estimates one noise SD for both axes, from second differences, which ignore steady drift."""

    def __init__(self) -> None:
        self.sd_px = self.sd_x = self.sd_y = 0.0
        self.step_ms = 0.0
        """The usual time from one block to the next."""
        self.longest_ms = LONGEST_STEP_MS
        """A step that takes longer is judged as if it took this long."""
        self._count = self._still_blocks = 0
        self._bends = _Window()

    def update(self, blocks: Sequence[Block]) -> None:
        if len(blocks) >= 3:
            self._time(blocks)
            bend = _bend_px(blocks[-3], blocks[-2], blocks[-1])
            self._still_blocks = 0 if bend else self._still_blocks + 1
            if self._still_blocks * self.step_ms > _LET_GO_MS:
                # A pointer that is let go of says nothing of the hand that takes it up again.
                self._bends = _Window()
                for _ in range(_STILL_BLOCKS_KEPT):
                    self._bends.add(0.0, _STEADY_BLOCKS, _STEADY_QUANTILE)
            typical = self._bends.add(bend, _STEADY_BLOCKS, _STEADY_QUANTILE)
            self.sd_px = self.sd_x = self.sd_y = typical / _STEADY_SCALE
            self.longest_ms = max(LONGEST_STEP_MS, self.step_ms)

    def _time(self, blocks: Sequence[Block]) -> None:
        self._count += 1
        self.step_ms += (blocks[-1].t_ms - blocks[-2].t_ms - self.step_ms) / min(self._count, 30)


class LocalNoise(SteadyNoise):
    """Estimates a noise SD for each axis, and follows a change within `window_ms`."""

    def __init__(self, window_ms: float) -> None:
        super().__init__()
        self._window_ms = window_ms
        self._x, self._y = _Window(), _Window()

    def update(self, blocks: Sequence[Block]) -> None:
        if len(blocks) < 2:
            return
        self._time(blocks)
        b, c = blocks[-2], blocks[-1]
        if self.step_ms > _SLOW_STEP_MS:  # saccades would spoil most second differences
            dx, dy, scale = c.x - b.x, c.y - b.y, math.sqrt(2) * _MEDIAN_SIZE
            quantile = 0.5 * max(0.5, 1 - self.step_ms / _FIXATION_MS)
        elif len(blocks) >= 3:
            a, scale, quantile = blocks[-3], math.sqrt(6) * _MEDIAN_SIZE, 0.49
            dx, dy = a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y
        else:
            return
        keep = int(min(max(_FEWEST_BLOCKS, self._window_ms / (self.step_ms or 1)), _MOST_BLOCKS))
        self.sd_x = self._x.add(abs(dx) / scale, keep, quantile)
        self.sd_y = self._y.add(abs(dy) / scale, keep, quantile)
        self.sd_px = math.hypot(self.sd_x, self.sd_y) / math.sqrt(2)
