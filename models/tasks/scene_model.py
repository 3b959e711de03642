"""The parameters of task inference on pictures. Model files store their fields by name."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.study import MAX_TASKS, Area
from ..gaze.fixations import ADAPTIVE, IvtSettings
from ..hmm.topology import Array
from .areas import FREE_STATES, OTHER, SOUGHT

AREAS, SCENE = "areas", "scene"
"""The names of the untrained model and of a trained one."""
AREAS_HMM = "areas-hmm"
"""The untrained model without coverage, which is what `areas` was before it had that."""
PLAIN_STATES = (*FREE_STATES, SOUGHT, OTHER)
ANY_PICTURE = ""

Tables = list[list[list[float]]]
"""One for each task."""


@dataclass(frozen=True, eq=False)
class SpatialComponents:
    """An HMM for each task, whose states are learned clusters of fixations in one picture."""

    spots: Tables
    """Each component's x and y, and their SDs, in degrees."""
    moves: Tables
    """Weights from each state, and in a last row from the start, to each state."""
    shares: list[float]
    """Each component's share of all fixations, whatever the task."""


@dataclass(frozen=True)
class AreaStates:
    """An HMM for each task, whose states are classes of area of interest.

    A single table serves every task.
    """

    states: list[str]
    moves: Tables
    durations: Tables
    """The mean and SD of the log duration in each state."""
    gaze_field: list[float] = field(default_factory=list[float])
    """The mean x and y of all fixations, and their SDs, in degrees."""


@dataclass(frozen=True)
class Tempering:
    """Likelihood tempering: the exponent of each source of evidence, for a calibrated posterior.

    Fixations are not as independent as an HMM assumes, so the exponents of gaze fall with their
    count.
    """

    picture: float = 0.0
    """The exponent of the stimulus prior."""
    kinds: float = 0.5
    """The exponent of the area states' likelihood."""
    places: float = 0.5
    """The exponent of the spatial components' likelihood."""
    decay: float = 0.5
    """Those two are divided by the count of fixations to this power."""

    def fading(self, counts: Array) -> Array:
        return np.maximum(counts, 1) ** -self.decay

    def weigh(self, evidence: Array, counts: Array) -> Array:
        """From (..., 3, tasks) of log evidence after `counts` fixations, to log odds by task."""
        fading = self.fading(counts)[..., None]
        gaze = self.kinds * evidence[..., 1, :] + self.places * evidence[..., 2, :]
        return self.picture * evidence[..., 0, :] + fading * gaze


@dataclass(frozen=True)
class StimulusPrior:
    """The prior over tasks from a picture's areas alone: a multinomial regression."""

    labels: list[str] = field(default_factory=list[str])
    weights: list[list[float]] = field(default_factory=list[list[float]])
    """For each task: an intercept, then a weight for each of `area_features`."""
    unserved: float = 0.0
    """The log odds against a task that no area serves."""

    def log_odds(self, areas: Sequence[Area], tasks: Sequence[str]) -> Array:
        odds = np.array([self.unserved * (not any(a.serves(t) for a in areas)) for t in tasks])
        if self.weights:
            odds += np.array(self.weights) @ np.append(1, area_features(areas, self.labels))
        return odds


def area_features(areas: Sequence[Area], labels: Sequence[str]) -> Array:
    """For each label: whether the picture has it, how many, and their share of all the areas."""
    counts, sizes = Counter[str](), dict.fromkeys(labels, 0.0)
    for area in areas:
        counts[label := area.label.casefold()] += 1
        sizes[label] = sizes.get(label, 0) + area.width * area.height
    total = sum(sizes.values()) or 1
    rows = [
        (min(counts[n], 1), math.log(counts[n] or 1), (sizes[n] / total) ** 0.5) for n in labels
    ]
    return np.array(rows, float).ravel()


@dataclass(frozen=True)
class SceneModel:
    """Everything that `SceneInference` needs: each task's HMMs, the priors, and the tempering."""

    kinds: AreaStates
    unseen: Tempering
    """The tempering on a picture that the model was not trained on."""
    seen: Tempering = field(default_factory=Tempering)
    tasks: list[str] = field(default_factory=list[str])
    """Empty if untrained: the areas then name them."""
    places: dict[str, SpatialComponents] = field(default_factory=dict[str, SpatialComponents])
    """By stimulus. `ANY_PICTURE` serves those that it was not trained on."""
    trials: dict[str, list[int]] = field(default_factory=dict[str, list[int]])
    """By stimulus, how many of each task it was trained on."""
    guess: StimulusPrior = field(default_factory=StimulusPrior)
    px_per_deg: float | None = None
    trained_on: str = ""

    @property
    def usual_ivt(self) -> IvtSettings:
        return ADAPTIVE

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.trained_on or 'areas alone'}>"

    def check(self) -> None:
        """Whether a file's tables fit together."""
        tasks, size, guess = len(self.tasks), len(self.kinds.states), self.guess
        tables = [(self.kinds.moves, (tasks, size + 1, size), 0.0)]
        tables.append((self.kinds.durations, (tasks, size, 2), 0.0))
        tables.append(([[self.kinds.gaze_field[2:]]], (1, 1, 2), 0.0))
        tables += [([[row]], (1, 1, tasks), -1.0) for row in self.trials.values()]
        if guess.weights:
            tables.append(([guess.weights], (1, tasks, 1 + 3 * len(guess.labels)), -1e9))
        for components in self.places.values():
            count, sds = (
                len(components.shares),
                [[spot[2:] for spot in task] for task in components.spots],
            )
            tables += [(sds, (tasks, count, 2), 1e-6), ([[components.shares]], (1, 1, count), 0.0)]
            tables.append((components.moves, (tasks, count + 1, count), 0.0))
        exponents = [*vars(self.seen).values(), *vars(self.unseen).values()]
        if not (
            1 < tasks <= MAX_TASKS
            and len(set(self.tasks)) == tasks
            and tuple(self.kinds.states[: len(PLAIN_STATES)]) == PLAIN_STATES
            and all(0 <= exponent <= 10 for exponent in exponents)
            and all(fits(*table) for table in tables)
        ):
            raise YarbusError("The tables of this scene model do not fit together. Train it again.")


class AreasModel(SceneModel):
    """The model `areas`, which adds the coverage of each task's areas to their HMM."""


def fits(table: object, shape: tuple[int, ...], above: float) -> bool:
    try:
        values = np.array(table, float)
    except ValueError:  # its rows differ in length
        return False
    return values.shape == shape and bool(((above < values) & (values < 1e9)).all())


# Set by hand. Columns and rows are PLAIN_STATES, and what is sought is looked at for longer.
_MOVES = [0.2, 0.25, 0.08, 0.1, 0.45, 0.15]
_PASSING, _STUDYING = [math.log(210), 0.55], [math.log(255), 0.55]
UNTRAINED_HMM = SceneModel(
    AreaStates(list(PLAIN_STATES), [[_MOVES] * 7], [[*[_PASSING] * 4, _STUDYING, _PASSING]]),
    Tempering(kinds=0.43, decay=0.19),
)
UNTRAINED = AreasModel(**vars(UNTRAINED_HMM))
