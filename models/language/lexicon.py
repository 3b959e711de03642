"""A list of words with their prior, and the keys that each one takes."""

import bisect
import functools
import hashlib
import math
import numbers
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Set
from importlib.metadata import version
from typing import Any, cast

import numpy as np

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from . import wordlist
from .script import LANGUAGES as LANGUAGES
from .script import script_for

MAX_WORDS = 1_000_000
MAX_LETTERS = 1000

_UNLISTED_FREQUENCY = 1e-8
_PLAIN = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "ı": "i", "đ": "d", "ð": "d"}
_PLAIN |= {"þ": "th", "ς": "σ", "'": "", "-": "", "·": "", "\u200c": ""}
_PLAIN |= {"ء": "", "ة": "ه", "ۃ": "ہ", "ە": "ه", "ي": "ی"}
_DOUBLE = re.compile(r"(.)(?=\1)")


def normalise(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip().replace("İ", "i").lower().replace("’", "'"))


def key_paths(words: Sequence[str], letters: Set[str]) -> list[str]:
    """The keys for each word; empty where `letters` cannot type it.

    Accents and apostrophes need no key, and one fixation serves a double letter.
    """
    text = "\n".join(words)
    plain = {}
    for character in set(text) - letters - {"\n"}:
        keys = _nearest(character, letters)
        plain[ord(character)] = keys if set(keys) <= letters else "\0"
    paths = _DOUBLE.sub("", text.translate(plain)).split("\n")
    return ["" if "\0" in path else path for path in paths]


def _nearest(character: str, letters: Set[str]) -> str:
    """A letter with two accents takes the key that has one of them, as Vietnamese ộ takes ô."""
    base, *accents = unicodedata.normalize("NFD", character)
    partly = (unicodedata.normalize("NFC", base + accent) for accent in accents)
    return next((letter for letter in partly if letter in letters), None) or _plain(character)


def _plain(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character)
    return "".join(_PLAIN.get(part, part) for part in parts if not unicodedata.combining(part))


def _unmarked(text: str) -> str:
    return text.translate({ord(character): _plain(character) for character in set(text)})


def _words_and_counts(words: object, counts: object) -> tuple[list[str], list[float] | None]:
    if (columns := getattr(words, "columns", None)) is not None:
        own = {str(name).strip().lower(): cast(Any, words)[name] for name in columns}
        if "word" not in own:
            raise YarbusError("A frame of words needs a column word, and may have count.")
        words = list(own["word"])
        counts = list(own["count"]) if counts is None and "count" in own else counts
    named = arguments.by_name(words) or {}
    if named and all(isinstance(count, numbers.Number) for count in named.values()):
        words, counts = named.keys(), named.values() if counts is None else counts
    listed = [
        arguments.of_type(word, str, "A word") for word in arguments.listed(words, "The words")
    ]
    if counts is None:
        return listed, None
    if by_word := arguments.by_name(counts):
        if lacking := next((word for word in listed if word not in by_word), None):
            raise YarbusError(f"There is no count for {lacking[:30]!r}.")
        counts = [by_word.get(word) for word in listed]
    found = [
        count if type(count) is float else arguments.number(count, "A count")
        for count in arguments.listed(counts, "The counts")
    ]
    if len(found) != len(listed):
        raise YarbusError(f"There are {len(listed):,} words, but {len(found):,} counts.")
    return listed, found


@functools.lru_cache(maxsize=2)
def _commonest(language: str, size: int) -> "Lexicon":
    chosen = wordlist.commonest(language, size)
    name = f"wordfreq {version('wordfreq')} {language} {len(chosen)}"
    return Lexicon(list(chosen), chosen.values(), language, name)


