"""What ISCAN's channels mean, and which of its samples show an eye."""

import re
import statistics
from collections import deque

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from .frames import MAX_CHANNELS, Regions

_BEFORE_GAP_MS = 15.0
"""Samples wait this long, so that the one or two before a blink can still be marked."""
_AFTER_GAP_MS = 36.0
_UNSETTLED_MS = 250.0
_USUAL_SAMPLES = 200
_USUAL_EVERY_MS = 50.0


class Channels:
    """The channel order, such as `x,y,pupil`. `cr_x` and `cr_y` are subtracted from x and y."""

    def __init__(self, order: str) -> None:
        self.names = tuple(re.split(r"\s*[,;]\s*|\s+", order.strip().lower()))
        known = [name for name in self.names if name in ("x", "y", "pupil", "cr_x", "cr_y")]
        if not {"x", "y"} <= set(known) or len(set(known)) < len(known):
            raise YarbusError(f"The channels {order!r} must name x and y once each: x,y,pupil.")
        if len(self.names) > MAX_CHANNELS or ("cr_x" in known) != ("cr_y" in known):
            raise YarbusError(f"ISCAN has up to {MAX_CHANNELS} channels; cr_x goes with cr_y.")
        self._at = {name: self.names.index(name) for name in known}

    def pupil(self, frame: Regions) -> float | None:
        return frame[self._at["pupil"]] if "pupil" in self._at else None

    def sample(self, t_ms: float, frame: Regions) -> Sample:
        x, y, pupil = frame[self._at["x"]], frame[self._at["y"]], self.pupil(frame)
        # One coordinate may well be 0. A lost eye zeroes both, and gives a diameter of 0 or 1.
        valid = (x, y) != (0, 0) and (pupil is None or pupil > 1)
        if "cr_x" in self._at:
            reflection = frame[self._at["cr_x"]], frame[self._at["cr_y"]]
            valid = valid and reflection != (0, 0)
            x, y = round(x - reflection[0], 2), round(y - reflection[1], 2)
        sample = Sample(t_ms, x, y, valid, frame)
        return sample if sample.usable else sample._replace(valid=False)


class BlinkEdges:
    """Marks the samples around a blink, which are not zero but are wrong."""

    def __init__(self, channels: Channels) -> None:
        self._channels = channels
        self._waiting: deque[Sample] = deque()
        self._usual: deque[Sample] = deque(maxlen=_USUAL_SAMPLES)
        self._usual_pupil = 0.0
        self._lost_ms = self._doubt_ms = -float("inf")

    def feed(self, samples: list[Sample]) -> list[Sample]:
        ready = []
        for sample in samples:
            pupil = self._channels.pupil(sample.channels)
            covered = pupil is not None and pupil < self._usual_pupil / 2
            wild = sample.t_ms - self._doubt_ms < _UNSETTLED_MS and self._is_wild(sample)
            if sample.valid:
                self._note(sample)
            else:
                self._lost_ms = sample.t_ms
                self._waiting = deque(sample._replace(valid=False) for sample in self._waiting)
            if covered or not sample.valid:
                self._doubt_ms = sample.t_ms
            if covered or wild or sample.t_ms - self._lost_ms < _AFTER_GAP_MS:
                sample = sample._replace(valid=False)
            self._waiting.append(sample)
            while sample.t_ms - self._waiting[0].t_ms >= _BEFORE_GAP_MS or len(self._waiting) > 40:
                ready.append(self._waiting.popleft())
        return ready

    def flush(self) -> list[Sample]:
        ready, self._waiting = list(self._waiting), deque()
        return ready

    def _note(self, sample: Sample) -> None:
        """Every tracked sample may count as usual, so a lasting change is soon accepted."""
        if not self._usual or abs(sample.t_ms - self._usual[-1].t_ms) >= _USUAL_EVERY_MS:
            self._usual.append(sample)
            pupils = [self._channels.pupil(sample.channels) or 0 for sample in self._usual]
            self._usual_pupil = statistics.median(pupils[-60:])

    def _is_wild(self, sample: Sample) -> bool:
        """Far outside everywhere that the eye has lately been."""
        if len(self._usual) < _USUAL_SAMPLES / 4:
            return False
        for axis in (1, 2):
            values = sorted(sample.x if axis == 1 else sample.y for sample in self._usual)
            low, high = values[len(values) // 20], values[-1 - len(values) // 20]
            margin = max(2 * (high - low), 60)
            if not low - margin <= (sample.x if axis == 1 else sample.y) <= high + margin:
                return True
        return False
