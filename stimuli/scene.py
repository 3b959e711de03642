"""What the typing screen shows. The window paints it and the simulated typist reads it."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from .keyboard import Keyboard
from .screen import Box


class Page(StrEnum):
    WORDS = auto()
    PRACTICE = auto()
    LETTERS = auto()
    SYMBOLS = auto()
    ACCENTS = auto()
    MORE = auto()
    PHRASES = auto()
    ASKING = auto()
    """Gaze has chosen something that cannot be taken back, and must choose it once more."""
    LAYOUTS = auto()
    CONSENT = auto()
    PAUSED = auto()
    WAKING = auto()
    RESCUE = auto()
    CALIBRATING = auto()
    CONFIRMING = auto()


class Verb(StrEnum):
    END = auto()
    PICK = auto()
    CANCEL = auto()
    DELETE_WORD = auto()
    UNDO = auto()
    MARK = auto()
    CAPITAL = auto()
    CLEAR = auto()
    CHARACTER = auto()
    BACKSPACE = auto()
    SHIFT = auto()
    SPACE = auto()
    DONE = auto()
    OPEN = auto()
    BACK = auto()
    SPEAK = auto()
    SAY = auto()
    SAVE_PHRASE = auto()
    COPY = auto()
    SEND = auto()
    CALL = auto()
    RECENTRE = auto()
    RECALIBRATE = auto()
    CONFIRM = auto()
    LAYOUT = auto()
    RECORD = auto()


class Action(NamedTuple):
    verb: Verb
    value: str = ""


ControlStyle = Literal["plain", "best", "word", "likely", "completion", "letter", "urgent", "on"]


class Control(NamedTuple):
    """A target that acts when it is dwelt on, clicked or chosen by key."""

    action: Action
    label: str
    box: Box
    dwell_ms: float
    look: ControlStyle = "plain"
    caption: str = ""


class Bar(NamedTuple):
    """One word of the chart."""

    word: str
    if_ended: float
    while_typing: float


@dataclass(frozen=True)
class Scene:
    page: Page
    text: str
    spelling: str
    """Characters spelled so far, which have not joined the text."""
    hint: str
    controls: tuple[Control, ...]
    keyboard: Keyboard | None = None
    prompt: str = ""
    """The word to practise."""
    guess: str = ""
    """The best word so far, shown on the key that is being looked at."""
    completion: str = ""
    """A longer word that is likely, shown there too."""
    looked_at: str = ""
    bars: tuple[Bar, ...] = ()
    dwelling: Control | None = None
    progress: float = 0.0
    target: tuple[float, float, float] | None = None
    """A calibration target: x, y and its progress from 0 to 1."""
    calling: bool = False
