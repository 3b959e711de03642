"""Trials, from a trial folder or from the words of a recording."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from ...drivers.files.trials import read_trial_folder
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.trial import Trial
from ..recording import Recording, is_recording
from ..recording.records import Corrected, Shown, Word

_LONGEST_WORD_MS = 600_000


def load_trials(path: str | PathLike[str]) -> list[Trial]:
    """Those of a trial folder, or the words of a recording."""
    path = Path(path)
    if path.is_file() and not is_recording(path):
        raise YarbusError(f"{path} is neither a Yarbus recording nor a trial folder.")
    return read_trial_folder(path) if path.is_dir() else list(recorded_trials(Recording(path)))


def recorded_trials(recording: Recording) -> Iterator[Trial]:
    """One for each word, labelled with what the person finally kept."""
    participant = recording.header.participant or recording.path.stem
    samples: deque[Sample] = deque()
    shown: Shown | None = None
    trial: Trial | None = None
    count = 0
    for item in recording.on_screen():
        match item:
            case Sample():
                samples.append(item)
                while samples and not samples[0].t_ms >= item.t_ms - _LONGEST_WORD_MS:
                    samples.popleft()
            case Shown():
                shown = item
            case Corrected() if trial:
                trial = replace(trial, word=item.word)
            case Word() if shown:
                if trial:
                    yield trial
                count += 1
                its = [
                    sample if shown.counts(sample) else sample._replace(valid=False)
                    for sample in samples
                    if item.start_ms <= sample.t_ms <= item.end_ms
                ]
                name = item.details.get("trial", str(count))
                trial = Trial(
                    participant, name, shown.keyboard, its, item.word, shown.px_per_deg, item.details
                )
                samples.clear()
    if trial:
        yield trial
