"""A researcher's own phrase set: a phrase on each line, or a table with a column of them."""

import csv
import logging
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from ....drivers.files.text import lines, read_text
from ....models.language.script import Script, script_for
from ....stimuli.errors import YarbusError
from ...typing.demo import tidy

MAX_FILE_MB, MAX_PHRASE_LENGTH = 5, 100
_HEADINGS = {"phrase", "phrases", "sentence", "sentences", "text"}
_MOST_TITLE_LINES = 5
_SEPARATORS = ",;\t"
_PLAIN = str.maketrans("‘’\u200b\ufeff\u00a0\u202f", "''    ")
_SEVERAL_CELLS = re.compile(r'\t|^\d+[,;][^\d ]|"[,;][^ ]')
_log = logging.getLogger(__name__)


class _Heading(NamedTuple):
    """The line above the phrases, counted from 1, and their column if there are others."""

    line: int = 0
    separator: str = ""
    column: int = 0
    width: int = 1


def read_phrases(path: Path, language: str) -> tuple[str, ...]:
    """In lower case, each once. Blank lines, comments after # and a heading are passed over."""
    rows = list(lines(unicodedata.normalize("NFC", read_text(path, MAX_FILE_MB)), path))
    heading = _heading(rows)
    if any(map(_has_content, rows[: max(0, heading.line - 1)])):
        _log.warning("What is above line %d of %s is taken for a title.", heading.line, path)
    phrases: dict[str, None] = {}
    for number, row in enumerate(rows[heading.line :], start=heading.line + 1):
        try:
            if _has_content(row) and (text := _cell(row.translate(_PLAIN), heading)):
                phrases[_checked(text, script_for(language))] = None
        except YarbusError as error:
            raise YarbusError(f"Line {number} of {path}: {error}") from None
    if not phrases:
        raise YarbusError(f"{path} has no phrases. Put one on each line.")
    return tuple(phrases)


def _has_content(row: str) -> bool:
    text = row.strip(_SEPARATORS + ' "').lower()
    return bool(text) and not text.startswith(("#", "sep="))


def _heading(rows: list[str]) -> _Heading:
    for number, row in enumerate(rows[: _MOST_TITLE_LINES + 1], start=1):
        if row.translate(_PLAIN).strip(_SEPARATORS + ' "').lower() in _HEADINGS:
            return _Heading(number)
        for separator in _SEPARATORS:
            cells = [cell.strip(' "') for cell in row.lower().split(separator)]
            named = [at for at, cell in enumerate(cells) if cell in _HEADINGS]
            if not (named and _has_content(row)):
                continue
            # In a phrase too a space follows the comma, but not every phrase has a comma.
            below = [separator in other for other in rows[number:] if _has_content(other)]
            if f"{separator} " not in row or (below and all(below)):
                return _Heading(number, separator, named[0], len(cells))
    return _Heading()


def _cell(row: str, heading: _Heading) -> str:
    """The phrase, without the quotes and other cells that a spreadsheet adds."""
    if row.count('"') % 2:
        raise YarbusError("A quotation mark is not closed. Keep each phrase on one line.")
    if heading.separator:
        cells = next(csv.reader([row], delimiter=heading.separator, skipinitialspace=True))
        if "".join(cells[heading.width :]).strip():
            raise YarbusError("It has more cells than headings. Put the phrase in quotation marks.")
        return "".join(cells[heading.column : heading.column + 1]).strip()
    text = row.strip().strip(_SEPARATORS + " ")
    if _SEVERAL_CELLS.search(text):
        raise YarbusError("It has several columns. Head the right one “phrase”.")
    cells = next(csv.reader([text])) if text.startswith('"') and text.endswith('"') else []
    return cells[0].strip() if len(cells) == 1 else text


def _checked(text: str, script: Script) -> str:
    if len(text) > MAX_PHRASE_LENGTH:
        raise YarbusError(f"A phrase can have {MAX_PHRASE_LENGTH} characters at most.")
    if not any(map(str.isalpha, text)):
        raise YarbusError(f"{text!r} has no letters.")
    # The keyboard sets some marks apart, as French ?, and that must not be scored as an error.
    for mark in script.spaced:
        apart = re.escape(mark)
        text = re.sub(rf"(?<=[^\W\d])(?={apart})|(?<={apart})(?=[^\W\d])", " ", text)
    try:
        return tidy(script.lower(text), script.language)
    except YarbusError as error:
        raise YarbusError(f"{error} Change it, or give --language.") from None
