"""Tells a poor tracker, such as a webcam, from a good one by its rate and scatter."""

import copy
import math
from collections import deque

import numpy as np

from ...stimuli.gaze import Sample

_STEPS, _LEAST_STEPS = 160, 12
_LONGEST_STEP_MS = 250.0
_QUANTILE, _QUANTILE_SDS = 0.4, 0.742
"""Low enough to leave out saccades; and that quantile of a step's size in noise whose SD is 1."""
_POOR_DEG_MS, _GOOD_DEG_MS = 21.0, 14.0
"""Of scatter times step: 0.38 degrees at 18 Hz is poor, as are 0.63 at 30 Hz and 1.26 at 60."""
_EVERY_MS = 250.0


class ScatterMeter:
    """Measures the scatter of single samples on each axis, over the latest 160 steps."""

    def __init__(self, px_per_deg: float) -> None:
        self.scatter_deg = (0.0, 0.0)
        self.step_ms = 0.0
        self.is_poor = False
        """Too slow and noisy for I-VT. It takes clearly better gaze to change that back."""
        self._px_per_deg = px_per_deg
        self._steps: deque[tuple[float, float, float]] = deque(maxlen=_STEPS)
        self._last: Sample | None = None

    def add(self, sample: Sample) -> None:
        """Take a sample, and measure again four times a second."""
        last = self._last
        self.note(sample)
        if last and sample.usable and sample.t_ms // _EVERY_MS != last.t_ms // _EVERY_MS:
            self.measure()

    def note(self, sample: Sample) -> None:
        """Take a sample without measuring."""
        if sample.usable:
            last, self._last = self._last, sample
            if last and 0 <= (step_ms := sample.t_ms - last.t_ms) <= _LONGEST_STEP_MS:
                self._steps.append((step_ms, abs(sample.x - last.x), abs(sample.y - last.y)))

    def measure(self) -> None:
        if len(self._steps) < _LEAST_STEPS:
            return
        steps = np.sort(self._steps, axis=0)
        x, y = steps[int(_QUANTILE * len(steps)), 1:] / _QUANTILE_SDS / self._px_per_deg
        self.scatter_deg, self.step_ms = (float(x), float(y)), float(steps[len(steps) // 2, 0])
        limit = _GOOD_DEG_MS if self.is_poor else _POOR_DEG_MS
        self.is_poor = math.hypot(x, y) / math.sqrt(2) * self.step_ms >= limit

    def fork(self) -> "ScatterMeter":
        """A copy that goes on from here by itself."""
        other = copy.copy(self)
        other._steps = self._steps.copy()
        return other
