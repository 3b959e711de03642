"""Starting Qt, and the small pieces that every window uses."""

import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QFileDialog, QHBoxLayout, QLabel, QPushButton, QWidget

from .faults import FAULTS
from .garbage import collect_on_this_thread
from .launcher import ICON
from .theme import apply_theme, style_button

FRAME_MS = 4
"""A quarter of a 60 Hz frame, so that a sample waits little for its turn."""


def application() -> QApplication:
    """The one application, made on first use. Call it before making a window."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(sys.argv[:1])
        app.setApplicationName("Yarbus")
        app.setStyle("Fusion")
        font = app.font()
        # A 4K desktop that is not scaled would make the usual size tiny.
        font.setPointSizeF(max(font.pointSizeF(), 11, app.primaryScreen().size().height() / 110))
        app.setWindowIcon(QIcon(str(ICON)))
        app.setFont(font)
        apply_theme("light")
    return app


def run(window: QWidget) -> None:
    """Show `window`, and return when the last window has closed or on Ctrl+C."""
    app = application()
    FAULTS.install()
    collect_on_this_thread(app)
    if not window.isVisible():
        window.show()
    signal.signal(signal.SIGINT, lambda *_: app.closeAllWindows())
    signal.signal(signal.SIGTERM, lambda *_: app.closeAllWindows())
    every_frame(app, lambda: None).setInterval(200)  # Python sees signals only while it runs
    app.exec()
    FAULTS.close_log()


def every_frame(parent: QObject, step: Callable[[], object]) -> QTimer:
    timer = QTimer(parent)
    timer.setTimerType(Qt.TimerType.PreciseTimer)
    timer.timeout.connect(step)
    timer.start(FRAME_MS)
    return timer


def label(text: str = "", size: float = 1.0, bold: bool = False) -> QLabel:
    """A wrapping label whose text is never taken for markup. `size` scales the usual font."""
    widget = QLabel(text)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setWordWrap(True)
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * size)
    font.setBold(bold)
    widget.setFont(font)
    return widget


def tint(widget: QLabel, text: str, ink: str) -> None:
    """Set a label's text and colour, if they have changed."""
    if widget.property("shown") != ink + text:
        widget.setProperty("shown", ink + text)
        widget.setText(text)
        widget.setStyleSheet(f"color: {ink}")


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(text)
    widget.setProperty("primary", primary)
    style_button(widget)
    widget.clicked.connect(lambda: action())
    return widget


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None stands for the space left over. Without one, the first widget takes it."""
    layout = QHBoxLayout()
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget, int(None not in widgets and widget is widgets[0]))
    return layout


def fit_to_screen(window: QWidget, width: int, height: int) -> None:
    """A size that suits 1920 x 1080, grown on a larger desktop and cut to fit a smaller one."""
    room = QApplication.primaryScreen().availableGeometry()
    scale = max(1, room.height() / 1200)
    window.resize(
        min(round(width * scale), room.width()), min(round(height * scale), room.height() - 30)
    )


def ask_for_file(parent: QWidget, then: Callable[[Path], object], folder: bool = False) -> None:
    """Without blocking, so that whatever else is running goes on."""
    dialog = QFileDialog(parent)
    dialog.setFileMode(
        QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile
    )
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.show()
