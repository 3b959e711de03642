"""Reads the Open Board Format. Nothing is fetched: what is only at a URL is left out."""

import base64
import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote_to_bytes

import msgspec
from PIL import ImageColor

from ....stimuli.errors import YarbusError
from ...locale import _
from ..media import content_name
from .package import MANIFEST, MAX_MB, Package, not_a_board
from .pictures import prepared
from .stored import MAX_CHARACTERS, Board, BoardButton, Boards, check_count, check_size

SoundSuffix = Callable[[bytes], str]
"""Raises `YarbusError` for what cannot be played."""

_Id = str | int | float | None
_Text = _Id
_NAMED = 3
_RGB = re.compile(r"rgba?\(([\d.]+),([\d.]+),([\d.]+)(?:,([\d.]+))?\)")
_LICENCE = ("type", "author_name", "author_url", "source_url", "copyright_notice_url")


class _Link(msgspec.Struct):
    id: _Id = None
    path: str | None = None


class _Button(msgspec.Struct):
    id: _Id = None
    label: _Text = None
    vocalization: _Text = None
    image_id: _Id = None
    sound_id: _Id = None
    background_color: str | None = None
    load_board: _Link | None = None
    action: str | None = None
    actions: list[str] | None = None
    hidden: bool | None = None
    ext_yarbus_urgent: bool = False
    ext_yarbus_pinned: bool = False


class _Media(msgspec.Struct):
    id: _Id = None
    data: str | None = None
    path: str | None = None
    license: Any = None


class _Grid(msgspec.Struct):
    order: list[list[_Id]]


class _Board(msgspec.Struct):
    buttons: list[_Button]
    id: _Id = None
    name: _Text = None
    grid: _Grid | None = None
    images: list[_Media] | None = None
    sounds: list[_Media] | None = None
    license: Any = None
    ext_yarbus_is_list: bool = False
    ext_yarbus_stays_open: bool = True


class _Manifest(msgspec.Struct):
    root: str = ""
    paths: dict[str, dict[str, str] | None] = {}


class Imported(NamedTuple):
    """What a file holds. Nothing of it is stored yet."""

    boards: dict[str, Board]
    """The first is where it starts."""
    media: dict[str, bytes]
    left_out: list[str]
    """A line for each cause."""


def read_boards(path: Path, ids: Iterator[str], sound_suffix: SoundSuffix) -> Imported:
    """An .obf or .obz, told apart by content. Its boards get new `ids`."""
    with path.open("rb") as file:
        return _Reader(Package(file, path), sound_suffix).read(path, ids)


