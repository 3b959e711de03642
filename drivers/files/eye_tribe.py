"""The Eye Tribe server's log: a JSON message on each line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from .gaze_file import GazeFile, Request, Stream, make_sample
from .text import pieces

_TRACKING_GAZE = 1


class _Point(msgspec.Struct):
    x: float
    y: float


class _Frame(msgspec.Struct):
    time: float
    state: int
    raw: _Point


class _Values(msgspec.Struct):
    frame: _Frame | None = None


class _Message(msgspec.Struct):
    values: _Values = msgspec.field(default_factory=_Values)


def read_eye_tribe(request: Request) -> GazeFile | None:
    if not (request.head.lstrip().startswith("{") and '"lefteye"' in request.head):
        return None
    return GazeFile("Eye Tribe", Stream(partial(_samples, request.path)))


def _samples(path: Path) -> Iterator[Sample]:
    decoder = msgspec.json.Decoder(_Message)
    text = (line for piece in pieces(path) for line in piece.splitlines(keepends=True))
    for number, line in enumerate(text, start=1):
        try:
            frame = decoder.decode(line.strip() or "{}").values.frame
        except (msgspec.DecodeError, RecursionError):
            if not line.endswith("\n"):  # cut short
                return
            raise YarbusError(f"Line {number} of {path} is not an Eye Tribe message.") from None
        if frame:
            x, y = frame.raw.x, frame.raw.y
            yield make_sample(frame.time, x, y, bool(frame.state & _TRACKING_GAZE and (x or y)))
