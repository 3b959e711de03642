"""The text, its undo history, and what the vocabulary learns from it."""

import re
import unicodedata
from collections import deque
from typing import NamedTuple

from ...models.language.personal import WORD, Vocabulary
from ..formats.draft import Draft

UNDO_DEPTH = 100
MAX_SPELLING = 60

_CLOSING = ".,?!:;)%"
_LAST_PIECE = re.compile(rf"(?:[{_CLOSING}]|\S*[^\s{_CLOSING}])$")
_TAIL = 4 * MAX_SPELLING


class _Lesson(NamedTuple):
    """One word that the vocabulary learned, so that it can be unlearned."""

    end: int
    spelling: str
    previous: str | None
    added: bool


class _State(NamedTuple):
    draft: Draft
    lessons: tuple[_Lesson, ...]


class _Change(NamedTuple):
    before: _State
    learned: tuple[_Lesson, ...]
    unlearned: tuple[_Lesson, ...]


class Editor:
    """Spaces look after themselves: the text is words and marks, and never ends in a space."""

    def __init__(self, draft: Draft, vocabulary: Vocabulary, auto_capitals: bool) -> None:
        self.vocabulary = vocabulary
        self.shifted = False
        self._auto_capitals = auto_capitals
        self._state = _State(draft, ())
        self._history: deque[_Change] = deque(maxlen=UNDO_DEPTH)

    @property
    def draft(self) -> Draft:
        return self._state.draft

    @property
    def previous_word(self) -> str | None:
        return _previous_word(self.draft.text)

    @property
    def next_is_capital(self) -> bool:
        automatic = not self.draft.spelling and self._wants_capital(self.draft.text)
        return automatic != self.shifted

    def shown(self, word: str, replacing: bool = False) -> str:
        """`word` as it would be written next, or in place of the last word."""
        text = _split_last(self.draft.text)[0] if replacing else self.draft.text
        spelling = self.vocabulary.display(word)
        return spelling[:1].upper() + spelling[1:] if self._wants_capital(text) else spelling

    def add_word(self, word: str, replacing: bool = False) -> None:
        text = _split_last(self.draft.text)[0] if replacing else self.draft.text
        self._append(text, self.shown(word, replacing))

    def add_mark(self, mark: str) -> None:
        self._append(self.draft.text, mark)

    def delete_word(self) -> None:
        """Remove what is being spelled, or else the last word or mark."""
        text, spelling = self.draft.text, self.draft.spelling
        self._change(Draft(text if spelling else _split_last(text)[0]))

    def toggle_capital(self) -> None:
        before, piece = _split_last(self.draft.text)
        self._change(Draft(_join(before, piece[:1].swapcase() + piece[1:]), self.draft.spelling))

    def clear(self) -> None:
        """Empty the text. It was meant, so its words stay learned."""
        if self.draft != Draft():
            self._history.append(_Change(self._state, (), ()))
            self._state = _State(Draft(), ())

    def spell(self, character: str) -> None:
        if self.next_is_capital and len(character.upper()) == 1:
            character = character.upper()
        spelling = unicodedata.normalize("NFC", self.draft.spelling + character)
        self._change(Draft(self.draft.text, spelling[:MAX_SPELLING]))

    def backspace(self) -> None:
        """With nothing being spelled, take the last word back to mend it."""
        text, spelling = self.draft.text, self.draft.spelling
        if not spelling:
            text, spelling = _split_last(text)
        self._change(Draft(text, spelling[:-1]))

    def finish_spelling(self) -> None:
        if self.draft.spelling:
            self._append(self.draft.text, self.draft.spelling)

    def undo(self) -> None:
        if self._history:
            change = self._history.pop()
            self._unlearn(change.learned)
            for lesson in change.unlearned:
                self._learn(lesson.end, lesson.spelling, lesson.previous)
            self._state = change.before

    def _append(self, text: str, piece: str) -> None:
        joined, word = _join(text, piece), piece.rstrip(_CLOSING)
        end = len(joined) - len(piece) + len(word)
        taught = (end, word, _previous_word(text)) if WORD.fullmatch(word) else None
        self._change(Draft(joined), len(text), taught)

    def _change(
        self,
        draft: Draft,
        kept: int | None = None,
        taught: tuple[int, str, str | None] | None = None,
    ) -> None:
        """Move to `draft`, whose first `kept` characters hold the same words as before."""
        self.shifted = False
        if draft == self.draft:
            return
        kept = len(draft.text) if kept is None else kept
        lessons = self._state.lessons
        unlearned = tuple(lesson for lesson in lessons if lesson.end > kept)
        self._unlearn(unlearned)
        learned = (self._learn(*taught),) if taught else ()
        self._history.append(_Change(self._state, learned, unlearned))
        lessons = lessons[: len(lessons) - len(unlearned)] + learned
        self._state = _State(draft, lessons[-UNDO_DEPTH:])

    def _learn(self, end: int, spelling: str, previous: str | None) -> _Lesson:
        known = spelling.lower() in self.vocabulary.lexicon.index
        added = not known and self.vocabulary.add(spelling)
        self.vocabulary.learn(spelling.lower(), previous)
        return _Lesson(end, spelling, previous, added)

    def _unlearn(self, lessons: tuple[_Lesson, ...]) -> None:
        for lesson in reversed(lessons):
            self.vocabulary.unlearn(lesson.spelling.lower(), lesson.previous)
            if lesson.added:
                self.vocabulary.remove(lesson.spelling.lower())

    def _wants_capital(self, text: str) -> bool:
        return self._auto_capitals and text[-1:] in ("", ".", "?", "!")


def _join(text: str, piece: str) -> str:
    attached = not text or not piece.strip(_CLOSING) or text.endswith("(")
    return text + piece if attached else f"{text} {piece}"


def _split_last(text: str) -> tuple[str, str]:
    """The text before its last word or mark, and that piece."""
    text = text.rstrip()
    match = _LAST_PIECE.search(text, max(0, len(text) - _TAIL))
    return (text[: match.start()].rstrip(), match[0]) if match else ("", "")


def _previous_word(text: str) -> str | None:
    piece = _split_last(text.rstrip(","))[1]
    return piece.lower() if WORD.fullmatch(piece) else None
