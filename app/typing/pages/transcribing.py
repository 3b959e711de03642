"""The keyboard's own pages as a text-entry study shows them: with a phrase, and a clock."""

from dataclasses import replace

from ....stimuli.view import Action, Control, PageId, TypingView, Verb
from ...locale import N_, _
from ...text.measures import erased_characters
from ..controls import Button
from ..methods import INSTRUCTIONS
from ..state.study import PhraseLog
from .page import HOME, Go, Page
from .review import ReviewPage
from .spelling import AccentsPage, LettersPage, SpellingPage, SymbolsPage
from .words import WordsPage

_UNCOUNTED = (Verb.CALL, Verb.REPLY, Verb.STOP, Verb.RECENTRE, Verb.RECALIBRATE, "nod", "long_nod")
_CORRECTIONS = (Verb.BACKSPACE, Verb.DELETE_WORD, Verb.UNDO, Verb.CANCEL, Verb.INSTEAD)
_WITHHELD = (Verb.SPEAK, Verb.LEAVE, Verb.SHIFT, "finish")
_ELSEWHERE = (PageId.MORE, PageId.TALK, PageId.EDIT)
_NEARLY_ALL = 0.7
"""Finish asks for a confirmation while less than this much of the phrase is written."""


class Transcribing(Page):
    """Mixed into a page of the keyboard: it shows the phrase, and logs each selection."""

    @property
    def phrase(self) -> PhraseLog:
        phrase = self.state.study.phrase
        assert phrase
        return phrase

    @property
    def is_baseline(self) -> bool:
        return self.phrase.prompt.method == "dwell"

    @property
    def is_aimless(self) -> bool:
        """Never, though a search of shuffled keys looks it: a pause would spoil the timing."""
        return False

    def beside_text(self) -> list[Control]:
        is_short = len(self._entered()) < _NEARLY_ALL * len(self.phrase.prompt.text)
        buttons = (
            Button(_("Stop"), Verb.STOP, icon="stop", guarded=True),
            Button(_("Finish"), Verb.SUBMIT, style="on", icon="check", guarded=is_short),
        )
        area = self.state.regions.beside_text
        return [self.place(button, area.cell(at, 0, 2, 1)) for at, button in enumerate(buttons)]

    def bar(self) -> list[Button]:
        return [
            button for button in super().bar() if self.offers(Action(button.verb, button.value))
        ]

    def row(self) -> list[Control]:
        return [control for control in super().row() if self.offers(control.action)]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), presented=self.phrase.prompt.text, text_label="")

    def open(self) -> Go:
        self.phrase.run_clock()
        return super().open()

    def close(self) -> None:
        super().close()
        if phrase := self.state.study.phrase:
            phrase.stop_clock()

    def offers(self, action: Action) -> bool:
        leaves = action.verb == Verb.OPEN and action.value in _ELSEWHERE
        return super().offers(action) and not (leaves or action.verb in _WITHHELD)

    def act(self, action: Action) -> Go:
        phrase, document = self.phrase, self.state.writer.document
        if action.verb in _UNCOUNTED or action == Action(Verb.OPEN, PageId.PAUSED):
            phrase.interrupted = True
            return super().act(action)
        if action.verb == Verb.SUBMIT:
            return super().act(action)
        if action.verb == Verb.CANCEL:
            entry = self.state.entry
            phrase.note_cancelled(len(entry.unaccepted.split()) or int(len(entry.trace) > 1))
        written, entered = document.with_spelling, self._entered()
        then = super().act(action)
        corrects = action.verb in _CORRECTIONS or (action.verb == Verb.PICK and ":" in action.value)
        erased = erased_characters(entered, self._entered()) if corrects else 0
        phrase.note_selection(action.verb, erased, document.with_spelling != written)
        return then

    def question(self, action: Action) -> tuple[str, str]:
        if action.verb == Verb.STOP:
            return _("Yes, stop"), _("Stop")
        return _("Yes, finish"), self._entered()

    def do_stop(self, _value: str) -> Go:
        self.state.entry.cancel(for_good=True)
        self.state.study.set_stopped(True)
        return HOME

    def do_submit(self, _value: str) -> Go:
        state, document = self.state, self.state.writer.document
        written = document.with_spelling
        # After the whole phrase, what is unaccepted is only the eyes' way here.
        if self._as_scored(written) != self.phrase.prompt.text:
            state.finish_tracing()
        state.entry.cancel(for_good=True)
        if document.with_spelling != written:  # so this dwell has accepted a sentence
            self.phrase.note_selection(Verb.SUBMIT, 0, True)
        transcribed = self._as_scored(document.with_spelling)
        state.study.finish_phrase(transcribed, state.settings.language, state.entry.trace.space_bar)
        return HOME

    def _as_scored(self, text: str) -> str:
        """Capitals are ignored, and a no-break space is a space."""
        return " ".join(self.state.script.lower(text).split())

    def _entered(self) -> str:
        """The text, with any words that are traced and not yet accepted."""
        document = self.state.writer.document
        text = f"{document.with_spelling} {self.state.entry.unaccepted}".strip()
        has_space = self.is_baseline and document.text and not document.spelling
        return text + " " if has_space else text


class _TranscribedSpelling(Transcribing, SpellingPage):
    """In the baseline, the one dwell time holds for letters, Space, Backspace and predictions."""

    def controls(self) -> list[Control]:
        controls = list(super().controls())
        if not self.is_baseline:
            return controls
        quick = (Verb.CHARACTER, Verb.SPACE, Verb.BACKSPACE, Verb.PREDICTED)
        dwell_ms = self.state.study.dwell_ms
        return [c._replace(dwell_ms=dwell_ms) if c.action.verb in quick else c for c in controls]

    def bar(self) -> list[Button]:
        return [b for b in super().bar() if not (self.is_baseline and b.verb == Verb.DONE)]


class TranscribedLetters(_TranscribedSpelling, LettersPage):
    """The letters. As the baseline, they have the next words that tracing is offered."""

    def refresh(self) -> None:
        super().refresh()
        if self.is_baseline:
            self.hint = INSTRUCTIONS["dwell"]
            self.state.next_word.update()
            self.state.suggestions.expire()

    def keys(self) -> list[Control]:
        state, keys = self.state, super().keys()
        if state.regions.is_large or state.writer.document.spelling or not self.is_baseline:
            return keys
        return [key for key in keys if not state.regions.row.contains(*key.box[:2])] + [
            self.place(button._replace(steady=True), state.regions.row_slot(slot))
            for slot, button in state.suggested().items()
            if slot in state.regions.row_slots and button.verb == Verb.PREDICTED
        ]


class TranscribedSymbols(_TranscribedSpelling, SymbolsPage):
    """Digits and marks, during a phrase."""

    hint = N_("Rest on each digit or mark.")


class TranscribedAccents(_TranscribedSpelling, AccentsPage):
    """Accented letters, during a phrase."""


class TranscribedWords(Transcribing, WordsPage):
    """The keyboard that is traced, during a phrase."""


class TranscribedReview(Transcribing, ReviewPage):
    """A traced sentence's alternatives, during a phrase."""


STAND_INS: dict[str, type[Page]] = {
    page.id: page
    for page in (
        TranscribedWords,
        TranscribedLetters,
        TranscribedSymbols,
        TranscribedAccents,
        TranscribedReview,
    )
}
