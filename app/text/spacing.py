"""Where spaces and capitals go. They look after themselves, by the language's rules."""

from collections.abc import Iterator

import regex

from ...models.language.script import NO_BREAK_SPACES, Script

_PIECE = regex.compile(r"\n|\w+(?:[-.,:/@'’·]\w+)*|(?=\S)\X|[\u00a0\u202f]")
_INITIALS = regex.compile(r"(?:\p{L}\.)+")
_ORDINAL = regex.compile(r"\d\d?\.")
_FIRST = regex.compile(r"['’]?\p{L}+")
_ELIDED = regex.compile(r"(\p{L}+)['’]$")
_BEFORE_NUMBER = ("£", "$", "€", "#")
_ANY_QUOTES = ('""', "''", "“”", "«»")
_NEAR = 400
"""Characters around the cursor that the rules look at."""


def pieces(text: str, start: int = 0, stop: int | None = None) -> Iterator[tuple[int, int]]:
    """Where each word, number, mark or line break begins and ends."""
    return map(regex.Match.span, _PIECE.finditer(text, start, len(text) if stop is None else stop))


def piece_before(text: str, at: int) -> tuple[int, int]:
    """The last piece that ends by `at`; an empty one if there is none."""
    at = len(text[:at].rstrip(" "))
    return max(pieces(text, max(0, at - _NEAR), at), default=(at, at))


def gap(script: Script, left: str, right: str) -> str:
    """What goes between two stretches of text: a space, or nothing."""
    left = left[-_NEAR:]
    if not left or not right or "\n" in (left[-1], right[0]):
        return ""
    last, first, awaited = left[-1], right[0], _open_quotes(script, left)
    opens = last in script.opening or (bool(awaited) and awaited[-1][0] == len(left) - 1)
    closes = first in script.closing or (bool(awaited) and awaited[-1][1] == first)
    if last in script.joining or first in script.joining or _runs_on(script, left, right):
        return ""
    if opens or closes:
        apart = (last if opens else first) in script.spaced
        return " " if apart and not (last in "?!" and first in "?!") else ""
    return " "


def begins_sentence(script: Script, left: str) -> bool:
    """Whether the word after `left` is the first of its sentence."""
    quotes = "".join((*script.quotes, *_ANY_QUOTES))
    bare = left[-_NEAR:].rstrip(f" {NO_BREAK_SPACES})]{quotes}{script.opening}")
    if not bare.strip() or bare[-1] == "\n":
        return True
    last = bare.split()[-1].lstrip(quotes + script.opening)
    shortened = script.lower(last) in script.abbreviations or _is_initials(script, last)
    ordinal = script.ordinals and _ORDINAL.fullmatch(last)
    return bare[-1] in script.sentence_ends and not (shortened or ordinal)


def marks_at_hand(script: Script, left: str) -> str:
    """The three marks on the keyboard. Where questions open with ¿, it and ? share a control."""
    opener, left = script.question_opener, left[-_NEAR:]
    if not opener or left.rfind(opener) > max(map(left.rfind, "?\n")):
        return script.marks
    return script.marks.replace("?", opener)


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


def finished_sentences(script: Script, text: str, start: int, stop: int) -> Iterator[str]:
    """Each sentence whose final mark lies between `start` and `stop`."""
    for at in range(start, stop):
        is_mark = text[at] in script.sentence_ends and not text[at + 1 : at + 2].isalnum()
        if is_mark and begins_sentence(script, text[max(0, at - _NEAR) : at + 1]):
            yield text[sentence_start(script, text, at) : at + 1]


def _open_quotes(script: Script, left: str) -> list[tuple[int, str]]:
    """Where each quotation that is still open began, and the mark that would close it."""
    closers = {pair[0]: pair[1] for pair in (*_ANY_QUOTES, *script.quotes)}
    awaited: list[tuple[int, str]] = []
    for at in range(left.rfind("\n") + 1, len(left)):
        mark, after_word = left[at], left[at - 1 : at].isalnum()
        if after_word and left[at + 1 : at + 2].isalnum():
            continue  # an apostrophe, or no mark at all
        if awaited and mark == awaited[-1][1]:
            awaited.pop()
        elif mark in closers and not after_word:
            awaited.append((at, closers[mark]))
    return awaited


def _runs_on(script: Script, left: str, right: str) -> bool:
    """Whether `right` goes on with the word, number or abbreviation that `left` ends in."""
    last, first = left.rpartition(" ")[2], _FIRST.match(right)
    elided = _ELIDED.search(last)
    if right[0].isdigit():
        return last in _BEFORE_NUMBER or (
            last[-2:-1].isdigit() and last[-1] in f".:{script.decimal}"
        )
    return (
        (right[0] == ":" and last[-1:].isdigit())
        or bool(elided and f"{script.lower(elided[1])}'" in script.elided)
        or bool(first and first[0].replace("’", "'") in script.clitics)
        or bool(first and len(first[0]) == 1 and last[:-1].isalpha() and _is_initials(script, last))
    )


def _is_initials(script: Script, piece: str) -> bool:
    """Such as U.K. or, where that letter is no word, the start of p.m."""
    begun = len(piece) == 2 and piece.islower() and piece[0] not in script.one_letter
    return bool(_INITIALS.fullmatch(piece)) and (len(piece) > 2 or begun)
