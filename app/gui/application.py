"""Starting Qt, and the small pieces that every window uses."""

import signal
import sys
from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import QApplication, QLabel, QWidget

from .theme import apply_theme

FRAME_MS = 8
"""Half a 60 Hz frame, so that a sample waits little for its turn."""


def application() -> QApplication:
    """The one application, made on first use. Call it before making a window."""
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(sys.argv[:1])
        app.setApplicationName("Yarbus")
        app.setStyle("Fusion")
        font = app.font()
        font.setPointSizeF(max(font.pointSizeF(), 11))
        app.setFont(font)
        apply_theme("light")
    return app


def run(window: QWidget) -> None:
    """Show `window`, and return when the last window has closed or on Ctrl+C."""
    app = application()
    if not window.isVisible():
        window.show()
    signal.signal(signal.SIGINT, lambda *_: app.closeAllWindows())
    every_frame(window, lambda: None).setInterval(200)  # Python sees signals only while it runs
    app.exec()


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
