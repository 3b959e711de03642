"""The models `task` and `areas`: what each source says of the task, and their weighted sum."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from ..hmm.emissions import Observations
from ..hmm.topology import Array
from .components import component_density
from .histograms import BINS, hellinger, movement_bins
from .inference import Attended, Counts
from .movement import MEMORY, STRANGER, Movements, SaccadeScale, movement_density, movement_name
from .picture_hmms import PictureHmms, TaskHmms
from .scene_filter import recency
from .scene_model import AreasModel
from .task_model import SOURCES, WEIGHT_COUNTS, Regression, TaskModel, phase_shares, weight_shares

_LIKELIHOODS = 5
"""The sources from `areas` to `movement`, which give a log likelihood at every fixation."""
_USUAL_MS = 250.0
_REACH_DEG = 0.875
"""A fixation this far outside an area counts for 0.6 of one inside it."""
_LEAST_DWELL = 0.5
"""In usual fixations: what an area is credited with before any gaze."""
_TIMING_SD_DEG = 0.9
_UNTRAINED_WEIGHTS = ((0.0, 0.61), (0.48, 0.8), (1.14, 1.07))
"""Of areas and coverage, at `WEIGHT_COUNTS`. Fitted to the development half of TASKVIS."""


class Memory(NamedTuple):
    """What the next fixation's evidence depends on."""

    person: SaccadeScale = STRANGER
    steps: int = 0
    earlier: tuple[Fixation, ...] = ()
    predicted: tuple[Array | None, ...] = (None, None, None)
    """The next state of each task's HMMs: of areas, of places and of movement."""


