"""The text being written, and all that follows from an edit: records, learning and labels."""

from collections.abc import Sequence
from typing import NamedTuple

from ....models.language.personal import PersonalWords, Vocabulary
from ....models.language.script import script_for
from ...formats.progress import Tally
from ...formats.recording.records import Corrected, Edited
from ...formats.settings import Settings
from ...formats.writings import Draft, SavedAside
from ...text.document import Change, Document
from ...text.editor import Editor
from ...text.edits import Span
from ...text.spacing import sentence_start
from ..asides import ASIDES, SAYING, SCRATCH, Aside
from ..effects import Count, Emit
from ..learning import FOLLOWED_WORDS, Learner
from .gaze import GazeInput
from .outbox import Outbox

Alternatives = Sequence[tuple[str, float]]


class _Traced(NamedTuple):
    """What is remembered of a word that came from a trace."""

    alternatives: Alternatives
    label: str
    """The word that the trace is now taken to have meant; empty if that was deleted."""


class _PutAway(NamedTuple):
    """What is the person's own, while a study's phrase is written in its place."""

    learner: Learner
    aside: Aside | None
    document: Document


class Writer:
    """Owns the open document, and the aside that may be written in front of it."""

    def __init__(
        self, draft: Draft, words: PersonalWords, settings: Settings, gaze: GazeInput, emit: Emit
    ) -> None:
        self.learner, self.outbox = Learner(words, settings.language), Outbox(draft.sent)
        self.aside: Aside | None = None
        self._put_away: _PutAway | None = None
        self.newest = 0
        """The number of the last piece of text that was written."""
        self._traced: dict[int, _Traced] = {}
        self._settings, self._gaze, self._emit = settings, gaze, emit
        self._load(draft)
        if saved := draft.aside:
            self.aside = ASIDES.get(saved.purpose, SAYING)
            self._use(Document(saved.text, saved.spelling))

    @property
    def vocabulary(self) -> Vocabulary:
        return self.learner.vocabulary

    @property
    def own_learner(self) -> Learner:
        """The person's, even while a study has another."""
        return self._own.learner

    @property
    def document(self) -> Document:
        """The one with the cursor: the aside, if there is one."""
        return self.editor.document

    @property
    def draft(self) -> Draft:
        main, (_learner, kind, front) = self.main, self._own
        aside = kind and SavedAside(kind.purpose, front.text, front.spelling)
        return Draft(main.text, main.spelling, self.name, self.spoken, aside, sent=self.outbox.ends)

    @property
    def unsaid(self) -> str:
        return self.document.text[0 if self.aside else self.spoken :].strip()

    @property
    def unsent(self) -> tuple[int, str]:
        """The backspaces and the text that would bring the other program up to date."""
        return self.outbox.unsent(self.name, self.main.text)

    def open(self, draft: Draft) -> None:
        """Write in another document. To a recording, that is one edit of the whole text."""
        self.settle()
        self._emit(Edited(self._gaze.monitor.t_ms, 0, len(self.main.text), draft.text))
        self._load(draft)

    def rename(self, name: str) -> None:
        self.outbox.rename(self.name, name)
        self.name = name

    def begin_aside(self, aside: Aside) -> None:
        self._turn_to(Document(), aside)

    def end_aside(self) -> str:
        """Write in the document again. Returns all that the aside held, if there was one."""
        text = self.document.with_spelling if self.aside else ""
        if self.aside:
            self._turn_to(self.main, None)
        return text

    def begin_scratch(self) -> None:
        """Write in an empty aside, with a vocabulary that has learned nothing and is not kept."""
        self._put_away = self._own
        self._turn_to(Document(), SCRATCH)
        self.learner = Learner(PersonalWords(), self._settings.language)
        self._use(self.document)

    def end_scratch(self) -> None:
        self.settle()
        (self.learner, self.aside, document), self._put_away = self._own, None
        self._use(document)

    def configure(self, settings: Settings) -> None:
        self.settle()
        self.learner.use_language(settings.language)
        self._settings = settings
        self._use(self.document)

    def number(self, alternatives: Alternatives = (), traced: str | None = None) -> int:
        """A number for a piece about to be written. `traced` is the word, if it had a trace."""
        self.newest += 1
        if traced is not None:
            self._traced[self.newest] = _Traced(alternatives, traced)
        self._traced.pop(self.newest - FOLLOWED_WORDS, None)
        return self.newest

    def alternatives(self, number: int) -> Alternatives:
        return self._traced[number].alternatives if number in self._traced else ()

    def repair(self, earlier: Span, last: Span) -> str | None:
        """A likelier word for `earlier`, now that `last` follows it."""
        text, lower = self.document.text, self.editor.script.lower
        lesson, rivals = self.learner.lesson(last.word), self.alternatives(earlier.word)
        if not (lesson and rivals and lesson.language == self._settings.language):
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

    def append(self, text: str) -> None:
        """Add text that was written earlier, and is not to be learned again, at the end."""
        self.finish_spelling()
        self.document.to_end()
        self.editor.insert(text)

    def mark_said(self, stop: int | None = None) -> None:
        """The text has been spoken as far as `stop`, or to its end."""
        self.settle()
        said = self.document.text[:stop]
        if len(said) > self.spoken or stop is None:
            self.learner.note_spoken(said)
        if not self.aside:
            self.spoken = len(said)

    def settle(self) -> None:
        """Record and learn what has been done to the text since the last call."""
        for change in self.document.take_changes():
            if change.edits and not self.aside:
                for edit in change.edits:
                    self._emit(Edited(self._gaze.monitor.t_ms, *edit))
                self._follow_spoken(change)
                self.outbox.follow(self.name, change)
            for number, word in self.learner.follow(change).items():
                self._relabel(number, word)

    @property
    def _own(self) -> _PutAway:
        return self._put_away or _PutAway(self.learner, self.aside, self.document)

    def _load(self, draft: Draft) -> None:
        self.name, self.spoken = draft.name, min(max(draft.spoken, 0), len(draft.text))
        self.main, self.aside = Document(draft.text, draft.spelling), None
        """The open document, whether or not an aside is in front of it."""
        self.outbox.leave_document()
        self.learner.leave_text()
        self._use(self.main)

    def _turn_to(self, document: Document, aside: Aside | None) -> None:
        self.settle()
        self.learner.leave_text()
        self.aside = aside
        self._use(document)

    def _use(self, document: Document) -> None:
        settings = self._settings
        script = script_for(settings.language)
        self.editor = Editor(document, script, settings.auto_capitals, self.vocabulary.display)

    def _follow_spoken(self, change: Change) -> None:
        """A sentence that changes after it was said is new again."""
        first = min(edit.start for edit in change.edits)
        if first < self.spoken:
            mended = first < len(change.text)
            self.spoken = (
                sentence_start(self.editor.script, change.text, first) if mended else first
            )

    def _relabel(self, number: int, word: str) -> None:
        """If the piece was traced, its gaze now teaches another word, or none."""
        traced = self._traced.get(number)
        if traced and traced.label != word:
            self._traced[number] = traced._replace(label=word)
            self._gaze.self_calibration.correct(number, word)
            self._emit(Corrected(word, number))
            self._emit(Count(Tally(corrections=1)))
