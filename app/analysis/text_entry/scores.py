"""The measures of each phrase, and their means for each person."""

import logging
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from ...formats.recording import Recording
from ...formats.text_entry import Prompt, Transcription
from ...studies.text_entry.sitting import transcriptions
from ...text import measures

_log = logging.getLogger(__name__)


class PhraseScore(NamedTuple):
    """A row of `text_entry.csv`. Error rates are fractions, and what was not measured is NaN."""

    participant: str
    method: str
    block: int
    presented: str
    transcribed: str
    seconds: float
    wpm: float
    uncorrected_error: float
    corrected_error: float
    total_error: float
    msd_error: float
    msd: int
    erased: int
    selections: int
    selections_per_character: float
    traces: int
    first_guesses: int
    dwell_ms: int
    sitting: int
    trial: int
    interrupted: bool
    language: str
    source: str


class Means(NamedTuple):
    """The measures of some phrases: their means, but for the first-guess rate, which is pooled."""

    wpm: float
    uncorrected_error: float
    corrected_error: float
    selections_per_character: float
    first_guess_rate: float


def score_recordings(recordings: Iterable[Recording]) -> Iterator[PhraseScore]:
    """Practice is left out."""
    earlier: dict[tuple[str, Prompt], Path] = {}
    for recording in recordings:
        header, repeated = recording.header, Counter[Path]()
        for result in transcriptions(recording):
            if result.prompt.block:
                person = header.participant or recording.path.stem
                first = earlier.setdefault((person, result.prompt), recording.path)
                # As when a stopped window carries on after the study was resumed in another.
                if first != recording.path:
                    repeated[first] += 1
                yield score_phrase(result, person, header.source)
        for other, count in repeated.items():
            told = "%d of the phrases in %s are also in %s, and count twice."
            _log.warning(told, count, recording.path, other)


def score_phrase(result: Transcription, participant: str, source: str) -> PhraseScore:
    presented, transcribed = result.prompt.text, result.transcribed
    erased, selections = sum(s.erased for s in result.selections), len(result.selections)
    errors = measures.error_rates(presented, transcribed, erased)
    return PhraseScore(
        participant,
        result.prompt.method,
        result.prompt.block,
        presented,
        transcribed,
        result.seconds,
        measures.words_per_minute(transcribed, result.seconds),
        errors.uncorrected,
        errors.corrected,
        errors.total,
        measures.msd_error_rate(presented, transcribed),
        measures.minimum_string_distance(presented, transcribed),
        erased,
        selections,
        selections / len(transcribed) if transcribed else math.nan,
        result.traces,
        result.first_guesses,
        result.dwell_ms,
        result.sitting,
        result.prompt.trial,
        result.interrupted,
        result.language,
        source,
    )


def mean(values: Iterable[float]) -> float:
    """Of those that were measured."""
    measured = [value for value in values if not math.isnan(value)]
    return fmean(measured) if measured else math.nan


def means_of(scores: Sequence[PhraseScore]) -> Means:
    traces = sum(score.traces for score in scores)
    first_guess_rate = sum(score.first_guesses for score in scores) / traces if traces else math.nan
    averaged = (mean(getattr(score, name) for score in scores) for name in Means._fields[:-1])
    return Means._make((*averaged, first_guess_rate))


def by_person(scores: Iterable[PhraseScore]) -> dict[str, Means]:
    people: dict[str, list[PhraseScore]] = {}
    for score in scores:
        people.setdefault(score.participant, []).append(score)
    return {person: means_of(own) for person, own in people.items()}
