"""Keyboards: which letter is where."""

import hashlib
import itertools
import math
import statistics
import string
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from .display import Item, spacing_px
from .errors import YarbusError
from .screen import MAX_PX, Box

LAYOUTS = ("random", "qwerty", "alphabetical")
MAX_KEYS = 200

_ROWS = {
    "qwerty": (("qwertyuiop", 0.0), ("asdfghjkl", 0.5), ("zxcvbnm", 1.0)),
    "alphabetical": (("abcdefghi", 0.0), ("jklmnopqr", 0.0), ("stuvwxyz", 0.5)),
}
_SQUARE_LETTERS = string.ascii_lowercase[:25]  # the paper drops Z to get a square


@dataclass(frozen=True)
class Keyboard:
    """Keys in screen pixels, by their lower-case letter."""

    name: str
    keys: dict[str, Box]

    def __post_init__(self) -> None:
        if len(self.keys) > MAX_KEYS:
            raise YarbusError(f"A keyboard can have {MAX_KEYS} keys at most.")
        for letter, key in self.keys.items():
            if len(letter) != 1 or not all(abs(value) < MAX_PX for value in key):
                raise YarbusError(f"The key {letter[:20]!r} needs one letter and a place.")

    @cached_property
    def box(self) -> Box:
        """The smallest box around all the keys."""
        keys = self.keys.values()
        return Box.from_edges(
            min(key.left for key in keys),
            min(key.top for key in keys),
            max(key.right for key in keys),
            max(key.bottom for key in keys),
        )

    @cached_property
    def pitch_px(self) -> float:
        """The median distance from a key to its nearest neighbour."""
        return max(spacing_px(self.keys.values()) or self.box.width, 1 / MAX_PX)

    @cached_property
    def items(self) -> list[Item]:
        """The keys, in the order of their letters."""
        return [Item(key.x, key.y, letter) for letter, key in sorted(self.keys.items())]

    @cached_property
    def kind(self) -> str:
        """How much search it takes: `qwerty`, `ordered` (alphabetically, in any shape), `shuffled`.

        It goes by the keys' places, since other people's layouts have other names.
        """

        def apart_px(pairs: Iterable[tuple[str, str]]) -> float:
            keys = self.keys
            known = [math.dist(keys[a][:2], keys[b][:2]) for a, b in pairs if {a, b} <= keys.keys()]
            return statistics.median(known or [math.inf])

        orders = {"qwerty": "qwertyuiop asdfghjkl zxcvbnm", "ordered": string.ascii_lowercase}
        apart = {kind: apart_px(itertools.pairwise(order)) for kind, order in orders.items()}
        kind = min(apart, key=apart.__getitem__)
        by_chance_px = apart_px(itertools.combinations(self.keys, 2))
        return kind if self.name != "random" and apart[kind] < 0.6 * by_chance_px else "shuffled"

    def nearest(self, x: float, y: float) -> str:
        return min(self.keys, key=lambda letter: math.dist(self.keys[letter][:2], (x, y)))


def make_keyboard(layout: str, area: Box, seed: int = 0, shuffle: int = 0) -> Keyboard:
    """The largest keyboard with square keys that fits in `area`.

    `seed` and `shuffle` (a count of words or trials) fix the order of the `random` layout.
    """
    if layout not in LAYOUTS:
        raise YarbusError(f"There is no layout {layout!r}. Choose from {', '.join(LAYOUTS)}.")
    rows = _ROWS.get(layout) or _shuffled_rows(seed, shuffle)
    columns = max(len(letters) + indent for letters, indent in rows)
    pitch_px = min(area.width / columns, area.height / len(rows))
    board = Box(area.x, area.y, pitch_px * columns, pitch_px * len(rows))
    keys = {
        letter: board.cell(indent + column, row, columns, len(rows))
        for row, (letters, indent) in enumerate(rows)
        for column, letter in enumerate(letters)
    }
    return Keyboard(layout, dict(sorted(keys.items())))


def _shuffled_rows(seed: int, shuffle: int) -> tuple[tuple[str, float], ...]:
    # A hash, unlike a library's shuffle, gives old recordings the same keys in every release.
    def rank(letter: str) -> bytes:
        return hashlib.sha256(f"{seed}/{shuffle}/{letter}".encode()).digest()

    letters = "".join(sorted(_SQUARE_LETTERS, key=rank))
    return tuple((letters[start : start + 5], 0.0) for start in range(0, 25, 5))
