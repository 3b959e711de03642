"""Writes CSV that spreadsheets cannot mistake for formulas."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import msgspec
import numpy as np

from ...drivers.files.gaze_file import Array
from ...stimuli.gaze import Sample
from ..formats.storage import replacing

SAMPLE_COLUMNS = ("t_ms", "x", "y", "valid")
FIXATION_COLUMNS = ("start_ms", "end_ms", "x", "y")


def cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6f}".rstrip("0").removesuffix(".") if math.isfinite(value) else "nan"
    if isinstance(value, str):
        risky = value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))
        return "'" + value if risky else value
    return str(int(value) if isinstance(value, bool) else value)


def sample_row(sample: Sample) -> tuple[float, float, float, bool]:
    return sample.t_ms, sample.x, sample.y, sample.usable


def print_table(file: IO[str], columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(map(cell, columns))
    writer.writerows(map(cell, row) for row in rows)


def print_numbers(file: IO[str], rows: Array) -> None:
    """Rows whose last column is 0 or 1, several times faster than `print_table`."""
    with np.errstate(all="ignore"):
        rounded = np.where(np.abs(rows) < 1e9, rows.round(6), rows) + 0.0
    text = msgspec.json.encode(rounded.tolist()).decode()
    if "e" in text or not len(rows):  # an exponent
        file.writelines(",".join(map(cell, row)) + "\n" for row in rows.tolist())
    else:
        file.write(
            text[2:-4].replace(".0],[", "\n").replace(".0,", ",").replace("null", "nan") + "\n"
        )


@contextmanager
def text_file(path: Path) -> Iterator[IO[str]]:
    with replacing(path) as file:
        text = io.TextIOWrapper(file, encoding="utf-8", newline="")  # pyright: ignore[reportArgumentType]
        try:
            yield text
        finally:
            text.detach()


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with text_file(path) as file:
        print_table(file, columns, rows)
