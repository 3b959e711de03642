"""Writes the Open Board Format: all boards as an .obz, or the first alone as an .obf."""

import base64
import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from PIL import Image

from ....stimuli.errors import YarbusError
from ...locale import _
from ..media import MediaFolder
from ..storage import replacing
from .drawings import SIZE_PX
from .package import MANIFEST
from .pictures import stored_bytes
from .stored import Board, BoardButton

LIST_COLUMNS = 4
"""For a board that has no columns of its own."""
_FORMAT = "open-board-0.1"
_TYPES = {
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
}


def check_name(path: Path) -> None:
    if path.suffix.lower() not in (".obz", ".obf"):
        raise YarbusError(_("The file's name must end in .obz or .obf."))


def write_boards(
    path: Path, boards: Mapping[str, Board], media: MediaFolder, language: str
) -> list[str]:
    """The first of `boards` is where it starts. Returns a line for each thing that is left out."""
    check_name(path)
    is_package = path.suffix.lower() == ".obz"
    writer = _Writer(boards if is_package else dict([*boards.items()][:1]), media, is_package)
    documents = {
        writer.paths[name]: writer.document(name, board) | {"locale": language}
        for name, board in writer.boards.items()
    }
    with replacing(path) as file:
        if is_package:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as package:
                for name, document in ({MANIFEST: writer.manifest()} | documents).items():
                    package.writestr(name, _json(document))
                for name, data in writer.files.items():
                    package.writestr(_place(name), data)
        else:
            file.write(_json(*documents.values()))
    return [f"{cause}: {', '.join(labels)}" for cause, labels in writer.left_out.items()]


class _Writer:
    def __init__(self, boards: Mapping[str, Board], media: MediaFolder, is_package: bool) -> None:
        self.boards, self._media, self._is_package = boards, media, is_package
        self.paths = {name: f"boards/{at}.obf" for at, name in enumerate(boards, start=1)}
        self.files: dict[str, bytes] = {}
        self.left_out: dict[str, list[str]] = {}

    def manifest(self) -> dict[str, Any]:
        paths = {"boards": self.paths, "images": {}, "sounds": {}}
        for name in self.files:
            paths[_kind(name)][name] = _place(name)
        return {"format": _FORMAT, "root": next(iter(self.paths.values())), "paths": paths}

    def document(self, name: str, board: Board) -> dict[str, Any]:
        cells = [cell and self._button(f"{at}", cell) for at, cell in enumerate(board.cells, 1)]
        columns = board.columns or LIST_COLUMNS
        ids = [cell and cell["id"] for cell in cells] or [None]
        ids += [None] * (-len(ids) % columns)
        order = [ids[at : at + columns] for at in range(0, len(ids), columns)]
        buttons = [cell for cell in cells if cell]
        document = {
            "format": _FORMAT,
            "id": name,
            "name": board.name,
            "buttons": buttons,
            "grid": {"rows": len(order), "columns": columns, "order": order},
            "ext_yarbus_is_list": not board.columns,
            "ext_yarbus_stays_open": board.stays_open,
        }
        for kind, field in (("images", "image_id"), ("sounds", "sound_id")):
            used = dict.fromkeys(button[field] for button in buttons if field in button)
            document[kind] = [self._entry(its) | _licence(board, its) for its in used]
        return document | _licence(board, "")

    def _button(self, number: str, button: BoardButton) -> dict[str, Any] | None:
        link = button.link
        if link and link not in self.paths:
            return self._leave_out(_("Buttons that open a board which is not in the file"), button)
        place = {"path": self.paths[link]} if link and self._is_package else {}
        colour = ", ".join(map(str, bytes.fromhex(button.colour[1:])))
        fields = {
            "vocalization": not link and button.says,
            "image_id": self._file(button.picture, button),
            "sound_id": not link and self._file(button.sound, button),
            "background_color": colour and f"rgb({colour})",
            "border_color": button.urgent and "rgb(185, 38, 38)",
            "load_board": link and {"id": link, "name": self.boards[link].name} | place,
            "ext_yarbus_urgent": button.urgent,
            "ext_yarbus_pinned": button.pinned,
        }
        return {"id": number, "label": button.label} | {k: v for k, v in fields.items() if v}

    def _file(self, name: str, button: BoardButton) -> str:
        try:
            if name and name not in self.files:
                data = stored_bytes(self._media, name)
                if name.endswith(".png"):
                    Image.open(io.BytesIO(data))  # one that is damaged must not stop the export
                self.files[name] = data
        except (OSError, YarbusError):
            self._leave_out(_("Pictures or sounds that are lost"), button)
            return ""
        return name

    def _entry(self, name: str) -> dict[str, Any]:
        data, content_type = self.files[name], _TYPES[Path(name).suffix]
        entry: dict[str, Any] = {"id": name, "content_type": content_type}
        if _kind(name) == "images":
            is_drawing = name.endswith(".svg")
            size = (SIZE_PX, SIZE_PX) if is_drawing else Image.open(io.BytesIO(data)).size
            entry["width"], entry["height"] = size
        if self._is_package:
            return entry | {"path": _place(name)}
        return entry | {"data": f"data:{content_type};base64,{base64.b64encode(data).decode()}"}

    def _leave_out(self, cause: str, button: BoardButton) -> None:
        self.left_out.setdefault(cause, []).append(button.label)


def _kind(name: str) -> str:
    return "images" if _TYPES[Path(name).suffix].startswith("image") else "sounds"


def _place(name: str) -> str:
    return f"{_kind(name)}/{name}"


def _licence(board: Board, of: str) -> dict[str, Any]:
    return {"license": board.licences[of]} if of in board.licences else {}


def _json(document: Mapping[str, Any]) -> bytes:
    return json.dumps(document, ensure_ascii=False, indent=1).encode()
