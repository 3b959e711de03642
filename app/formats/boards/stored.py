"""A person's boards, as their profile and their recordings hold them."""

import dataclasses
import re
from dataclasses import dataclass

import msgspec

from ....stimuli.errors import YarbusError
from ...locale import _
from ..media import MediaFolder
from ..storage import Stored
from ..store import Store

MAX_BOARDS, MAX_BUTTONS, MAX_CELLS, MAX_COLUMNS = 500, 10_000, 2500, 40
MAX_CHARACTERS = 500
MAX_PINNED = 4
_MAX_MB = 8
"""They go into one line of each recording."""
_COLOUR = re.compile(r"(#[0-9a-f]{6})?")
_MEDIA = re.compile(r"[\w-]+\.(png|svg|wav|mp3|flac|ogg)")
_ID = re.compile(r"[\w ]{1,40}")


class BoardButton(msgspec.Struct, frozen=True, omit_defaults=True):
    """It says something, unless it has a `link`."""

    label: str = ""
    says: str = ""
    """Empty if that is its label."""
    picture: str = ""
    """A file in the profile's `boards` folder, or one of Yarbus's drawings."""
    icon: str = ""
    sound: str = ""
    """A file in that folder, which is played in place of the voice."""
    colour: str = ""
    link: str = ""
    """The id of the board that it opens."""
    urgent: bool = False
    pinned: bool = False
    ready: bool = False
    """Its words come with Yarbus. They are kept in English, and shown in the language in use."""

    @property
    def text(self) -> str:
        return self.says or self.label


class Board(msgspec.Struct, frozen=True, omit_defaults=True):
    """Buttons in reading order. None is an empty place."""

    name: str
    cells: tuple[BoardButton | None, ...] = ()
    columns: int = 0
    """0 to fit them to the window, as a list."""
    stays_open: bool = False
    """After a button has spoken, rather than going back to the keyboard."""
    licences: dict[str, dict[str, str]] = {}
    """As imported: by the name of a picture or sound, and under "" the board's own."""

    @property
    def buttons(self) -> list[BoardButton]:
        return [cell for cell in self.cells if cell]


Changes = dict[str, Board | None]
"""Boards by id. None deletes one; or, if it comes with Yarbus, restores it."""


@dataclass(frozen=True)
class Boards:
    """Those that the person has made, imported or changed. The rest come with Yarbus."""

    own: dict[str, Board] = dataclasses.field(default_factory=dict[str, Board])
    moved_phrases: str = ""
    """A digest of the phrases that were taken over from the settings of an earlier release."""

    def changed(self, changes: Changes) -> "Boards":
        """With these, or `YarbusError`."""
        own = {name: board for name, board in (self.own | changes).items() if board}
        boards = dataclasses.replace(self, own=own)
        boards.check()
        return boards

    def check(self) -> None:
        buttons = [button for board in self.own.values() for button in board.buttons]
        check_count(len(self.own), len(buttons))
        for board in self.own.values():
            check_size(len(board.cells), board.columns)
        texts = [board.name for board in self.own.values()]
        texts += [text for button in buttons for text in (button.label, button.says)]
        if max(map(len, texts), default=0) > MAX_CHARACTERS:
            message = _("A name or a phrase can have {count} characters at most.")
            raise YarbusError(message.format(count=MAX_CHARACTERS))
        if len(msgspec.json.encode(self.own)) > _MAX_MB * 2**20:
            raise YarbusError(_("There is no room for more."))
        has_colours = all(map(_COLOUR.fullmatch, {button.colour for button in buttons}))
        if not (has_colours and all(map(_ID.fullmatch, self.own))):
            raise YarbusError("A board's id is letters and digits, and a colour is like #1859bd.")
        if not all(map(_MEDIA.fullmatch, self.media())):
            raise YarbusError("A button names a file that is no stored picture or sound.")

    def media(self) -> set[str]:
        """The names of all pictures and sounds."""
        buttons = (button for board in self.own.values() for button in board.buttons)
        return {name for button in buttons for name in (button.picture, button.sound) if name}


def check_count(boards: int, buttons: int) -> None:
    if boards > MAX_BOARDS or buttons > MAX_BUTTONS:
        message = _("There is room for {boards} boards and {buttons} buttons.")
        raise YarbusError(message.format(boards=MAX_BOARDS, buttons=MAX_BUTTONS))


def check_size(cells: int, columns: int) -> None:
    if cells > MAX_CELLS or not 0 <= columns <= MAX_COLUMNS:
        message = _("A board can have {cells} places, in {columns} columns at most.")
        raise YarbusError(message.format(cells=MAX_CELLS, columns=MAX_COLUMNS))


def board_media(profile: Store) -> MediaFolder:
    return MediaFolder(profile.folder / "boards")


BOARDS = Stored("boards", Boards, check=Boards.check, in_parts=True)
