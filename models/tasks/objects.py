"""Task inference among objects on a screen: which set of them is the viewer searching for?"""

import itertools
import math
from collections.abc import Collection, Hashable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...stimuli import arguments
from ...stimuli.display import Item, spacing_px
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.screen import MAX_PX
from ..hmm.chain import Chain
from ..hmm.emissions import Observations, Sought
from ..hmm.forward import Forward, State
from ..hmm.topology import Array
from ..hmm.tree import Tree
from ..words.builtin import builtin_model, resolve_model
from ..words.model import ANY, Model
from ..words.posterior import Posterior
from ..words.training import TrainingExample, fit_model

MAX_OBJECTS = 2000
_OFFSET_SDS = (-2, -1, 0, 1, 2)


class TaskInference:
    """The posterior over tasks, each of which seeks some of the objects on a screen.

    Call `update` with each fixation, `posterior` at any time, and `start` for a new trial.
    """

    def __init__(
        self,
        objects: Sequence[Item | tuple[float, float]],
        tasks: Mapping[str, Collection[int]],
        model: Model | str | None = None,
        prior: Mapping[str, float] | None = None,
    ) -> None:
        """`objects` are centres in pixels. `tasks` gives the indices of those that each seeks."""
        self.model = resolve_model(model, "search")
        if self.model.by_letter:
            raise YarbusError(f"{self.model.name} reads letters. Use search, sshmm or dswhmm.")
        items, tasks = arguments.items(objects), arguments.by_name(tasks) or {}
        self.tasks = list(tasks)
        sound = len(items) <= MAX_OBJECTS and all(abs(i.x) + abs(i.y) < MAX_PX for i in items)
        pitch_px = sound and spacing_px(item[:2] for item in items)
        if not (pitch_px and tasks):
            raise YarbusError(
                f"It takes tasks by name, and 2 to {MAX_OBJECTS} objects at finite places."
            )
        if self.model.traits.by_saliency and len({item.appearance for item in items}) < 2:
            raise YarbusError(
                f"{self.model.name} goes by how objects look, and these all look alike. "
                "Give each Item a shape and colour, or use the model search."
            )
        wanted = np.zeros((len(tasks), len(items)))
        for row, (task, sought) in zip(wanted, tasks.items(), strict=True):
            row[_indices(sought, len(items), task)] = 1
        weights = _weights(prior, self.tasks)
        if not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
            raise YarbusError("The prior needs a weight of 0 or more for every task.")
        self._unit_px = pitch_px
        self._sought = self.model.seek(items, wanted, pitch_px, pitch_px)
        self._parameters = self.model.parameters[ANY]
        # Each task is tried under each of a few tracker offsets, if the model allows for one.
        offset_sd = self._parameters.emission.get("offset_sd", 0)
        steps = np.array(list(itertools.product(_OFFSET_SDS if offset_sd else [0], repeat=2)))
        self._offsets = offset_sd * steps
        self._log_offset_prior = -(steps**2).sum(1) / 2
        prior_table = np.outer(np.exp(self._log_offset_prior), weights)
        self._prior = prior_table.ravel() / prior_table.sum()
        tree = Tree.flat(range(len(self._prior)), np.arange(len(self._prior)))
        self._forward = Forward(tree, self._parameters.topology)
        self.start()

    def start(self) -> None:
        self._state = self._forward.start

    def update(self, fixation: Fixation) -> None:
        if (fixation := arguments.fixation(fixation)).usable:
            self._state = self._step(fixation)

    def posterior(self, pending: Fixation | None = None) -> dict[str, float]:
        """`pending` is a fixation in progress. It counts in this result only."""
        state = self._step(pending) if (pending := arguments.pending(pending)) else self._state
        result = Posterior(self.tasks, {}, self._prior, self._forward, state, self.model.sharpness)
        by_task = result.probabilities.reshape(-1, len(self.tasks)).sum(0)
        return dict(zip(self.tasks, by_task.tolist(), strict=True))

    def attention(self, fixations: Sequence[Fixation], task: str) -> list[str]:
        """By Viterbi: the state at each fixation, if `task` was the task."""
        if not (isinstance(task, Hashable) and task in set(self.tasks)):
            raise YarbusError(f"{task!r:.80} is not one of the tasks.")
        if not (
            fixations := [
                fixation for fixation in arguments.fixations(fixations) if fixation.usable
            ]
        ):
            return []
        observations, sought, path, _ = self._example(fixations, task)
        chain, family = Chain(self._parameters.topology, path), self.model.family
        table = family.log_density(self._parameters.emission, observations.as_column(), sought)
        return [family.states[state] for state in chain.viterbi(chain.spread(table))]

    def _example(self, fixations: Sequence[Fixation], task: str) -> TrainingExample:
        """The trace under the offset that suits it best."""
        objects_xy, target, similar, region = self._sought
        row = [self.tasks.index(task)]
        sought = Sought(objects_xy, target[row], similar[row], region)
        observations = Observations.of(fixations, self._unit_px)
        table = self._log_emissions(observations, sought)
        fits = np.logaddexp.reduce(table, axis=0).sum(1) + self._log_offset_prior
        return TrainingExample(
            observations._replace(xy=observations.xy - self._offsets[fits.argmax()]), sought, row
        )

    def _log_emissions(self, observations: Observations, sought: Sought) -> Array:
        """(states, offsets, fixations or tasks)"""
        shifted = observations._replace(xy=observations.xy - self._offsets[:, None])
        return self.model.family.log_density(self._parameters.emission, shifted, sought)

    def _step(self, fixation: Fixation) -> State:
        table = self._log_emissions(Observations.of([fixation], self._unit_px), self._sought)
        return self._forward.step(self._state, table.reshape(len(table), -1))


def _indices(sought: object, count: int, task: str) -> list[int]:
    """They may be given as a truth value for each object."""
    values = arguments.listed(sought, f"What {task!r} seeks")
    if len(values) == count and all(isinstance(value, bool | np.bool_) for value in values):
        values = [at for at, value in enumerate(values) if value]
    indices = [arguments.whole(value, f"An object that {task!r} seeks") for value in values]
    if not indices or max(indices) >= count:
        raise YarbusError(f"The task {task!r} must seek objects 0 to {count - 1}.")
    return indices


def _weights(prior: object, tasks: Sequence[str]) -> Array:
    if prior is None or (isinstance(prior, Mapping) and not prior):
        return np.ones(len(tasks))
    if (named := arguments.by_name(prior)) is None:
        raise YarbusError("The prior must give a weight by each task's name.")
    return np.array([arguments.number(named.get(task), "A weight") for task in tasks])


def task_example(
    model: Model, objects: Sequence[Item], sought: Collection[int], fixations: Sequence[Fixation]
) -> TrainingExample:
    """One search with a known goal, to train on."""
    return TaskInference(objects, {"": sought}, model)._example(fixations, "")


def fit_tasks(start: Model, examples: Sequence[TrainingExample]) -> tuple[Model, list[float]]:
    """As `fit_model`, but `search` stays the kind that ships, which takes each fixation on its own.

    Baum-Welch learns long runs on target, which are true of easy searches and mislead in hard ones.
    """
    model, history = fit_model(start, examples)
    if model.traits.fixates_distractors:
        topology = builtin_model(model.name).parameters[ANY].topology
        model = replace(model, parameters={ANY: replace(model.parameters[ANY], topology=topology)})
    return model, history
