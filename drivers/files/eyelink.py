"""EyeLink's ASC text. With two eyes, a sample is the mean of those that were seen."""

import math
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from .gaze_file import GazeFile, Request, Stream, make_sample, stated_screen
from .text import pieces

_SIGN = re.compile(r"^(\*\* CONVERTED FROM|START\s+\d+.*\b(LEFT|RIGHT)\b)", re.MULTILINE)
_SCREEN = re.compile(r"(?:GAZE|DISPLAY)_COORDS[ =]+[\d.]+ [\d.]+ (\d{3,5})\S* (\d{3,5})")
_RESOLUTION = re.compile(r"\nEND\s.*\sRES\s+(\d{1,4}[.,]?\d*)\s+(\d{1,4}[.,]?\d*)")


def read_eyelink(request: Request) -> GazeFile | None:
    if not _SIGN.search(request.head):
        return None
    size = _SCREEN.search(request.head)
    screen = size and stated_screen(_length(int(size[1])), _length(int(size[2])))
    samples = Stream(partial(_samples, request.path))
    return GazeFile("EyeLink ASC", samples, "px", screen, partial(_px_per_deg, request.path))


def _px_per_deg(path: Path) -> float | None:
    """The mean over both axes, from the end of the first block that states it."""
    for piece in pieces(path):
        for match in _RESOLUTION.finditer("\n" + piece):
            if mean := sum(float(axis.replace(",", ".")) for axis in match.groups()) / 2:
                return mean
    return None


def _samples(path: Path) -> Iterator[Sample]:
    eyes, recording, last_ms = 1, False, math.nan
    text = (line for piece in pieces(path) for line in piece.splitlines(keepends=True))
    for number, line in enumerate(text, start=1):
        if recording and line[:1].isdigit():
            try:
                t_ms, x, y = _values(line.replace(",", ".").split(), eyes)
            except (ValueError, IndexError):
                if not line.endswith("\n"):  # a file cut in its last line is still sound
                    return
                raise YarbusError(f"Line {number} of {path} is not an EyeLink sample.") from None
            # At 2000 Hz, two samples share each whole millisecond.
            yield make_sample(t_ms + 0.5 * (t_ms == last_ms), x, y)
            last_ms = t_ms
        elif line.startswith(("START", "SAMPLES")):
            cells = line.split()
            eyes, recording = max(1, ("LEFT" in cells) + ("RIGHT" in cells)), True
            if cells[0] == "SAMPLES" and "GAZE" not in cells:
                raise YarbusError(f"{path} holds HREF or raw pupil data. Convert it with -sg.")
        elif line.startswith("END"):
            recording = False


def _values(cells: list[str], eyes: int) -> tuple[float, float, float]:
    if len(cells) <= 3 * eyes:  # without the last pupil size, the line is not whole
        raise IndexError
    seen = sum_x = sum_y = 0.0
    for at in range(1, 3 * eyes, 3):
        if cells[at] != "." != cells[at + 1]:
            x, y = float(cells[at]), float(cells[at + 1])
            if abs(x) < 32768 > abs(y):
                seen, sum_x, sum_y = seen + 1, sum_x + x, sum_y + y
    return float(cells[0]), sum_x / (seen or math.nan), sum_y / (seen or math.nan)


def _length(last_px: int) -> int:
    """The bounds should be inclusive, but many programs give the size instead."""
    return last_px + last_px % 2
