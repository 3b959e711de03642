"""Decodes trials that are whole sentences, one after another, as a live session would."""

from collections.abc import Iterable, Iterator

from ....drivers.files.trial_folder import space_bar
from ....models.gaze.fixations import ADAPTIVE, FixationDetector, IvtSettings
from ....models.language.language_model import LanguageModel
from ....models.language.lexicon import Lexicon
from ....models.sentences.decoder import SentenceDecoder
from ....models.sentences.readings import Reading
from ....models.words.model import Model
from ....stimuli.gaze import Fixation, Sample
from ...typing.entry.trace import has_changed
from ..loading import recorded_context
from .decoding import Participants, TrialFixations

_OPEN_WORDS = 12
"""Nobody is reading along, so a word can stay open to what follows it for longer."""


class LiveSentence:
    """Gives a decoder samples one at a time, and asks for its suggestion as the window would."""

    def __init__(
        self, decoder: SentenceDecoder, px_per_deg: float, ivt: IvtSettings = ADAPTIVE
    ) -> None:
        self._decoder, self._detector = decoder, FixationDetector(px_per_deg, ivt)
        self._samples: list[Sample] = []
        self._pending: Fixation | None = None

    def see(self, sample: Sample) -> str:
        """Returns the suggestion that is now on show."""
        self._samples.append(sample)
        for fixation in self._detector.update(sample):
            self._decoder.update(fixation, self._samples)
        current = self._detector.current
        if current and has_changed(self._pending, current, self._detector.px_per_deg):
            self._pending = current
            return self._decoder.suggestion(current, self._samples)
        return self._decoder.suggestion()

    def finish(self) -> None:
        for fixation in self._detector.flush():
            self._decoder.update(fixation, self._samples)


def decode_sentences(
    traces: Iterable[TrialFixations],
    lexicon: Lexicon,
    model: Model,
    language_model: LanguageModel | None = None,
    adapt: bool | None = None,
    suggest: IvtSettings | None = None,
    keep_fixations: bool = False,
) -> Iterator[tuple[TrialFixations, Reading]]:
    """Each participant's self-calibration carries from one of their trials to the next.

    A trial's `context` and `partner`, if it has them, are what was said before it.
    With `suggest`, the samples are played through a detector with those settings, so that each
    glance at the bar takes the suggestion that would have been on show.
    """
    language_model = language_model or LanguageModel(lexicon)
    participants = Participants(model, keep_fixations)
    for given in traces:
        trace, known = participants.next_trial(given)
        trial = trace.trial
        decoder = SentenceDecoder(
            lexicon,
            trial.keyboard,
            trace.px_per_deg,
            model,
            language_model.vocabulary,
            known,
            space_bar(trial),
            adapt=adapt,
            open_words=_OPEN_WORDS,
            suggest=suggest is not None,
        )
        context = recorded_context(trial.details)
        decoder.start(context)
        if suggest:
            live = LiveSentence(decoder, trace.px_per_deg, suggest)
            for sample in trial.samples:
                live.see(sample)
            live.finish()
        else:
            for fixation in trace.fixations:
                decoder.update(fixation, trial.samples)
        if neural := language_model.neural:
            texts = [text for text, _ in decoder.n_best()]
            scores = neural.log_probabilities(context, texts, lexicon.language)
            decoder.rescore(dict(zip(texts, scores, strict=True)))
        participants.learned[trial.participant] = decoder.learned()
        yield trace, decoder.best()
