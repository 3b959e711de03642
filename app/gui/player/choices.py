"""The player's controls for decoding again with another model, lexicon or detector."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QWidget

from ....models.gaze.fixations import ivt_named
from ....models.language.lexicon import Lexicon
from ....models.tasks.switching import USUAL_SPAN_S
from ....models.words.model import MODEL_NAMES
from ....stimuli.errors import YarbusError
from ...analysis.player.stretches import TaskChoices
from ...analysis.words.decoding import load_lexicon
from ...analysis.words.recorded import DecodingChoices
from ...formats.model_files import is_study_model, load_model, load_scene_model
from ...formats.tracker import CALIBRATION
from ..application import ask_for_file

_AS_IT_WAS, _FROM_FILE = "as it was", "from a file…"


def _lexicon(choice: str | Path) -> Lexicon:
    if isinstance(choice, Path):
        return load_lexicon(choice)
    return Lexicon.for_language("en", int(choice.split()[0].replace(",", "")))


_FIELDS: dict[str, tuple[str, tuple[str, ...], Callable[[Any], object]]] = {
    "model": ("Model", (*MODEL_NAMES, _FROM_FILE), load_model),
    "lexicon": ("Lexicon", ("1,000 words", "10,000 words", "50,000 words", _FROM_FILE), _lexicon),
    "ivt": (
        "Threshold",
        ("adaptive", "pointer", *(f"{speed} deg/s" for speed in (15, 22, 30, 50, 75, 100))),
        lambda name: ivt_named(name.split()[0]),
    ),
    "calibration": ("Calibration", (_FROM_FILE,), CALIBRATION.read),
}


class ChoicesForm(QWidget):
    """A form that chooses what the player decodes with."""

    changed = Signal()
    failed = Signal(str)

    def __init__(self, choices: DecodingChoices, tasks: TaskChoices) -> None:
        super().__init__()
        self.tasks, self._span_s = tasks, tasks.span_s or USUAL_SPAN_S
        self.choices, self.fields = choices, dict[str, QComboBox]()
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        for name, (title, options, _) in _FIELDS.items():
            field = self.fields[name] = QComboBox()
            field.addItems([_AS_IT_WAS, *options])
            if getattr(choices, name) or (name == "model" and tasks.model.tasks):
                field.setCurrentIndex(-1)
                field.setPlaceholderText("as given")
            field.textActivated.connect(lambda text, name=name: self.choose(name, text))
            form.addRow(title, field)
        self.changing = QCheckBox("The task may change")
        self.changing.setChecked(bool(tasks.span_s))
        self.changing.toggled.connect(self._let_change)
        form.addRow(self.changing)

    def choose(self, name: str, choice: str | Path) -> None:
        if choice == _FROM_FILE:
            ask_for_file(self, lambda path: self.choose(name, path))
            return
        try:
            if name == "model" and is_study_model(choice):
                self.tasks = self.tasks._replace(model=load_scene_model(choice))
            else:
                value = None if choice == _AS_IT_WAS else _FIELDS[name][2](choice)
                self.choices = self.choices._replace(**{name: value})
                if name == "model":
                    self.tasks = TaskChoices(span_s=self.tasks.span_s)
        except (YarbusError, OSError) as error:
            self.failed.emit(str(error))
        else:
            self.changed.emit()

    def _let_change(self, may_change: bool) -> None:
        self.tasks = self.tasks._replace(span_s=self._span_s if may_change else None)
        self.changed.emit()