class _Reader:
    def __init__(self, package: Package, sound_suffix: SoundSuffix) -> None:
        self._package, self._sound_suffix = package, sound_suffix
        self._manifest = _Manifest()
        self._by_path, self._by_id, self._media = dict[str, str](), dict[str, str](), {}
        self._kept: dict[tuple[str, str], str | YarbusError] = {}
        self._room_bytes = MAX_MB * 2**20
        self._left_out = defaultdict[str, list[str]](list)

    def read(self, path: Path, ids: Iterator[str]) -> Imported:
        names = self._board_files(path.name) if self._package.is_zip else [path.name]
        found, count = dict[str, _Board](), 0
        for name in names:  # all are counted before any picture is decoded
            found[name] = self._parsed(name, _Board)
            check_count(len(names), count := count + len(found[name].buttons))
        self._by_path = dict(zip(names, ids, strict=False))
        self._by_id = {_id(its.id): self._by_path[name] for name, its in reversed(found.items())}
        boards = Boards()
        for name, its in found.items():
            boards.own[self._by_path[name]] = self._board(its, Path(name).stem)
        boards.check()
        lines = [
            f"{cause} ({len(labels)}): {', '.join(labels[:_NAMED])}"
            + ", …" * (len(labels) > _NAMED)
            for cause, labels in self._left_out.items()
        ]
        return Imported(boards.own, {name: self._media[name] for name in boards.media()}, lines)

    def _board_files(self, origin: str) -> list[str]:
        package = self._package
        if package.find(MANIFEST):
            self._manifest = self._parsed(MANIFEST, _Manifest)
        listed = [self._manifest.root, *self._listed("boards").values()]
        for path in dict.fromkeys(listed):
            if path and not package.find(path):
                self._leave_out(_("Boards that are not in the file"), path)
        names = [name for name in (*map(package.find, listed), *package.boards()) if name]
        if not names:
            raise not_a_board(origin, _("it holds no board"))
        return list(dict.fromkeys(names))

    def _listed(self, kind: str) -> dict[str, str]:
        return self._manifest.paths.get(kind) or {}

    def _parsed(self, name: str, shape: type[Any]) -> Any:
        try:
            return msgspec.convert(self._package.read_json(name), shape, strict=False)
        except (msgspec.ValidationError, UnicodeError) as error:
            raise not_a_board(name, error) from None

    def _board(self, board: _Board, stem: str) -> Board:
        by_id = {_id(button.id): button for button in board.buttons}
        if board.grid:
            order = board.grid.order
            columns = max(map(len, order), default=0)
            check_size(columns * len(order), columns)
            padded = (row + [None] * (columns - len(row)) for row in order)
            placed = [None if at is None else by_id.get(_id(at)) for at in itertools.chain(*padded)]
        else:
            columns, placed = 0, list[_Button | None](board.buttons)
            check_size(len(placed), columns)
        used = set(map(id, placed))
        for button in board.buttons:
            if id(button) not in used:
                self._leave_out(_("Buttons that are hidden, or have no place"), _label(button))
        licences = {"": _licence(board.license)}
        media = {
            kind: {_id(its.id): its for its in listed or ()}
            for kind, listed in (("images", board.images), ("sounds", board.sounds))
        }
        cells = [button and self._button(button, media, licences) for button in placed]
        return Board(
            (_text(board.name) or _text(stem))[:MAX_CHARACTERS],
            tuple(filter(None, cells) if board.ext_yarbus_is_list else cells),
            0 if board.ext_yarbus_is_list else columns,
            board.ext_yarbus_stays_open,
            {name: licence for name, licence in licences.items() if licence},
        )

    def _button(
        self,
        button: _Button,
        media: dict[str, dict[str, _Media]],
        licences: dict[str, dict[str, str]],
    ) -> BoardButton | None:
        label, says, link = _text(button.label), _text(button.vocalization), self._link(button)
        if cause := _unusable(button, link):
            return self._leave_out(cause, _label(button))
        names = dict.fromkeys(media, "")
        for kind, wanted in (("images", _id(button.image_id)), ("sounds", _id(button.sound_id))):
            if wanted:
                entry = media[kind].get(wanted, _Media(wanted))
                if name := self._stored(kind, entry, _label(button)):
                    names[kind], licences[name] = name, _licence(entry.license)
        if not (label or says or link or names["sounds"]):
            return self._leave_out(_("Buttons with nothing to say"), _label(button))
        if link and (says or names["sounds"]):  # nothing speaks without its guard
            self._leave_out(_("Speech of buttons that also open a board"), _label(button))
            label, says, names["sounds"] = label or says, "", ""
        return BoardButton(
            label,
            says,
            picture=names["images"],
            sound=names["sounds"],
            colour=_colour(button.background_color or ""),
            link=link,
            urgent=button.ext_yarbus_urgent,
            pinned=button.ext_yarbus_pinned,
        )

    def _link(self, button: _Button) -> str:
        if to := button.load_board:
            path = to.path or self._listed("boards").get(_id(to.id), "")
            by_id = self._by_id.get(_id(to.id), "") if _id(to.id) else ""
            return self._by_path.get(self._package.find(path)) or by_id
        return next(iter(self._by_path.values())) if _actions(button) == [":home"] else ""

    def _stored(self, kind: str, entry: _Media, label: str) -> str:
        """Its name among the media. Each is decoded once, however many buttons have it."""
        is_picture = kind == "images"
        member = self._package.find(entry.path or self._listed(kind).get(_id(entry.id), ""))
        if not (entry.data or member):
            if is_picture:
                self._leave_out(_("Pictures that are not in the file"), label)
            else:
                self._leave_out(_("Sounds that are not in the file"), label)
            return ""
        key = (kind, entry.data or member)
        if key not in self._kept:
            try:
                data = _inline(entry.data) if entry.data else self._package.read(member)
                self._kept[key] = self._keep(
                    *(prepared(data) if is_picture else (data, self._sound_suffix(data)))
                )
            except YarbusError as error:
                self._kept[key] = error
        if isinstance(kept := self._kept[key], str):
            return kept
        self._leave_out(str(kept).rstrip("."), label)
        return ""

    def _keep(self, data: bytes, suffix: str) -> str:
        """A picture can be larger as it is kept than it was in the file."""
        self._room_bytes -= len(data)
        if self._room_bytes < 0:
            raise YarbusError(_("There is no room for more."))
        self._media[name := content_name(data, suffix)] = data
        return name

    def _leave_out(self, cause: str, label: str) -> None:
        self._left_out[cause].append(_text(label)[:40])


def _unusable(button: _Button, link: str) -> str:
    """Why it is left out, if it is."""
    if button.hidden:
        return _("Buttons that are hidden, or have no place")
    if button.load_board and not link:
        return _("Buttons that open a board which is not in the file")
    if _actions(button) and not link:
        return _("Buttons that spell, or command another program")
    if max(len(_text(button.label)), len(_text(button.vocalization))) > MAX_CHARACTERS:
        return _("Buttons with over {count} characters").format(count=MAX_CHARACTERS)
    return ""


def _actions(button: _Button) -> list[str]:
    return button.actions or ([button.action] if button.action else [])


def _id(value: _Id) -> str:
    """1, 1.0 and "1" are the same."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return "" if value is None else str(value)


def _text(value: _Text) -> str:
    """On one line, without control codes or half characters."""
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", _id(value)).split())


def _label(button: _Button) -> str:
    return _text(button.label) or _text(button.vocalization) or f"#{_id(button.id)}"


def _inline(uri: str) -> bytes:
    """What cannot be decoded is then found to be no picture or sound."""
    kind, _comma, content = uri.partition(",")
    try:
        data = unquote_to_bytes(content)
        return base64.b64decode(data + b"==") if kind.endswith(";base64") else data
    except ValueError:
        return b""


def _colour(css: str) -> str:
    """As it looks on white. White itself, like what is no colour, gives the usual look."""
    css = "".join(css.lower().split())
    try:
        if found := _RGB.fullmatch(css):  # Pillow takes alpha to be out of 255
            *parts, alpha = map(float, found.groups("1"))
        else:
            *parts, alpha = (*ImageColor.getrgb(css)[:3], 1)
        mixed = bytes(round(255 + min(alpha, 1) * (min(part, 255) - 255)) for part in parts)
    except (ValueError, OverflowError):
        return ""
    return "" if min(mixed) == 255 else f"#{mixed.hex()}"


def _licence(licence: Any) -> dict[str, str]:
    fields = licence if isinstance(licence, dict) else {}
    return {
        name: _text(value)[:MAX_CHARACTERS]
        for name in _LICENCE
        if isinstance(value := fields.get(name), str)
    }
