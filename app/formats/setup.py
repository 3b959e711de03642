"""Everything that a session starts from. With the gaze that follows, it fixes the result."""

from dataclasses import dataclass, field

from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import IvtSettings
from ...models.language.personal import PersonalWords
from ...models.words.model import Model
from ...stimuli.errors import YarbusError
from ...stimuli.screen import MAX_PX, Box, Screen
from ...stimuli.view import PageId
from .boards import Boards
from .settings import Settings
from .text_entry import Schedule
from .writings import Draft, Said, Shelf


@dataclass(frozen=True)
class Placement:
    """The screen, and the part of it that the typing area covers."""

    screen: Screen = field(default_factory=Screen)
    viewport: Box = field(default_factory=lambda: Screen().box)

    def __post_init__(self) -> None:
        if min(self.viewport[2:]) < 50 or not all(abs(value) < MAX_PX for value in self.viewport):
            raise YarbusError(f"No window has the place and size {tuple(self.viewport)}.")


@dataclass(frozen=True)
class Setup:
    """The tracker, model, settings and texts with which a typing session begins."""

    source: str
    model: Model
    ivt: IvtSettings
    calibration: Calibration | None
    channel_names: tuple[str, ...] = ()
    view: Placement = field(default_factory=Placement)
    settings: Settings = field(default_factory=Settings)
    words: PersonalWords = field(default_factory=PersonalWords)
    adaptation: Adaptation = field(default_factory=Adaptation)
    draft: Draft = field(default_factory=Draft)
    page: str = PageId.WORDS
    seed: int = 0
    shuffle: int = 0
    """How often the random layout has been shuffled so far."""
    is_pointer: bool = False
    shelf: Shelf = field(default_factory=Shelf)
    said: Said = field(default_factory=Said)
    has_shelf: bool = True
    """False if documents cannot be put away, since their file is not ours to write."""
    edition: int = 1
    """Of the pages. A new session has `EDITION`; earlier releases recorded none."""
    study: Schedule | None = None
    """The text-entry study with which the session begins."""
    boards: Boards = field(default_factory=Boards)
