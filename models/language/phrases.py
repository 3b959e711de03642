"""Whole sentences that a person has used, to offer them again."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from .history import drop_last
from .text import after_words, sentences_of

KEPT_SENTENCES = 1200
RECENT_SENTENCES = 1000
MAX_SENTENCE_CHARACTERS = 200

_HALF_LIFE_SENTENCES = 200
_LEAST_WORDS = 2
"""One word alone is left to the next words."""


class Phrases:
    def __init__(self, sentences: Iterable[str] = (), language: str = "en") -> None:
        self._sentences, self._language = list(sentences), language

    @property
    def kept(self) -> tuple[str, ...]:
        return tuple(self._sentences[-KEPT_SENTENCES:])

    def learn(self, text: str) -> None:
        text = " ".join(text.split())
        fits = len(text) <= MAX_SENTENCE_CHARACTERS
        if fits and len(_words(text, self._language)) >= _LEAST_WORDS:
            self._sentences.append(text)

    def unlearn(self, text: str) -> None:
        drop_last(self._sentences, " ".join(text.split()), RECENT_SENTENCES)

    def continuations(self, sentence: Sequence[str]) -> Iterator[str]:
        """The most used first, with recent uses counting more, each in its latest spelling."""
        start, length = tuple(sentence), len(sentence)
        weights: dict[tuple[str, ...], float] = {}
        latest: dict[tuple[str, ...], str] = {}
        for age, text in enumerate(reversed(self._sentences[-RECENT_SENTENCES:])):
            words = _words(text, self._language)
            if words[:length] == start and len(words) >= length + _LEAST_WORDS:
                weights[words] = weights.get(words, 0) + 0.5 ** (age / _HALF_LIFE_SENTENCES)
                latest.setdefault(words, text)
        for words in sorted(weights, key=weights.__getitem__, reverse=True):
            yield after_words(latest[words], length) if length else latest[words]


@functools.lru_cache(maxsize=2 * KEPT_SENTENCES)
def _words(text: str, language: str) -> tuple[str, ...]:
    return tuple(word for words in sentences_of(text, language) for word in words)
