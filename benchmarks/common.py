"""What the benchmarks share: models fitted with a person held out, and confidence intervals."""

import functools
import math
import os
from pathlib import Path

import msgspec

import yarbus
from tools.datasets import everyone
from yarbus.app.analysis.words.training import train


@functools.cache
def fitted_without(data: Path, person: str) -> yarbus.Model:
    """To fit each only once, name a folder for them in the variable YARBUS_FITS."""
    folder = os.environ.get("YARBUS_FITS")
    path = Path(folder or "", f"without_{person}.json")
    if folder and path.exists():
        return msgspec.json.decode(path.read_bytes(), type=yarbus.Model)
    model, _ = train("default", [t for t in everyone(data) if t.trial.participant != person])
    if folder:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(model))
    return model


def percent(right: list[bool]) -> str:
    """With its 95% Wilson interval."""
    count, share, z = len(right), sum(right) / len(right), 1.96
    centre = (share + z * z / (2 * count)) / (1 + z * z / count)
    half = z * math.sqrt(share * (1 - share) / count + (z / count) ** 2 / 4) / (1 + z * z / count)
    return f"{100 * share:.1f} ({100 * (centre - half):.0f}–{100 * (centre + half):.0f})"
