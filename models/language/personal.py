"""One person's language: words that they added or removed, and what they tend to write."""

import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from .lexicon import Lexicon, normalise

MAX_ADDED = 20_000
MAX_PAIRS = 50_000
WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")

_MAX_WORD_LETTERS = 60
_ADDED_PRIOR = 2e-5
_LANGUAGE_WEIGHT = 2000
"""The language's frequencies count for as much as this many of the person's own words."""
_MOST_OWN = 0.7
_PAIR_WEIGHT = 20
_MOST_PAIRED = 0.6


@dataclass(frozen=True)
class PersonalWords:
    added: tuple[str, ...] = ()
    """As they are spelled, capitals included."""
    removed: tuple[str, ...] = ()
    counts: dict[str, int] = field(default_factory=dict[str, int])
    pairs: dict[str, dict[str, int]] = field(default_factory=dict[str, dict[str, int]])

    def __post_init__(self) -> None:
        for word in self.added:
            if len(word) > _MAX_WORD_LETTERS or not WORD.fullmatch(word):
                raise YarbusError(f"{word[:30]!r} is not a word of letters and apostrophes.")
        tables = (self.counts, *self.pairs.values())
        if not all(0 < count < 1e12 for table in tables for count in table.values()):
            raise YarbusError("A word's count must be above 0.")


class Vocabulary:
    """A language's lexicon, as one person has changed it."""

    def __init__(self, base: Lexicon, personal: PersonalWords) -> None:
        self._base = base
        self._added = {normalise(word): word for word in personal.added}
        self._removed = set(personal.removed)
        self._counts = Counter(personal.counts)
        self._pairs: dict[str, Counter[str]] = defaultdict(Counter)
        self._pairs.update((word, Counter(after)) for word, after in personal.pairs.items())
        self._lexicon: Lexicon | None = None
        self._personal: PersonalWords | None = personal

    @property
    def personal(self) -> PersonalWords:
        """The same object until something changes."""
        if self._personal is None:
            pairs = {word: dict(after) for word, after in self._pairs.items() if after}
            added, removed = tuple(self._added.values()), tuple(sorted(self._removed))
            self._personal = PersonalWords(added, removed, dict(self._counts), pairs)
        return self._personal

    @property
    def lexicon(self) -> Lexicon:
        base = self._base
        if self._lexicon is None and (self._added or self._removed):
            priors = dict.fromkeys(self._added, _ADDED_PRIOR)
            priors = dict(zip(base.words, base.prior.tolist(), strict=True)) | priors
            kept = {word: prior for word, prior in priors.items() if word not in self._removed}
            self._lexicon = Lexicon(kept, kept.values(), base.language, base.name)
        return self._lexicon or base

    def prior(self, previous: str | None) -> Array:
        """For the word after `previous`: the language, then their own words, then their pairs."""
        prior = self._blend(self.lexicon.prior, self._counts, _LANGUAGE_WEIGHT, _MOST_OWN)
        after = self._pairs.get(previous or "", Counter())
        return self._blend(prior, after, _PAIR_WEIGHT, _MOST_PAIRED)

    def display(self, word: str) -> str:
        return self._added.get(word) or self._base.display(word)

    def learn(self, word: str, previous: str | None, times: int = 1) -> None:
        for table in (self._counts, *([self._pairs[previous]] if previous else [])):
            table[word] += times
            if table[word] <= 0:
                del table[word]
        self._personal = None

    def unlearn(self, word: str, previous: str | None) -> None:
        self.learn(word, previous, -1)

    def add(self, spelling: str) -> bool:
        """False if it is no word, or the dictionary is full."""
        word = normalise(spelling)
        fits = len(self._added) < MAX_ADDED and len(spelling) <= _MAX_WORD_LETTERS
        if not (fits and WORD.fullmatch(spelling)):
            return False
        self._removed.discard(word)
        if word not in self._base.index:
            self._added[word] = spelling
        self._lexicon = self._personal = None
        return True

    def remove(self, word: str) -> None:
        if self._added.pop(word, None) is None and word in self._base.index:
            self._removed.add(word)
        self._lexicon = self._personal = None

    def learn_text(self, text: str) -> int:
        """Learn from something they wrote. An unknown word joins if it comes twice."""
        sentences = [WORD.findall(sentence) for sentence in re.split(r"[.?!\n]", text)]
        spellings = {normalise(word): word for words in sentences for word in words}
        sentences = [[normalise(word) for word in words] for words in sentences]
        counts = Counter(word for words in sentences for word in words)
        known = self.lexicon.index
        for word, count in counts.items():
            if count > 1 and word not in known and word not in self._removed:
                self.add(spellings[word])
        known = self.lexicon.index
        self._counts.update({word: count for word, count in counts.items() if word in known})
        pairs = Counter(pair for words in sentences for pair in itertools.pairwise(words))
        room = max(0, MAX_PAIRS - sum(map(len, self._pairs.values())))
        for (previous, word), count in pairs.most_common(room):
            if previous in known and word in known:
                self._pairs[previous][word] += count
        self._personal = None
        return counts.total()

    def _blend(self, prior: Array, counts: Counter[str], weight: float, most: float) -> Array:
        index = self.lexicon.index
        known = {index[word]: count for word, count in counts.items() if word in index}
        if not known:
            return prior
        total = sum(known.values())
        share = min(most, total / (total + weight))
        blended = prior * (1 - share)
        blended[list(known)] += np.array(list(known.values())) * (share / total)
        return blended
