"""Recognises a gaze file by what is in it, and reads it."""

from pathlib import Path
from typing import Any

from ...stimuli.errors import YarbusError
from ..iscan.export import read_iscan
from .bids import read_bids
from .containers import table_pieces
from .eye_tribe import read_eye_tribe
from .eyelink import read_eyelink
from .gaze_file import GazeFile, Request
from .sample_table import read_table

_READERS = (read_bids, read_eyelink, read_iscan, read_eye_tribe)


def read_own_format(request: Request) -> GazeFile | None:
    """None unless the file is in a format that is not a table with headings."""
    return next(filter(None, (read(request) for read in _READERS)), None)


def read_gaze_file(path: Path, **said: Any) -> GazeFile:
    """`said` is any of the fields of a `Request`. A fault far into the file shows when reached."""
    request = Request(path, next(table_pieces(path, said.get("sheet")), ""), **said)
    if not request.head.strip():
        raise YarbusError(f"{path} is empty.")
    found = (None if request.columns else read_own_format(request)) or read_table(request)
    if request.trial is not None and found.trials is None:
        raise YarbusError(f"{path} ({found.format}) is no table, so --trial picks nothing.")
    if next(iter(found.samples), None) is None:
        raise YarbusError(f"{path} ({found.format}) has no gaze samples. Export it with them.")
    return found
