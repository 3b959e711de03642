"""The objects of a visual search display."""

import math
import statistics
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Item(NamedTuple):
    """One object of a search display: its centre in pixels, and its appearance."""

    x: float
    y: float
    shape: str = ""
    """`horizontal`, `vertical`, or a letter."""
    colour: str = "white"

    @property
    def appearance(self) -> tuple[str, str]:
        return self.shape, self.colour


def spacing_px(points: Iterable[Sequence[float]]) -> float | None:
    """The median distance from a point to its nearest neighbour; None if all coincide."""
    centres = {(point[0], point[1]) for point in points}
    if len(centres) < 2:
        return None
    return statistics.median(min(math.dist(a, b) for b in centres - {a}) for a in centres)
