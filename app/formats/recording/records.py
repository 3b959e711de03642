"""The lines of a recording, other than samples and ticks. See docs/development/formats.md."""

import typing
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from .... import __version__
from ....models.gaze.adaptation import Adaptation
from ....models.gaze.calibration import Calibration
from ....models.gaze.fixations import IvtSettings
from ....models.language.prior import NeuralPrediction
from ....stimuli.display import Item
from ....stimuli.gaze import Fixation, Sample
from ....stimuli.keyboard import Keyboard
from ....stimuli.screen import Box, Screen
from ....stimuli.view import Action
from ..boards import Board
from ..setup import Placement, Setup
from ..storage import Stored


@dataclass(frozen=True)
class Header:
    """The first line of a recording."""

    source: str
    screen: Screen
    participant: str = ""
    task: str = "typing"
    """`typing`, or the name of an experiment."""
    started: str = field(default_factory=lambda: f"{datetime.now().astimezone():%FT%T%z}")
    yarbus: str = __version__


HEADER = Stored("recording", Header, version=2)


class _Record(msgspec.Struct, frozen=True, tag=str.lower):
    pass


class Started(_Record, frozen=True):
    """All that the session starts from, or has come to when recording begins."""

    setup: Setup
    lexicon_name: str
    """Its source and version, language and size."""
    lexicon_digest: str


# The events that go into a typing session, besides gaze.


class Pressed(_Record, frozen=True):
    """An action by mouse or key."""

    t_ms: float
    action: Action


class Switched(_Record, frozen=True):
    """A switch was pressed."""


class SwitchMoved(_Record, frozen=True):
    """The contacts of a switch that is set up have closed or opened."""

    t_ms: float
    is_down: bool
    number: int = 0
    """1 for the second of two switches."""


class FocusChanged(_Record, frozen=True, tag="deaf"):
    """Keys, and so a switch, no longer reach the window; or do again."""

    deaf: bool


class Closed(_Record, frozen=True):
    """The session ends."""


class WindowMoved(_Record, frozen=True, tag="moved"):
    """The typing area covers this part of the screen from now on."""

    viewport: Box


class VisibilityChanged(_Record, frozen=True, tag="hidden"):
    """The window can no longer be seen, or can again."""

    hidden: bool


class SettingsChanged(_Record, frozen=True, tag="changed"):
    """Settings were changed by hand. These are the new values, by name."""

    settings: dict[str, typing.Any]


class Connected(_Record, frozen=True):
    """The tracker, its calibration or the screen is another from now on."""

    source: str
    is_pointer: bool
    ivt: IvtSettings
    calibration: Calibration | None
    adaptation: Adaptation
    view: Placement
    channel_names: tuple[str, ...] = ()


class DictionaryEdited(_Record, frozen=True, tag="taught"):
    """By hand: a word to add, one to remove, a text to learn from, or a sentence to forget."""

    add: str = ""
    remove: str = ""
    text: str = ""
    forget: str = ""


class BoardsEdited(_Record, frozen=True, tag="boards"):
    """By hand: these boards are new or changed, or if None, deleted."""

    boards: dict[str, Board | None]


class PartnerSpoke(_Record, frozen=True, tag="heard"):
    """The other person typed what they have said."""

    text: str


class Predicted(_Record, frozen=True, tag="advised"):
    """A neural model's answer to the session's request of this number."""

    request: int
    advice: NeuralPrediction | None = None
    scores: tuple[float, ...] = ()


class Delivered(_Record, frozen=True):
    """This much of what was to be sent has reached another program: all of it, or none."""

    erased: int
    text: str
    broke_off: bool = False
    """Typing failed midway, so some unknown part may have arrived."""


class NoticePosted(_Record, frozen=True, tag="told"):
    """Something for the typist to read, such as why there is no voice."""

    notice: str


# What came of them. These stay true whatever later releases make of the gaze.


class Calibrated(_Record, frozen=True):
    """How the samples that follow map to the screen; None if they do not."""

    calibration: Calibration | None


class Shown(_Record, frozen=True):
    """The keyboard that is on the screen from now on."""

    t_ms: float
    keyboard: Keyboard
    px_per_deg: float
    area: Box | None = None
    """Only fixations in here count as letters; None if all do."""

    def counts(self, gaze: Sample | Fixation) -> bool:
        return self.area is None or self.area.contains(gaze.x, gaze.y)


class ControlsShown(_Record, frozen=True, tag="offered"):
    """The controls from now on: those of the page, or those of its row of words."""

    t_ms: float
    page: str
    part: typing.Literal["page", "row"]
    controls: tuple[tuple[Action, str, Box, float], ...]
    """Each one's action, label, box and dwell time in ms."""


class Leading(_Record, frozen=True):
    """The likeliest words have changed, this long into the session."""

    elapsed_ms: float
    top: tuple[tuple[str, float], ...]


class Acted(_Record, frozen=True):
    """Any action that took effect, by gaze or otherwise."""

    t_ms: float
    action: Action


class Word(_Record, frozen=True):
    """The gaze from `start_ms` to `end_ms`, on the keyboard last shown, stood for `word`."""

    start_ms: float
    end_ms: float
    word: str
    top: tuple[tuple[str, float], ...] = ()
    adaptation: Adaptation | None = None
    """The self-calibration that it was decoded with."""
    details: dict[str, str] = {}
    number: int = 0
    """By which edits and corrections refer to it."""


class Searched(_Record, frozen=True):
    """A trial of the counting experiment."""

    start_ms: float
    end_ms: float
    task: str
    items: tuple[Item, ...]
    px_per_deg: float
    top: tuple[tuple[str, float], ...] = ()
    details: dict[str, str] = {}


class Corrected(_Record, frozen=True):
    """The `Word` of this number was really `word`; empty if it was taken back."""

    word: str
    number: int = 0


class Edited(_Record, frozen=True, tag="edit"):
    """In the draft, `text` takes the place of the characters from `start` to `stop`."""

    t_ms: float
    start: int
    stop: int
    text: str
    word: int = 0
    """The number of the word that it writes."""


class Note(_Record, frozen=True):
    """Anything else that happened, such as a stimulus onset."""

    t_ms: float
    name: str
    details: dict[str, typing.Any] = {}


_ByHand = (
    Pressed
    | Switched
    | SwitchMoved
    | WindowMoved
    | VisibilityChanged
    | SettingsChanged
    | Connected
    | DictionaryEdited
    | BoardsEdited
    | PartnerSpoke
)
Event = _ByHand | FocusChanged | Closed | Predicted | Delivered | NoticePosted
Outcome = (
    Calibrated | Shown | ControlsShown | Leading | Acted | Word | Searched | Corrected | Edited
)
Record = Started | Event | Outcome | Note


def text_after(text: str, item: object) -> str:
    """The recorded text, brought up to date with one line of the recording."""
    if isinstance(item, Started):
        return item.setup.draft.text
    return text[: item.start] + item.text + text[item.stop :] if isinstance(item, Edited) else text
