"""Keyboards: which letter is where."""

import itertools
import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from . import arguments
from .display import Item, spacing_px
from .errors import YarbusError
from .layouts import ENGLISH, LAYOUTS, MAX_KEYS
from .screen import MAX_PX, Box


@dataclass(frozen=True)
class Keyboard:
    """Keys in screen pixels, by their lower-case letter. Letters may share a key."""

    name: str
    keys: dict[str, Box]

    def __post_init__(self) -> None:
        arguments.of_type(self.name, str, "A keyboard's name")
        keys = arguments.by_name(self.keys)
        if keys is None or len(keys) > MAX_KEYS:
            raise YarbusError(f"A keyboard takes a Box by each letter, and {MAX_KEYS} at most.")
        for letter, key in keys.items():
            arguments.of_type(letter, str, "A key's letter")
            keys[letter] = key = arguments.box(key, f"The key {letter[:20]!r}")
            if len(letter) != 1 or not all(abs(value) < MAX_PX for value in key):
                raise YarbusError(f"The key {letter[:20]!r} needs one letter and a place.")
        object.__setattr__(self, "keys", keys)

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
    def groups(self) -> dict[Box, str]:
        """The letters on each key."""
        groups: dict[Box, str] = {}
        for letter, key in self.keys.items():
            groups[key] = groups.get(key, "") + letter
        return groups

    @cached_property
    def is_shuffled(self) -> bool:
        """Its letters have to be searched for."""
        return self.name in LAYOUTS and LAYOUTS[self.name].is_shuffled

    @cached_property
    def kind(self) -> str:
        """How much search it takes: `qwerty` (any known rows), `ordered`, or `shuffled`.

        It goes by the keys' places, since other people's layouts have other names.
        """
        if self.is_shuffled:
            return "shuffled"

        def apart_px(pairs: Iterable[tuple[str, str]]) -> float:
            keys = self.keys
            known = [math.dist(keys[a][:2], keys[b][:2]) for a, b in pairs if {a, b} <= keys.keys()]
            return statistics.median(known) if len(known) > len(keys) / 4 else math.inf

        orders = [("qwerty", " ".join(layout.rows)) for layout in LAYOUTS.values() if layout.rows]
        orders.append(("ordered", "".join(sorted(self.keys))))
        apart = [(kind, apart_px(itertools.pairwise(order))) for kind, order in orders]
        kind, least_px = min(apart, key=lambda pair: pair[1])
        by_chance_px = apart_px(itertools.combinations(self.keys, 2))
        return kind if least_px < 0.6 * by_chance_px else "shuffled"

    def nearest(self, x: float, y: float) -> str:
        return min(self.keys, key=lambda letter: math.dist(self.keys[letter][:2], (x, y)))


def make_keyboard(
    layout: str,
    area: Box,
    seed: int = 0,
    shuffle: int = 0,
    alphabet: str = ENGLISH,
    *,
    key_shape: float = 1.0,
) -> Keyboard:
    """The largest keyboard with square keys that fits in `area`.

    `seed` and `shuffle` (a count of words or trials) fix the order of the `random` layout.
    A layout that has no rows of its own takes the letters of `alphabet`.
    With a `key_shape` above 1, keys fill the width, and are up to that many times as tall as wide.
    """
    area, alphabet = arguments.box(area, "area"), arguments.of_type(alphabet, str, "alphabet")
    if not (isinstance(layout, str) and layout in LAYOUTS):
        raise YarbusError(f"There is no layout {layout!r}. Choose from {', '.join(LAYOUTS)}.")
    rows = LAYOUTS[layout].arrange(alphabet or ENGLISH, seed, shuffle)
    columns = max(len(row) + indent for row, indent in rows)
    pitch_px = min(area.width / columns, area.height / len(rows))
    square = Box(area.x, area.y, pitch_px * columns, pitch_px * len(rows))
    if (key_shape := arguments.number(key_shape, "key_shape")) > 1:
        height = min(area.height, key_shape * area.width / columns * len(rows))
        square = area._replace(height=height)
    board = area if LAYOUTS[layout].is_large else square
    keys = {
        letter: board.cell(indent + column, at, columns, len(rows))
        for at, (row, indent) in enumerate(rows)
        for column, letters in enumerate(row)
        for letter in letters
    }
    return Keyboard(layout, dict(sorted(keys.items())))
