"""Keeps a camera's map true while someone types, from the keys and controls that they chose."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.screen import Box
from ..hmm.topology import Array
from .regression import GazeMap

# In fractions of the screen.
_LABEL_SD, _OFFSET_SD, _DRIFT_SD, _WEIGHT_SD = 0.03, 0.04, 0.04, 0.08
_DRIFT_CHOICES = 12.0
"""Drift is taken to last for about this many words and controls."""
_STUDENT_DF, _REWEIGHTINGS = 4.0, 3
# In keys.
_GATE, _MOST_MISFIT, _MOST_OFFSET = 1.5, 0.6, 2.5
_LEAST_FRAMES = 2


class LabelledFixation(NamedTuple):
    """The mean features of a fixation, and the key or control that it was on."""

    features: Array
    target: Box


def label_fixations(
    gaze_map: GazeMap, features: Array, targets: Sequence[Box]
) -> list[LabelledFixation]:
    """Shares frames out among `targets`, in order. Empty if the gaze has another shape."""
    targets = [box for box, _ in itertools.groupby(targets)]
    if not 0 < _LEAST_FRAMES * len(targets) <= len(features):
        return []
    boxes, offset = np.array(targets), np.zeros(2)
    misses = (gaze_map.apply(features)[:, None] - boxes[:, :2]) / boxes[:, 2:]
    groups, spots = [], np.zeros((0, 2))
    for _pass in range(3):  # the offset that the whole word shares, and the alignment, in turn
        owners = _align(np.minimum(np.linalg.norm(misses - offset, axis=2), _GATE))
        groups = [np.flatnonzero(owners == at) for at in range(len(targets))]
        spots = np.array([np.median(misses[group, at], 0) for at, group in enumerate(groups)])
        offset = np.median(spots, 0)
    misfits = np.linalg.norm(spots - offset, axis=1)
    if misfits.mean() > _MOST_MISFIT or np.linalg.norm(offset) > _MOST_OFFSET:
        return []
    labelled = []
    for at, group in enumerate(groups):
        near = group[np.linalg.norm(misses[group, at] - spots[at], axis=1) < _GATE / 2]
        if len(near) >= _LEAST_FRAMES and misfits[at] < _GATE:
            labelled.append(LabelledFixation(features[near].mean(0), targets[at]))
    return labelled


def refit(base: GazeMap, choices: Sequence[Sequence[LabelledFixation]]) -> GazeMap:
    """`base`, corrected by the fixations of each word or control, the oldest first.

    The errors of `base` are a Gaussian process: linear in the features, plus a drift over time.
    The noise is Student's, so a fixation that the others contradict counts for little.
    """
    fixations = [fixation for choice in choices for fixation in choice]
    if not fixations:
        return base
    ages = np.repeat(np.arange(len(choices), 0.0, -1), [len(choice) for choice in choices])
    features = np.array([fixation.features for fixation in fixations])
    boxes = np.array([fixation.target for fixation in fixations])
    errors, centre = boxes[:, :2] - base.apply(features), features.mean(0)
    drift, drift_now = _drift_covariance(ages[:, None] - ages), _drift_covariance(ages)
    weights, intercepts = base.matrix.copy(), np.array(base.intercepts)
    for axis in (0, 1):
        design = features[:, axis] - centre[axis]
        # Gaze may be anywhere on a large control. A word's fixations also share some of its error.
        noise = _LABEL_SD**2 + (boxes[:, 2 + axis] / 4) ** 2
        shared = _LABEL_SD**2 * (ages[:, None] == ages)
        signal = _WEIGHT_SD**2 * design @ design.T + drift + shared
        duals = _robust_duals(signal, noise, errors[:, axis])
        change = _WEIGHT_SD**2 * design.T @ duals
        weights[axis] += change
        intercepts[axis] += drift_now @ duals - change @ centre[axis]
    return GazeMap.of(weights, intercepts)


def _drift_covariance(choices_apart: Array) -> Array:
    """An offset that lasts, and one that wanders."""
    return _OFFSET_SD**2 + _DRIFT_SD**2 * np.exp(-np.abs(choices_apart) / _DRIFT_CHOICES)


def _robust_duals(signal: Array, noise: Array, errors: Array) -> Array:
    widened = noise
    for _pass in range(_REWEIGHTINGS):
        residuals = widened * np.linalg.solve(signal + np.diag(widened), errors)
        widened = (_STUDENT_DF * noise + residuals**2) / (_STUDENT_DF + 1)
    return np.asarray(np.linalg.solve(signal + np.diag(widened), errors), float)


def _align(costs: Array) -> Array:
    """Dynamic time warping: the target of each frame, with each target taken in its turn."""
    frames, targets = costs.shape
    totals = np.full((frames, targets + 1), np.inf)
    totals[0, 1] = costs[0, 0]
    for at in range(1, frames):
        totals[at, 1:] = costs[at] + np.minimum(totals[at - 1, 1:], totals[at - 1, :-1])
    owners = [targets]
    for before in totals[-2::-1]:
        owners.append(owners[-1] - int(before[owners[-1] - 1] < before[owners[-1]]))
    return np.array(owners[::-1]) - 1
