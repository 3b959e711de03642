"""Loads typing and counting trials, from a trial folder or from recordings."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ...drivers.files.trial_folder import read_trial_folder
from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import IvtSettings, detect_fixations
from ...models.language.prior import Context
from ...models.tasks.objects import TaskInference
from ...models.words.model import Model
from ...stimuli import arguments
from ...stimuli.display import Item
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import targets_by_task
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.trial import Trial
from ..formats.recording import Recording, is_recording
from ..formats.recording.records import Record, Searched, Shown, Word

_LONGEST_TRIAL_MS = 600_000
_MOST_SAMPLES = 1_200_000


class CountingTrial(NamedTuple):
    """A trial of the counting experiment."""

    participant: str
    trial: str
    task: str
    items: tuple[Item, ...]
    samples: list[Sample]
    px_per_deg: float
    details: Mapping[str, str]

    def fixations(self, ivt: IvtSettings) -> list[Fixation]:
        """Without the first, which is still on the mark."""
        return list(detect_fixations(self.samples, self.px_per_deg, ivt))[1:]

    def infer(self, model: Model, fixations: Sequence[Fixation]) -> str:
        inference = TaskInference(self.items, targets_by_task(self.items), model)
        for fixation in fixations:
            inference.update(fixation)
        posterior = inference.posterior()
        return max(posterior, key=posterior.__getitem__)


def recordings_in(path: Path) -> list[Recording]:
    """`path` itself, or those in it. None in a trial folder."""
    if not path.is_dir():
        if path.exists() and not is_recording(path):
            raise YarbusError(f"{path} is neither a Yarbus recording nor a trial folder.")
        return [Recording(path)]
    if any(file.name.lower().startswith("trials.") for file in path.iterdir()):
        return []
    return [Recording(file) for file in sorted(path.glob("*.jsonl")) if is_recording(file)]


def recorded_context(details: Mapping[str, str], text: str = "") -> Context:
    """What a word followed. `text` stands in where that was not recorded."""
    return Context(details.get("context", text), details.get("partner", ""))


def load_trials(path: str | PathLike[str]) -> list[Trial]:
    """Those of a trial folder, or the words of a recording or of a folder of recordings."""
    return list(iter_trials(arguments.path(path, "The trials")))


def iter_trials(path: Path) -> Iterator[Trial]:
    recordings = recordings_in(path)
    if not recordings:
        yield from read_trial_folder(path)
    for recording in recordings:
        yield from recorded_trials(recording)


def recorded_trials(recording: Recording) -> Iterator[Trial]:
    """One for each word, labelled with what was finally kept. An experiment's practice is not."""
    shown: Shown | None = None
    count, corrections = 0, recording.corrections()
    for item, samples in with_samples(recording):
        match item:
            case Shown():
                shown = item
            case Word() if shown and item.details.get("practice") != "1":
                count += 1
                counted = [s if shown.counts(s) else s._replace(valid=False) for s in samples]
                ids = (_participant(recording), item.details.get("trial", str(count)))
                details = {name: value for name, value in item.details.items() if name != "trial"}
                word = corrections.get(item.number, item.word)
                yield Trial(*ids, shown.keyboard, counted, word, shown.px_per_deg, details)


def recorded_searches(recording: Recording) -> Iterator[CountingTrial]:
    for item, samples in with_samples(recording):
        if isinstance(item, Searched) and item.details.get("practice") != "1":
            ids = (_participant(recording), item.details.get("trial", ""))
            yield CountingTrial(*ids, item.task, item.items, samples, item.px_per_deg, item.details)


def _participant(recording: Recording) -> str:
    return recording.header.participant or recording.path.stem


def with_samples(
    recording: Recording, calibration: Calibration | None = None, lead_in_ms: float = 0.0
) -> Iterator[tuple[Record, list[Sample]]]:
    """Every record; a word or a search comes with its samples, in screen pixels.

    They begin `lead_in_ms` before it does.
    """
    recent: deque[Sample] = deque(maxlen=_MOST_SAMPLES)
    for item in recording.on_screen(calibration):
        if isinstance(item, Sample):
            recent.append(item)
            while recent and not recent[0].t_ms >= item.t_ms - _LONGEST_TRIAL_MS:
                recent.popleft()
        elif isinstance(item, Word | Searched):
            start_ms = item.start_ms - lead_in_ms
            yield item, [sample for sample in recent if start_ms <= sample.t_ms <= item.end_ms]
            while recent and recent[0].t_ms <= item.end_ms - lead_in_ms:
                recent.popleft()
        elif not isinstance(item, tuple):
            yield item, []
