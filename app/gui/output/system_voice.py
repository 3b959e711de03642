"""The computer's own voices, through Qt."""

import html
import itertools
import math
from typing import Any

from PySide6.QtCore import QLocale

from ....stimuli.errors import YarbusError
from ...formats.settings import Settings
from ...locale import _

PREFIX = "system:"
_READS_XML = ("sapi",)


class SystemVoice:
    """The speech engine that comes with the computer. Only the thread that runs Qt may use it."""

    def __init__(self, engine: str = "") -> None:
        """Raises `YarbusError` with what is missing."""
        try:
            from PySide6.QtTextToSpeech import QTextToSpeech  # pyright: ignore[reportMissingImports]
        except ImportError:
            raise YarbusError(_("There is no voice: install Yarbus with [speech].")) from None
        # With no name, Qt takes the engine that it ranks highest. Its last resort is a silent one.
        for name in [engine] if engine else ["", *QTextToSpeech.availableEngines()]:
            self.speech: Any = QTextToSpeech(name)
            if not self.has_failed and (engine or self.speech.engine() != "mock"):
                return
        raise YarbusError(
            _("There is no voice on this computer. On Linux, install speech-dispatcher.")
        )

    @property
    def has_failed(self) -> bool:
        return self.speech.state().name == "Error"

    def names(self, language: str) -> list[str]:
        """Of every country that speaks it, a few from each in turn."""
        by_country = [self._voices(locale) for locale in self._locales(language)]
        in_turn = itertools.chain.from_iterable(itertools.zip_longest(*by_country))
        return list(dict.fromkeys(voice.name() for voice in in_turn if voice))

    def say(self, text: str, settings: Settings) -> bool:
        """False if it had to use a voice of another language."""
        speech, fits = self.speech, self._use(settings.language)
        if settings.voice.startswith(PREFIX) and settings.voice != PREFIX + speech.voice().name():
            for locale in self._locales(settings.language):
                for voice in self._voices(locale):
                    if PREFIX + voice.name() == settings.voice:
                        speech.setVoice(voice)
        speech.setRate(math.log2(settings.speech_rate))
        speech.setVolume(settings.volume)
        speech.say(html.escape(text, quote=False) if speech.engine() in _READS_XML else text)
        return fits

    def _locales(self, language: str) -> list[QLocale]:
        wanted = QLocale(language).language()
        return [its for its in self.speech.availableLocales() if its.language() == wanted]

    def _voices(self, locale: QLocale) -> list[Any]:
        """Qt lists only those of the locale in use."""
        before = self.speech.voice()
        self.speech.setLocale(locale)
        voices = self.speech.availableVoices()
        self.speech.setVoice(before)
        return voices

    def _use(self, language: str) -> bool:
        wanted = QLocale(language).language()
        if self.speech.locale().language() != wanted:
            for locale in self._locales(language)[:1]:
                self.speech.setLocale(locale)
        return self.speech.locale().language() == wanted
