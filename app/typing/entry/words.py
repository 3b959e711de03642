"""Word by word: each trace ends with a dwell on the word."""

from typing import TYPE_CHECKING

from ....models.words.decoder import Decoder
from ....models.words.posterior import Posterior
from ....stimuli.gaze import Fixation
from ....stimuli.regions import BEST_SLOT
from ....stimuli.view import Bar, Verb
from ...formats.recording.records import Leading, Predicted, Word
from ...locale import N_
from ..controls import Button
from . import KeyGuess, candidates
from .retrace import Retrace

if TYPE_CHECKING:
    from ..state import TypingState

_RECORDED_WORDS = 10
_LEADERS = 4
_OUTER_SLOTS = (0, 6)
_TEACHING_WORDS = 5
_PRACTICE_RANK = 50
_AIMLESS_FIXATIONS = 40
_VISIT_MS = 200
_STRAY_FIXATIONS, _STRAY_DWELLS, _STALE_DWELLS = 2, 3, 12
"""A trace is dropped after 12 dwell times off the keys, or after 3 if it has under 3 fixations."""


class WordEntry:
    """Decodes one word at a time, and suggests the likeliest above the keys."""

    unaccepted = ""
    hint = N_("Stop briefly on each letter. To end the word, rest on it above the keys.")

    def __init__(self, state: "TypingState") -> None:
        self._state = state
        self._decoder: Decoder | None = None
        self._bars: tuple[Posterior | None, tuple[Bar, ...]] = (None, ())
        self._row: tuple[Posterior | None, dict[int, Button]] = (None, {})
        self._leaders: list[str] = []
        self._language = state.settings.language
        self.start()

    @staticmethod
    def suits(state: "TypingState") -> bool:
        return True

    def start(self) -> None:
        self.trace, self._decoder, self.is_idle = self._state.new_trace(), None, False
        self._retrace: Retrace | None = None
        if self._language != self._state.settings.language:
            self._language, self._bars = self._state.settings.language, (None, ())

    def cancel(self, for_good: bool = False) -> None:
        self.start()

    def see(self, ended: list[Fixation], current: Fixation | None) -> None:
        self.trace.note(self._state.gaze.eye_sample)
        for fixation in ended:
            if self.trace.takes(fixation):
                self._drop_if_stale(fixation.end_ms, is_back=True)
                self._count(fixation)
            elif self._decoder and self.trace.fixations and self._is_visit(fixation):
                self._retrace = Retrace(self._decoder, self._new_decoder())
        self.trace.follow(current)
        if not self.trace:  # one that was made only to be shown must leave no mark
            self._decoder = None
        if not self._state.chooser.is_on_control:
            self._drop_if_stale(self._state.clock.t_ms, is_back=bool(self.trace.pending))

    def row(self) -> dict[int, Button]:
        posterior = self._posterior(provisional=True)
        if posterior is None:
            return self._state.suggested()
        if self._row[0] is not posterior:
            writer = self._state.writer
            row = candidates.row_of(posterior, writer.vocabulary.lexicon, writer.editor.shown)
            if self._state.regions.is_coarse and not self.trace.pending:
                row = {slot: self._aimed(button, slot) for slot, button in row.items()}
            self._row = (posterior, row)
        row = self._row[1]
        if len(self.trace) == 1 and (suggested := self._state.suggested()):
            # One fixation may be a stop on the way up, so what they set out for stays where it is.
            best = candidates.after_one_fixation(row, posterior)
            return suggested | self._one_letter_words(best.value) | {BEST_SLOT: best}
        return row

    def guess(self) -> KeyGuess:
        if not self.trace.pending:
            return KeyGuess()
        row = self.row()
        likely = next((button.label for button in row.values() if button.style == "likely"), "")
        return KeyGuess(row[BEST_SLOT].label if row[BEST_SLOT].style == "best" else "", likely)

    def tail(self) -> tuple[tuple[str, bool], ...]:
        return ()

    def bars(self) -> tuple[Bar, ...]:
        """The chart keeps showing the last word until the next one begins."""
        posterior, vocabulary = self._posterior(provisional=True), self._state.writer.vocabulary
        if posterior is not None and posterior is not self._bars[0]:
            bars = candidates.chart(posterior, vocabulary.lexicon, vocabulary.display)
            self._bars = (posterior, bars)
        return self._bars[1]

    @property
    def is_aimless(self) -> bool:
        posterior = len(self.trace.fixations) >= _AIMLESS_FIXATIONS and self._posterior()
        return bool(posterior and candidates.fits_no_word(posterior))

    def pick(self, value: str) -> None:
        row = self.row()
        completions = {c.value for c in row.values() if c.style in ("likely", "completion")}
        if (posterior := self._settle()) is None:
            return
        state, leaders = self._state, [word for word, _ in posterior.top(_TEACHING_WORDS)]
        word = value or row[BEST_SLOT].value
        completed = word in completions and word != leaders[0]
        number = self._record(
            word, posterior, state.next_word.details() | ({"completed": "1"} if completed else {})
        )
        if self._use_decoder().adaptation.errors:  # a poor tracker needs every lesson
            state.gaze.self_calibration.teach(
                {number: word}, self._use_decoder().learned_so_far(word)
            )
        elif word in leaders and not completed:  # a completion's last letters were never looked at
            learned = self._use_decoder().learned(None if word == leaders[0] else word)
            state.gaze.self_calibration.teach({number: word}, learned)
        state.writer.editor.insert(state.writer.editor.shown(word), number)
        offset_deg = self.trace.drift.offset_px / state.gaze.px_per_deg
        state.tallies.count([word], 1, int(completed or word == leaders[0]), offset_deg)

    def end(self) -> None:
        self.pick("")

    def finish(self) -> None:
        """Nothing is written: these fixations were probably made on the way to a control."""

    def review(self) -> list[list[Button]]:
        return []

    def bring_back(self) -> bool:
        return False

    def take_back(self) -> bool:
        return False

    def prompts(self, words: list[str]) -> list[str]:
        return words

    def practise(self, prompt: str) -> str:
        if (posterior := self._settle()) is None:
            return ""
        # Far down the list, they were looking at something else.
        followed = prompt in dict(posterior.top(_PRACTICE_RANK))
        self._record(prompt, posterior, {"prompted": "1", "label_ok": str(int(followed))})
        if followed:
            self._state.gaze.self_calibration.teach({}, self._use_decoder().learned(prompt))
        return posterior.top(1)[0][0]

    def take_prediction(self, predicted: Predicted) -> None:
        if self._decoder:
            self._decoder.set_prior(self._state.next_word.prior())
        if self._retrace:
            self._retrace.decoder.set_prior(self._state.next_word.prior())

    def _one_letter_words(self, best: str) -> dict[int, Button]:
        """Those on the key of the only fixation, such as è beside e. They have no other way in."""
        state, trace = self._state, self.trace
        fixation = trace.pending or trace.fixations[0]
        key = trace.keyboard.nearest(*trace.drift.correct(*fixation[2:]))
        words = state.writer.vocabulary.lexicon.one_letter_words(key, trace.keyboard.keys.keys())
        shown, others = state.writer.editor.shown, (word for word in words if word != best)
        buttons = (Button(shown(word), Verb.PICK, word, "word") for word in others)
        return dict(zip(_OUTER_SLOTS, buttons, strict=False))

    def _use_decoder(self) -> Decoder:
        self._decoder = self._decoder or self._new_decoder()
        return self._decoder

    def _new_decoder(self) -> Decoder:
        state = self._state
        decoder = Decoder(
            state.writer.vocabulary.lexicon,
            state.layout.keyboard,
            state.gaze.px_per_deg,
            state.model,
            adapt=state.adapts,
            adaptation=state.gaze.self_calibration.adaptation,
        )
        decoder.set_prior(state.next_word.prior())
        return decoder

    def _aimed(self, button: Button, slot: int) -> Button:
        """Each word implies its own offset, and so its own place for gaze that means it."""
        state, decoder = self._state, self._use_decoder()
        is_shown = slot in state.regions.row_slots and button.verb == Verb.PICK
        if not (is_shown and decoder.adaptation.errors):
            return button
        own = state.drift_correction(decoder.learned_so_far(button.value), in_word=True)
        place = state.regions.row_slot(slot)[:2]
        (x, y), (own_x, own_y) = self.trace.drift.correct(*place), own.correct(*place)
        return button._replace(shift_px=(x - own_x, y - own_y))

    def _is_visit(self, fixation: Fixation) -> bool:
        """Whether coarse gaze has stopped away from the keys, as when trying for a control."""
        return self._state.regions.is_coarse and fixation.duration_ms >= _VISIT_MS

    def _posterior(self, provisional: bool = False) -> Posterior | None:
        pending = self.trace.pending if provisional else None
        if not (self.trace.fixations or pending):
            return None
        return self._use_decoder().posterior(pending, self.trace.samples)

    def _count(self, fixation: Fixation) -> None:
        decoder, state = self._use_decoder(), self._state
        decoder.update(self.trace.add(fixation), self.trace.samples)
        retrace, trace = self._retrace, self.trace
        if retrace and retrace.wins(trace.fixations[-1], trace.samples, decoder):
            self._decoder = decoder = retrace.decoder
            trace.fixations, self._retrace = retrace.fixations, None
        self.is_idle = True
        # The word so far says how far gaze is off, which helps to hit the control that ends it.
        learned = decoder.learned_so_far() if decoder.adaptation.errors else decoder.learned()
        self.trace.drift = state.drift_correction(learned, in_word=True)
        top = tuple(decoder.posterior().top(_LEADERS))
        if [word for word, _ in top] != self._leaders:
            self._leaders = [word for word, _ in top]
            state.emit(Leading(state.clock.elapsed_ms, top))

    def _settle(self) -> Posterior | None:
        """Count the fixation in progress, as when a key ends the word in the middle of it."""
        if pending := self.trace.pending:
            self.trace.pending = None
            self._count(pending)
        return self._posterior()

    def _drop_if_stale(self, t_ms: float, is_back: bool) -> None:
        trace, dwell_ms = self.trace, self._state.settings.control_dwell_ms
        is_stray = is_back and len(trace.fixations) <= _STRAY_FIXATIONS
        patience_ms = dwell_ms * (_STRAY_DWELLS if is_stray else _STALE_DWELLS)
        if trace.fixations and t_ms - trace.left_ms > patience_ms:
            trace.fixations, trace.samples, self._decoder = [], [], None
            self._retrace = None
            trace.drift = self._state.drift_correction(self._state.gaze.self_calibration.adaptation)

    def _record(self, word: str, posterior: Posterior, details: dict[str, str]) -> int:
        state, fixations = self._state, self.trace.fixations
        self.bars()
        top = tuple(posterior.top(_RECORDED_WORDS))
        number = state.writer.number(top, traced=word)
        span_ms, known = (fixations[0].start_ms, fixations[-1].end_ms), self._use_decoder()
        state.emit(Word(*span_ms, word, top, known.adaptation, details, number))
        state.layout.next_shuffle()
        return number
