"""Whole sentences that a person has used, to offer them again."""

import functools
from collections.abc import Iterable, Iterator, Sequence

from .history import drop_last
from .text import after_words, sentences_of

KEPT_SENTENCES = 1200
RECENT_SENTENCES = 1000
"""Fewer count than are stored, so that unlearning after a restart works as it does live."""
MAX_SENTENCE_CHARACTERS = 200

_HALF_LIFE_SENTENCES = 200
_ONCE_SENTENCES = 50
"""A sentence used only once may have been a mistake, so it lapses after this many others."""
_LEAST_WORDS = 2
"""A phrase must save this many words: single words are suggested by the prior."""


class Phrases:
    """The sentences that a person has finished in one language, to suggest again."""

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

    def forget(self, text: str) -> None:
        """Every use of it, however it was capitalised and punctuated."""
        words = _words(text, self._language)
        self._sentences = [s for s in self._sentences if _words(s, self._language) != words]

    def continuations(self, sentence: Sequence[str]) -> Iterator[str]:
        """The most used first, with recent uses counting more, each in its latest spelling."""
        start, length = tuple(sentence), len(sentence)
        weights: dict[tuple[str, ...], float] = {}
        latest: dict[tuple[str, ...], str] = {}
        current: set[tuple[str, ...]] = set()
        for age, text in enumerate(reversed(self._sentences[-RECENT_SENTENCES:])):
            words = _words(text, self._language)
            if words[:length] == start and len(words) >= length + _LEAST_WORDS:
                weights[words] = weights.get(words, 0) + 0.5 ** (age / _HALF_LIFE_SENTENCES)
                if age < _ONCE_SENTENCES or words in latest:
                    current.add(words)
                latest.setdefault(words, text)
        for words in sorted(weights, key=weights.__getitem__, reverse=True):
            if words in current:
                yield after_words(latest[words], length) if length else latest[words]


@functools.lru_cache(maxsize=2 * KEPT_SENTENCES)
def _words(text: str, language: str) -> tuple[str, ...]:
    return tuple(word for words in sentences_of(text, language) for word in words)
