"""Writes gaze and words in forms that other programs read."""

import gzip
import hashlib
import itertools
import json
import logging
import re
import statistics
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from ... import __version__
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.screen import Box, Screen
from ...stimuli.trial import Trial
from ..formats.recording import Recording
from ..formats.recording.records import Note, Searched, Word
from ..formats.storage import replacing
from ..studies.pictures import viewed
from .tables import SAMPLE_COLUMNS, cell, sample_row, write_table

_RATE_SAMPLES = 2000
_EXPERIMENT_COLUMNS = {
    "trial_type": {
        "Description": "What happened",
        "Levels": {
            "trial": "The time in which gaze counted for a trial",
            "onset": "A display was asked for",
            "painted": "It was drawn",
            "key": "A key was pressed",
        },
    },
    "value": {"Description": "The display, the key, or the picture"},
    "trial": {"Description": "The trial's number. Practice counts up to 0"},
}
_log = logging.getLogger(__name__)


def export_words(path: Path, recording: Recording) -> None:
    """A row for each candidate of each word, as it was at the time."""
    columns = ("number", "start_ms", "end_ms", "written", "kept", "rank", "candidate", "posterior")
    rows = (
        (number, item.start_ms, item.end_ms, written, kept, rank, *candidate)
        for number, (item, written, kept) in enumerate(_words(recording), start=1)
        for rank, candidate in enumerate(sorted(item.top, key=lambda pair: -pair[1]), start=1)
    )
    write_table(path, columns, rows)


def export_events(path: Path, recording: Recording) -> None:
    """An experiment's onsets, key presses and checks."""
    notes = (item for item in recording if isinstance(item, Note))
    write_table(
        path, ("t_ms", "event", "details"), ((n.t_ms, n.name, json.dumps(n.details)) for n in notes)
    )


def _words(recording: Recording) -> Iterator[tuple[Word | Searched, str, str]]:
    """Each with what was written, and what was kept in the end."""
    corrections = recording.corrections()
    for item in recording.records():
        if isinstance(item, Word):
            yield item, item.word, corrections.get(item.number, item.word)
        elif isinstance(item, Searched):
            yield item, item.task, item.task


def export_trials(folder: Path, trials: Iterable[Trial]) -> None:
    listed: list[Mapping[str, object]] = []
    layouts: dict[tuple[tuple[str, Box], ...], str] = {}

    def sample_rows() -> Iterator[tuple[object, ...]]:
        for trial in trials:
            keys, name = tuple(trial.keyboard.keys.items()), trial.keyboard.name
            layout = layouts.setdefault(keys, f"{name}-{len(layouts) + 1}" if layouts else name)
            ids = {"participant": trial.participant, "trial": trial.trial}
            scale = {"px_per_deg": trial.px_per_deg or ""}
            listed.append(
                ids | {"word": trial.word, "layout": layout} | dict(trial.details) | scale
            )
            yield from ((*ids.values(), *sample_row(sample)) for sample in trial.samples)

    write_table(folder / "samples.csv", ("participant", "trial", *SAMPLE_COLUMNS), sample_rows())
    columns = list(
        dict.fromkeys(["participant", "trial", "layout", *(n for row in listed for n in row)])
    )
    write_table(
        folder / "trials.csv", columns, ([row.get(n, "") for n in columns] for row in listed)
    )
    rows = ((layout, letter, *box) for keys, layout in layouts.items() for letter, box in keys)
    write_table(folder / "layouts.csv", ("layout", "key", "x", "y", "width", "height"), rows)


def _subject(participant: str) -> str:
    """BIDS allows letters and digits only. A digest keeps apart names that would then be alike."""
    label = re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFKD", participant))
    if not participant.isascii() or (participant and not label):
        label += hashlib.sha256(participant.encode()).hexdigest()[:6]
    if label != participant:
        _log.warning("BIDS allows only letters and digits, so %s is sub-%s.", participant, label)
    return label or "01"


