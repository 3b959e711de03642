"""One word's worth of gaze on one keyboard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from .gaze import Sample
from .keyboard import Keyboard


@dataclass(frozen=True)
class Trial:
    """A typing trial: the samples of one word, the keyboard, and the word meant if it is known."""

    participant: str
    trial: str
    keyboard: Keyboard
    samples: Sequence[Sample]
    """In the keyboard's pixels."""
    word: str = ""
    """What the person meant to type, in lower case; empty if unknown."""
    px_per_deg: float | None = None
    details: Mapping[str, str] = field(default_factory=dict[str, str])
    """Any further columns of `trials.csv`, by lower-case name."""
