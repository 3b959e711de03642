"""A table of calibration targets: where someone looked in some frames of a video."""

from pathlib import Path

from ...stimuli.errors import YarbusError
from .table import Table

MAX_FRAME = 10_000_000


def read_targets(path: Path) -> dict[int, tuple[float, float]]:
    """The target of each listed frame, in fractions of the screen from its top left."""
    table = Table.read(path, ("frame", "x", "y"))
    targets: dict[int, tuple[float, float]] = {}
    for row, (frame, x, y) in enumerate(zip(*table.numbers("frame", "x", "y"), strict=True)):
        if not (0 <= frame <= MAX_FRAME and frame.is_integer()):
            raise table.error(row, "frame", f"is not a whole number from 0 to {MAX_FRAME:,}")
        for name, value in (("x", x), ("y", y)):
            if not 0 <= value <= 1:
                raise table.error(row, name, "is not a fraction of the screen, from 0 to 1")
        if targets.setdefault(int(frame), (x, y)) != (x, y):
            raise table.error(row, "frame", "already has another target")
    if not targets:
        raise YarbusError(f"{path} lists no frames.")
    return targets
