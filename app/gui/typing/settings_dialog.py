"""A profile's settings, words and recordings. Each change is applied, and saved, at once."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QLocale, Qt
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
from ....models.language.lexicon import LANGUAGES, normalise
from ....models.language.personal import Vocabulary
from ....stimuli.errors import YarbusError
from ....stimuli.keyboard import LAYOUTS
from ...formats.settings import BOUNDS, THEME_NAMES
from ..application import ask_for_file, button, fit_to_screen, label, row
from ..launcher import add_launcher

if TYPE_CHECKING:
    from .live import LiveWindow

MAX_TEXT_MB = 5

_CHOICES = {
    "layout": dict(zip(LAYOUTS, ("Shuffled 5 × 5", "QWERTY", "Alphabetical"), strict=True)),
    "language": {code: f"{QLocale(code).language().name} ({code})" for code in LANGUAGES}
    | {"sh": "Serbo-Croatian (sh)"},
    "theme": dict(zip(THEME_NAMES, ("Light", "Dark", "High contrast"), strict=True)),
}
_TABS = {
    "Keyboard": {
        "layout": "Layout (QWERTY is fastest)",
        "language": "Language",
        "theme": "Colours",
        "keyboard_size": "Size of the keys",
        "text_size": "Size of the text",
        "show_chart": "Show the chart",
        "show_trail": "Show where gaze lands",
        "full_screen": "Fill the screen",
    },
    "Typing": {
        "end_dwell_ms": "Rest to end a word (ms)",
        "letter_dwell_ms": "Rest to spell a letter (ms)",
        "control_dwell_ms": "Rest on a button (ms)",
        "auto_pause_s": "Pause after aimless looking (s)",
        "auto_capitals": "Begin sentences with a capital",
        "self_calibrate": "Learn my aim as I type",
        "send_keys": "Offer Send, to type into another program",
    },
    "Recordings": {"record": "Record my sessions", "recording_cap_mb": "Stop when they fill (MB)"},
}


class SettingsDialog(QWidget):
    """Not modal: the typist keeps their keyboard while a carer uses this."""

    def __init__(self, window: "LiveWindow") -> None:
        super().__init__(window, Qt.WindowType.Dialog)
        self._typing = window
        self.fields: dict[str, QWidget] = {}
        self.message, self.tabs = label(), QTabWidget()
        self.words, self.word = QListWidget(), QLineEdit(placeholderText="A word or name")
        self.phrases, self.phrase = QListWidget(), QLineEdit(placeholderText="A new phrase")
        self._usage = label()
        forms = {title: self._form(fields) for title, fields in _TABS.items()}
        self.delete = button("Delete all recordings", self._delete_recordings)
        forms["Recordings"].addRow(self._usage)
        forms["Recordings"].addRow(row(self.delete, None))
        forms["Keyboard"].addRow(
            row(self._button("Add a desktop launcher", self._add_launcher), None)
        )
        for title, layout in (
            forms | {"Dictionary": self._dictionary(), "Phrases": self._phrases()}
        ).items():
            page = QWidget()
            page.setLayout(layout)
            self.tabs.addTab(page, title)
        column = QVBoxLayout(self)
        column.addWidget(self.tabs)
        column.addLayout(row(self.message, button("Close", self.close, primary=True)))
        self.setWindowTitle(f"Settings – {window.profile.name}")
        fit_to_screen(self, 680, 520)
        self._refresh()

    def learn_from(self, path: Path) -> None:
        count = self._vocabulary.learn_text(read_text(path, MAX_TEXT_MB))
        self._change()
        self.message.setText(f"Learned from {count:,} words.")

    @property
    def _vocabulary(self) -> Vocabulary:
        return self._typing.keeper.session.editor.vocabulary

    def _change(self, **settings: Any) -> None:
        now = self._typing.keeper.session.snapshot()
        self._typing.apply(replace(now, settings=replace(now.settings, **settings)))
        self._refresh()

    def _form(self, fields: dict[str, str]) -> QFormLayout:
        form = QFormLayout()
        form.setVerticalSpacing(10)
        for name, title in fields.items():
            self.fields[name] = field = self._field(name, title)
            form.addRow("" if isinstance(field, QCheckBox) else title, field)
        return form

    def _field(self, name: str, title: str) -> QWidget:
        value = getattr(self._typing.keeper.session.settings, name)
        if name in _CHOICES:
            choice = QComboBox()
            for code, shown in _CHOICES[name].items():
                choice.addItem(shown, code)
            choice.setCurrentIndex(choice.findData(value))
            choice.currentIndexChanged.connect(lambda: self._change(**{name: choice.currentData()}))
            return choice
        if name in BOUNDS:
            kind, (low, high) = type(BOUNDS[name][0]), BOUNDS[name]
            number = QDoubleSpinBox(decimals=2 * (kind is float), minimum=low, maximum=high)
            number.setSingleStep(0.05 if kind is float else 50 if high > 300 else 5)
            number.setKeyboardTracking(False)
            number.setValue(value)
            number.valueChanged.connect(lambda new: self._change(**{name: kind(round(new, 2))}))
            return number
        box = QCheckBox(title)
        box.setChecked(bool(value))
        box.toggled.connect(lambda new: self._change(**{name: new}))
        return box

    def _dictionary(self) -> QVBoxLayout:
        column = QVBoxLayout()
        column.addWidget(
            label("Words that were spelled or added. Remove also hides a built-in word.")
        )
        column.addWidget(self.words)
        self.words.currentTextChanged.connect(self.word.setText)
        column.addLayout(
            row(
                self.word,
                self._button("Add", self._add_word),
                self._button("Remove", self._remove_word),
            )
        )
        learn = self._guarded(self.learn_from)
        column.addLayout(
            row(button("Learn from a text file…", lambda: ask_for_file(self, learn)), None)
        )
        return column

    def _phrases(self) -> QVBoxLayout:
        column = QVBoxLayout()
        column.addWidget(self.phrases)
        column.addLayout(
            row(
                self.phrase,
                self._button("Add", self._add_phrase),
                self._button("Remove", self._remove_phrase),
            )
        )
        return column

    def _add_word(self) -> None:
        if not self._vocabulary.add(self.word.text().strip()):
            raise YarbusError("A word has up to 60 letters and apostrophes, and no spaces.")
        self._change()

    def _remove_word(self) -> None:
        self._vocabulary.remove(normalise(self.word.text()))
        self._change()

    def _add_phrase(self) -> None:
        if phrase := self.phrase.text().strip():
            self._change(phrases=(*self._typing.keeper.session.settings.phrases, phrase))
            self.phrase.clear()

    def _remove_phrase(self) -> None:
        chosen = {item.text() for item in self.phrases.selectedItems()}
        self._change(
            phrases=tuple(
                p for p in self._typing.keeper.session.settings.phrases if p not in chosen
            )
        )

    def _add_launcher(self) -> None:
        self.message.setText(f"Added {add_launcher()}")

    def _delete_recordings(self) -> None:
        sure = self.delete.text().startswith("Yes")
        self.delete.setText("Delete all recordings" if sure else "Yes, delete them for good")
        if sure:
            self._typing.keeper.delete_recordings()
            self._refresh()

    def _refresh(self) -> None:
        profile, phrases = self._typing.profile, self._typing.keeper.session.settings.phrases
        for widget, items in (
            (self.words, sorted(self._vocabulary.personal.added)),
            (self.phrases, phrases),
        ):
            widget.clear()
            widget.addItems(items)
        sizes = [path.stat().st_size for path in profile.recordings()]
        self._usage.setText(
            f"{len(sizes)} recordings take {sum(sizes) / 2**20:.1f} MB, in "
            f"{profile.recordings_folder}"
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
