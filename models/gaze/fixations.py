"""Online I-VT: a fixation is a run of samples slower than a threshold."""

import itertools
import math
import statistics
from collections import deque
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...stimuli import arguments
from ...stimuli.gaze import MAX_MS, Fixation, Sample, Tick
from ...stimuli.screen import check_scale
from .ivt import ADAPTIVE, PAPER, POINTER, IvtSettings, ivt_named
from .noise import JITTER_SAMPLES, Block, block_of
from .saccades import Saccades

__all__ = [
    "ADAPTIVE",
    "PAPER",
    "POINTER",
    "FixationDetector",
    "IvtSettings",
    "detect_fixations",
    "ivt_named",
]

_FAST_BLOCK = 1.4
"""A fast tracker's blocks are this much longer, which brings them near a 60 Hz step."""
_CLOCK_RESET_MS = 250.0
_SLOWEST_STEP_MS = 130.0
"""That of a 10 Hz tracker with an uneven clock. Anything longer is a gap."""
_MERGE_MS = 100.0
"""How long a fixation waits for gaze to come back."""
_MERGE_SDS = 3.0


class _Run(NamedTuple):
    """Consecutive slow blocks of samples, which may make a fixation."""

    start_ms: float
    end_ms: float
    blocks: int
    sum_x: float
    sum_y: float

    @property
    def centre(self) -> tuple[float, float]:
        return self.sum_x / self.blocks, self.sum_y / self.blocks

    def joined(self, later: "_Run") -> "_Run":
        sums = self.sum_x + later.sum_x, self.sum_y + later.sum_y
        return _Run(self.start_ms, later.end_ms, self.blocks + later.blocks, *sums)


