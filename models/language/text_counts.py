"""Counts the words and word pairs of a long text, to learn a person's language from it."""

import functools
import itertools
from collections import Counter
from typing import NamedTuple

from .history import MAX_PAIRS
from .lexicon import normalise
from .script import script_for
from .text import START, spelled_sentences


class TextCounts(NamedTuple):
    """How often each word and each pair of words occurs in a text."""

    words: Counter[str]
    pairs: list[tuple[tuple[str, str], int]]
    """The commonest first."""
    spellings: dict[str, str]
    """How each word is written inside a sentence, capitals included."""


@functools.lru_cache(maxsize=1)
def count_text(text: str, language: str) -> TextCounts:
    """It takes seconds for a book, so a live session calls it ahead, on another thread."""
    script = script_for(language)
    lower = functools.cache(lambda word: normalise(script.lower(word)))
    words, pairs, spellings = Counter[str](), Counter[tuple[str, str]](), dict[str, str]()
    for spelled in spelled_sentences(text, language):
        sentence = [lower(word) for word in spelled]
        # A first word's capital is the sentence's, so only later words show how one is written.
        spellings.update(zip(sentence[1:], spelled[1:], strict=True))
        words.update(sentence)
        pairs.update(itertools.pairwise([START, *sentence]))
    return TextCounts(words, pairs.most_common(MAX_PAIRS), spellings)
