"""One hypothesis as an ordinary dense HMM, for Viterbi decoding and forward-backward."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .dense import backward_pass, forward_pass
from .topology import Array, Symbol, Topology


class Smoothed(NamedTuple):
    """The result of forward-backward on one trace: posterior states and expected transitions."""

    log_likelihood: float
    states: Array
    """(fixations, chain states): the chance of each state, given the whole trace."""
    transitions: Array
    """The expected count of each."""


class Chain:
    """The left-to-right HMM of one sequence of symbols.

    Its states are numbered `position * topology.size + s`, with one more for after the last symbol.
    """

    def __init__(self, topology: Topology, path: Sequence[Symbol], may_go_on: bool = False) -> None:
        """If `may_go_on`, a trace may stop before the last symbol."""
        size, count = topology.size, len(path) * topology.size + 1
        self.topology = topology
        self.start, self.final = np.zeros(count), np.zeros(count)
        self.transitions = np.zeros((count, count))
        blocks = [slice(at * size, (at + 1) * size) for at in range(len(path))]
        moves = [topology.of(symbol) for symbol in path]
        for at, chance in enumerate((1 - topology.skip_first, topology.skip_first)[: len(path)]):
            self.start[blocks[at]] = np.multiply(chance, topology.opening(path[at], at > 0))
        for at, own in enumerate(moves):
            self.transitions[blocks[at], blocks[at]] = own.within
            for to, chance in ((at + 1, 1 - topology.skip), (at + 2, topology.skip)):
                if to < len(path):
                    onwards = np.multiply.outer(own.leave, moves[to].entry)
                    self.transitions[blocks[at], blocks[to]] = chance * onwards
        self.final[blocks[-1]], self.final[-1] = moves[-1].final, 1
        self.transitions[:, -1] = self.final * topology.linger
        self.final = np.ones(count) if may_go_on else self.final * (1 - topology.linger)

    def spread(self, table: Array) -> Array:
        """From log emissions (states, fixations, positions) to (fixations, chain states)."""
        symbols = table[: self.topology.size].transpose(1, 2, 0).reshape(table.shape[1], -1)
        after = table[-1, :, :1] if self.topology.linger else np.full((len(symbols), 1), -np.inf)
        return np.hstack([symbols, after])

    def smooth(self, log_emissions: Array) -> Smoothed | None:
        """Forward and backward. None if no path explains the trace."""
        peaks = log_emissions.max(1, keepdims=True)
        emissions = np.exp(np.maximum(log_emissions - peaks, -300))
        alpha, scales = forward_pass(self.start, self.transitions, emissions)
        ending = alpha[-1] @ self.final
        if not ending > 1e-150:  # NaN, if the paths died out on the way
            return None
        smoothed = backward_pass(alpha, self.transitions, emissions / scales, self.final / ending)
        return Smoothed(float(np.log(scales).sum() + peaks.sum() + np.log(ending)), *smoothed)

    def viterbi(self, log_emissions: Array) -> list[int]:
        """The likeliest states. A trace too short for the word ends wherever it fits best."""
        with np.errstate(divide="ignore"):
            start, moves, final = map(np.log, (self.start, self.transitions, self.final))
        score, came_from = start + log_emissions[0], []
        for emission in log_emissions[1:]:
            options = score[:, None] + moves
            came_from.append(options.argmax(0))
            score = options.max(0) + emission
        ended = score + final
        states = [int((ended if np.isfinite(ended).any() else score).argmax())]
        for origins in reversed(came_from):
            states.append(int(origins[states[-1]]))
        return states[::-1]
