"""How fixations on the keys become text. A session does not know which way is in use."""

from typing import TYPE_CHECKING, NamedTuple, Protocol

from ....stimuli.gaze import Fixation
from ....stimuli.view import Bar
from ...formats.recording.records import Predicted
from ..controls import Button
from .trace import Trace

if TYPE_CHECKING:
    from ..state import TypingState


class KeyGuess(NamedTuple):
    """The words shown on the key that is being looked at: the best so far, and a completion."""

    best: str = ""
    completion: str = ""


class Entry(Protocol):
    """A method of turning a trace into text: word by word, or whole sentences."""

    trace: Trace
    hint: str

    def __init__(self, state: "TypingState") -> None: ...

    def start(self) -> None:
        """The keys have come up, or something has been done. Go on at the cursor."""

    def cancel(self, for_good: bool = False) -> None:
        """Drop all that is traced and not written. Undo may bring it back, unless `for_good`."""

    def bring_back(self) -> bool:
        """Undo `cancel`, if that was the last thing done and dropped whole words."""
        ...

    def see(self, ended: list[Fixation], current: Fixation | None) -> None:
        """After each sample: the fixations that it ended, and the one in progress."""

    def row(self) -> dict[int, Button]:
        """What is suggested above the keys, by slot."""
        ...

    def guess(self) -> KeyGuess: ...

    def tail(self) -> tuple[tuple[str, bool], ...]:
        """Words that are traced and not written, and whether each has settled."""
        ...

    @property
    def unaccepted(self) -> str:
        """Those words as text, to be saved in case of a crash."""
        ...

    def bars(self) -> tuple[Bar, ...]: ...

    @property
    def is_aimless(self) -> bool:
        """It has gone on long enough, and fits nothing."""
        ...

    @property
    def is_idle(self) -> bool:
        """The keys have been looked at, with nothing to show for it so far."""
        ...

    def pick(self, value: str) -> None:
        """Take the suggestion with this value; the best, if empty."""

    def end(self) -> None:
        """A switch, key or blink has come while the eyes were on no control."""

    def finish(self) -> None:
        """They go on to a mark, or to spelling or speaking. Write what that takes for granted."""

    def review(self) -> list[list[Button]]:
        """For each word that is traced and not written: itself, then what it could be instead."""
        ...

    def take_back(self) -> bool:
        """Drop the last word that is traced but not yet written. False if there is none."""
        ...

    def prompts(self, words: list[str]) -> list[str]:
        """What to practise on, given some common words."""
        ...

    def practise(self, prompt: str) -> str:
        """End the trace, knowing what it was meant to be. Returns what it read as."""
        ...

    def take_prediction(self, predicted: Predicted) -> None:
        """The neural model has answered the latest request."""
