"""What the typist has said aloud, and what the other person has just said to them."""

from ...formats.writings import Said
from ...tracking.monitor import GazeMonitor
from ..effects import Emit, Speak
from .notices import NOTICE_MS

_MOST_SAID = 100


class Conversation:
    """Owns the history of things said, and asks for speech."""

    def __init__(self, said: Said, clock: GazeMonitor, emit: Emit) -> None:
        self.said = said
        self.partner = ""
        """What the other person said last, until it has been answered."""
        self._clock, self._emit, self._said_ms = clock, emit, float("-inf")

    @property
    def last_said(self) -> str:
        return next(iter(self.said.lines), "")

    @property
    def just_said(self) -> str:
        """The last line for a few seconds, to show to whoever did not hear it."""
        return self.last_said if self._clock.elapsed_ms - self._said_ms < NOTICE_MS else ""

    def say(self, text: str, sound: str = "") -> None:
        earlier = (line for line in self.said.lines if line != text)
        self.said = Said((text, *earlier)[:_MOST_SAID])
        self.partner, self._said_ms = "", self._clock.elapsed_ms
        self._emit(Speak(text, sound=sound))

    def hear(self, text: str) -> None:
        self.partner = text
