"""EyeLink's ASC text. With two eyes, a sample is the mean of those that were seen."""

import itertools
import math
import re

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from .gaze_file import GazeFile, Request, make_sample
from .text import lines

_SIGN = re.compile(r"^(\*\* CONVERTED FROM|START\s+\d+.*\b(LEFT|RIGHT)\b)", re.MULTILINE)
_SCREEN = re.compile(r"(?:GAZE|DISPLAY)_COORDS[ =]+[\d.]+ [\d.]+ (\d{3,5})\S* (\d{3,5})")


def read_eyelink(request: Request) -> GazeFile | None:
    path, samples = request.path, list[Sample]()
    if not _SIGN.search(request.text):
        return None
    eyes, recording = 1, False
    for number, line in enumerate(lines(request.text, path), start=1):
        cells = line.split()
        if line.startswith(("START", "SAMPLES")):
            eyes, recording = max(1, ("LEFT" in cells) + ("RIGHT" in cells)), True
            if cells[0] == "SAMPLES" and "GAZE" not in cells:
                raise YarbusError(f"{path} holds HREF or raw pupil data. Convert it with -sg.")
        elif line.startswith("END"):
            recording = False
        elif recording and line[:1].isdigit():
            try:
                samples.append(_sample(cells, eyes))
            except (ValueError, IndexError):
                if not request.text.endswith(line):  # a file cut in its last line is still sound
                    raise YarbusError(
                        f"Line {number} of {path} is not an EyeLink sample."
                    ) from None
    size = _SCREEN.search(request.text)
    screen_px = size and (_length(int(size[1])), _length(int(size[2])))
    return GazeFile("EyeLink ASC", _spread_halves(samples), "px", screen_px)


def _sample(cells: list[str], eyes: int) -> Sample:
    def number(at: int) -> float:
        return math.nan if cells[at] == "." else float(cells[at].replace(",", "."))

    number(3 * eyes)  # the last pupil size, without which the line is not whole
    seen = [(number(1 + 3 * eye), number(2 + 3 * eye)) for eye in range(eyes)]
    seen = [point for point in seen if make_sample(0, *point).valid] or [(math.nan, math.nan)]
    x, y = (sum(values) / len(seen) for values in zip(*seen, strict=True))
    return make_sample(number(0), x, y)


def _spread_halves(samples: list[Sample]) -> list[Sample]:
    """At 2000 Hz, two samples share each whole millisecond."""
    return samples[:1] + [
        sample._replace(t_ms=sample.t_ms + 0.5) if sample.t_ms == before.t_ms else sample
        for before, sample in itertools.pairwise(samples)
    ]


def _length(last_px: int) -> int:
    """The bounds should be inclusive, but many programs give the size instead."""
    return last_px + last_px % 2
