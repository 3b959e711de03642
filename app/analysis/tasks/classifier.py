"""Task inference as a scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from ....models.hmm.topology import Array
from ....models.tasks.movement import STRANGER
from ....models.tasks.pictures import adapted_trials, inferences
from ....models.tasks.task_model import TASK
from ....models.tasks.training import WHOLE
from ....stimuli import arguments
from ....stimuli.errors import YarbusError
from ....stimuli.study import Study, Viewing
from .api import train_study
from .cross_validation import posteriors


class TaskClassifier(ClassifierMixin, BaseEstimator):
    """Learns the tasks of a `study`'s trials, for `cross_val_score` and the like.

    `X` is some of `study.trials`, or a data frame that names them in columns `participant` and
    `trial`. The tasks are those of `y` alone. Prediction sees the `first` fixations of each trial,
    and will `adapt` to each person from their earlier rows of `X`.
    """

    def __init__(
        self, study: Study, model: str = TASK, first: int | None = None, adapt: bool = True
    ) -> None:
        self.study, self.model, self.first, self.adapt = study, model, first, adapt

    def __sklearn_clone__(self) -> Self:
        return type(self)(**self.get_params(deep=False))  # a deep copy of the study is slow

    def fit(self, X: Any, y: Any) -> Self:
        trials, given = self._trials(X), arguments.listed(y, "y")
        labels = np.asarray(given)
        if labels.shape != (len(trials),) or any(map(_is_missing, given)):
            raise YarbusError(f"y must give a task for each of the {len(trials)} trials.")
        named = [replace(t, task=str(label)) for t, label in zip(trials, labels, strict=True)]
        self.model_ = train_study(replace(self.study, trials=named), model=self.model)
        self.classes_ = np.unique(labels)
        return self

    def predict_proba(self, X: Any) -> Array:
        """(trials, tasks), in the order of `classes_`."""
        check_is_fitted(self)
        first = None if self.first is None else arguments.whole(self.first, "first")
        trials, on = [t.first(first) for t in self._trials(X)], inferences(self.study, self.model_)
        prepared = [(trial, STRANGER) for trial in trials]
        if arguments.flag(self.adapt, "adapt"):
            prepared = list(adapted_trials(trials, on))
        return posteriors(prepared, on, [str(label) for label in self.classes_], [WHOLE])[:, 0]

    def predict(self, X: Any) -> Any:
        leading = self.predict_proba(X).argmax(1)
        return self.classes_[leading]

    def _trials(self, X: Any) -> list[Viewing]:
        study = arguments.of_type(self.study, Study, "study")
        columns = X if isinstance(X, Mapping) else getattr(X, "columns", ())
        if {"participant", "trial"} <= set(columns):
            if len(X["participant"]) != len(X["trial"]):
                raise YarbusError("The columns participant and trial of X differ in length.")
            listed = {(trial.participant, trial.trial): trial for trial in study.trials}
            keys = list(zip(map(str, X["participant"]), map(str, X["trial"]), strict=True))
            if missing := next((key for key in keys if key not in listed), None):
                raise YarbusError(
                    "The study has no participant {} with a trial {}.".format(*missing)
                )
            return [listed[key] for key in keys]
        trials = arguments.listed(X, "X")
        if all(isinstance(trial, Viewing) for trial in trials):
            return trials
        raise YarbusError("X must be trials of the study, or a frame with participant and trial.")


def _is_missing(label: object) -> bool:
    return label is None or str(label) in ("", "nan", "<NA>")
