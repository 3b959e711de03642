"""Online I-VT: a fixation is a run of samples slower than a threshold."""

import bisect
import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import MAX_MS, Fixation, Sample, Tick
from ...stimuli.screen import check_scale

LOOK_AHEAD_MS = 50.0
_NOISE_BLOCKS = 240
_NOISE_QUANTILE = 0.35
"""Low enough that saccades, and a pointer that mostly moves, leave it alone."""
_NOISE_SCALE = math.sqrt(6 * -2 * math.log(1 - _NOISE_QUANTILE))
_MEAN_BEND = math.sqrt(3 * math.pi)
"""The mean second difference of noise whose SD is 1."""
_JITTER_SAMPLES = 3
_FAST_BLOCK = 1.4
"""A fast tracker's blocks are this much longer, which brings them near a 60 Hz step."""
_CLOCK_RESET_MS = 250.0
_LONGEST_STEP_MS = 35.0
"""A jump across a gap is judged as if it took this long, or a long gap would hide it."""


@dataclass(frozen=True)
class IvtSettings:
    threshold_deg_s: float = 22.0
    """The least threshold. Noise raises it."""
    noise_factor: float = 3.4
    """Speeds under this many SDs of the noise are not saccades. 0 keeps the threshold fixed."""
    smoothed_noise_factor: float = 4.0
    """The same for the speed between the means of several samples."""
    block_ms: float = 10.0
    """Samples closer together than this are averaged, so that every rate behaves alike."""
    min_duration_ms: float = 25.0
    max_gap_ms: float = 80.0
    max_drift_deg: float = 1.5
    """A slow drift this far from a fixation's centre starts another. 0 allows any."""
    settle_ms: float = 20.0
    """In noise, this long after a saccade's last fast step still belongs to it."""
    onset_factor: float = 1.0
    """In noise, a step this many SDs along the saccade that follows it is that saccade's start."""
    jitter_factor: float = 4.0
    """A fast tracker's noise comes in bursts. A step under this many SDs of it is no saccade."""

    def __post_init__(self) -> None:
        if not all(0 <= value <= 10_000 for value in vars(self).values()):
            raise YarbusError("Every I-VT setting must be a number from 0 to 10,000.")


ADAPTIVE = IvtSettings()
PAPER = IvtSettings(50.0, 0, 0, 0, 0, 80.0, 0, 0, jitter_factor=0)
POINTER = IvtSettings(2.5, 4.5, 3.2, 30.0, 60.0, 200.0, 0.8, 0)
"""A hand is slow: only a real pause counts."""


def ivt_named(name: str | float) -> IvtSettings:
    """A preset, or the paper's detector at another threshold in degrees a second."""
    presets = {"adaptive": ADAPTIVE, "paper": PAPER, "pointer": POINTER}
    try:
        return presets.get(str(name).lower()) or replace(PAPER, threshold_deg_s=float(name))
    except ValueError:
        choices = f"{', '.join(presets)}, or a threshold from 0 to 10,000"
        raise YarbusError(f"The fixation detector must be {choices}, not {name!r}.") from None


class _Block(NamedTuple):
    t_ms: float
    x: float
    y: float
    first_ms: float
    last_ms: float
    jitter_px: float
    """The noise within it; 0 if it has too few samples to tell."""


def _bend_px(a: _Block | Sample, b: _Block | Sample, c: _Block | Sample) -> float:
    return math.hypot(a.x - 2 * b.x + c.x, a.y - 2 * b.y + c.y)


class _Noise:
    """The SD of position, from second differences, which steady movement does not reach."""

    def __init__(self) -> None:
        self.sd_px = 0.0
        self.step_ms = 0.0
        self._recent: deque[float] = deque()
        self._sorted: list[float] = []

    def update(self, a: _Block, b: _Block, c: _Block) -> None:
        bend = _bend_px(a, b, c)
        self._recent.append(bend)
        bisect.insort(self._sorted, bend)
        if len(self._recent) > _NOISE_BLOCKS:
            del self._sorted[bisect.bisect_left(self._sorted, self._recent.popleft())]
        count = len(self._sorted)
        self.sd_px = self._sorted[int(count * _NOISE_QUANTILE)] / _NOISE_SCALE
        self.step_ms += (c.t_ms - b.t_ms - self.step_ms) / min(count, 30)


