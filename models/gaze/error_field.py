"""A poor tracker's error, as a Gaussian process over the screen and time, learned from typing.

On each axis it is the sum of three parts: a *drift* that is the same everywhere and changes within
seconds, a *posture* that varies over the screen and lasts a few words, and a *warp* that varies
over the screen and stays. How large each is for this tracker is learned too.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array

_LIFE_S = np.array([4.0, 20.0, 600.0])
_REACH_DEG = 7.0
_LOCAL_SHARE = np.array([0.0, 0.6, 0.7])
"""For each part, how much of its variance is shared only within that reach."""
_USUAL_SD_DEG = (1.3, 0.7, 1.1)
_HABIT = 3.0
"""The weight of those sizes, in independent observations."""
_MOST_SD_DEG = 4.0
_MOST_RESIDUALS = 150
_BETWEEN_WORDS_S = 1.0
_AFTER_DWELL_S, _DWELL_SD_DEG = 0.4, 1.1
_MID_WORD_S = 0.7

Residual = tuple[float, float, float, float, float, float, float]
"""Seconds from the start of the next word; then in degrees, for x and y each: where gaze was,
how far that was from its key, and the SD of what the tracker's error does not explain."""


@dataclass(frozen=True)
class ErrorField:
    """What is known of a poor tracker's error. Profiles and recordings store it."""

    scatter_deg: tuple[float, float] = (0.0, 0.0)
    """Of single samples, along x and y."""
    step_ms: float = 0.0
    is_noisy: bool = False
    """Too much so for I-VT. If not, the tracker is precise but inaccurate."""
    sd_x_deg: tuple[float, float, float] = _USUAL_SD_DEG
    """Of the drift, the posture and the warp."""
    sd_y_deg: tuple[float, float, float] = _USUAL_SD_DEG
    residuals: tuple[Residual, ...] = ()
    """Of the latest fixations on keys."""

    def __post_init__(self) -> None:
        sizes = (*self.scatter_deg, self.step_ms, *self.sd_x_deg, *self.sd_y_deg)
        rows = self._rows
        is_sound = len(rows) <= _MOST_RESIDUALS and (np.abs(rows) < 1e9).all()
        if not (is_sound and all(0 <= size < 1e9 for size in sizes) and (rows[:, 5:] > 0).all()):
            raise YarbusError("The self-calibration's numbers are out of range.")

    @property
    def error_deg(self) -> tuple[float, float]:
        """The RMS error along x and y, before any correction."""
        return math.hypot(*self.sd_x_deg), math.hypot(*self.sd_y_deg)

    def mean_deg(self, xy_deg: Array, t_s: float = _MID_WORD_S) -> Array:
        """The error expected of gaze at `xy_deg`, which is (..., 2)."""
        places = xy_deg.reshape(-1, 2)
        parts = _correlations(np.column_stack([np.full(len(places), t_s), places]), self._rows)
        return np.einsum("ap,pmn,an->ma", self._variances, parts, self._weights).reshape(
            xy_deg.shape
        )

    def covariance(self, points: Array) -> Array:
        """(axes, points, points): of the error that is left. `points` has rows of t_s, x and y."""
        prior = np.tensordot(self._variances, _correlations(points, points), 1)
        shared = np.tensordot(self._variances, _correlations(points, self._rows), 1)
        return prior - shared @ self._precision @ shared.mT

    def after_dwell(self, gaze_deg: Array, control_deg: Array) -> "ErrorField":
        """After a control was chosen. People look at its label, unless they meant another."""
        row = [0, *gaze_deg, *(gaze_deg - control_deg), _DWELL_SD_DEG, _DWELL_SD_DEG]
        return self.updated(np.array([row]), _AFTER_DWELL_S)

    def updated(self, residuals: Array, pause_s: float = _BETWEEN_WORDS_S) -> "ErrorField":
        """After a word with these rows, as in `Residual` but timed from its own start."""
        if not len(residuals):
            return self
        rows = np.vstack([self._rows, residuals])[-_MOST_RESIDUALS:]
        rows[:, 0] -= residuals[:, 0].max() + pause_s
        grown = replace(self, residuals=tuple(map(tuple, rows.round(2).tolist())))
        sd_x, sd_y = map(tuple, grown._fitted_sd_deg().round(3).tolist())
        return replace(grown, sd_x_deg=sd_x, sd_y_deg=sd_y)

    def _fitted_sd_deg(self) -> Array:
        """One of MacKay's fixed-point steps towards the sizes that make the residuals likeliest."""
        parts, variances = self._parts, self._variances
        explained = variances**2 * ((parts @ self._weights.T) * self._weights.T).sum(1).T
        freedom = variances * np.tensordot(self._precision, parts, ((1, 2), (1, 2)))
        fitted = (explained + _HABIT * np.square(_USUAL_SD_DEG)) / (freedom + _HABIT)
        return np.minimum(np.sqrt(fitted), _MOST_SD_DEG)

    @cached_property
    def _rows(self) -> Array:
        return np.array(self.residuals, float).reshape(-1, 7)

    @cached_property
    def _variances(self) -> Array:
        return np.square([self.sd_x_deg, self.sd_y_deg])

    @cached_property
    def _parts(self) -> Array:
        return _correlations(self._rows, self._rows)

    @cached_property
    def _precision(self) -> Array:
        noise = self._rows[:, 5:].T[:, :, None] ** 2 * np.eye(len(self._rows))
        return np.linalg.inv(np.tensordot(self._variances, self._parts, 1) + noise).astype(float)

    @cached_property
    def _weights(self) -> Array:
        return np.einsum("amn,na->am", self._precision, self._rows[:, 3:5])


def _correlations(a: Array, b: Array) -> Array:
    """(parts, rows of `a`, rows of `b`), whose first columns are t_s, x and y."""
    apart_s, dx, dy = (a[:, None, at] - b[:, at] for at in range(3))
    near = np.exp(-(dx * dx + dy * dy) / (2 * _REACH_DEG**2))
    local = _LOCAL_SHARE[:, None, None]
    return np.exp(-np.abs(apart_s) / _LIFE_S[:, None, None]) * (1 - local + local * near)
