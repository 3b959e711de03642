"""Written text as the priors see it: sentences of words in lower case."""

import re

from .lexicon import normalise

WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)*")
START = ""
"""Stands before a sentence's first word."""

_CONTEXT_CHARACTERS = 1000
"""Only the end of a longer text counts."""

_TOKEN = re.compile(rf"{WORD.pattern}|\d+")
_SENTENCE_END = re.compile(r"[?!\n…]|\.(?<!\b[md]r\.)(?<!\bms\.)(?<!\bmrs\.)(?!\d)", re.IGNORECASE)


def sentences_of(text: str) -> list[list[str]]:
    """The last is the one under way, and is empty after a full stop."""
    return [_TOKEN.findall(part) for part in _SENTENCE_END.split(normalise(f"_{text}_"))]


def spelled_sentences(text: str) -> list[list[str]]:
    """As `sentences_of`, with the capitals kept."""
    return [_TOKEN.findall(part) for part in _SENTENCE_END.split(text)]


def last_sentences(text: str) -> list[list[str]]:
    return sentences_of(text[-_CONTEXT_CHARACTERS:])


def sentence_so_far(text: str) -> list[str]:
    return last_sentences(text)[-1]


def after_words(text: str, count: int) -> str:
    """What follows the first `count` words of `text`, from the next word on."""
    starts = [match.start() for match in _TOKEN.finditer(text)]
    return text[starts[count] :] if count < len(starts) else ""