class Evidence:
    """Turns fixations on one picture into tallies that add up, and their sums into log odds.

    | Source | Is |
    | picture | The prior, before any gaze |
    | areas, places, movement | The log likelihood of each task's HMM |
    | dwell | That of places, with long fixations counting for more |
    | timing | The likelihood of being in that place so far into a trial |
    | coverage | The mean log dwell on the areas that the task needs, so a neglected one tells |
    | histograms | A regression on histograms of movement |
    """

    def __init__(self, picture: PictureHmms, px_per_deg: float) -> None:
        """`px_per_deg` is that of the gaze, by which saccades are measured on any screen."""
        self.picture, self._px_per_deg = picture, px_per_deg
        self._model = picture.model if isinstance(picture.model, TaskModel) else None
        tasks, areas = len(picture.tasks), len(picture.areas)
        self._splits = [_LIKELIHOODS * tasks, _LIKELIHOODS * tasks + areas]
        self.size = self._splits[-1] + BINS
        """Of one fixation's tallies."""
        self.is_of_place = np.ones(self.size, bool)
        """Which tallies say where the eyes were, and not how they moved."""
        self.is_of_place[self._splits[0] - tasks : self._splits[0]] = False
        self.is_of_place[-BINS:] = False

    def tallies(self, memory: Memory, fixations: Sequence[Fixation]) -> tuple[Array, Memory]:
        """(fixations, size), and the memory with which to go on."""
        picture, last, predicted = self.picture, memory.earlier[-1:], list(memory.predicted)
        observations = picture.observe([*last, *fixations]).pick(slice(len(last), None))
        dwell = np.exp(observations.log_duration)[:, None] / _USUAL_MS
        logs = np.zeros((_LIKELIHOODS, len(fixations), len(picture.tasks)))
        bins = np.zeros((len(fixations), BINS))
        for at, hmms in enumerate(picture.hmms):
            logs[at], predicted[at] = hmms.likelihoods(observations, predicted[at])
        if self._model:
            movements = self._movements(memory, fixations)
            logs[0] *= bool(picture.areas)  # without any, it would only tie the model to a screen
            logs[2] = dwell * logs[1]
            logs[3] = self._timing(observations.xy, memory.steps)
            moved = observations._replace(xy=movements.points)
            logs[4], predicted[2] = self._movement_hmms.likelihoods(moved, predicted[2])
            bins = movement_bins(movements)
        logs -= logs.mean(2, keepdims=True)
        after = Memory(
            memory.person.after([*last, *fixations], self._px_per_deg),
            memory.steps + len(fixations),
            (*memory.earlier, *fixations)[-MEMORY:],
            tuple(predicted),
        )
        return np.hstack([*logs, dwell * self._on_areas(observations.xy), bins]), after

    def by_source(self, sums: Array, counts: Counts) -> Array:
        """(rows, SOURCES, tasks), from rows of tallies summed over `counts` fixations."""
        logs, dwell, bins = np.split(sums, self._splits, axis=1)
        found = np.zeros((len(sums), len(SOURCES), len(self.picture.tasks)))
        found[:, 0] = self.picture.log_prior
        # Fixations are not independent, so evidence grows only as the root of their number.
        roots = np.sqrt(np.maximum(counts, 1))[:, None]
        found[:, 1:-2] = (logs / roots).reshape(found[:, 1:-2].shape)
        found[:, -2] = np.log1p(np.maximum(dwell, 0) / _LEAST_DWELL) @ self._needs.T
        if self._model:
            found[:, -1] = self._regressed(self._model.movement.regression, bins, counts)
        return found - found.mean(2, keepdims=True)

    def log_odds(self, sums: Array, counts: Counts) -> Array:
        """(rows, tasks): the weighted sum of `by_source`."""
        weights = weight_shares(counts.astype(float)) @ self._weights
        return np.einsum("ns,nst->nt", weights, self.by_source(sums, counts))

    def momentary(self, tallies: Array, run_sums: Array, run_counts: Counts) -> Array:
        """(fixations, tasks): the weighted evidence of each fixation, for a task that changes.

        Histograms need several fixations, so they take the sums of a brief run. Coverage needs a
        whole task, and is left out.
        """
        weights = self._weights[-1]
        logs = tallies[:, : self._splits[0]].reshape(-1, _LIKELIHOODS, len(self.picture.tasks))
        odds = weights[1:-2] @ logs
        if self._model:
            regression = self._model.movement.brief_regression
            odds += weights[-1] * self._regressed(regression, run_sums[:, -BINS:], run_counts)
        return odds

    def attention(self, fixations: Sequence[Fixation], task: int) -> list[Attended]:
        """Without areas, states of movement if that weighs more than places."""
        weight = dict(zip(SOURCES, self._weights[-1], strict=True))
        by_place = weight["places"] + weight["dwell"] + weight["timing"]
        if self.picture.areas or weight["movement"] + weight["histograms"] <= by_place:
            return self.picture.attention(fixations, task)
        assert self._model
        points = self._movements(Memory(), fixations).points
        path = self._movement_hmms.viterbi(
            self.picture.observe(fixations)._replace(xy=points), task
        )
        names = [Attended(movement_name(state)) for state in self._model.movement.states[task]]
        return [names[state] for state in path]

    def _movements(self, memory: Memory, fixations: Sequence[Fixation]) -> Movements:
        assert self._model
        usual = self._model.movement.usual_log_deg
        return Movements.of(memory.earlier, fixations, self._px_per_deg, memory.person, usual)

    def _regressed(self, regression: Regression, bins: Array, counts: Counts) -> Array:
        assert self._model
        inputs = hellinger(bins, counts.astype(float), np.array(self._model.movement.usual_bins))
        return (counts > 0)[:, None] * regression.scores(inputs)

    def _timing(self, xy: Array, steps: int) -> Array | float:
        if (table := self._timing_table) is None:
            return 0.0
        spots = self.picture.shared_spots.copy()
        spots[:, 2:] = np.maximum(spots[:, 2:], _TIMING_SD_DEG)
        phases = phase_shares(steps + np.arange(len(xy), dtype=float))
        density = np.einsum("tpn,np->nt", table @ component_density(xy, spots).T, phases)
        # No place may rule a task out, since only a few people stand behind each table.
        return np.log(density + 0.15 * density.mean(1, keepdims=True) + 3e-5)

    def _on_areas(self, xy: Array) -> Array:
        """(fixations, areas): 1 inside an area, fading with the distance from it."""
        outside = np.maximum(np.abs(xy[:, None] - self._boxes[:, :2]) - self._boxes[:, 2:] / 2, 0)
        return np.exp(-(outside**2).sum(-1) / (2 * _REACH_DEG**2))

    @functools.cached_property
    def _boxes(self) -> Array:
        boxes = np.array([area.box for area in self.picture.areas], float).reshape(-1, 4)
        return boxes / self.picture.px_per_deg

    @functools.cached_property
    def _needs(self) -> Array:
        """(tasks, areas): each task's areas share a weight of 1."""
        picture = self.picture
        needs = np.array([[a.serves(t) for a in picture.areas] for t in picture.tasks], float)
        return needs / np.maximum(needs.sum(1, keepdims=True), 1)

    @functools.cached_property
    def _timing_table(self) -> Array | None:
        table = self._model and self._model.timing.get(self.picture.stimulus)
        return np.array(table) / np.sum(table, 2, keepdims=True) if table else None

    @functools.cached_property
    def _movement_hmms(self) -> TaskHmms:
        """Their observations hold `Movements.points` in place of positions."""
        assert self._model
        states = np.array(self._model.movement.states)

        def density(observations: Observations) -> Array:
            return movement_density(observations.xy, states)

        return TaskHmms(np.array(self._model.movement.moves), density, ())

    @functools.cached_property
    def _weights(self) -> Array:
        """(WEIGHT_COUNTS, SOURCES). A scene model's come from its tempering."""
        if model := self._model:
            return np.array(model.seen_weights if self.picture.is_seen else model.unseen_weights)
        tempering, weights = self.picture.tempering, np.zeros((len(WEIGHT_COUNTS), len(SOURCES)))
        if isinstance(self.picture.model, AreasModel):
            weights[:, [SOURCES.index("areas"), SOURCES.index("coverage")]] = _UNTRAINED_WEIGHTS
            return weights
        weights[:, 0] = tempering.picture
        fading = tempering.fading(WEIGHT_COUNTS * 1.0) * WEIGHT_COUNTS**0.5
        weights[:, 1:3] = np.outer(fading, [tempering.kinds, tempering.places])
        return weights


