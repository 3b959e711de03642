"""BIDS eye tracking: a table without headings, described by a JSON file beside it."""

import re
from pathlib import Path
from typing import Any

import msgspec

from ...stimuli.errors import YarbusError
from .gaze_file import GazeFile, Request, make_sample
from .table import Heading, Table
from .text import read_text

_NAME = re.compile(r"(.*physio)\.(tsv\.gz|tsv|json)", re.IGNORECASE)
_COLUMNS = ("timestamp", "x_coordinate", "y_coordinate")
_MS_PER = {
    "s": 1000.0,
    "sec": 1000.0,
    "seconds": 1000.0,
    "ms": 1.0,
    "milliseconds": 1.0,
    "us": 1e-3,
}


class _Column(msgspec.Struct, rename="pascal"):
    units: str = ""


class _Sidecar(msgspec.Struct):
    Columns: list[str]
    SamplingFrequency: float
    SampleCoordinateSystem: str = "gaze-on-screen"
    timestamp: _Column = msgspec.field(default_factory=_Column)
    x_coordinate: _Column = msgspec.field(default_factory=_Column)


def read_bids(request: Request) -> GazeFile | None:
    match = _NAME.fullmatch(request.path.name)
    if match is None:
        return None
    path, text = request.path, request.text
    if match[2].lower() == "json":
        path = path.with_name(f"{match[1]}.tsv.gz")
        text = read_text(path)
    sidecar = _sidecar(path, match[1])
    if not set(_COLUMNS) <= set(sidecar.Columns):
        raise YarbusError(f"{path} holds no gaze: its Columns lack {', '.join(_COLUMNS)}.")
    unit = sidecar.x_coordinate.units.lower()
    if sidecar.SampleCoordinateSystem != "gaze-on-screen" or not unit.startswith(("pix", "px")):
        what = f"{sidecar.SampleCoordinateSystem} in {unit or 'no stated unit'}"
        raise YarbusError(f"{path} holds {what}, not gaze on a screen in pixels.")
    heading = Heading(0, "\t", sidecar.Columns, [""] * len(sidecar.Columns))
    times, xs, ys = Table(text, path, heading, _COLUMNS).numbers(*_COLUMNS)
    if to_ms := _MS_PER.get(sidecar.timestamp.units.lower()):
        times = [round(t * to_ms, 6) for t in times]
    elif sidecar.SamplingFrequency > 0:
        times = [row * 1000 / sidecar.SamplingFrequency for row in range(len(times))]
    else:
        raise YarbusError(f"The sidecar of {path} gives neither a time unit nor a rate.")
    return GazeFile("BIDS", list(map(make_sample, times, xs, ys)))


def _sidecar(path: Path, stem: str) -> _Sidecar:
    """By BIDS's inheritance: from the root down, each file whose name is part of ours."""
    merged: dict[str, Any] = {}
    parts = set(stem.split("_"))
    folders = path.absolute().parents[:4]
    root = next(
        (at for at, f in enumerate(folders) if (f / "dataset_description.json").exists()), 0
    )
    try:
        for folder in folders[root::-1]:
            for file in sorted(folder.glob("*physio.json"), key=lambda file: len(file.name)):
                if set(file.stem.split("_")) <= parts:
                    merged |= msgspec.json.decode(read_text(file, 4), type=dict[str, Any])
        if not merged:
            raise YarbusError(f"{path} needs its sidecar, {stem}.json, beside it.")
        return msgspec.convert(merged, _Sidecar)
    except (msgspec.DecodeError, RecursionError) as error:
        raise YarbusError(f"The JSON sidecar of {path} is not sound: {error}.") from None
