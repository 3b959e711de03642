"""The one conversion between Qt's desktop and our screen pixels."""

from PySide6.QtCore import QObject, QPoint, QRectF
from PySide6.QtGui import QCursor, QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from ...stimuli.screen import Box, Screen
from .application import application, every_frame

_AWAY = (-10_000.0, -10_000.0)
"""Seen, but on nothing: gaze on a dialog is gaze away from a control."""


def find_monitor(screen: Screen | None) -> QScreen:
    """The monitor that `screen` describes, or else the primary one."""
    for monitor in QGuiApplication.screens():
        if screen and monitor.name() == screen.name:
            return monitor
    return QGuiApplication.primaryScreen()


def monitor_of(window: QWidget) -> QScreen:
    # Not `window.screen()`, whose result PySide destroys for everyone along with the window.
    return QGuiApplication.screenAt(window.geometry().center()) or QGuiApplication.primaryScreen()


def describe(monitor: QScreen, measured: Screen | None = None) -> Screen:
    """`monitor` as it is now, with the size and distance that someone `measured` for it."""
    size = monitor.geometry().size()
    width_cm = monitor.physicalSize().width() / 10
    if measured and measured.name == monitor.name():
        width_cm = measured.width_cm
    elif not 15 <= width_cm <= 200:  # projectors and virtual screens report nonsense
        width_cm = Screen().width_cm
    distance_cm = (measured or Screen()).distance_cm
    scale = monitor.devicePixelRatio()
    return Screen(size.width(), size.height(), width_cm, distance_cm, scale, monitor.name())


def viewport(widget: QWidget, monitor: QScreen) -> Box:
    """Where `widget` lies, in `monitor`'s pixels."""
    corner = widget.mapToGlobal(QPoint(0, 0)) - monitor.geometry().topLeft()
    return Box.from_edges(
        corner.x(), corner.y(), corner.x() + widget.width(), corner.y() + widget.height()
    )


def rect(box: Box) -> QRectF:
    return QRectF(box.left, box.top, box.width, box.height)


def pointer_now() -> tuple[float, float]:
    """On the desktop. Only for the thread that runs Qt."""
    application()
    return float(QCursor.pos().x()), float(QCursor.pos().y())


def send_to(window: QWidget, monitor: QScreen) -> None:
    window.winId()  # only a window that exists can be given a screen
    window.windowHandle().setScreen(monitor)
    window.move(monitor.availableGeometry().topLeft())


def cover(window: QWidget, monitor: QScreen) -> None:
    """Show `window` over the whole of `monitor`."""
    send_to(window, monitor)
    window.setGeometry(monitor.geometry())
    window.showFullScreen()


class Pointer(QObject):
    """The pointer in a monitor's pixels, kept where the acquisition thread may read it."""

    def __init__(self, monitor: QScreen, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.monitor = monitor
        self.busy_in: QWidget | None = None
        """Over this window the pointer is someone's hand, and is not taken for gaze."""
        self._watch()
        every_frame(self, self._watch).setInterval(8)

    def position(self) -> tuple[float, float]:
        return self._position

    def _watch(self) -> None:
        if self.monitor not in QGuiApplication.screens():  # it has been unplugged
            self.monitor = QGuiApplication.primaryScreen()
        point = QCursor.pos(self.monitor) - self.monitor.geometry().topLeft()
        other = self.busy_in
        busy = other and other.isVisible() and other.frameGeometry().contains(QCursor.pos())
        self._position = _AWAY if busy else (float(point.x()), float(point.y()))
