"""Detects lost and frozen gaze, and keeps time, from the samples alone."""

import copy
import statistics
from collections import deque

from ...stimuli.gaze import MAX_MS, Sample, Tick

_LONGEST_STEP_MS = 1000.0
_CREDIT_MS = (40.0, 160.0)
"""A sample stands for the time since the last one seen: two usual steps, within these bounds."""
_FROZEN_MS, _FROZEN_SAMPLES = 300.0, 4
"""No eye gives the very same reading for this long. It is shorter than any dwell."""
_STEPS = 15


class GazeMonitor:
    """Follows a stream of samples: the time elapsed, data loss, and whether the tracker froze."""

    def __init__(self, may_keep_still: bool) -> None:
        self.may_keep_still = may_keep_still
        """For a pointer, whose stillness is no fault."""
        self.t_ms = 0.0
        """The latest time on the samples' clock, which can jump."""
        self.elapsed_ms = 0.0
        """Time that only ever runs forwards."""
        self.tracked_step_ms = 0.0
        """The time that the latest item stands for; none if it did not show the eye."""
        self.lost_ms = _LONGEST_STEP_MS
        """Since the eye was last seen."""
        self.gap_ms = 0.0
        """How long it had not been seen, before the latest sample that showed it."""
        self._started = False
        self._last: Sample | None = None
        self._unchanged_ms, self._unchanged = 0.0, 0
        self._steps_ms: deque[float] = deque(maxlen=_STEPS)

    @property
    def frozen(self) -> bool:
        stuck = self._unchanged_ms >= _FROZEN_MS and self._unchanged >= _FROZEN_SAMPLES
        return stuck and not self.may_keep_still

    def update(self, item: Sample | Tick) -> Sample | None:
        """Returns `item` if it is a sample of where the eyes are."""
        step_ms = 0.0
        if abs(item.t_ms) < MAX_MS:
            step_ms = min(max(item.t_ms - self.t_ms, 0.0), _LONGEST_STEP_MS) * self._started
            self.t_ms, self._started = item.t_ms, True
        self.elapsed_ms += step_ms
        self.lost_ms += step_ms
        self.tracked_step_ms = 0.0
        if not (isinstance(item, Sample) and item.usable):
            return None
        if self._last is not None and item[1:3] == self._last[1:3]:
            self._unchanged_ms, self._unchanged = self._unchanged_ms + step_ms, self._unchanged + 1
        else:
            self._unchanged_ms, self._unchanged = 0.0, 0
        first, self._last = self._last is None, item
        if self.frozen:
            return None
        self.gap_ms, self.lost_ms = self.lost_ms, 0.0
        if not first:
            self._steps_ms.append(self.gap_ms)
            self.tracked_step_ms = min(self.gap_ms, self._most_credit_ms())
        return item

    def fork(self) -> "GazeMonitor":
        """A copy that goes on from here by itself."""
        other = copy.copy(self)
        other._steps_ms = self._steps_ms.copy()
        return other

    def _most_credit_ms(self) -> float:
        least_ms, most_ms = _CREDIT_MS
        if self.gap_ms <= least_ms:
            return least_ms
        return min(max(2 * statistics.median_low(self._steps_ms), least_ms), most_ms)
