"""What a session asks of the world. It does none of these itself."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from ...models.language.lexicon import Lexicon
from ...models.language.prior import Context
from ...stimuli.screen import Box
from ..formats.progress import Tally
from ..formats.recording.records import Note, Outcome, Started
from ..formats.settings import Settings
from ..formats.setup import Setup
from ..tracking.lessons import CameraLesson

PointerAction = Literal["click", "double", "right", "up", "down"]


@dataclass(frozen=True)
class Save:
    """Something that the profile keeps may have changed."""

    setup: Setup
    is_recalibrated: bool
    """The calibration was made in this session, rather than loaded or stretched to fit."""


@dataclass(frozen=True)
class Count:
    """Add this to the day's progress."""

    tally: Tally


@dataclass(frozen=True)
class Export:
    """Write a document as a plain text file."""

    name: str
    """Empty for the conversation."""
    text: str


@dataclass(frozen=True)
class Predict:
    """Ask a neural model for the next word, or to score `sentences`. `Predicted` answers."""

    request: int
    model: str
    lexicon: Lexicon
    context: Context
    sentences: tuple[str, ...] = ()


@dataclass(frozen=True)
class Speak:
    """Say this aloud."""

    text: str
    """Empty to stop speaking."""
    trying: Settings | None = None
    """A sample of a voice waits until that voice is ready."""
    sound: str = ""
    """The name of a button's own sound, which takes the voice's place."""


@dataclass(frozen=True)
class Announce:
    """Say what scanning has reached, unless the person's own words are being spoken."""

    text: str


@dataclass(frozen=True)
class TryAlarm:
    """Sound the call's alarm once."""


@dataclass(frozen=True)
class Copy:
    """Put this on the clipboard."""

    text: str


@dataclass(frozen=True)
class Send:
    """To the program that has the focus: backspaces, then text. `Delivered` answers."""

    erase: int
    text: str


@dataclass(frozen=True)
class SendKey:
    """Press a key in the program that has the focus."""

    key: str
    """Such as `enter`, or `ctrl+c`."""


@dataclass(frozen=True)
class Point:
    """Click or scroll in another program, at these screen pixels."""

    action: PointerAction
    x: float
    y: float


@dataclass(frozen=True)
class Dwelt:
    """Gaze chose the control that has this box, which a camera can learn from."""

    start_ms: float
    end_ms: float
    box: Box


@dataclass(frozen=True)
class Failed:
    """A bug. The session has dropped the word under way, and goes on."""

    error: Exception


Output = Speak | Announce | TryAlarm | Copy | Send | SendKey | Point | Failed
"""Those that take a window."""
ForCamera = CameraLesson | Dwelt
Effect = Started | Outcome | Note | Save | Count | Export | Predict | Output | ForCamera
Emit = Callable[[Effect], None]


class EffectQueue:
    """The effects that a session has asked for while it handles one event."""

    def __init__(self) -> None:
        self._effects: list[Effect] = []

    def emit(self, effect: Effect) -> None:
        self._effects.append(effect)

    def take(self) -> list[Effect]:
        effects, self._effects = self._effects, []
        return effects
