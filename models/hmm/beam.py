"""Beam search for words that may begin at any fixation: a forward pass that is pruned."""

import functools
from typing import NamedTuple

import numpy as np

from .topology import Array, Topology
from .tree import Indices, Tree


class Tokens(NamedTuple):
    """The tree nodes in the beam, each with the step at which its word began. Immutable."""

    starts: Indices
    nodes: Indices
    alpha: Array
    """(tokens, states): the likelihood of the steps since then."""


class Emissions(NamedTuple):
    """One step's emission densities. `first` and `late` include the chance of beginning so."""

    later: Array
    """(symbols, states)"""
    first: Array
    """(symbols, states), for a word that begins at this step."""
    late: Array
    """(symbol skipped, symbol, states), for one that begins here without its first letter."""


class Beam:
    """Token passing over a prefix tree, which keeps only the likeliest nodes at each step."""

    def __init__(
        self, tree: Tree, topology: Topology, prior: Array, inverse_temperature: float, width: float
    ) -> None:
        """`prior` guides the pruning alone. `width` is in nats. The tree's ends must be sorted."""
        self.start = Tokens(
            np.zeros(0, np.intp), np.zeros(0, np.intp), np.zeros((0, topology.size))
        )
        self._tree, self._inverse_temperature, self._width = tree, inverse_temperature, width
        letters = [topology.of(symbol) for symbol in tree.symbols]
        self._entry = np.array([moves.entry for moves in letters])
        self._leave = np.array([moves.leave for moves in letters])
        self._within = np.array([moves.within for moves in letters])
        self._jumps = np.array([1 - topology.skip, topology.skip])
        self._offsets, self._successors, self._is_skip = _successors(tree)
        self._first_end = np.searchsorted(tree.ends, np.arange(tree.size + 1))
        self._promise = _log(tree.below(prior))

    def step(
        self, tokens: Tokens, now: int, emissions: Emissions, scores: Array, most: int
    ) -> tuple[Tokens, int]:
        """The `most` likeliest tokens after step `now`, and the start of the very likeliest.

        `scores` is the log weight of starting at each of the last steps, ending with `now`.
        """
        tree, oldest = self._tree, now + 1 - len(scores)

        def rank(starts: Indices, nodes: Indices, mass: Array) -> Array:
            return (
                scores[starts - oldest]
                + self._promise[nodes]
                + self._inverse_temperature * _log(mass)
            )

        alive = tokens.starts >= oldest
        starts, nodes, alpha = tokens.starts[alive], tokens.nodes[alive], tokens.alpha[alive]
        codes = tree.codes[nodes]
        stayed = np.einsum("ns,nst->nt", alpha, self._within[codes]) * emissions.later[codes]
        late = emissions.late[tree.codes[tree.parents[tree.seconds]], tree.codes[tree.seconds]]
        begun = np.concatenate([tree.firsts, tree.seconds])
        kept = Tokens(
            np.concatenate([starts, np.full(len(begun), now)]),
            np.concatenate([nodes, begun]),
            np.concatenate([stayed, emissions.first[tree.codes[tree.firsts]], late]),
        )
        ranks = rank(kept.starts, kept.nodes, _sums(kept.alpha))
        least = self._least(ranks, most)

        # Most moves to a next letter are ruled out before their states are written.
        entering = self._entry * emissions.later
        gains, left = entering.sum(1), _sums(alpha * self._leave[codes])
        leaving = np.flatnonzero(rank(starts, nodes, left * gains.max()) > least)
        origins, moves = _spread(self._offsets, nodes[leaving])
        origins, to = leaving[origins], self._successors[moves]
        inflow = left[origins] * self._jumps[self._is_skip[moves]]
        moved_ranks = rank(starts[origins], to, inflow * gains[tree.codes[to]])
        ranks = np.concatenate([ranks, moved_ranks])
        least = self._least(ranks, most)
        old, new = np.flatnonzero(ranks[: len(kept.nodes)] > least), moved_ranks > least
        origins, to, inflow = origins[new], to[new], inflow[new]

        every_start = np.concatenate([kept.starts[old], starts[origins]])
        keys = every_start * tree.size + np.concatenate([kept.nodes[old], to])
        keys, groups = np.unique(keys, return_inverse=True)
        rows = np.concatenate([kept.alpha[old], inflow[:, None] * entering[tree.codes[to]]])
        alpha = np.array([np.bincount(groups, column, len(keys)) for column in rows.T], float).T
        starts, nodes = np.divmod(keys, tree.size)
        leader = int(starts[rank(starts, nodes, _sums(alpha)).argmax()]) if len(keys) else now
        return Tokens(starts, nodes, alpha), leader

    def ended(self, tokens: Tokens) -> tuple[Indices, Indices, Array]:
        """The start, the hypothesis and the log likelihood of each word that can end here."""
        which, hypotheses = _spread(self._first_end, tokens.nodes)
        leave = self._leave[self._tree.codes[tokens.nodes[which]]]
        return tokens.starts[which], hypotheses, _log(_sums(tokens.alpha[which] * leave))

    def _least(self, ranks: Array, most: int) -> float:
        least = float(ranks.max()) - self._width
        ranks = ranks[ranks > least]
        return float(np.partition(ranks, -most - 1)[-most - 1]) if len(ranks) > most else least


@functools.lru_cache(maxsize=2)
def _successors(tree: Tree) -> tuple[Indices, Indices, Indices]:
    """Each node's children and grandchildren: where its run begins, the nodes, and which skip."""
    origins = np.concatenate([tree.parents, np.append(tree.parents, tree.size)[tree.parents]])
    order = np.argsort(origins, kind="stable")
    is_skip, nodes = np.divmod(order, tree.size)
    return np.searchsorted(origins[order], np.arange(tree.size + 1)), nodes, is_skip


def _spread(offsets: Indices, runs: Indices) -> tuple[Indices, Indices]:
    """Every place in each of `runs`, after the index of its run."""
    counts = offsets[runs + 1] - offsets[runs]
    which = np.repeat(np.arange(len(runs)), counts)
    return which, np.arange(len(which)) + (offsets[runs] - np.cumsum(counts) + counts)[which]


def _sums(rows: Array) -> Array:
    return np.einsum("ns->n", rows)


def _log(mass: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log(mass)
