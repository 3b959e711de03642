"""Tells a camera's map which keys and controls the eyes were on, from what a session did."""

import unicodedata
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from ...stimuli.keyboard import Keyboard
from ...stimuli.screen import Screen
from ...stimuli.view import Verb
from ..formats.recording.records import Acted, Corrected, Shown, Word
from ..tracking.lessons import CameraLesson, Label, Learn
from .effects import Dwelt

_CORRECTABLE_WORDS = 50
_REGRETS = (Verb.UNDO, Verb.BACK, Verb.CANCEL, Verb.DELETE_WORD, Verb.INSTEAD, Verb.BACKSPACE)
"""After one of these, the control before may not have been the one that was meant."""


class _TracedWord(NamedTuple):
    record: Word
    keyboard: Keyboard


class Labeller:
    """Makes lessons of a session's effects, and withdraws those whose choice is taken back."""

    def __init__(self) -> None:
        self._keyboard: Keyboard | None = None
        self._words: deque[_TracedWord] = deque(maxlen=_CORRECTABLE_WORDS)
        self._dwelt = self._last_control = ""

    def lessons(self, effect: object, screen: Screen) -> Iterator[CameraLesson]:
        match effect:
            case Shown():
                self._keyboard = effect.keyboard
            case Word(details=details) if self._keyboard:
                # A completion's last letters were never looked at.
                if "completed" not in details and details.get("label_ok") != "0":
                    self._words.append(traced := _TracedWord(effect, self._keyboard))
                    yield _word_lesson(traced, effect.word, screen)
            case Corrected():
                for traced in self._words:
                    if traced.record.number == effect.number:
                        yield _word_lesson(traced, effect.word, screen)
            case Dwelt(start_ms, end_ms, box):
                self._dwelt = f"control {end_ms}"
                yield Learn(self._dwelt, Label.in_pixels(start_ms, end_ms, screen, box))
            case Acted():
                if self._last_control and effect.action.verb in _REGRETS:
                    yield Learn(self._last_control, None)
                self._last_control, self._dwelt = self._dwelt, ""
            case _ if isinstance(effect, CameraLesson):
                yield effect


def _word_lesson(traced: _TracedWord, word: str, screen: Screen) -> Learn:
    record, keys = traced.record, traced.keyboard.keys
    letters = (
        letter if letter in keys else unicodedata.normalize("NFD", letter)[0]
        for letter in word.lower()
    )
    boxes = [keys[letter] for letter in letters if letter in keys]
    label = Label.in_pixels(record.start_ms, record.end_ms, screen, *boxes) if boxes else None
    return Learn(f"word {record.start_ms}", label)
