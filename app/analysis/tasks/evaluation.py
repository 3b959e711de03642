"""Held-out posteriors, with their accuracy, intervals, calibration and a permutation test."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ....models.hmm.topology import Array
from ....models.tasks.scene_model import AREAS
from ....models.tasks.task_training import TRAINERS
from ....models.tasks.training import WHOLE
from ....stimuli.study import Study
from .examples import InferredTrial

MODELS = (*TRAINERS, AREAS)
UNITS = {"people": "participant", "pictures": "stimulus"}
RESAMPLES = 2000
_ONE_TRAINER = (
    " Each fold trained on one person, so the trained models could not learn what carries over"
    " to another. They may do much better with more people."
)
LEAST_UNITS = 4
"""With fewer people, a 95% bootstrap interval is merely the worst of them and the best."""
_BINS = 10


class Estimate(NamedTuple):
    """A percentage, with its 95% interval. That is NaN if there were too few people for one."""

    value: float
    low: float
    high: float


@dataclass(frozen=True, repr=False)
class StudyEvaluation:
    """Each method's posteriors on held-out trials, and the accuracy and statistics of those."""

    study: Study
    """The trials that were scored, in the order of `chances`."""
    tasks: list[str]
    counts: list[int]
    """Of fixations. The last is the whole trial, or as much of it as was allowed."""
    chances: dict[str, Array]
    """By method: (trials, counts, tasks)."""
    hold_out: str
    folds: int
    seed: int
    examples: list[InferredTrial]
    fold_of: Sequence[int] = ()
    """The fold in which each trial was held out, counted from 1."""

    @property
    def model(self) -> str:
        return next(iter(self.chances))

    @property
    def truth(self) -> Array:
        return np.array(
            [[trial.task == t for t in self.tasks] for trial in self.study.trials], float
        )

    @property
    def best_baseline(self) -> str:
        rivals = [name for name in self.chances if name not in MODELS]
        return max(rivals, key=lambda name: self.right(name).mean())

    @property
    def has_intervals(self) -> bool:
        return self._units(UNITS[self.hold_out]).max() + 1 >= LEAST_UNITS

    def interval(self, estimate: Estimate, sign: str = "") -> str:
        """In words, where the bootstrap has nothing to go by."""
        if math.isnan(estimate.low):
            return f"too few {self.hold_out}"
        if estimate.high - estimate.low < 1e-6:
            return "no variation"
        return f"{estimate.low:{sign}.1f} to {estimate.high:{sign}.1f}"

    def guesses(self, method: str, at: int = -1) -> Array:
        """(trials, tasks): 1 for the likeliest task. A tie shares it."""
        chances = self.chances[method][:, at]
        leading = chances >= chances.max(1, keepdims=True) - 1e-12
        return leading / leading.sum(1, keepdims=True)

    def right(self, method: str, at: int = -1) -> Array:
        return (self.guesses(method, at) * self.truth).sum(1)

    def estimate(self, scores: Array) -> Estimate:
        """By the bootstrap over people, and over pictures too where those are held out."""
        rng, people = np.random.default_rng(self.seed), self._units("participant")
        pictures = self._units("stimulus") * (self.hold_out == "pictures")
        sums, sizes = np.zeros((2, people.max() + 1, pictures.max() + 1))
        np.add.at(sums, (people, pictures), scores)
        np.add.at(sizes, (people, pictures), 1)
        rows, columns = (rng.multinomial(n, np.ones(n) / n, RESAMPLES) for n in sums.shape)
        total, size = (((rows @ table) * columns).sum(1) for table in (sums, sizes))
        means = total[size > 0] / size[size > 0]
        low, high = np.percentile(means, (2.5, 97.5)) if self.has_intervals else (np.nan, np.nan)
        return Estimate(100 * float(scores.mean()), 100 * float(low), 100 * float(high))

    def lead(self) -> Estimate:
        """Of the model over the best baseline, trial by trial."""
        return self.estimate(self.right(self.model) - self.right(self.best_baseline))

    def permutation_p(self) -> float:
        """How often the model's guesses do as well when each person's tasks are shuffled."""
        rng, people = np.random.default_rng(self.seed), self._units("participant")
        if np.bincount(people).max() == 1 or self._one_task_each(people):
            return self._between_people_p(people)
        order = np.argsort(people, kind="stable")
        guesses, truth = self.guesses(self.model)[order], self.truth.argmax(1)
        return _p(
            guesses, truth[order], lambda: truth[np.lexsort((rng.random(len(truth)), people))]
        )

    def reliability(self, method: str, at: int = -1) -> Array:
        """For each tenth of confidence that has trials: their number, confidence and accuracy."""
        sure, right = self.chances[method][:, at].max(1), self.right(method, at)
        bins = np.minimum(sure * _BINS, _BINS - 1).astype(int)
        groups = (bins == number for number in np.unique(bins))
        return np.array(
            [(members.sum(), sure[members].mean(), right[members].mean()) for members in groups]
        )

    def calibration_error(self, method: str, at: int = -1) -> float:
        sizes, sure, right = self.reliability(method, at).T
        return float(np.average(np.abs(sure - right), weights=sizes))

    def rows(self) -> list[dict[str, Any]]:
        """One for each method and count of fixations, ready for a data frame."""
        return [
            {"method": method, "fixations": "all" if count == WHOLE else count}
            | dict(
                zip(("percent", "low", "high"), self.estimate(self.right(method, at)), strict=True)
            )
            | {"calibration_error": self.calibration_error(method, at)}
            for method in self.chances
            for at, count in enumerate(self.counts)
        ]

    def trial_rows(self) -> list[dict[str, Any]]:
        """One for each method and held-out trial, with a column `p_TASK` for each task."""
        return [
            {"method": method}
            | {name: getattr(trial, name) for name in ("participant", "trial", "stimulus", "task")}
            | {"guess": self.tasks[row.argmax()], "probability": float(row.max()), "fold": fold}
            | {f"p_{task}": p for task, p in zip(self.tasks, row.tolist(), strict=True)}
            for method, chances in self.chances.items()
            for trial, fold, row in zip(
                self.study.trials, self.fold_of, chances[:, -1], strict=True
            )
        ]

    def __repr__(self) -> str:
        lines = [f"{'method':20}{'right %':>8}{'95% interval':>18}{'calibration':>13}"]
        for method in self.chances:
            right, error = self.estimate(self.right(method)), self.calibration_error(method)
            lines.append(f"{method:20}{right.value:8.1f}{self.interval(right):>18}{error:13.3f}")
        return "\n".join([*lines, self.verdict()])

    def verdict(self) -> str:
        lead = self.lead()
        interval = self.interval(lead, "+") + ("" if self.has_intervals else " for an interval")
        people = len({trial.participant for trial in self.study.trials})
        return (
            f"{len(self.study.trials)} trials, {self.hold_out} held out. The model {self.model} "
            f"differs from the best baseline ({self.best_baseline}) by {lead.value:+.1f} points "
            f"({interval}). Against shuffled tasks, p = {self.permutation_p():.4f}."
        ) + (_ONE_TRAINER if self.hold_out == "people" and people == 2 else "")

    def _units(self, name: str) -> Any:
        return np.unique([getattr(t, name) for t in self.study.trials], return_inverse=True)[1]

    def _one_task_each(self, people: Any) -> bool:
        return len(set(zip(people, self.truth.argmax(1), strict=True))) == people.max() + 1

    def _between_people_p(self, people: Any) -> float:
        """Where a person has one task, it is whole people whose tasks are shuffled."""
        rng, truth = np.random.default_rng(self.seed), self.truth.argmax(1)
        own = truth[np.unique(people, return_index=True)[1]]
        return _p(self.guesses(self.model), truth, lambda: rng.permutation(own)[people])


def _p(guesses: Array, truth: Any, shuffled: Callable[[], Any]) -> float:
    rows = np.arange(len(truth))
    reached = guesses[rows, truth].sum() - 1e-9
    as_good = sum(guesses[rows, shuffled()].sum() >= reached for _ in range(RESAMPLES))
    return float(1 + as_good) / (1 + RESAMPLES)
