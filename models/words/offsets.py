"""Scores the likeliest words again, summing over the error that a word's fixations share.

The first pass must take a poor tracker's errors as independent, and so as wide. Here the error is
a hidden chain on a grid, whose spread and memory come from the `ErrorField`.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from ..hmm.emissions import Sought
from ..hmm.forward import Forward
from ..hmm.layers import Layers
from ..hmm.topology import Array
from ..hmm.tree import Tree
from .keyboard_model import KeyboardModel, paths_on

MOST_FIXATIONS = 30
"""A longer trace is seldom a word, and scoring it again would hold up the window."""
_STEP_SDS, _REACH_SDS = 0.65, 2.7
_LINE = _STEP_SDS * np.arange(-6, 7)
GRID = np.array([(x, y) for x in _LINE for y in _LINE if np.hypot(x, y) <= _REACH_SDS])
"""The offsets, in SDs of the error."""
_JUMP_SHARE = 0.5
"""How much of the error's change comes in jumps, rather than by degrees."""
_LEAST_CHANGE = 0.04
_LEAST_VARIANCE = 1e-6


def _shares(squares: Array) -> Array:
    weights = np.exp(-squares.sum(-1) / 2)
    return weights / weights.sum(-1, keepdims=True)


START = _shares(GRID**2)


def transitions(correlation: Array) -> Array:
    """(from, to) on the grid, between fixations whose errors correlate so along x and y."""
    stays = correlation.mean() ** _JUMP_SHARE
    kept = np.minimum(correlation / stays, 1)
    creeps = _shares((GRID - kept * GRID[:, None]) ** 2 / (1 - kept**2 + _LEAST_CHANGE))
    return stays * creeps + (1 - stays) * START


class _Step(NamedTuple):
    """What one fixation brings: the offset's transitions, and log emissions under each offset."""

    transitions: Array
    table: Array
    late: Array | None


class OffsetScorer:
    """The likelihoods of a few words, for the traces of one word as it grows."""

    def __init__(self, on_keyboard: KeyboardModel, sought: Sought) -> None:
        self._on_keyboard, self._sought = on_keyboard, sought
        self._steps: dict[tuple[Fixation, ...], _Step] = {}

    def likelihoods(self, fixations: Sequence[Fixation], words: list[str]) -> tuple[Array, Array]:
        """If the word ends now, and if it may go on; each up to a common factor."""
        keyboard = self._on_keyboard.keyboard
        paths = paths_on(words, tuple(keyboard.groups.values()))
        layers = Layers(Tree.of_words(paths, sorted(keyboard.keys)), len(GRID))
        forward = Forward(layers, self._on_keyboard.topology)
        traces = [tuple(fixations[: at + 1]) for at in range(len(fixations))]
        self._steps = {trace: self._steps.get(trace) or self.step(trace) for trace in traces}
        first, *rest = self._steps.values()
        state = forward.open(first.table, first.late)
        for step in rest:
            state = forward.step(layers.moved(state, step.transitions), step.table)
        return layers.summed(forward.if_ended(state)), layers.summed(forward.while_typing(state))

    def step(self, trace: Sequence[Fixation]) -> _Step:
        """For the last fixation of `trace`."""
        on_keyboard, latest = self._on_keyboard, trace[-2:]
        covariance = on_keyboard.error_covariance(latest, trace[0].start_ms)
        sds = np.sqrt(np.maximum(np.diagonal(covariance, axis1=1, axis2=2), _LEAST_VARIANCE))
        correlation = np.clip(covariance[:, 0, -1] / sds[:, 0] / sds[:, -1], 0.01, 1)
        seen = on_keyboard.observe(latest).pick(slice(-1, None))
        table, late = on_keyboard.log_emissions_by_offset(
            seen, self._sought, GRID * sds[:, -1], _STEP_SDS * sds[:, -1]
        )
        if late is not None:
            table = table + np.log(START)[:, None]
            late = (late + np.log(START)[:, None]).reshape(*late.shape[:2], -1)
        return _Step(transitions(correlation), table.reshape(len(table), -1), late)
