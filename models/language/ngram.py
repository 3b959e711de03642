"""The n-gram tables that ship with a language. tools/build_ngram.py makes them."""

import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.topology import Array
from .text import START

NAME, UNKNOWN = "<name>", "<unknown>"
LONGEST_HISTORY = 3
WORD_BITS = 16

Part = tuple[NDArray[np.integer], Array]
"""Some words, each once, and a probability to add to each."""


class Level(NamedTuple):
    """One order of an n-gram model: the words seen after every history of one length."""

    histories: NDArray[np.int64]
    """Sorted. Each packs its words' numbers, the latest in the highest bits."""
    sizes: NDArray[np.integer]
    backoffs: NDArray[np.floating]
    """The probability that each history leaves to the level below."""
    words: NDArray[np.integer]
    probabilities: NDArray[np.floating]


class NgramTable:
    """An interpolated Kneser-Ney model of one body of text, above its single words."""

    def __init__(self, levels: Sequence[Level]) -> None:
        self.levels = levels
        self._stops = [np.cumsum(level.sizes, dtype=np.int64) for level in levels]

    def after(self, history: Sequence[int]) -> tuple[float, list[Part]]:
        """The share that is left to single words, and a part for each level that matched."""
        found, key = [], 0
        for level, stops, word in zip(self.levels, self._stops, reversed(history), strict=False):
            key = key << WORD_BITS | word
            at = level.histories.searchsorted(key)
            if at == len(stops) or level.histories[at] != key:
                break
            span = slice(stops[at] - level.sizes[at], stops[at])
            found.append((level.words[span], level.probabilities[span], level.backoffs[at]))
        left, parts = 1.0, []
        for words, probabilities, backoff in reversed(found):
            parts.append((words, probabilities.astype(float) * left))
            left *= float(backoff)
        return left, parts


class Ngrams:
    """A mixture of n-gram tables, weighted by how much of the history each has seen."""

    def __init__(self, arrays: Mapping[str, np.ndarray]) -> None:
        self.words: list[str] = arrays["words"].tobytes().decode().split("\n")
        self.names = frozenset(arrays["names"].tobytes().decode().split())
        """Of people, places and brands. The tables know them only as `NAME`."""
        self.singles: Array = arrays["singles"].astype(float)
        """Each word's probability where no history helps."""
        self.weights: Array = arrays["weights"]
        """By table, and by the number of its levels that matched."""
        self.tables = [_table(arrays, str(at)) for at in range(len(self.weights))]
        self._replies = _table(arrays, "replies")
        self._numbers = {word: at for at, word in enumerate(self.words)}

    def numbers(self, words: Sequence[str]) -> list[int]:
        known = self._numbers
        return [known.get(w, known[NAME if w in self.names else UNKNOWN]) for w in words]

    def after(self, sentence: Sequence[str]) -> tuple[float, list[Part]]:
        """As `NgramTable.after`, for the words of a sentence so far."""
        history = self.numbers([START, *sentence][-LONGEST_HISTORY:])
        found = [table.after(history) for table in self.tables]
        weights = [self.weights[at, len(parts)] for at, (_, parts) in enumerate(found)]
        total, left, mixed = sum(weights), 0.0, []
        for weight, (table_left, parts) in zip(weights, found, strict=True):
            left += table_left * weight / total
            mixed += [(words, chances * (weight / total)) for words, chances in parts]
        return left, mixed

    def replying_to(self, sentence: Sequence[str]) -> tuple[float, list[Part]]:
        """The first word of a reply, by how the other person's last sentence began."""
        return self._replies.after(self.numbers(sentence[:LONGEST_HISTORY])[::-1])


def ngram_path(language: str) -> Path:
    return Path(__file__).with_name(f"ngram_{language}.npz")


@functools.cache
def shipped_ngrams(language: str) -> Ngrams | None:
    if not ngram_path(language).exists():
        return None
    with np.load(ngram_path(language)) as arrays:
        return Ngrams(arrays)


def _table(arrays: Mapping[str, np.ndarray], name: str) -> NgramTable:
    prefixes = [f"{name}.{length}." for length in range(LONGEST_HISTORY)]
    return NgramTable(
        [
            Level(*(arrays[prefix + field] for field in Level._fields))
            for prefix in prefixes
            if prefix + "words" in arrays
        ]
    )
