"""Decodes trials that are whole sentences, one after another, as a live session would."""

from collections.abc import Iterable, Iterator

from ....drivers.files.trial_folder import space_bar
from ....models.gaze.adaptation import Adaptation
from ....models.language.language_model import LanguageModel
from ....models.language.lexicon import Lexicon
from ....models.sentences.decoder import SentenceDecoder
from ....models.sentences.readings import Reading
from ....models.words.model import Model
from ..loading import recorded_context
from .decoding import TrialFixations

_OPEN_WORDS = 12
"""Nobody is reading along, so a word can stay open to what follows it for longer."""


def decode_sentences(
    traces: Iterable[TrialFixations],
    lexicon: Lexicon,
    model: Model,
    language_model: LanguageModel | None = None,
    adapt: bool | None = None,
) -> Iterator[tuple[TrialFixations, Reading]]:
    """Each participant's self-calibration carries from one of their trials to the next.

    A trial's `context` and `partner`, if it has them, are what was said before it.
    """
    language_model = language_model or LanguageModel(lexicon)
    learned: dict[str, Adaptation] = {}
    for trace in traces:
        trial = trace.trial
        decoder = SentenceDecoder(
            lexicon,
            trial.keyboard,
            trace.px_per_deg,
            model,
            language_model.vocabulary,
            learned.get(trial.participant),
            space_bar(trial),
            adapt=adapt,
            open_words=_OPEN_WORDS,
        )
        context = recorded_context(trial.details)
        decoder.start(context)
        for fixation in trace.fixations:
            decoder.update(fixation, trial.samples)
        if neural := language_model.neural:
            texts = [text for text, _ in decoder.n_best()]
            scores = neural.log_probabilities(context, texts, lexicon.language)
            decoder.rescore(dict(zip(texts, scores, strict=True)))
        learned[trial.participant] = decoder.learned()
        yield trace, decoder.best()
