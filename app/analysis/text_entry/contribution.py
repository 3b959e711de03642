"""A folder that a person may publish: gaze from presented phrases, and nothing else of theirs.

It is built from a list of what may go in, never by taking things out of a recording.
"""

import itertools
import json
import statistics
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ....drivers.live import source_types
from ....models.gaze.calibration import Calibration
from ....models.language.personal import WORD
from ....models.language.script import script_for
from ....stimuli.gaze import Sample, Tick
from ....stimuli.trial import Trial
from ....stimuli.view import Verb
from ...formats.recording import Recording
from ...formats.recording.records import Calibrated, Connected, Note, Shown, Word
from ...formats.text_entry import NOTE, Transcription
from ...studies.text_entry.sitting import transcriptions
from ...tracking.sources import SIMULATED, SourceChoice
from ..export import export_trials
from ..tables import text_file

LICENCES = ("CC0-1.0", "CC-BY-4.0")
_WITHOUT_RETRACING = (Verb.PICK, Verb.OPEN, Verb.BACK, Verb.SUBMIT)


class _PhraseGaze(NamedTuple):
    """What was recorded while one phrase was on the screen."""

    result: Transcription
    samples: list[Sample]
    words: list[tuple[Word, Shown]]
    source: str
    calibration: Calibration | None


class Contribution:
    """Trials of single words and of whole sentences, from people who are known only by a number."""

    def __init__(self, recordings: Iterable[Recording]) -> None:
        self.words: list[Trial] = []
        self.sentences: list[Trial] = []
        self._phrases: dict[str, None] = {}
        self._people: dict[str, str] = {}
        for recording in recordings:
            corrections = recording.corrections()
            for phrase in _phrases_in(recording):
                self._add(recording.header.participant, phrase, corrections)

    def describe(self) -> str:
        """All that is in it, for the person who is to consent."""
        trials = self.words + self.sentences
        seconds = sum(trial.samples[-1].t_ms for trial in trials) / 1000
        sources = ", ".join(sorted({trial.details["source"] for trial in trials}))
        if any(SourceChoice(s).is_pointer or s == SIMULATED for s in sources.split(", ")):
            sources += ", so not all of it is a person's gaze"
        phrases = "".join(f"\n    {phrase}" for phrase in self._phrases)
        return (
            f"- People: {len(self._people)}, known only as p1, p2 and so on. Source: {sources}.\n"
            f"- Gaze positions for {len(self.words)} words and {len(self.sentences)} whole "
            f"sentences: {seconds:.0f} seconds, with each trial's clock from 0.\n"
            "- Where the keys were, the language, and the tracker's rate, accuracy and data loss.\n"
            f"- Words of these phrases, which were presented to be copied:{phrases}\n\n"
            "It holds no name, date, path, picture, pupil size, private text or learned word.\n"
            "Eye movements may still identify a person, or show something of their health."
        )

    def write(self, folder: Path, licence: str) -> None:
        export_trials(folder, self.words)
        if self.sentences:
            export_trials(folder / "sentences", self.sentences)
        languages = sorted({trial.details["language"] for trial in self.words})
        about = {"format": "yarbus-contribution", "version": 1, "licence": licence}
        with text_file(folder / "contribution.json") as file:
            file.write(json.dumps(about) + "\n")
        with text_file(folder / "README.md") as file:
            file.write(
                f"# Gaze contributed through Yarbus\n\nLicence: {licence}. "
                f"Credit: Yarbus contributors.\n\n{self.describe()}\n\n"
                "`yarbus train` and `yarbus decode` read this folder, and "
                "`yarbus decode --sentences --suggest` reads `sentences/`.\n"
                f"Give `decode` the --language of the phrases: {', '.join(languages)}.\n"
                "Only traces that came to a word of the phrase are here, so accuracy on them is "
                "too high.\n"
            )

    def _add(self, person: str, phrase: _PhraseGaze, corrections: dict[int, str]) -> None:
        result, presented = phrase.result, phrase.result.prompt.text
        traces = [
            (word, shown, label)
            for word, shown in phrase.words
            if (label := corrections.get(word.number, word.word)) in WORD.findall(presented)
            and _between(phrase.samples, word.start_ms, word.end_ms)
        ]
        if not traces:
            return
        self._phrases[presented] = None
        person = self._people.setdefault(person, f"p{len(self._people) + 1}")
        details = _conditions(phrase)
        for word, shown, label in traces:
            context = script_for(result.language).lower(word.details.get("context", ""))
            own = {
                "context": context if presented.startswith(context) else "",
                "completed": str(int("completed" in word.details)),
            }
            samples = _between(phrase.samples, word.start_ms, word.end_ms)
            self.words.append(_trial(person, len(self.words), shown, samples, label, details | own))
        if _is_one_trace(phrase) and result.space_bar:
            (first, _shown), (_last, shown) = phrase.words[0], phrase.words[-1]
            samples = _between(
                phrase.samples, first.start_ms, result.start_ms + result.selections[0].ms
            )
            bar = {"space_bar": " ".join(map(str, result.space_bar))}
            if samples:
                count = len(self.sentences)
                self.sentences.append(
                    _trial(person, count, shown, samples, presented, details | bar)
                )


