"""What every reader of gaze files takes and gives."""

from pathlib import Path
from typing import NamedTuple

from ...stimuli.gaze import Sample
from ..source import Units


class Request(NamedTuple):
    """A file's text, and whatever the user said that the file may leave out."""

    path: Path
    text: str
    rate_hz: float | None = None
    channels: str | None = None


class GazeFile(NamedTuple):
    format: str
    samples: list[Sample]
    units: Units = "px"
    screen_px: tuple[int, int] | None = None


def make_sample(t_ms: float, x: float, y: float, valid: bool = True) -> Sample:
    """Marked invalid if its numbers are missing, absurd or the sentinel -32768."""
    sample = Sample(t_ms, x, y, valid and -32768 not in (x, y))
    return sample if sample.usable or not sample.valid else sample._replace(valid=False)
