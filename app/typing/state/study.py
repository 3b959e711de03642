"""The text-entry study that is under way, if any: its place, its clock and its results."""

from collections import Counter
from dataclasses import replace

import msgspec

from ....models.gaze.adaptation import Adaptation
from ....models.language.personal import WORD
from ....stimuli.screen import Box
from ...formats.recording.records import Note, Word
from ...formats.text_entry import NOTE, Prompt, Schedule, Selection, Transcription
from ..effects import Count, Effect, Emit
from .gaze import GazeInput


class PhraseLog:
    """The clock and the input stream of the phrase that is being transcribed."""

    def __init__(self, prompt: Prompt, gaze: GazeInput) -> None:
        self.prompt, self._clock = prompt, gaze.monitor
        self.interrupted = False
        self._start_ms = self._clock.t_ms
        self._counted_ms = self._changed_ms = self._stopped_ms = 0.0
        self._running_from_ms: float | None = None
        self._selections: list[Selection] = []
        self._traces = self._first_guesses = self._wrong_words = 0

    @property
    def ms(self) -> float:
        """Spent at the keyboard so far."""
        since_ms = self._running_from_ms
        return self._counted_ms + (0 if since_ms is None else self._clock.elapsed_ms - since_ms)

    def run_clock(self) -> None:
        self.interrupted |= self._running_from_ms is None and self._was_away()
        self._counted_ms, self._running_from_ms = self.ms, self._clock.elapsed_ms

    def stop_clock(self) -> None:
        self._counted_ms, self._running_from_ms = self.ms, None
        self._stopped_ms = self._clock.elapsed_ms

    def note_selection(self, verb: str, erased: int, has_changed_text: bool) -> None:
        self._selections.append(Selection(self.ms, str(verb), erased))
        if has_changed_text:
            self._changed_ms = self.ms

    def note_cancelled(self, traces: int) -> None:
        self._traces += traces

    def note_word(self, word: str) -> None:
        self._wrong_words += word not in WORD.findall(self.prompt.text)

    def note_traces(self, traced: int, first_guesses: int) -> None:
        """It follows the words themselves. A first guess that is not in the phrase was wrong."""
        self._traces += traced
        self._first_guesses += max(0, first_guesses - self._wrong_words)
        self._wrong_words = 0

    def result(self, transcribed: str) -> Transcription:
        """What was chosen after the last change of the text is not counted."""
        return Transcription(
            self.prompt,
            transcribed,
            self._start_ms,
            self._clock.t_ms,
            round(self._changed_ms / 1000, 3),
            tuple(choice for choice in self._selections if choice.ms <= self._changed_ms),
            self._traces,
            self._first_guesses,
            interrupted=self.interrupted,
        )

    def _was_away(self) -> bool:
        return self._counted_ms > 0 and self._clock.elapsed_ms > self._stopped_ms


class StudyProgress:
    """Owns the schedule and the results. Meanwhile it keeps typing out of the day's tally."""

    def __init__(self, gaze: GazeInput, emit: Emit) -> None:
        self._gaze, self._emit = gaze, emit
        self.is_running = False
        self._reset(Schedule(()))

    @property
    def prompt(self) -> Prompt | None:
        """The phrase that is next, or under way. None at the end, or after Stop."""
        spent_s, limit_s = Counter[str](), self.schedule.method_limit_s
        for result in self.results:
            spent_s[result.prompt.method] += round(result.seconds)
        tried = {result.prompt.method for result in self.results if result.prompt.block}
        last = self.results[-1].prompt.trial if self.results else 0
        due = (
            prompt
            for prompt in self.schedule.prompts
            if prompt.trial > last
            and not (prompt.method in tried and 0 < limit_s <= spent_s[prompt.method])
        )
        return None if self.is_stopped else next(due, None)

    @property
    def dwell_ms(self) -> int:
        prompt = self.prompt
        assert prompt
        return prompt.dwell_ms or self._dwells_ms[prompt.method]

    @property
    def own_adaptation(self) -> Adaptation:
        """The self-calibration without what the study has taught, while that still applies."""
        is_same = self.is_running and self._gaze.calibration is self._calibration
        return self._adaptation if is_same else self._gaze.self_calibration.adaptation

    def begin(self, schedule: Schedule) -> None:
        self._reset(schedule)
        self.is_running = True

    def end(self) -> None:
        self._gaze.self_calibration.restart(self.own_adaptation)
        self.is_running, self.phrase = False, None

    def set_dwell(self, dwell_ms: int) -> None:
        prompt = self.prompt
        assert prompt
        self._dwells_ms[prompt.method] = dwell_ms

    def set_stopped(self, is_stopped: bool) -> None:
        """The phrase under way is dropped, and comes again if they carry on."""
        self.is_stopped, self.phrase = is_stopped, None

    def start_phrase(self) -> None:
        prompt = self.prompt
        assert prompt
        self.phrase = PhraseLog(prompt, self._gaze)

    def finish_phrase(self, transcribed: str, language: str, space_bar: Box | None) -> None:
        assert self.phrase
        result, sitting = self.phrase.result(transcribed), self.schedule.sitting
        result = replace(
            result, dwell_ms=self.dwell_ms, sitting=sitting, language=language, space_bar=space_bar
        )
        self.results.append(result)
        self.phrase = None
        self._emit(Note(result.end_ms, NOTE, msgspec.to_builtins(result)))

    def emit(self, effect: Effect) -> None:
        """All of the session's effects pass through here."""
        if self.phrase and isinstance(effect, Word):
            self.phrase.note_word(effect.word)
        if not (self.is_running and isinstance(effect, Count)):
            self._emit(effect)
        elif self.phrase:
            self.phrase.note_traces(effect.tally.traced, effect.tally.first_guess)

    def _reset(self, schedule: Schedule) -> None:
        self.schedule, self.is_stopped = schedule, False
        self.results: list[Transcription] = []
        self.phrase: PhraseLog | None = None
        self._dwells_ms = dict(schedule.dwells_ms)
        self._calibration = self._gaze.calibration
        self._adaptation = self._gaze.self_calibration.adaptation
