"""Rebuilds from a recording what the live decoder was given: each word's gaze, and its prior.

`replay` and the player both decode again through this, so that with unchanged settings they give
the posterior that was recorded.
"""

import bisect
import contextlib
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

from ....models.gaze.adaptation import Adaptation
from ....models.gaze.calibration import Calibration
from ....models.gaze.change_points import ChangePointDetector
from ....models.gaze.fixations import FixationDetector, IvtSettings
from ....models.gaze.scatter import ScatterMeter
from ....models.language.lexicon import Lexicon
from ....models.language.personal import Vocabulary
from ....models.language.prior import Context, NeuralPrediction
from ....models.words.model import Model
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Fixation, Sample, Tick
from ....stimuli.trial import Trial
from ....stimuli.view import Verb
from ...formats.recording import records
from ...formats.recording.records import Shown, Word
from ...formats.setup import Setup
from ...text import edits
from ...text.document import UNDO_DEPTH, Change
from ...typing.entry.trace import discounted
from ...typing.learning import Learner
from ...typing.state.prediction import CONTEXT, RECORDED_CONTEXT
from ..loading import recorded_context
from .decoding import TrialFixations

LONGEST_LEAD_IN_MS = 60_000.0
_LEAD_IN_MS = 10_000.0
"""The fixation detector's estimate of the noise remembers less than this."""


class DecodingChoices(NamedTuple):
    """What to decode a recording with. None keeps what was used at the time."""

    model: Model | None = None
    lexicon: Lexicon | None = None
    ivt: IvtSettings | None = None
    calibration: Calibration | None = None


class RecordedWord(NamedTuple):
    """A traced word, with the settings that the live session decoded it under."""

    record: Word
    shown: Shown
    model: Model
    ivt: IvtSettings
    adaptation: Adaptation | None
    is_pointer: bool
    lead_in_ms: float
    """Where detection must start, for the detector to be in its live state by the word."""

    def under(self, choices: DecodingChoices) -> "RecordedWord":
        """Another model brings its own detector, and another calibration voids the adaptation."""
        return self._replace(
            model=choices.model or self.model,
            ivt=choices.ivt or (choices.model.usual_ivt if choices.model else self.ivt),
            adaptation=self.adaptation.unlearned()
            if choices.calibration and self.adaptation
            else self.adaptation,
        )

    def trace(self, samples: Iterable[Sample]) -> TrialFixations:
        """Its fixations on the keys, and the samples on the way to each, from gaze in pixels."""
        word, shown = self.record, self.shown
        meter, errors = ScatterMeter(shown.px_per_deg), word.adaptation and word.adaptation.errors
        is_noisy = bool(errors and errors.is_noisy and self.model.traits.by_keyboard)
        detector = FixationDetector(shown.px_per_deg, self.ivt)
        if is_noisy:
            detector = ChangePointDetector(shown.px_per_deg, meter)
        gaze = [sample for sample in samples if self.lead_in_ms <= sample.t_ms <= word.end_ms]
        detected: list[Fixation] = []
        for sample in gaze:
            if is_noisy:
                meter.add(sample)
            detected += detector.update(sample if sample.usable else Tick(sample.t_ms))
        detected += detector.flush()
        is_letter = [f.end_ms > word.start_ms and shown.counts(f) for f in detected]
        letters = [discounted(f) for f, counts in zip(detected, is_letter, strict=True) if counts]
        # A pointer's path has no saccades to read.
        ends_ms, leads_to_letter = [f.end_ms for f in detected], [*is_letter, False]
        ways = [
            sample
            for sample in ([] if self.is_pointer else gaze)
            if sample.usable and leads_to_letter[bisect.bisect_left(ends_ms, sample.t_ms)]
        ]
        trial = Trial("", str(word.number), shown.keyboard, ways, word.word, shown.px_per_deg)
        return TrialFixations(trial, letters, shown.px_per_deg)


