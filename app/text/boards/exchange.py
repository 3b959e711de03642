"""Importing and exporting, as the dialog and the command both do it."""

from pathlib import Path

from ...formats.boards import Changes
from ...formats.boards.reading import Imported
from ...formats.boards.writing import write_boards
from ...formats.media import MediaFolder
from ...locale import _
from .book import Book
from .editing import reached, with_boards
from .ready import FIRST


def take_in(book: Book, imported: Imported, media: MediaFolder) -> Changes:
    """Stores its pictures and sounds, if there is room for its boards. It replaces nothing."""
    changes = with_boards(book, imported.boards)
    book.boards.changed(changes)
    for name, data in imported.media.items():
        media.add(data, Path(name).suffix)
    return changes


def import_report(imported: Imported) -> list[str]:
    buttons = sum(len(board.buttons) for board in imported.boards.values())
    return [
        _("Imported “{name}”. Boards: {boards}. Buttons: {buttons}.").format(
            name=next(iter(imported.boards.values())).name,
            boards=len(imported.boards),
            buttons=buttons,
        ),
        *_left_out(imported.left_out),
    ]


def export(book: Book, path: Path, media: MediaFolder, board_id: str = FIRST) -> list[str]:
    """From the first board, all of them; from another, those that it leads to. Returns a report."""
    boards = book.shown if board_id == FIRST else reached(book.shown, [board_id])
    left_out = write_boards(path, boards or {board_id: book.stored[board_id]}, media, book.language)
    return [_("Saved as {path}").format(path=path), *_left_out(left_out)]


def _left_out(lines: list[str]) -> list[str]:
    return [_("Left out: {what}").format(what=line) for line in lines]
