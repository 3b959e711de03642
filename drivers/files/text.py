"""A user's file as text: UTF-8, or what its byte-order mark says. Nothing is guessed."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from ...stimuli.errors import YarbusError

MAX_FILE_MB = 100
"""For a file that is held whole."""
MAX_LINE = 100_000

_PIECE = 2**19
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|$)")
# UTF-32 comes first, since its little-endian mark begins with that of UTF-16.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32",
    codecs.BOM_UTF32_BE: "utf_32",
    codecs.BOM_UTF16_LE: "utf_16",
    codecs.BOM_UTF16_BE: "utf_16",
    "\ufeff".encode("gb18030"): "gb18030",
}
_BINARY = {
    ".edf": "Convert it to ASC with edf2asc",
    ".hdf5": "Save its table of eye samples as CSV",
    ".idf": "Convert it to text with IDF Converter",
}


def pieces(path: Path, errors: str = "replace", longest: int = MAX_LINE) -> Iterator[str]:
    """The text, some whole lines at a time. By default a stray byte spoils only its own cell."""
    if path.exists() and not path.is_file():
        raise YarbusError(f"{path} is not a file.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            encoding = _encoding(file.peek(4))
            text = io.TextIOWrapper(file, encoding, errors)
            while piece := text.read(_PIECE):
                rest = text.readline(longest + 1)
                if "\0" in piece:
                    advice = _BINARY.get(path.suffix.lower(), "Save it as text (CSV, UTF-8)")
                    raise YarbusError(f"{path} is not a text file. {advice}.")
                if len(rest) > longest:
                    raise YarbusError(f"A line of {path} is over {longest:,} characters long.")
                yield piece.removeprefix("\ufeff") + rest
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise YarbusError(f"{path} is not a whole gzip file: {error}.") from None
    except UnicodeError:
        raise YarbusError(f"{path} is not text in UTF-8. Save it again as UTF-8.") from None


def in_pieces(text: str) -> Iterator[str]:
    """As `pieces` gives a file."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _encoding(start: bytes) -> str:
    return next((name for mark, name in _MARKS.items() if start.startswith(mark)), "utf_8")


def read_text(path: Path, limit_mb: int = MAX_FILE_MB, errors: str = "strict") -> str:
    parts, size = [], path.stat().st_size
    too_big = YarbusError(f"{path} holds over {limit_mb} MB. Split it.")
    if size > limit_mb * 2**20:
        raise too_big
    size = 0
    for piece in pieces(path, errors, limit_mb * 2**20):
        parts.append(piece)
        if (size := size + len(piece)) > limit_mb * 2**20:
            raise too_big
    return "".join(parts)


def lines(text: str, origin: Path) -> Iterator[str]:
    for number, match in enumerate(_LINE.finditer(text), start=1):
        if match.end() - match.start() > MAX_LINE:
            raise YarbusError(f"Line {number} of {origin} is over {MAX_LINE:,} characters long.")
        yield match[1]
