"""BIDS eye tracking: a table without headings, described by a JSON file beside it."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, TypeVar

import msgspec

from ...stimuli.errors import YarbusError
from ...stimuli.screen import Screen
from .gaze_file import GazeFile, Request, stated_screen
from .headings import ColumnMapping, EyeColumns, time_unit_named
from .sample_table import read_planned
from .table import Heading
from .text import pieces, read_text

_NAME = re.compile(r"(.*physio)\.(tsv\.gz|tsv|json)", re.IGNORECASE)
_COLUMNS = ("timestamp", "x_coordinate", "y_coordinate")
_SHARE = {"top": 0.0, "left": 0.0, "center": 0.5, "bottom": 1.0, "right": 1.0}
T = TypeVar("T")


class _Column(msgspec.Struct, rename="pascal"):
    units: str = ""


class _Sidecar(msgspec.Struct):
    Columns: list[str]
    SamplingFrequency: float
    SampleCoordinateSystem: str = "gaze-on-screen"
    timestamp: _Column = msgspec.field(default_factory=_Column)
    x_coordinate: _Column = msgspec.field(default_factory=_Column)


class _Presentation(msgspec.Struct, rename="pascal"):
    screen_origin: tuple[Literal["top", "center", "bottom"], Literal["left", "center", "right"]] = (
        "top",
        "left",
    )
    screen_resolution: tuple[float, float] | str = "n/a"
    screen_size: tuple[float, float] | str = "n/a"
    screen_distance: float | list[float] | str = "n/a"


class _Events(msgspec.Struct, rename="pascal"):
    stimulus_presentation: _Presentation = msgspec.field(default_factory=_Presentation)


def read_bids(request: Request) -> GazeFile | None:
    match = _NAME.fullmatch(request.path.name)
    if match is None:
        return None
    path = request.path
    if match[2].lower() == "json":
        path = path.with_name(f"{match[1]}.tsv.gz")
        request = request._replace(path=path, head=next(pieces(path), ""))
    sidecar = _inherited(path, match[1], "physio", _Sidecar)
    if sidecar is None:
        raise YarbusError(f"{path} needs its sidecar, {match[1]}.json, beside it.")
    if not set(_COLUMNS) <= set(sidecar.Columns):
        raise YarbusError(f"{path} holds no gaze: its Columns lack {', '.join(_COLUMNS)}.")
    unit = sidecar.x_coordinate.units.lower()
    if sidecar.SampleCoordinateSystem != "gaze-on-screen" or not unit.startswith(("pix", "px")):
        what = f"{sidecar.SampleCoordinateSystem} in {unit or 'no stated unit'}"
        raise YarbusError(f"{path} holds {what}, not gaze on a screen in pixels.")
    heading = Heading(0, "\t", sidecar.Columns, [""] * len(sidecar.Columns))
    t, x, y = map(sidecar.Columns.index, _COLUMNS)
    plan = ColumnMapping(
        "BIDS", t, time_unit_named(sidecar.timestamp.units), [EyeColumns(x, y)], "px"
    )
    if not (plan.time_unit or request.time_unit):
        if not sidecar.SamplingFrequency > 0:
            raise YarbusError(f"The sidecar of {path} gives neither a time unit nor a rate.")
        plan, request = plan._replace(t=None), request._replace(rate_hz=sidecar.SamplingFrequency)
    shown = (_inherited(path, match[1], "events", _Events) or _Events()).stimulus_presentation
    screen, px_per_deg = _geometry(shown)
    down, across = (_SHARE[side] for side in shown.screen_origin)
    request = request._replace(screen=request.screen or screen)
    file = read_planned(request, heading, plan._replace(origin=(across, down)))
    taken = "y taken to run up from the screen's centre" if down == 0.5 else ""
    return file._replace(screen=screen, px_per_deg=lambda: px_per_deg, taken=taken)


def _geometry(shown: _Presentation) -> tuple[Screen | None, float | None]:
    size_px, size_m, away_m = shown.screen_resolution, shown.screen_size, shown.screen_distance
    screen = None if isinstance(size_px, str) else stated_screen(*size_px)
    if screen is None or isinstance(size_m, str) or not isinstance(away_m, float):
        return screen, None
    screen = replace(screen, width_cm=100 * size_m[0], distance_cm=100 * away_m)
    return screen, screen.px_per_deg


def _inherited(path: Path, stem: str, suffix: str, shape: type[T]) -> T | None:
    """By BIDS's inheritance: from the root down, each file whose name is part of ours."""
    merged: dict[str, Any] = {}
    parts = {*stem.split("_"), suffix}
    folders = path.absolute().parents[:4]
    root = next(
        (at for at, f in enumerate(folders) if (f / "dataset_description.json").exists()), 0
    )
    try:
        for folder in folders[root::-1]:
            for file in sorted(folder.glob(f"*{suffix}.json"), key=lambda file: len(file.name)):
                if set(file.stem.split("_")) <= parts:
                    merged |= msgspec.json.decode(read_text(file, 4), type=dict[str, Any])
        return msgspec.convert(merged, shape) if merged else None
    except (msgspec.DecodeError, RecursionError) as error:
        raise YarbusError(f"The {suffix}.json of {path} is not sound: {error}.") from None
