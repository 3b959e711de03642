"""Baum-Welch for transitions: their expected counts, and the topology that fits them best."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .chain import Smoothed
from .topology import Array, Moves, Row, Symbol, Topology

_LEAST = 1e-4
"""A move that the data never shows stays possible, since the next person may make it."""


class Counts:
    """Expected transition counts, summed over traces."""

    def __init__(self, topology: Topology) -> None:
        self._old = topology
        size = topology.size
        # For each letter: a row for each state, then one for entering; the last column is leaving.
        self._moves: dict[Symbol, Array] = defaultdict(lambda: np.zeros((size + 1, size + 1)))
        self._first, self._late = np.zeros((2, size))
        self._skip, self._skip_first, self._linger = np.zeros((3, 2))

    def add(self, path: Sequence[Symbol], smoothed: Smoothed) -> Array:
        """Returns the weight of each emission: (states and after, fixations * positions)."""
        size, length = self._old.size, len(path)
        states = smoothed.states[:, :-1].reshape(-1, length, size)
        flows = smoothed.transitions[:-1, :-1].reshape(length, size, length, size)
        within = np.einsum("iaib->iab", flows)
        left = states.sum(0) - within.sum(2)
        entered = states[1:].sum(0) - within.sum(1)
        opening = states[0].copy()
        if self._old.late:
            self._late += opening[1:].sum(0)
            opening[1:] = 0
        if self._old.first:
            self._first += opening.sum(0)
        else:
            entered += opening
        for at, symbol in enumerate(path):
            counts = self._moves[symbol if symbol in self._old.by_letter else ""]
            counts[:-1, :-1] += within[at]
            counts[:-1, -1] += left[at]
            counts[-1, :-1] += entered[at]
        jumps = flows.sum((1, 3))
        self._skip += np.trace(jumps, 2), np.trace(jumps, 1)
        self._skip_first += states[0, 1:].sum(), states[0, 0].sum()
        self._linger += smoothed.states[:, -1].sum(), 1
        after = np.zeros((len(states), length, 1))
        after[:, 0, 0] = smoothed.states[:, -1]
        return np.concatenate([states, after], 2).reshape(-1, size + 1).T

    def topology(self) -> Topology:
        old = self._old

        def chance(counts: Array, before: float) -> float:
            return _row(counts, (before, 1 - before))[0]

        return Topology(
            self._refit("", old.moves),
            _row(self._first, old.first) if old.first else (),
            chance(self._skip, old.skip),
            chance(self._skip_first, old.skip_first),
            chance(self._linger, old.linger),
            {letter: self._refit(letter, moves) for letter, moves in old.by_letter.items()},
            _row(self._late, old.late) if old.late else (),
        )

    def _refit(self, symbol: str, old: Moves) -> Moves:
        counts = self._moves[symbol]
        rows = [
            _row(made, (*within, leave))
            for made, within, leave in zip(counts, old.within, old.leave, strict=False)
        ]
        entry = _row(counts[-1, :-1], old.entry)
        return Moves(entry, tuple(row[:-1] for row in rows), tuple(row[-1] for row in rows))


def _row(counts: Array, old: Row) -> Row:
    """What was impossible stays so."""
    possible = np.array(old) > 0
    counts = np.maximum(counts, 0) * possible
    if counts.sum() < 1e-6:
        return old
    shares = np.maximum(counts / counts.sum(), _LEAST * possible)
    return tuple((shares / shares.sum()).tolist())
