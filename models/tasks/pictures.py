"""Task inference on a picture, one fixation on a time.

Each task has an HMM over areas of interest and one over spatial components, whose likelihoods are
tempered and combined.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.screen import check_scale
from ...stimuli.study import (
    MAX_AREAS,
    MAX_TASKS,
    USUAL_PX_PER_DEG,
    Area,
    Study,
    Viewing,
    stimulus_key,
    tasks_of,
)
from ..hmm.chain import Chain
from ..hmm.emissions import Observations
from ..hmm.forward import Forward, State
from ..hmm.topology import Array, Moves, Topology
from ..hmm.tree import Tree
from .areas import AreaEmissions
from .components import component_density
from .offsets import GazeOffset
from .scene_model import ANY_PICTURE, AREAS, UNTRAINED, AreaStates, SceneModel, SpatialComponents

_FIXATIONS_AT_ONCE = 256
_FIRST_FIXATIONS = 3
"""A fixation counts by the root of its number plus this, since the first only get bearings."""


class _Progress(NamedTuple):
    states: list[State]
    log_likelihoods: Array
    """(2, tasks): by area states and by spatial components, each up to a constant."""
    weighted: Array
    """The same, with later fixations counting for more."""

    @property
    def steps(self) -> int:
        return self.states[0].steps


class Attended(NamedTuple):
    """The hidden state behind one fixation, as Viterbi decoding gives it."""

    name: str
    xy: tuple[float, float] | None = None
    """The centre of a spatial component, in pixels."""


class _TaskHmms:
    """An HMM for each task over the same states, advanced by one forward pass."""

    def __init__(
        self, moves: Array, density: Callable[[Observations], Array], states: Sequence[Attended]
    ) -> None:
        self.states, self._density = states, density
        rows = (moves / moves.sum(2, keepdims=True)).tolist()
        never = (0.0,) * len(states)
        self._moves = [Moves(table[-1], table[:-1], never) for table in rows]
        self.forward = Forward(Tree.of_indices(len(rows)), Topology(self._moves[0]), self._moves)

    def chain(self, task: int) -> Chain:
        return Chain(Topology(self._moves[task]), [task])

    def log_emissions(self, observations: Observations) -> Array:
        """(fixations, states, tasks)"""
        return np.log(self._density(observations)).mT


def _area_hmms(area_states: AreaStates, emissions: AreaEmissions) -> _TaskHmms:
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
    return _TaskHmms(moves * emissions.available[:, None], density, states)


def duration_likelihood(log_duration: Array, durations: Array) -> Array:
    """(fixations, ...) from means and SDs of (..., 2)."""
    mean, sd = durations[..., 0], durations[..., 1]
    return (1 + (np.subtract.outer(log_duration, mean) / sd) ** 2 / 7) ** -4 / sd


@functools.lru_cache(maxsize=4)
def _component_hmms(components: SpatialComponents, scale: float) -> _TaskHmms:
    spots = np.array(components.spots)
    centres = (spots[..., :2].mean(0) * scale).tolist()
    states = [Attended(f"place {at + 1}", (x, y)) for at, (x, y) in enumerate(centres)]
    return _TaskHmms(
        np.array(components.moves),
        lambda observations: component_density(observations.xy, spots),
        states,
    )


class SceneInference:
    """The posterior over tasks, given the fixations on one picture.

    Call `update` with each fixation, `posterior` at any time, and `start` for a new trial.
    """

    def __init__(
        self,
        areas: Iterable[Area] = (),
        model: SceneModel | str | None = None,
        stimulus: str = "",
        px_per_deg: float | None = None,
        tasks: Sequence[str] = (),
    ) -> None:
        """A trained model brings its `tasks`. Otherwise they default to those of the areas."""
        model = UNTRAINED if model is None or (isinstance(model, str) and model == AREAS) else model
        if not isinstance(model, SceneModel):
            raise YarbusError("The model must come from train_study or load_scene_model.")
        areas = arguments.listed(areas, "The areas")
        tasks = [
            arguments.of_type(task, str, "A task") for task in arguments.listed(tasks, "The tasks")
        ]
        if not all(isinstance(area, Area) for area in areas):
            raise YarbusError("Each area must be an Area(label, x, y, width, height, task).")
        areas = [Area(str(a.label), *arguments.box(a.box, "An area"), str(a.task)) for a in areas]
        self.tasks = list(model.tasks or tasks or tasks_of(areas))
        if not (0 < len(self.tasks) <= MAX_TASKS and len(areas) <= MAX_AREAS):
            raise YarbusError(f"It takes 1 to {MAX_TASKS} tasks, and up to {MAX_AREAS} areas.")
        if not all(area.is_sound for area in areas):
            raise YarbusError("An area needs a place in pixels, and a size of 0 or more.")
        if px_per_deg is not None:
            px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))
        # Learned places are in the pixels of training, so a trained model keeps that scale.
        self.px_per_deg = scale = model.px_per_deg or px_per_deg or USUAL_PX_PER_DEG
        stimulus = stimulus_key(str(stimulus))
        self.is_seen = stimulus in model.trials
        self._tempering = model.seen if self.is_seen else model.unseen
        if self.is_seen:
            self._picture = np.log(np.array(model.trials[stimulus]) + 0.1)
        else:
            self._picture = model.guess.log_odds(areas, self.tasks)
        self._area_states = area_states = model.kinds
        self._areas = AreaEmissions(
            areas, self.tasks, area_states.states, scale, area_states.gaze_field
        )
        self._components = model.places.get(stimulus if self.is_seen else ANY_PICTURE)
        self._has_areas, self._has_needs = bool(areas), any(area.task for area in areas)
        self.start()

    def start(self) -> None:
        self._progress: _Progress | None = None
        self._last: list[Fixation] = []

    def update(self, fixation: Fixation) -> None:
        if (fixation := arguments.fixation(fixation)).usable:
            self._progress, self._last = self._step(fixation), [fixation]

    def posterior(self, pending: Fixation | None = None) -> dict[str, float]:
        """`pending` is a fixation in progress. It counts in this result only."""
        pending = arguments.pending(pending)
        now = self._step(pending) if pending else self._progress or self._start
        chances = self._chances(self._evidence(now), np.array(now.steps))
        return dict(zip(self.tasks, chances.tolist(), strict=True))

    def course(self, fixations: Sequence[Fixation], counts: Sequence[int]) -> Array:
        """(counts, tasks): the posterior of a whole trial after each count of its fixations."""
        return self._chances(*self.evidence(fixations, counts))

    def evidence(self, fixations: Sequence[Fixation], counts: Sequence[int]) -> tuple[Array, Array]:
        """What `Tempering.weigh` takes, after each count of a trial's fixations."""
        observations = self._observe(fixations)
        reached = np.minimum(counts, len(observations.xy))
        now, wanted = self._start, set(reached.tolist())
        found = {0: self._evidence(now)}
        for at in range(0, max(wanted), _FIXATIONS_AT_ONCE):
            some = observations.pick(slice(at, min(at + _FIXATIONS_AT_ONCE, max(wanted))))
            for tables in zip(*(hmms.log_emissions(some) for hmms in self._hmms), strict=True):
                if (now := self._advance(now, tables)).steps in wanted:
                    found[now.steps] = self._evidence(now)
        return np.array([found[count] for count in reached]), reached

    def attention(self, fixations: Sequence[Fixation], task: str) -> list[Attended]:
        """By Viterbi, if `task` was the task: area states, or without areas the components."""
        if arguments.of_type(task, str, "task") not in self.tasks:
            raise YarbusError(f"{task!r} is not one of the tasks {', '.join(self.tasks)}.")
        if not len((observations := self._observe(arguments.fixations(fixations))).xy):
            return []
        hmms, at = self._hmms[0 if self._has_areas else -1], self.tasks.index(task)
        table, chain = hmms.log_emissions(observations)[..., at], hmms.chain(at)
        return [hmms.states[state] for state in chain.viterbi(chain.spread(table.T[..., None]))]

    def teach(self, offset: GazeOffset, fixations: Sequence[Fixation]) -> None:
        """Let a person's `offset` learn from one of their trials on this picture."""
        xy = self._observe(fixations).xy
        if self.is_seen and self._components:
            spots, shares = np.mean(self._components.spots, 0), np.array(self._components.shares)
            offset.learn(xy, lambda shifted: component_density(shifted, spots) @ shares)
        elif self._has_needs:  # objects that are merely there say little of where gaze goes
            offset.learn(xy, self._areas.whatever_the_task)

    @functools.cached_property
    def _hmms(self) -> list[_TaskHmms]:
        components = (
            [_component_hmms(self._components, self.px_per_deg)] if self._components else []
        )
        return [_area_hmms(self._area_states, self._areas), *components]

    @property
    def _start(self) -> _Progress:
        nothing = np.zeros((2, len(self.tasks)))
        return _Progress([hmms.forward.start for hmms in self._hmms], nothing, nothing)

    def _observe(self, fixations: Sequence[Fixation]) -> Observations:
        return Observations.of(
            [fixation for fixation in fixations if fixation.usable], self.px_per_deg
        )

    def _step(self, fixation: Fixation) -> _Progress:
        observation = self._observe([*self._last, fixation]).pick(slice(-1, None))
        tables = [hmms.log_emissions(observation)[0] for hmms in self._hmms]
        return self._advance(self._progress or self._start, tables)

    def _advance(self, now: _Progress, tables: Sequence[Array]) -> _Progress:
        steps = zip(self._hmms, now.states, tables, strict=True)
        states = [hmms.forward.step(state, table) for hmms, state, table in steps]
        after = np.zeros_like(now.weighted)
        after[: len(states)] = np.log([state.finished / state.total + 1e-300 for state in states])
        gain = (now.steps + _FIRST_FIXATIONS) ** 0.5 * (after - now.log_likelihoods)
        return _Progress(states, after, now.weighted + gain)

    def _evidence(self, now: _Progress) -> Array:
        evidence = np.vstack([self._picture, now.weighted / (now.steps + _FIRST_FIXATIONS) ** 0.5])
        return evidence - evidence.max(1, keepdims=True)

    def _chances(self, evidence: Array, counts: Array) -> Array:
        odds = self._tempering.weigh(evidence, counts)
        chances = np.exp(odds - odds.max(-1, keepdims=True))
        return chances / chances.sum(-1, keepdims=True)


