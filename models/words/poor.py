"""How a typing model that was fitted on good trackers changes for a poor one.

The numbers were chosen on development typists and webcam users; see docs/research/poor-trackers.md.
"""

import math
from dataclasses import replace

import numpy as np

from ...stimuli.gaze import Fixation
from ..gaze.error_field import ErrorField
from ..hmm.emissions import Observations, Values
from ..hmm.topology import Array, Moves, Topology

LEAST_WEIGHT = 0.3
"""A fixation that is less likely than this to be on a key teaches nothing."""
_SKIP = 0.05
"""Neighbouring keys' fixations may be taken for one."""
_AGAIN = 0.1
"""And one fixation for two."""
_WIDE = 0.8
"""Student's t has a scale below its SD."""
_T_VARIANCE = 1.5
"""And so a variance above the square of its scale."""


def topology(usual: Topology) -> Topology:
    moves = usual.moves
    on_key = (1 - _AGAIN) * np.array([*moves.within[0], moves.leave[0]])
    on_key[1] += _AGAIN
    *within, leave = on_key.tolist()
    moves = Moves(moves.entry, (tuple(within), *moves.within[1:]), (leave, *moves.leave[1:]))
    return replace(usual, moves=moves, skip=max(usual.skip, _SKIP))


def values(usual: Values, errors: ErrorField, deg_per_unit: float) -> dict[str, float]:
    """The emissions' values if the tracker's offset were known."""
    x, y = (scatter_deg / deg_per_unit for scatter_deg in errors.scatter_deg)
    noisy = {**usual, "scatter_x": x, "scatter_y": y, "sample_ms": max(errors.step_ms, 1)}
    for name, scatter in (("near_sd_x", x), ("near_sd_y", y), ("way_sd", (x + y) / 2)):
        noisy[name] = math.hypot(usual[name], _WIDE * scatter)
    return noisy


def widened(sharp: Values, variances: Array) -> dict[str, float]:
    """The values if each fixation had an error of its own, with these variances along x and y."""
    x, y = (_WIDE * np.sqrt(np.maximum(variances, 0))).tolist()
    added = {"sd_x": x, "sd_y": y, "way_sd": (x + y) / 2}
    return {**sharp, **{name: math.hypot(sharp[name], sd) for name, sd in added.items()}}


def lengthened(fixation: Fixation, errors: ErrorField) -> Fixation:
    """A slow tracker sees less of a fixation's two ends."""
    if not fixation.duration_ms:  # a glimpse
        return fixation
    return fixation._replace(end_ms=fixation.end_ms + errors.step_ms / 2)


def residuals(observations: Observations, on_key: Array, keys_xy: Array, sharp: Values) -> Array:
    """For each fixation, its distance from its key along x and y, and the SD of each.

    `on_key` is (fixations, keys). Doubt about the key adds to the SD, so a wrong word does little.
    """
    weights = np.maximum(on_key.sum(1, keepdims=True), 1e-9)
    key_xy = on_key @ keys_xy / weights
    doubt = np.maximum(on_key @ keys_xy**2 / weights - key_xy**2, 0)
    samples = 1 + np.exp(observations.log_duration)[:, None] / sharp["sample_ms"]
    landing, scatter = (
        np.square([sharp[f"{name}_x"], sharp[f"{name}_y"]]) for name in ("sd", "scatter")
    )
    variances = (_T_VARIANCE * (landing + scatter / samples) + doubt) / weights
    return np.hstack([observations.xy - key_xy, np.sqrt(variances)])
