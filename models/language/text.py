"""Splits text into sentences and words, by a language's rules, for the language models."""

import functools

import regex

from .lexicon import normalise
from .script import script_for

_LETTERS = r"[\p{L}\p{Nl}\p{No}][\p{L}\p{Nl}\p{No}\p{M}]*"
WORD = regex.compile(rf"{_LETTERS}(?:['’·\u200c]{_LETTERS})*")
START = ""
"""Stands before a sentence's first word."""

_CONTEXT_CHARACTERS = 1000
"""Only the end of a longer text counts."""

_TOKEN = regex.compile(rf"{WORD.pattern}|\d+")


def sentences_of(text: str, language: str) -> list[list[str]]:
    """The last is the one under way, and is empty after a full stop."""
    return spelled_sentences(normalise(f"_{script_for(language).lower(text)}_"), language)


def spelled_sentences(text: str, language: str) -> list[list[str]]:
    """As `sentences_of`, with the capitals kept."""
    return [_TOKEN.findall(part) for part in _sentence_end(language).split(text)]


def last_sentences(text: str, language: str) -> list[list[str]]:
    return sentences_of(text[-_CONTEXT_CHARACTERS:], language)


def sentence_so_far(text: str, language: str) -> list[str]:
    return last_sentences(text, language)[-1]


def after_words(text: str, count: int) -> str:
    """What follows the first `count` words of `text`, from the next word on."""
    starts = [match.start() for match in _TOKEN.finditer(text)]
    return text[starts[count] :] if count < len(starts) else ""


@functools.cache
def _sentence_end(language: str) -> regex.Pattern[str]:
    script = script_for(language)
    shortened = [*map(regex.escape, sorted(script.abbreviations)), r"(?:\p{L}\.){2}"]
    marks = script.sentence_ends.replace(".", "")
    stop = rf"\.(?<!\b(?:{'|'.join(shortened)}))(?!\d|\p{{L}}\.)"
    return regex.compile(rf"[{marks}\n]|{stop}", regex.IGNORECASE)
