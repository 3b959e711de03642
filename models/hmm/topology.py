"""HMM transition probabilities: among the attention states of one symbol, and on to the next."""

import math
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...stimuli.errors import YarbusError

Array = NDArray[np.float64]
Row = tuple[float, ...]
Symbol = str | int
"""A step of a hypothesis: a letter, a set of letters, or an index such as a task's."""


@dataclass(frozen=True)
class Moves:
    """The transition probabilities of one symbol, such as a letter."""

    entry: Row
    """The state in which the search for it begins."""
    within: tuple[Row, ...]
    leave: Row
    """From each state to the next letter. With that state's row of `within` it sums to 1."""

    def __post_init__(self) -> None:
        size = len(self.entry)
        if any(len(row) != size for row in (self.within, self.leave, *self.within)):
            raise YarbusError("The transitions need one number for each state.")
        for row in (self.entry, *((*r, p) for r, p in zip(self.within, self.leave, strict=True))):
            check_distribution(row)

    @property
    def final(self) -> Array:
        """The weight of ending in each state. A model that is never left can end in any."""
        return np.array(self.leave) if any(self.leave) else np.ones(len(self.leave))


@dataclass(frozen=True)
class Topology:
    """All of a model's transition probabilities, with those of starting, skipping and ending."""

    moves: Moves
    """Tied across letters, but for those in `by_letter`."""
    first: Row = ()
    """The state of a word's first fixation. Empty: as for any letter."""
    skip: float = 0.0
    """The chance that an inner letter gets no fixation."""
    skip_first: float = 0.0
    linger: float = 0.0
    """The chance of each further fixation after the last letter."""
    by_letter: dict[str, Moves] = field(default_factory=dict[str, Moves])
    late: Row = ()
    """The state of the first fixation if the first letter was skipped. Empty: as `first`."""

    def __post_init__(self) -> None:
        openings = [row for row in (self.first, self.late) if row]
        for row in openings:
            check_distribution(row)
        if not all(0 <= chance < 1 for chance in (self.skip, self.skip_first, self.linger)):
            raise YarbusError("skip, skip_first and linger must be from 0 to below 1.")
        rows = (*openings, *(moves.entry for moves in self.by_letter.values()))
        if any(len(row) != self.size for row in rows):
            raise YarbusError("The transitions need one number for each state.")

    @property
    def size(self) -> int:
        return len(self.moves.entry)

    def of(self, symbol: Symbol) -> Moves:
        return self.by_letter.get(symbol, self.moves) if isinstance(symbol, str) else self.moves

    def opening(self, symbol: Symbol, is_late: bool) -> Row:
        """The state of a word's first fixation, which seeks `symbol`."""
        return self.opening_of(self.of(symbol), is_late)

    def opening_of(self, moves: Moves, is_late: bool) -> Row:
        """The state of the first fixation, if the symbol that it seeks has these `moves`."""
        return (self.late if is_late else ()) or self.first or moves.entry


def check_distribution(row: Row) -> None:
    if not (all(0 <= chance <= 1 for chance in row) and math.isclose(sum(row), 1, abs_tol=1e-4)):
        raise YarbusError(f"The probabilities {list(row)} must lie in 0 to 1 and sum to 1.")
