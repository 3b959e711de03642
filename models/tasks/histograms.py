"""Histograms of movement, from which a regression tells the tasks apart.

Each fixation is shared between neighbouring bins, so that a small change moves a count a little.
"""

import numpy as np

from ..hmm.topology import Array
from .movement import Movements, log_length

_USUAL_FIXATIONS = 8
"""Each histogram begins with this many of the usual kind, so a few fixations say little."""
_RECENT = (6, 24)
"""Spread is measured from the centre of this many earlier fixations."""


def movement_bins(movements: Movements) -> Array:
    """(fixations, BINS): what each fixation adds to the histograms."""
    vectors = movements.from_earlier
    step, before = vectors[:, 0], vectors[:, 1] - vectors[:, 0]
    length, angle, angle_before = log_length(step), _angle(step), _angle(before)
    short_or_long = _linear(length, 1.5, 8)
    kind = _joint(_circular(angle, 4), short_or_long)
    kind_before = _joint(_circular(angle_before, 4), _linear(log_length(before), 1.5, 8))
    nearest = np.fmin.reduce(log_length(vectors[:, 1:]), axis=1)
    parts = [
        _joint(_circular(angle, 8), _linear(length, 0.5, 1.2, 3, 7, 18)),
        _joint(_circular(angle, 16), short_or_long),  # a line of text is nearly level
        _joint(kind, kind_before),
        _joint(kind, _linear(movements.log_duration, 80, 280, 1000)),
        _linear(movements.log_duration, 60, 130, 280, 600, 1300, 3000),
        _joint(_circular(angle - angle_before, 6), short_or_long),
        _linear(nearest, 0.3, 0.8, 2, 5),  # a return to a recent place
    ]
    for count in _RECENT:
        recent = vectors[:, :count]
        away = np.nansum(recent, 1) / np.maximum(np.isfinite(recent).sum(1), 1)
        parts += [_linear(np.log(np.abs(axis) + 0.1), 0.4, 1.2, 3.5, 10) for axis in away.T]
    return np.nan_to_num(np.hstack(parts))


BINS = 40 + 32 + 64 + 24 + 6 + 12 + 4 + 16


def hellinger(sums: Array, counts: Array, usual: Array) -> Array:
    """The regression's inputs, from `sums` of bins over `counts` fixations.

    The root of a share varies about as much in a rare bin as in a common one.
    """
    shares = (sums + _USUAL_FIXATIONS * usual) / (counts[..., None] + _USUAL_FIXATIONS)
    return np.sqrt(np.maximum(shares, 0)) - np.sqrt(usual)


def similarity(inputs: Array, landmarks: Array) -> Array:
    """(inputs, landmarks): the Gaussian kernel, with both in units of its width."""
    squares = (inputs**2).sum(1)[:, None] - 2 * inputs @ landmarks.T + (landmarks**2).sum(1)
    return np.exp(-np.maximum(squares, 0) / 2)


def linear_bins(values: Array, centres: Array) -> Array:
    """(values, centres): each value, shared between the centres on either side of it."""
    place = np.interp(values, centres, np.arange(len(centres)))
    return np.maximum(1 - np.abs(place[..., None] - np.arange(len(centres))), 0)


def _linear(logs: Array, *centres: float) -> Array:
    return linear_bins(logs, np.log(centres))


def _circular(angles: Array, count: int) -> Array:
    away = (angles[:, None] * count / (2 * np.pi) - np.arange(count) + count / 2) % count
    return np.maximum(1 - np.abs(away - count / 2), 0)


def _joint(first: Array, second: Array) -> Array:
    return (first[:, :, None] * second[:, None]).reshape(-1, first.shape[1] * second.shape[1])


def _angle(vectors: Array) -> Array:
    return np.arctan2(vectors[:, 1], vectors[:, 0])
