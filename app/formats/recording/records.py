"""The lines of a recording, other than samples and ticks. docs/formats.md describes them."""

import typing
from dataclasses import dataclass, field
from datetime import datetime

import msgspec

from .... import __version__
from ....models.gaze.adaptation import Adaptation
from ....models.gaze.calibration import Calibration
from ....stimuli.display import Item
from ....stimuli.gaze import Fixation, Sample
from ....stimuli.keyboard import Keyboard
from ....stimuli.scene import Action
from ....stimuli.screen import Box, Screen
from ..setup import Setup
from ..storage import Document


@dataclass(frozen=True)
class Header:
    source: str
    screen: Screen
    participant: str = ""
    task: str = "typing"
    """`typing`, or the name of an experiment."""
    started: str = field(default_factory=lambda: f"{datetime.now().astimezone():%FT%T%z}")
    yarbus: str = __version__


HEADER = Document("recording", Header)


class _Record(msgspec.Struct, frozen=True, tag=str.lower):
    pass


# What goes into a typing session, besides gaze. Replay feeds these in again.


class Started(_Record, frozen=True):
    """The session starts, or starts afresh after a change of settings, words or tracker."""

    setup: Setup
    lexicon_name: str
    """Its source and version, language and size."""
    lexicon_digest: str


class Moved(_Record, frozen=True):
    viewport: Box


class Pressed(_Record, frozen=True):
    """An action by mouse, key or switch."""

    t_ms: float
    action: Action


# What came of it. These stay true whatever later models make of the gaze.


class Calibrated(_Record, frozen=True):
    """How the samples that follow map to the screen; None if they do not."""

    calibration: Calibration | None


class Shown(_Record, frozen=True):
    t_ms: float
    keyboard: Keyboard
    px_per_deg: float
    area: Box | None = None
    """Only looks in here count as letters; None if all do."""

    def counts(self, look: Sample | Fixation) -> bool:
        return self.area is None or self.area.contains(look.x, look.y)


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
    """The last `Word` was really this one; empty if it was taken back."""

    word: str


class Edited(_Record, frozen=True):
    """The text is now its first `keep` characters, then `add`."""

    t_ms: float
    keep: int
    add: str


class Note(_Record, frozen=True):
    """Anything else that happened, such as a stimulus onset."""

    t_ms: float
    name: str
    details: dict[str, typing.Any] = {}


Input = Started | Moved | Pressed
Record = Input | Calibrated | Shown | Acted | Word | Searched | Corrected | Edited | Note


def text_after(text: str, item: object) -> str:
    """The recorded text, brought up to date with one line of the recording."""
    if isinstance(item, Started):
        return item.setup.draft.text
    return text[: item.keep] + item.add if isinstance(item, Edited) else text
