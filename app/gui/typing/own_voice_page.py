"""The settings dialog's page for messages in one's own voice, and for pronunciations."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QListWidget, QVBoxLayout, QWidget

from ....stimuli.errors import YarbusError
from ...locale import _
from ...typing.effects import Speak
from ..application import ask_for_file, button, label, row
from ..output import recorded
from ..output.outputs import Outputs
from ..output.voice_bank import VoiceBank

_NAMED = 5
"""Of the files that an import leaves out."""


class OwnVoicePage(QWidget):
    """Records, imports, plays and removes messages, and lists how names are to be said."""

    _finished = Signal(str)

    def __init__(self, bank: VoiceBank, outputs: Outputs) -> None:
        super().__init__()
        self._bank, self._outputs = bank, outputs
        self._stop: threading.Event | None = None
        self._to_delete = ""
        self.messages, self.names, self.note = QListWidget(), QListWidget(), label()
        self.words = QLineEdit(placeholderText=_("The words of a new message"))
        self.written = QLineEdit(placeholderText=_("Written"))
        self.said = QLineEdit(placeholderText=_("Said"))
        self.record = button(_("Record"), self._record)
        self.delete = button(_("Remove"), self._remove_message)
        self.said.returnPressed.connect(self._add_name)
        self.names.currentRowChanged.connect(self._edit_name)
        sides, column = QHBoxLayout(), QVBoxLayout(self)
        sides.addLayout(self._messages_side(), 3)
        sides.addSpacing(12)
        sides.addLayout(self._names_side(), 2)
        column.addLayout(sides, 1)
        column.addWidget(self.note)
        self._finished.connect(self._show)
        self._show("")

    def import_folder(self, folder: Path) -> None:
        def add() -> str:
            count, left_out = self._bank.add_folder(folder)
            summary = _("Messages added: {count}. Left out: {rest}.")
            lines = [summary.format(count=count, rest=len(left_out)), *left_out[:_NAMED]]
            return "\n".join(lines + ["…"] * (len(left_out) > _NAMED))

        self.note.setText(_("Importing…"))
        self._in_background(add)

    def hideEvent(self, event: QHideEvent) -> None:
        if self._stop:  # the microphone is never on unseen
            self._record()

    def _messages_side(self) -> QVBoxLayout:
        column = QVBoxLayout()
        column.addWidget(label(_("Messages"), bold=True))
        column.addWidget(label(_("Each is played whenever Yarbus would speak just those words.")))
        column.addWidget(self.messages)
        column.addLayout(row(self.words, self.record))
        add = button(_("Import a folder…"), lambda: ask_for_file(self, self.import_folder, True))
        column.addLayout(row(add, None, button(_("Play"), self._play), self.delete))
        return column

    def _names_side(self) -> QVBoxLayout:
        column, fields = QVBoxLayout(), QHBoxLayout()
        column.addWidget(label(_("Pronunciations"), bold=True))
        column.addWidget(label(_("Spell a name as it sounds.")))
        column.addWidget(self.names)
        fields.addWidget(self.written)
        fields.addWidget(self.said)
        column.addLayout(fields)
        hear = button(_("Play"), lambda: self._outputs.carry_out(Speak(self.said.text())))
        remove = button(_("Remove"), lambda: self._pronounce(""))
        column.addLayout(row(button(_("Add"), self._add_name), None, hear, remove))
        return column

    def _record(self) -> None:
        if self._stop:
            self._stop.set()
            self._stop = None
            self.record.setText(_("Record"))
            return
        words, stop = " ".join(self.words.text().split()), threading.Event()
        try:
            self._bank.check_new(words)
        except YarbusError as error:
            self.note.setText(str(error))
            return

        def keep() -> str:
            try:
                self._bank.add(words, recorded.record(stop))
            finally:
                stop.set()
            return _("Added: {text}").format(text=words)

        self._stop = stop
        self.record.setText(_("Stop"))
        self.note.setText(_("Recording. Say the words, then choose Stop."))
        self._in_background(keep)

    def _play(self) -> None:
        for item in self.messages.selectedItems():
            self._outputs.carry_out(Speak(item.text()))

    def _remove_message(self) -> None:
        for words in (item.text() for item in self.messages.selectedItems()):
            if words == self._to_delete:
                self._in_background(lambda words=words: self._bank.remove(words))
            else:
                self._to_delete = words
                self.delete.setText(_("Yes, delete for good"))

    def _add_name(self) -> None:
        if said := self.said.text().strip():
            self._pronounce(said)
        else:
            self.note.setText(_("Give the word as it is written, and as it should be said."))

    def _pronounce(self, said: str) -> None:
        written = " ".join(self.written.text().split())
        self._in_background(lambda: self._bank.pronounce(written, said))

    def _edit_name(self, at: int) -> None:
        for written, said in self._listed[at : at + 1] if at >= 0 else ():
            self.written.setText(written)
            self.said.setText(said)

    def _in_background(self, job: Callable[[], str | None]) -> None:
        def attempt() -> None:
            try:
                note = job() or ""
            except (YarbusError, OSError) as error:
                note = str(error)
            with contextlib.suppress(RuntimeError):  # the dialog has gone meanwhile
                self._finished.emit(note)

        threading.Thread(target=attempt, name="own voice").start()

    def _show(self, note: str) -> None:
        voice, self._to_delete = self._bank.voice, ""
        self._listed = sorted(voice.pronunciations.items())
        self.note.setText(note)
        self.delete.setText(_("Remove"))
        if self._stop and self._stop.is_set():
            self._record()
        self.messages.clear()
        self.messages.addItems(sorted(voice.messages, key=str.casefold))
        self.names.clear()
        self.names.addItems([f"{written} → {said}" for written, said in self._listed])
