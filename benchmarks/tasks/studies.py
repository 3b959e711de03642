"""Task inference on real pictures: python -m benchmarks.tasks.studies DATA taskvis|charts|coco"""

import csv
import gzip
import sys
from collections import Counter
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from yarbus import TaskInference
from yarbus.app.analysis.tasks.cross_validation import cross_validate
from yarbus.app.analysis.tasks.evaluation import MODELS, StudyEvaluation
from yarbus.app.studies.folders import load_study
from yarbus.stimuli.study import Study, Viewing


def taskvis(data: Path) -> None:
    """People held out."""
    study = load_study(data / "taskvis")
    unseen = evaluation_group(study)
    with_areas = replace(study, trials=[t for t in study.trials if t.stimulus in study.areas])
    untrained = cross_validate(with_areas, folds=2, models=["areas"])
    show(untrained, unseen)
    right = np.array([on_centres(study, trial) == trial.task for trial in untrained.study.trials])
    is_test = [trial.participant in unseen for trial in untrained.study.trials]
    print(f"TaskInference on centres {right.mean():.1%}, test {right[is_test].mean():.1%}\n")
    show(cross_validate(study, folds=6, models=["task", "scene"]), unseen)


def charts(data: Path) -> None:
    study = load_study(data / "taskvis")
    study = replace(study, trials=[t for t in study.trials if t.stimulus in study.areas])
    show(cross_validate(study, "pictures", folds=4), evaluation_group(study))


def coco(data: Path) -> None:
    """Pictures held out, and each trial cut before its first fixation on the target."""
    study, before, found = load_study(data / "cocosearch18"), Counter(), set()
    with gzip.open(data / "cocosearch18" / "fixations.csv.gz", "rt") as file:
        for row in csv.DictReader(file):
            key = row["participant"], row["trial"]
            if row["on_target"] == "1":
                found.add(key)
            before[key] += key not in found
    trials = [trial.first(before[trial.participant, trial.trial]) for trial in study.trials]
    show(cross_validate(replace(study, trials=trials), "pictures", folds=3))


def evaluation_group(study: Study) -> set[str]:
    """Every second participant. Choices of form are made on the rest, the development group."""
    return set(sorted({trial.participant for trial in study.trials})[1::2])


def on_centres(study: Study, trial: Viewing) -> str:
    areas = study.areas[trial.stimulus]
    tasks = {a.task: [at for at, b in enumerate(areas) if b.task == a.task] for a in areas}
    inference = TaskInference([(area.x, area.y) for area in areas], tasks)
    for fixation in trial.fixations:
        inference.update(fixation)
    posterior = inference.posterior()
    return max(posterior, key=posterior.__getitem__)


def show(result: StudyEvaluation, unseen: set[str] | None = None) -> None:
    print(result, f"\nafter {result.counts[:-1]} fixations, and all:")
    is_test = [trial.participant in (unseen or ()) for trial in result.study.trials]
    for method in result.chances:
        right = np.array([result.right(method, at) for at in range(len(result.counts))])
        print(f"{method:20}", (100 * right.mean(1)).round(1), end=" ")
        print(f"test {(100 * right[:, is_test].mean(1)).round(1)}" if unseen else "")
    groups = {"all": result, "test": only(result, is_test)} if unseen else {"all": result}
    for model in (name for name in result.chances if name in MODELS):
        for name, group in groups.items():
            errors = [group.calibration_error(model, at) for at in range(len(result.counts))]
            print(f"calibration error of {model}, {name}", np.round(errors, 3), flush=True)


def only(result: StudyEvaluation, kept: list[bool]) -> StudyEvaluation:
    study = replace(result.study, trials=list(compress(result.study.trials, kept)))
    return replace(result, study=study, chances={m: c[kept] for m, c in result.chances.items()})


if __name__ == "__main__":
    {"taskvis": taskvis, "charts": charts, "coco": coco}[sys.argv[2]](Path(sys.argv[1]))
