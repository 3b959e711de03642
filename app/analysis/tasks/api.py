"""Studies from Python: what the commands `infer`, `train` and `evaluate` do."""

import functools
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ....models.tasks.scene_model import SCENE, SceneModel
from ....models.tasks.switching import USUAL_SPAN_S, check_span
from ....models.tasks.task_training import TRAINERS
from ....models.tasks.training import WHOLE
from ....stimuli import arguments
from ....stimuli.errors import YarbusError
from ....stimuli.study import Study
from ...formats.folders import new_folder
from ...formats.model_files import is_model_file, load_scene_model, save_model
from ...studies.folders import infer_trials, load_study
from .cross_validation import cross_validate
from .evaluation import StudyEvaluation
from .features import Features
from .report import write_report

File = str | PathLike[str]


def infer_tasks(
    study: Study | File,
    model: SceneModel | File | None = None,
    first: int | None = None,
    adapt: bool = True,
    *,
    wide: bool = False,
    changing: bool = False,
    span_s: float = USUAL_SPAN_S,
) -> list[dict[str, Any]]:
    """A row for each trial, ready for a data frame. Without a `model`, from the areas alone.

    If `wide`, each task's probability is a column `p_TASK`. If the task is `changing`, about every
    `span_s`, the probabilities are those at the trial's end, and a row also has its `spans`.
    """
    first = None if first is None else arguments.whole(first, "first")
    wide, adapt = arguments.flag(wide, "wide"), arguments.flag(adapt, "adapt")
    span = check_span(span_s) if arguments.flag(changing, "changing") else None
    rows = []
    for trial, chances, spans in infer_trials(
        as_study(study), load_scene_model(model), first, adapt, span
    ):
        guess, probability = next(iter(chances.items()))
        row = {name: getattr(trial, name) for name in ("participant", "trial", "stimulus")}
        row |= {"guess": guess, "probability": probability}
        row |= {f"p_{t}": chances[t] for t in sorted(chances)} if wide else {"tasks": chances}
        rows.append(row if spans is None else row | {"spans": spans})
    return rows


def train_study(study: Study | File, out: File | None = None, model: str = SCENE) -> SceneModel:
    """The model `scene` or `task`, which is also written to `out` if that is given."""
    out = None if out is None else arguments.path(out, "out")
    if (name := arguments.of_type(model, str, "model").lower()) not in TRAINERS:
        raise YarbusError(f"The model to train is {' or '.join(TRAINERS)}, not {model!r:.80}.")
    if out and out.exists() and not is_model_file(out):
        raise YarbusError(f"{out} exists and is not a model, so it is left alone.")
    trained = TRAINERS[name](as_study(study))
    if out:
        save_model(out, trained)
    return trained


def evaluate_study(
    study: Study | File,
    hold_out: str = "people",
    folds: int = 5,
    first: int | None = None,
    seed: int = 0,
    out: File | None = None,
    *,
    models: str | Sequence[str] = (),
    baselines: Mapping[str, Any] | None = None,
    jobs: int = 1,
) -> StudyEvaluation:
    """Cross-validates the `models`, by default all, and the baselines, `jobs` folds at once.

    `out` is a new folder for the report. `baselines` are your own, by name: each a scikit-learn
    classifier for the columns of `trial_features`, or a function from the trials to train on and
    those to test, to a task or a dict of probabilities for each of the latter.
    """
    names = [models] if isinstance(models, str) else arguments.listed(models, "models")
    if (own := {} if baselines is None else arguments.by_name(baselines)) is None:
        raise YarbusError("baselines must give each classifier or function by a name.")
    run = functools.partial(
        cross_validate,
        hold_out=arguments.of_type(hold_out, str, "hold_out"),
        folds=arguments.whole(folds, "folds", 2),
        first=None if first is None else arguments.whole(first, "first", 1),
        seed=arguments.whole(seed, "seed"),
        models=[arguments.of_type(name, str, "A model").lower() for name in names],
        baselines=own,
        jobs=arguments.whole(jobs, "jobs", 1),
    )
    if out is None:
        return run(as_study(study))
    with new_folder(arguments.path(out, "out")) as folder:
        result = run(as_study(study))
        write_report(folder, result, Path(out).name)
    return result


def trial_features(study: Study | File, first: int | None = None) -> list[dict[str, Any]]:
    """A row for each trial that has fixations: its names, and measures of its `first` so many."""
    count, study = WHOLE if first is None else arguments.whole(first, "first", 1), as_study(study)
    features = Features.of_areas(study)
    return [
        {name: getattr(trial, name) for name in ("participant", "trial", "stimulus", "task")}
        | dict(zip(features.names, features.all(trial, [count])[0].tolist(), strict=True))
        for trial in study.trials
        if trial.fixations
    ]


def as_study(study: Study | File) -> Study:
    return study if isinstance(study, Study) else load_study(study)
