"""Cross-validates the models and the baselines on a study, with a process for each core."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ....models.hmm.topology import Array
from ....models.tasks.inference import normalised
from ....models.tasks.movement import SaccadeScale
from ....models.tasks.pictures import SceneInference, adapted_trials, aligned, inferences
from ....models.tasks.scene_model import AREAS, SCENE, UNTRAINED, SceneModel
from ....models.tasks.task_model import TASK
from ....models.tasks.task_training import train_task
from ....models.tasks.training import WHOLE, folds_of, train_scene
from ....stimuli.errors import YarbusError
from ....stimuli.study import Study, Viewing
from .baselines import BASELINES, PLAIN_DENSITY, Baselines
from .evaluation import MODELS, UNITS, StudyEvaluation
from .examples import InferredTrial, example, first_of_each
from .own_baselines import check_baseline, own_chances

_COUNTS = (1, 2, 3, 5, 10, 20, 40, 80)
_MOST_JOBS = 8
_FIXATIONS_WORTH_PROCESSES = 10_000


class _Scored(NamedTuple):
    chances: dict[str, Array]
    """By method: (trials, counts, tasks)."""
    examples: list[InferredTrial]


def cross_validate(
    study: Study,
    hold_out: str = "people",
    folds: int = 5,
    first: int | None = None,
    seed: int = 0,
    models: Sequence[str] = (),
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
    baselines: Mapping[str, Any] | None = None,
    jobs: int | None = 1,
) -> StudyEvaluation:
    """Training has whole trials; scoring sees only the `first` fixations of each.

    `jobs` folds run at once. With None, a large study takes a core for each.
    """
    if hold_out not in UNITS or folds < 2 or (first is not None and first < 1):
        raise YarbusError("Hold out people or pictures, in 2 folds or more, after 1 look or more.")
    trials = [trial for trial in study.trials if trial.task and trial.fixations]
    tasks = sorted({trial.task for trial in trials})
    if len(tasks) < 2:
        raise YarbusError("Scoring needs two tasks or more: a column task in trials.csv.")
    own = {(trial.participant, trial.task) for trial in trials}
    if hold_out == "pictures" and len(own) == len(dict(own)):
        raise YarbusError(
            "Each person had one task, so with pictures held out, telling the people apart would "
            "pass for telling the tasks apart. Hold people out."
        )
    splits = list(folds_of(trials, attrgetter(UNITS[hold_out]), folds, seed))
    if not splits:
        raise YarbusError(f"Holding {hold_out} out takes at least two of them.")
    for train, _ in splits:
        if lacking := set(tasks) - {trial.task for trial in train}:
            raise YarbusError(f"Too few {hold_out} had the task {min(lacking)} to hold any out.")
    models, baselines = _checked_models(models, study, tasks), baselines or {}
    for name, baseline in baselines.items():
        check_baseline(name, baseline, taken=(*MODELS, *BASELINES))
    longest = min(first or WHOLE, np.percentile([len(trial.fixations) for trial in trials], 90))
    counts = [*(count for count in _COUNTS if count < longest), first or WHOLE]
    pairs = [
        (replace(study, trials=train), [trial.first(first) for trial in test])
        for train, test in splits
    ]
    # A researcher's own code stays in their process, and goes first in case it fails.
    own = {
        name: np.concatenate([own_chances(name, baseline, *pair, tasks, counts) for pair in pairs])
        for name, baseline in baselines.items()
    }
    running = _in_parallel(pairs, jobs, models, tasks, counts)
    parts = [part for _, part in zip(progress(pairs), running, strict=True)]
    chances = {name: np.concatenate([p.chances[name] for p in parts]) for name in parts[0].chances}
    examples = [inferred for part in parts for inferred in part.examples]
    return StudyEvaluation(
        replace(study, trials=[trial for _, test in pairs for trial in test]),
        tasks,
        counts,
        chances | own,
        hold_out,
        len(pairs),
        seed,
        first_of_each([inferred.trial for inferred in examples], study, examples),
        [fold for fold, (_, test) in enumerate(pairs, start=1) for _ in test],
    )


def _checked_models(models: Sequence[str], study: Study, tasks: list[str]) -> list[str]:
    if unknown := [name for name in models if name not in MODELS]:
        raise YarbusError(f"{unknown[0]!r:.80} is not one of the models {', '.join(MODELS)}.")
    served = any(a.serves(t) for areas in study.areas.values() for a in areas for t in tasks)
    if not served and AREAS in models:
        raise YarbusError(f"The model {AREAS} needs areas that serve the tasks, in areas.csv.")
    return list(dict.fromkeys(models)) or [TASK, SCENE, *[AREAS] * served]


def _in_parallel(
    pairs: list[tuple[Study, list[Viewing]]], jobs: int | None, *shared: Any
) -> Iterable[Any]:
    from joblib import Parallel, cpu_count, delayed

    if jobs is None:
        fixations = sum(len(trial.fixations) for _, test in pairs for trial in test)
        jobs = min(cpu_count(), _MOST_JOBS) if fixations > _FIXATIONS_WORTH_PROCESSES else 1
    parallel = Parallel(min(jobs, len(pairs)), return_as="generator")
    return parallel(delayed(_score_fold)(*pair, *shared) for pair in pairs)


def _score_fold(
    known: Study, test: list[Viewing], models: list[str], tasks: list[str], counts: list[int]
) -> _Scored:
    fitted: dict[str, SceneModel] = {AREAS: UNTRAINED}
    if TASK in models:
        fitted |= {TASK: (model := train_task(known)), SCENE: model.scene}
    elif SCENE in models:
        fitted[SCENE] = train_scene(known)
    chances, odds, examples = {}, {}, []
    for name in models:
        on = inferences(known, fitted[name])
        adapted = list(adapted_trials(test, on))
        chances[name] = posteriors(adapted, on, tasks, counts)
        if name == models[0]:
            steady = [trial for trial, _ in adapted]
            chosen = first_of_each(steady, known, adapted)
            examples = [example(trial, on(trial.stimulus), person) for trial, person in chosen]
            # The baselines get its correction of offsets, or the lead would include that.
            rivals = Baselines(replace(known, trials=aligned(known.trials, on)), tasks)
            odds = rivals.log_odds(steady, counts)
    odds[PLAIN_DENSITY] = Baselines(known, tasks).density_odds(test, counts)
    return _Scored(chances | {name: normalised(table) for name, table in odds.items()}, examples)


def posteriors(
    trials: Sequence[tuple[Viewing, SaccadeScale]],
    on: Callable[[str], SceneInference],
    tasks: Sequence[str],
    counts: Sequence[int],
) -> Array:
    """(trials, counts, tasks)"""
    chances = np.full((len(trials), len(counts), len(tasks)), 1e-12)
    index = {task.casefold(): at for at, task in enumerate(tasks)}
    index |= {task: at for at, task in enumerate(tasks)}  # two may differ only in their capitals
    for row, (trial, person) in zip(chances, trials, strict=True):
        inference = on(trial.stimulus)
        course = inference.course(trial.fixations, counts, person)
        for task, column in zip(inference.tasks, course.T, strict=True):
            at = index.get(task, index.get(task.casefold()))
            if at is not None:  # areas may suggest tasks that nobody was set
                row[:, at] += column
    return chances / chances.sum(-1, keepdims=True)
