"""Loads the public typing data, and writes a fitted model into the package."""

import functools
from pathlib import Path

import msgspec

import yarbus
from yarbus.app.analysis.words.decoding import TrialFixations, traces_of
from yarbus.models.gaze.fixations import ADAPTIVE, IvtSettings

PX_PER_DEG = 40


def real_traces(folder: Path, ivt: IvtSettings = ADAPTIVE) -> list[TrialFixations]:
    return list(traces_of(yarbus.load_trials(folder), ivt, PX_PER_DEG))


@functools.cache
def everyone(data: Path) -> list[TrialFixations]:
    return real_traces(data / "gazekeyboard")


def write_builtin(model: yarbus.Model) -> None:
    path = Path(__file__).parents[1] / "models" / "words" / f"{model.name}.json"
    path.write_bytes(msgspec.json.format(msgspec.json.encode(model), indent=1) + b"\n")
