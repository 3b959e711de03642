"""The texts being written, and all that follows from an edit: records, learning and labels."""

import os.path
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ...models.language.lexicon import Lexicon
from ...models.language.personal import WORD, PersonalWords, Vocabulary
from ...models.language.script import script_for
from ..formats.recording.records import Corrected, Edited
from ..formats.settings import Settings
from ..formats.writings import Draft
from ..text.document import REMEMBERED_WORDS, Change, Document
from ..text.editor import Editor
from ..text.edits import Span
from ..text.spacing import begins_sentence, sentence_start

Alternatives = Sequence[tuple[str, float]]

_CONTEXT = 400
_FOLLOWED_WORDS = REMEMBERED_WORDS // 2


class Aside(NamedTuple):
    """A short text of its own, written while the draft is left alone."""

    title: str
    finish: str
    """The label of the control that ends it."""
    then: str
    """The page that takes it, with the text as its value; empty to say it."""
    one_word: bool = False


class _Lesson(NamedTuple):
    """What the vocabulary learned from a piece of the text, so that it can be unlearned."""

    word: str
    before: str
    added: bool
    sentence: str


class _Piece(NamedTuple):
    alternatives: Alternatives = ()
    label: str | None = None
    """What its trace is taken to have meant; None if it had no trace."""
    lesson: _Lesson | None = None


