"""How typing has gone, day by day, for a therapist. It holds numbers, and never text."""

from dataclasses import astuple, dataclass, field
from datetime import date

from .storage import Stored


@dataclass(frozen=True)
class Tally:
    """Counts of the typing done in some period. Tallies can be added together."""

    words: int = 0
    characters: int = 0
    typing_ms: float = 0.0
    """Spent on those words, without the pauses between them."""
    traced: int = 0
    first_guess: int = 0
    """Traced words for which the first guess was taken."""
    corrections: int = 0
    aim_deg: float = 0.0
    """The learned gaze offset, summed over the traced words."""

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))


@dataclass(frozen=True)
class Progress:
    """A tally of typing for each day of use."""

    days: dict[str, Tally] = field(default_factory=dict[str, Tally])
    """By ISO date."""

    def __post_init__(self) -> None:
        for day in self.days:
            date.fromisoformat(day)

    def adding(self, day: str, tally: Tally) -> "Progress":
        return Progress(self.days | {day: self.days.get(day, Tally()) + tally})


PROGRESS = Stored("progress", Progress, in_parts=True)
