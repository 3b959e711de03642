"""An error in any thread is logged and shown, and the program goes on."""

import contextlib
import logging
import sys
import threading
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMessageBox

from ..formats.storage import data_folder, make_private_folder, open_private

_log = logging.getLogger("yarbus")


def log_path() -> Path:
    return data_folder() / "yarbus.log"


class _LogFile(RotatingFileHandler):
    def _open(self) -> Any:
        make_private_folder(log_path().parent)
        return open(self.baseFilename, "a", encoding="utf-8", opener=open_private)

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(OSError):  # the fault may be a full disk
            super().emit(record)


class Faults(QObject):
    """A window that has a place for errors sets `shown_by`. Otherwise a small notice opens."""

    _happened = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.shown_by: Any = None
        self._file: _LogFile | None = None
        self._box: QMessageBox | None = None
        self._happened.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        self.close_log()
        file = self._file = _LogFile(log_path(), maxBytes=2**20, backupCount=1, delay=True)
        file.setLevel(logging.ERROR)
        file.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
        _log.addHandler(file)
        sys.excepthook = lambda _, error, __: self.report(error)
        threading.excepthook = lambda fault: self.report(fault.exc_value or fault.exc_type())

    def close_log(self) -> None:
        if self._file:
            _log.removeHandler(self._file)
            self._file.close()

    def report(self, error: BaseException) -> None:
        _log.error("An unexpected error: %r", error, exc_info=error)
        self._happened.emit(f"An unexpected {type(error).__name__} is logged in {log_path()}.")

    def _show(self, message: str) -> None:
        if self.shown_by:
            self.shown_by(message)
            return
        self._box = self._box or QMessageBox(QMessageBox.Icon.Warning, "Yarbus", "")
        self._box.setTextFormat(Qt.TextFormat.PlainText)
        self._box.setText(message)
        self._box.setModal(False)
        self._box.show()


FAULTS = Faults()
