"""What one person has written: counts that last, and recent words, which weigh more."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from .text import START

MAX_PAIRS = 50_000
KEPT_WORDS = 1500
RECENT_WORDS = 1000
"""Fewer count than are kept, so that a saved history unlearns just as a live one does."""

_HALF_LIFE_WORDS = 200
_RECENT_SHARE = 0.04
_RECENT_WEIGHT = 30
_RECENT_PAIR_WEIGHT = 2
_PAIR_WEIGHT = 20
_TRIPLE_WEIGHT = 6
_NOVELTY_WEIGHT = 2
"""The more different words have followed a history, the less it says of the next."""
_FADING = [0.5 ** (age / _HALF_LIFE_WORDS) for age in range(RECENT_WORDS)]

Shares = dict[str, float]
T = TypeVar("T")


class History:
    """Counts of one person's words and word pairs in one language, and their recent words."""

    def __init__(
        self,
        counts: Mapping[str, int] | None = None,
        pairs: Mapping[str, dict[str, int]] | None = None,
        recent: Iterable[str] = (),
    ) -> None:
        self.counts = dict(counts or {})
        self.pairs = dict(pairs or {})
        """An inner table is replaced and never changed, so a shallow copy is a snapshot."""
        self._recent = [tuple(entry.split(" ", 2)) for entry in recent if entry.count(" ") >= 2]
        self._pair_count = sum(map(len, self.pairs.values()))

    @property
    def recent(self) -> tuple[str, ...]:
        """Oldest first: each word after the two before it, with spaces between."""
        return tuple(map(" ".join, self._recent[-KEPT_WORDS:]))

    @property
    def room_for_pairs(self) -> int:
        return max(0, MAX_PAIRS - self._pair_count)

    def learn(self, word: str, sentence: Sequence[str]) -> None:
        history = _last_two(sentence)
        self.count({word: 1}, {history[1]: {word: 1}})
        self._recent.append((*history, word))

    def unlearn(self, word: str, sentence: Sequence[str]) -> None:
        history = _last_two(sentence)
        self.count({word: -1}, {history[1]: {word: -1}})
        drop_last(self._recent, (*history, word), RECENT_WORDS)

    def count(self, words: Mapping[str, int], pairs: Mapping[str, Mapping[str, int]]) -> None:
        """Add to the lasting counts. Past `MAX_PAIRS`, a new pair counts only while recent."""
        _add(self.counts, words, room=len(words))
        for previous, changes in pairs.items():
            before = self.pairs.pop(previous, {})
            after = dict(before)
            _add(after, changes, self.room_for_pairs)
            self._pair_count += len(after) - len(before)
            if after:
                self.pairs[previous] = after

    def after(self, sentence: Sequence[str]) -> list[Shares]:
        """The probability that their words take from the prior, in turn, by longer histories."""
        if not (self._recent or self.pairs):
            return []
        older, previous = _last_two(sentence)
        pairs: Shares = dict(self.pairs.get(previous, {}))
        lately: Shares = {}
        triples: Shares = {}
        for (first, second, word), weight in zip(reversed(self._recent), _FADING, strict=False):
            lately[word] = lately.get(word, 0) + weight
            if second == previous:
                pairs[word] = pairs.get(word, 0) + _RECENT_PAIR_WEIGHT * weight
                if first == older:
                    triples[word] = triples.get(word, 0) + weight
        return [
            _shares(lately, (sum(lately.values()) + _RECENT_WEIGHT) / _RECENT_SHARE),
            _shares(pairs, sum(pairs.values()) + _PAIR_WEIGHT + _NOVELTY_WEIGHT * len(pairs)),
            _shares(triples, sum(triples.values()) + _TRIPLE_WEIGHT + len(triples)),
        ]


def drop_last(entries: list[T], entry: T, within: int) -> None:
    for at in range(len(entries) - 1, max(len(entries) - within, 0) - 1, -1):
        if entries[at] == entry:
            del entries[at]
            return


def _last_two(sentence: Sequence[str]) -> list[str]:
    return [START, START, *sentence[-2:]][-2:]


def _shares(weights: Mapping[str, float], total: float) -> Shares:
    return {word: weight / total for word, weight in weights.items()}


def _add(table: dict[str, int], changes: Mapping[str, int], room: int) -> None:
    for word, change in changes.items():
        count = table.get(word, 0) + change
        if count <= 0:
            table.pop(word, None)
        elif word in table or room > 0:
            room -= word not in table
            table[word] = count
