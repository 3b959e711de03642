"""The parameters of the model `task`. Model files store their fields by name."""

import functools
from dataclasses import dataclass, fields

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from .histograms import BINS, linear_bins, similarity
from .scene_model import SceneModel, Tables, fits

TASK = "task"
SOURCES = ("picture", "areas", "places", "dwell", "timing", "movement", "coverage", "histograms")
"""Of evidence. `Evidence` says what each is."""
WEIGHT_COUNTS = np.array([2, 12, 72])
"""Each source has a weight at these numbers of fixations, and is interpolated between them."""
PHASES = np.array([0, 3, 8, 18, 40, 90])
"""The numbers of earlier fixations at which `TaskModel.timing` is tabulated."""
BRIEF = 8

Weights = list[list[float]]
"""For each of `WEIGHT_COUNTS`, a weight for each of `SOURCES`."""


@dataclass(frozen=True, eq=False)
class Regression:
    """Kernel ridge regression from histograms of movement to a score for each task."""

    width: float
    """Of the Gaussian kernel."""
    landmarks: list[list[float]]
    """Some of the histograms of training, in units of the `width`."""
    weights: list[list[float]]
    """For each landmark, what a likeness to it says for each task."""

    def scores(self, inputs: Array) -> Array:
        """(rows, tasks), for rows that `hellinger` gave."""
        landmarks, weights = _arrays(self)
        return similarity(inputs / self.width, landmarks) @ weights


@functools.lru_cache(maxsize=4)
def _arrays(regression: Regression) -> tuple[Array, Array]:
    return np.array(regression.landmarks), np.array(regression.weights)


@dataclass(frozen=True, eq=False)
class MovementModel:
    """An HMM of saccades and durations for each task, and a regression on their histograms."""

    states: Tables
    """The three means of each state's emission, and their SDs."""
    moves: Tables
    """Weights from each state, and in a last row from the start, to each state."""
    usual_bins: list[float]
    """What an average fixation adds to the histograms."""
    regression: Regression
    brief_regression: Regression
    """The same, fitted to runs of `BRIEF` fixations, for a task that changes."""
    usual_log_deg: float
    """The mean log length of a saccade in training, to which each person is scaled."""


@dataclass(frozen=True, kw_only=True, repr=False)
class TaskModel(SceneModel):
    """A scene model, with how the eyes move, and the weight of each source of evidence."""

    movement: MovementModel
    timing: dict[str, Tables]
    """By stimulus: each spatial component's share of the fixations at each of `PHASES`."""
    seen_weights: Weights
    unseen_weights: Weights
    """On a picture that the model was not trained on."""

    @property
    def scene(self) -> SceneModel:
        """What training `scene` on the same trials gives."""
        return SceneModel(**{field.name: getattr(self, field.name) for field in fields(SceneModel)})

    def check(self) -> None:
        super().check()
        tasks, movement = len(self.tasks), self.movement
        size = len(movement.states[0]) if movement.states else 0
        tables = [
            (movement.states, (tasks, size, 6), -100.0),
            ([[state[3:] for state in task] for task in movement.states], (tasks, size, 3), 0.01),
            (movement.moves, (tasks, size + 1, size), 0.0),
            (movement.usual_bins, (BINS,), 0.0),
            ([movement.usual_log_deg, -movement.usual_log_deg], (2,), -30.0),
            ([self.seen_weights, self.unseen_weights], (2, len(WEIGHT_COUNTS), len(SOURCES)), -1.0),
        ]
        for regression in (movement.regression, movement.brief_regression):
            count = len(regression.landmarks)
            tables.append(([regression.width], (1,), 1e-6))
            tables.append((regression.landmarks, (count, BINS), -1e9))
            tables.append((regression.weights, (count, tasks), -1e9))
        for stimulus, table in self.timing.items():
            is_known = stimulus in self.places and stimulus in self.trials
            count = len(self.places[stimulus].shares) if is_known else -1
            tables.append((table, (tasks, len(PHASES), count), 0.0))
        if not all(fits(*table) for table in tables):
            raise YarbusError("The tables of this task model do not fit together. Train it again.")


def weight_shares(counts: Array) -> Array:
    """(..., WEIGHT_COUNTS): how much each row of weights applies after `counts` fixations."""
    return linear_bins(np.log(np.maximum(counts, 1)), np.log(WEIGHT_COUNTS))


def phase_shares(before: Array) -> Array:
    """(fixations, PHASES), for fixations with so many `before` them."""
    return linear_bins(np.log(before + 4), np.log(PHASES + 4))
