"""Writes a study folder, and what is inferred of it."""

from pathlib import Path

from ....drivers.files.study_folder import COLUMNS
from ....models.tasks.scene_model import SceneModel
from ....stimuli.study import Study
from ...formats.storage import replacing
from ...studies.folders import infer_trials
from ..tables import write_table


def export_study(folder: Path, study: Study) -> None:
    scale = study.px_per_deg or ""
    trials = ((t.participant, t.trial, t.stimulus, t.task, scale) for t in study.trials)
    write_table(folder / "trials.csv", (*COLUMNS["trials"], "task", "px_per_deg"), trials)
    fixations = (
        (
            trial.participant,
            trial.trial,
            fixation.x,
            fixation.y,
            fixation.duration_ms,
            fixation.start_ms,
        )
        for trial in study.trials
        for fixation in trial.fixations
    )
    write_table(folder / "fixations.csv", (*COLUMNS["fixations"], "start_ms"), fixations)
    if study.areas:
        areas = ((stimulus, *area) for stimulus, shown in study.areas.items() for area in shown)
        write_table(folder / "areas.csv", (*COLUMNS["areas"], "task"), areas)
    for path in study.pictures.values():
        with replacing(folder / "pictures" / path.name) as file:
            file.write(path.read_bytes())


def export_inferences(folder: Path, study: Study, model: SceneModel) -> None:
    rows = (
        (trial.participant, trial.trial, rank, *candidate)
        for trial, chances, _ in infer_trials(study, model)
        for rank, candidate in enumerate(chances.items(), start=1)
    )
    write_table(folder / "tasks.csv", ("participant", "trial", "rank", "task", "posterior"), rows)
