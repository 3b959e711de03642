"""A researcher's own baselines, scored on the same folds and counts of fixations as ours."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from ....models.hmm.topology import Array
from ....stimuli import arguments
from ....stimuli.errors import YarbusError
from ....stimuli.study import Study, Viewing
from .features import Features


def check_baseline(name: object, baseline: object, taken: Collection[str]) -> None:
    if arguments.of_type(name, str, "A baseline's name") in taken:
        raise YarbusError(f"{name} is already a method. Give your baseline another name.")
    if isinstance(baseline, type) or not (callable(baseline) or hasattr(baseline, "fit")):
        raise YarbusError(f"The baseline {name} must be a scikit-learn classifier, or a function.")


def own_chances(
    name: str,
    baseline: Any,
    known: Study,
    test: Sequence[Viewing],
    tasks: list[str],
    counts: Sequence[int],
) -> Array:
    """(trials, counts, tasks). The trials to test are given without their task."""
    if hasattr(baseline, "fit"):
        answers = _classified(baseline, known, test, counts)
    else:
        blind = [Viewing(t.participant, t.trial, t.stimulus, t.fixations) for t in test]
        answers = [baseline(list(known.trials), [t.first(n) for t in blind]) for n in counts]
    return np.stack([_table(name, rows, len(test), tasks) for rows in answers], axis=1)


def _classified(
    classifier: Any, known: Study, test: Sequence[Viewing], counts: Sequence[int]
) -> list[Any]:
    """For each count of fixations, the answers of a copy that was fitted to as many."""
    from sklearn.base import clone

    features, answers = Features.of_areas(known), []
    train, asked = (np.array([features.all(t, counts) for t in ts]) for ts in (known.trials, test))
    for at in range(len(counts)):
        fitted: Any = clone(classifier)
        fitted.fit(train[:, at], [trial.task for trial in known.trials])
        if hasattr(fitted, "predict_proba"):
            rows = fitted.predict_proba(asked[:, at])
            answers.append([dict(zip(fitted.classes_, row, strict=True)) for row in rows])
        else:
            answers.append(fitted.predict(asked[:, at]))
    return answers


def _table(name: str, answers: object, count: int, tasks: list[str]) -> Array:
    rows = arguments.listed(answers, f"What the baseline {name} returns")
    rows = [{row: 1} if isinstance(row, str) else row for row in rows]
    if len(rows) == count and all(isinstance(r, Mapping) and {*r} <= {*tasks} for r in rows):
        table = np.array([[arguments.number(r.get(t, 0), "A chance") for t in tasks] for r in rows])
        if np.isfinite(table).all() and table.min() >= 0 and table.sum(1).min() > 0:
            return table / table.sum(1, keepdims=True)
    raise YarbusError(
        f"For each trial to test, the baseline {name} must give a task, or a dict of probabilities "
        f"by task. The tasks are {', '.join(tasks):.200}."
    )