def _phrases_in(recording: Recording) -> Iterator[_PhraseGaze]:
    results = transcriptions(recording)
    result, source = next(results, None), recording.header.source
    samples, words, shown, calibration = list[Sample](), list[tuple[Word, Shown]](), None, None
    for item in recording.on_screen() if result else ():
        if result is None:
            return
        if isinstance(item, Sample | Tick) and item.t_ms <= result.start_ms:
            # A clock can start again, so private typing may have had the phrase's times.
            samples, words = [], []
        elif isinstance(item, Sample) and item.t_ms <= result.end_ms:
            samples.append(item)
        elif isinstance(item, Shown):
            shown = item
        elif isinstance(item, Calibrated):
            calibration = item.calibration
        elif isinstance(item, Connected):
            source = item.source
        elif isinstance(item, Word) and shown and item.start_ms >= result.start_ms:
            words.append((item, shown))
        elif isinstance(item, Note) and item.name == NOTE:
            # Meanwhile they may have looked at what is not the phrase's, such as a reply.
            if not result.interrupted:
                yield _PhraseGaze(result, samples, words, source, calibration)
            result, samples, words = next(results, None), [], []


def _conditions(phrase: _PhraseGaze) -> dict[str, str]:
    samples, calibration, result = phrase.samples, phrase.calibration, phrase.result
    steps_ms = [b.t_ms - a.t_ms for a, b in itertools.pairwise(samples) if b.t_ms > a.t_ms]
    quality = {
        "rate_hz": 1000 / statistics.median(steps_ms) if steps_ms else None,
        "data_loss": statistics.fmean(not sample.usable for sample in samples),
        "accuracy_deg": calibration and calibration.accuracy_deg,
        "precision_deg": calibration and calibration.precision_deg,
    }
    return {
        "method": result.prompt.method,
        "language": result.language,
        "source": phrase.source if phrase.source in (*source_types(), SIMULATED) else "other",
    } | {name: "" if value is None else f"{value:.2f}" for name, value in quality.items()}


def _is_one_trace(phrase: _PhraseGaze) -> bool:
    """The sentence was traced in one go, so all gaze before the first selection stands for it."""
    result = phrase.result
    if not result.selections or any(
        word.start_ms > result.start_ms + result.selections[0].ms for word, _shown in phrase.words
    ):
        return False  # they mended a word on the way, and then traced on
    verbs = [selection.verb for selection in result.selections]
    accepted = [s for s in result.selections if s.verb == Verb.PICK and not s.erased]
    # Any other word may be their own, and its gaze would spell it out.
    is_copied = WORD.findall(result.transcribed) == WORD.findall(result.prompt.text)
    return is_copied and set(verbs) <= {*_WITHOUT_RETRACING} and len(accepted) <= 1


def _between(samples: Sequence[Sample], start_ms: float, end_ms: float) -> list[Sample]:
    return [sample for sample in samples if start_ms <= sample.t_ms <= end_ms]


def _trial(
    person: str, count: int, shown: Shown, samples: list[Sample], text: str, details: dict[str, str]
) -> Trial:
    """A layout's name could be a person's, and a tracker's clock could tell the date."""
    keyboard = replace(shown.keyboard, name="random" if details["method"] == "random" else "fixed")
    timed = [
        Sample(round(s.t_ms - samples[0].t_ms, 3), s.x, s.y, s.valid and shown.counts(s))
        for s in samples
    ]
    return Trial(person, str(count + 1), keyboard, timed, text, shown.px_per_deg, details)
