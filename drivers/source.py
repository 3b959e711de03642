"""The interface of a live gaze source."""

import time
from abc import ABC, abstractmethod
from typing import ClassVar, Literal, NamedTuple

from ..stimuli.gaze import Sample

Units = Literal["px", "device_px", "fraction", "raw"]
"""Logical or device pixels, fractions of the screen, or units that need a calibration."""

PATIENCE_MS = 3000.0
"""A connected source that sends nothing for this long is in trouble."""
RETRY_S = 0.25


def clock_ms() -> float:
    """The clock that live samples, key presses and stimulus onsets share."""
    return time.perf_counter() * 1000


class Status(NamedTuple):
    """Whether a source is connecting, streaming or in trouble, and at what rate."""

    state: Literal["connecting", "streaming", "trouble"]
    message: str = ""
    """In trouble: one line that names the cause and what to try. Otherwise any advice."""
    rate_hz: float | None = None


class Option(NamedTuple):
    """A constructor argument, offered as `--name` and as a field in the calibration wizard."""

    name: str
    default: str | int | float | bool
    help: str


class Source(ABC):
    """A live gaze source, which yields time-stamped samples and nothing else."""

    name: ClassVar[str]
    title: ClassVar[str]
    options: ClassVar[tuple[Option, ...]] = ()
    is_pointer: ClassVar[bool] = False
    """It follows the desktop's pointer, which may keep quite still and needs no calibration."""
    has_features: ClassVar[bool] = False
    """It is a `FeatureSource`: gaze is regressed on features that it measures in pictures."""

    units: Units = "raw"
    channel_names: tuple[str, ...] = ()
    status: Status = Status("connecting")

    @abstractmethod
    def read(self) -> list[Sample]:
        """The samples that arrived since the last call, stamped on `clock_ms`.

        Waits up to about 50 ms for them. Trouble with the device goes to `status`, never up.
        """

    def close(self) -> None:  # noqa: B027 - not every source holds something
        """Let go of the device."""
