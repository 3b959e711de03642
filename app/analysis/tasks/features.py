"""Measures of a whole trial, for the baselines and for a researcher's own analysis."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ....models.hmm.topology import Array
from ....stimuli.study import MAX_TASKS, USUAL_PX_PER_DEG, Study, Viewing

_MARGIN_DEG = 0.5
_DIRECTIONS = ("right", "down_right", "down", "down_left", "left", "up_left", "up", "up_right")
_LENGTHS_DEG = (0, 2, 5, 10)
_DURATIONS_MS = (0, 100, 200, 400, 800)
_SUMMARY = (
    *("log_fixations", "log_cells_visited", "log_duration_mean", "log_duration_sd"),
    *("x_mean_deg", "y_mean_deg", "x_sd_deg", "y_sd_deg"),
    *("saccade_x_mean_deg", "saccade_y_mean_deg", "saccade_mean_deg"),
)
_SACCADES = (
    *(f"saccades_{way}_from_{deg}_deg" for way in _DIRECTIONS for deg in _LENGTHS_DEG),
    *(f"pairs_{first}_then_{second}" for first in _DIRECTIONS[::2] for second in _DIRECTIONS[::2]),
    *(f"durations_from_{ms}_ms" for ms in _DURATIONS_MS),
    "fixations_per_s",
)


class Features:
    """Each method gives (counts, measures): those of a trial's first so many fixations."""

    def __init__(self, study: Study, tasks: Sequence[str]) -> None:
        self._areas, self._tasks = study.areas, tasks
        self._scale = study.px_per_deg or USUAL_PX_PER_DEG
        met = Counter(area.label for areas in study.areas.values() for area in areas)
        self.labels = [label for label, _ in met.most_common(MAX_TASKS)]
        dwell = [f"dwell_on_{label}" for label in self.labels] + [f"dwell_for_{t}" for t in tasks]
        self.names = [*_SUMMARY, *_SACCADES, *dwell]
        """The columns of `all`."""

    @classmethod
    def of_areas(cls, study: Study) -> "Features":
        """With the tasks that the areas name, so that no column depends on the answers."""
        tasks = {area.task for areas in study.areas.values() for area in areas if area.task}
        return cls(study, sorted(tasks)[:MAX_TASKS])

    def all(self, trial: Viewing, counts: Sequence[int]) -> Array:
        return np.hstack(
            [part(trial, counts) for part in (self.summary, self.saccades, self.dwell)]
        )

    def dwell(self, trial: Viewing, counts: Sequence[int]) -> Array:
        """The share of time on each label, and on what each task needs."""
        areas, table = self._areas.get(trial.stimulus, ()), np.array(trial.fixations)
        boxes = np.array([area.box for area in areas]).reshape(-1, 4)
        reach = boxes[:, 2:] / 2 + _MARGIN_DEG * self._scale
        inside = (np.abs(table[:, None, 2:] - boxes[:, :2]) <= reach).all(-1)
        groups = [
            [area.label == label for label in self.labels] + list(map(area.serves, self._tasks))
            for area in areas
        ]
        on = inside @ np.array(groups, bool).reshape(
            len(areas), len(self.labels) + len(self._tasks)
        )
        ms, ends = table[:, 1:2] - table[:, :1] + 1, np.minimum(counts, len(table)) - 1
        return ((on * ms).cumsum(0) / ms.cumsum(0))[ends]

    def summary(self, trial: Viewing, counts: Sequence[int]) -> Array:
        """After Greene, Liu and Wolfe (2012): number, duration, amplitude and spread."""
        table = np.array(trial.fixations)
        ms, xy = np.log(table[:, 1] - table[:, 0] + 10), table[:, 2:] / self._scale
        steps = np.abs(np.diff(xy, axis=0, prepend=xy[:1]))
        is_new_cell = np.zeros(len(table))
        is_new_cell[np.unique(xy.round() @ (1, 1j), return_index=True)[1]] = 1
        values = np.column_stack([ms, xy, steps, np.hypot(*steps.T), is_new_cell])
        sizes = np.minimum(counts, len(table))
        means = values.cumsum(0)[sizes - 1] / sizes[:, None]
        squares = ((values - values[0]) ** 2).cumsum(0)[sizes - 1] / sizes[:, None]
        sds = np.sqrt(np.maximum(squares - (means - values[0]) ** 2, 0))
        counted = np.log([sizes, (sizes * means[:, -1]).round()]).T
        return np.hstack(
            [counted, means[:, :1], sds[:, :1], means[:, 1:3], sds[:, 1:3], means[:, 3:6]]
        )

    def saccades(self, trial: Viewing, counts: Sequence[int]) -> Array:
        """Shares of saccades by direction and length, of pairs of directions, and of durations."""
        table = np.array(trial.fixations)
        dx, dy = np.diff(table[:, 2:], axis=0).T / self._scale
        turns = np.arctan2(dy, dx) / (2 * np.pi)
        eighth, quarter = (np.round(parts * turns).astype(int) % parts for parts in (8, 4))
        length = np.digitize(np.hypot(dx, dy), _LENGTHS_DEG[1:])
        duration = np.digitize(table[:, 1] - table[:, 0], _DURATIONS_MS[1:])
        sizes = np.minimum(counts, len(table))
        seconds = np.maximum(table[sizes - 1, 1] - table[0, 0], 50) / 1000
        return np.column_stack(
            [
                _shares(eighth * len(_LENGTHS_DEG) + length, 8 * len(_LENGTHS_DEG), sizes - 1),
                _shares(4 * quarter[:-1] + quarter[1:], 16, np.maximum(sizes - 2, 0)),
                _shares(duration, len(_DURATIONS_MS), sizes),
                sizes / seconds,
            ]
        )


def _shares(bins: np.ndarray, count: int, sizes: np.ndarray) -> Array:
    """(sizes, count): how the first so many items are spread over the bins."""
    return np.array([np.bincount(bins[:size], minlength=count) / max(size, 1) for size in sizes])
