"""What the typing screen shows. The window paints it and the simulated typist reads it."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from .keyboard import Keyboard
from .regions import Regions
from .screen import Box


class PageId(StrEnum):
    """The pages that are known outside their own file. Any other string names a page as well."""

    WORDS = auto()
    PRACTICE = auto()
    LETTERS = auto()
    SYMBOLS = auto()
    ACCENTS = auto()
    EDIT = auto()
    BY_SENTENCE = auto()
    ARRANGING = auto()
    MORE = auto()
    TALK = auto()
    PHRASES = auto()
    ASKING = auto()
    LAYOUTS = auto()
    CONSENT = auto()
    PAUSED = auto()
    WAKING = auto()
    RESCUE = auto()
    CALIBRATING = auto()
    CONFIRMING = auto()
    SPEED = auto()
    READY = auto()
    RESULTS = auto()


class Verb(StrEnum):
    """The actions that more than one page, or a key, can ask for. A page may have others."""

    OPEN = auto()
    BACK = auto()
    NEXT = auto()
    """Show the controls that did not fit."""
    CONFIRM = auto()
    ASK = auto()
    """Ask for a confirmation of the control whose verb is the value."""
    CALL = auto()
    REPLY = auto()
    END = auto()
    PICK = auto()
    PREDICTED = auto()
    INSTEAD = auto()
    CANCEL = auto()
    DELETE_WORD = auto()
    UNDO = auto()
    REDO = auto()
    MARK = auto()
    CAPITAL = auto()
    JOIN = auto()
    SELECT = auto()
    CLEAR = auto()
    CHARACTER = auto()
    BACKSPACE = auto()
    SHIFT = auto()
    SPACE = auto()
    DONE = auto()
    LEAVE = auto()
    DISCARD = auto()
    SPEAK = auto()
    SAY = auto()
    PLAY = auto()
    """The value is the name of a sound, a colon, and the words that it stands for."""
    RECENTRE = auto()
    RECALIBRATE = auto()
    START = auto()
    SUBMIT = auto()
    """The phrase of a text-entry study is transcribed."""
    STOP = auto()


class Action(NamedTuple):
    """What a control does, which is also its id."""

    verb: str
    value: str = ""


ControlStyle = Literal[
    "plain", "best", "word", "likely", "completion", "letter", "urgent", "on", "text", "area"
]
"""An `area` is not drawn: what counts is where in it the eyes dwell."""


class Control(NamedTuple):
    """A target that acts when it is dwelt on, clicked or chosen by key."""

    action: Action
    label: str
    """Only for showing."""
    box: Box
    dwell_ms: float
    style: ControlStyle = "plain"
    caption: str = ""
    icon: str = ""
    steady: bool = False
    """It takes a dwell in one place, not just gaze anywhere inside its box."""
    guarded: bool = False
    """It cannot be taken back, so gaze must choose it twice."""
    vital: bool = False
    """A dwell chooses it, even for someone who has turned dwell off."""
    reach: Box | None = None
    """Where gaze counts as on it, if that is more than its box."""
    picture: str = ""
    colour: str = ""

    @property
    def when_pressed(self) -> Action:
        """A click or key needs no guard against idle gaze, but is asked before it destroys text."""
        destroys = self.guarded and self.action.verb in (Verb.LEAVE, Verb.DISCARD)
        return Action(Verb.ASK, self.action.verb) if destroys else self.action


class Bar(NamedTuple):
    """One word of the chart."""

    word: str
    if_ended: float
    while_typing: float


class Scan(NamedTuple):
    """The state of scanning: the groups in their order, and what a press would choose."""

    groups: tuple[tuple[Control, ...], ...]
    lit: tuple[Control, ...]
    """A whole group, or one control of it. None is lit while the scan waits for a press."""
    is_inside: bool
    """A group has been chosen, and the light is moving through its controls."""


@dataclass(frozen=True)
class TypingView:
    """Everything on the typing screen at one moment: the page's controls, the text and the keys."""

    page: str
    regions: Regions
    controls: tuple[Control, ...]
    hint: str
    notice: str = ""
    """News, which is then the hint too. It shows even during a call."""
    said: str = ""
    """What has just been said, for whoever did not hear it."""
    title: str = ""
    """A question, or the name of a state, in the middle of the page."""
    is_centred: bool = False
    """Nothing is at the side, so the title and the hint take the whole width."""
    large_text: str = ""
    """For the other person to read, or about to be said."""
    text: str = ""
    shows_text: bool = True
    text_label: str = ""
    """What the text is, unless it is the usual draft."""
    text_box: Box | None = None
    """Where the text is, if it has more than its usual place."""
    heard: str = ""
    """What the other person has just said."""
    selection: tuple[int, int] = (0, 0)
    """The cursor, twice; or the word that the next one will replace."""
    spoken: int = 0
    """How much of the text has been said."""
    spelling: str = ""
    """Characters spelled so far, which have not joined the text."""
    tail: tuple[tuple[str, bool], ...] = ()
    """Words of a sentence being traced, and whether each has settled."""
    keyboard: Keyboard | None = None
    key_labels: tuple[tuple[Box, str], ...] = ()
    space_bar: Box | None = None
    keep_bar: Box | None = None
    """If there is one, the space bar takes `completion`, and this keeps the word as traced."""
    prompt: str = ""
    """What to practise."""
    presented: str = ""
    """In a text-entry study, the phrase to transcribe, above the text."""
    heading: str = ""
    """It stands above `text`, which is then to be read, and has no cursor."""
    guess: str = ""
    """The best word so far, shown on the key that is being looked at."""
    completion: str = ""
    """A longer word that is likely, shown there too."""
    looked_at: str = ""
    bars: tuple[Bar, ...] = ()
    dwelling: Control | None = None
    progress: float = 0.0
    dwell_point: tuple[float, float] = (0.0, 0.0)
    held: Control | None = None
    """It came up under the eyes, and waits for them to look away and back."""
    target: tuple[float, float, float] | None = None
    """A calibration target: x, y and its progress from 0 to 1."""
    is_overlay: bool = False
    """Only the controls show, over other programs."""
    zoom: tuple[Box, Box] | None = None
    """A part of the screen, and where it is shown enlarged."""
    spot: tuple[float, float] | None = None
    """Where in that a click would go."""
    calling: bool = False
    is_urgent: bool = False
    """The window must come into view."""
    scan: Scan | None = None
    """None while gaze does the choosing."""
