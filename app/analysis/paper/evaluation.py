"""Cross-validation: every model is trained and scored on the same folds of the same trials."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ....models.gaze.fixations import IvtSettings
from ....models.language.lexicon import Lexicon
from ....models.tasks.objects import fit_tasks, task_example
from ....models.words.builtin import untrained_model
from ....models.words.model import MODEL_NAMES, TRAITS
from ....stimuli.errors import YarbusError
from ....stimuli.experiment import draw, targets_by_task
from ....stimuli.trial import Trial
from ..loading import CountingTrial
from ..words.decoding import decode_traces, traces_of
from ..words.training import train
from .cleaning import Exclusion, clean_searches, clean_trials

SEARCH_MODELS = ("top-down", "sshmm", "search")


@dataclass(frozen=True)
class EvaluationPlan:
    """The options of a cross-validation: its models, folds and exclusions."""

    models: tuple[str, ...] = ()
    """Empty: all that suit the experiment."""
    folds: int = 10
    """0 leaves one person out at a time."""
    seed: int = 0
    px_per_deg: float | None = None
    ivt: IvtSettings | None = None
    drop_outliers: bool = False
    drop_rechecks: bool = False
    per_letter: bool = False
    """For the models that chain letters."""


class Score(NamedTuple):
    """One model's answer to one held-out trial, beside the truth."""

    model: str
    lexicon: int
    """Its size; for the counting experiment, the number of tasks."""
    fold: int
    participant: str
    trial: str
    truth: str
    guess: str

    @property
    def right(self) -> bool:
        return self.truth == self.guess


Job = Callable[[], list[Score]]


class Evaluation(NamedTuple):
    """A cross-validation that is ready to run, and the trials that it excludes."""

    jobs: list[Job]
    """One for each model and fold, so that progress can be shown."""
    exclusions: list[Exclusion]


def assign_folds(ids: Sequence[tuple[str, str]], plan: EvaluationPlan) -> list[int]:
    """The fold of each (participant, trial)."""
    if not plan.folds:
        people = sorted({participant for participant, _ in ids})
        if len(people) < 2:
            raise YarbusError("Leaving one person out takes at least two participants.")
        return [people.index(participant) for participant, _ in ids]
    if len(ids) < plan.folds:
        raise YarbusError(f"{plan.folds} folds take as many usable trials; there are {len(ids)}.")
    order = sorted(range(len(ids)), key=lambda at: draw(plan.seed, *ids[at], at))
    place = {at: rank for rank, at in enumerate(order)}
    return [place[at] % plan.folds for at in range(len(ids))]


def evaluate_typing(
    trials: Sequence[Trial], lexicons: Mapping[int, Lexicon], plan: EvaluationPlan
) -> Evaluation:
    kept, exclusions = clean_trials(trials, plan.px_per_deg, plan.drop_outliers, plan.drop_rechecks)
    folds = assign_folds([(trial.participant, trial.trial) for trial in kept], plan)
    detect = functools.cache(lambda ivt: list(traces_of(kept, ivt, plan.px_per_deg)))

    def job(name: str, fold: int) -> list[Score]:
        traces = detect(plan.ivt or untrained_model(name).usual_ivt)
        rest, held_out = _split(traces, folds, fold)
        model, _ = train(name, rest, plan.per_letter and TRAITS[name].by_letter, temper=False)
        # Self-calibration needs a person's trials in their order, which only whole people keep.
        adapt = None if not plan.folds else False
        return [
            Score(
                name, size, fold, t.trial.participant, t.trial.trial, t.trial.word, p.top(1)[0][0]
            )
            for size, lexicon in lexicons.items()
            for t, p in decode_traces(held_out, lexicon, model, adapt)
        ]

    return Evaluation(list(_jobs(job, plan, MODEL_NAMES, folds)), exclusions)


def evaluate_searches(searches: Sequence[CountingTrial], plan: EvaluationPlan) -> Evaluation:
    kept, exclusions = clean_searches(searches, plan.drop_outliers)
    folds = assign_folds([(search.participant, search.trial) for search in kept], plan)

    detect = functools.cache(lambda ivt: [(search, search.fixations(ivt)) for search in kept])

    @functools.cache
    def prepared(name: str) -> list:
        start = untrained_model(name)
        traces = detect(plan.ivt or start.usual_ivt)
        return [
            (
                s,
                fixations,
                fixations
                and task_example(start, s.items, targets_by_task(s.items)[s.task], fixations),
            )
            for s, fixations in traces
        ]

    def job(name: str, fold: int) -> list[Score]:
        rest, held_out = _split(prepared(name), folds, fold)
        model, _ = fit_tasks(untrained_model(name), [example for *_, example in rest if example])
        return [
            Score(name, 6, fold, s.participant, s.trial, s.task, s.infer(model, fixations))
            for s, fixations, _ in held_out
        ]

    return Evaluation(list(_jobs(job, plan, SEARCH_MODELS, folds)), exclusions)


def _split(items: list, folds: list[int], fold: int) -> tuple[list, list]:
    pairs = list(zip(items, folds, strict=True))
    return [item for item, number in pairs if number != fold], [
        item for item, number in pairs if number == fold
    ]


def _jobs(
    job: Callable[[str, int], list[Score]],
    plan: EvaluationPlan,
    suitable: tuple[str, ...],
    folds: list[int],
) -> Iterator[Job]:
    for name in suitable:
        if not plan.models or name in plan.models:
            yield from (functools.partial(job, name, fold) for fold in sorted(set(folds)))
