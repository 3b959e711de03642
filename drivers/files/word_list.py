"""A lexicon file: a word on each line, optionally followed by a count."""

import logging
import re
from pathlib import Path
from typing import NamedTuple

from ...stimuli.errors import YarbusError
from .numbers import decimal_marks, parse_number
from .text import lines, read_text

MAX_WORD_LIST_MB = 50
MAX_LETTERS_IN_ALL = 8_000_000
_MAX_LINES = 1_000_100

_ENTRY = re.compile(r"""(?P<word>[^\s,;|"]+)(?:[\s,;|"]+(?P<rest>.*))?""")
_TWO_WAYS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_HEADINGS = {"word", "words", "term", "token", "lemma"}
_log = logging.getLogger(__name__)


class WordList(NamedTuple):
    """The words of a lexicon file, with their counts if it has any."""

    words: list[str]
    counts: list[float] | None


def read_word_list(path: Path) -> WordList:
    entries: list[tuple[int, str, str]] = []
    for number, line in enumerate(lines(read_text(path, MAX_WORD_LIST_MB), path), start=1):
        match = _ENTRY.fullmatch(line.strip(' \t\xa0,;|"'))
        if match and not match["word"].lower().startswith(("#", "sep=")):
            entries.append((number, match["word"], match["rest"] or ""))
        if len(entries) > _MAX_LINES:
            raise YarbusError(f"{path} has over 1,000,000 words. Shorten it.")
    counted = sum(rest[:1].isdigit() for _, _, rest in entries) >= len(entries) / 2
    start = _first_entry(entries, counted)
    for number, word, rest in entries[:start]:
        if word.lower() not in _HEADINGS:
            _log.warning(
                "Line %d of %s is taken for a title: %r.", number, path, f"{word} {rest}"[:40]
            )
    entries = entries[start:]
    if not any(letter.isalpha() for _, word, _ in entries for letter in word):
        raise YarbusError(f"{path} has no words. Put one on each line.")
    marks, counts = decimal_marks(rest for _, _, rest in entries), list[float]()
    if sum(len(word) for _, word, _ in entries) > MAX_LETTERS_IN_ALL:
        raise YarbusError(f"{path} has over {MAX_LETTERS_IN_ALL:,} letters in all. Shorten it.")
    for number, word, rest in entries:
        where = f"Line {number} of {path}"
        if bool(rest) != counted:
            fault = "has no count, as the others do" if counted else "holds more than one word"
            raise YarbusError(f"{where} {fault}: {f'{word} {rest}'.strip()[:40]!r}.")
        if len(marks) != 1 and _TWO_WAYS.fullmatch(rest):
            fault = "could have a decimal or a thousands mark; save it without grouping"
            raise YarbusError(f"{where}: the count {rest!r} {fault}.")
        try:
            counts.append(parse_number(rest, marks))
        except ValueError as fault:
            raise YarbusError(f"{where}: the count {rest[:40]!r} {fault}.") from None
    return WordList([word for _, word, _ in entries], counts if counted else None)


def _first_entry(entries: list[tuple[int, str, str]], counted: bool) -> int:
    """Past any title and heading."""
    for at, (_, _, rest) in enumerate(entries[:10]):
        if bool(re.fullmatch(r"\d[\d\s.,'’eE+-]*", rest)) if counted else not rest:
            word = entries[at][1]
            # A lone "word" may well be meant; "Word" above lower-case words is a heading.
            heading = not counted and word.lower() in _HEADINGS and not word.islower()
            return at + (heading and all(entry[1].islower() for entry in entries[at + 1 : at + 5]))
    return 0
