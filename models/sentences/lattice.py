"""The word lattice of sentence decoding: building it, pruning it, and finding its best paths."""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..hmm.topology import Array
from ..hmm.tree import Indices

History = tuple[str, ...]
Language = Callable[[History, Indices], Array]
"""The log probabilities of some words after others."""

HISTORY_WORDS = 2
"""Readings that end in this many of the same words share a node."""
_SPACE_AGAIN = 0.3


class Column(NamedTuple):
    """The words that may end at one fixation, and the log likelihood of each.

    Each is relative to the same fixations being letters in no order.
    """

    starts: Indices
    words: Indices
    weights: Array
    guesses: Array
    """`weights` plus each word's log frequency."""
    gap: float
    """The log weight of the fixation lying between words."""
    space: float
    """The log weight of its being on the space bar."""

    def since(self, start: int) -> "Column":
        """Without the words that began before `start`."""
        at = self.starts >= start
        words = self.starts[at], self.words[at], self.weights[at], self.guesses[at]
        return Column(*words, self.gap, self.space)


@dataclass(eq=False, slots=True)
class Node:
    """A lattice node: the readings of the first `at` fixations that end in the same words."""

    at: int
    """The number of fixations before it."""
    history: History
    spaced: bool
    """The space bar has been looked at since the last word."""
    score: float
    """The log of the sum over all the paths to it."""
    edges: list["Edge"] = field(default_factory=list["Edge"])


class Edge(NamedTuple):
    """A lattice edge from `source`: a word, or a fixation between words, with its log weight."""

    source: Node
    word: str
    """Empty between words."""
    weight: float


class WordSpan(NamedTuple):
    """A word on a path through the lattice, with the nodes before and after it."""

    word: str
    source: Node
    end: Node


class Path(NamedTuple):
    """One sequence of words through the lattice."""

    score: float
    """Summed over the ways to share the fixations among them."""
    spans: tuple[WordSpan, ...]
    """The likeliest of those ways."""


class LatticeBuilder(NamedTuple):
    """Extends the lattice by one fixation, weighing proposed words by the language model."""

    words: tuple[str, ...]
    language: Language
    spacing: float
    """The share of words that this person ends at the space bar."""
    width: float
    most_nodes: int
    most_sources: int
    most_edges: int

    def after(self, nodes: dict[int, list[Node]], at: int, column: Column) -> list[Node]:
        """The nodes after `at` fixations, best first. `nodes` has those before."""
        edges: dict[tuple[History, bool], list[Edge]] = defaultdict(list)
        for node in nodes.get(at - 1, ()):
            edges[node.history, node.spaced].append(Edge(node, "", column.gap))
            habit = math.log(_SPACE_AGAIN if node.spaced else self.spacing)
            edges[node.history, True].append(Edge(node, "", column.space + habit))
        for edge in self._word_edges(nodes, column):
            edges[(*edge.source.history, edge.word)[-HISTORY_WORDS:], False].append(edge)
        return self._best(at, edges)

    def pinned(self, sources: Iterable[Node], at: int, word: str, weight: float) -> list[Node]:
        """The nodes after a word that is certain, or after fixations that were no word."""
        edges: dict[tuple[History, bool], list[Edge]] = defaultdict(list)
        for node in sources:
            history = (*node.history, *word.split())[-HISTORY_WORDS:]
            edges[history, False].append(Edge(node, word, weight))
        return self._best(at, edges)

    def _word_edges(self, nodes: dict[int, list[Node]], column: Column) -> list[Edge]:
        # Asking the language takes most of the time, so frequencies choose whom to ask about.
        hopes: list[tuple[float, Node, Indices]] = []
        for start in sorted(set(column.starts.tolist())):
            arcs = np.flatnonzero(column.starts == start)
            gain = float(column.guesses[arcs].max())
            hopes += [(node.score + gain, node, arcs) for node in nodes.get(start, ())]
        by_history: dict[History, list[tuple[Node, Indices]]] = defaultdict(list)
        for _, node, arcs in heapq.nlargest(self.most_sources, hopes, key=itemgetter(0)):
            by_history[node.history].append((node, arcs))
        pairs = [pair for group in by_history.values() for pair in group]
        if not pairs:
            return []
        language = np.concatenate(
            [
                self.language(history, column.words[np.concatenate([arcs for _, arcs in group])])
                for history, group in by_history.items()
            ]
        )
        arcs = np.concatenate([arcs for _, arcs in pairs])
        sources = np.repeat(np.arange(len(pairs)), [len(arcs) for _, arcs in pairs])
        unspaced = np.array([not node.spaced for node, _ in pairs]) * math.log1p(-self.spacing)
        weights = column.weights[arcs] + language + unspaced[sources]
        scores = np.array([node.score for node, _ in pairs])[sources] + weights
        best = np.argsort(-scores, kind="stable")[: self.most_edges]
        chosen = (array[best].tolist() for array in (sources, column.words[arcs], weights))
        return [
            Edge(pairs[s][0], self.words[w], weight) for s, w, weight in zip(*chosen, strict=True)
        ]

    def _best(self, at: int, edges: dict[tuple[History, bool], list[Edge]]) -> list[Node]:
        nodes = [Node(at, *key, _score(incoming), incoming) for key, incoming in edges.items()]
        nodes = heapq.nlargest(self.most_nodes, nodes, key=lambda node: node.score)
        return [node for node in nodes if node.score > nodes[0].score - self.width]


