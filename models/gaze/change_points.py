"""Fixations in slow, noisy gaze, where the speed between two samples says little.

The samples are split into the runs of constant position that fit best, at a price for each run:
optimal partitioning (Jackson et al. 2005), done online.
"""

import itertools
from collections.abc import Iterable, Iterator

import numpy as np

from ...stimuli.gaze import Fixation, Sample, Tick
from .scatter import ScatterMeter

_PRICE = 9.0
"""Of one more run, in squared SDs of the scatter."""
_LEAST_SCATTER_DEG = 0.25
"""An eye moves about this much within a fixation, whatever the tracker."""
_LEAST_MS = 30.0
_SETTLED_MS = 220.0
"""A fixation has ended once the best split has had this much gaze after it."""
_CLEAR_SDS = 4.5
"""Or at once, if two samples have come this far from it."""
_GAP_MS = 400.0
_MOST_SAMPLES = 80
"""A longer stare keeps its start, but only its latest samples."""


class ChangePointDetector:
    """Online fixation detection for a poor tracker. It is used as `FixationDetector` is."""

    def __init__(self, px_per_deg: float, meter: ScatterMeter) -> None:
        """Whoever owns `meter` keeps it up to date."""
        self.current: Fixation | None = None
        """The earliest fixation that has not been given out as ended."""
        self._px_per_deg, self._meter = px_per_deg, meter
        self._samples: list[Sample] = []
        self._start_ms = 0.0

    def update(self, item: Sample | Tick) -> list[Fixation]:
        """The fixations that `item` ends."""
        is_seen = isinstance(item, Sample) and item.usable
        is_apart = self._samples and not 0 <= item.t_ms - self._samples[-1].t_ms <= _GAP_MS
        ended = self.flush() if is_apart else []
        if not (isinstance(item, Sample) and is_seen):
            return ended
        if not self._samples:
            self._start_ms = item.t_ms
        self._samples = [*self._samples[-_MOST_SAMPLES:], item]
        runs = self._runs()
        while len(runs) > 1 and self._has_ended(runs):
            ended += self._fixations(runs[:1])
            del self._samples[: len(runs.pop(0))]
            self._start_ms = runs[0][0].t_ms
        self.current = next(iter(self._fixations(runs)), None)
        return ended

    def flush(self) -> list[Fixation]:
        """End whatever is in progress."""
        ended = self._fixations(self._runs()) if self._samples else []
        self._samples, self.current = [], None
        return ended

    def read(self, samples: Iterable[Sample]) -> Iterator[Fixation]:
        for sample in samples:
            yield from self.update(sample)
        yield from self.flush()

    def _has_ended(self, runs: list[list[Sample]]) -> bool:
        """Whether more gaze is unlikely to change the first of `runs`."""
        if runs[-1][-1].t_ms - runs[1][0].t_ms >= _SETTLED_MS:
            return True
        latest = np.array([sample[1:3] for sample in (runs[0][-1], *runs[-1][-2:])]) / self._sd_px
        return len(runs[-1]) > 1 and np.hypot(*(latest[1:] - latest[0]).T).min() > _CLEAR_SDS

    @property
    def _sd_px(self) -> np.ndarray:
        return np.hypot(self._meter.scatter_deg, _LEAST_SCATTER_DEG) * self._px_per_deg

    def _runs(self) -> list[list[Sample]]:
        edges = best_split(
            np.array([sample[1:3] for sample in self._samples]) / self._sd_px, _PRICE
        )
        return [self._samples[start:stop] for start, stop in itertools.pairwise(edges)]

    def _fixations(self, runs: list[list[Sample]]) -> list[Fixation]:
        """A run of one sample is in flight, or a stray."""
        found = []
        for at, run in enumerate(runs):
            start_ms, end_ms = run[0].t_ms if at else self._start_ms, run[-1].t_ms
            if end_ms - start_ms >= _LEAST_MS:
                x, y = (sum(axis) / len(run) for axis in zip(*(s[1:3] for s in run), strict=True))
                found.append(Fixation(start_ms, end_ms, x, y))
        return found


def best_split(points: np.ndarray, price: float) -> list[int]:
    """The edges of the runs with the least squared distance from their means, plus `price` each."""
    count = len(points)
    sums = np.vstack([np.zeros(2), np.cumsum(points - points[0], axis=0)])
    lengths = np.maximum(np.arange(count + 1)[:, None] - np.arange(count + 1), 1)
    # The sum of squares is the same for every split, so only what the means explain matters.
    costs = price - ((sums[:, None] - sums) ** 2).sum(2) / lengths
    best, starts = np.zeros(count + 1), [0] * (count + 1)
    for stop in range(1, count + 1):
        totals = best[:stop] + costs[stop, :stop]
        starts[stop] = start = int(totals.argmin())
        best[stop] = totals[start]
    edges = [count]
    while edges[-1]:
        edges.append(starts[edges[-1]])
    return edges[::-1]
