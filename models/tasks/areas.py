"""Emissions on a picture: a state for each class of area of interest, and four for other gaze."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...stimuli.study import Area
from ..hmm.emissions import Observations, heavy_tailed
from ..hmm.topology import Array

ELSEWHERE, AGAIN, NEAR, TOWARD = FREE_STATES = ("elsewhere", "again", "near", "toward")
SOUGHT, OTHER = "sought", "other"
"""The states of an area whose label has no state of its own."""

SPREAD_DEG = 0.5
"""Of gaze about the point attended: a tracker's error, and the eye's."""
_AGAIN_DEG = 1.5
_NEAR_DEG = 2.0
_REACH, _REACH_SD = 0.7, 0.22
"""How far a saccade towards a target gets, and its scatter, as shares of the way."""
_LEAST_FIELD_DEG = 5.0


def state_of(area: Area, task: str) -> str:
    if not area.serves(task):
        return f"{OTHER}: {area.label.casefold()}"
    return f"{SOUGHT}: {area.label.casefold()}" if area.task else SOUGHT


class AreaEmissions:
    """The density of fixations in each area-of-interest state, for each task, in degrees.

    Fixations on an area fall anywhere in it, blurred by `SPREAD_DEG`.
    """

    def __init__(
        self,
        areas: Sequence[Area],
        tasks: Sequence[str],
        states: Sequence[str],
        px_per_deg: float,
        field: Sequence[float] = (),
    ) -> None:
        """`field` is the centre and spread of all gaze. Without it, that of the areas."""
        boxes = np.array([area.box for area in areas], float).reshape(-1, 4) / px_per_deg
        self._xy, self._half = boxes[:, :2], np.maximum(boxes[:, 2:] / 2, 0.01)
        self._field = field or self._own_field()
        members = np.zeros((len(tasks), len(states), len(areas)))
        index = {state: at for at, state in enumerate(states)}
        # Each label weighs the same in a state, so ten data points do not drown one legend.
        alike = Counter((area.label, area.task) for area in areas)
        for row, task in zip(members, tasks, strict=True):
            for at, area in enumerate(areas):
                kind, weight = state_of(area, task), 1 / alike[area.label, area.task]
                row[index.get(kind, index[kind.partition(":")[0]]), at] = weight
                row[[index[NEAR], index[TOWARD]], at] = weight * area.serves(task)
        counts = members.sum(2)
        counts[:, [index[ELSEWHERE], index[AGAIN]]] = 1
        self.shown = np.flatnonzero(counts.any(0))
        """The states that this picture has for some task. The free ones come first."""
        self.shown = np.union1d(self.shown, range(len(FREE_STATES)))
        self.available = (counts[:, self.shown] > 0).astype(float)
        self._shares = (members / np.maximum(counts, 1e-9)[..., None])[:, self.shown]

    def density(self, observations: Observations) -> Array:
        """(fixations, tasks, shown states)"""
        x, y, sd_x, sd_y = self._field
        elsewhere = heavy_tailed(observations.xy[:, 0] - x, observations.xy[:, 1] - y, sd_x, sd_y)
        step, moved = observations.xy - observations.previous_xy, observations.has_previous > 0
        way = self._xy - observations.previous_xy[:, None]
        scatter = SPREAD_DEG + _REACH_SD * np.hypot(way[..., 0], way[..., 1])
        miss = step[:, None] - _REACH * way
        toward = heavy_tailed(miss[..., 0], miss[..., 1], scatter, scatter)
        again = heavy_tailed(step[:, 0], step[:, 1], _AGAIN_DEG, _AGAIN_DEG)
        table = np.einsum("na,tsa->nts", self._blurred(observations.xy, SPREAD_DEG), self._shares)
        table[..., 0] = elsewhere[:, None]
        table[..., 1] = np.where(moved, again, elsewhere)[:, None]
        table[..., 2] = self._blurred(observations.xy, _NEAR_DEG) @ self._shares[:, 2].T
        table[..., 3] = np.where(moved[:, None], toward, 0) @ self._shares[:, 3].T
        return table + 1e-300

    def whatever_the_task(self, xy: Array) -> Array:
        """(fixations,): the density under any task.

        It is flat beyond the areas, so that it does not pull gaze towards their middle.
        """
        even = 1 / (16 * self._field[2] * self._field[3])
        return self._blurred(xy, SPREAD_DEG).sum(1) / max(len(self._xy), 1) + even

    def _blurred(self, xy: Array, sd: float) -> Array:
        """(fixations, areas)"""
        from scipy.special import ndtr

        away = np.abs(xy[:, None] - self._xy)
        inside = ndtr((self._half - away) / sd) - ndtr((-self._half - away) / sd)
        return (inside / (2 * self._half)).prod(-1)

    def _own_field(self) -> Sequence[float]:
        if not len(self._xy):
            return 0, 0, _LEAST_FIELD_DEG, _LEAST_FIELD_DEG
        low, high = (self._xy - self._half).min(0), (self._xy + self._half).max(0)
        return [*(low + high) / 2, *np.maximum((high - low) / 3, _LEAST_FIELD_DEG)]