class FixationDetector:
    """Online I-VT fixation detection, which takes samples in pixels, one at a time."""

    def __init__(self, px_per_deg: float, settings: IvtSettings | str | float = ADAPTIVE) -> None:
        self.px_per_deg = px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))
        self.settings = settings if isinstance(settings, IvtSettings) else ivt_named(settings)
        self.dropped = 0
        """Samples left out because their time ran backwards."""
        self._saccades = Saccades(px_per_deg, self.settings)
        self._blocks, self._noise = self._saccades.blocks, self._saccades.noise
        self._last_ms = self._suspect_ms = self._saccade_ms = -math.inf
        self._stamps_ms: deque[float] = deque(maxlen=10)
        self._gathered: list[Sample] = []
        self._unjudged = 0
        self._run: _Run | None = None
        self._held: _Run | None = None
        """The run before, until it is known whether this one goes on with it."""
        self._used_ms = -math.inf
        """The end of the last fixation, which the next may not overlap."""

    @property
    def current(self) -> Fixation | None:
        """The fixation in progress."""
        return self._fixation(self._held) or self._fixation(self._run)

    def update(self, item: Sample | Tick) -> list[Fixation]:
        """The fixations that `item` ends: nearly always none or one."""
        item = arguments.sample(item)
        t_ms, ended = item.t_ms, []
        if not abs(t_ms) < MAX_MS:
            return ended
        usable = False
        if isinstance(item, Sample):
            usable = item.usable
            self._stamps_ms.append(t_ms)
        if t_ms < self._last_ms:
            # One stray stamp is dropped. A second that follows on from it is a new clock.
            follows = 0 < t_ms - self._suspect_ms < _CLOCK_RESET_MS
            self._suspect_ms = t_ms
            if not (usable and follows and self._last_ms - t_ms > _CLOCK_RESET_MS):
                self.dropped += usable
                return ended
            ended = self.flush()
        elif self._blocks and self._is_gap(t_ms - self._last_ms):
            ended = self.flush()
        if usable and isinstance(item, Sample):
            self._last_ms, self._suspect_ms = t_ms, -math.inf
            self._gathered.append(item)
            since_ms = t_ms - self._blocks[-1].last_ms if self._blocks else math.inf
            is_fast = len(self._gathered) >= JITTER_SAMPLES
            if since_ms > 0 and since_ms >= self.settings.block_ms * (
                _FAST_BLOCK if is_fast else 1
            ):
                self._close_block()
                ended += self._judge(everything=False)
            elif len(self._gathered) > 1000:  # a clock that has stopped
                self._gathered.pop()
        return ended

    def flush(self) -> list[Fixation]:
        """End whatever is in progress. What was learned of the noise stays."""
        if self._gathered and self._gathered[-1].t_ms > self._blocks[-1].last_ms:
            self._close_block()
        ended = self._judge(everything=True) + self._cut() + self._release()
        self._blocks.clear()
        self._gathered, self._used_ms = [], -math.inf
        return ended

    def read(self, samples: Iterable[Sample]) -> Iterator[Fixation]:
        for sample in samples:
            yield from self.update(sample)
        yield from self.flush()

    def _is_gap(self, silent_ms: float) -> bool:
        if silent_ms <= self.settings.max_gap_ms + self._noise.step_ms:
            return False
        steps_ms = [b - a for a, b in itertools.pairwise(self._stamps_ms) if b > a]
        step_ms = statistics.median_low(steps_ms or [0.0])
        # No setting makes a gap of a slow tracker's own step, once two steps have shown it.
        steps = max(self.settings.max_gap_steps, 1.5 if len(steps_ms) > 1 else 0)
        return step_ms > _SLOWEST_STEP_MS or silent_ms > steps * step_ms

    def _close_block(self) -> None:
        self._saccades.add(block_of(self._gathered, self.settings.jitter_factor > 0))
        self._gathered = []
        self._unjudged += 1

    def _judge(self, everything: bool) -> list[Fixation]:
        ended: list[Fixation] = []
        while self._unjudged:
            at = len(self._blocks) - self._unjudged
            if not (everything or self._saccades.can_judge(at)):
                break
            self._unjudged -= 1
            block = self._blocks[at]
            is_saccade = at > 0 and self._saccades.is_saccade(at)
            if is_saccade:
                self._saccade_ms = block.t_ms
                ended += self._cut()
            if self._held:
                back_ms = self._run.start_ms if self._run else block.first_ms
                if back_ms - self._held.end_ms > _MERGE_MS + self._noise.step_ms:
                    ended += self._release()
            if not (is_saccade or self._is_settling(block)):
                ended += self._extend(at)
        return ended

    def _is_settling(self, block: Block) -> bool:
        is_soon = 0 < block.t_ms - self._saccade_ms <= self.settings.settle_ms
        return is_soon and self._saccades.hides_ends()

    def _extend(self, at: int) -> list[Fixation]:
        ended: list[Fixation] = []
        block = self._blocks[at]
        if self._run and self.settings.max_drift_deg:
            limit_px = self.settings.max_drift_deg * self.px_per_deg + 3 * self._noise.sd_px
            if math.dist(self._run.centre, (block.x, block.y)) > limit_px:
                ended = self._cut()
        for new in [block] if self._run else [*self._saccades.landed(at, self._used_ms), block]:
            run = _Run(new.first_ms, new.last_ms, 1, new.x, new.y)
            self._run = self._run.joined(run) if self._run else run
        if self._held and self._fixation(self._run):
            ended += self._cut()
            self._run, self._held = self._held, None
        return ended

    def _cut(self) -> list[Fixation]:
        """End the run: it joins the one held, takes its place, or is too short and is dropped."""
        run, held, ended = self._run, self._held, []
        self._run = None
        if run and held and self._are_one(held, run):
            self._held = held.joined(run)
        elif run and (self._fixation(run) or not self._fixation(held)):
            ended, self._held = self._release(), run
        if self._held and self._fixation(self._held):
            self._used_ms = self._held.end_ms
        return ended if self.settings.merge_deg else self._release()

    def _are_one(self, a: _Run, b: _Run) -> bool:
        least_px = self.settings.merge_deg * self.px_per_deg
        sds = _MERGE_SDS * math.sqrt(1 / a.blocks + 1 / b.blocks)
        (ax, ay), (bx, by) = a.centre, b.centre
        off_x = (ax - bx) / max(least_px, sds * self._noise.sd_x)
        off_y = (ay - by) / max(least_px, sds * self._noise.sd_y)
        return b.start_ms > a.end_ms and math.hypot(off_x, off_y) < 1

    def _release(self) -> list[Fixation]:
        fixation, self._held = self._fixation(self._held), None
        return [fixation] if fixation and fixation.duration_ms > 0 else []

    def _fixation(self, run: _Run | None) -> Fixation | None:
        if run is None or run.end_ms - run.start_ms < self.settings.min_duration_ms:
            return None
        return Fixation(run.start_ms, run.end_ms, *run.centre)


def detect_fixations(
    samples: Iterable[Sample], px_per_deg: float, settings: IvtSettings | str | float = ADAPTIVE
) -> Iterator[Fixation]:
    """Every fixation in `samples`, exactly as a live session would find them."""
    return FixationDetector(px_per_deg, settings).read(samples)
