"""The basic gaze types: samples and fixations."""

from typing import NamedTuple

from .screen import MAX_PX

MAX_MS = 1e15


class Sample(NamedTuple):
    """One reading of a tracker: in its own units, or in screen pixels once calibrated."""

    t_ms: float
    x: float
    y: float
    valid: bool = True
    """False while the eye is lost. `x` and `y` may then be anything, NaN included."""
    channels: tuple[float, ...] = ()
    """Every raw channel, where the source has more to tell than `x` and `y`."""

    @property
    def usable(self) -> bool:
        """Valid, and neither NaN, infinite nor absurd."""
        return (
            self.valid and abs(self.x) < MAX_PX and abs(self.y) < MAX_PX and abs(self.t_ms) < MAX_MS
        )


class Tick(NamedTuple):
    """Time passing while a source is silent, so that time-outs still run."""

    t_ms: float


class Fixation(NamedTuple):
    """A fixation: the times of its first and last sample, and its position in pixels."""

    start_ms: float
    end_ms: float
    x: float
    y: float

    @property
    def duration_ms(self) -> float:
        return self.end_ms - self.start_ms

    @property
    def usable(self) -> bool:
        """Neither NaN, infinite nor absurd."""
        return Sample(self.start_ms, self.x, self.y).usable and abs(self.end_ms) < MAX_MS
