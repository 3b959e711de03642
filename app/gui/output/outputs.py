"""Carries out the effects that take a desktop. None of them holds up the window."""

import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QScreen
from PySide6.QtWidgets import QApplication

from ....stimuli.errors import YarbusError
from ...formats.media import MediaFolder
from ...formats.recording.records import Delivered, Event, NoticePosted
from ...locale import _
from ...typing.effects import Announce, Copy, Output, Point, Send, SendKey, Speak, TryAlarm
from . import sound
from .desktop import Desktop, open_desktop
from .speech import Speech

_CALL_EVERY_MS, _CHECK_EVERY_MS = 5000, 60_000
_ALARM_MS = 1400
_WATCH_S = 0.01
_UNCOVER_S = 0.2
"""For the window to get out of the way of a click."""


class Outputs(QObject):
    """Speech, the alarm, the clipboard, and keys and clicks for other programs."""

    _call_changed = Signal(bool)

    def __init__(self, post: Callable[[Event], None], engine: str = "") -> None:
        """`post` answers the session, from any thread."""
        super().__init__()
        self._post, self._silence = post, threading.Event()
        self.sound_problem = ""
        self.sounds: MediaFolder | None = None
        """Those of the boards' buttons."""
        self.speech = Speech(self._tell, engine)
        self._sender = ThreadPoolExecutor(1, "desktop")
        self._written_in, self._failures = "", 0
        self._calling = QTimer(self, interval=_CALL_EVERY_MS)
        self._calling.timeout.connect(self._call_again)
        self._checking = QTimer(self, interval=_CHECK_EVERY_MS)
        self._checking.timeout.connect(self.check_sound)
        self._is_calling, self._has_closed = False, threading.Event()
        self._call_changed.connect(self._follow_call)
        self._watcher: threading.Thread | None = None

    def carry_out(self, effect: Output, monitor: QScreen | None = None) -> None:
        try:
            match effect:
                case Speak() if effect.trying:
                    self.speech.sample(effect.text, effect.trying)
                case Speak() if effect.sound and self.sounds:
                    self.speech.say(effect.text, self.sounds.path(effect.sound))
                case Speak():
                    self.speech.say(effect.text)
                case Announce():
                    self.speech.announce(effect.text)
                case TryAlarm():
                    QApplication.beep()
                    self._sound_alarm()
                case Copy():
                    QApplication.clipboard().setText(effect.text)
                case Send():
                    self._send(effect)
                case SendKey():
                    self._type(lambda desktop: desktop.press(effect.key.split("+")))
                case Point():
                    self._point(effect, monitor or QApplication.primaryScreen())
        except YarbusError as error:
            self._tell(str(error))

    def check_sound(self) -> None:
        """So that a call that would be silent is known of before it is needed."""
        self._checking.start()
        self._play(b"")

    def watch_for_calls(self, is_calling: Callable[[], bool]) -> None:
        """From a thread of its own, so that the alarm never waits for a window that is busy."""

        def watch() -> None:
            while not self._has_closed.wait(_WATCH_S):
                self.keep_calling(is_calling())

        self._watcher = threading.Thread(target=watch, name="call", daemon=True)
        self._watcher.start()

    def keep_calling(self, calling: bool) -> None:
        """The alarm starts or stops at once. Any one thread may call this."""
        if calling != self._is_calling:
            self._is_calling = calling
            if calling:
                self._sound_alarm()
            else:
                self._silence.set()
            self._call_changed.emit(calling)

    def close(self) -> None:
        self._has_closed.set()
        if self._watcher:
            self._watcher.join()
        self._is_calling = False
        self._calling.stop()
        self._checking.stop()
        self._silence.set()
        self.speech.close()
        self._sender.shutdown(wait=False, cancel_futures=True)

    def _tell(self, notice: str) -> None:
        self._post(NoticePosted(notice))

    def _follow_call(self, calling: bool) -> None:
        if calling and self._is_calling:
            self._calling.start()
            self._announce()
        else:
            self._calling.stop()

    def _call_again(self) -> None:
        if self._is_calling:
            self._sound_alarm()
            self._announce()

    def _announce(self) -> None:
        QApplication.beep()
        QTimer.singleShot(_ALARM_MS, self, self._ask_for_help)

    def _ask_for_help(self) -> None:
        # Someone who has come may be being told what is wrong.
        if self._is_calling and not self.speech.is_saying:
            self.carry_out(Speak(_("I need help. Please come.")))

    def _sound_alarm(self) -> None:
        """At full volume, whatever the voice's."""
        self._silence = threading.Event()
        self._play(sound.alarm())

    def _play(self, samples: bytes) -> None:
        def ring(silence: threading.Event) -> None:
            try:
                if samples:
                    sound.play([samples], sound.ALARM_RATE_HZ, 1.0, silence)
                else:
                    sound.check_loudspeaker()
                self.sound_problem = ""
            except YarbusError as error:
                self.sound_problem = str(error)
                if samples:
                    self._tell(str(error))

        threading.Thread(target=ring, args=[self._silence], name="alarm", daemon=True).start()

    def _send(self, send: Send) -> None:
        """The session sends no more text until it hears what became of this."""

        def write(desktop: Desktop) -> None:
            answer = Delivered(0, "", broke_off=True)
            try:
                last, self._written_in = self._written_in, desktop.focus()
                if send.erase and last != self._written_in:
                    raise YarbusError(_("Another window has the keyboard, so nothing was erased."))
                desktop.write(send.erase, send.text)
                answer = Delivered(send.erase, send.text)
            finally:
                self._failures += answer.broke_off
                self._post(answer)

        try:
            self._type(write, is_text=True)
        except YarbusError:
            self._post(Delivered(0, ""))
            raise

    def _type(self, job: Callable[[Desktop], None], is_text: bool = False) -> None:
        if QApplication.activeWindow():
            raise YarbusError(_("Nothing was sent. Click in the other program first."))
        self._on_desktop(job, is_text)

    def _point(self, point: Point, monitor: QScreen) -> None:
        # Qt keeps a screen's corner in device pixels, and only macOS counts in logical ones.
        corner = monitor.geometry().topLeft()
        scale = 1 if sys.platform == "darwin" else monitor.devicePixelRatio()
        x, y = corner.x() + round(scale * point.x), corner.y() + round(scale * point.y)

        def click(desktop: Desktop) -> None:
            time.sleep(_UNCOVER_S)
            desktop.point(point.action, x, y)

        self._on_desktop(click)

    def _on_desktop(self, job: Callable[[Desktop], None], is_text: bool = False) -> None:
        failures = self._failures

        def attempt(desktop: Desktop) -> None:
            try:
                # An Enter that waited behind a text that broke off would submit half of it.
                if is_text or failures == self._failures:
                    job(desktop)
            except Exception as error:  # on this thread, no one else would hear of it
                self._tell(str(error))

        self._sender.submit(attempt, open_desktop())
