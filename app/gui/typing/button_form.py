"""The fields of one button of a board."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QWidget

from ...formats.boards import BoardButton
from ...formats.boards.stored import MAX_CHARACTERS
from ...locale import N_, _
from ..application import ask_for_file, button, row

_COLOURS = {
    "": N_("None"),
    "#f5d000": N_("Yellow"),
    "#ff8c1a": N_("Orange"),
    "#ff5fa2": N_("Pink"),
    "#9b59d0": N_("Purple"),
    "#2f8be6": N_("Blue"),
    "#2fb356": N_("Green"),
    "#96602d": N_("Brown"),
    "#808891": N_("Grey"),
}


class ButtonForm(QWidget):
    """`edited` has the name of a field and its new value; `picked`, its name and a file."""

    edited = Signal(str, object)
    picked = Signal(str, object)
    played = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.label = QLineEdit(maxLength=MAX_CHARACTERS, placeholderText=_("A new phrase"))
        self.says = QLineEdit(maxLength=MAX_CHARACTERS, placeholderText=_("The same as the label"))
        self.link, self.colour = narrow_choice(), narrow_choice()
        self.urgent, self.pinned = QCheckBox(_("Urgent")), QCheckBox(_("Pin to the keyboard"))
        self.play = button(_("Play"), self.played.emit)
        self.drop = {
            name: button(_("None"), lambda name=name: self.edited.emit(name, ""))
            for name in ("picture", "sound")
        }
        self._pick = {name: button(_("Choose…"), lambda n=name: self._ask(n)) for name in self.drop}
        for name, text in (("label", self.label), ("says", self.says)):
            text.editingFinished.connect(lambda name=name, text=text: self._finish(name, text))
        for name, choice in (("link", self.link), ("colour", self.colour)):
            choice.currentIndexChanged.connect(
                lambda _at, name=name, choice=choice: self.edited.emit(name, choice.currentData())
            )
        for name, box in (("urgent", self.urgent), ("pinned", self.pinned)):
            box.clicked.connect(lambda is_on, name=name: self.edited.emit(name, is_on))
        form = QFormLayout(self)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Label"), self.label)
        form.addRow(_("Says"), self.says)
        form.addRow(_("Opens"), self.link)
        form.addRow(_("Colour"), self.colour)
        form.addRow(_("Picture"), row(self._pick["picture"], self.drop["picture"], None))
        form.addRow(_("Sound"), row(self._pick["sound"], self.drop["sound"], None))
        form.addRow("", self.urgent)
        form.addRow("", self.pinned)

    def show_button(self, shown: BoardButton | None, boards: Mapping[str, str]) -> None:
        """`boards` are names by id. What is being typed stays."""
        its = shown or BoardButton()
        for text, value in ((self.label, its.label), (self.says, its.says)):
            if not text.isModified() and text.text() != value:
                text.setText(value)
                text.setCursorPosition(0)
        list_choices(self.link, {"": _("No board")} | dict(boards), its.link)
        list_choices(
            self.colour, {colour: _(name) for colour, name in _COLOURS.items()}, its.colour
        )
        for at in range(1, self.colour.count()):
            swatch = QPixmap(16, 16)
            swatch.fill(QColor(self.colour.itemData(at)))
            self.colour.setItemIcon(at, QIcon(swatch))
        self.urgent.setChecked(its.urgent)
        self.pinned.setChecked(its.pinned)
        for widget in (self.colour, self.urgent, self.pinned, self._pick["picture"]):
            widget.setEnabled(shown is not None)
        for widget in (self.says, self._pick["sound"], self.play):
            widget.setEnabled(shown is not None and not its.link)
        for name, widget in self.drop.items():
            widget.setEnabled(bool(getattr(its, name)))

    def finish_typing(self) -> None:
        self._finish("label", self.label)
        self._finish("says", self.says)

    def _finish(self, name: str, text: QLineEdit) -> None:
        if text.isModified():
            text.setModified(False)
            self.edited.emit(name, " ".join(text.text().split()))

    def _ask(self, name: str) -> None:
        ask_for_file(self, lambda path: self.picked.emit(name, path))


def narrow_choice() -> QComboBox:
    """A long name does not widen the dialog, which must leave Call in view."""
    choice = QComboBox(minimumContentsLength=12)
    choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    return choice


def list_choices(choice: QComboBox, titles: dict[str, str], value: str) -> None:
    with QSignalBlocker(choice):
        choice.clear()
        for its, title in (titles | {value: titles.get(value, value)}).items():
            choice.addItem(title, its)
        choice.setCurrentIndex(choice.findData(value))
