"""Whole sentences: word after word is traced without a stop, and one dwell accepts them all."""

import random
from collections.abc import Sequence

from ....models.sentences.decoder import SentenceDecoder
from ....models.sentences.readings import Reading, SentenceWord
from ....stimuli.gaze import Fixation
from ....stimuli.layouts import LAYOUTS
from ....stimuli.regions import BEST_SLOT
from ....stimuli.screen import Box
from ....stimuli.view import Bar, Verb
from ...formats.recording.records import Leading, Predicted, Word
from ...locale import N_, _
from ...text.endings import final_mark
from ...text.spacing import gap, sentence_start
from ..controls import Button, opens
from ..state import TypingState
from . import KeyGuess

REVIEW = "review"
ENDING = "ending"
"""The value with which Speak first ends the sentence with its final mark."""
_KEYS_SHARE = 0.8
_FIX_SLOTS = (2, 4, 1, 5)
_LABEL_WORDS = 4
_RESCORED = 12
_SURE, _AIMLESS = 0.05, 0.5
_AIMLESS_FIXATIONS = 40
_STRAY_FIXATIONS, _STRAY_DWELLS = 2, 3
_PRACTICE_WORDS = 3


class SentenceEntry:
    """Decodes a sentence, which stays, whatever else is chosen, until accepted or cancelled."""

    hint = N_("Trace word after word. A glance at the bar between them helps. Then rest above.")
    suggests = False

    def __init__(self, state: TypingState) -> None:
        self._state = state
        self._decoder: SentenceDecoder | None = None
        self._cancelled: tuple[SentenceDecoder | None, float] = (None, 0.0)
        """The sentence that Undo would bring back, and the time of the action that cancelled it."""
        self._mended_ms: set[float] = set()
        """When the trace began of each word that the person has changed or taken out."""
        self._unaccepted = ""
        self._asked: tuple[str, ...] = ()
        self._row: tuple[Reading | None, dict[int, Button]] = (None, {})
        self.start()

    @staticmethod
    def suits(state: TypingState) -> bool:
        """A keyboard that is shuffled at every word needs to know where each ends."""
        writer, layout = state.writer, LAYOUTS[state.layout.name]
        one_word = writer.document.has_selection or (writer.aside and writer.aside.one_word)
        return state.model.by_letter and not (layout.is_shuffled or one_word)

    def start(self) -> None:
        state = self._state
        keys_area = self._keys_area()
        decoder, document = self._decoder, state.writer.document
        if decoder and document is not self._document:
            self._decoder = None
        elif decoder and decoder.keyboard != state.layout.keys_in(keys_area):
            self.finish()  # the keys have moved
            state.writer.settle()
        self._document = document
        if self._cancelled[1] != state.mode.acted_ms:
            self._cancelled = (None, 0.0)
        self.trace = state.new_trace(keys_area)
        self._place_bars()
        self._drop_aimless()

    def cancel(self, for_good: bool = False) -> None:
        kept = None if for_good else self._decoder
        self._cancelled, self._decoder = (kept, self._state.mode.acted_ms), None

    def bring_back(self) -> bool:
        decoder, self._cancelled = self._cancelled[0], (None, 0.0)
        words = decoder.best().words if decoder else ()
        if had_words := len(words) > 1 or self._has_ended_word(words):
            self._decoder = decoder
        return had_words

    def see(self, ended: list[Fixation], current: Fixation | None) -> None:
        trace, state = self.trace, self._state
        trace.note(state.gaze.eye_sample)
        for fixation in ended:
            if trace.takes(fixation):
                away_ms = fixation.end_ms - trace.left_ms
                stray = 0 < len(trace.fixations) <= _STRAY_FIXATIONS and self._is_all_in_trace()
                is_late = away_ms > _STRAY_DWELLS * state.settings.control_dwell_ms
                if stray and is_late and not self._has_ended_word(self._reading().words):
                    trace.fixations, self._decoder = [], None
                self._count(fixation)
        trace.follow(current)

    def row(self) -> dict[int, Button]:
        reading = self._reading(provisional=True)
        if not reading.words:
            return self._state.suggested()
        if self._row[0] is not reading:
            self._row = (reading, self._row_of(reading))
        row = self._row[1]
        if len(self.trace) == 1 and self._is_all_in_trace():
            return self._state.suggested() | {BEST_SLOT: row[BEST_SLOT]}
        return row

    def guess(self) -> KeyGuess:
        return KeyGuess(*(word for word, _settled in self.tail()[-1:] if self.trace.pending))

    def tail(self) -> tuple[tuple[str, bool], ...]:
        words = self._reading(provisional=True).words
        return tuple(zip(self._shown(words), (word.settled for word in words), strict=True))

    @property
    def unaccepted(self) -> str:
        reading = self._reading()
        # Gaze that has fitted no word from its start is not worth saving.
        if self._unaccepted or reading.aimless <= _AIMLESS or not reading.words:
            self._unaccepted = " ".join(self._shown(reading.words))
        return self._unaccepted

    def bars(self) -> tuple[Bar, ...]:
        display = self._state.writer.vocabulary.display
        return tuple(
            Bar(display(word), chance, 0.0)
            for last in self._reading(provisional=True).words[-1:]
            for word, chance in _top(last)
            if word == last.text or last.probability < 1  # one that was chosen has no rivals
        )

    @property
    def is_aimless(self) -> bool:
        return len(self.trace.fixations) >= _AIMLESS_FIXATIONS and self.is_idle

    @property
    def is_idle(self) -> bool:
        return bool(self.trace.fixations) and self._reading().aimless > _AIMLESS

    def pick(self, value: str) -> None:
        """Empty to accept it all; or a word's place, a colon, and what to put there."""
        self._settle()
        at, _colon, word = value.partition(":")
        if not value:
            self._write(self._final_mark(self._reading().words))
        elif self._decoder and at.isdecimal() and int(at) < len(self._reading().words):
            self._note_mended(self._reading().words[int(at)])
            self._decoder.fix(int(at), word)

    def end(self) -> None:
        self.pick("")

    def finish(self) -> None:
        self._drop_aimless()
        if not self._state.mode.is_practising:
            self._write()
        self._decoder = None

    def review(self) -> list[list[Button]]:
        words, display = self._reading().words, self._state.writer.vocabulary.display
        return [
            [
                Button(shown, Verb.PICK, f"{at}:", "on", _("rest to remove")),
                *(
                    Button(display(w), Verb.PICK, f"{at}:{w}", "word")
                    for w, _p in word.alternatives
                ),
            ]
            for at, (word, shown) in enumerate(zip(words, self._shown(words), strict=True))
        ]

    def take_back(self) -> bool:
        if has_words := bool(self._decoder and self._reading().words):
            self._note_mended(self._reading().words[-1])
            self._use_decoder().drop_last()
        return has_words

    def prompts(self, words: list[str]) -> list[str]:
        """Everyday sentences, where the language has any."""
        state = self._state
        keys = set(state.layout.keyboard.keys) | {" "}
        phrases = (button.text for button in state.boards.book.sayings() if not button.picture)
        plain = (state.script.lower(phrase).rstrip(".?!") for phrase in phrases)
        short = [text for text in plain if set(text) <= keys and 2 <= text.count(" ") <= 4]
        random.Random(state.layout.shuffle).shuffle(short)
        steps = range(0, len(words), _PRACTICE_WORDS)
        return short or [" ".join(words[at : at + _PRACTICE_WORDS]) for at in steps]

    def practise(self, prompt: str) -> str:
        self._settle()
        reading, decoder, self._decoder = self._reading(), self._decoder, None
        if decoder and reading.text == prompt:
            self._state.gaze.self_calibration.teach({}, decoder.learned())
            self._state.layout.next_shuffle()
        return reading.text

    def take_prediction(self, predicted: Predicted) -> None:
        # Never under eyes that are already accepting what they have read.
        is_answer = len(predicted.scores) == len(self._asked) > 0
        if self._decoder and is_answer and not self._state.chooser.is_on_control:
            self._decoder.rescore(dict(zip(self._asked, predicted.scores, strict=True)))

    def _keys_area(self) -> Box:
        return self._state.regions.keyboard.part(0, 0, 1, _KEYS_SHARE)

    def _place_bars(self) -> None:
        trace, area = self.trace, self._state.regions.keyboard
        keys, reach = trace.keyboard.box, trace.area
        height = min(area.bottom - keys.bottom, trace.keyboard.pitch_px)
        trace.space_bar = Box(keys.x, keys.bottom + height / 2, 0.8 * keys.width, height)
        trace.area = Box.from_edges(reach.left, reach.top, reach.right, trace.space_bar.bottom)

    def _predict(self) -> None:
        """Have a neural model, if there is one, score the likeliest readings."""
        if self._decoder and self._state.next_word.is_neural:
            self._asked = tuple(text for text, _chance in self._decoder.n_best(_RESCORED))
            self._state.next_word.ask(self._asked)

    def _final_mark(self, words: Sequence[SentenceWord]) -> str:
        """The one that accepting `words` would add; none inside a text, or to a name."""
        state, writer = self._state, self._state.writer
        is_text = not ((writer.aside and writer.aside.purpose) or state.mode.is_practising)
        if not (state.settings.final_marks and is_text and writer.document.is_at_end):
            return ""
        text = f"{writer.document.before} {' '.join(self._shown(words))}"
        return final_mark(state.script, text[sentence_start(state.script, text, len(text) - 1) :])

    def _use_decoder(self) -> SentenceDecoder:
        if self._decoder is None:
            state, trace = self._state, self.trace
            vocabulary = state.writer.vocabulary
            self._decoder = SentenceDecoder(
                vocabulary.lexicon,
                trace.keyboard,
                state.gaze.px_per_deg,
                state.model,
                vocabulary,
                state.gaze.self_calibration.adaptation,
                trace.space_bar,
                adapt=state.adapts,
                suggest=self.suggests,
            )
            self._decoder.start(state.next_word.context)
            self._began_in, self._mended_ms, self._unaccepted = trace, set(), ""
        return self._decoder

    def _note_mended(self, word: SentenceWord) -> None:
        if not self._state.mode.is_practising:
            self._mended_ms.add(word.start_ms)
            self._state.tallies.count_correction()

    def _drop_aimless(self) -> None:
        """Idle fixations go, but not the words that were traced before them."""
        if self._decoder and self._reading().aimless > _AIMLESS:
            while self._reading().words and self._reading().aimless > _SURE:
                self._decoder.drop_last()
            if len(self._reading().words) < 2:
                self._decoder = None
        if not self._reading().words:
            self._decoder = None

    def _has_ended_word(self, words: Sequence[SentenceWord]) -> bool:
        """One that a glance or a switch has ended was meant, however few its fixations."""
        return self.suggests and bool(words) and words[0].settled

    def _is_all_in_trace(self) -> bool:
        return self._decoder is None or self._began_in is self.trace

    def _reading(self, provisional: bool = False) -> Reading:
        pending = self.trace.pending if provisional else None
        if not (self._decoder or pending):
            return _NOTHING
        return self._use_decoder().best(pending, self.trace.samples)

    def _count(self, fixation: Fixation) -> None:
        state, decoder, before = self._state, self._use_decoder(), self._reading()
        decoder.update(self.trace.add(fixation), self.trace.samples)
        reading = self._reading()
        if len(reading.words) > len(before.words):
            self.trace.drift = state.drift_correction(decoder.learned())
        if reading.words and reading.text != before.text:
            last = " ".join(word.text for word in reading.words[-_LABEL_WORDS:])
            state.emit(Leading(state.clock.elapsed_ms, ((last, reading.words[-1].probability),)))
        if reading.words and (reading.text != before.text or self.suggests):
            self._predict()

    def _settle(self) -> None:
        if pending := self.trace.pending:
            self.trace.pending = None
            self._count(pending)

    def _shown(self, words: Sequence[SentenceWord]) -> list[str]:
        editor, display = self._state.writer.editor, self._state.writer.vocabulary.display
        return [display(w.text) if at else editor.shown(w.text) for at, w in enumerate(words)]

    def _row_of(self, reading: Reading) -> dict[int, Button]:
        shown, display = self._shown(reading.words), self._state.writer.vocabulary.display
        label = "… " * (len(shown) > _LABEL_WORDS) + " ".join(shown[-_LABEL_WORDS:])
        mark = self._final_mark(reading.words)
        label += mark and gap(self._state.script, label, mark) + mark
        last = len(reading.words) - 1
        # With suggestions each word is read as it ends, so a mistake is most often in the last.
        rivals = sorted(
            (chance + (self.suggests and at == last), word, at)
            for at, read in enumerate(reading.words)
            for word, chance in read.alternatives
        )
        best = sorted({word: (chance, at, word) for chance, word, at in rivals}.values())[::-1]
        row = {
            slot: Button(
                display(word),
                Verb.PICK,
                f"{at}:{word}",
                "word",
                _("for “{word}”").format(word=shown[at]),
            )
            for slot, (_chance, at, word) in zip(_FIX_SLOTS, best, strict=False)
        }
        caption = _("rest here to end the sentence") if mark else _("rest here to accept")
        row[BEST_SLOT] = Button(label, Verb.PICK, "", "best", caption)
        row[0] = opens(_("Change a word"), REVIEW)
        if reading.aimless < _SURE and len(shown) > 1:
            row[6] = Button(_("Say it"), Verb.SPEAK, mark and ENDING, "on", icon="account-voice")
        if reading.aimless > _AIMLESS:
            # Most likely idle gaze, which must not write by brushing past.
            row[BEST_SLOT] = row[BEST_SLOT]._replace(
                style="word", slowness=2, caption=_("no word fits")
            )
        return row

    def _write(self, mark: str = "") -> None:
        state, words, decoder = self._state, self._reading().words, self._decoder
        self._decoder = None
        if not (words and decoder):
            return
        writer, taught = state.writer, dict[int, str]()
        state.screen_log.note_keyboard(self.trace)
        with writer.document.changing():
            for word, is_completed in zip(words, decoder.completed(), strict=True):
                top, known = _top(word), state.gaze.self_calibration.adaptation
                taught[number := writer.number(top, traced=word.text)] = word.text
                details = state.next_word.details() | {"in_sentence": "1"}
                details |= {"completed": "1"} if is_completed else {}
                state.emit(Word(word.start_ms, word.end_ms, word.text, top, known, details, number))
                writer.editor.insert(writer.editor.shown(word.text), number)
            if mark:
                writer.editor.end_sentence(mark, writer.number())
        state.gaze.self_calibration.teach(taught, decoder.learned())
        first_guesses = sum(word.start_ms not in self._mended_ms for word in words)
        traced = first_guesses + len(self._mended_ms)
        offset_deg = self.trace.drift.offset_px / state.gaze.px_per_deg
        state.tallies.count([word.text for word in words], traced, first_guesses, offset_deg)


_NOTHING = Reading((), 0.0)


def _top(word: SentenceWord) -> tuple[tuple[str, float], ...]:
    return ((word.text, word.probability), *word.alternatives)
