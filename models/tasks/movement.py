"""How the eyes move, wherever they are: each saccade, at the person's own scale."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from ..hmm.topology import Array

MEMORY = 24
"""No feature of a fixation looks further back than this many."""
FORWARD, BACK, SWEEP, SCANNING, WATCHING = MOVEMENT_STATES = (
    "along a line",
    "back along a line",
    "return sweep",
    "scanning",
    "watching",
)

_LEAST_DEG = 0.1
_PRIOR_SACCADES = 200
"""After this many, a person's scale is halfway from the usual one to what they have shown."""
_SAMPLE_MS, _LONGEST_MS = 17.0, 3000.0
_KNEE_DEG = 0.5
"""Shorter saccades are placed by their length, and longer ones by its logarithm."""
_STRAY = 1e-6
"""The density of a movement that no state explains."""


class SaccadeScale(NamedTuple):
    """What is known of a person's saccades: their number, and the sum of their log lengths."""

    saccades: int = 0
    sum_log_deg: float = 0.0

    def after(self, fixations: Sequence[Fixation], px_per_deg: float) -> "SaccadeScale":
        xy = np.array([f[2:] for f in fixations if f.usable], float).reshape(-1, 2) / px_per_deg
        logs = log_length(np.diff(xy, axis=0))
        return SaccadeScale(self.saccades + len(logs), self.sum_log_deg + float(logs.sum()))


STRANGER = SaccadeScale()


def log_length(steps_deg: Array) -> Array:
    return np.log(np.hypot(steps_deg[..., 0], steps_deg[..., 1]) + _LEAST_DEG)


class Movements(NamedTuple):
    """Fixations, each with the way that led to it, in degrees at the person's own scale."""

    from_earlier: Array
    """(fixations, MEMORY, 2): the vector from each earlier fixation, latest first, or NaN."""
    log_duration: Array

    @classmethod
    def of(
        cls,
        earlier: Sequence[Fixation],
        fixations: Sequence[Fixation],
        px_per_deg: float,
        person: SaccadeScale,
        usual_log_deg: float,
    ) -> "Movements":
        """`person` covers the saccades among the `earlier` fixations. Each new one adds to it."""
        table = np.array([*earlier, *fixations], float).reshape(-1, 4)
        xy = np.vstack([np.full((MEMORY, 2), np.nan), table[:, 2:] / px_per_deg])
        rows = np.arange(len(earlier), len(table))
        vectors = xy[MEMORY + rows, None] - xy[MEMORY + rows[:, None] - np.arange(1, MEMORY + 1)]
        logs = log_length(vectors[:, 0])
        count = person.saccades + np.isfinite(logs).cumsum()
        excess = person.sum_log_deg + np.nancumsum(logs) - count * usual_log_deg
        vectors *= np.exp(-excess / (count + _PRIOR_SACCADES))[:, None, None]
        durations = np.log(np.clip(table[:, 1] - table[:, 0], 0, _LONGEST_MS) + _SAMPLE_MS)
        return cls(vectors, durations[rows])

    @property
    def points(self) -> Array:
        """(fixations, 3): what the HMMs emit. NaN for a first fixation, which has no saccade.

        The first two give the saccade's direction and compressed length, and the third is the log
        duration of the fixation that it led to.
        """
        steps = self.from_earlier[:, 0]
        lengths = np.hypot(steps[:, :1], steps[:, 1:]) + 1e-9
        return np.column_stack([steps / lengths * np.log1p(lengths / _KNEE_DEG), self.log_duration])


def movement_density(points: Array, states: Array) -> Array:
    """(fixations, ...) for Gaussian `states` of (..., 6): three means, then their SDs."""
    means, sds = np.split(states.reshape(-1, 6), 2, axis=1)
    squares = points**2 @ (sds**-2).T - 2 * points @ (means / sds**2).T
    density = np.exp(-(squares + ((means / sds) ** 2).sum(1)) / 2) / sds.prod(1) + _STRAY
    return np.nan_to_num(density, nan=1.0).reshape(len(points), *states.shape[:-1])


def movement_name(state: Sequence[float]) -> str:
    """What a learned state most resembles, for someone who reads from left to right."""
    x, y, log_duration = state[:3]
    length_deg = _KNEE_DEG * np.expm1(np.hypot(x, y))
    if log_duration > np.log(400):
        return WATCHING
    if abs(y) > abs(x) / 2 or (x > 0 and length_deg > 4):
        return SCANNING
    return FORWARD if x > 0 else SWEEP if length_deg > 4 else BACK