class Writer:
    def __init__(self, draft: Draft, words: PersonalWords, settings: Settings) -> None:
        self.aside: Aside | None = None
        self.newest = 0
        """The number of the last piece that was written."""
        self._pieces: dict[int, _Piece] = {}
        self._settings = settings
        self.vocabulary = Vocabulary(Lexicon.for_language(settings.language), words)
        self.open(draft)

    @property
    def document(self) -> Document:
        return self.editor.document

    @property
    def draft(self) -> Draft:
        return Draft(self._main.text, self._main.spelling, self.name, self.spoken)

    @property
    def unsaid(self) -> str:
        return self.document.text[0 if self.aside else self.spoken :].strip()

    @property
    def unsent(self) -> tuple[int, str]:
        """The backspaces and the text that would bring the other program up to date."""
        text = self._main.text[self._sent_floor :]
        kept = len(os.path.commonprefix([self.sent, text]))
        return len(self.sent) - kept, text[kept:].lstrip("" if self.sent else " ")

    def open(self, draft: Draft) -> None:
        self.name, self.spoken = draft.name, min(max(draft.spoken, 0), len(draft.text))
        self.sent, self._sent_floor = "", 0
        self._main = Document(draft.text, draft.spelling)
        self.put_aside(None)

    def put_aside(self, aside: Aside | None) -> None:
        """Write in a fresh text for this purpose; or, with None, in the draft again."""
        self.aside = aside
        self._use(Document() if aside else self._main)

    def configure(self, settings: Settings) -> None:
        if settings.language != self._settings.language:
            lexicon = Lexicon.for_language(settings.language)
            self.vocabulary = Vocabulary(lexicon, self.vocabulary.personal)
        self._settings = settings
        self._use(self.document)

    def number(self, alternatives: Alternatives = (), traced: str | None = None) -> int:
        """A number for a piece about to be written. `traced` is the word, if it had a trace."""
        self.newest += 1
        self._pieces[self.newest] = _Piece(alternatives, traced)
        self._pieces.pop(self.newest - _FOLLOWED_WORDS, None)
        return self.newest

    def alternatives(self, number: int) -> Alternatives:
        return self._pieces.get(number, _Piece()).alternatives

    def repair(self, earlier: Span, last: Span) -> str | None:
        """A likelier word for `earlier`, now that `last` follows it."""
        text, lower = self.document.text, self.editor.script.lower
        lesson = self._pieces.get(last.word, _Piece()).lesson
        if not (lesson and lesson.word and (rivals := self.alternatives(earlier.word))):
            return None
        # Having just learned this very pair, the vocabulary would find nothing wrong with it.
        self.vocabulary.unlearn(lesson.word, lesson.before)
        written = lower(text[earlier.start : earlier.stop])
        better = self.vocabulary.repair(text[: earlier.start], rivals, written, lesson.word)
        self.vocabulary.learn(lesson.word, lesson.before)
        return better

    def finish_spelling(self) -> None:
        if spelling := self.document.spelling:
            self.editor.insert(spelling, self.number())

    def mark_said(self) -> None:
        text = self.document.text
        if text and not begins_sentence(self.editor.script, text):  # others are learned already
            start = sentence_start(self.editor.script, text, len(text) - 1)
            self.vocabulary.learn_sentence(text[start:])
        if not self.aside:
            self.spoken = len(text)

    def mark_sent(self, erased: int, text: str) -> None:
        if not self.sent and self._main.text[self._sent_floor :].startswith(" "):
            self._sent_floor += 1
        self.sent = self.sent[: len(self.sent) - erased] + text

    def forget_sent(self) -> None:
        """The other program's cursor may have moved, so nothing sent may be erased again."""
        self._sent_floor, self.sent = self._sent_floor + len(self.sent), ""

    def settle(self, t_ms: float, emit: Callable[[Edited | Corrected], None]) -> None:
        """Follow up what has been done to the text since the last call."""
        for change in self.document.take_changes():
            for edit in change.edits if not self.aside else ():
                emit(Edited(t_ms, *edit))
            if change.edits and not self.aside:
                self._move_marks(change)
            if change.forgets:
                for number, word in self._relearn(change):
                    emit(Corrected(word, number))

    def _use(self, document: Document) -> None:
        settings = self._settings
        script = script_for(settings.language)
        self.editor = Editor(document, script, settings.auto_capitals, self.vocabulary.display)

    def _move_marks(self, change: Change) -> None:
        """A sentence that changes after it was said is new again."""
        first = min(edit.start for edit in change.edits)
        if first < self.spoken:
            mended = first < len(change.text)
            self.spoken = (
                sentence_start(self.editor.script, change.text, first) if mended else first
            )
        if not (change.text or change.forgets):
            self.sent, self._sent_floor = "", 0
        for start, stop, text, _ in change.edits:
            if start < self._sent_floor:
                self._sent_floor = max(self._sent_floor, stop) + len(text) - (stop - start)

    def _relearn(self, change: Change) -> list[tuple[int, str]]:
        """Returns the traces whose labels this changes."""
        after = {its.word: its for its in change.after}
        touched = {its.word for its in change.before} ^ after.keys()
        touched |= {edit.word for edit in change.edits}
        touched |= self._reworded(change)
        numbers, relabelled = sorted(touched & self._pieces.keys()), []
        for number in reversed(numbers):
            self._unlearn(self._pieces[number].lesson)
        for number in numbers:
            piece, span = self._pieces[number], after.get(number)
            lesson = span and self._learn(change.text, span.start, span.stop)
            label = piece.label if piece.label is None else lesson.word if lesson else ""
            if label != piece.label:
                relabelled.append((number, label or ""))
            self._pieces[number] = piece._replace(label=label, lesson=lesson)
        return relabelled

    def _reworded(self, change: Change) -> set[int]:
        """The closing mark of each sentence that is no longer as it was learned."""
        text, first = (
            change.text,
            min((its.start for its in change.edits), default=len(change.text)),
        )
        return {
            number
            for _start, stop, number in change.after
            if stop > first
            and (lesson := self._pieces.get(number, _Piece()).lesson)
            and lesson.sentence
            and lesson.sentence != text[sentence_start(self.editor.script, text, stop - 1) : stop]
        }

    def _learn(self, text: str, start: int, stop: int) -> _Lesson:
        script, vocabulary = self.editor.script, self.vocabulary
        piece, before = text[start:stop], text[max(0, start - _CONTEXT) : start].rstrip(" ")
        words, word, added, sentence = WORD.findall(piece), "", False, ""
        if len(words) == 1 and not any(its.isdigit() for its in piece):
            spelling, word = words[0], script.lower(words[0])
            if begins_sentence(script, before) and spelling == script.capitalise(word):
                spelling = word  # that capital is the sentence's, not the word's
            added = word not in vocabulary.lexicon.index and vocabulary.add(spelling)
            vocabulary.learn(word, before)
        if piece[-1:] in script.sentence_ends and begins_sentence(script, text[:stop]):
            sentence = text[sentence_start(script, text, stop - 1) : stop]
            vocabulary.learn_sentence(sentence)
        return _Lesson(word, before, added, sentence)

    def _unlearn(self, lesson: _Lesson | None) -> None:
        if lesson is None:
            return
        if lesson.sentence:
            self.vocabulary.unlearn_sentence(lesson.sentence)
        if lesson.word:
            self.vocabulary.unlearn(lesson.word, lesson.before)
        if lesson.added:
            self.vocabulary.remove(lesson.word)
