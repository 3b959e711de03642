"""A user's file as text."""

import gzip
import math
import re
import zlib
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

from ...stimuli.errors import YarbusError

MAX_FILE_MB = 400
MAX_LINE = 100_000

_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
_LINE = re.compile(r"([^\r\n]*)(?:\r*\n|\r|$)")


def read_text(path: Path, limit_mb: int = MAX_FILE_MB) -> str:
    if path.exists() and not path.is_file():
        raise YarbusError(f"{path} is not a file.")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            file.seek(limit_mb * 2**20)
            if file.read(1):
                raise YarbusError(f"{path} holds over {limit_mb} MB. Split it.")
            file.seek(0)
            data = file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise YarbusError(f"{path} is not a whole gzip file: {error}.") from None
    # The first that fits: by its looks alone, a short UTF-8 file can pass for Windows-1252.
    matches = from_bytes(data, threshold=math.inf, cp_isolation=_ENCODINGS)
    match = min(matches, key=lambda its: _ENCODINGS.index(its.encoding), default=None)
    if match is None or "\0" in str(match):
        raise YarbusError(f"{path} is not a text file. Save or export it as text (CSV, UTF-8).")
    return str(match).removeprefix("\ufeff")


def lines(text: str, origin: Path) -> Iterator[str]:
    for number, match in enumerate(_LINE.finditer(text), start=1):
        if match.end() - match.start() > MAX_LINE:
            raise YarbusError(f"Line {number} of {origin} is over {MAX_LINE:,} characters long.")
        yield match[1]
