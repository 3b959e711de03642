"""What a session or a calibration tells a camera's map about where the eyes were.

They name frames by their times, so whoever sends them never sees a feature.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...stimuli.screen import Box, Screen


class Label(NamedTuple):
    """From `start_ms` to `end_ms`, the eyes went through `targets` in order."""

    start_ms: float
    end_ms: float
    targets: tuple[Box, ...]
    """In fractions of the screen."""

    @classmethod
    def in_pixels(cls, start_ms: float, end_ms: float, screen: Screen, *boxes: Box) -> "Label":
        sizes = (screen.width_px, screen.height_px) * 2
        shares = (Box(*(px / size for px, size in zip(box, sizes, strict=True))) for box in boxes)
        return cls(start_ms, end_ms, tuple(shares))


@dataclass(frozen=True)
class BeginCalibration:
    """The first target of a calibration is now shown."""


@dataclass(frozen=True)
class TryFit:
    """Fit a new map to these targets, and use it on trial."""

    labels: tuple[Label, ...]


@dataclass(frozen=True)
class TryShift:
    """Shift the map on to this target, and use it on trial."""

    label: Label


@dataclass(frozen=True)
class EndTrial:
    """Keep the map that is on trial, or go back to the one before."""

    keep: bool


@dataclass(frozen=True)
class Learn:
    """A word or a control was chosen. This replaces any earlier lesson of the same name."""

    name: str
    label: Label | None
    """None withdraws it."""


CameraLesson = BeginCalibration | TryFit | TryShift | EndTrial | Learn
Teach = Callable[[CameraLesson], None]
