"""Which keyboards there are. Each is a JSON file, here or in a folder of the person's own."""

import hashlib
import json
import math
import string
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from ..errors import YarbusError

ENGLISH = string.ascii_lowercase
MAX_KEYS = 200
_MAX_BYTES = 2**16
_GROUPS = (4, 2)

Row = tuple[tuple[str, ...], float]
"""The letters on each key, and how far the row is indented, in keys."""


@dataclass(frozen=True)
class Layout:
    """An arrangement of letters on keys, before it is given a size on the screen."""

    title: str
    rows: tuple[str, ...] = ()
    """Each row's letters, from the left."""
    indents: tuple[float, ...] = ()
    order: Literal["rows", "alphabetical", "shuffled", "grouped"] = "rows"
    """All but `rows` are made from the language's alphabet."""

    def __post_init__(self) -> None:
        letters = "".join(self.rows)
        if self.order == "rows" and not (1 < len(letters) <= MAX_KEYS and all(self.rows)):
            raise YarbusError(f"its rows need 2 to {MAX_KEYS} letters")
        if len(set(letters)) < len(letters) or letters != letters.lower() or " " in letters:
            raise YarbusError("each letter must come once, in lower case, with no spaces")
        if len(self.indents) not in (0, len(self.rows)) or not all(
            0 <= indent <= 20 for indent in self.indents
        ):
            raise YarbusError("it needs an indent of 0 to 20 keys for each row, or none")

    @property
    def is_shuffled(self) -> bool:
        return self.order == "shuffled"

    @property
    def is_large(self) -> bool:
        """Letters share keys, and the controls are few."""
        return self.order == "grouped"

    def arrange(self, alphabet: str, seed: int = 0, shuffle: int = 0) -> list[Row]:
        match self.order:
            case "alphabetical":
                columns = math.ceil(len(alphabet) / (3 + (len(alphabet) > 33)))
                return _as_read(_wrapped(alphabet, columns), alphabet)
            case "shuffled":
                return _shuffled(alphabet, seed, shuffle)
            case "grouped":
                return _as_read(_grouped(alphabet), alphabet)
        indents = self.indents or [at / 2 for at in range(len(self.rows))]
        return [(tuple(row), indent) for row, indent in zip(self.rows, indents, strict=True)]


LAYOUTS: dict[str, Layout] = {}


def add_layouts(folder: Path) -> list[str]:
    """Make the layouts in `folder` known by their files' names. Returns what was wrong."""
    problems = []
    for path in sorted(folder.glob("*.json")):
        try:
            if path.stat().st_size > _MAX_BYTES:
                raise YarbusError(f"it is over {_MAX_BYTES >> 10} kB")
            layout = msgspec.convert(json.loads(path.read_bytes()), Layout)
            if LAYOUTS.setdefault(path.stem.lower(), layout) != layout:
                raise YarbusError("another layout has its name")
        except (ValueError, OSError, msgspec.ValidationError, RecursionError) as error:
            problems.append(f"The layout {path.name} is not used: {error}.")
    return problems


def _wrapped(letters: str, columns: int) -> list[Row]:
    rows = [letters[start : start + columns] for start in range(0, len(letters), columns)]
    return [(tuple(row), (columns - len(row)) / 2) for row in rows]


def _as_read(rows: list[Row], alphabet: str) -> list[Row]:
    """An alphabet that is read from the right begins there."""
    if unicodedata.bidirectional(alphabet[0]) in ("R", "AL"):
        return [(row[::-1], indent) for row, indent in rows]
    return rows


def _shuffled(alphabet: str, seed: int, shuffle: int) -> list[Row]:
    # A hash, unlike a library's shuffle, gives old recordings the same keys in every release.
    def rank(letter: str) -> bytes:
        return hashlib.sha256(f"{seed}/{shuffle}/{letter}".encode()).digest()

    letters = alphabet[:25] if alphabet == ENGLISH else alphabet  # the paper drops Z
    return _wrapped("".join(sorted(letters, key=rank)), math.ceil(math.sqrt(len(letters))))


def _grouped(alphabet: str) -> list[Row]:
    columns, rows = _GROUPS
    edges = [len(alphabet) * at // (columns * rows) for at in range(columns * rows + 1)]
    keys = tuple(alphabet[edges[at] : edges[at + 1]] for at in range(columns * rows))
    return [(keys[row * columns : (row + 1) * columns], 0.0) for row in range(rows)]


add_layouts(Path(__file__).parent)
