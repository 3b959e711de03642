"""A switch arrives as Space or Enter, in whichever window of Yarbus has the keyboard."""

import math

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QWindow

from ....drivers.source import clock_ms
from ...formats.recording.records import SwitchMoved
from ...typing.live import LiveSession

_NUMBERS = {Qt.Key.Key_Space: 0, Qt.Key.Key_Return: 1, Qt.Key.Key_Enter: 1}
_REPEAT_MS = 200
_CARER_MS = 5000
"""For this long after a click or another key, Space and Enter are taken to be a carer's."""


class SwitchKeys(QObject):
    """Posts the presses and releases of a switch that is set up, and keeps them from dialogs."""

    def __init__(self, live: LiveSession, parent: QObject) -> None:
        super().__init__(parent)
        self._live, self._down = live, set[int]()
        self._carer_ms = self._up_ms = -math.inf

    def follow_focus(self) -> None:
        """From now on, filter the keys of each window that gets the focus."""
        application = QGuiApplication.instance()
        assert isinstance(application, QGuiApplication)
        application.focusWindowChanged.connect(self._watch)

    def takes(self, event: QEvent) -> bool:
        """Whether `event` is the switch's, in which case it has been posted."""
        is_down = event.type() == QEvent.Type.KeyPress
        is_up = event.type() == QEvent.Type.KeyRelease
        if not (isinstance(event, QKeyEvent) and (is_down or is_up)):
            return False
        if (number := _NUMBERS.get(Qt.Key(event.key()))) is None:
            self._carer_ms = clock_ms()
            return False
        is_set_up = self._live.frame.settings.switch_selects
        is_carers = clock_ms() - self._carer_ms < _CARER_MS
        if number not in self._down and (is_carers or not is_set_up):
            return False
        # On X11, Qt can take the release of a repeat for a real one. The next repeat mends that.
        is_mending = is_down and number not in self._down and clock_ms() - self._up_ms < _REPEAT_MS
        if is_mending or not event.isAutoRepeat():
            self._up_ms = self._up_ms if is_down else clock_ms()
            self._down = self._down | {number} if is_down else self._down - {number}
            self._live.post(SwitchMoved(self._live.feed.now_ms(), is_down, number))
        return True

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self._carer_ms = clock_ms()
        return self.takes(event)

    def forget_carer(self) -> None:
        """They have finished with the keyboard."""
        self._carer_ms = -math.inf

    def _watch(self, window: QWindow | None) -> None:
        self.forget_carer()
        if window:
            window.installEventFilter(self)