class FixationDetector:
    """Takes samples in pixels, one at a time."""

    def __init__(self, px_per_deg: float, settings: IvtSettings | str | float = ADAPTIVE) -> None:
        check_scale(px_per_deg)
        self.px_per_deg = px_per_deg
        self.settings = settings if isinstance(settings, IvtSettings) else ivt_named(settings)
        self.dropped = 0
        """Samples left out because their time ran backwards."""
        self._noise = _Noise()
        self._last_ms = self._suspect_ms = -math.inf
        self._gathered: list[Sample] = []
        self._blocks: deque[_Block] = deque(maxlen=16)
        self._unjudged = 0
        self._saccade_ms = -math.inf
        self._count = 0
        self._start_ms = self._end_ms = self._sum_x = self._sum_y = 0.0

    @property
    def current(self) -> Fixation | None:
        """The fixation in progress."""
        if not self._count or self._end_ms - self._start_ms < self.settings.min_duration_ms:
            return None
        x, y = self._sum_x / self._count, self._sum_y / self._count
        return Fixation(self._start_ms, self._end_ms, x, y)

    def update(self, item: Sample | Tick) -> list[Fixation]:
        """The fixations that `item` ends: nearly always none or one."""
        t_ms, ended = item.t_ms, []
        if not abs(t_ms) < MAX_MS:
            return ended
        usable = isinstance(item, Sample) and item.usable
        if t_ms < self._last_ms:
            # One stray stamp is dropped. A second that follows on from it is a new clock.
            follows = 0 < t_ms - self._suspect_ms < _CLOCK_RESET_MS
            self._suspect_ms = t_ms
            if not (usable and follows and self._last_ms - t_ms > _CLOCK_RESET_MS):
                self.dropped += usable
                return ended
            ended = self.flush()
        elif t_ms - self._last_ms > self.settings.max_gap_ms + self._noise.step_ms:
            ended = self.flush()
        if usable and isinstance(item, Sample):
            self._last_ms, self._suspect_ms = t_ms, -math.inf
            self._gathered.append(item)
            since_ms = t_ms - self._blocks[-1].last_ms if self._blocks else math.inf
            is_fast = len(self._gathered) >= _JITTER_SAMPLES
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
        ended = self._judge(everything=True) + self._end()
        self._blocks.clear()
        self._gathered = []
        return ended

    def read(self, samples: Iterable[Sample]) -> Iterator[Fixation]:
        for sample in samples:
            yield from self.update(sample)
        yield from self.flush()

    def _close_block(self) -> None:
        samples, blocks = self._gathered, self._blocks
        t_ms, x, y = samples[0][:3]
        if len(samples) > 1:
            t_ms, x, y = (
                sum(its) / len(its) for its in zip(*(s[:3] for s in samples), strict=True)
            )
        jitter_px = 0.0
        if len(samples) >= _JITTER_SAMPLES:
            bends = list(map(_bend_px, samples, samples[1:], samples[2:]))
            jitter_px = sum(bends) / len(bends) / _MEAN_BEND
        blocks.append(_Block(t_ms, x, y, samples[0].t_ms, samples[-1].t_ms, jitter_px))
        self._gathered = []
        self._unjudged += 1
        if len(blocks) >= 3:
            self._noise.update(blocks[-3], blocks[-2], blocks[-1])

    def _judge(self, everything: bool) -> list[Fixation]:
        ended: list[Fixation] = []
        blocks, width = self._blocks, self._smoothing()
        while self._unjudged:
            at = len(blocks) - self._unjudged
            waited_ms = blocks[-1].t_ms - blocks[at].t_ms + self._noise.step_ms
            wants_more = width > 1 and self._unjudged <= width and not everything
            if wants_more and waited_ms <= LOOK_AHEAD_MS + 1:
                break
            self._unjudged -= 1
            if at and self._is_saccade(at, width):
                self._saccade_ms = blocks[at].t_ms
                ended += self._end()
            elif not self._is_settling(at):
                ended += self._extend(blocks[at])
        return ended

    def _smoothing(self) -> int:
        """The fewest blocks to average for the noise to fall under the least threshold."""
        settings, width = self.settings, 1
        least = settings.threshold_deg_s
        while (width + 1) * self._noise.step_ms <= LOOK_AHEAD_MS + 1 and width < 5:
            if self._noise_deg_s(width) * settings.noise_factor <= least:
                break
            width += 1
        return width

    def _noise_deg_s(self, width: int) -> float:
        if not self._noise.step_ms:
            return 0.0
        sd_deg = self._noise.sd_px / self.px_per_deg
        return 1000 * sd_deg * math.sqrt(2 / width) / (width * self._noise.step_ms)

    def _is_saccade(self, at: int, width: int) -> bool:
        settings = self.settings
        threshold = max(settings.threshold_deg_s, settings.noise_factor * self._noise_deg_s(1))
        if self._blocks[at].jitter_px and self._is_jitter(at):
            return False
        if self._speed_deg_s(at, 1) > threshold:
            return True
        if width == 1:
            return False
        if self._speed_deg_s(at + 1, 1) > threshold and self._sets_off(at):
            return True
        # A saccade that noise hides in one step shows between the means on either side. Those
        # smear it over several steps, so only their peak counts.
        speed = self._speed_deg_s(at, width)
        noise = settings.smoothed_noise_factor * self._noise_deg_s(width)
        return (
            speed > max(settings.threshold_deg_s / width, noise)
            and speed >= self._speed_deg_s(at - 1, width)
            and speed > self._speed_deg_s(at + 1, width)
        )

    def _is_jitter(self, at: int) -> bool:
        near = list(self._blocks)[max(0, at - 3) : at + 1]
        jitter_px = sum(block.jitter_px for block in near) / len(near)
        moved_px = math.dist(self._blocks[at][1:3], self._blocks[at - 1][1:3])
        return moved_px < self.settings.jitter_factor * jitter_px

    def _sets_off(self, at: int) -> bool:
        a, b, c = (self._blocks[index] for index in (at - 1, at, at + 1))
        along = (b.x - a.x) * (c.x - a.x) + (b.y - a.y) * (c.y - a.y)
        least_px = self.settings.onset_factor * math.sqrt(2) * self._noise.sd_px
        return along > least_px * math.hypot(c.x - a.x, c.y - a.y)

    def _is_settling(self, at: int) -> bool:
        """Noise hides a saccade's slow end, so a block just after one is taken to be that."""
        settings = self.settings
        hidden = settings.noise_factor * self._noise_deg_s(1) > 2 * settings.threshold_deg_s
        return hidden and 0 < self._blocks[at].t_ms - self._saccade_ms <= settings.settle_ms

    def _speed_deg_s(self, at: int, width: int) -> float:
        """From the mean of the `width` blocks before `at` to that of those from it on."""
        blocks = self._blocks
        if at < width or at + width > len(blocks):
            return 0.0
        dt_ms = dx = dy = 0.0
        for index in range(at, at + width):
            after, before = blocks[index], blocks[index - width]
            dt_ms += after.t_ms - before.t_ms
            dx += after.x - before.x
            dy += after.y - before.y
        longest_ms = width**2 * max(_LONGEST_STEP_MS, self._noise.step_ms)
        return 1000 * math.hypot(dx, dy) / self.px_per_deg / min(max(dt_ms, 1e-3), longest_ms)

    def _extend(self, block: _Block) -> list[Fixation]:
        ended: list[Fixation] = []
        if self._count and self.settings.max_drift_deg:
            centre = (self._sum_x / self._count, self._sum_y / self._count)
            limit_px = self.settings.max_drift_deg * self.px_per_deg + 3 * self._noise.sd_px
            if math.dist(centre, (block.x, block.y)) > limit_px:
                ended = self._end()
        if not self._count:
            self._start_ms, self._sum_x, self._sum_y = block.first_ms, 0.0, 0.0
        self._count += 1
        self._end_ms = block.last_ms
        self._sum_x += block.x
        self._sum_y += block.y
        return ended

    def _end(self) -> list[Fixation]:
        fixation = self.current
        self._count = 0
        return [fixation] if fixation and fixation.duration_ms > 0 else []


def detect_fixations(
    samples: Iterable[Sample], px_per_deg: float, settings: IvtSettings | str | float = ADAPTIVE
) -> Iterator[Fixation]:
    """Every fixation in `samples`, exactly as a live session would find them."""
    return FixationDetector(px_per_deg, settings).read(samples)
