"""Reads a recording a line at a time, so that its length does not matter."""

import logging
import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from ....models.gaze.calibration import Calibration
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample, Tick
from .records import HEADER, Calibrated, Corrected, Record
from .version_1 import OldEdit, migrate

MAX_HEADER_BYTES = 2**16
MAX_LINE_BYTES = 32 * 2**20
_OPENING = re.compile(rb'\s*\{\s*"format"\s*:\s*"yarbus-recording"')
_log = logging.getLogger(__name__)


class _Row(NamedTuple):
    """A sample or, with nothing after its time, a tick. JSON writes NaN as null."""

    t_ms: float | None
    x: float | None = None
    y: float | None = None
    valid: bool | None = None
    channels: tuple[float | None, ...] = ()


_decode = msgspec.json.Decoder(_Row | Record | OldEdit).decode


def is_recording(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(_OPENING.match(file.read(100)))


class Recording:
    """Iterating gives every sample, tick and record after the header, in order."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._warned: set[str] = set()
        with path.open("rb") as file:
            fields = HEADER.fields(file.readline(MAX_HEADER_BYTES), path)
        self.header = HEADER.convert(fields, path)
        self.version: int = fields["version"]

    def __iter__(self) -> Iterator[Sample | Tick | Record]:
        return self._items(with_gaze=True)

    def records(self) -> Iterator[Record]:
        """Without the gaze, which is far quicker."""
        return (item for item in self._items(with_gaze=False) if not isinstance(item, tuple))

    def corrections(self) -> dict[int, str]:
        """By their numbers, what words were in the end changed to; empty if taken back."""
        return {
            record.number: record.word for record in self.records() if isinstance(record, Corrected)
        }

    def _items(self, with_gaze: bool) -> Iterator[Sample | Tick | Record]:
        items = self._lines(with_gaze)
        if self.version < 2:
            return migrate(items)
        return (item for item in items if not isinstance(item, OldEdit))

    def _lines(self, with_gaze: bool) -> Iterator[Sample | Tick | Record | OldEdit]:
        with self.path.open("rb") as file:
            file.readline(MAX_HEADER_BYTES)
            lines = iter(lambda: file.readline(MAX_LINE_BYTES), b"")
            for number, line in enumerate(lines, start=2):
                if len(line) == MAX_LINE_BYTES:
                    limit = MAX_LINE_BYTES >> 20
                    raise YarbusError(f"Line {number} of {self.path} is over {limit} MB long.")
                if line.isspace() or (line.startswith(b"[") and not with_gaze):
                    continue
                try:
                    item = _decode(line)
                except (ValueError, msgspec.DecodeError, RecursionError) as error:
                    fault = f"damaged ({error})" if line.endswith(b"\n") else "cut short"
                    self._warn(f"Line {number} of {self.path} is {fault}; reading stops there.")
                    return
                yield _gaze(item) if isinstance(item, _Row) else item

    def raw_samples(self) -> Iterator[Sample]:
        """In the source's own units."""
        return (item for item in self if isinstance(item, Sample))

    def on_screen(self, instead: Calibration | None = None) -> Iterator[Sample | Tick | Record]:
        """Everything, with each sample mapped to screen pixels as at the time, or `instead`."""
        calibration = instead
        for item in self:
            if isinstance(item, Calibrated):
                calibration = instead or item.calibration
            elif isinstance(item, Sample):
                item = calibration.apply(item) if calibration else item._replace(valid=False)
            yield item

    def screen_samples(self) -> Iterator[Sample]:
        return (item for item in self.on_screen() if isinstance(item, Sample))

    def _warn(self, message: str) -> None:
        if message not in self._warned:
            self._warned.add(message)
            _log.warning("%s", message)


def _gaze(row: _Row) -> Sample | Tick:
    t_ms, x, y, valid, channels = row
    if valid is None:
        return Tick(_number(t_ms))
    return Sample(_number(t_ms), _number(x), _number(y), valid, tuple(map(_number, channels)))


def _number(value: float | None) -> float:
    return math.nan if value is None else value
