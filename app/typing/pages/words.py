"""The keyboard that is traced."""

from dataclasses import replace

from ....stimuli.gaze import Fixation, Sample, Tick
from ....stimuli.screen import Box
from ....stimuli.view import Action, Bar, Control, PageId, TypingView, Verb
from ...locale import N_, _
from ...text.spacing import marks_at_hand, pieces
from ..controls import Button, opens
from ..entry.sentences import ENDING
from .page import HOME, Go
from .saying import SAYING_VERBS
from .writing import WritingPage

_STRAIGHT_MS = 450
"""Eyes that come from the keys within this long come for the word that was shown there."""
_READING = 1.4
"""Otherwise there is time to read, and wandering gaze does not write by brushing past."""
_NEXT_WORD, _IN_FLOW_MS = 1.4, 2000
"""A next word takes this much more than ending one, for this long after the last."""
_UNASKED, _FRESH_MS = 1.4, 8000
"""A suggestion takes this much longer again, once nothing has been done for this long."""
_CLEAR_OF_BAR = 0.85
_SELECTED = N_("Choose a word to put in its place, or trace or spell one.")
_INSIDE = N_("Writing inside the text. To go on at its end, rest on To end.")


class WordsPage(WritingPage):
    """The home page: the keys, the suggestions above them, and the bar of controls below."""

    id = PageId.WORDS
    is_home = decodes = True

    _keeps_trace = False

    def refresh(self) -> None:
        state, document = self.state, self.state.writer.document
        if not self._keeps_trace:
            state.entry.start()
        self._keeps_trace = False
        state.screen_log.note_keyboard(state.entry.trace)
        self.hint = state.entry.hint
        if not document.is_at_end:
            self.hint = _SELECTED if document.has_selection else _INSIDE

    def body(self) -> list[Control]:
        return [*self.beside_text(), *self.pinned()[0]]

    def bar(self) -> list[Button]:
        document = self.state.writer.document
        cancel = Button(_("Cancel"), Verb.CANCEL, icon="restart")
        spell = opens(_("Spell"), PageId.LETTERS, "alphabetical-variant")
        to_end = Button(_("To end"), "to_end", style="on", icon="page-last")
        if document.has_selection:
            middle = [
                Button(_("Insert before"), "insert", "before", icon="arrow-collapse-left"),
                Button(_("Insert after"), "insert", "after", icon="arrow-collapse-right"),
                Button(_("Capital"), Verb.CAPITAL, icon="format-letter-case"),
                Button(_("Join"), Verb.JOIN, icon="arrow-collapse-horizontal"),
            ]
            return [cancel, *self.deleting(), spell, *middle, to_end]
        marks = [
            Button(mark, Verb.MARK, mark, "letter")
            for mark in marks_at_hand(self.state.script, document.before)
        ]
        talk = opens(_("Talk"), PageId.TALK, "forum-outline") if document.is_at_end else to_end
        more = opens(_("More"), PageId.MORE, "dots-horizontal")
        pinned = self.pinned()[1]
        if self.state.regions.is_coarse:  # few fit, so what mends a word comes first
            delete, undo = self.deleting()
            return [delete, cancel, spell, undo, *marks, talk, more, *pinned]
        return [cancel, *self.deleting(), spell, *marks, talk, more, *pinned]

    def row(self) -> list[Control]:
        state = self.state
        end_ms, slow_ms = state.settings.end_dwell_ms, _READING * state.settings.control_dwell_ms
        trace = state.entry.trace
        straight = trace.pending or state.clock.t_ms - trace.left_ms < end_ms + _STRAIGHT_MS
        straight_up = (
            state.clock.t_ms - trace.left_ms < state.settings.control_dwell_ms + 2 * _STRAIGHT_MS
        )
        in_flow = state.clock.elapsed_ms - state.mode.acted_ms < _IN_FLOW_MS + _NEXT_WORD * end_ms
        is_fresh = state.clock.elapsed_ms - state.mode.acted_ms < _FRESH_MS and state.mode.acted_ms

        def dwell_ms(button: Button) -> float:
            if button.style in ("best", "likely") and straight:
                return end_ms
            # A sentence is read before it is accepted, so the eyes do not come straight.
            accepts = button.style == "best" and not button.value
            quick = accepts or (button.verb == Verb.PREDICTED and in_flow and state.mode.acted_ms)
            if quick:
                return min(_NEXT_WORD * end_ms, slow_ms)
            if button.value == ENDING and button.verb == Verb.SPEAK and straight_up:
                return state.settings.control_dwell_ms
            return slow_ms * (1 if button.verb == Verb.PICK or is_fresh else _UNASKED)

        return [
            button._replace(steady=True).at(state.regions.row_slot(slot), dwell_ms(button))
            for slot, button in self.buttons().items()
            if slot in state.regions.row_slots
        ]

    def buttons(self) -> dict[int, Button]:
        return self.state.entry.row()

    def readable(self) -> list[Box]:
        regions, trace = self.state.regions, self.state.entry.trace
        if regions.is_coarse:
            # Gaze that is far off still finds the bar, whose dwell is longer than any letter's.
            keys = trace.keyboard.box.part(0, 0, 1, _CLEAR_OF_BAR)
            return [keys] if trace.fixations else [keys, regions.text]
        chart = regions.chart
        return [
            *super().readable(),
            trace.keyboard.box,
            *([chart] if chart else ()),
        ]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        entry, script = self.state.entry, self.state.script
        trace, guess = entry.trace, entry.guess()
        keyboard, pending = trace.keyboard, trace.pending
        return replace(
            super().view(controls),
            keyboard=keyboard,
            key_labels=tuple(
                (key, " ".join(script.upper(letters))) for key, letters in keyboard.groups.items()
            ),
            space_bar=trace.space_bar,
            keep_bar=trace.keep_bar,
            guess=guess.best,
            completion=guess.completion,
            looked_at=keyboard.nearest(*trace.drift.correct(*pending[2:])) if pending else "",
            bars=entry.bars() if trace or entry.tail() else self._next_bars(),
        )

    def _next_bars(self) -> tuple[Bar, ...]:
        return self.state.suggestions.bars() if self.state.settings.predict else ()

    def see(self, raw: Sample | Tick, ended: list[Fixation], current: Fixation | None) -> Go:
        if not self.state.entry.trace:
            self.state.gaze.follow_tracker()
        self.state.entry.see(ended, current)

    @property
    def is_looked_over(self) -> bool:
        return self.state.entry.is_idle

    @property
    def is_aimless(self) -> bool:
        return self.state.entry.is_aimless

    def finish(self) -> None:
        self.state.entry.finish()
        super().finish()

    def act(self, action: Action) -> Go:
        # These leave the word under way alone.
        self._keeps_trace = action.verb in (Verb.CALL, Verb.REPLY, Verb.NEXT, *SAYING_VERBS)
        if action.verb == Verb.OPEN and action.value in (PageId.LETTERS, PageId.EDIT):
            self.state.entry.finish()
        then, writer = super().act(action), self.state.writer
        if writer.aside and writer.aside.one_word and writer.document.text:
            return self.do_finish("")
        return then or (HOME if writer.document.spelling else None)

    def do_pick(self, word: str) -> Go:
        self.state.entry.pick(word)

    def do_end(self, _value: str) -> Go:
        self.state.entry.end()

    def do_speak(self, value: str) -> Go:
        if value == ENDING:
            self.state.entry.pick("")
        return super().do_speak(value)

    def do_cancel(self, _value: str) -> None:
        self.state.entry.cancel()

    def do_delete_word(self, _value: str) -> Go:
        return None if self.state.entry.take_back() else super().do_delete_word("")

    def do_undo(self, _value: str) -> Go:
        entry = self.state.entry
        return None if entry.bring_back() or entry.take_back() else super().do_undo("")

    def do_predicted(self, text: str) -> None:
        writer = self.state.writer
        self.state.entry.cancel()
        words = [text[start:stop] for start, stop in pieces(text)]
        with writer.document.changing():
            for word in words:
                writer.editor.insert(writer.editor.shown(word), writer.number())
        self.state.tallies.count(words)

    def do_instead(self, value: str) -> None:
        self.state.entry.cancel()
        writer, document = self.state.writer, self.state.writer.document
        start, stop, word = value.split(":", 2)
        start, stop = int(start), int(stop)
        number = document.word_at(start, stop) or writer.number()
        writer.editor.replace(start, stop, writer.editor.shown(word, document.text[:start]), number)

    def do_insert(self, side: str) -> None:
        document = self.state.writer.document
        at = len(document.before) if side == "before" else document.selection[1]
        document.selection = (at, at)

    def do_to_end(self, _value: str) -> None:
        self.state.writer.document.to_end()
