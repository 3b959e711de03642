"""Drift correction for studies: a person's constant gaze offset, estimated over a grid."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from ...stimuli.gaze import Fixation
from ..hmm.topology import Array

_GRID_DEG = np.array(list(itertools.product(range(-3, 4), range(-5, 6)))) / 4
_PRIOR_SD_DEG = (0.4, 0.75)
"""Trackers err more up and down than sideways."""
_MOST_FIXATIONS = 40
"""This many of each trial, evenly spread, are enough."""


class GazeOffset:
    """The posterior over one person's gaze offset, learned without knowing their tasks."""

    def __init__(self) -> None:
        self._log_odds = -((_GRID_DEG / _PRIOR_SD_DEG) ** 2).sum(1) / 2

    def learn(self, xy_deg: Array, density: Callable[[Array], Array]) -> None:
        if len(xy_deg):
            some = xy_deg[:: -(-len(xy_deg) // _MOST_FIXATIONS)]
            fits = np.log(density((some - _GRID_DEG[:, None]).reshape(-1, 2)))
            # The fixations of one trial are worth about the root of their number.
            self._log_odds += fits.reshape(len(_GRID_DEG), -1).mean(1) * len(xy_deg) ** 0.5

    def removed(self, fixations: Sequence[Fixation], px_per_deg: float) -> list[Fixation]:
        chances = np.exp(self._log_odds - self._log_odds.max())
        dx, dy = (px_per_deg * (chances @ _GRID_DEG / chances.sum()).round(9)).tolist()
        return [Fixation(f.start_ms, f.end_ms, f.x - dx, f.y - dy) for f in fixations]