def _events(recording: Recording, is_experiment: bool) -> list[tuple[Any, ...]]:
    """Start, end and word; then an experiment's kind of event, its value and the trial."""
    events: list[tuple[Any, ...]] = [
        (item.start_ms, item.end_ms, kept, "trial", "", item.details.get("trial", ""))
        for item, _, kept in _words(recording)
    ]
    if not is_experiment:
        return events
    trial = ""
    for item in recording.records():
        if viewing := viewed(item):
            events.append(
                (
                    viewing.start_ms,
                    viewing.end_ms,
                    viewing.task,
                    "trial",
                    viewing.picture.file,
                    viewing.trial,
                )
            )
        elif isinstance(item, Note) and item.name in ("onset", "painted", "key"):
            trial = item.details.get("trial", trial)
            value = item.details.get("phase") or item.details.get("key", "")
            events.append((item.t_ms, item.t_ms, "", item.name, value, trial))
    return sorted(events, key=lambda event: event[0])


def export_bids(
    root: Path, samples: Iterable[Sample], screen: Screen, recording: Recording | None, eye: str
) -> None:
    """A BIDS data set of one run. Times are in seconds from the first sample."""
    samples = iter(samples)
    first = list(itertools.islice(samples, _RATE_SAMPLES))
    steps_ms = [b.t_ms - a.t_ms for a, b in itertools.pairwise(first) if b.t_ms > a.t_ms]
    if not steps_ms:
        raise YarbusError("There are too few samples to export.")
    header, zero_ms = recording and recording.header, first[0].t_ms
    subject = _subject(header.participant if header else "")
    task = re.sub("[^A-Za-z0-9]", "", header.task if header else "") or "gaze"
    is_experiment = bool(header and header.task != "typing")
    stem = root / f"sub-{subject}" / "beh" / f"sub-{subject}_task-{task}"

    def line(*values: object) -> bytes:
        return (
            "\t".join(re.sub(r"\s", " ", cell(value)) or "n/a" for value in values).encode() + b"\n"
        )

    def write_json(path: Path, content: object) -> None:
        with replacing(path) as file:
            file.write(json.dumps(content, indent=2).encode() + b"\n")

    physio = f"{stem}_recording-eye1_physio"
    with replacing(Path(f"{physio}.tsv.gz")) as file, gzip.GzipFile("", "wb", 6, file, 0) as packed:
        for sample in itertools.chain(first, samples):
            packed.write(
                line((sample.t_ms - zero_ms) / 1000, *(sample[1:3] if sample.usable else ("", "")))
            )
    usual_ms = statistics.median(steps_ms)
    sidecar = {
        "SamplingFrequency": round(
            1000 / statistics.fmean(s for s in steps_ms if s < 3 * usual_ms), 2
        ),
        "StartTime": 0,
        "Columns": ["timestamp", "x_coordinate", "y_coordinate"],
        "PhysioType": "eyetrack",
        "RecordedEye": eye,
        "SampleCoordinateSystem": "gaze-on-screen",
        "timestamp": {"Description": "Time since the first sample", "Units": "s"},
        "x_coordinate": {"Description": "Gaze from the screen's left edge", "Units": "pixel"},
        "y_coordinate": {"Description": "Gaze from the screen's top edge", "Units": "pixel"},
    }
    write_json(Path(f"{physio}.json"), sidecar)
    with replacing(Path(f"{stem}_events.tsv")) as file:
        columns = ["word", *(["trial_type", "value", "trial"] if is_experiment else [])]
        file.write(line("onset", "duration", *columns))
        for start_ms, end_ms, *cells in _events(recording, is_experiment) if recording else ():
            times = ((start_ms - zero_ms) / 1000, (end_ms - start_ms) / 1000)
            file.write(line(*times, *cells[: len(columns)]))
    width_m = screen.width_cm / 100
    presentation = {
        "ScreenDistance": screen.distance_cm / 100,
        "ScreenOrigin": ["top", "left"],
        "ScreenResolution": [screen.width_px, screen.height_px],
        "ScreenSize": [round(width_m, 4), round(width_m * screen.height_px / screen.width_px, 4)],
    }
    about = {"TaskName": task, "word": {"Description": "The word typed, or the kind counted"}}
    about |= _EXPERIMENT_COLUMNS if is_experiment else {}
    write_json(Path(f"{stem}_events.json"), about | {"StimulusPresentation": presentation})
    description = {"Name": "Gaze", "BIDSVersion": "1.11.0", "DatasetType": "raw"}
    made_by = {"GeneratedBy": [{"Name": "Yarbus", "Version": __version__}]}
    write_json(root / "dataset_description.json", description | made_by)
