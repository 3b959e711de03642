"""The wizard's first two pages: which screen, and which tracker."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from ....drivers.camera.devices import cameras
from ....drivers.live import source_types
from ....drivers.live.iscan import IscanSource, serial_ports
from ....drivers.live.webcam import WebcamSource
from ....stimuli.screen import Screen
from ...locale import _
from ...tracking.sources import SIMULATED, SourceChoice
from ..application import label
from ..screens import describe, find_monitor


class ScreenForm(QWidget):
    """A form for the monitor, its width and the viewing distance."""

    def __init__(self, measured: Screen | None) -> None:
        super().__init__()
        self._measured, self._monitors = measured, QGuiApplication.screens()
        self.choice, self._summary = QComboBox(), label()
        for number, monitor in enumerate(self._monitors, start=1):
            size = monitor.size()
            title = _("Screen {number}").format(number=number)
            self.choice.addItem(f"{title}: {size.width()} × {size.height()}  {monitor.name()}")
        self.choice.setCurrentIndex(self._monitors.index(find_monitor(measured)))
        self.width_cm = QDoubleSpinBox(decimals=1, minimum=3, maximum=2000, suffix=" cm")
        self.distance_cm = QDoubleSpinBox(decimals=0, minimum=5, maximum=2000, suffix=" cm")
        form = QFormLayout(self)
        form.setVerticalSpacing(14)
        form.addRow(_("The screen in front of them"), self.choice)
        form.addRow(_("Width of its picture, without the frame"), self.width_cm)
        form.addRow(_("Distance from their eyes"), self.distance_cm)
        form.addRow(self._summary)
        self.choice.currentIndexChanged.connect(self._fill)
        for number in (self.width_cm, self.distance_cm):
            number.valueChanged.connect(self._summarise)
        self._fill()

    @property
    def monitor(self) -> QScreen:
        chosen = self._monitors[self.choice.currentIndex()]
        return chosen if chosen in QGuiApplication.screens() else QGuiApplication.primaryScreen()

    @property
    def measured(self) -> Screen:
        screen = describe(self.monitor)
        return replace(screen, width_cm=self.width_cm.value(), distance_cm=self.distance_cm.value())

    def _fill(self) -> None:
        screen = describe(self.monitor, self._measured)
        self.width_cm.setValue(screen.width_cm)
        self.distance_cm.setValue(screen.distance_cm)

    def _summarise(self) -> None:
        summary = _("One degree of gaze is then {count} pixels.")
        self._summary.setText(summary.format(count=round(self.measured.px_per_deg)))


class SourceForm(QWidget):
    """A form for the tracker, whose fields come from each source's `options`."""

    changed = Signal()

    def __init__(self, start: SourceChoice) -> None:
        super().__init__()
        self._start, self.kind = start, QComboBox()
        for name, source_type in source_types().items():
            self.kind.addItem(_(source_type.title), name)
        self.kind.addItem(_("Simulated, to see how this works"), SIMULATED)
        self.kind.setCurrentIndex(max(0, self.kind.findData(start.name)))
        self.fields: dict[str, QWidget] = {}
        self._form = QFormLayout()
        self._form.addRow(_("Tracker"), self.kind)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(self._form)
        column.addStretch()
        self.kind.currentIndexChanged.connect(self._build)
        self._build()

    @property
    def choice(self) -> SourceChoice:
        values: dict[str, str | int | float | bool] = {}
        for name, field in self.fields.items():
            if isinstance(field, QCheckBox):
                values[name] = field.isChecked()
            elif isinstance(field, QComboBox):
                listed = field.itemData(field.findText(field.currentText()))
                values[name] = listed or field.currentText().strip()
            elif isinstance(field, QLineEdit) and field.text().strip():
                values[name] = field.text().strip()
        return SourceChoice(self.kind.currentData(), values)

    def _build(self) -> None:
        while self._form.rowCount() > 1:
            self._form.removeRow(1)
        name, self.fields = self.kind.currentData(), {}
        given = self._start.options if name == self._start.name else {}
        source_type = source_types().get(name)
        for option in source_type.options if source_type else ():
            value = given.get(option.name, option.default)
            help_ = _(option.help[:1].upper() + option.help[1:])
            if isinstance(option.default, bool):
                field = QCheckBox(help_.split(" [")[0].rstrip("."))
                field.setChecked(bool(value))
                field.toggled.connect(self.changed)
            elif (source_type, option.name) == (IscanSource, "port"):
                field = QComboBox(editable=True)
                field.addItems(list(dict.fromkeys(filter(None, [str(value), *serial_ports()]))))
                # None is opened unasked: another device may be on it.
                field.setCurrentIndex(0 if value else -1)
                field.currentTextChanged.connect(self.changed)
            elif (source_type, option.name) == (WebcamSource, "camera"):
                field = _camera_field(str(given.get(option.name, "")))
                field.currentTextChanged.connect(self.changed)
            else:
                field = QLineEdit(str(value or ""), placeholderText=help_)
                field.textEdited.connect(self.changed)
            field.setToolTip(help_)
            self.fields[option.name] = field
            self._form.addRow(
                "" if isinstance(field, QCheckBox) else _(option.name.capitalize()), field
            )
        self.changed.emit()


def _camera_field(chosen: str) -> QComboBox:
    """The cameras by name. A number, or a video's path, can be typed instead."""
    field = QComboBox(editable=True)
    field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for number, name in cameras().items():
        field.addItem(f"{number}: {_(name)}", str(number))
    if not field.count() and (chosen.isdecimal() or not chosen):
        field.addItem(_("No camera found"), chosen or "0")  # which opens once it is plugged in
    if chosen and field.findData(chosen) < 0:
        field.addItem(_("Camera") + f" {chosen}" if chosen.isdecimal() else chosen, chosen)
    field.setCurrentIndex(max(0, field.findData(chosen)))
    return field
