"""An eye, as a tracker reports it: saccades, fixations, blinks, noise and offset."""

import math
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ...stimuli.gaze import Sample

_BLINK_MS = (100.0, 220.0)


@dataclass(frozen=True)
class Condition:
    """A simulated person's eye movements, and their tracker's errors. Each SD is per axis."""

    landing_sd_deg: float
    offset_sd_deg: float
    noise_sd_deg: float
    target_ms: float
    """Median duration of a fixation on what was sought."""
    target_log_sd: float
    other_ms: float
    other_log_sd: float
    refixation: float
    """The chance of each further fixation on what was sought."""
    blinks_per_min: float
    rate_hz: float = 60.0
    stray: float = 0.12
    """On a familiar layout, the chance of a fixation on another key before the one sought."""
    further_stray: float = 0.0
    """The chance of each further one."""
    skip: float = 0.0
    """The chance that a letter inside a word gets no fixation."""
    key_sd: float = 0.0
    """Scatter around a key's centre in key pitches, besides that of landing."""


REFERENCE = Condition(0.3, 0.2, 0.08, 300, 0.35, 200, 0.35, 0.5, 0)
"""Puts the paper's DSCHMM near its published accuracy, on keys 1.34 degrees apart."""

FORAGING = Condition(0.35, 0.43, 0.15, math.exp(5.71), 0.64, math.exp(5.31), 0.60, 0.23, 12)
"""Measured in Bhat's 2025 foraging data, but for the noise and blinks, which we assume."""

TYPING = replace(
    FORAGING,
    offset_sd_deg=0.249,
    target_ms=185.0,
    target_log_sd=0.485,
    other_ms=147.0,
    other_log_sd=0.677,
    refixation=0.451,
    stray=0.226,
    further_stray=0.302,
    skip=0.0934,
    key_sd=0.187,
)
"""Fitted by tools/fit_typist.py to real typists on QWERTY (Kurauchi, Feng and Joshi, 2015)."""

CONDITIONS = {"reference": REFERENCE, "foraging": FORAGING}


class Eye:
    """A simulated, tracked eye. Its methods are generators: time passes as samples are drawn."""

    def __init__(
        self,
        condition: Condition,
        px_per_deg: float,
        rng: random.Random,
        start: tuple[float, float] = (0.0, 0.0),
    ) -> None:
        self.condition = condition
        self.px_per_deg = px_per_deg
        self.rng = rng
        self.x, self.y = start
        self._step_ms = 1000 / condition.rate_hz
        self._count = 0
        self.slip()

    @property
    def t_ms(self) -> float:
        """The time of the next sample."""
        return self._count * self._step_ms

    def slip(self) -> None:
        """Draw the tracker's constant offset afresh, as between trials."""
        self._offset = self._scatter(self.condition.offset_sd_deg)

    def duration_ms(self, on_target: bool) -> float:
        how = self.condition
        if on_target:
            return self.rng.lognormvariate(math.log(how.target_ms), how.target_log_sd)
        return self.rng.lognormvariate(math.log(how.other_ms), how.other_log_sd)

    def fixate(self, x: float, y: float, duration_ms: float) -> Iterator[Sample]:
        """A saccade that lands near `x`, `y`, then a fixation."""
        miss_x, miss_y = self._scatter(self.condition.landing_sd_deg)
        yield from self._saccade(x + miss_x, y + miss_y)
        yield from self.hold(duration_ms)

    def hold(self, duration_ms: float) -> Iterator[Sample]:
        """Keep still, for at least one sample. A blink prolongs the fixation."""
        blink_chance = self.condition.blinks_per_min * self._step_ms / 60_000
        for _ in range(max(1, round(duration_ms / self._step_ms))):
            if self.rng.random() < blink_chance:
                for _ in range(round(self.rng.uniform(*_BLINK_MS) / self._step_ms)):
                    yield self._sample(valid=False)
            yield self._sample()

    def _saccade(self, x: float, y: float) -> Iterator[Sample]:
        from_x, from_y = self.x, self.y
        # The main sequence: 21 ms, and 2.2 ms more for each degree.
        duration_ms = 21 + 2.2 * math.hypot(x - from_x, y - from_y) / self.px_per_deg
        elapsed_ms = self.rng.uniform(0, self._step_ms)  # it starts between two samples
        while elapsed_ms < duration_ms:
            share = (1 - math.cos(math.pi * elapsed_ms / duration_ms)) / 2
            self.x, self.y = from_x + share * (x - from_x), from_y + share * (y - from_y)
            yield self._sample()
            elapsed_ms += self._step_ms
        self.x, self.y = x, y

    def _sample(self, valid: bool = True) -> Sample:
        t_ms = round(self.t_ms, 3)
        self._count += 1
        if not valid:
            return Sample(t_ms, 0.0, 0.0, False)
        noise_x, noise_y = self._scatter(self.condition.noise_sd_deg)
        x, y = self.x + self._offset[0] + noise_x, self.y + self._offset[1] + noise_y
        return Sample(t_ms, round(x, 2), round(y, 2))

    def _scatter(self, sd_deg: float) -> tuple[float, float]:
        sd_px = sd_deg * self.px_per_deg
        return self.rng.gauss(0, sd_px), self.rng.gauss(0, sd_px)
