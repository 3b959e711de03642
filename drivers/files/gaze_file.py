"""What every reader of gaze files takes and gives."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from ..source import Units

Array = NDArray[np.float64]
MS_PER = {"s": 1000.0, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
SENTINELS = (-32768, -9999)
"""Written as x or y for a lost eye."""
COORDINATES = ("px", "fraction", "centre-px", "height", "norm")
"""The last three are PsychoPy's: from the screen's centre, with y up."""


class Ids(NamedTuple):
    """What a table says of the trial that a row belongs to. Empty where it does not say."""

    participant: str = ""
    recording: str = ""
    block: str = ""
    trial: str = ""
    stimulus: str = ""
    task: str = ""


class Request(NamedTuple):
    """A file, and whatever the user said that it may leave out."""

    path: Path
    head: str = ""
    """Its first half megabyte, by which it is recognised."""
    rate_hz: float | None = None
    channels: str | None = None
    columns: Mapping[str, str] | None = None
    """Headings or column numbers, by role: `t`, `x`, `y`, `valid`, or a fixation report's."""
    time_unit: str | None = None
    coordinates: str | None = None
    screen: Screen | None = None
    sheet: str | None = None
    trial: str | None = None
    """Only the rows of this one are wanted."""


class Stream:
    """Samples that are read from their file again each time, and never held."""

    def __init__(self, read: Callable[[], Iterator[Sample]]) -> None:
        self._read = read

    def __iter__(self) -> Iterator[Sample]:
        return self._read()


class ArrayStream(Stream):
    """A `Stream` that also gives arrays, whose columns are `t_ms`, `x`, `y` and `valid`."""

    def __init__(self, arrays: Callable[[], Iterator[Array]]) -> None:
        super().__init__(lambda: itertools.chain.from_iterable(map(as_samples, arrays())))
        self.arrays = arrays


def as_samples(rows: Array) -> Iterator[Sample]:
    return map(Sample, *rows[:, :3].T.tolist(), (rows[:, 3] > 0).tolist())


class GazeFile(NamedTuple):
    """A gaze file that has been recognised: its format, samples, units and screen."""

    format: str
    samples: Iterable[Sample]
    units: Units = "px"
    screen: Screen | None = None
    px_per_deg: Callable[[], float | None] = lambda: None
    """The file's own. Finding it may take a pass over the file."""
    taken: str = ""
    """What was taken for the times and positions, where that was a choice."""
    trials: Callable[[], list[tuple[Ids, list[Sample]]]] | None = None
    """A table's samples, held whole and parted by the columns that name them."""
    named_by: tuple[str, ...] = ()
    """Those columns, each as in `trial from trial_index`."""


def stated_screen(width_px: float, height_px: float) -> Screen | None:
    is_sound = 100 <= width_px <= 32_000 and 100 <= height_px <= 32_000
    return Screen(int(width_px), int(height_px)) if is_sound else None


def make_sample(t_ms: float, x: float, y: float, valid: bool = True) -> Sample:
    """Marked invalid if its numbers are missing, absurd or a sentinel."""
    sample = Sample(t_ms, x, y, valid and x not in SENTINELS and y not in SENTINELS)
    return sample if sample.usable or not sample.valid else sample._replace(valid=False)
