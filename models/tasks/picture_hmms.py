"""What a model holds for one picture: a prior over tasks, and HMMs of areas and of places."""

import functools
from collections.abc import Callable, Sequence

import numpy as np

from ...stimuli.gaze import Fixation
from ...stimuli.study import Area, stimulus_key
from ..hmm.chain import Chain
from ..hmm.dense import forward_pass
from ..hmm.emissions import Observations
from ..hmm.forward import Forward
from ..hmm.topology import Array, Moves, Topology
from ..hmm.tree import Tree
from .areas import AreaEmissions
from .components import component_density
from .inference import Attended
from .offsets import GazeOffset
from .scene_model import ANY_PICTURE, AreaStates, SceneModel, SpatialComponents

FIXATIONS_AT_ONCE = 256


class TaskHmms:
    """An HMM for each task over the same states, advanced by one forward pass."""

    def __init__(
        self, moves: Array, density: Callable[[Observations], Array], states: Sequence[Attended]
    ) -> None:
        self.states, self._density = states, density
        self._rows = moves / moves.sum(2, keepdims=True)

    @functools.cached_property
    def forward(self) -> Forward:
        moves = [self._moves(task) for task in range(len(self._rows))]
        return Forward(Tree.of_indices(len(moves)), Topology(moves[0]), moves)

    def log_emissions(self, observations: Observations) -> Array:
        """(fixations, states, tasks)"""
        return np.log(self._density(observations)).mT

    def likelihoods(
        self, observations: Observations, predicted: Array | None = None
    ) -> tuple[Array, Array]:
        """(fixations, tasks): each one's log likelihood, given those before it.

        Also gives each task's next state, from which a later call can go on as `predicted`.
        """
        transitions, parts = self._rows[:, :-1], [np.zeros((0, len(self._rows)))]
        onward = self._rows[:, -1:] if predicted is None else predicted
        for at in range(0, len(observations.xy), FIXATIONS_AT_ONCE):
            emissions = self._density(observations.pick(slice(at, at + FIXATIONS_AT_ONCE)))
            alpha, scales = forward_pass(onward, transitions, emissions[:, :, None])
            onward = alpha[-1] @ transitions
            parts.append(np.log(scales[:, :, 0, 0]))
        return np.concatenate(parts), onward

    def viterbi(self, observations: Observations, task: int) -> list[int]:
        blocks = range(0, len(observations.xy), FIXATIONS_AT_ONCE)
        some = (observations.pick(slice(at, at + FIXATIONS_AT_ONCE)) for at in blocks)
        table = np.concatenate([self.log_emissions(part)[..., task].copy() for part in some])
        chain = Chain(Topology(self._moves(task)), [task])
        return chain.viterbi(chain.spread(table.T[..., None]))

    def _moves(self, task: int) -> Moves:
        *within, entry = self._rows[task].tolist()
        return Moves(entry, tuple(within), (0.0,) * len(entry))


def _area_hmms(area_states: AreaStates, emissions: AreaEmissions) -> TaskHmms:
    shown = emissions.shown
    moves = np.array([[table[row] for row in (*shown, -1)] for table in area_states.moves])[
        ..., shown
    ]
    durations = np.array(area_states.durations)[:, shown]

    def density(observations: Observations) -> Array:
        return emissions.density(observations) * duration_likelihood(
            observations.log_duration, durations
        )

    states = [Attended(area_states.states[at]) for at in shown]
    return TaskHmms(moves * emissions.available[:, None], density, states)


def duration_likelihood(log_duration: Array, durations: Array) -> Array:
    """(fixations, ...) from means and SDs of (..., 2)."""
    mean, sd = durations[..., 0], durations[..., 1]
    return (1 + (np.subtract.outer(log_duration, mean) / sd) ** 2 / 7) ** -4 / sd


@functools.lru_cache(maxsize=4)
def _component_hmms(components: SpatialComponents, scale: float) -> TaskHmms:
    spots = np.array(components.spots)
    centres = (spots[..., :2].mean(0) * scale).tolist()
    states = [Attended(f"place {at + 1}", (x, y)) for at, (x, y) in enumerate(centres)]
    return TaskHmms(
        np.array(components.moves),
        lambda observations: component_density(observations.xy, spots),
        states,
    )


class PictureHmms:
    """A model as it applies to one picture and its areas."""

    def __init__(
        self,
        model: SceneModel,
        areas: Sequence[Area],
        stimulus: str,
        tasks: Sequence[str],
        px_per_deg: float,
    ) -> None:
        self.model, self.areas, self.tasks, self.px_per_deg = model, areas, tasks, px_per_deg
        self.stimulus = stimulus = stimulus_key(stimulus)
        self.is_seen = stimulus in model.trials
        self.tempering = model.seen if self.is_seen else model.unseen
        if self.is_seen:
            self.log_prior = np.log(np.array(model.trials[stimulus]) + 0.1)
        else:
            self.log_prior = model.guess.log_odds(areas, tasks)
        states = model.kinds
        self._emissions = AreaEmissions(areas, tasks, states.states, px_per_deg, states.gaze_field)
        self.components = model.places.get(stimulus if self.is_seen else ANY_PICTURE)

    @functools.cached_property
    def hmms(self) -> list[TaskHmms]:
        """Those of areas, then those of places if there are any."""
        places = [_component_hmms(self.components, self.px_per_deg)] if self.components else []
        return [_area_hmms(self.model.kinds, self._emissions), *places]

    @functools.cached_property
    def shared_spots(self) -> Array:
        """(components, 4): the spatial components, whatever the task."""
        return np.mean(self.components.spots, 0) if self.components else np.zeros((0, 4))

    def observe(self, fixations: Sequence[Fixation]) -> Observations:
        return Observations.of([f for f in fixations if f.usable], self.px_per_deg)

    def attention(self, fixations: Sequence[Fixation], task: int) -> list[Attended]:
        """The likeliest area states, or without areas the likeliest places."""
        hmms = self.hmms[0 if self.areas else -1]
        return [hmms.states[state] for state in hmms.viterbi(self.observe(fixations), task)]

    def teach(self, offset: GazeOffset, fixations: Sequence[Fixation]) -> None:
        """Let a person's `offset` learn from one of their trials on this picture."""
        xy = self.observe(fixations).xy
        if self.is_seen and self.components:
            spots, shares = self.shared_spots, np.array(self.components.shares)
            offset.learn(xy, lambda shifted: component_density(shifted, spots) @ shares)
        elif any(area.task for area in self.areas):
            # Objects that are merely there say little of where gaze goes.
            offset.learn(xy, self._emissions.whatever_the_task)