class _Sums(NamedTuple):
    memory: Memory
    tallies: Array


class SteadyTask:
    """Adds up all the evidence of a trial whose task stays the same.

    Where the eyes were counts for more the later it was, since a search ends at its answer.
    """

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence

    def start(self) -> _Sums:
        return _Sums(Memory(), np.zeros((1, self._evidence.size)))

    def step(self, state: _Sums, fixation: Fixation) -> _Sums:
        tallies, memory = self._evidence.tallies(state.memory, [fixation])
        gain = self._recency(np.array([state.memory.steps])) * tallies
        return _Sums(memory, state.tallies + gain)

    def log_odds(self, state: _Sums) -> Array:
        counts = np.array([state.memory.steps])
        return self._evidence.log_odds(state.tallies / self._recency(counts), counts)[0]

    def course(self, fixations: Sequence[Fixation], counts: Counts, person: SaccadeScale) -> Array:
        return self._evidence.log_odds(self.sums(fixations, counts, person), counts)

    def sums(self, fixations: Sequence[Fixation], counts: Counts, person: SaccadeScale) -> Array:
        """(counts, size): what `Evidence.by_source` takes."""
        tallies = self._evidence.tallies(Memory(person), fixations)[0]
        tallies *= self._recency(np.arange(len(tallies)))
        sums = np.vstack([np.zeros(self._evidence.size), tallies.cumsum(0)])
        return sums[counts] / self._recency(counts)

    def _recency(self, before: Counts) -> Array:
        return np.where(self._evidence.is_of_place, recency(before)[:, None], 1)