def inferences(study: Study, model: SceneModel) -> Callable[[str], SceneInference]:
    """One for each stimulus, made when it is asked for."""
    named = tasks_of([area for areas in study.areas.values() for area in areas])
    if not (model.tasks or named):
        raise YarbusError(
            "Without training, the tasks come from areas.csv, and this study has none. "
            "Add areas, or train a scene model and name its file with --model."
        )

    @functools.lru_cache(maxsize=1024)
    def on(stimulus: str) -> SceneInference:
        areas = study.areas.get(stimulus, ())
        tasks = study.tasks or tasks_of(areas) or named[:MAX_TASKS]
        return SceneInference(areas, model, stimulus, study.px_per_deg, tasks)

    return on


def corrected(trials: Sequence[Viewing], on: Callable[[str], SceneInference]) -> Iterator[Viewing]:
    """As live: each trial less the tracker's offset, as that person's earlier trials show it."""
    offsets: dict[str, GazeOffset] = defaultdict(GazeOffset)
    for trial in trials:
        inference, offset = on(trial.stimulus), offsets[trial.participant]
        yield replace(trial, fixations=offset.removed(trial.fixations, inference.px_per_deg))
        inference.teach(offset, trial.fixations)


def aligned(trials: Sequence[Viewing], on: Callable[[str], SceneInference]) -> list[Viewing]:
    """For training: each trial less the offset that all of that person's trials show."""
    offsets, scales = defaultdict[str, GazeOffset](GazeOffset), dict[str, float]()
    for trial in sorted(trials, key=lambda trial: trial.stimulus):
        inference = on(trial.stimulus)
        inference.teach(offsets[trial.participant], trial.fixations)
        scales[trial.stimulus] = inference.px_per_deg
    return [
        replace(
            trial,
            fixations=offsets[trial.participant].removed(trial.fixations, scales[trial.stimulus]),
        )
        for trial in trials
    ]