def _score(edges: list[Edge]) -> float:
    return log_sum([edge.source.score + edge.weight for edge in edges])


def log_sum(scores: list[float]) -> float:
    if len(scores) == 1:
        return scores[0]
    peak = max(scores, default=-math.inf)
    return peak + math.log(sum(math.exp(s - peak) for s in scores)) if peak > -math.inf else peak


def cut(nodes: dict[int, list[Node]], root: Node) -> dict[int, list[Node]]:
    """Keeps only the paths through `root`, and forgets what came before it."""
    root.edges = []
    kept, alive = {root.at: [root]}, {root}
    for at, later in nodes.items():
        if at > root.at:
            for node in later:
                node.edges = [edge for edge in node.edges if edge.source in alive]
                node.score = _score(node.edges)
            kept[at] = sorted((n for n in later if n.score > -math.inf), key=lambda n: -n.score)
            alive.update(kept[at])
    return kept


def likely_edges(ends: list[Node], least: float) -> dict[Node, list[tuple[Edge, float]]]:
    """The edges into each node, with the chance that the path to `ends` takes them. Last first.

    It leaves out those under `least`, but never the likeliest way on.
    """
    total = log_sum([node.score for node in ends])
    waiting: dict[int, dict[Node, float]] = defaultdict(lambda: defaultdict(float))
    for node in ends:
        if (chance := math.exp(node.score - total)) >= least or node is ends[0]:
            waiting[node.at][node] = chance
    found: dict[Node, list[tuple[Edge, float]]] = {}
    while waiting:
        for node, chance in waiting.pop(max(waiting)).items():
            each = [chance * math.exp(e.source.score + e.weight - node.score) for e in node.edges]
            bar = min(least, max(each, default=0))
            found[node] = [pair for pair in zip(node.edges, each, strict=True) if pair[1] >= bar]
            for edge, share in found[node]:
                waiting[edge.source.at][edge.source] += share
    return found


def best_paths(ends: list[Node], count: int, least: float) -> list[Path]:
    """The `count` likeliest sequences of words, over the edges at least as likely as `least`."""
    paths: dict[Node, dict[History, Path]] = {}
    for node, edges in reversed(likely_edges(ends, least).items()):
        arriving = [] if edges else [((), Path(node.score, ()))]
        for (source, word, weight), _ in edges:
            words, span = ((word,), (WordSpan(word, source, node),)) if word else ((), ())
            arriving += [
                (before + words, Path(path.score + weight, path.spans + span))
                for before, path in paths[source].items()
            ]
        paths[node] = _merged(arriving, count)
    arrived = [pair for node in ends for pair in paths.get(node, {}).items()]
    return list(_merged(arrived, count).values())


def _merged(arriving: list[tuple[History, Path]], count: int) -> dict[History, Path]:
    paths: dict[History, Path] = {}
    for words, path in sorted(arriving, key=lambda pair: -pair[1].score):
        if better := paths.get(words):
            path = Path(log_sum([better.score, path.score]), better.spans)
        paths[words] = path
    return dict(sorted(paths.items(), key=lambda pair: -pair[1].score)[:count])
