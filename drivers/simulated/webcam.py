"""A simulated webcam: slow, noisy, and off by an error that varies in time and over the screen.

The numbers are the median real user's, from `python -m benchmarks.webcam.fit`: in Labvanced's
recordings, and in those of Saxena, Fink and Lange.
"""

import math
import random
from dataclasses import dataclass, replace

from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from .eye import Condition, Eye

Pair = tuple[float, float]

LAPTOP = Screen(1920, 1080, 31.0, 55.0)
"""14 inches. It spans about 32 by 18 degrees, as the real users' screen did."""
_ANCHORS = (
    *((x, y) for x in (0.0, 0.5, 1.0) for y in (0.0, 0.5, 1.0)),
    *((x, y) for x in (1 / 3, 2 / 3) for y in (1 / 3, 2 / 3)),
)
"""The places, as fractions of the screen, at which the real errors were measured."""


@dataclass(frozen=True)
class ErrorPart:
    """One part of a webcam's error. Its SDs are along x and y."""

    shared_sd_deg: Pair
    """The same all over the screen."""
    local_sd_deg: Pair = (0.0, 0.0)
    """Drawn for each of 13 places, and spread between them by inverse distance."""
    life_ms: float = math.inf
    """It is drawn afresh this often."""


@dataclass(frozen=True)
class Webcam:
    """The rate and errors of a simulated webcam."""

    parts: tuple[ErrorPart, ...]
    rate_hz: float = 18.1
    scatter_sd_deg: Pair = (0.85, 1.06)
    scatter_correlation: float = 0.35
    """Between one frame and the next."""

    @property
    def error_deg(self) -> Pair:
        """The RMS error along x and y that a calibration's validation would find."""
        sds = [sd for part in self.parts for sd in (part.shared_sd_deg, part.local_sd_deg)]
        return math.hypot(*(x for x, _ in sds)), math.hypot(*(y for _, y in sds))


WEBCAM = Webcam((ErrorPart((1.66, 1.36), life_ms=5000),))
WEBCAM_AT_HOME = Webcam(
    (ErrorPart((0.54, 0.4), (1.27, 1.6)), ErrorPart((0.6, 0.67), (1.19, 0.91), 25_000))
)
WEBCAMS = {"webcam": WEBCAM, "webcam-at-home": WEBCAM_AT_HOME}


class WebcamEye(Eye):
    """A simulated person's eye, as a webcam reports it."""

    def __init__(
        self,
        person: Condition,
        webcam: Webcam,
        screen: Screen,
        rng: random.Random,
        start: Pair = (0.0, 0.0),
    ) -> None:
        """Of `person` it takes the eye movements, and not the tracker."""
        exact = replace(person, offset_sd_deg=0, noise_sd_deg=0, rate_hz=webcam.rate_hz)
        super().__init__(exact, screen.px_per_deg, rng, start)
        self._webcam = webcam
        self._anchors = [(x * screen.width_px, y * screen.height_px) for x, y in _ANCHORS]
        self._errors = [self._draw(part) for part in webcam.parts]
        self._ends_ms = [rng.uniform(0.01, 1) * part.life_ms for part in webcam.parts]
        self._noise = self._gauss(webcam.scatter_sd_deg)

    def _sample(self, valid: bool = True) -> Sample:
        sample, webcam = super()._sample(valid), self._webcam
        for at, part in enumerate(webcam.parts):
            if sample.t_ms >= self._ends_ms[at]:
                self._errors[at] = self._draw(part)
                self._ends_ms[at] += part.life_ms
        if not valid:
            return sample
        kept = webcam.scatter_correlation
        self._noise = self._noise * kept + self._gauss(webcam.scatter_sd_deg) * (1 - kept**2) ** 0.5
        weights = [1 / (math.dist(sample[1:3], anchor) ** 2 + 1) for anchor in self._anchors]
        offset = sum(w * e for part in self._errors for w, e in zip(weights, part, strict=True))
        error = self._noise + offset / sum(weights)
        return Sample(sample.t_ms, round(sample.x + error.real, 2), round(sample.y + error.imag, 2))

    def _draw(self, part: ErrorPart) -> list[complex]:
        shared = self._gauss(part.shared_sd_deg)
        return [shared + self._gauss(part.local_sd_deg) for _ in _ANCHORS]

    def _gauss(self, sd_deg: Pair) -> complex:
        """x and y in pixels, as one number."""
        return complex(*(self.rng.gauss(0, sd * self.px_per_deg) for sd in sd_deg))
