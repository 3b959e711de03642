"""A typing session's recording, played again: as it was, with other settings, or from scratch."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ....models.gaze.calibration import Calibration
from ....models.gaze.fixations import IvtSettings, detect_fixations
from ....models.language.lexicon import Lexicon
from ....models.language.personal import WORD, Vocabulary
from ....models.language.script import script_for
from ....models.words.decoder import Decoder
from ....models.words.model import Model
from ....stimuli.gaze import Sample, Tick
from ...formats.recording import Recording
from ...formats.recording.records import (
    Edited,
    Event,
    Record,
    SettingsChanged,
    Shown,
    Started,
    Word,
    text_after,
)
from ...text import edits
from ...typing.effects import Effect
from ...typing.session import Session
from ..loading import recorded_context, with_samples

_CONTEXT = 400


class Redecoding(NamedTuple):
    """What to decode with. None keeps what was used at the time."""

    model: Model | None = None
    ivt: IvtSettings | None = None
    calibration: Calibration | None = None


def recorded_text(recording: Recording, listener: Callable[[Record], None]) -> str:
    """What was typed. It follows the recorded edits, so no later change can alter it."""
    text = ""
    for item in recording.records():
        text = text_after(text, item)
        listener(item)
    return text


def redecoded_text(recording: Recording, how: Redecoding, listener: Callable[[Word], None]) -> str:
    """The text, with each traced word that is still in it replaced by its new first guess."""
    text, spans, guesses, language = "", list[edits.Span](), dict[int, str](), "en"
    started = shown = vocabulary = None
    for item, samples in with_samples(recording, how.calibration):
        match item:
            case Started():
                spans = spans if text == item.setup.draft.text else []
                started, text, language = item, item.setup.draft.text, item.setup.settings.language
                vocabulary = Vocabulary(Lexicon.for_language(language), item.setup.words)
            case SettingsChanged() if item.settings.get("language"):
                language = str(item.settings["language"])
            case Shown():
                shown = item
            case Edited():
                edit = edits.Edit(item.start, item.stop, item.text, item.word)
                if vocabulary and item.word and WORD.fullmatch(written := item.text.strip()):
                    word = script_for(language).lower(written)
                    if word not in vocabulary.lexicon.index:
                        vocabulary.add(written)
                    vocabulary.learn(word, text[: item.start][-_CONTEXT:])
                text, spans = edits.apply(text, spans, edit)
            case Word() if started and shown and vocabulary:
                setup, details = started.setup, item.details
                language = details.get("language", language)
                if language != vocabulary.lexicon.language:
                    vocabulary = Vocabulary(Lexicon.for_language(language), vocabulary.personal)
                model = how.model or setup.model
                ivt = how.ivt or (model.usual_ivt if how.model else setup.ivt)
                known = None if how.calibration else item.adaptation
                decoder = Decoder(
                    vocabulary.lexicon, shown.keyboard, shown.px_per_deg, model, adaptation=known
                )
                decoder.set_prior(vocabulary.prior_after(recorded_context(details, text)))
                for fixation in filter(
                    shown.counts, detect_fixations(samples, shown.px_per_deg, ivt)
                ):
                    decoder.update(fixation)
                posterior = decoder.posterior()
                top = posterior.top_typing(10) if "completed" in item.details else posterior.top(10)
                guesses[item.number] = top[0][0]
                listener(Word(item.start_ms, item.end_ms, top[0][0], tuple(top)))
    script = script_for(language)
    for start, stop, number in reversed(spans):
        old = text[start:stop]
        if number in guesses and guesses[number] != script.lower(old):
            new = script.capitalise(guesses[number]) if old[:1].isupper() else guesses[number]
            text = text[:start] + new + text[stop:]
    return text


def rerun(recording: Recording) -> Iterator[tuple[Session, list[Effect]]]:
    """Today's session, given the recorded gaze and events: after each, what it does."""
    session = None
    for item in recording:
        if isinstance(item, Started):
            session = Session(item.setup)
            yield session, session.begin_recording()
        elif session and isinstance(item, Sample | Tick | Event):
            yield session, session.handle(item)