class Lexicon:
    """Words in lower case, each once, with a prior that sums to 1."""

    def __init__(
        self,
        words: Iterable[str] | Mapping[str, float],
        counts: Iterable[float] | Mapping[str, float] | None = None,
        language: str = "en",
        name: str = "custom",
    ) -> None:
        """Without counts, words are as frequent as they are in `language`."""
        arguments.of_type(language, str, "language")
        words, counts = _words_and_counts(words, counts)
        lower = script_for(language).lower if language in LANGUAGES else str
        listed = [normalise(lower(word)) for word in words]
        if not 0 < len(listed) <= MAX_WORDS:
            raise YarbusError(f"A lexicon needs 1 to {MAX_WORDS:,} words, not {len(listed):,}.")
        if counts is None:
            frequencies, listed = dict(wordlist.frequencies(language)), [*dict.fromkeys(listed)]
            counts = [frequencies.get(word, _UNLISTED_FREQUENCY) for word in listed]
        totals: dict[str, float] = {}
        for word, count in zip(listed, counts, strict=True):
            if not 0 < len(word) <= MAX_LETTERS or "\n" in word:
                raise YarbusError(f"A word needs 1 to {MAX_LETTERS} letters, not {word[:30]!r}.")
            if not 0 <= count < 1e18:
                raise YarbusError(f"The count of {word!r} must be 0 or more, not {count}.")
            totals[word] = totals.get(word, 0) + count
        self.words = tuple(totals)
        self.language = language
        self.name = name
        prior = np.fromiter(totals.values(), float, len(totals))
        # A word that was listed with a count of 0 is rare, not impossible.
        prior[prior == 0] = prior[prior > 0].min(initial=1) / 2
        self.prior: Array = prior / math.fsum(prior)

    @staticmethod
    def for_language(language: str = "en", size: int | None = None) -> "Lexicon":
        """The `size` commonest words, from wordfreq: 50,000 or, if it inflects much, 100,000."""
        usual = script_for(arguments.of_type(language, str, "language")).size
        return _commonest(language, usual if size is None else arguments.whole(size, "size", 1))

    def uniform(self) -> "Lexicon":
        """The same words, all equally likely."""
        return Lexicon(self.words, [1] * len(self.words), self.language, f"{self.name}, uniform")

    def changed(self, added: Mapping[str, float], removed: Set[str]) -> "Lexicon":
        """With some words more and some fewer. It is quick, as it checks no word again."""
        priors = dict(zip(self.words, self.prior.tolist(), strict=True)) | dict(added)
        for word in removed:
            priors.pop(word, None)
        lexicon = Lexicon(list(priors)[:1], [1], self.language, self.name)
        lexicon.words = tuple(priors)
        lexicon.prior = np.fromiter(priors.values(), float) / math.fsum(priors.values())
        return lexicon

    def starting_with(self, prefix: str) -> list[int]:
        """Where those words are. Accents and apostrophes may be left out of `prefix`."""
        prefix = normalise(prefix)
        plain, (spellings, places) = _unmarked(prefix), self._alphabetical
        span = slice(*(bisect.bisect_left(spellings, plain + end) for end in ("", "\U0010ffff")))
        return [at for at in places[span] if plain == prefix or self.words[at].startswith(prefix)]

    def one_letter_words(self, key: str, letters: Set[str]) -> list[str]:
        """Those that one fixation at `key` stands for, commonest first."""
        words = self._one_letter
        return [
            word
            for word, path in zip(words, key_paths(words, letters), strict=False)
            if path == key
        ]

    def display(self, word: str) -> str:
        """As it is written inside a sentence."""
        return wordlist.spellings(self.language).get(word, word)

    def is_offensive(self, word: str) -> bool:
        """Such words can be typed, but are never offered as completions."""
        pattern = script_for(self.language).offensive
        return bool(re.fullmatch(pattern, word.removesuffix("'s")))

    @functools.cached_property
    def index(self) -> Mapping[str, int]:
        return {word: at for at, word in enumerate(self.words)}

    @functools.cached_property
    def _one_letter(self) -> list[str]:
        return [word for word in self.words if len(word) == 1]

    @functools.cached_property
    def _alphabetical(self) -> tuple[list[str], list[int]]:
        spellings = _unmarked("\n".join(self.words)).split("\n")
        places = sorted(range(len(spellings)), key=spellings.__getitem__)
        return [spellings[at] for at in places], places

    @functools.cached_property
    def digest(self) -> str:
        """Changes with any word or, beyond rounding, any frequency."""
        listed = "\n".join(self.words).encode() + self.prior.astype("<f4").tobytes()
        return hashlib.sha256(listed).hexdigest()[:16]
