"""One step of sentence decoding: the spotter proposes words, and the lattice joins them up."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from .emissions import BeamState, WordSpotter
from .lattice import Column, LatticeBuilder, Node
from .readings import Alternative

MOST_OPEN_FIXATIONS = 120
"""Past this many the older half settles, so that the cost of a fixation has a bound."""
KEPT_FIXATIONS = 300
"""Further back than this a word can be replaced, but nothing is decoded again or learned."""
_PINNED_WEIGHT = 3.0
"""A word that the person chose counts this many nats against aimless gaze."""


class SearchStep(NamedTuple):
    """A fixation, and the words that may end with it."""

    fixation: Fixation
    column: Column


class SearchState(NamedTuple):
    """The lattice and the beam so far. Each step makes a new one, so it can be provisional."""

    steps: tuple[SearchStep, ...]
    """The latest `KEPT_FIXATIONS` steps."""
    nodes: dict[int, list[Node]]
    """After each count of fixations, from the root on."""
    progress: BeamState

    @property
    def taken(self) -> int:
        """The count of fixations so far."""
        return next(reversed(self.nodes))

    @property
    def oldest(self) -> int:
        return self.taken - len(self.steps)

    @property
    def ends(self) -> list[Node]:
        return self.nodes[self.taken]

    def fixation_at(self, at: int) -> Fixation:
        return self.steps[at - self.oldest].fixation

    def until(self, root: Node, start: BeamState) -> "SearchState":
        """Without the fixations after `root`."""
        return SearchState(self.steps[: max(root.at - self.oldest, 0)], {root.at: [root]}, start)

    def overdue_root(self) -> Node | None:
        """A node about half way along the best path, if that has grown too long."""
        if len(self.nodes) <= MOST_OPEN_FIXATIONS:
            return None
        node = self.ends[0]
        while node.at > self.taken - MOST_OPEN_FIXATIONS // 2:
            source = max(node.edges, key=lambda edge: edge.source.score + edge.weight).source
            if source.at < self.taken - 3 * MOST_OPEN_FIXATIONS // 4:
                break
            node = source
        return node


class SentenceSearch(NamedTuple):
    """Advances a `SearchState` by a fixation, or rebuilds its lattice after a correction."""

    spotter: WordSpotter
    builder: LatticeBuilder
    pins: Sequence[Alternative]
    """The words that are certain. No other may share a fixation with one."""

    def step(self, search: SearchState, fixation: Fixation) -> SearchState:
        now, nodes = search.taken, search.nodes
        starts = range(max([next(iter(nodes)), *(pin.stop for pin in self.pins)]), now + 1)
        scores = np.array([nodes[at][0].score if nodes[at] else -math.inf for at in starts])
        progress, column = self.spotter.step(search.progress, fixation, now, scores)
        nodes = {**nodes, now + 1: self.builder.after(nodes, now + 1, column)}
        return SearchState(
            (*search.steps[1 - KEPT_FIXATIONS :], SearchStep(fixation, column)), nodes, progress
        )

    def again(self, search: SearchState, root: Node) -> SearchState:
        """The same fixations and proposed words, joined up anew from `root`."""
        nodes, since = {root.at: [root]}, root.at
        for at in range(root.at + 1, search.taken + 1):
            pin = next((pin for pin in self.pins if pin.start < at <= pin.stop), None)
            if not pin or pin.start < root.at:
                column = search.steps[at - 1 - search.oldest].column
                nodes[at] = self.builder.after(nodes, at, column.since(since))
            elif at < pin.stop:
                nodes[at] = []
            else:
                nodes[at] = self.builder.pinned(nodes[pin.start], at, pin.word, _PINNED_WEIGHT)
                since = at
        return search._replace(nodes=nodes)
