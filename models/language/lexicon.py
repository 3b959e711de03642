"""A list of words with their prior, and the keys that each one takes."""

import bisect
import functools
import hashlib
import itertools
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from importlib.metadata import version
from operator import itemgetter

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from . import english

DEFAULT_SIZE = 50_000
MAX_WORDS = 1_000_000
MAX_LETTERS = 1000
LANGUAGES = (
    *("ca", "cs", "da", "de", "en", "es", "fi", "fil", "fr", "hu", "id", "is", "it", "lt"),
    *("lv", "ms", "nb", "nl", "pl", "pt", "ro", "sh", "sk", "sl", "sv", "tr", "vi"),
)

_UNLISTED_FREQUENCY = 1e-8
_PLAIN = {"ß": "ss", "æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "ı": "i", "đ": "d", "ð": "d"}
_PLAIN |= {"þ": "th", "'": "", "-": ""}
_LATIN_WORD = re.compile(r"[a-zß-öø-ɏḀ-ỿ]+(?:'[a-zß-öø-ɏ]+)?")
_TRIPLE = re.compile(r"(.)\1\1")
_DOUBLE = re.compile(r"(.)(?=\1)")


def normalise(word: str) -> str:
    return unicodedata.normalize("NFC", word.strip().lower().replace("’", "'"))


def key_paths(words: Sequence[str], letters: Set[str]) -> list[str]:
    """The keys for each word; empty where `letters` cannot type it.

    Accents and apostrophes need no key, and one look serves a double letter.
    """
    text = "\n".join(words)
    plain = {}
    for character in set(text) - letters - {"\n"}:
        keys = _plain(character)
        plain[ord(character)] = keys if set(keys) <= letters else "\0"
    paths = _DOUBLE.sub("", text.translate(plain)).split("\n")
    return ["" if "\0" in path else path for path in paths]


def _plain(character: str) -> str:
    parts = unicodedata.normalize("NFKD", character)
    return "".join(_PLAIN.get(part, part) for part in parts if not unicodedata.combining(part))


def _unmarked(text: str) -> str:
    return text.translate({ord(character): _plain(character) for character in set(text)})


class Lexicon:
    """Words in lower case, each once, with a prior that sums to 1."""

    def __init__(
        self,
        words: Iterable[str],
        counts: Iterable[float] | None = None,
        language: str = "en",
        name: str = "custom",
    ) -> None:
        """Without `counts`, words are as frequent as they are in `language`."""
        listed = [normalise(word) for word in words]
        if not 0 < len(listed) <= MAX_WORDS:
            raise YarbusError(f"A lexicon needs 1 to {MAX_WORDS:,} words, not {len(listed):,}.")
        if counts is None:
            frequencies, listed = dict(_frequencies(language)), list(dict.fromkeys(listed))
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
    @functools.lru_cache(maxsize=2)
    def for_language(language: str = "en", size: int = DEFAULT_SIZE) -> "Lexicon":
        """The `size` commonest words of a Latin-script language, from wordfreq."""
        chosen: dict[str, float] = {}
        for word, frequency in _frequencies(language):
            if len(chosen) == size:
                break
            if _is_word(word, language, frequency):
                chosen[word] = frequency
        if language == "en" and size >= 10_000:
            care = {w: max(chosen.get(w, 0), english.CARE_FREQUENCY) for w in sorted(english.CARE)}
            chosen = dict(sorted((chosen | care).items(), key=itemgetter(1), reverse=True)[:size])
        name = f"wordfreq {version('wordfreq')} {language} {len(chosen)}"
        return Lexicon(chosen, chosen.values(), language, name)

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

    def display(self, word: str) -> str:
        return english.display(word) if self.language == "en" else word

    def is_offensive(self, word: str) -> bool:
        """Such words can be typed, but are never offered as completions. English only."""
        return bool(english.OFFENSIVE.fullmatch(word.removesuffix("'s")))

    @functools.cached_property
    def index(self) -> Mapping[str, int]:
        return {word: at for at, word in enumerate(self.words)}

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


def _frequencies(language: str) -> Iterator[tuple[str, float]]:
    """Commonest first."""
    if language not in LANGUAGES:
        raise YarbusError(f"There is no language {language!r}. Choose from {', '.join(LANGUAGES)}.")
    import wordfreq

    # Read afresh, since wordfreq's own cache would keep 300,000 words in memory.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("best")[language])
    for band, words in enumerate(bands):
        yield from zip(words, itertools.repeat(10 ** (-band / 100)))


def _is_word(word: str, language: str, frequency: float) -> bool:
    if not _LATIN_WORD.fullmatch(word) or _TRIPLE.search(word):
        return False
    if language == "en":
        return english.is_word(word)
    return word not in ("http", "https", "html") and (len(word) > 1 or frequency > 1.5e-3)
