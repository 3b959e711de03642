"""What a session asks of the world. It does none of these itself."""

from dataclasses import dataclass
from typing import Literal

from ...models.language.lexicon import Lexicon
from ...models.language.prior import Context
from ..formats.progress import Tally
from ..formats.recording.records import Outcome, Started
from ..formats.settings import Settings
from ..formats.setup import Setup

PointerAction = Literal["click", "double", "right", "up", "down"]


@dataclass(frozen=True)
class Save:
    """Something that the profile keeps may have changed."""

    setup: Setup
    is_recalibrated: bool
    """The calibration was made in this session, rather than loaded or stretched to fit."""


@dataclass(frozen=True)
class Count:
    tally: Tally


@dataclass(frozen=True)
class Export:
    name: str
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
    text: str
    """Empty to stop speaking."""
    trying: Settings | None = None
    """A sample of a voice waits until that voice is ready."""


@dataclass(frozen=True)
class TryAlarm:
    pass


@dataclass(frozen=True)
class Copy:
    text: str


@dataclass(frozen=True)
class Send:
    """To the program that has the focus: backspaces, then text. `Delivered` answers."""

    erase: int
    text: str


@dataclass(frozen=True)
class SendKey:
    key: str
    """Such as `enter`, or `ctrl+c`."""


@dataclass(frozen=True)
class Point:
    """Click or scroll in another program, at these screen pixels."""

    action: PointerAction
    x: float
    y: float


@dataclass(frozen=True)
class Failed:
    """A bug. The session has dropped the word under way, and goes on."""

    error: Exception


Output = Speak | TryAlarm | Copy | Send | SendKey | Point | Failed
"""Those that take a window."""
Effect = Started | Outcome | Save | Count | Export | Predict | Output
