"""A researcher's own phrase set: a phrase on each line."""

import csv
import unicodedata
from pathlib import Path

from ....drivers.files.text import lines, read_text
from ....models.language.script import script_for
from ....stimuli.errors import YarbusError
from ...typing.demo import tidy

MAX_FILE_MB, MAX_PHRASE_LENGTH = 5, 100
_HEADINGS = {"phrase", "phrases", "sentence", "sentences", "text"}
_PADDING = ",;\t "
_PLAIN = str.maketrans("‘’\u200b\ufeff", "''  ")


def read_phrases(path: Path, language: str) -> tuple[str, ...]:
    """In lower case, each once. Blank lines, comments after # and a heading are passed over."""
    phrases: dict[str, None] = {}
    for number, line in enumerate(lines(read_text(path, MAX_FILE_MB), path), start=1):
        text = script_for(language).lower(_cell(line))
        if not text or text.startswith(("#", "sep=")) or (text in _HEADINGS and not phrases):
            continue
        try:
            phrases[_checked(text, language)] = None
        except YarbusError as error:
            raise YarbusError(f"Line {number} of {path}: {error}") from None
    if not phrases:
        raise YarbusError(f"{path} has no phrases. Put one on each line.")
    return tuple(phrases)


def _cell(line: str) -> str:
    """Without the quotes and empty cells that a spreadsheet adds."""
    text = unicodedata.normalize("NFC", line).translate(_PLAIN).strip().strip(_PADDING)
    is_quoted = text.startswith('"') and text.endswith('"') and len(text) <= csv.field_size_limit()
    cells = next(csv.reader([text])) if is_quoted else []
    return cells[0].strip() if len(cells) == 1 else text


def _checked(text: str, language: str) -> str:
    if "\t" in text:
        raise YarbusError("It has several columns. Keep only the phrases.")
    if len(text) > MAX_PHRASE_LENGTH:
        raise YarbusError(f"A phrase can have {MAX_PHRASE_LENGTH} characters at most.")
    if not any(map(str.isalpha, text)):
        raise YarbusError(f"{text!r} has no letters.")
    try:
        return tidy(text, language)
    except YarbusError as error:
        raise YarbusError(f"{error} Change it, or give --language.") from None
