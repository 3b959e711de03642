"""The forward pass: exact, one fixation on a time, over every hypothesis at once."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .buffers import borrow
from .topology import Array, Moves, Topology
from .tree import Tree, gather

_LEAST_LOG_RATIO = -600.0
"""No emission is smaller than this beside the largest, so some path always survives."""


class State(NamedTuple):
    """The forward variables after some fixations.

    It is immutable, so a provisional step can be taken from it and thrown away. Its masses are
    probabilities divided by `exp(log_scale)`, and sum to `total`.
    """

    alpha: Array
    """(states + 2, nodes). The last two rows are each node's sum, and what leaves it."""
    finished: Array
    """For each hypothesis, the mass that is past its last symbol."""
    lingering: Array | float
    total: float
    log_scale: float
    steps: int

    @property
    def log_evidence(self) -> float:
        return self.log_scale + math.log(self.total)


class Forward:
    """The scaled forward algorithm over a prefix tree of hypotheses."""

    def __init__(self, tree: Tree, topology: Topology, moves: Sequence[Moves] = ()) -> None:
        """`moves` gives each of the tree's symbols its own transitions, not the topology's."""
        self.tree = tree
        self.topology = topology
        alpha = np.broadcast_to(0.0, (topology.size + 2, tree.size))
        self.start = State(alpha, np.zeros(len(tree.ends)), 0.0, 1.0, 0.0, 0)
        if not moves:
            untied = tree.runs and topology.by_letter
            moves = [topology.of(symbol) for symbol in tree.symbols] if untied else [topology.moves]
        self._moves = np.array([[*own.within, own.entry] for own in moves], float).mT
        """(symbols, to, from), where the last `from` is the symbol before."""
        self._sums = np.array([[np.ones(topology.size), own.final] for own in moves])
        self._first, self._late = (
            np.array([topology.opening_of(own, is_late) for own in moves]).T
            for is_late in (False, True)
        )

    def step(self, state: State, log_emissions: Array) -> State:
        """`log_emissions` is (states, symbols), with one more row if the topology lingers."""
        if not state.steps:
            return self.open(log_emissions)
        peak, linger = float(log_emissions.max()), self.topology.linger
        emissions = scaled_emissions(log_emissions, peak)
        inflow = self.tree.inflow(state.alpha[-1], self.topology.skip)
        alpha = self._condition(inflow, emissions[: self.topology.size], state)
        stays = linger * emissions[-1, 0] / state.total
        return self._next(state, alpha, _scaled(state.finished, stays) if linger else 0.0, peak)

    def open(self, log_emissions: Array, log_late: Array | None = None) -> State:
        """The first step. `log_late` is (states, symbol skipped, symbol), where that matters."""
        tree, size, skip_first = self.tree, self.topology.size, self.topology.skip_first
        codes = tree.codes[tree.seconds]
        if log_late is None:
            log_late = log_emissions[:size, codes]
        else:
            skipped = tree.codes[tree.parents[tree.seconds]] % log_late.shape[1]  # in any layer
            log_late = log_late[:size, skipped, codes]
        peak = float(max(log_emissions.max(), log_late.max(initial=-math.inf)))
        alpha = borrow(size + 2, tree.size)
        alpha.fill(0)
        log_first = log_emissions[:size, tree.codes[tree.firsts]]
        for nodes, share, rows, table in (
            (tree.firsts, tree.first_share(skip_first), self._first, log_first),
            (tree.seconds, skip_first, self._late, log_late),
        ):
            own = tree.codes[nodes] % len(self._sums)  # tied symbols have one row between them
            alpha[:-2, nodes] = mass = share * rows[:, own] * scaled_emissions(table, peak)
            alpha[-2:, nodes] = np.einsum("nas,sn->an", self._sums[own], mass)
        return self._next(self.start, alpha, 0.0, peak)

    def if_ended(self, state: State) -> Array:
        """Each hypothesis's likelihood, over `exp(log_evidence)`, if the trace stops here."""
        return _scaled(state.finished, (1 - self.topology.linger) / state.total)

    def while_typing(self, state: State) -> Array:
        """The same if the trace may go on: it sums over every prefix."""
        mass = self.tree.along_paths(state.alpha[-2])
        mass += state.lingering
        mass /= state.total
        return mass

    def _next(self, state: State, alpha: Array, lingering: Array | float, peak: float) -> State:
        total = float(alpha[-2].sum() + np.sum(lingering)) or 1.0
        finished = gather(alpha[-1], self.tree.ends)
        finished += lingering
        return State(alpha, finished, lingering, total, state.log_evidence + peak, state.steps + 1)

    def _condition(self, inflow: Array, emissions: Array, state: State) -> Array:
        """Move among each node's states, and weigh the result by the emissions."""
        moves = self._moves / state.total
        alpha = borrow(*state.alpha.shape)
        if not self.tree.runs:  # all nodes share their transitions
            moved = moves[0] @ np.vstack([state.alpha[:-2], inflow])
            np.multiply(self.tree.own(emissions), moved, out=alpha[:-2])
            alpha[-2:] = self._sums[0] @ alpha[:-2]
            return alpha
        # A symbol's nodes share their emissions, so one small matrix does it all in one pass.
        weighed = moves * emissions.T[:, :, None]
        weighed = np.concatenate([weighed, self._sums @ weighed], 1)
        room = borrow(len(alpha) - 1, max(nodes.stop - nodes.start for nodes in self.tree.runs))
        for matrix, nodes in zip(weighed, self.tree.runs, strict=True):
            before = room[:, : nodes.stop - nodes.start]
            before[:-1], before[-1] = state.alpha[:-2, nodes], inflow[nodes]
            np.matmul(matrix, before, out=alpha[:, nodes])
        return alpha


def _scaled(mass: Array, factor: float) -> Array:
    return np.multiply(mass, factor, out=borrow(len(mass)))


def scaled_emissions(log_emissions: Array, peak: float) -> Array:
    return np.exp(np.maximum(log_emissions - peak, _LEAST_LOG_RATIO))
