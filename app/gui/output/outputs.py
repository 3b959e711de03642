"""Gets the text out: by voice, the clipboard, or another program."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLocale, QObject, QTimer
from PySide6.QtWidgets import QApplication

from ....stimuli.errors import YarbusError
from ...formats.recording.records import Delivered, Event, Told
from ...formats.settings import Settings
from ...locale import _
from ...typing.effects import Copy, Output, Send, Speak, TryAlarm

_CALL_EVERY_MS = 4000


def open_voice(engine: str = "") -> Any:
    """Qt's text to speech, or `YarbusError` with what is missing."""
    try:
        from PySide6.QtTextToSpeech import QTextToSpeech  # pyright: ignore[reportMissingImports]
    except ImportError as error:
        raise YarbusError(f"There is no voice: install Yarbus with [speech] ({error}).") from None
    # Qt falls back on its silent test engine, which would pretend to speak.
    for name in [engine] if engine else sorted(set(QTextToSpeech.availableEngines()) - {"mock"}):
        voice = QTextToSpeech(name)
        if voice.state() != QTextToSpeech.State.Error:
            return voice
    raise YarbusError("There is no voice on this computer. On Linux, install speech-dispatcher.")


def open_keys() -> Any:
    try:
        from pynput import keyboard  # pyright: ignore[reportMissingModuleSource]
    except ImportError:
        raise YarbusError("Sending needs Yarbus installed with [keys], and not Wayland.") from None
    return keyboard


class Outputs(QObject):
    def __init__(self, post: Callable[[Event], None], engine: str = "") -> None:
        """`post` answers the session."""
        super().__init__()
        self.voice: Any = None
        self.settings = Settings()
        self._post, self._engine = post, engine
        self._calling = QTimer(self, interval=_CALL_EVERY_MS)
        self._calling.timeout.connect(self._call)

    def carry_out(self, effect: Output) -> None:
        try:
            match effect:
                case Speak():
                    self._speak(effect.text)
                case TryAlarm():
                    QApplication.beep()
                case Copy():
                    QApplication.clipboard().setText(effect.text)
                case Send():
                    self._send(effect)
        except YarbusError as error:
            self._post(Told(str(error)))

    def keep_calling(self, calling: bool) -> None:
        if calling and not self._calling.isActive():
            self._calling.start()
            QTimer.singleShot(50, self, self._call)  # after the banner, since a voice can be slow
        elif not calling:
            self._calling.stop()

    def close(self) -> None:
        self.keep_calling(False)

    def _call(self) -> None:
        QApplication.beep()
        self.carry_out(Speak(_("I need help. Please come.")))

    def _speak(self, text: str) -> None:
        if self.voice is None or self.voice.state().name == "Error":
            self.voice = open_voice(self._engine)
        wanted = QLocale(self.settings.language).language()
        if self.voice.locale().language() != wanted:
            locales = [its for its in self.voice.availableLocales() if its.language() == wanted]
            for locale in locales[:1]:
                self.voice.setLocale(locale)
        self.voice.say(text) if text else self.voice.stop()

    def _send(self, send: Send) -> None:
        keyboard = open_keys()
        if QApplication.activeWindow():
            raise YarbusError("Nothing was sent. Click in the other program first.")
        keys = keyboard.Controller()
        for _count in range(send.erase):
            keys.tap(keyboard.Key.backspace)
        keys.type(send.text)
        self._post(Delivered(send.erase, send.text))
