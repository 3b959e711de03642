"""The task of a stream of gaze on any screen, as it arrives."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import IO

from ...models.gaze.fixations import FixationDetector
from ...models.tasks.inference import Inference
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample

_LONGEST_LINE = 1000
_COLUMNS = ("t_ms", "x", "y", "valid")
_VALID = {"true": 1.0, "false": 0.0, "": 0.0}


def piped_samples(file: IO[bytes]) -> Iterator[Sample]:
    """The table that `yarbus samples` prints, a line at a time. Its `valid` is optional."""
    lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
    rows = (line.decode("utf-8-sig", "replace").lower().split(",") for line in lines)
    rows = ([cell.strip().strip('"') for cell in row] for row in rows)
    heading = next(rows, [])
    if not set(_COLUMNS[:3]) <= set(heading):
        raise YarbusError("The input must begin with t_ms,x,y, as that of `yarbus samples` does.")
    for number, row in enumerate(rows, start=2):
        if any(row):
            try:
                cells = dict(zip(heading, row, strict=True))
                t_ms, x, y = (float(cells[name] or "nan") for name in _COLUMNS[:3])
                said = cells.get("valid", "true")
                valid = _VALID[said] if said in _VALID else float(said)
            except ValueError:
                raise YarbusError(f"Line {number} of the input is not a sample.") from None
            if valid > 0 and not math.isfinite(t_ms):
                raise YarbusError(f"Line {number} of the input has no time.")
            yield Sample(t_ms, x, y, valid > 0)


def posterior_lines(
    samples: Iterable[Sample], detector: FixationDetector, inference: Inference
) -> Iterator[str]:
    """A line of JSON as each fixation ends, with the tasks likeliest first."""
    count = 0
    for count, fixation in enumerate(detector.read(samples), start=1):
        inference.update(fixation)
        tasks = sorted(inference.posterior().items(), key=lambda pair: -pair[1])
        yield json.dumps({"t_ms": fixation.end_ms, "fixations": count, "tasks": tasks})
    if not count:
        raise YarbusError("The input has no fixation. It needs valid gaze, in ms and in pixels.")
