"""A profile's settings, words and recordings. Each change is applied, and saved, at once."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ....drivers.files.text import read_text
from ....models.language.personal import WORD
from ....stimuli.errors import YarbusError
from ...formats.profile import Profile
from ...formats.recording.records import DictionaryEdited, SettingsChanged
from ...formats.settings import COMPUTER, DECLARED, VOICE, Setting
from ...locale import _
from ...typing.effects import Speak, TryAlarm
from ...typing.live import LiveSession
from ..application import ask_for_file, button, fit_to_screen, label, row
from ..launcher import add_launcher
from ..output.outputs import Outputs
from .boards_page import BoardsPage
from .own_voice_page import OwnVoicePage
from .progress import ProgressPage

MAX_TEXT_MB = 5


class SettingsDialog(QWidget):
    """The carer's dialog of settings. It is not modal, so the typist keeps their keyboard."""

    _read = Signal(str)

    def __init__(
        self, parent: QWidget, live: LiveSession, profile: Profile, outputs: Outputs
    ) -> None:
        super().__init__(parent, Qt.WindowType.Dialog)
        self._live, self._profile, self._outputs = live, profile, outputs
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._build()
        fit_to_screen(self, 960, 580)
        self._read.connect(self._show_message)
        watching = QTimer(self, interval=200)  # the typist may be changing them too
        watching.timeout.connect(lambda: self.isVisible() and self.refresh())
        watching.start()

    def retranslate(self) -> None:
        """Build it again in the language in use, at the same tab and with what was being typed."""
        old, tab = self._content, self.tabs.currentIndex()
        word, boards = self.word.text(), self.boards
        boards.form.finish_typing()
        old.hide()
        old.deleteLater()
        self._build()
        self.tabs.setCurrentIndex(tab)
        self.word.setText(word)
        self.boards.open_board(boards.board_id, boards.at)

    def closeEvent(self, event: QCloseEvent) -> None:
        """A file chooser would stay over the keys, and the typist has no way to close it."""
        for chooser in self.findChildren(QFileDialog):
            chooser.reject()

    def _build(self) -> None:
        self._content, self._is_sure = QWidget(), False
        self._shown: object = None
        self.fields: dict[str, QWidget] = {}
        self.message, self.tabs, self._usage = label(), QTabWidget(), label()
        self.words, self.word = QListWidget(), QLineEdit(placeholderText=_("A word or name"))
        self.sentences = QListWidget()
        self.boards = BoardsPage(self._live, self._profile, self._outputs)
        self.delete = button(_("Delete all recordings"), self._delete_recordings)
        pages = self._forms() | {_("Dictionary"): self._dictionary()}
        for title, layout in pages.items():
            page = QWidget()
            page.setLayout(layout)
            self.tabs.addTab(page, title)
        self.tabs.addTab(self.boards, _("Boards"))
        if bank := self._outputs.speech.bank:
            self.tabs.addTab(OwnVoicePage(bank, self._outputs), _("Own voice"))
        self.tabs.addTab(ProgressPage(self._profile), _("Progress"))
        column = QVBoxLayout(self._content)
        column.addWidget(self.tabs)
        column.addLayout(row(self.message, button(_("Close"), self.close, primary=True)))
        self.setWindowTitle(_("Settings") + f" – {self._profile.name}")
        self.refresh()
        self._column.addWidget(self._content)

    def learn_from(self, path: Path) -> None:
        """On a thread of its own, since a long text would hold up a call."""
        threading.Thread(target=self._read_text, args=[path], name="text", daemon=True).start()

    def _read_text(self, path: Path) -> None:
        try:
            text = read_text(path, MAX_TEXT_MB)
        except (YarbusError, OSError) as error:
            message = str(error)
        else:
            self._live.learn_text(text)
            count = sum(1 for _word in WORD.finditer(text))  # `findall` lets no other thread run
            message = _("Learned from {count} words.").format(count=f"{count:,}")
        with contextlib.suppress(RuntimeError):  # the dialog has gone meanwhile
            self._read.emit(message)

    def _show_message(self, message: str) -> None:
        self.message.setText(message)

    def _change(self, **settings: Any) -> None:
        """Raises `YarbusError` for a value that the session would refuse."""
        self._live.frame.settings.changed(settings)
        self._live.post(SettingsChanged(settings))

    def refresh(self) -> None:
        self.boards.refresh()
        frame, profile = self._live.frame, self._profile
        settings, recordings = frame.settings, profile.recordings()
        words = frame.setup.words
        now = (settings, words.added, words.sentences, recordings)
        if now == self._shown:
            return
        learned = list(dict.fromkeys(reversed(words.sentences)))
        self._shown = now
        for name, field in self.fields.items():
            _show(field, getattr(settings, name))
        lists = {self.words: sorted(words.added), self.sentences: learned}
        for widget, items in lists.items():
            widget.clear()
            widget.addItems(items)
        size_mb = sum(path.stat().st_size for path in recordings if path.exists()) / 2**20
        usage = _("Recordings: {count}, taking {size} MB, in {folder}")
        self._usage.setText(
            usage.format(
                count=len(recordings), size=f"{size_mb:.1f}", folder=profile.recordings_folder
            )
        )

    def _forms(self) -> dict[str, Any]:
        forms: dict[str, QFormLayout] = {}
        for name, setting in DECLARED.items():
            form = forms.setdefault(setting.group, QFormLayout())
            form.setVerticalSpacing(10)
            self.fields[name] = field = self._field(name, setting)
            form.addRow("" if isinstance(field, QCheckBox) else _(setting.title), field)
        carry_out = self._outputs.carry_out
        voice = button(_("Try the voice"), lambda: carry_out(Speak(_("This is my voice."))))
        forms[VOICE].addRow(
            row(voice, button(_("Try the alarm"), lambda: carry_out(TryAlarm())), None)
        )
        launcher = self._button(_("Add a desktop launcher"), self._add_launcher)
        forms[COMPUTER].addRow(self._usage)
        forms[COMPUTER].addRow(row(self.delete, launcher, None))
        return {_(group): form for group, form in forms.items()}

    def _field(self, name: str, setting: Setting) -> QWidget:
        change = self._guarded(lambda value: self._change(**{name: value}))
        if setting.choices:
            choice = QComboBox(editable=setting.is_open)
            for value, title in setting.options().items():
                choice.addItem(title, value)
            choice.currentIndexChanged.connect(
                lambda: change(
                    choice.currentText() if choice.currentData() is None else choice.currentData()
                )
            )
            return choice
        if setting.steps:
            low, high = setting.steps[0], setting.steps[-1]
            kind = type(low)
            number = QDoubleSpinBox(decimals=2 * (kind is float), minimum=low, maximum=high)
            number.setSingleStep(0.05 if kind is float else 50 if high > 300 else 5)
            number.setKeyboardTracking(False)
            number.valueChanged.connect(lambda new: change(kind(round(new, 2))))
            return number
        box = QCheckBox(_(setting.title))
        box.toggled.connect(change)
        return box

    def _dictionary(self) -> QVBoxLayout:
        column, post = QVBoxLayout(), self._live.post
        column.addWidget(
            label(_("Words that were spelled or added. Remove also hides a built-in word."))
        )
        column.addWidget(self.words)
        self.words.currentTextChanged.connect(self.word.setText)
        remove = button(
            _("Remove"), lambda: post(DictionaryEdited(remove=self.word.text().strip()))
        )
        column.addLayout(row(self.word, self._button(_("Add"), self._add_word), remove))
        column.addWidget(label(_("Sentences that were learned, and may be suggested.")))
        column.addWidget(self.sentences)
        learn = button(_("Learn from a text file…"), lambda: ask_for_file(self, self.learn_from))
        column.addLayout(row(learn, None, button(_("Remove"), self._forget_sentence)))
        return column

    def _add_word(self) -> None:
        if not WORD.fullmatch(word := self.word.text().strip()):
            raise YarbusError(_("A word has up to 60 letters, and no spaces."))
        self._live.post(DictionaryEdited(add=word))

    def _forget_sentence(self) -> None:
        for item in self.sentences.selectedItems():
            self._live.post(DictionaryEdited(forget=item.text()))

    def _add_launcher(self) -> None:
        self.message.setText(_("Added: {text}").format(text=add_launcher()))

    def _delete_recordings(self) -> None:
        if self._is_sure:
            self._live.delete_recordings()
        self._is_sure = not self._is_sure
        self.delete.setText(
            _("Yes, delete for good") if self._is_sure else _("Delete all recordings")
        )

    def _button(self, text: str, action: Callable[[], None]) -> QWidget:
        return button(text, self._guarded(action))

    def _guarded(self, action: Callable[..., None]) -> Callable[..., None]:
        def attempt(*arguments: object) -> None:
            self.message.clear()
            try:
                action(*arguments)
            except (YarbusError, OSError) as error:
                self.message.setText(str(error))

        return attempt


def _show(field: QWidget, value: Any) -> None:
    with QSignalBlocker(field):
        if isinstance(field, QComboBox):
            if field.findData(value) < 0:
                field.addItem(value, value)
            field.setCurrentIndex(field.findData(value))
        elif isinstance(field, QDoubleSpinBox):
            field.setValue(value)
        elif isinstance(field, QCheckBox):
            field.setChecked(bool(value))
