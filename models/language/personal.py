"""One person's language: words that they added or removed, and what they tend to write."""

import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from . import suggestions
from .history import History
from .lexicon import Lexicon, normalise
from .phrases import Phrases
from .prior import Context, NgramPrior
from .script import script_for
from .text import (
    START,
    WORD,
    last_sentences,
    sentence_so_far,
    sentences_of,
)
from .text_counts import count_text

MAX_ADDED = 20_000

_MAX_WORD_LETTERS = 60
_ADDED_PRIOR = 2e-5


@dataclass(frozen=True)
class Usage:
    """What a person has written in a language other than the present one, as in `PersonalWords`."""

    counts: dict[str, int]
    pairs: dict[str, dict[str, int]]
    recent: tuple[str, ...]
    sentences: tuple[str, ...]

    def __post_init__(self) -> None:
        _check_counts(self.counts, self.pairs)


@dataclass(frozen=True)
class PersonalWords:
    """A person's dictionary, which serves every language, and what they have written in each."""

    added: tuple[str, ...] = ()
    """As they are spelled, capitals included."""
    removed: tuple[str, ...] = ()
    counts: dict[str, int] = field(default_factory=dict[str, int])
    pairs: dict[str, dict[str, int]] = field(default_factory=dict[str, dict[str, int]])
    """By the word before; by the empty word at a sentence's start."""
    recent: tuple[str, ...] = ()
    """Oldest first: each word after the two before it."""
    sentences: tuple[str, ...] = ()
    """Oldest first, as written, once for each use."""
    language: str = ""
    """That of the four fields above. If it is empty, they belong to the language in use."""
    other_languages: dict[str, Usage] = field(default_factory=dict[str, Usage])

    def __post_init__(self) -> None:
        for word in self.added:
            if len(word) > _MAX_WORD_LETTERS or not WORD.fullmatch(word):
                raise YarbusError(f"{word[:30]!r} is not a word of letters and apostrophes.")
        _check_counts(self.counts, self.pairs)


def _check_counts(counts: dict[str, int], pairs: dict[str, dict[str, int]]) -> None:
    tables = map(dict.values, (counts, *pairs.values()))
    if not all(0 < count < 1e12 for count in set(itertools.chain.from_iterable(tables))):
        raise YarbusError("A word's count must be above 0.")


