"""The settings dialog's editor of boards."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ....stimuli.errors import YarbusError
from ...formats.boards import BOARDS, Board, BoardButton, Changes, board_media, pictures
from ...formats.boards.reading import Imported, read_boards
from ...formats.boards.stored import MAX_CHARACTERS, MAX_COLUMNS
from ...formats.media import read_at_most
from ...formats.profile import Profile
from ...formats.recording.records import BoardsEdited
from ...locale import _
from ...text.boards import editing, exchange
from ...text.boards.book import Book
from ...text.boards.ready import FIRST, MINE, URGENT, ready_boards
from ...typing.effects import Speak
from ...typing.live import LiveSession
from ..application import ask_for_file, button, label, row
from ..output import recorded
from ..output.outputs import Outputs
from ..pictures import Pictures
from .board_grid import BoardGrid
from .button_form import ButtonForm, list_choices, narrow_choice


class BoardsPage(QWidget):
    """Each change is applied at once. Whatever reads or writes a file is done on a thread."""

    _finished = Signal(object)

    def __init__(self, live: LiveSession, profile: Profile, outputs: Outputs) -> None:
        super().__init__()
        self._live, self._profile, self._outputs = live, profile, outputs
        self._media, self._seen = board_media(profile), live.frame.setup.boards
        self.book = Book(self._seen, live.frame.settings.language)
        """With changes that the session has yet to take in."""
        self._unconfirmed = 0
        self.board_id, self.at, self._is_sure = MINE, 0, False
        self.boards, self.name = narrow_choice(), QLineEdit(maxLength=MAX_CHARACTERS)
        self.columns = QSpinBox(maximum=MAX_COLUMNS)
        self.columns.setKeyboardTracking(False)
        self.columns.setSpecialValueText(_("Automatic"))
        self.stays_open = QCheckBox(_("Stay open after speaking"))
        self._pictures = Pictures(self, self._media)
        self.grid, self.form = BoardGrid(self._pictures), ButtonForm()
        self.delete = button("", self._delete_board)
        self.remove = button(_("Remove"), lambda: self._set(self.board_id, self.at, None))
        self.earlier = button("←", lambda: self.move_button(self.at, self.at - 1))
        self.later = button("→", lambda: self.move_button(self.at, self.at + 1))
        self.earlier.setAccessibleName(_("Earlier"))
        self.later.setAccessibleName(_("Later"))
        self.note = QPlainTextEdit(readOnly=True)
        self.note.hide()
        self.note.setFixedHeight(4 * self.fontMetrics().lineSpacing() + 12)
        self._lay_out()
        self._connect()
        self._show()

    @property
    def board(self) -> Board:
        return self.book.stored[self.board_id]

    def refresh(self) -> None:
        """Follow what the typist has changed."""
        boards = self._live.frame.setup.boards
        if boards is not self._seen and not self._unconfirmed:
            self._seen = boards
            if boards != self.book.boards:
                self.book = Book(boards, self.book.language)
                self._show()

    def open_board(self, board_id: str, at: int = 0) -> None:
        self.form.finish_typing()
        self.board_id, self.at = board_id, at
        self._show()

    def move_button(self, at: int, to: int) -> None:
        board = self.board
        to = to if board.columns else min(to, len(board.cells) - 1)
        if _cell(board, at) and to >= 0:
            self.at = to
            self._change(lambda: {self.board_id: editing.moved(board, at, to)})

    def import_file(self, path: Path) -> None:
        book = self.book

        def read() -> Callable[[], object]:
            self._check_writable()
            imported = read_boards(path, editing.new_ids(book), recorded.suffix_of)
            exchange.take_in(book, imported, self._media)
            return lambda: self._add_imported(imported)

        self._tell(_("Importing…"))
        self._in_background(read)

    def export_file(self, path: Path, board_id: str) -> None:
        book = self.book

        def write() -> Callable[[], object]:
            report = exchange.export(book, path, self._media, board_id)
            return lambda: self._tell("\n".join(report))

        self._in_background(write)

    def pick(self, field: str, path: Path) -> None:
        """A picture or a sound for the chosen button."""
        board_id, at, chosen = self.board_id, self.at, _cell(self.board, self.at)

        def store() -> Callable[[], object]:
            self._check_writable()
            data = read_at_most(path, pictures.MAX_MB)
            is_picture = field == "picture"
            kept = pictures.prepared(data) if is_picture else (data, recorded.suffix_of(data))
            name = self._media.add(*kept)
            return lambda: give(name)

        def give(name: str) -> None:
            now = _cell(self.book.stored.get(board_id, Board("")), at)
            if chosen and now and now.label == chosen.label:  # not moved meanwhile
                self._set(board_id, at, replace(now, **{field: name}))

        self._in_background(store)

    def hideEvent(self, event: QHideEvent) -> None:
        self.form.finish_typing()

    def _lay_out(self) -> None:
        new = button(_("New board"), self._add_board)
        take = button(_("Import…"), lambda: ask_for_file(self, self.import_file))
        columns = label(_("Columns"))
        columns.setWordWrap(False)
        side, sides, column = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        side.addWidget(self.form)
        side.addStretch()
        side.addLayout(row(self.earlier, self.later, None, self.form.play, self.remove))
        sides.addWidget(self.grid, 1)
        sides.addLayout(side)
        give = button(_("Export…"), self._ask_where)
        column.addLayout(row(self.boards, new, self.delete, take, give))
        column.addLayout(row(self.name, columns, self.columns, self.stays_open))
        column.addLayout(sides, 1)
        column.addWidget(self.note)

    def _connect(self) -> None:
        def change_board(new: Callable[[], Board]) -> None:
            self._change(lambda: {self.board_id: new()})

        self.boards.currentIndexChanged.connect(lambda: self.open_board(self.boards.currentData()))
        self.name.editingFinished.connect(self._rename)
        self.columns.valueChanged.connect(
            lambda count: change_board(lambda: editing.with_columns(self.board, count))
        )
        self.stays_open.clicked.connect(
            lambda stays: change_board(lambda: replace(self.board, stays_open=stays))
        )
        self.grid.chosen.connect(lambda at: self.open_board(self.board_id, at))
        self.grid.clicked.connect(self._ask_for_label)
        self.grid.dragged.connect(self.move_button)
        self.form.edited.connect(self._edit)
        self.form.picked.connect(self.pick)
        self.form.played.connect(self._play)
        self._finished.connect(self._finish)

    def _ask_for_label(self) -> None:
        if not _cell(self.board, self.at):
            self.form.label.setFocus()

    def _edit(self, field: str, value: object) -> None:
        board = self.board
        old = _cell(board, self.at) or BoardButton(urgent=self.board_id == URGENT)
        if field in ("label", "says"):  # its words are the person's own from now on
            old = replace(self.book.worded(old), ready=False)
        new = replace(old, **{field: value})
        if new.link and not new.text:
            new = replace(new, label=self.book.name(new.link))
        if not (new.text or new.sound):
            self._show()
            self._tell(_("Give the button a label first."))
            return
        self.at = self.at if board.columns else min(self.at, len(board.cells))
        self._set(self.board_id, self.at, new)

    def _set(self, board_id: str, at: int, new: BoardButton | None) -> None:
        self._change(lambda: editing.with_button(self.book, board_id, at, new))

    def _play(self) -> None:
        if chosen := _cell(self.board, self.at):
            self._outputs.carry_out(Speak(self.book.worded(chosen).text, sound=chosen.sound))

    def _add_board(self) -> None:
        board_id, new = next(editing.new_ids(self.book)), Board(_("New board"))
        if self._change(lambda: editing.with_boards(self.book, {board_id: new})):
            self.open_board(board_id)
            self.name.setFocus()
            self.name.selectAll()

    def _rename(self) -> None:
        name = " ".join(self.name.text().split())
        if name and name != self.book.name(self.board_id):
            self._change(lambda: editing.renamed(self.book, self.board_id, name))

    def _delete_board(self) -> None:
        if self.board_id in ready_boards():
            self._change(lambda: editing.restored(self.book, self.board_id))
            return
        changes = editing.without_board(self.book, self.board_id)
        if self._is_sure:
            self._change(lambda: changes)
        else:
            self._is_sure = True
            self.delete.setText(_("Yes, delete for good"))
            gone = [self.book.name(name) for name, board in changes.items() if board is None]
            self._tell(_("These boards would go: {names}").format(names=", ".join(gone)))

    def _add_imported(self, imported: Imported) -> None:
        def changes() -> Changes:
            if imported.boards.keys() & self.book.stored.keys():
                raise YarbusError(_("The boards were changed meanwhile. Please try again."))
            return editing.with_boards(self.book, imported.boards)

        if self._change(changes):
            self.open_board(next(iter(imported.boards)))
            self._tell("\n".join(exchange.import_report(imported)))

    def _ask_where(self) -> None:
        kinds = {
            _("All boards") + " (*.obz)": (FIRST, "obz"),
            _("This board and those that it opens") + " (*.obz)": (self.board_id, "obz"),
            _("This board alone") + " (*.obf)": (self.board_id, "obf"),
        }
        dialog = QFileDialog(self, acceptMode=QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("obz")
        dialog.setNameFilters(list(kinds))
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind][1]))
        dialog.fileSelected.connect(
            lambda name: self.export_file(Path(name), kinds[dialog.selectedNameFilter()][0])
        )
        dialog.finished.connect(dialog.deleteLater)
        dialog.show()

    def _check_writable(self) -> None:
        if self._profile.read_only or self._profile.is_untouchable(BOARDS):
            raise YarbusError(_("This window cannot change the person's boards."))

    def _change(self, make: Callable[[], Changes]) -> bool:
        problem = ""
        try:
            self._check_writable()
            changes = make()
            self.book = Book(self.book.boards.changed(changes), self.book.language)
        except YarbusError as error:
            problem = str(error)
        else:
            self._live.post(BoardsEdited(changes))
            self._unconfirmed += 1
            self._in_background(self._confirmed)
        self._show()
        self._tell(problem)
        return not problem

    def _confirmed(self) -> Callable[[], object]:
        self._live.wait(for_disk=False)
        return lambda: setattr(self, "_unconfirmed", self._unconfirmed - 1)

    def _in_background(self, job: Callable[[], Callable[[], object]]) -> None:
        """`job` returns what is then to be done on the window's thread."""

        def attempt() -> None:
            try:
                then = job()
            except (YarbusError, OSError) as error:
                problem = str(error)
                then = lambda: self._tell(problem)  # noqa: E731
            with contextlib.suppress(RuntimeError):  # the dialog has gone meanwhile
                self._finished.emit(then)

        threading.Thread(target=attempt, name="boards", daemon=True).start()

    def _finish(self, then: Callable[[], object]) -> None:
        then()

    def _tell(self, note: str) -> None:
        self.note.setPlainText(note)
        self.note.setVisible(bool(note))

    def _show(self) -> None:
        book, self._is_sure = self.book, False
        if self.board_id not in book.stored:
            self.board_id, self.at = FIRST, 0
        board, names = self.board, {name: book.name(name) for name in book.stored}
        board = replace(board, cells=tuple(cell and book.worded(cell) for cell in board.cells))
        chosen = _cell(board, self.at)
        list_choices(self.boards, names, self.board_id)
        self.name.setText(names[self.board_id])
        with QSignalBlocker(self.columns):
            self.columns.setValue(board.columns)
        self.stays_open.setChecked(board.stays_open)
        is_ready = self.board_id in ready_boards()
        self.delete.setText(_("Restore") if is_ready else _("Delete board"))
        for widget in (self.earlier, self.later, self.remove):
            widget.setEnabled(chosen is not None)
        self.grid.show_board(board, self.at)
        self.form.show_button(chosen, names)


def _cell(board: Board, at: int) -> BoardButton | None:
    return board.cells[at] if at < len(board.cells) else None
