"""What every emission model takes and gives, and the densities that they share."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from .topology import Array

Values = Mapping[str, float]

_SAMPLE_MS = 17.0
"""A fixation lasts about one sample longer than from its first sample to its last."""
_LONGEST_MS = 1500.0
"""A longer stare says no more than this one."""


class Observations(NamedTuple):
    """Fixations, in the model's unit of length. Leading axes broadcast against `Sought`'s."""

    xy: Array
    previous_xy: Array
    has_previous: Array
    log_duration: Array
    missed: Array
    """1 for a first fixation that comes after the first letter, whose key is then `previous_xy`."""

    @classmethod
    def of(cls, fixations: Sequence[Fixation], unit_px: float) -> "Observations":
        table = np.array(fixations, float).reshape(-1, 4)
        xy = table[:, 2:] / unit_px
        duration_ms = np.clip(table[:, 1] - table[:, 0], 0, _LONGEST_MS) + _SAMPLE_MS
        has_previous = np.minimum(np.arange(len(xy), dtype=float), 1)
        previous_xy = np.vstack([xy[:1], xy[:-1]])
        return cls(xy, previous_xy, has_previous, np.log(duration_ms), np.zeros(len(xy)))

    @property
    def is_glimpse(self) -> Array:
        """1 for a single sample, such as the one at which a trace begins."""
        return (self.log_duration < math.log(_SAMPLE_MS + 1e-6)).astype(float)

    def after_missing(self, keys_xy: Array, where: Array | float = 1.0) -> "Observations":
        """As they are, `where` that is 1, if the trace began after the fixation on these keys."""
        missed = self.missed + where
        return self._replace(
            previous_xy=np.where(missed[..., None], keys_xy, self.previous_xy), missed=missed
        )

    def pick(self, index: Any) -> "Observations":
        return Observations(*(array[index] for array in self))

    def as_column(self) -> "Observations":
        """To meet every symbol with every fixation."""
        return self.pick((slice(None), None))


class Sought(NamedTuple):
    """The targets of each symbol (a letter, word or task), as weights on the objects shown."""

    objects_xy: Array
    """(1 or symbols, objects, 2)"""
    target: Array
    """(symbols, objects); each row sums to 1."""
    similar: Array
    region: Array
    """(1 or symbols, 4): left, top, right and bottom of where gaze is expected."""

    @property
    def target_xy(self) -> Array:
        """(symbols, 2)"""
        return (self.target[..., None] * self.objects_xy).sum(-2)

    @property
    def area(self) -> Array:
        region = self.region
        return (region[..., 2] - region[..., 0]) * (region[..., 3] - region[..., 1])


class Family(NamedTuple):
    """An emission model: its states, its log density, and the bounds of its parameters."""

    states: tuple[str, ...]
    """The rows of the table. `after`, if there is one, comes last."""
    log_density: Callable[[Values, Observations, Sought], Array]
    """The table of log emissions: (states, ...)."""
    bounds: Mapping[str, tuple[float, float]]
    """The values that training fits."""
    set_bounds: Mapping[str, tuple[float, float]] = {}
    """The values that training leaves alone."""
    optional_bounds: Mapping[str, tuple[float, float]] = {}
    """More values that training fits, in a model that has them: it has all or none."""

    def fitted_bounds(self, values: Values) -> Mapping[str, tuple[float, float]]:
        has_more = any(name in values for name in self.optional_bounds)
        return {**self.bounds, **self.optional_bounds} if has_more else self.bounds


def mix(weights: Array, densities: Array) -> Array:
    """The weighted sum over objects."""
    return np.einsum("...o,...o->...", weights, densities)


def heavy_tailed(dx: Array, dy: Array, sd_x: Array | float, sd_y: Array | float) -> Array:
    """Student's t in two dimensions, with four degrees of freedom."""
    base = 1 + ((dx / sd_x) ** 2 + (dy / sd_y) ** 2) / 4
    return 1 / (base * base * base * (2 * math.pi * sd_x * sd_y))


def duration_density(log_duration: Array, median_ms: float, log_sd: float) -> Array:
    """Of the log duration: a Student's t with seven degrees of freedom."""
    base = 1 + ((log_duration - math.log(median_ms)) / log_sd) ** 2 / 7
    base *= base
    return 0.38499 / log_sd / (base * base)