class RecordedSettings:
    """Follows a recording's keyboard, tracker and model, to say how each word was decoded."""

    def __init__(self) -> None:
        self._setup: Setup | None = None
        self._tracker: Setup | records.Connected | None = None
        self._shown: Shown | None = None
        self._adapts = True
        self._ends_ms: deque[float] = deque(maxlen=100)

    def follow(self, item: object) -> RecordedWord | None:
        """Returns `item` with its settings, if it is a word of a typing session."""
        match item:
            case records.Started():
                self._setup = self._tracker = item.setup
                self._adapts = item.setup.settings.self_calibrate
            case records.Connected():
                self._tracker = item
            case records.SettingsChanged():
                self._adapts = bool(item.settings.get("self_calibrate", self._adapts))
            case Shown():
                self._shown = item
            case Word() if self._setup and self._tracker and self._shown:
                # The detector averages a fast tracker's samples in blocks. A word ends where a
                # block does, so starting there gives the same blocks as it had live.
                earliest_ms = item.start_ms - LONGEST_LEAD_IN_MS
                ends_ms = [t for t in self._ends_ms if t <= item.start_ms - _LEAD_IN_MS]
                self._ends_ms.append(item.end_ms)
                return RecordedWord(
                    item,
                    self._shown,
                    self._setup.model,
                    self._tracker.ivt,
                    item.adaptation
                    if self._adapts
                    else item.adaptation and item.adaptation.unlearned(),
                    self._tracker.is_pointer,
                    max([earliest_ms, *ends_ms[-1:]]),
                )
        return None


class RecordedLanguage:
    """Follows a recording's edits, and learns and unlearns words as the live session did."""

    READS = (
        records.Started,
        records.Edited,
        records.Acted,
        records.Predicted,
        records.SettingsChanged,
        records.DictionaryEdited,
        Word,
    )
    """The kinds of record that `follow` takes notice of."""

    def __init__(self) -> None:
        self.text, self.spans = "", tuple[edits.Span, ...]()
        self.language = "en"
        self._learner: Learner | None = None
        self._prediction: NeuralPrediction | None = None
        self._edits: list[edits.Edit] = []
        self._changes: deque[Change] = deque(maxlen=2 * UNDO_DEPTH)

    @property
    def vocabulary(self) -> Vocabulary:
        assert self._learner, "A typing session's recording begins with Started."
        return self._learner.vocabulary

    def context(self, word: Word) -> Context:
        """What came before `word`. Its record has only the end of that, and the text the rest."""
        context = recorded_context(word.details, self.text)
        text, at = context.text, self.text.rfind(context.text)
        if len(text) >= RECORDED_CONTEXT and at >= 0:
            text = self.text[:at] + text
        return Context(text[-CONTEXT:], context.partner, self._prediction)

    def follow(self, item: object) -> None:
        match item:
            case records.Edited():
                self._edits.append(edits.Edit(item.start, item.stop, item.text, item.word))
                self._prediction = None
            case records.Acted():
                self.settle(item.action.verb)
            case records.Predicted():
                self._prediction = item.advice or self._prediction
            case records.Started():
                self.settle()
                setup = item.setup
                self.spans = self.spans if self.text == setup.draft.text else ()
                self.text, self.language = setup.draft.text, setup.settings.language
                self._learner = Learner(setup.words, self.language)
            case records.SettingsChanged():
                self._use_language(item.settings.get("language"))
            case Word():
                self._use_language(item.details.get("language"))
            case records.DictionaryEdited() if self._learner:
                self.settle()
                with contextlib.suppress(YarbusError):  # it was refused at the time too
                    self._learner.edit_by_hand(item)

    def settle(self, verb: str = "") -> None:
        """Apply the edits so far as one change. An action is recorded after those that it made."""
        made, self._edits = tuple(self._edits), []
        if not made:
            return
        text, spans, forgets = self.text, self.spans, True
        for edit in made:
            # Clearing the text, or opening another, does not mean that its words were wrong.
            is_whole = edit.start == 0 and edit.stop == len(text) > 0 and not edit.word
            forgets &= not is_whole or verb in (Verb.DELETE_WORD, Verb.UNDO)
            text, moved = edits.apply(text, spans, edit)
            spans = tuple(moved)
        if verb in (Verb.UNDO, Verb.REDO):
            undone = (
                c for c in reversed(self._changes) if (c.text, c.old_text) == (self.text, text)
            )
            if earlier := next(undone, None):
                spans, forgets = earlier.before, earlier.forgets
        self._changes.append(Change(made, forgets, self.spans, spans, text, self.text))
        self.text, self.spans = text, spans
        if self._learner:
            self._learner.follow(self._changes[-1])

    def _use_language(self, language: object) -> None:
        self.settle()
        if language and self._learner:
            self.language = str(language)
            self._learner.use_language(self.language)
