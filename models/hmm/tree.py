"""A prefix tree of hypotheses, so that those that begin alike share the forward pass's work."""

import itertools
from collections.abc import Sequence
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from .buffers import borrow
from .topology import Array, Symbol

Indices = NDArray[np.intp]
S = TypeVar("S", bound=Symbol)


def gather(mass: Array, places: Indices) -> Array:
    # Any mode but the default writes straight into `out`.
    return mass.take(places, out=borrow(len(places)), mode="wrap")


class Tree(Generic[S]):
    """A prefix tree over sequences of symbols.

    Nodes are sorted by symbol, and the index `size` stands for the root.
    """

    def __init__(self, symbols: Sequence[S], codes: Indices, lengths: Indices) -> None:
        """`codes` holds every path, end to end, as indices of `symbols`."""
        self.symbols = symbols
        starts = np.cumsum(lengths) - lengths
        ends = np.full(len(lengths), -1)
        growing = np.arange(len(lengths))
        levels: list[Indices] = []
        self.size = 0
        while len(growing):
            edges = (ends[growing] + 1) * len(symbols) + codes[starts[growing] + len(levels)]
            level, which = np.unique(edges, return_inverse=True)
            ends[growing] = self.size + which
            self.size += len(level)
            levels.append(level)
            growing = growing[lengths[growing] > len(levels)]
        parents, node_symbols = np.divmod(np.concatenate(levels), len(symbols))
        order = np.argsort(node_symbols, kind="stable")
        place = np.append(np.argsort(order), self.size)
        edges = np.searchsorted(node_symbols[order], np.arange(len(symbols) + 1)).tolist()
        self.runs = [slice(*pair) for pair in itertools.pairwise(edges)]
        """The nodes of each symbol. Empty in a flat tree, which has a node for each."""
        self.ends = place[ends]
        self.parents = place[parents - 1][order]
        self.codes = node_symbols[order]
        """Each node's symbol."""
        self.firsts = np.flatnonzero(self.parents == self.size)
        self.seconds = np.flatnonzero(np.isin(self.parents, self.firsts))
        # Level by level, each node's parent lies in order in the level before, which reads fast.
        self._by_level, self._level_ends = place[:-1], ends
        stops = np.cumsum([len(level) for level in levels]).tolist()
        self._levels = [(slice(a, b), parents[a:b] - 1) for a, b in itertools.pairwise(stops)]

    @staticmethod
    def of_words(paths: Sequence[str], letters: Sequence[str]) -> "Tree[str]":
        """`letters` are sorted, and include every one in `paths`."""
        points = np.frombuffer("".join(paths).encode("utf-32-le"), np.uint32)
        codes = np.searchsorted([ord(letter) for letter in letters], points)
        return Tree(letters, codes, np.fromiter(map(len, paths), np.intp, len(paths)))

    @staticmethod
    def of_indices(count: int) -> "Tree[int]":
        """Each hypothesis is one symbol, its own index, which may have its own transitions."""
        return Tree(range(count), np.arange(count), np.ones(count, np.intp))

    @classmethod
    def flat(cls, symbols: Sequence[S], codes: Indices) -> "Tree[S]":
        """Each hypothesis is one symbol, each symbol is used, and all share their transitions."""
        tree = cls(symbols, codes, np.ones(len(codes), np.intp))
        tree.runs = []
        return tree

    def sort_ends(self) -> Indices:
        """Renumber the hypotheses as their nodes lie in memory. Returns their old numbers."""
        order = np.argsort(self.ends, kind="stable")
        self.ends, self._level_ends = self.ends[order], self._level_ends[order]
        return order

    def own(self, emissions: Array) -> Array:
        """Each node's column of (states, symbols), in a tree that has no `runs`."""
        return emissions

    def first_share(self, skip_first: float) -> float:
        """What enters each of `firsts` at the start."""
        return 1 - skip_first

    def inflow(self, left: Array, skip: float) -> Array:
        """What enters each node, from what `left` its parent and, by a skip, its grandparent."""
        inflow = self._from_parents(left)
        if skip:
            skipped = self._from_parents(inflow)
            skipped *= skip
            inflow *= 1 - skip
            inflow += skipped
        return inflow

    def _from_parents(self, mass: Array) -> Array:
        taken = gather(mass, self.parents)
        taken[self.firsts] = 0
        return taken

    def along_paths(self, mass: Array) -> Array:
        """For each hypothesis, the sum of `mass` over its nodes."""
        sums = gather(mass, self._by_level)
        for nodes, parents in self._levels:
            sums[nodes] += sums.take(parents)
        return gather(sums, self._level_ends)

    def below(self, weights: Array) -> Array:
        """For each node, the sum of the `weights` of the hypotheses that pass through it."""
        sums = np.bincount(self._level_ends, weights, self.size).astype(float)
        for nodes, parents in reversed(self._levels):
            sums[: nodes.start] += np.bincount(parents, sums[nodes], nodes.start)
        below = np.empty(self.size)
        below[self._by_level] = sums
        return below


class Loop(Tree[str]):
    """A filler model of any letters in any order, which scores traces that are no known word."""

    _GO_ON = 0.8

    def __init__(self, letters: Sequence[str]) -> None:
        super().__init__(letters, np.arange(len(letters)), np.ones(len(letters), np.intp))
        self.runs = []
        self.ends = self.ends[:0]

    def first_share(self, skip_first: float) -> float:
        return 1 / self.size

    def inflow(self, left: Array, skip: float) -> Array:
        return np.full(self.size, self._GO_ON * left.sum() / self.size)
