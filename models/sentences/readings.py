"""The results of sentence decoding: words with their times, confidence and alternatives."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...stimuli.gaze import Fixation
from .lattice import History, Node, WordSpan, likely_edges

_ALTERNATIVES = 8
_LEAST_PROBABILITY = 1e-6


class SentenceWord(NamedTuple):
    """One decoded word of a sentence, with its posterior and its alternatives."""

    text: str
    """In lower case."""
    start_ms: float
    end_ms: float
    settled: bool
    """No later gaze will change it."""
    probability: float
    alternatives: tuple[tuple[str, float], ...]
    """Other words for the same place, best first."""


class Reading(NamedTuple):
    """The likeliest sentence for the fixations so far."""

    words: tuple[SentenceWord, ...]
    aimless: float
    """The chance that the fixations, taken together, were no words at all."""

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


class Alternative(NamedTuple):
    """A word, and the fixations that it would take."""

    word: str
    start: int
    stop: int


class AlignedWord(NamedTuple):
    """A decoded word aligned to its fixations, with what it takes to decode on from its end."""

    word: SentenceWord
    choices: tuple[Alternative, ...]
    """Itself, then its alternatives."""
    spaced: bool
    """The space bar was looked at before it."""
    history: History
    score: float
    traced: str = ""
    """For a suggestion that was taken before its last letter: the keys that were looked at."""

    @property
    def start(self) -> int:
        return self.choices[0].start

    @property
    def stop(self) -> int:
        return self.choices[0].stop

    def settled(self) -> "AlignedWord":
        return self._replace(word=self.word._replace(settled=True))

    def fixed(self, text: str) -> "AlignedWord":
        """With `text` for certain. What it replaces stays as an alternative."""
        old, own = self.word, Alternative(text, self.start, self.stop)
        candidates = ((old.text, old.probability), *old.alternatives)
        others = tuple(pair for pair in candidates if pair[0] != text)
        word = old._replace(text=text, settled=True, probability=1.0, alternatives=others)
        choices = (own, *(choice for choice in self.choices if choice.word != text))
        return self._replace(word=word, choices=choices)


def aligned_words(
    spans: Sequence[WordSpan], ends: list[Node], fixation_at: Callable[[int], Fixation]
) -> list[AlignedWord]:
    """A word's probability is that of all paths to `ends` that give it its middle fixation."""
    chances: dict[Alternative, float] = defaultdict(float)
    for node, edges in likely_edges(ends, _LEAST_PROBABILITY).items() if spans else ():
        for edge, chance in edges:
            if edge.word:
                chances[Alternative(edge.word, edge.source.at, node.at)] += chance
    ranked = sorted(chances.items(), key=lambda pair: -pair[1])
    found = []
    for at, (text, source, end) in enumerate(spans):
        middle, own = (source.at + end.at) // 2, Alternative(text, source.at, end.at)
        rivals: dict[str, float] = defaultdict(float)
        choices = {text: own}
        for choice, chance in ranked:
            if choice.start <= middle < choice.stop:
                rivals[choice.word] += chance
                choices.setdefault(choice.word, choice)
        probability = min(rivals.pop(text, 0.0), 1.0)
        for neighbour in spans[max(at - 1, 0) : at + 2]:
            rivals.pop(neighbour.word, None)
        others = tuple(sorted(rivals.items(), key=lambda pair: -pair[1])[:_ALTERNATIVES])
        times = fixation_at(own.start).start_ms, fixation_at(own.stop - 1).end_ms
        word = SentenceWord(text, *times, False, probability, others)
        offered = (own, *(choices[other] for other, _ in others))
        found.append(AlignedWord(word, offered, source.spaced, end.history, end.score))
    return found
