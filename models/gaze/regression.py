"""The map from a camera's features to the screen: ridge regression, fitted at known targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from .calibration import is_flat

_LEAST_TARGETS = 4
_PENALTIES = (0.001, 0.01)
"""Across and down, chosen by cross-validation (docs/results/webcam-results.md)."""
_STRAY_FRAME = 3.0
"""Times the median distance of a target's frames from their own median."""
_STRAY_TARGET, _STRAY_SHARE, _ENOUGH_TARGETS = 3.0, 0.2, 8
"""Times the median error, and as a share of the screen. Fewer targets cannot outvote one."""


@dataclass(frozen=True)
class GazeMap:
    """A linear map from features to fractions of the screen. Each axis has its own features.

    The features' means are folded into `intercepts`, so it says nothing of how a face looks.
    """

    weights: tuple[tuple[float, ...], tuple[float, ...]]
    intercepts: tuple[float, float]

    def __post_init__(self) -> None:
        across, down = self.weights
        numbers = (*across, *down, *self.intercepts)
        if len(across) != len(down) or not all(abs(number) < 1e6 for number in numbers):
            raise YarbusError("The camera's weights are out of range.")

    @classmethod
    def of(cls, weights: Array, intercepts: Array) -> "GazeMap":
        (across, down), (x, y) = weights.tolist(), intercepts.tolist()
        return cls((tuple(across), tuple(down)), (x, y))

    @cached_property
    def matrix(self) -> Array:
        return np.array(self.weights)

    def apply(self, features: Array) -> Array:
        """From … × axes × features to … × axes."""
        return (features * self.matrix).sum(-1) + self.intercepts

    def shifted(self, offset: Array) -> "GazeMap":
        return GazeMap.of(self.matrix, offset + self.intercepts)


def fixes_a_map(targets: Sequence[tuple[float, float]]) -> bool:
    """There are enough, and they are not in a line."""
    return len(targets) >= _LEAST_TARGETS and not is_flat(np.array(targets))


def fit_gaze_map(frames: Sequence[Array], targets: Sequence[tuple[float, float]]) -> GazeMap | None:
    """None if the targets cannot fix it. Each target has frames × axes × features.

    Stray frames are left out, and so are up to two targets that the rest disagree with.
    """
    if not fixes_a_map(targets):
        return None
    groups, goals = [_steady(group) for group in frames], np.array(targets)
    gaze_map, errors = _ridge(groups, goals)
    for _stray in range(2):
        worst, limit = int(errors.argmax()), max(_STRAY_TARGET * np.median(errors), _STRAY_SHARE)
        rest = np.delete(goals, worst, 0)
        if len(groups) < _ENOUGH_TARGETS or errors[worst] < limit or is_flat(rest):
            break
        del groups[worst]
        goals = rest
        gaze_map, errors = _ridge(groups, goals)
    return gaze_map


def _steady(frames: Array) -> Array:
    distances = np.linalg.norm(frames - np.median(frames, 0), axis=(1, 2))
    return frames[distances <= _STRAY_FRAME * np.median(distances)]


def _ridge(groups: list[Array], goals: Array) -> tuple[GazeMap, Array]:
    """The fit, in which each target counts alike, and each target's error when it is left out."""
    counts = np.array([len(group) for group in groups])
    features, means = np.concatenate(groups), np.array([group.mean(0) for group in groups])
    centre, shares = means.mean(0), np.repeat(1 / counts / len(groups), counts)
    weights, errors = [], []
    for axis, penalty in enumerate(_PENALTIES):
        design, spots = features[:, axis] - centre[axis], means[:, axis] - centre[axis]
        scatter = (design.T * shares) @ design + penalty * np.eye(design.shape[1])
        gains = np.linalg.solve(scatter, spots.T) / len(groups)
        wanted = goals[:, axis] - goals[:, axis].mean()
        weights.append(gains @ wanted)
        leverages = (spots * gains.T).sum(1) + 1 / len(groups)
        errors.append((wanted - spots @ weights[-1]) / (1 - leverages))
    matrix = np.array(weights)
    return GazeMap.of(matrix, goals.mean(0) - (matrix * centre).sum(1)), np.hypot(*errors)
