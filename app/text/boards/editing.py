"""Changes to boards. Each function gives the boards as they would then be, and changes nothing."""

import itertools
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from ....stimuli.errors import YarbusError
from ...formats.boards import Board, BoardButton, Changes
from ...formats.boards.stored import MAX_PINNED
from ...locale import _
from .book import Book
from .ready import FIRST, URGENT, ready_boards


def new_ids(book: Book) -> Iterator[str]:
    """None that a link has, even one to a board that is lost."""
    taken = {*book.stored, *(its.link for board in book.stored.values() for its in board.buttons)}
    return (name for number in itertools.count(1) if (name := str(number)) not in taken)


def free_place(board: Board) -> int:
    """The first gap, or else the end."""
    return (*board.cells, None).index(None)


def with_cell(board: Board, at: int, button: BoardButton | None) -> Board:
    """A list closes up, but in a grid no other button moves."""
    cells = [*board.cells, *[None] * (at + 1 - len(board.cells))]
    cells[at] = button
    return replace(board, cells=tuple(cells if board.columns else filter(None, cells)))


def moved(board: Board, at: int, to: int) -> Board:
    """In a grid two places are swapped. In a list the others make room."""
    cells = list(board.cells)
    if not board.columns:
        cells.insert(to, cells.pop(at))
        return replace(board, cells=tuple(cells))
    other = cells[to] if to < len(cells) else None
    return with_cell(with_cell(board, to, cells[at]), at, other)


def with_columns(board: Board, columns: int) -> Board:
    """Buttons keep their order, and a list has no gaps."""
    return replace(board, columns=columns, cells=board.cells if columns else tuple(board.buttons))


def with_phrase(book: Book, board_id: str, phrase: str) -> Changes:
    """In a list, the person's own come before the ready ones."""
    board = book.stored[board_id]
    if any(its.text == phrase and not (its.ready or its.link) for its in board.buttons):
        return {}
    button = BoardButton(phrase, urgent=board_id == URGENT)
    if board.columns:
        return {board_id: with_cell(board, free_place(board), button)}
    cells = _without(book, board, phrase).buttons
    at = next((at for at, its in enumerate(cells) if its.ready), len(cells))
    return {board_id: replace(board, cells=(*cells[:at], button, *cells[at:]))}


def without_phrase(book: Book, board_id: str, phrase: str) -> Changes:
    return {board_id: _without(book, book.stored[board_id], phrase)}


def with_button(book: Book, board_id: str, at: int, button: BoardButton | None) -> Changes:
    changes: Changes = {board_id: with_cell(book.stored[board_id], at, button)}
    pins_before, pins = (_pins((book.stored | its).values()) for its in ({}, changes))
    if pins > max(pins_before, MAX_PINNED):
        raise YarbusError(_("There is room for {count} pinned buttons.").format(count=MAX_PINNED))
    return changes


def with_boards(book: Book, boards: Mapping[str, Board]) -> Changes:
    """New ones, with a button that opens the first. Pins are kept if there is room for all."""
    first, host = next(iter(boards)), book.stored[FIRST]
    if _pins([*book.stored.values(), *boards.values()]) > MAX_PINNED:
        boards = {
            name: replace(its, cells=tuple(c and replace(c, pinned=False) for c in its.cells))
            for name, its in boards.items()
        }
    link = BoardButton(boards[first].name, icon="view-grid-outline", link=first)
    return {**boards, FIRST: with_cell(host, free_place(host), link)}


def renamed(book: Book, board_id: str, name: str) -> Changes:
    """With the buttons that open it, if they had its name."""
    old, changes = book.name(board_id), Changes()
    boards = book.stored | {board_id: replace(book.stored[board_id], name=name)}
    for other, board in boards.items():
        for at, cell in enumerate(board.cells):
            if cell and cell.link == board_id and book.worded(cell).label == old:
                board = with_cell(board, at, replace(cell, label=name, ready=False))
        if board != book.stored[other]:
            changes[other] = board
    return changes


def without_board(book: Book, board_id: str) -> Changes:
    """With the boards that only it leads to, and the buttons that open any of them."""
    below = reached(book.stored, [board_id]).keys() - ready_boards().keys()
    others = {name: board for name, board in book.stored.items() if name != board_id}
    gone = below - reached(others, others.keys() - below).keys()
    changes: Changes = dict.fromkeys(sorted(gone))
    for name, board in others.items():
        if name not in gone and any(its.link in gone for its in board.buttons):
            cells = tuple(None if its and its.link in gone else its for its in board.cells)
            changes[name] = with_columns(replace(board, cells=cells), board.columns)
    return changes


def restored(book: Book, board_id: str) -> Changes:
    """A ready board gets back the ready buttons that it has lost, and keeps all that it has."""
    board = book.stored[board_id]
    has = {its.link or its.text for its in board.buttons}
    for button in ready_boards()[board_id].buttons:
        if (button.link or button.text) not in has:
            board = with_cell(board, free_place(board), button)
    return {board_id: board}


def reached(boards: Mapping[str, Board], starts: Iterable[str]) -> dict[str, Board]:
    """Those that links lead to from `starts`, which come first."""
    found, waiting = dict[str, Board](), list(starts)
    for name in waiting:
        if name in boards and name not in found:
            found[name] = boards[name]
            waiting += (its.link for its in boards[name].buttons if its.link)
    return found


def _pins(boards: Iterable[Board | None]) -> int:
    return sum(its.pinned for board in boards if board for its in board.buttons)


def _without(book: Book, board: Board, phrase: str) -> Board:
    cells = (
        None if its and not its.link and book.worded(its).text == phrase else its
        for its in board.cells
    )
    return with_columns(replace(board, cells=tuple(cells)), board.columns)
