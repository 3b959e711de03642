"""What one person has written: counts that last, and recent words, which weigh more."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from .text import START

MAX_PAIRS = 50_000
KEPT_WORDS = 1500
RECENT_WORDS = 1000
"""Fewer count than are kept, so that a saved history unlearns just as a live one does."""

_LANGUAGE_WEIGHT = 2000
"""The language's frequencies count for as much as this many of the person's own words."""
_MOST_OWN = 0.7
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


class History:
    def __init__(
        self,
        counts: Mapping[str, int] | None = None,
        pairs: Mapping[str, dict[str, int]] | None = None,
        recent: Iterable[str] = (),
    ) -> None:
        self.counts = dict(counts or {})
        self.pairs = dict(pairs or {})
        """An inner table is replaced and never changed, so a shallow copy is a snapshot."""
        self.recent = list(recent)
        """Oldest first: each word after the two before it, with spaces between."""
        self._pair_count = sum(map(len, self.pairs.values()))
        self._faded: dict[str | None, Shares] | None = None

    @property
    def room_for_pairs(self) -> int:
        return max(0, MAX_PAIRS - self._pair_count)

    def learn(self, word: str, sentence: Sequence[str]) -> None:
        history = _last_two(sentence)
        self.count({word: 1}, {history[1]: {word: 1}})
        self.recent.append(" ".join([*history, word]))
        self._faded = None

    def unlearn(self, word: str, sentence: Sequence[str]) -> None:
        history = _last_two(sentence)
        self.count({word: -1}, {history[1]: {word: -1}})
        drop_last(self.recent, " ".join([*history, word]), RECENT_WORDS)
        self._faded = None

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

    def singles(self) -> Shares:
        """The probability that their own words take from the language's frequencies."""
        total = sum(self.counts.values())
        return _shares(self.counts, max(total + _LANGUAGE_WEIGHT, total / _MOST_OWN))

    def after(self, sentence: Sequence[str]) -> list[Shares]:
        """The probability that their words take from the prior, in turn, by longer histories."""
        if not (self.recent or self.pairs):
            return []
        faded, history = self._fade(), _last_two(sentence)
        pairs: Shares = dict(self.pairs.get(history[1], {}))
        for word, weight in faded.get(history[1], {}).items():
            pairs[word] = pairs.get(word, 0) + _RECENT_PAIR_WEIGHT * weight
        lately, triples = faded.get(None, {}), faded.get(" ".join(history), {})
        return [
            _shares(lately, (sum(lately.values()) + _RECENT_WEIGHT) / _RECENT_SHARE),
            _shares(pairs, sum(pairs.values()) + _PAIR_WEIGHT + _NOVELTY_WEIGHT * len(pairs)),
            _shares(triples, sum(triples.values()) + _TRIPLE_WEIGHT + len(triples)),
        ]

    def _fade(self) -> dict[str | None, Shares]:
        """Recent words' weights: after anything (None), after one word, and after two."""
        if self._faded is None:
            self._faded = faded = defaultdict(dict)
            for entry, weight in zip(reversed(self.recent), _FADING, strict=False):
                history, _, word = entry.rpartition(" ")
                for table in (faded[None], faded[history.partition(" ")[2]], faded[history]):
                    table[word] = table.get(word, 0) + weight
        return self._faded


def drop_last(entries: list[str], entry: str, within: int) -> None:
    for at in range(len(entries) - 1, max(len(entries) - within, 0) - 1, -1):
        if entries[at] == entry:
            del entries[at]
            return


def _last_two(sentence: Sequence[str]) -> list[str]:
    return [START, START, *sentence[-2:]][-2:]


def _shares(weights: Mapping[str, float], total: float) -> Shares:
    # Sorted, so that sums do not depend on the order in which a file listed the words.
    return {word: weights[word] / total for word in sorted(weights)}


def _add(table: dict[str, int], changes: Mapping[str, int], room: int) -> None:
    for word, change in changes.items():
        count = table.get(word, 0) + change
        if count <= 0:
            table.pop(word, None)
        elif word in table or room > 0:
            room -= word not in table
            table[word] = count
