"""The public `detect_fixations`: I-VT over a caller's samples, with checks of their units."""

import itertools
import math
from collections.abc import Iterator, Sequence, Sized
from typing import Any, overload

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation, Sample
from .fixations import ADAPTIVE, FixationDetector, IvtSettings

_ENOUGH_STEPS = 3
_LEAST_STEP_MS, _MOST_STEP_MS = 0.11, 450.0
"""No tracker is faster than the first, and no fixation is found in one slower than the second."""


class Fixations(Sequence[Fixation]):
    """Fixations that are detected only as they are read. `next` takes the first one off."""

    def __init__(self, source: Iterator[Fixation]) -> None:
        self._source, self._found, self._taken = source, list[Fixation](), 0

    def __iter__(self) -> Iterator[Fixation]:
        for at in itertools.count(self._taken):
            if not self._reaches(at):
                return
            yield self._found[at]

    def __next__(self) -> Fixation:
        if not self._reaches(self._taken):
            raise StopIteration
        self._taken += 1
        return self._found[self._taken - 1]

    def __len__(self) -> int:
        self._found.extend(self._source)
        return len(self._found) - self._taken

    def __bool__(self) -> bool:
        return self._reaches(self._taken)

    @overload
    def __getitem__(self, index: int) -> Fixation: ...
    @overload
    def __getitem__(self, index: slice) -> list[Fixation]: ...
    def __getitem__(self, index: int | slice) -> Fixation | list[Fixation]:
        places = range(self._taken, self._taken + len(self))[index]
        return (
            self._found[places] if isinstance(places, int) else [self._found[at] for at in places]
        )

    def __repr__(self) -> str:
        return f"Fixations({self._found[self._taken :]})"

    def _reaches(self, at: int) -> bool:
        self._found.extend(itertools.islice(self._source, max(0, at + 1 - len(self._found))))
        return at < len(self._found)


def detect_fixations(
    samples: Any, px_per_deg: float, settings: IvtSettings | str | float = ADAPTIVE
) -> Fixations:
    """Every fixation in `samples`, exactly as a live session would find them.

    They are `Sample`s, rows of an array, or a data frame with `t_ms`, `x`, `y` and perhaps `valid`.
    """
    detector = FixationDetector(px_per_deg, settings)
    found = Fixations(
        _checked(detector, _in_pixels(arguments.samples(samples), detector.px_per_deg))
    )
    if isinstance(samples, Sized):  # only a stream may have no end, so the rest fail at once
        len(found)
    return found


def _in_pixels(samples: Iterator[Any], px_per_deg: float) -> Iterator[Any]:
    """Gaze that roams within the unit square, and never leaves it, is not in pixels."""
    low, high = math.inf, -math.inf
    for sample in samples:
        yield sample
        if isinstance(sample, Sample) and sample.usable:
            low, high = min(low, sample.x, sample.y), max(high, sample.x, sample.y)
            if low < -0.2 or high > 1.2:
                yield from samples
                return
    if low > 0 and high - low > 0.2 and px_per_deg > 5:
        raise YarbusError("The samples look like fractions of the screen. x and y must be pixels.")


def _checked(detector: FixationDetector, samples: Iterator[Any]) -> Iterator[Fixation]:
    faults: dict[str, int] = dict.fromkeys(
        ("are missing", "run backwards", "look like seconds, or stand still", "are too far apart"),
        0,
    )
    last_ms, steps, found = None, 0, 0
    for sample in samples:
        if last_ms is not None:
            step_ms, steps = sample.t_ms - last_ms, steps + 1
            tests = (
                not math.isfinite(step_ms),
                step_ms < 0,
                step_ms < _LEAST_STEP_MS,
                step_ms > _MOST_STEP_MS,
            )
            for fault in itertools.islice(itertools.compress(faults, tests), 1):
                faults[fault] += 1
        last_ms, ended = sample.t_ms, detector.update(sample)
        found += len(ended)
        yield from ended
    fault = max(faults, key=faults.__getitem__)
    # Samples that come in bunches share their times, and give fixations all the same.
    is_jumbled = faults["run backwards"] > max(_ENOUGH_STEPS, 0.3 * steps)
    fault = "run backwards" if is_jumbled else fault
    if is_jumbled or (steps >= _ENOUGH_STEPS and faults[fault] > steps * (0.95 if found else 0.5)):
        raise YarbusError(
            f"The samples' times {fault}. t_ms must be milliseconds, in rising order."
        )
    yield from detector.flush()
