"""Where spaces and capitals go. They look after themselves, by the language's rules."""

import re
from collections.abc import Iterator

from ...models.language.script import Script

_PIECE = re.compile(r"\n|\w+(?:[-.,:/@'’]\w+)*|\S")
_INITIALS = re.compile(r"(?:[^\W\d]\.){2,}")
_CLITIC = re.compile(r"['’](?:s|d|m|t|ll|re|ve)\b")
_NEAR = 400
"""Characters around the cursor that the rules look at."""


def pieces(text: str, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
    """Where each word, number, mark or line break begins and ends."""
    return (its.span() for its in _PIECE.finditer(text, start, len(text) if stop is None else stop))


def piece_before(text: str, at: int) -> tuple[int, int]:
    """The last piece that ends by `at`; an empty one if there is none."""
    at = len(text[:at].rstrip(" "))
    return max(pieces(text, max(0, at - _NEAR), at), default=(at, at))


def gap(script: Script, left: str, right: str) -> str:
    """What goes between two stretches of text: a space, or nothing."""
    left = left[-_NEAR:]
    if not left or not right or "\n" in (left[-1], right[0]):
        return ""
    in_quotes = left.rpartition("\n")[2].count('"') % 2
    opens = left[-1] in script.opening or (left[-1] == '"' and in_quotes)
    closes = right[0] in script.closing or (right[0] == '"' and in_quotes)
    elided = script.elides and left[-1] in "'’" and left[-2:-1].isalpha()
    joins = left[-1] in script.joining or right[0] in script.joining or _CLITIC.match(right)
    in_number = left[-1] in script.decimal + ":" and left[-2:-1].isdigit() and right[0].isdigit()
    return "" if opens or closes or elided or joins or in_number else " "


def begins_sentence(script: Script, left: str) -> bool:
    """Whether the word after `left` is the first of its sentence."""
    bare = left[-_NEAR:].rstrip(" \u00a0\u202f\"'’”“»«)]" + script.opening)
    if not bare or bare[-1] == "\n":
        return True
    last = script.lower(bare.split()[-1]).lstrip('"' + script.opening) if bare.split() else ""
    shortened = last in script.abbreviations or _INITIALS.fullmatch(last)
    return bare[-1] in script.sentence_ends and not shortened


def sentence_start(script: Script, text: str, at: int) -> int:
    """Where the sentence begins in which `at` lies."""
    floor = max(0, at - _NEAR)
    starts = (
        start
        for start, _ in reversed(list(pieces(text, floor, at + 1)))
        if not text[start - 1 : start].strip()
        and begins_sentence(script, text[max(0, start - _NEAR) : start])
    )
    return next(starts, floor)
