"""Studies from Python: what the commands `infer`, `train` and `evaluate` do."""

from os import PathLike
from pathlib import Path
from typing import Any

from ....models.tasks.scene_model import SceneModel
from ....models.tasks.training import train_scene
from ....stimuli import arguments
from ....stimuli.errors import YarbusError
from ....stimuli.study import Study
from ...formats.folders import new_folder
from ...formats.model_files import is_model_file, load_scene_model, save_model
from ...studies.folders import infer_trials, load_study
from .evaluation import StudyEvaluation, cross_validate
from .report import write_report

File = str | PathLike[str]


def infer_tasks(
    study: Study | File,
    model: SceneModel | File | None = None,
    first: int | None = None,
    adapt: bool = True,
) -> list[dict[str, Any]]:
    """A row for each trial, ready for a data frame. Without a `model`, from the areas alone."""
    first = None if first is None else arguments.whole(first, "first")
    rows = []
    for trial, chances in infer_trials(
        _study(study), load_scene_model(model), first, arguments.flag(adapt, "adapt")
    ):
        guess, probability = next(iter(chances.items()))
        ids = {name: getattr(trial, name) for name in ("participant", "trial", "stimulus")}
        rows.append(ids | {"guess": guess, "probability": probability, "tasks": chances})
    return rows


def train_study(study: Study | File, out: File | None = None) -> SceneModel:
    """The `scene` model, which is also written to `out` if that is given."""
    out = None if out is None else arguments.path(out, "out")
    if out and out.exists() and not is_model_file(out):
        raise YarbusError(f"{out} exists and is not a model, so it is left alone.")
    model = train_scene(_study(study))
    if out:
        save_model(out, model)
    return model


def evaluate_study(
    study: Study | File,
    hold_out: str = "people",
    folds: int = 5,
    first: int | None = None,
    seed: int = 0,
    out: File | None = None,
) -> StudyEvaluation:
    """Cross-validates the models and baselines. `out` is a new folder for the report."""
    hold_out, folds = (
        arguments.of_type(hold_out, str, "hold_out"),
        arguments.whole(folds, "folds", 2),
    )
    first, seed = (
        None if first is None else arguments.whole(first, "first", 1),
        arguments.whole(seed, "seed"),
    )
    if out is None:
        return cross_validate(_study(study), hold_out, folds, first, seed)
    with new_folder(arguments.path(out, "out")) as folder:
        result = cross_validate(_study(study), hold_out, folds, first, seed)
        write_report(folder, result, Path(out).name)
    return result


def _study(study: Study | File) -> Study:
    return study if isinstance(study, Study) else load_study(study)
