"""Whole sentences with words finished early: a glance at the bar takes the suggestion."""

from ....models.language.prior import Context
from ....models.sentences.readings import Reading
from ....stimuli.gaze import Fixation
from ....stimuli.regions import BEST_SLOT
from ....stimuli.screen import Box
from ....stimuli.view import Bar
from ...formats.recording.records import Predicted
from ...locale import N_
from ..controls import Button
from ..state import TypingState
from . import KeyGuess
from .candidates import CHART_WORDS
from .sentences import SentenceEntry

_LEAST_ROOM, _GAP, _MOST_HEIGHT = 0.5, 0.1, 0.8
"""In key pitches: the room that a bar needs, its distance from the keys, and its height."""
_SHRUNK = 0.8


class EarlyEntry(SentenceEntry):
    """Shows one suggestion on the key under the eyes.

    A glance at the bar below the keys takes it, and one above them keeps the word as traced.
    """

    hint = N_("When your word shows, glance below the keys. If not, finish it and glance above.")
    suggests = True

    def __init__(self, state: TypingState) -> None:
        self._predicted_after = ""
        """The words of the sentence after which the neural model was last asked."""
        self._has_wandered = False
        super().__init__(state)

    def start(self) -> None:
        super().start()
        self._predict()

    def see(self, ended: list[Fixation], current: Fixation | None) -> None:
        super().see(ended, current)
        if ended:
            self._has_wandered = self.is_aimless
        if pending := self.trace.pending:
            self._use_decoder().suggestion(pending, self.trace.samples)

    def guess(self) -> KeyGuess:
        word = self._decoder.suggestion() if self._decoder else ""
        writer, tail = self._state.writer, self.tail()
        is_first = not any(is_settled for _word, is_settled in tail) and len(tail) <= 1
        shown = writer.editor.shown if is_first else writer.vocabulary.display
        as_traced = "".join(text for text, _is_settled in tail[-1:])
        return KeyGuess(as_traced, word and shown(word))

    def bars(self) -> tuple[Bar, ...]:
        """The words under way, and how likely each is if the trace ends now."""
        ended = {bar.word: bar.if_ended for bar in super().bars()}
        display = self._state.writer.vocabulary.display
        under_way = self._decoder.completions() if self._decoder else []
        going_on = {display(word): chance for word, chance in under_way}
        if going_on and all(is_settled for _word, is_settled in self.tail()[-1:]):
            ended = {}  # they are of the word before
        words = list(dict.fromkeys([*list(going_on)[: CHART_WORDS // 2], *ended, *going_on]))
        bars = (Bar(w, ended.get(w, 0.0), going_on.get(w, 0.0)) for w in words[:CHART_WORDS])
        return tuple(sorted(bars, key=lambda bar: -max(bar.if_ended, bar.while_typing)))

    def _row_of(self, reading: Reading) -> dict[int, Button]:
        row = super()._row_of(reading)
        if self.guess().completion and row[BEST_SLOT].style != "best":
            row[BEST_SLOT] = row[BEST_SLOT]._replace(caption="")  # half a word need not fit
        return row

    def end(self) -> None:
        self._settle()
        if not (self._decoder and self._decoder.take()):
            super().end()

    def bring_back(self) -> bool:
        if super().bring_back():
            return True
        words = self._reading().words
        if is_undone := bool(self._decoder and self._decoder.untake()):
            self._note_mended(words[-1])
        return is_undone

    def take_prediction(self, predicted: Predicted) -> None:
        context = self._state.next_word.context
        if self._decoder and predicted.advice and self._predicted_after:
            text = f"{context.text} {self._predicted_after}"
            self._decoder.expect(Context(text, context.partner, predicted.advice))

    def _keys_area(self) -> Box:
        """Where the keys are word by word, unless that leaves no room for the bars."""
        regions = self._state.regions
        area, keyboard = regions.keyboard, self._state.layout.keys_in()
        room = min(regions.bar.top - keyboard.box.bottom, keyboard.box.top - regions.row.bottom)
        fits = room >= _LEAST_ROOM * keyboard.pitch_px
        return area if fits else area._replace(height=_SHRUNK * area.height)

    def _place_bars(self) -> None:
        trace, regions = self.trace, self._state.regions
        keys, pitch_px = trace.keyboard.box, trace.keyboard.pitch_px
        top = keys.bottom + _GAP * pitch_px
        bottom = min(regions.bar.top, top + _MOST_HEIGHT * pitch_px)
        trace.space_bar = bar = Box.from_edges(keys.left, top, keys.right, bottom)
        upper = bar._replace(y=2 * keys.y - bar.y)
        trace.keep_bar = Box.from_edges(
            keys.left, max(upper.top, regions.row.bottom), keys.right, upper.bottom
        )
        reach = trace.area
        trace.area = Box.from_edges(reach.left, regions.row.bottom, reach.right, regions.bar.top)

    def _drop_aimless(self) -> None:
        """A word that was ended by a glance stays, unless gaze has wandered for long."""
        if self._has_wandered or not self._has_ended_word(self._reading().words):
            super()._drop_aimless()

    def _predict(self) -> None:
        """Ask a neural model for the word after each one that is taken."""
        next_word, words = self._state.next_word, self._reading().words
        text = " ".join(word.text for word in words if word.settled)
        if next_word.is_neural and text != self._predicted_after:
            self._predicted_after = text
            next_word.ask(after=text)
