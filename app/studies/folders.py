"""Loads a study from a folder, recordings or data frames, and infers each trial's task."""

import csv
import io
import logging
import statistics
from collections.abc import Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...drivers.files.study_folder import (
    COLUMNS,
    Detect,
    is_study_folder,
    read_study_folder,
    study_of,
)
from ...drivers.files.table import Table, find_heading
from ...drivers.files.trial_folder import find_table
from ...models.gaze.fixations import ADAPTIVE, IvtSettings, detect_fixations
from ...models.tasks.movement import STRANGER
from ...models.tasks.pictures import adapted_trials, inferences
from ...models.tasks.scene_model import SceneModel
from ...models.tasks.switching import Span
from ...models.tasks.training import WHOLE
from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.screen import check_scale
from ...stimuli.study import USUAL_PX_PER_DEG, Study, Viewing
from ..formats.recording import Recording, is_recording
from .design import PICTURES
from .pictures import recorded_tasks, recorded_viewings

_log = logging.getLogger(__name__)
_CHECKED_TRIALS, _LEAST_NEAR = 200, 0.3


def is_study(path: Path) -> bool:
    return is_study_folder(path) or bool(_recordings(path))


def _recordings(path: Path) -> list[Recording]:
    """Those of design files, unless `path` has tables."""
    if path.is_dir() and find_table(path, "trials"):
        return []
    files = sorted(path.glob("*.jsonl")) if path.is_dir() else [path] * path.is_file()
    recordings = (Recording(file) for file in files if is_recording(file))
    return [
        recording for recording in recordings if recording.header.task == f"experiment-{PICTURES}"
    ]


def _recorded_study(recordings: list[Recording], px_per_deg: float | None, detect: Detect) -> Study:
    trials, areas, pictures, scales = [], {}, {}, []
    for recording in recordings:
        for viewing, samples in recorded_viewings(recording):
            scales.append(px_per_deg or recording.header.screen.px_per_deg / viewing.zoom)
            person, name = recording.header.participant, Path(viewing.picture.file).stem
            trials.append(
                Viewing(person, str(viewing.trial), name, detect(samples, scales[-1]), viewing.task)
            )
            areas |= {name: viewing.picture.areas} if viewing.picture.areas else {}
            pictures |= {name: path} if (path := viewing.path(recording)).is_file() else {}
    if not trials:
        raise YarbusError(f"{recordings[0].path} holds no finished trials.")
    tasks = dict.fromkeys(task for recording in recordings for task in recorded_tasks(recording))
    return Study(trials, areas, pictures, statistics.median(scales), list(tasks))


def load_study(
    source: Any,
    px_per_deg: float | None = None,
    *,
    fixations: Any = None,
    samples: Any = None,
    areas: Any = None,
    ivt: IvtSettings | None = None,
) -> Study:
    """`source` is a study folder, or a data frame of trials with the others given by name.

    A frame is anything that gives columns by name: pandas, Polars, or a dict of lists.
    """
    if px_per_deg is not None:
        px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))

    def detect(gaze: Sequence[Sample], scale: float | None) -> list[Fixation]:
        return list(detect_fixations(gaze, scale or USUAL_PX_PER_DEG, ivt or ADAPTIVE))

    frames = {"trials": source, "fixations": fixations, "samples": samples, "areas": areas}
    frames = {name: frame for name, frame in frames.items() if frame is not None}
    if isinstance(source, str | PathLike):
        if len(frames) > 1:
            raise YarbusError("Give a study's folder or its data frames, not both.")
        if recordings := _recordings(Path(source)):
            return _recorded_study(recordings, px_per_deg, detect)
        return _checked(read_study_folder(Path(source), px_per_deg, detect))
    if "trials" not in frames or not frames.keys() & {"fixations", "samples"}:
        raise YarbusError("A study needs a folder, or a frame of trials with fixations or samples.")
    tables = {name: _table(name, frame) for name, frame in frames.items()}
    return _checked(study_of(tables, px_per_deg, detect))


def _checked(study: Study) -> Study:
    """Screen pixels in place of the picture's would otherwise give sure, wrong answers."""
    near, margin_px = list[bool](), 3 * (study.px_per_deg or USUAL_PX_PER_DEG)
    for trial in study.trials[:: 1 + len(study.trials) // _CHECKED_TRIALS]:
        if boxes := [area.box.grown(margin_px) for area in study.areas.get(trial.stimulus, ())]:
            near += (any(b.contains(f.x, f.y) for b in boxes) for f in trial.fixations[:50])
    if near and statistics.fmean(near) < _LEAST_NEAR:
        _log.warning(
            "Only %.0f%% of fixations are near an area. Are both in the picture's pixels, "
            "with the same origin?",
            100 * statistics.fmean(near),
        )
    return study


def _table(name: str, frame: Any) -> Table:
    """By way of CSV, so that a frame is read by just the rules of a file."""
    text, origin = io.StringIO(), Path(f"the frame of {name}")
    try:
        headings = list(getattr(frame, "columns", frame))
        columns = ([_cell(value) for value in frame[heading]] for heading in headings)
        csv.writer(text, lineterminator="\n").writerows([headings, *zip(*columns, strict=True)])
    except (TypeError, KeyError, IndexError, ValueError):
        raise YarbusError(f"The {name} must be a data frame, or a dict of equal lists.") from None
    if heading := find_heading(text.getvalue(), origin, set(COLUMNS[name]).issubset):
        return Table(text.getvalue(), origin, heading)
    raise YarbusError(f"The {name} need the columns {', '.join(COLUMNS[name])}.")


def _cell(value: object) -> str:
    return "" if str(value) in ("None", "nan", "<NA>", "NaT") else str(value)


class Inferred(NamedTuple):
    """A trial with its tasks, likeliest first. If the task may change, those at its end."""

    trial: Viewing
    chances: dict[str, float]
    spans: list[Span] | None
    """If the task may change."""


def infer_trials(
    study: Study,
    model: SceneModel,
    first: int | None = None,
    adapt: bool = True,
    span_s: float | None = None,
) -> Iterator[Inferred]:
    """No fixation after the `first` is looked at. With `span_s`, the task may change."""
    on, trials = inferences(study, model, span_s), [trial.first(first) for trial in study.trials]
    if model.px_per_deg and study.px_per_deg not in (None, model.px_per_deg):
        _log.warning(
            "For places, the model keeps the %g px a degree of its training.", model.px_per_deg
        )
    if not model.tasks and (bare := sum(trial.stimulus not in study.areas for trial in trials)):
        _log.warning("%d trials have no areas, so all their tasks are equally likely.", bare)
    prepared = adapted_trials(trials, on) if adapt else ((trial, STRANGER) for trial in trials)
    for trial, (adjusted, person) in zip(study.trials, prepared, strict=True):
        inference = on(adjusted.stimulus)
        chances = inference.course(adjusted.fixations, [WHOLE], person)[0].tolist()
        ranked = sorted(zip(inference.tasks, chances, strict=True), key=lambda pair: -pair[1])
        spans = inference.spans(adjusted.fixations, person) if span_s else None
        yield Inferred(trial, dict(ranked), spans)
