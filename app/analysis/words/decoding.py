"""Decodes trials one after another, as a live session would."""

import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ....drivers.files.word_list import read_word_list
from ....models.gaze.adaptation import Adaptation
from ....models.gaze.change_points import ChangePointDetector
from ....models.gaze.fixations import IvtSettings, detect_fixations
from ....models.gaze.scatter import ScatterMeter
from ....models.hmm.topology import Array
from ....models.language.language_model import LanguageModel
from ....models.language.lexicon import Lexicon
from ....models.words.decoder import Decoder
from ....models.words.model import Model
from ....models.words.posterior import Posterior
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Fixation
from ....stimuli.trial import Trial

ASSUMED_PX_PER_DEG = 40.0
_log = logging.getLogger(__name__)


class TrialFixations(NamedTuple):
    """A trial, with its gaze reduced to fixations."""

    trial: Trial
    fixations: list[Fixation]
    px_per_deg: float


class Participants:
    """What each participant's trials so far have shown of them and of their tracker."""

    def __init__(self, model: Model, keep_fixations: bool = False) -> None:
        """Unless `keep_fixations`, those of a poor tracker are detected again, without I-VT."""
        self.learned: dict[str, Adaptation] = {}
        self._meters: dict[str, ScatterMeter] = {}
        self._model, self._keep_fixations = model, keep_fixations

    def next_trial(self, trace: TrialFixations) -> tuple[TrialFixations, Adaptation]:
        """The trace as it should be decoded, and the adaptation to decode it with."""
        trial, known = trace.trial, self.learned.get(trace.trial.participant, Adaptation())
        if not self._model.traits.by_keyboard:
            return trace, known
        meter = self._meters.setdefault(trial.participant, ScatterMeter(trace.px_per_deg))
        for sample in trial.samples:
            meter.note(sample)
        meter.measure()
        if meter.is_poor and not self._keep_fixations:
            detector = ChangePointDetector(trace.px_per_deg, meter)
            trace = trace._replace(fixations=list(detector.read(trial.samples)))
        return trace, known.for_tracker(meter)


def load_lexicon(path: Path | None, language: str = "en", uniform: bool = False) -> Lexicon:
    """The words of a file, or else the language's commonest."""
    if path is None:
        lexicon = Lexicon.for_language(language)
    else:
        words, counts = read_word_list(path)
        try:
            lexicon = Lexicon(words, counts, language, path.name)
        except YarbusError as error:
            raise YarbusError(f"{path}: {error}") from None
    return lexicon.uniform() if uniform else lexicon


def traces_of(
    trials: Iterable[Trial], ivt: IvtSettings, px_per_deg: float | None = None
) -> Iterator[TrialFixations]:
    warned = False
    for trial in trials:
        scale = px_per_deg or trial.px_per_deg
        if not (scale or warned):
            warned = True
            _log.warning(
                "Assuming %g pixels a degree. Set it with --px-per-deg.", ASSUMED_PX_PER_DEG
            )
        scale = scale or ASSUMED_PX_PER_DEG
        yield TrialFixations(trial, list(detect_fixations(trial.samples, scale, ivt)), scale)


def decode_trace(
    trace: TrialFixations,
    lexicon: Lexicon,
    model: Model,
    adaptation: Adaptation | None = None,
    prior: Array | None = None,
    *,
    adapt: bool | None = None,
    watch: Callable[[Posterior], None] | None = None,
) -> Decoder:
    """A decoder that has been given one word as it is live. `watch` sees each step's posterior."""
    trial = trace.trial
    decoder = Decoder(
        lexicon, trial.keyboard, trace.px_per_deg, model, adapt=adapt, adaptation=adaptation
    )
    if prior is not None:
        decoder.set_prior(prior)
    for fixation in trace.fixations:
        decoder.update(fixation, trial.samples)
        if watch:
            watch(decoder.posterior())
    return decoder


def decode_traces(
    traces: Iterable[TrialFixations],
    lexicon: Lexicon,
    model: Model,
    adapt: bool | None = None,
    warn: bool = False,
    language_model: LanguageModel | None = None,
    keep_fixations: bool = False,
) -> Iterator[tuple[TrialFixations, Posterior]]:
    """Each participant's self-calibration carries from one of their trials to the next.

    With a `language_model`, each word's prior follows from its trial's `context` and `partner`.
    """
    participants = Participants(model, keep_fixations)
    for given in traces:
        trace, known = participants.next_trial(given)
        trial = trace.trial
        prior = language_model.prior(*_said_before(trial)) if language_model else None
        decoder = decode_trace(trace, lexicon, model, known, prior, adapt=adapt)
        if warn and (left_out := decoder.untypeable):
            warn = False
            _log.warning(
                "%d of the words are left out, since the layout %s cannot type them (such as %s).",
                len(left_out),
                trial.keyboard.name,
                ", ".join(left_out[:3]),
            )
        posterior = decoder.posterior()
        participants.learned[trial.participant] = decoder.learned()
        yield trace, posterior


def _said_before(trial: Trial) -> tuple[str, str]:
    if "context" not in trial.details:
        raise YarbusError(
            f"Trial {trial.trial} of {trial.participant} has no context. "
            "Give trials.csv a column context, with the text before each word."
        )
    return trial.details["context"], trial.details.get("partner", "")
