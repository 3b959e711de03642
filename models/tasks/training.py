"""Trains a scene model on a study: each task's HMMs, and their tempering on held-out trials."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.study import MAX_TASKS, USUAL_PX_PER_DEG, Area, Study, Viewing, stimulus_key
from ..hmm.emissions import Observations
from ..hmm.topology import Array
from .areas import AreaEmissions, state_of
from .components import adapted, find_components
from .picture_hmms import PictureHmms, duration_likelihood
from .pictures import SceneInference, aligned, inferences
from .scene_filter import scene_evidence
from .scene_model import (
    ANY_PICTURE,
    PLAIN_STATES,
    AreaStates,
    SceneModel,
    SpatialComponents,
    StimulusPrior,
    Tempering,
    area_features,
)

WHOLE = 10**9
"""As a count of fixations: all of them."""

_MOST_COMPONENTS = 64
_FIXATIONS_PER_COMPONENT = 15
_RELEVANCE = 40.0
"""A task's own component is halfway from the shared one after this many fixations."""
_FORGETS = 0.2
"""The chance that the next component is independent of the last."""
_COMPONENT_SD_DEG = 0.55
_SHARED_COMPONENTS, _SHARED_SD_DEG = 48, 0.3
"""For pictures not seen in training. All trials together allow finer components."""
_MOST_AREA_STATES = 30
_ITERATIONS = 6
_POOLED_MOVES = 30.0
"""A task's moves from a state are halfway from those of all tasks after this many."""
_POOLED_FIXATIONS = 30.0
_TEMPERING_FOLDS = 5
_TEMPERING_COUNTS = (1, 2, 5, 10, 20, 40, WHOLE)
_TEMPERING_FIXATIONS, _TEMPERING_TRIALS = 25_000, 1000
"""Held-out trials are scored until there are this many of either, which is plenty."""
_UNCHECKED_TEMPERING = Tempering(kinds=0.43, places=0.1, decay=0.19)
"""For a study that has nothing to hold out."""


class Fold(NamedTuple):
    """A split within training, with the scene model that was fitted to its `train`."""

    train: list[Viewing]
    test: list[Viewing]
    model: SceneModel


class SceneTraining(NamedTuple):
    """A trained scene model, with the work behind it that the model `task` builds on."""

    model: SceneModel
    study: Study
    """Its usable trials, less each person's offset."""
    seen: Iterator[Fold]
    """People are held out of these. Each fold is fitted when it is first reached."""
    unseen: Iterator[Fold]
    """Pictures are held out of these."""


def train_scene(study: Study) -> SceneModel:
    return scene_training(study).model


def scene_training(study: Study) -> SceneTraining:
    trials = [trial for trial in study.trials if trial.task and trial.fixations]
    counts = Counter(trial.task for trial in trials)
    if not counts:
        raise YarbusError("Training needs fixations, and their tasks: a column task in trials.csv.")
    if not 2 <= len(counts) <= MAX_TASKS or len(trials) < 2 * len(counts):
        raise YarbusError(
            f"Training takes 2 to {MAX_TASKS} tasks with a few trials each, not {len(counts)} "
            f"tasks in {len(trials)} trials."
        )
    study, tasks = replace(study, trials=trials), sorted(counts)
    people = len({trial.participant for trial in trials})
    by_person = attrgetter("participant" if people > 1 else "trial")
    # Without each person's offset, components are as sharp as the picture's own parts.
    rough = _fit(study, tasks, for_unseen=False)
    study = replace(study, trials=aligned(study.trials, inferences(study, rough)))
    seen, seen_again = itertools.tee(_folds(study, tasks, by_person, is_seen=True))
    unseen, unseen_again = itertools.tee(_folds(study, tasks, attrgetter("stimulus"), False))
    model = replace(
        _fit(study, tasks),
        seen=_tempering(study, seen, is_seen=True),
        unseen=_tempering(study, unseen, is_seen=False),
        trained_on=f"{len(trials)} trials of {people} participants",
    )
    return SceneTraining(model, study, seen_again, unseen_again)


