"""A language's words as they are written.

wordfreq folds case, ß and final sigma, and splits elisions. data/spellings puts them back.
It splits at hyphens too, and data/hyphenated.toml has the commonest of those words.
"""

import functools
import heapq
import itertools
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from operator import itemgetter

from . import english
from .script import DATA, script_for

_EXTRA_FREQUENCY = 2e-5
_EXTRA_FROM_SIZE = 10_000
_LATIN_WORD = re.compile(r"[a-zß-öø-ɏḀ-ỿ]+(?:'[a-zß-öø-ɏ]+)?")
_TRIPLE = re.compile(r"(.)\1\1")
_TRIPLE_FREQUENCY = 2e-5
"""A word with a letter three times running is a drawl, unless it is this common."""
_DEBRIS = ("http", "https", "html", "www")


def commonest(language: str, size: int) -> dict[str, float]:
    """With their frequencies, in that order."""
    script = script_for(language)
    pattern = re.compile(rf"[{script.letters}]+(?:['·\u200c][{script.letters}]+)*")
    chosen: dict[str, float] = {}
    for word, frequency in frequencies(language):
        if len(chosen) == size:
            break
        if language == "en":
            fits = (
                _LATIN_WORD.fullmatch(word) and not _TRIPLE.search(word) and english.is_word(word)
            )
        elif len(word) == 1:
            fits = word in script.one_letter or f"{word}'" in script.elided
        else:
            drawled = frequency < _TRIPLE_FREQUENCY and _TRIPLE.search(word)
            fits = pattern.fullmatch(word) and not drawled and word not in _DEBRIS
        if fits:
            chosen.setdefault(word, frequency)
    if size < _EXTRA_FROM_SIZE:
        return chosen
    floors = dict.fromkeys(map(script.lower, script.extra_words), _EXTRA_FREQUENCY)
    floors |= dict.fromkeys(english.CARE if language == "en" else (), english.CARE_FREQUENCY)
    chosen |= {word: max(chosen.get(word, 0), floors[word]) for word in sorted(floors)}
    chosen |= {script.lower(word): share for word, share in _hyphenated(language).items()}
    return dict(sorted(chosen.items(), key=itemgetter(1), reverse=True)[:size])


def frequencies(language: str) -> Iterator[tuple[str, float]]:
    """Of words in lower case, commonest first."""
    mended = _listed(language)[1]
    kept = (token for token in tokens(language) if token[0] not in mended)
    added = sorted(filter(itemgetter(1), mended.items()), key=itemgetter(1), reverse=True)
    return heapq.merge(kept, added, key=itemgetter(1), reverse=True) if mended else kept


def tokens(language: str) -> Iterator[tuple[str, float]]:
    """wordfreq's own, commonest first."""
    import wordfreq

    # Read afresh, since wordfreq's own cache would keep 300,000 words in memory.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("best")[language])
    has_final_sigma = "ς" in script_for(language).letters
    for band, words in enumerate(bands):
        if has_final_sigma:
            words = [re.sub(r"σ$", "ς", unicodedata.normalize("NFC", word)) for word in words]
        yield from zip(words, itertools.repeat(10 ** (-band / 100)))


def spellings(language: str) -> dict[str, str]:
    """For each word that is not written as it is listed: London, Garten, l'."""
    return _listed(language)[0]


def _hyphenated(language: str) -> dict[str, float]:
    """As they are written, with their frequencies."""
    bands = tomllib.loads((DATA / "hyphenated.toml").read_text("utf-8")).get(language, {})
    return {word: int(count) / 1e6 for count, words in bands.items() for word in words.split()}


@functools.lru_cache(maxsize=3)
def _listed(language: str) -> tuple[dict[str, str], dict[str, float]]:
    """A line is a spelling, then perhaps a frequency in a billion that replaces wordfreq's."""
    script, path = script_for(language), DATA / "spellings" / f"{language}.txt"
    lines = path.read_text("utf-8").splitlines() if path.is_file() else []
    written, mended = {}, {}
    for line in itertools.chain(lines, sorted(script.extra_words), _hyphenated(language)):
        spelling, _, count = line.partition("\t")
        if not spelling.startswith("#"):
            word = script.lower(spelling).removesuffix("'")
            written[word] = spelling
            if count:
                mended[word] = int(count) / 1e9
    return written, mended
