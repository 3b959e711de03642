"""A typing session's recording, played again: as it was, with other settings, or from scratch."""

from collections.abc import Callable, Iterator

from ....models.language.script import script_for
from ....stimuli.gaze import Sample, Tick
from ...formats.recording import Recording
from ...formats.recording.records import (
    Event,
    Record,
    Started,
    Word,
    text_after,
)
from ...typing.effects import Effect
from ...typing.session import Session
from ..loading import with_samples
from .decoding import decode_trace
from .recorded import LONGEST_LEAD_IN_MS, DecodingChoices, RecordedLanguage, RecordedSettings


def recorded_text(recording: Recording, listener: Callable[[Record], None]) -> str:
    """What was typed. It follows the recorded edits, so no later change can alter it."""
    text = ""
    for item in recording.records():
        text = text_after(text, item)
        listener(item)
    return text


def redecoded_text(
    recording: Recording, choices: DecodingChoices, listener: Callable[[Word], None]
) -> str:
    """The text, with each traced word that is still in it replaced by its new first guess."""
    settings, written, guesses = RecordedSettings(), RecordedLanguage(), dict[int, str]()
    for item, samples in with_samples(recording, choices.calibration, LONGEST_LEAD_IN_MS):
        written.follow(item)
        if recorded := settings.follow(item):
            word, vocabulary = recorded.under(choices), written.vocabulary
            record, lexicon = word.record, choices.lexicon or vocabulary.lexicon
            prior = None if choices.lexicon else vocabulary.prior_after(written.context(record))
            decoder = decode_trace(word.trace(samples), lexicon, word.model, word.adaptation, prior)
            posterior = decoder.posterior()
            top = posterior.top_typing(10) if "completed" in record.details else posterior.top(10)
            guesses[record.number] = top[0][0]
            listener(Word(record.start_ms, record.end_ms, top[0][0], tuple(top)))
    written.settle()
    text, script = written.text, script_for(written.language)
    for start, stop, number in reversed(written.spans):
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
