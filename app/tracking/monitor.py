"""Whether there is gaze to trust, and how much time has passed, from the samples alone."""

from ...stimuli.gaze import MAX_MS, Sample, Tick

_LONGEST_STEP_MS = 1000.0
_LONGEST_TRACKED_STEP_MS = 70.0
_FROZEN_MS = 300.0
"""No eye gives the very same reading for this long. It is shorter than any dwell."""


class GazeMonitor:
    def __init__(self, may_keep_still: bool) -> None:
        """`may_keep_still` is for a pointer, whose stillness is no fault."""
        self.t_ms = 0.0
        """The latest time on the samples' clock, which can jump."""
        self.elapsed_ms = 0.0
        """Time that only ever runs forwards."""
        self.tracked_step_ms = 0.0
        """Tracked time since the sample before; none after a gap."""
        self.lost_ms = _LONGEST_STEP_MS
        self._may_keep_still = may_keep_still
        self._started = False
        self._last: Sample | None = None
        self._unchanged_ms = 0.0

    @property
    def frozen(self) -> bool:
        return self._unchanged_ms >= _FROZEN_MS and not self._may_keep_still

    def update(self, item: Sample | Tick) -> Sample | None:
        """Returns `item` if it is a sample of where the eyes are."""
        step_ms = 0.0
        if abs(item.t_ms) < MAX_MS:
            step_ms = min(max(item.t_ms - self.t_ms, 0.0), _LONGEST_STEP_MS) * self._started
            self.t_ms, self._started = item.t_ms, True
        self.elapsed_ms += step_ms
        if isinstance(item, Sample) and item.usable:
            same = self._last is not None and item[1:3] == self._last[1:3]
            self._unchanged_ms = self._unchanged_ms + step_ms if same else 0.0
            self._last = item
            if not self.frozen:
                unbroken = not self.lost_ms and step_ms <= _LONGEST_TRACKED_STEP_MS
                self.tracked_step_ms, self.lost_ms = step_ms * unbroken, 0.0
                return item
        self.tracked_step_ms = 0.0
        self.lost_ms += step_ms
        return None
