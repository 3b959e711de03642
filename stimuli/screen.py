"""Screen geometry. Positions are logical pixels from the screen's top left, y down."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from .errors import YarbusError

MAX_PX = 1e6
"""No position, in pixels or in a tracker's units, is believed beyond this."""


def check_scale(px_per_deg: float) -> float:
    if not 0.001 <= px_per_deg <= 100_000:
        raise YarbusError(f"Pixels per degree must be 0.001 to 100,000, not {px_per_deg}.")
    return px_per_deg


class Box(NamedTuple):
    """A rectangle, with `x` and `y` at its centre."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def from_edges(cls, left: float, top: float, right: float, bottom: float) -> "Box":
        return cls((left + right) / 2, (top + bottom) / 2, right - left, bottom - top)

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def right(self) -> float:
        return self.x + self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return abs(x - self.x) <= self.width / 2 and abs(y - self.y) <= self.height / 2

    def grown(self, margin_px: float) -> "Box":
        return Box(self.x, self.y, self.width + 2 * margin_px, self.height + 2 * margin_px)

    def part(self, left: float, top: float, right: float, bottom: float) -> "Box":
        """The box whose edges lie at these fractions of this one."""
        return Box.from_edges(
            self.left + left * self.width,
            self.top + top * self.height,
            self.left + right * self.width,
            self.top + bottom * self.height,
        )

    def cell(self, column: float, row: float, columns: float, rows: float) -> "Box":
        return self.part(column / columns, row / rows, (column + 1) / columns, (row + 1) / rows)


@dataclass(frozen=True)
class Screen:
    """A monitor and how far away it is. The default is 24 inches, seen from 60 cm."""

    width_px: int = 1920
    height_px: int = 1080
    width_cm: float = 53.1
    distance_cm: float = 60.0
    scale: float = 1.0
    """Device pixels per logical pixel."""
    name: str = ""

    def __post_init__(self) -> None:
        for what, value, low, high in (
            ("width in pixels", self.width_px, 100, 32_000),
            ("height in pixels", self.height_px, 100, 32_000),
            ("width in cm", self.width_cm, 3, 2_000),
            ("viewing distance in cm", self.distance_cm, 5, 2_000),
            ("scale", self.scale, 0.25, 8),
        ):
            if not low <= value <= high:
                raise YarbusError(f"The screen's {what} must be {low} to {high}, not {value}.")

    @property
    def px_per_deg(self) -> float:
        """Pixels in one degree of visual angle, at the screen's centre."""
        return 2 * self.distance_cm * math.tan(math.radians(0.5)) * self.width_px / self.width_cm

    @property
    def box(self) -> Box:
        return Box.from_edges(0, 0, self.width_px, self.height_px)
