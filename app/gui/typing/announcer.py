"""Gets the text out: by voice, the clipboard, or another program."""

import os.path
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QLocale, QObject, QTimer
from PySide6.QtWidgets import QApplication

from ....stimuli.errors import YarbusError
from ....stimuli.scene import Action, Verb

CALL = "I need help. Please come."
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


class Announcer(QObject):
    def __init__(self, tell: Callable[[str], None], engine: str = "") -> None:
        """`tell` shows the typist a notice."""
        super().__init__()
        self.voice: Any = None
        self.language = "en"
        self._tell, self._engine = tell, engine
        self._sent = ""
        self._calling = QTimer(self, interval=_CALL_EVERY_MS)
        self._calling.timeout.connect(self._call)

    def act(self, action: Action, text: str) -> None:
        try:
            match action.verb:
                case Verb.SPEAK | Verb.SAY:
                    self._speak(action.value or text)
                case Verb.COPY:
                    QApplication.clipboard().setText(text)
                case Verb.SEND:
                    self._send(text)
                case Verb.CLEAR:
                    self._sent = ""
        except YarbusError as error:
            self._tell(str(error))

    def keep_calling(self, calling: bool) -> None:
        if calling and not self._calling.isActive():
            self._calling.start()
            QTimer.singleShot(50, self, self._call)  # after the banner, since a voice can be slow
        elif not calling:
            self._calling.stop()

    def _call(self) -> None:
        QApplication.beep()
        self.act(Action(Verb.SAY, CALL), "")

    def _speak(self, text: str) -> None:
        if self.voice is None or self.voice.state().name == "Error":
            self.voice = open_voice(self._engine)
        wanted = QLocale(self.language).language()
        if self.voice.locale().language() != wanted:
            for locale in [
                its for its in self.voice.availableLocales() if its.language() == wanted
            ][:1]:
                self.voice.setLocale(locale)
        self.voice.say(text)

    def _send(self, text: str) -> None:
        """Brings the other program up to date: backspaces for what changed, then what is new."""
        keyboard = open_keys()
        if QApplication.activeWindow():
            raise YarbusError("Nothing was sent. Click in the other program first.")
        kept, keys = len(os.path.commonprefix([self._sent, text])), keyboard.Controller()
        for _ in self._sent[kept:]:
            keys.tap(keyboard.Key.backspace)
        keys.type(text[kept:])
        self._sent = text