def folds_of(
    trials: Sequence[Viewing], unit: Callable[[Viewing], str], count: int, seed: int = 0
) -> Iterator[tuple[list[Viewing], list[Viewing]]]:
    """Trials to train on and to test on, which never share a `unit`."""
    units = sorted(set(map(unit, trials)))
    order = np.random.default_rng(seed).permutation(len(units)) % count
    fold = dict(zip(units, order.tolist(), strict=True))
    for at in range(min(count, len(units)) if len(units) > 1 else 0):
        yield [t for t in trials if fold[unit(t)] != at], [t for t in trials if fold[unit(t)] == at]


def by_stimulus(trials: Sequence[Viewing]) -> dict[str, list[Viewing]]:
    groups: dict[str, list[Viewing]] = defaultdict(list)
    for trial in trials:
        groups[trial.stimulus].append(trial)
    return groups


def _fit(
    study: Study, tasks: list[str], for_seen: bool = True, for_unseen: bool = True
) -> SceneModel:
    """Places are fitted only `for_seen` pictures, or `for_unseen` ones, where they are wanted."""
    scale, components, seen = study.px_per_deg or USUAL_PX_PER_DEG, {}, {}
    if for_unseen:
        total = sum(len(trial.fixations) for trial in study.trials)
        count = min(2 + total // 200, _SHARED_COMPONENTS)
        some = study.trials[:: 1 + total // 25_000]
        components[ANY_PICTURE] = _fit_components(some, tasks, scale, count, _SHARED_SD_DEG)
    for stimulus, trials in by_stimulus(study.trials).items() if for_seen else ():
        counts = Counter(trial.task for trial in trials)
        seen[key := stimulus_key(stimulus)] = [counts[task] for task in tasks]
        if len(counts) > 1:  # with one task there is nothing to tell apart
            most = max(2, sum(len(trial.fixations) for trial in trials) // _FIXATIONS_PER_COMPONENT)
            components[key] = _fit_components(
                trials, tasks, scale, min(most, _MOST_COMPONENTS), _COMPONENT_SD_DEG
            )
    area_states, stimulus_prior = (
        _fit_area_states(study, tasks, scale),
        fit_stimulus_prior(study.trials, study.areas, tasks),
    )
    return SceneModel(
        area_states, Tempering(), Tempering(), tasks, components, seen, stimulus_prior, scale
    )


def _observe(trials: Sequence[Viewing], scale: float) -> Observations:
    each = (Observations.of(trial.fixations, scale) for trial in trials)
    return Observations(*map(np.concatenate, zip(*each, strict=True)))


def _before(shares: Array, observations: Observations) -> Array:
    """The state before each fixation, with one more column for the start of a trial."""
    moved = observations.has_previous[:, None]
    return np.hstack([np.roll(shares, 1, 0) * moved, 1 - moved])


def _fit_components(
    trials: Sequence[Viewing], tasks: list[str], scale: float, count: int, least_sd: float
) -> SpatialComponents:
    """Components that all tasks share. Each task then adapts them, and has its own transitions."""
    observations = _observe(trials, scale)
    components, shares = find_components(
        observations.xy, min(count, len(observations.xy)), least_sd
    )
    lengths = np.array([len(trial.fixations) for trial in trials])
    task_of = np.repeat([tasks.index(trial.task) for trial in trials], lengths)
    before = _before(shares, observations)
    shares *= np.repeat((lengths.mean() / lengths) ** 0.5, lengths)[:, None]  # or one trial rules
    usual = shares.sum(0) / shares.sum() + 1e-6
    pooled = before.T @ shares + 5 * usual
    spots, moves = [], []
    for own in (task_of == at for at in range(len(tasks))):
        liking = (shares[own].sum(0) + 4) / (shares[own].sum() * usual + 4)
        made = before[own].T @ shares[own] + 3 * _POOLED_MOVES * _shares(pooled * liking)
        moves.append((1 - _FORGETS) * _shares(made) + _FORGETS * _shares(liking * usual[None]))
        spots.append(adapted(observations.xy[own], shares[own], components, _RELEVANCE, least_sd))
    return SpatialComponents(stored(np.array(spots)), stored(100 * np.array(moves)), stored(usual))


def stored(table: Array) -> list:
    """Short in a file, and never nought."""
    rounded = table.round(4)
    return np.where(rounded == 0, 1e-4, rounded).tolist()


def _fit_area_states(study: Study, tasks: list[str], scale: float) -> AreaStates:
    """EM over pairs of fixations. A move's weight counts only the pictures that offered it."""
    groups: dict[tuple[str, str], list[Viewing]] = defaultdict(list)
    for trial in study.trials:
        groups[trial.stimulus, trial.task].append(trial)
    met = Counter(state_of(a, task) for name, task in groups for a in study.areas.get(name, ()))
    named = [kind for kind, _ in met.most_common() if kind not in PLAIN_STATES][:_MOST_AREA_STATES]
    states, everything = [*PLAIN_STATES, *named], _observe(study.trials, scale)
    gaze_field = [*everything.xy.mean(0).tolist(), *np.maximum(everything.xy.std(0), 0.5).tolist()]
    cases = []
    for (stimulus, task), trials in groups.items():
        emissions = AreaEmissions(study.areas.get(stimulus, ()), [task], states, scale, gaze_field)
        observations, has = _observe(trials, scale), emissions.available[0] > 0
        density = emissions.density(observations)[:, 0, has]
        cases.append((tasks.index(task), emissions.shown[has], observations, density))
    size, log_duration = len(states), everything.log_duration
    moves, liking = np.ones((len(tasks), size + 1, size)), np.ones((len(tasks), size))
    usual = np.array([1, log_duration.mean(), (log_duration**2).mean()])
    durations = np.tile([usual[1], max(log_duration.std(), 0.2)], (len(tasks), size, 1))
    for _ in range(_ITERATIONS):
        made, offered = np.zeros((2, *moves.shape))
        moments = np.zeros((len(tasks), size, 3))
        for task, shown, observations, density in cases:
            cells = np.ix_([*shown, size], shown)
            totals = moves[task][cells].sum(1, keepdims=True)
            chances = moves[task][cells] / totals
            density = (
                density * duration_likelihood(observations.log_duration, durations[task, shown])
                + 1e-300
            )
            before = _before(_shares(density * liking[task, shown]), observations)
            joint = (before @ chances) * density
            pairs = chances * (before.T @ (density / joint.sum(1, keepdims=True)))
            made[task][cells] += pairs
            offered[task][cells] += pairs.sum(1, keepdims=True) / totals
            moments[task, shown] += _shares(joint).T @ np.vander(observations.log_duration, 3, True)
        moves = _shrunk(made, offered)
        liking = (made.sum(1) + 0.1) / (offered.sum(1) + 1)
        shared = moments.sum(0) + _POOLED_FIXATIONS * usual
        moments += 10 * _POOLED_FIXATIONS * shared / shared[:, :1]
        mean, square = moments[..., 1] / moments[..., 0], moments[..., 2] / moments[..., 0]
        durations = np.stack([mean, np.sqrt(np.maximum(square - mean**2, 0.04))], -1)
    return AreaStates(states, stored(moves), stored(durations), gaze_field)


def _shrunk(made: Array, offered: Array) -> Array:
    """Weights of moves: each task's lean on those of all tasks, and those on the states' appeal."""
    appeal = (made.sum((0, 1)) + 0.1) / (offered.sum((0, 1)) + 1)
    pooled = (made.sum(0) + _POOLED_MOVES * appeal) / (offered.sum(0) + _POOLED_MOVES)
    liking = (made.sum(1) + 10) / ((offered * pooled).sum(1) + 10)
    strength = 5 * _POOLED_MOVES
    return (made + strength * pooled * liking[:, None]) / (offered + strength)


def _shares(weights: Array) -> Array:
    return weights / weights.sum(1, keepdims=True)


def fit_stimulus_prior(
    trials: Sequence[Viewing], areas: Mapping[str, Sequence[Area]], tasks: list[str]
) -> StimulusPrior:
    from sklearn.linear_model import LogisticRegression

    cases = sorted({(trial.stimulus, trial.task) for trial in trials})
    met = Counter(area.label.casefold() for name, _ in cases for area in areas.get(name, ()))
    labels = [label for label, _ in met.most_common(MAX_TASKS)]
    served = np.array(
        [[any(a.serves(t) for a in areas.get(n, ())) for t in tasks] for n, _ in cases]
    )
    truth = np.array([tasks.index(task) for _, task in cases])
    misses = (~served[np.arange(len(cases)), truth]).sum()
    unserved = min(0.0, float(np.log((misses + 1) / ((~served).mean(1).sum() + 1))))
    if not labels or len(set(truth.tolist())) < len(tasks):
        return StimulusPrior(unserved=unserved)
    rows = [area_features(areas.get(name, ()), labels) for name, _ in cases]
    fitted = LogisticRegression(max_iter=500).fit(np.array(rows), truth)
    weights = np.column_stack([fitted.intercept_, fitted.coef_])
    if len(tasks) == 2:  # one row, for the second against the first
        weights = np.vstack([-weights, weights]) / 2
    return StimulusPrior(labels, weights.round(4).tolist(), unserved)


def _folds(
    study: Study, tasks: list[str], unit: Callable[[Viewing], str], is_seen: bool
) -> Iterator[Fold]:
    for train, test in folds_of(study.trials, unit, _TEMPERING_FOLDS):
        yield Fold(train, test, _fit(replace(study, trials=train), tasks, is_seen, not is_seen))


def held_out(
    study: Study, test: list[Viewing], model: SceneModel, is_seen: bool
) -> Iterator[tuple[Viewing, PictureHmms]]:
    """The trials of `test` on pictures that the `model` has seen, or on those that it has not."""
    for stimulus, trials in by_stimulus(test).items():
        picture = SceneInference(study.areas.get(stimulus, ()), model, stimulus).picture
        if picture.is_seen == is_seen:
            yield from ((trial, picture) for trial in trials)


def _tempering(study: Study, folds: Iterator[Fold], is_seen: bool) -> Tempering:
    """The exponents that best predict the held-out trials."""
    found, scored = [], 0
    for _, test, model in folds:
        for trial, picture in held_out(study, test, model, is_seen):
            evidence = scene_evidence(picture, trial.fixations, _TEMPERING_COUNTS)
            found.append((*evidence, model.tasks.index(trial.task)))
            scored += len(trial.fixations)
        if scored > _TEMPERING_FIXATIONS or len(found) > _TEMPERING_TRIALS:
            break
    if not found:
        return _UNCHECKED_TEMPERING
    evidence, counts, truth = zip(*found, strict=True)
    return fit_tempering(np.array(evidence), np.array(counts), truth)


def fit_tempering(evidence: Array, counts: Array, truth: Sequence[int]) -> Tempering:
    """From (trials, counts, 3, tasks). A light penalty keeps a small study's exponents modest."""
    from scipy.optimize import minimize
    from scipy.special import softmax

    def cost(exponents: Array) -> float:
        # Brier's score. By log loss, a few lapses would make it doubt every other trial.
        misses = softmax(Tempering(*exponents).weigh(evidence, counts), axis=-1)
        misses[np.arange(len(truth)), :, truth] -= 1
        return float((misses**2).sum(-1).mean(1).sum()) + 0.15 * float(
            exponents[:3] @ exponents[:3]
        )

    bounds = [(0, 2), (0, 3), (0.01, 3), (0, 1)]
    return Tempering(*minimize(cost, np.full(4, 0.3), bounds=bounds).x.round(4).tolist())
