"""The task of a stream of gaze on any screen, as it arrives."""

import json
from collections.abc import Iterable, Iterator
from typing import IO

from ...models.gaze.fixations import FixationDetector
from ...models.tasks.inference import Inference
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample

_LONGEST_LINE = 1000
_COLUMNS = ("t_ms", "x", "y", "valid")


def piped_samples(file: IO[bytes]) -> Iterator[Sample]:
    """The table that `yarbus samples` prints, a line at a time. Its `valid` is optional."""
    lines = iter(lambda: file.readline(_LONGEST_LINE), b"")
    rows = (line.decode("utf-8-sig", "replace").lower().split(",") for line in lines)
    heading = [name.strip().strip('"') for name in next(rows, [])]
    if not set(_COLUMNS[:3]) <= set(heading):
        raise YarbusError("The input must begin with t_ms,x,y, as that of `yarbus samples` does.")
    for number, row in enumerate(rows, start=2):
        if "".join(row).strip():
            try:
                cells = dict(zip(heading, map(str.strip, row), strict=True))
                t_ms, x, y = (float(cells[name] or "nan") for name in _COLUMNS[:3])
            except ValueError:
                raise YarbusError(f"Line {number} of the input is not a sample.") from None
            yield Sample(t_ms, x, y, cells.get("valid") not in ("0", "0.0", "false", ""))


def posterior_lines(
    samples: Iterable[Sample], detector: FixationDetector, inference: Inference
) -> Iterator[str]:
    """A line of JSON as each fixation ends, with the tasks likeliest first."""
    for count, fixation in enumerate(detector.read(samples), start=1):
        inference.update(fixation)
        tasks = sorted(inference.posterior().items(), key=lambda pair: -pair[1])
        yield json.dumps({"t_ms": fixation.end_ms, "fixations": count, "tasks": tasks})
