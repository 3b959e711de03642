"""Says things in the best voice there is. If a natural one is not ready, the system's speaks."""

import contextlib
import threading
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from ....stimuli.errors import YarbusError
from ...formats.settings import VOICES, Settings
from ...locale import _
from ...text.spoken import pronounced
from . import piper, recorded, sound
from .system_voice import PREFIX, SystemVoice
from .voice_bank import VoiceBank

_LISTED = 20
_STARTING_S = 0.5
"""An engine may take this long to report that it has begun to speak."""
LOAD_PATIENCE_MS = 15_000
SIDELINED_S = 300
"""After a natural voice has hung, the system's speaks for this long, so that no one waits again."""


class Speech(QObject):
    """Speaks without blocking. The system's voice stands in for a natural one that fails."""

    _fell_silent = Signal(str, object, object)
    _not_played = Signal(str, object)
    _progressed = Signal()
    _loaded = Signal(tuple)

    def __init__(self, tell: Callable[[str], None], engine: str = "") -> None:
        """`tell` shows a notice, from any thread."""
        super().__init__()
        self.system: SystemVoice | None = None
        self.bank: VoiceBank | None = None
        self._tell, self._engine, self._settings = tell, engine, Settings()
        self._wanted: tuple[str, str] | None = None
        self._natural: piper.PiperVoice | None = None
        self._stop, self._tenths = threading.Event(), -1
        self._speaker: threading.Thread | None = None
        self._is_loading, self._sample = False, ""
        self._is_announcing, self._said_s = False, float("-inf")
        self._hung_s = float("-inf")
        self._load_timer = QTimer(self, singleShot=True, interval=LOAD_PATIENCE_MS)
        self._load_timer.timeout.connect(self._stop_waiting)
        self._progressed.connect(self._load_timer.start)
        self._fell_silent.connect(self._fall_back)
        self._not_played.connect(self._say_instead)
        self._loaded.connect(self._say_sample)

    @property
    def is_speaking(self) -> bool:
        natural = self._speaker is not None and self._speaker.is_alive()
        return natural or (
            self.system is not None and self.system.speech.state().name == "Speaking"
        )

    @property
    def is_saying(self) -> bool:
        """It is speaking the person's words, and not just announcing a choice."""
        is_starting = time.monotonic() - self._said_s < _STARTING_S
        return (is_starting or self.is_speaking) and not self._is_announcing

    def use(self, settings: Settings) -> None:
        self._settings, wanted = settings, (settings.voice, settings.language)
        if wanted != self._wanted:
            self._wanted, self._is_loading, self._sample = wanted, True, ""
            self._drop_natural()
            self._hung_s = float("-inf")
            self._load_timer.start()
            threading.Thread(target=self._prepare, args=wanted, name="voice", daemon=True).start()

    def list_voices(self) -> None:
        """For Settings to offer."""
        language = self._settings.language
        found = {name: _title(name) for name in piper.listed_for(language)}
        with contextlib.suppress(YarbusError):
            found |= {PREFIX + name: name for name in self._system().names(language)[:_LISTED]}
        VOICES.clear()
        VOICES.update(found)

    def say(self, text: str, recording: Path | None = None) -> None:
        """It cuts short what is being said, which is all that an empty `text` does.

        `recording`, or else a banked message with just these words, takes the voice's place.
        """
        self._hush(text)
        with contextlib.suppress(YarbusError):  # a damaged list of messages must not silence them
            recording = recording or (self.bank and self.bank.recording_of(text))
        if recording:
            work = (recording, text, self._stop)
            self._speaker = threading.Thread(target=self._play, args=work, daemon=True)
            self._speaker.start()
        else:
            self._synthesise(text)

    def announce(self, text: str) -> None:
        if not self.is_saying:
            self._hush("")
            self._synthesise(text)  # in their own voice, it could be taken for their words

    def sample(self, text: str, settings: Settings) -> None:
        self.use(settings)
        if self._is_loading:
            self._sample = text
        else:
            self.say(text)

    def close(self) -> None:
        # Left to the garbage collector, Qt's engine may be destroyed on another thread, and crash.
        self.system = None
        self._wanted = None
        self._load_timer.stop()
        self._stop.set()
        self._drop_natural()

    def _hush(self, text: str) -> None:
        self._stop.set()
        self._is_announcing, self._said_s = not text, time.monotonic()
        self._stop, self._speaker, self._sample = threading.Event(), None, ""
        if self.system:
            self.system.speech.stop()

    def _synthesise(self, text: str) -> None:
        text = pronounced(text, self.bank.voice.pronunciations) if self.bank else text
        has_hung = time.monotonic() - self._hung_s < SIDELINED_S
        if text and self._natural and not has_hung:
            work = (self._natural, text, self._stop)
            self._speaker = threading.Thread(target=self._speak, args=work, daemon=True)
            self._speaker.start()
        elif text and not self._system().say(text, self._settings):
            self._tell(_("There is no voice for this language, so another one speaks."))

    def _system(self) -> SystemVoice:
        if self.system is None or self.system.has_failed:
            self.system = SystemVoice(self._engine)
        return self.system

    def _drop_natural(self) -> None:
        natural, self._natural = self._natural, None
        if natural:
            natural.close()

    def _prepare(self, name: str, language: str) -> None:
        self._load(name, language)
        if self._wanted:  # not closed meanwhile
            self._loaded.emit((name, language))

    def _stop_waiting(self) -> None:
        """Give up on a voice that has stalled while loading. It is still used if it does load."""
        self._tell(_("That voice is not ready, so the computer's own speaks."))
        self._say_sample(self._wanted)

    def _say_sample(self, loaded: tuple[str, str] | None) -> None:
        if loaded == self._wanted:
            self._load_timer.stop()
            self._is_loading, text, self._sample = False, self._sample, ""
            try:
                if text:
                    self.say(text)
            except YarbusError as error:
                self._tell(str(error))

    def _load(self, name: str, language: str) -> None:
        """The voice follows the language: one that was chosen for another gives way."""
        if name.startswith(PREFIX):
            return
        try:
            voice = piper.PiperVoice(name, self._note_progress) if name else None
            if not (voice and voice.language == language):
                other = piper.downloaded_for(language)
                voice = piper.PiperVoice(other) if other else None
        except Exception as error:  # whatever the hub or the disk does, the system's voice serves
            self._tell(_("That voice is not used: {cause}").format(cause=error))
            return
        if voice and self._wanted == (name, language):
            voice.prepare(self._settings.speech_rate)
            self._natural = voice
            if not self._wanted:  # closed while its process was starting
                self._drop_natural()

    def _note_progress(self, done_bytes: int, total_bytes: int) -> None:
        if self._wanted and self._is_loading:
            self._progressed.emit()
        if (tenths := 10 * done_bytes // total_bytes) != self._tenths:
            self._tenths = tenths
            self._tell(_("Downloading the voice") + f": {10 * tenths}%")

    def _speak(self, voice: piper.PiperVoice, text: str, stop: threading.Event) -> None:
        try:
            voice.say(text, self._settings.speech_rate, self._settings.volume, stop)
        except (YarbusError, OSError) as error:
            if not stop.is_set():
                self._fell_silent.emit(text, error, stop)

    def _play(self, recording: Path, text: str, stop: threading.Event) -> None:
        try:
            samples = recorded.decoded(recording.read_bytes())
            sound.play(samples, recorded.RATE_HZ, self._settings.volume, stop)
        except (YarbusError, OSError) as error:
            self._tell(_("The recording is not played: {cause}").format(cause=error))
            self._not_played.emit(text, stop)

    def _say_instead(self, text: str, stop: threading.Event) -> None:
        try:
            if not stop.is_set():
                self._synthesise(text)
        except YarbusError as error:
            self._tell(str(error))

    def _fall_back(self, text: str, error: Exception, stop: threading.Event) -> None:
        try:
            system = self._system()
        except YarbusError as missing:  # so the natural voice is still the best hope
            self._tell(f"{error} {missing}")
            return
        self._tell(f"{error} " + _("The computer's own voice speaks instead."))
        if isinstance(error, piper.VoiceHungError):
            self._hung_s = time.monotonic()
        if not stop.is_set():
            system.say(text, self._settings)


def _title(piper_name: str) -> str:
    speaker = piper_name.split("-")[1].replace("_", " ").title()
    return f"{speaker} ({piper_name[3:5]}, Piper)"
