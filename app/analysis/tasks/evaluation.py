"""Cross-validates task inference on a study, with bootstrap intervals and a permutation test."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ....models.hmm.topology import Array
from ....models.tasks.pictures import Attended, SceneInference, aligned, corrected, inferences
from ....models.tasks.scene_model import AREAS, SCENE, UNTRAINED
from ....models.tasks.training import WHOLE, folds_of, train_scene
from ....stimuli.errors import YarbusError
from ....stimuli.study import Study, Viewing
from .baselines import BASELINES, PLAIN_DENSITY, Baselines

UNITS = {"people": "participant", "pictures": "stimulus"}
RESAMPLES = 2000
_IS_TRAINED = {SCENE: True, AREAS: False}
"""Whether each model is fitted to the other folds, or goes by the areas alone."""
_COUNTS = (1, 2, 3, 5, 10, 20, 40, 80)
_BINS = 10
_EXAMPLES = 12


class Estimate(NamedTuple):
    """A percentage, with its 95% interval."""

    value: float
    low: float
    high: float


class InferredTrial(NamedTuple):
    """A trial to draw, with what was inferred of it."""

    trial: Viewing
    chances: dict[str, float]
    attention: list[Attended]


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
        rivals = [name for name in self.chances if name in BASELINES]
        return max(rivals, key=lambda name: self.right(name).mean())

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
        low, high = np.percentile(means, (2.5, 97.5)) if sums.size > 1 else (np.nan, np.nan)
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

    def __repr__(self) -> str:
        lines = [f"{'method':20}{'right %':>8}{'95% interval':>16}{'calibration':>13}"]
        for method in self.chances:
            value, low, high = self.estimate(self.right(method))
            span = f"{low:.1f} to {high:.1f}"
            lines.append(f"{method:20}{value:8.1f}{span:>16}{self.calibration_error(method):13.3f}")
        return "\n".join([*lines, self.verdict()])

    def verdict(self) -> str:
        value, low, high = self.lead()
        return (
            f"{len(self.study.trials)} trials, {self.hold_out} held out. {self.model} less the "
            f"best baseline ({self.best_baseline}): {value:+.1f} points "
            f"({low:+.1f} to {high:+.1f}). Against shuffled tasks, p = {self.permutation_p():.4f}."
        )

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


def cross_validate(
    study: Study,
    hold_out: str = "people",
    folds: int = 5,
    first: int | None = None,
    seed: int = 0,
    models: Sequence[str] = (),
    progress: Callable[[list[Any]], Iterable[Any]] = iter,
) -> StudyEvaluation:
    """Training has whole trials; scoring sees only the `first` fixations of each."""
    from scipy.special import softmax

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
    served = any(a.serves(t) for areas in study.areas.values() for a in areas for t in tasks)
    if not served and not all(_IS_TRAINED[name] for name in models):
        raise YarbusError(f"The model {AREAS} needs areas that serve the tasks, in areas.csv.")
    models = models or [SCENE, *[AREAS] * served]
    longest = min(first or WHOLE, np.percentile([len(trial.fixations) for trial in trials], 90))
    counts = [*(count for count in _COUNTS if count < longest), first or WHOLE]
    scored, examples, found = [], [], dict[str, list[Array]]()
    for train, whole in progress(splits):
        known, test = replace(study, trials=train), [trial.first(first) for trial in whole]
        if lacking := set(tasks) - {trial.task for trial in train}:
            raise YarbusError(f"Too few {hold_out} had the task {min(lacking)} to hold any out.")
        odds: dict[str, Array] = {}
        for name in models:
            on = inferences(study, train_scene(known) if _IS_TRAINED[name] else UNTRAINED)
            chances, steady = _score(test, on, tasks, counts)
            found.setdefault(name, []).append(chances)
            if name == models[0]:
                examples += [example(t, on(t.stimulus)) for t in _spread(steady, study, steady)]
                # The baselines get its correction of offsets, or the lead would include that.
                rivals = Baselines(replace(study, trials=aligned(train, on)), tasks)
                odds = rivals.log_odds(steady, counts)
        odds[PLAIN_DENSITY] = Baselines(known, tasks).density_odds(test, counts)
        for name, log_odds in odds.items():
            found.setdefault(name, []).append(softmax(log_odds, axis=-1))
        scored += test
    chances = {name: np.concatenate(parts) for name, parts in found.items()}
    examples = _spread([inferred.trial for inferred in examples], study, examples)
    study = replace(study, trials=scored)
    return StudyEvaluation(study, tasks, counts, chances, hold_out, len(splits), seed, examples)


def _score(
    test: list[Viewing], on: Callable[[str], SceneInference], tasks: list[str], counts: list[int]
) -> tuple[Array, list[Viewing]]:
    """Also gives the trials as they were scored: less each person's offset."""
    trials = []
    chances = np.full((len(test), len(counts), len(tasks)), 1e-12)
    index = {task.casefold(): at for at, task in enumerate(tasks)}
    for row, trial in zip(chances, corrected(test, on), strict=True):
        inference = on(trial.stimulus)
        course = inference.course(trial.fixations, counts)
        for task, column in zip(inference.tasks, course.T, strict=True):
            if task.casefold() in index:  # areas may suggest tasks that nobody was set
                row[:, index[task.casefold()]] += column
        trials.append(trial)
    chances /= chances.sum(-1, keepdims=True)
    return chances, trials


def example(trial: Viewing, inference: SceneInference) -> InferredTrial:
    course = inference.course(trial.fixations, [WHOLE])[0]
    attention = inference.attention(trial.fixations, inference.tasks[course.argmax()])
    return InferredTrial(trial, dict(zip(inference.tasks, course.tolist(), strict=True)), attention)


def _spread(trials: Sequence[Viewing], study: Study, items: Sequence[Any]) -> list[Any]:
    """The item of the first trial of each picture and task, whether it was right or not."""
    firsts = {(t.stimulus, t.task): item for t, item in zip(trials[::-1], items[::-1], strict=True)}
    order = sorted(firsts, key=lambda k: (k[0] not in study.pictures, k[0] not in study.areas, k))
    return [firsts[key] for key in order[:_EXAMPLES]]
