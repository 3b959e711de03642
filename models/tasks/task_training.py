"""Trains the model `task`: a scene model, movement and timing, and their weights.

The weights are those that best predict trials held out within training, so a source that does not
carry over to other people, or to other pictures, gets none.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.study import USUAL_PX_PER_DEG, Study, Viewing, stimulus_key
from ..hmm.emissions import Observations
from ..hmm.topology import Array
from .components import component_density
from .evidence import Evidence, SteadyTask
from .inference import normalised
from .movement_training import MovementTrainer
from .scene_model import SCENE, SceneModel, Tables
from .task_model import (
    SOURCES,
    TASK,
    WEIGHT_COUNTS,
    MovementModel,
    TaskModel,
    Weights,
    phase_shares,
    weight_shares,
)
from .training import WHOLE, Fold, by_stimulus, held_out, scene_training, stored, train_scene

_COUNTS = (1, 2, 5, 10, 20, 40, 80, WHOLE)
_ENOUGH_FIXATIONS, _ENOUGH_TRIALS = 100_000, 2000
"""Held-out trials are scored until there are this many of either."""
_POOLED_FIXATIONS = 2.0
"""A task's timing is halfway from its use of the places at all times after this many."""
_PENALTY, _ROUGHNESS = 0.5, 2.0
_OF_ONE_PICTURE = [SOURCES.index(name) for name in ("picture", "places", "dwell", "timing")]
_UNCHECKED = [[0.2 * (name in ("areas", "movement")) for name in SOURCES]] * len(WEIGHT_COUNTS)
"""For a study that has nothing to hold out."""


class HeldOut(NamedTuple):
    """The evidence of trials that the model was not fitted to."""

    evidence: Array
    """(trials, counts, SOURCES, tasks)"""
    counts: Array
    """(trials, counts)"""
    truth: Array
    """(trials,): the index of the task."""


def train_task(study: Study) -> TaskModel:
    scene, study, seen_folds, unseen_folds = scene_training(study)
    trainer = MovementTrainer(study.trials, scene.tasks, study.px_per_deg or USUAL_PX_PER_DEG)
    seen = _held_out(study, seen_folds, trainer, is_seen=True)
    unseen = _held_out(study, unseen_folds, trainer, is_seen=False)
    if seen and not unseen:  # one picture: on another, only what is not tied to it can serve
        unseen = seen._replace(evidence=seen.evidence.copy())
        unseen.evidence[:, :, _OF_ONE_PICTURE] = 0
    unseen_weights = fit_weights(unseen) if unseen else _UNCHECKED
    seen_weights = fit_weights(seen) if seen else unseen_weights
    return _extended(scene, study.trials, trainer.fit(study.trials), seen_weights, unseen_weights)


TRAINERS: dict[str, Callable[[Study], SceneModel]] = {TASK: train_task, SCENE: train_scene}


def _extended(
    scene: SceneModel,
    trials: Sequence[Viewing],
    movement: MovementModel,
    seen_weights: Weights = _UNCHECKED,
    unseen_weights: Weights = _UNCHECKED,
) -> TaskModel:
    timing = {
        key: _fit_timing(own, scene, key)
        for stimulus, own in by_stimulus(trials).items()
        if (key := stimulus_key(stimulus)) in scene.places and key in scene.trials
    }
    return TaskModel(
        **vars(scene),
        movement=movement,
        timing=timing,
        seen_weights=seen_weights,
        unseen_weights=unseen_weights,
    )


def _fit_timing(trials: Sequence[Viewing], scene: SceneModel, stimulus: str) -> Tables:
    places = scene.places[stimulus]
    spots, usual = np.mean(places.spots, 0), np.array(places.shares)
    counts = np.zeros((len(scene.tasks), *phase_shares(np.zeros(1)).shape[1:], len(usual)))
    for trial in trials:
        xy = Observations.of(trial.fixations, scene.px_per_deg or USUAL_PX_PER_DEG).xy
        shares = component_density(xy, spots) * usual
        phases = phase_shares(np.arange(len(xy), dtype=float))
        counts[scene.tasks.index(trial.task)] += phases.T @ (shares / shares.sum(1, keepdims=True))
    pooled = counts.sum(1, keepdims=True) + usual
    counts += _POOLED_FIXATIONS * pooled / pooled.sum(2, keepdims=True)
    return stored(100 * counts / counts.sum(2, keepdims=True))


def _held_out(
    study: Study, folds: Iterator[Fold], trainer: MovementTrainer, is_seen: bool
) -> HeldOut | None:
    found, scored = [], 0
    for train, test, scene in folds:
        model = _extended(scene, train, trainer.fit(train, for_changes=False))
        for trial, picture in held_out(study, test, model, is_seen):
            evidence = Evidence(picture, picture.px_per_deg)
            counts = np.minimum(_COUNTS, len(trial.fixations))
            person = trainer.people[trial.participant]
            sums = SteadyTask(evidence).sums(trial.fixations, counts, person)
            found.append((evidence.by_source(sums, counts), counts, scene.tasks.index(trial.task)))
            scored += len(trial.fixations)
        if scored > _ENOUGH_FIXATIONS or len(found) > _ENOUGH_TRIALS:
            break
    return HeldOut(*map(np.array, zip(*found, strict=True))) if found else None


def fit_weights(trials: HeldOut) -> Weights:
    """By Brier's score, as a scene model's tempering is. None is negative.

    Light penalties keep a small study's weights modest, and alike from one count to the next.
    """
    from scipy.optimize import minimize

    shares = weight_shares(trials.counts)
    truth = np.eye(trials.evidence.shape[-1])[trials.truth.astype(int), None]

    def cost(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(len(WEIGHT_COUNTS), len(SOURCES))
        chances = normalised(np.einsum("ncs,ncst->nct", shares @ weights, trials.evidence))
        misses = (chances - truth) / shares.shape[1] ** 0.5
        slopes = 2 * chances * (misses - (misses * chances).sum(-1, keepdims=True))
        by_source = np.einsum("nct,ncst->ncs", slopes / shares.shape[1] ** 0.5, trials.evidence)
        steps = np.diff(weights, axis=0)
        gradient = np.einsum("nck,ncs->ks", shares, by_source) + 2 * _PENALTY * weights
        gradient -= 2 * _ROUGHNESS * np.diff(steps, axis=0, prepend=0, append=0)
        penalty = _PENALTY * (weights**2).sum() + _ROUGHNESS * (steps**2).sum()
        return float((misses**2).sum() + penalty), gradient.ravel()

    first = np.full(len(WEIGHT_COUNTS) * len(SOURCES), 0.05)
    found = minimize(cost, first, jac=True, method="L-BFGS-B", bounds=[(0, 10)] * len(first)).x
    return found.reshape(len(WEIGHT_COUNTS), -1).round(4).tolist()