class Vocabulary:
    """A language's lexicon and prior, as one person has changed them. It is a `Prior`."""

    def __init__(self, base: Lexicon, personal: PersonalWords) -> None:
        self._base = base
        self._script = script_for(base.language)
        self._added = {self._lower(word): word for word in personal.added}
        self._removed = set(personal.removed)
        self._others = dict(personal.other_languages)
        usage: Usage | PersonalWords = personal
        if personal.language not in ("", base.language):
            self._others[personal.language] = Usage(
                personal.counts, personal.pairs, personal.recent, personal.sentences
            )
        if base.language in self._others or personal.language not in ("", base.language):
            usage = self._others.pop(base.language, PersonalWords())
        self._history = History(usage.counts, usage.pairs, usage.recent)
        self._phrases = Phrases(usage.sentences, base.language)
        self._lexicon: Lexicon | None = None
        self._prior: NgramPrior | None = None
        self._personal: PersonalWords | None = None
        self._last: tuple[Context, Array] | None = None

    @property
    def personal(self) -> PersonalWords:
        """The same object until something changes."""
        if self._personal is None:
            history, sentences = self._history, self._phrases.kept
            is_used = history.counts or history.pairs or sentences
            # Filled in after its checks, which are for files and would take milliseconds a word.
            self._personal = PersonalWords()
            vars(self._personal).update(
                added=tuple(self._added.values()),
                removed=tuple(sorted(self._removed)),
                counts=history.counts.copy(),
                pairs=history.pairs.copy(),
                recent=history.recent,
                sentences=sentences,
                language=self._base.language if is_used else "",
                other_languages=self._others.copy(),
            )
        return self._personal

    @property
    def sentences(self) -> list[str]:
        """Those that may be suggested whole, the likeliest first."""
        return list(self._phrases.continuations(()))

    def in_language(self, base: Lexicon) -> "Vocabulary":
        """The same person's vocabulary for another language."""
        return Vocabulary(base, self.personal)

    def knows(self, word: str) -> bool:
        """Whether it is in `lexicon`, which this does not have to build."""
        return word not in self._removed and (word in self._added or word in self._base.index)

    @property
    def lexicon(self) -> Lexicon:
        if self._lexicon is None and (self._added or self._removed):
            added = {word: _ADDED_PRIOR for word in self._added if word not in self._base.index}
            self._lexicon = self._base.changed(added, self._removed)
        return self._lexicon or self._base

    def display(self, word: str) -> str:
        return self._added.get(word) or self._base.display(word)

    def prior_after(self, context: Context) -> Array:
        """Asking again about the same context costs only a copy."""
        prior = self._current()
        if self._last is None or self._last[0] != context:
            self._last = context, prior.prior_after(context)
        return self._last[1].copy()

    def log_probabilities(self, history: Sequence[str], indices: ArrayLike) -> Array:
        return self._current().log_probabilities(history, indices)

    def next_words(self, context: Context, count: int) -> list[tuple[str, float]]:
        """The likeliest, in lower case. None is offensive or a stranger's name."""
        prior = self.prior_after(context)
        return suggestions.likeliest(self.lexicon, prior, count, self._strangers(context))

    def completions(
        self, context: Context, prefix: str, count: int, names: bool = False
    ) -> list[tuple[str, float]]:
        """As `next_words`, among words that start with `prefix`, with or without their accents.

        With `names`, strangers' names are offered too.
        """
        at = self.lexicon.starting_with(prefix)
        prior = np.zeros(len(self.lexicon.words))
        chances = self.prior_after(context)[at]
        prior[at] = chances / chances.sum()
        is_left_out = (lambda _word: False) if names else self._strangers(context)
        return suggestions.likeliest(self.lexicon, prior, count, is_left_out)

    def continuations(self, context: Context, count: int) -> list[str]:
        """The rest, as it was written, of their own sentences that begin as this one does."""
        rests = self._phrases.continuations(self._sentence(context.text))
        return list(itertools.islice(filter(self._may_offer, rests), count))

    def repair(
        self,
        before_text: str,
        alternatives: Sequence[tuple[str, float]],
        written: str,
        next_word: str,
    ) -> str | None:
        """A word to propose in place of `written`, now that `next_word` follows it.

        `alternatives` are the leaders of its posterior, and `before_text` is what stood before it.
        """
        best = suggestions.repair(self, before_text, alternatives, written, next_word)
        if best and self._may_offer(best) and not self._strangers(Context(before_text))(best):
            return best
        return None

    def learn(self, word: str, before: str | None) -> None:
        """`before` is the text before the word."""
        self._history.learn(self._lower(word), self._sentence(before or ""))
        self._changed([self._lower(word)])

    def unlearn(self, word: str, before: str | None, language: str = "") -> None:
        """`language` is the one that it was learned in, if that was another."""
        if usage := self._others.get(language):
            other = History(usage.counts, usage.pairs, usage.recent)
            other.unlearn(self._lower(word), sentence_so_far(before or "", language))
            self._others[language] = Usage(other.counts, other.pairs, other.recent, usage.sentences)
        else:
            self._history.unlearn(self._lower(word), self._sentence(before or ""))
        self._changed([self._lower(word)])

    def learn_sentence(self, text: str) -> None:
        """Keep one finished sentence, to offer it whole. `learn` counts its words."""
        self._phrases.learn(text)
        self._personal = None

    def unlearn_sentence(self, text: str) -> None:
        self._phrases.unlearn(text)
        self._personal = None

    def forget_sentence(self, text: str) -> None:
        """Stop suggesting it, however often it was used."""
        self._phrases.forget(text)
        self._personal = None

    def add(self, spelling: str) -> bool:
        """False if it is no word, or the dictionary is full."""
        word = self._lower(spelling)
        fits = len(self._added) < MAX_ADDED and len(spelling) <= _MAX_WORD_LETTERS
        if not (fits and WORD.fullmatch(spelling)):
            return False
        self._removed.discard(word)
        if word not in self._base.index or spelling not in (word, self._base.display(word)):
            self._added[word] = spelling
        self._lexicon = self._personal = None
        return True

    def remove(self, word: str) -> None:
        if self._added.pop(word, None) is None and word in self._base.index:
            self._removed.add(word)
        self._lexicon = self._personal = None

    def learn_text(self, text: str) -> int:
        """Learn from something they wrote. An unknown word joins if it comes twice."""
        counts, common_pairs, spellings = count_text(text, self._base.language)
        for word, count in counts.items():
            if count > 1 and not self.knows(word) and word not in self._removed:
                self.add(spellings.get(word, word))
        known = self.lexicon.index
        pairs: dict[str, dict[str, int]] = defaultdict(dict)
        for (previous, word), count in common_pairs[: self._history.room_for_pairs]:
            if (previous in known or previous == START) and word in known:
                pairs[previous][word] = count
        self._history.count({word: n for word, n in counts.items() if word in known}, pairs)
        self._changed(counts)
        return counts.total()

    def _lower(self, word: str) -> str:
        return normalise(self._script.lower(word))

    def _sentence(self, text: str) -> list[str]:
        return sentence_so_far(text, self._base.language)

    def _current(self) -> NgramPrior:
        if self._prior is None or self._prior.lexicon is not self.lexicon:
            self._prior, self._last = NgramPrior(self.lexicon, self._history), None
        return self._prior

    def _changed(self, words: Iterable[str]) -> None:
        self._personal = self._last = None
        if self._prior:
            self._prior.refresh(words)

    def _may_offer(self, text: str) -> bool:
        words = itertools.chain.from_iterable(sentences_of(text, self._base.language))
        return not any(word in self._removed or self._base.is_offensive(word) for word in words)

    def _strangers(self, context: Context) -> Callable[[str], bool]:
        """A name is no stranger's once either person has used it."""
        texts, language = (context.text, context.partner), self._base.language
        used = {
            word for text in texts for words in last_sentences(text, language) for word in words
        }
        is_name, met = self._current().is_name, (used, self._history.counts, self._added)
        return lambda word: is_name(word) and not any(word in words for words in met)
