"""A task that changes: an HMM above the tasks' own, whose states are the tasks.

Each fixation's weighted evidence for a task is that state's emission.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ..hmm.dense import backward_pass, forward_pass
from ..hmm.topology import Array
from .evidence import Evidence, Memory
from .inference import Counts, normalised
from .movement import SaccadeScale
from .task_model import BRIEF

USUAL_SPAN_S = 60.0
"""How long a task is expected to last."""
SPANS_S = (1.0, 86_400.0)

_FIXATIONS_PER_S = 2.5
_EXPONENT = 0.15
"""Tempers the evidence of a fixation that takes the usual time."""
_BETWEEN_MS, _LONGEST_MS, _BY_TIME = 100.0, 3000.0, 0.75
"""A longer one counts for more, by this power of its time, or a quiet task would be passed over."""


class Span(NamedTuple):
    """A time for which one task was under way."""

    start_ms: float
    end_ms: float
    task: str


class _Present(NamedTuple):
    memory: Memory
    window: Array
    """The tallies of the last few fixations."""
    chances: Array


def check_span(span_s: object) -> float:
    if not SPANS_S[0] <= (seconds := arguments.number(span_s, "span_s")) <= SPANS_S[1]:
        raise YarbusError(f"span_s must be {SPANS_S[0]:g} to {SPANS_S[1]:g} seconds.")
    return seconds


class ChangingTask:
    """The present task, by the forward pass, and the spans of a trial, by forward-backward."""

    def __init__(self, evidence: Evidence, span_s: float) -> None:
        self._evidence, self._switch = evidence, 1 / (span_s * _FIXATIONS_PER_S)

    def start(self) -> _Present:
        return _Present(Memory(), np.zeros((0, self._evidence.size)), self._prior)

    def step(self, state: _Present, fixation: Fixation) -> _Present:
        tallies, memory = self._evidence.tallies(state.memory, [fixation])
        window, transitions = np.vstack([state.window, tallies])[-BRIEF:], self._transitions
        emissions = self._emissions(window, [fixation])[-1:]
        chances = forward_pass(state.chances @ transitions, transitions, emissions)[0][0]
        return _Present(memory, window, chances)

    def log_odds(self, state: _Present) -> Array:
        return np.log(state.chances + 1e-300)

    def course(self, fixations: Sequence[Fixation], counts: Counts, person: SaccadeScale) -> Array:
        emissions = self._emissions(self._evidence.tallies(Memory(person), fixations)[0], fixations)
        alpha = forward_pass(self._prior, self._transitions, emissions)[0]
        return np.log(np.vstack([self._prior, alpha])[counts] + 1e-300)

    def smoothed(self, fixations: Sequence[Fixation], person: SaccadeScale) -> Array:
        """(fixations, tasks): the posterior at each fixation, given them all."""
        tallies = self._evidence.tallies(Memory(person), fixations)[0]
        emissions, transitions = self._emissions(tallies, fixations, BRIEF // 2), self._transitions
        alpha, scales = forward_pass(self._prior, transitions, emissions)
        return backward_pass(alpha, transitions, emissions / scales)[0]

    def spans(self, fixations: Sequence[Fixation], person: SaccadeScale) -> list[Span]:
        if not fixations:
            return []
        leading = self.smoothed(fixations, person).argmax(1)
        firsts = [0, *np.flatnonzero(np.diff(leading)) + 1]
        edges = [*(fixations[at].start_ms for at in firsts), max(f.end_ms for f in fixations)]
        tasks = (self._evidence.picture.tasks[int(task)] for task in leading[firsts])
        return [Span(*ends, t) for ends, t in zip(itertools.pairwise(edges), tasks, strict=True)]

    def _emissions(self, tallies: Array, fixations: Sequence[Fixation], ahead: int = 0) -> Array:
        """With the run that ends so many fixations `ahead` of each. Hindsight centres it."""
        sums = np.vstack([np.zeros(self._evidence.size), tallies.cumsum(0)])
        ends = np.arange(len(tallies)) + 1 + ahead
        starts, ends = np.maximum(ends - BRIEF, 0), np.minimum(ends, len(tallies))
        odds = self._evidence.momentary(tallies, sums[ends] - sums[starts], ends - starts)
        times_ms = np.clip([f.duration_ms for f in fixations], 0, _LONGEST_MS) + _BETWEEN_MS
        exponents = _EXPONENT * (times_ms * _FIXATIONS_PER_S / 1000) ** _BY_TIME
        return normalised(exponents[:, None] * odds) + 1e-100

    @functools.cached_property
    def _prior(self) -> Array:
        nothing = np.zeros((1, self._evidence.size))
        return normalised(self._evidence.log_odds(nothing, np.zeros(1, np.intp))[0])

    @functools.cached_property
    def _transitions(self) -> Array:
        """Now and then the task is drawn afresh from the prior."""
        return (1 - self._switch) * np.eye(len(self._prior)) + self._switch * self._prior
