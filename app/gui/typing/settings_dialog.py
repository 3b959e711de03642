"""A profile's settings, words and recordings. Each change is applied, and saved, at once."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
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
from ...formats.recording.records import DictionaryEdited
from ...formats.settings import COMPUTER, DECLARED, VOICE, Setting
from ...locale import _
from ...text.phrases import phrase_book, with_phrase, without_phrase
from ...typing.effects import Speak, TryAlarm
from ..application import ask_for_file, button, fit_to_screen, label, row
from ..launcher import add_launcher
from .progress import ProgressPage

if TYPE_CHECKING:
    from .live import LiveWindow

MAX_TEXT_MB = 5


class SettingsDialog(QWidget):
    """Not modal: the typist keeps their keyboard while a carer uses this."""

    def __init__(self, window: "LiveWindow") -> None:
        super().__init__(window, Qt.WindowType.Dialog)
        self._typing, self._is_sure = window, False
        self._shown: object = None
        self.fields: dict[str, QWidget] = {}
        self.message, self.tabs, self._usage = label(), QTabWidget(), label()
        self.words, self.word = QListWidget(), QLineEdit(placeholderText=_("A word or name"))
        self.phrases, self.phrase = QListWidget(), QLineEdit(placeholderText=_("A new phrase"))
        self.category = QComboBox()
        self.delete = button(_("Delete all recordings"), self._delete_recordings)
        pages = self._forms() | {_("Dictionary"): self._dictionary(), _("Phrases"): self._phrases()}
        for title, layout in pages.items():
            page = QWidget()
            page.setLayout(layout)
            self.tabs.addTab(page, title)
        self.tabs.addTab(ProgressPage(window.profile), _("Progress"))
        column = QVBoxLayout(self)
        column.addWidget(self.tabs)
        column.addLayout(row(self.message, button(_("Close"), self.close, primary=True)))
        self.setWindowTitle(f"{_('Settings')} – {window.profile.name}")
        fit_to_screen(self, 820, 560)
        self.refresh()
        watching = QTimer(self, interval=200)  # the typist may be changing them too
        watching.timeout.connect(self.refresh)
        watching.start()

    def learn_from(self, path: Path) -> None:
        text = read_text(path, MAX_TEXT_MB)
        self._typing.live.post(DictionaryEdited(text=text))
        count = f"{len(WORD.findall(text)):,}"
        self.message.setText(_("Learned from {count} words.").format(count=count))

    def refresh(self) -> None:
        picture, profile = self._typing.live.picture, self._typing.profile
        settings, recordings = picture.settings, profile.recordings()
        now = (settings, picture.added_words, self.category.currentText(), recordings)
        if now == self._shown:
            return
        self._shown, book = now, phrase_book(settings)
        for name, field in self.fields.items():
            _show(field, getattr(settings, name))
        if list(book) != [self.category.itemText(at) for at in range(self.category.count())]:
            self.category.clear()
            self.category.addItems(list(book))
        lists = {
            self.words: sorted(picture.added_words),
            self.phrases: book[self.category.currentText()],
        }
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
        carry_out = self._typing.outputs.carry_out
        voice = button(_("Try the voice"), lambda: carry_out(Speak(_("This is my voice."))))
        forms[VOICE].addRow(
            row(voice, button(_("Try the alarm"), lambda: carry_out(TryAlarm())), None)
        )
        launcher = self._button(_("Add a desktop launcher"), self._add_launcher)
        forms[COMPUTER].addRow(self._usage)
        forms[COMPUTER].addRow(row(self.delete, launcher, None))
        return {_(group): form for group, form in forms.items()}

    def _field(self, name: str, setting: Setting) -> QWidget:
        change = self._guarded(lambda value: self._typing.change(**{name: value}))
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
        column, post = QVBoxLayout(), self._typing.live.post
        column.addWidget(
            label(_("Words that were spelled or added. Remove also hides a built-in word."))
        )
        column.addWidget(self.words)
        self.words.currentTextChanged.connect(self.word.setText)
        remove = button(
            _("Remove"), lambda: post(DictionaryEdited(remove=self.word.text().strip()))
        )
        column.addLayout(row(self.word, self._button(_("Add"), self._add_word), remove))
        learn = self._guarded(self.learn_from)
        column.addLayout(
            row(button(_("Learn from a text file…"), lambda: ask_for_file(self, learn)), None)
        )
        return column

    def _phrases(self) -> QVBoxLayout:
        column = QVBoxLayout()
        column.addWidget(self.category)
        column.addWidget(self.phrases)
        add, remove = (_("Add"), self._add_phrase), (_("Remove"), self._remove_phrase)
        column.addLayout(row(self.phrase, self._button(*add), self._button(*remove)))
        return column

    def _add_word(self) -> None:
        if not WORD.fullmatch(word := self.word.text().strip()):
            raise YarbusError(_("A word has up to 60 letters, and no spaces."))
        self._typing.live.post(DictionaryEdited(add=word))

    def _add_phrase(self) -> None:
        if phrase := self.phrase.text().strip():
            settings = self._typing.live.picture.settings
            self._typing.change(**with_phrase(settings, phrase, self.category.currentText()))
            self.phrase.clear()

    def _remove_phrase(self) -> None:
        for item in self.phrases.selectedItems():
            self._typing.change(**without_phrase(self._typing.live.picture.settings, item.text()))

    def _add_launcher(self) -> None:
        self.message.setText(_("Added: {text}").format(text=add_launcher()))

    def _delete_recordings(self) -> None:
        if self._is_sure:
            self._typing.live.delete_recordings()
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
