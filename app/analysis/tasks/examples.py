"""Trials to draw, with what was inferred of them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ....models.tasks.inference import Attended
from ....models.tasks.movement import SaccadeScale
from ....models.tasks.pictures import SceneInference
from ....models.tasks.switching import Span
from ....models.tasks.training import WHOLE
from ....stimuli.study import Study, Viewing

_EXAMPLES = 12


class InferredTrial(NamedTuple):
    """A trial with its posterior, its likeliest states, and its spans if the task may change."""

    trial: Viewing
    chances: dict[str, float]
    attention: list[Attended]
    spans: Sequence[Span] = ()


def example(trial: Viewing, inference: SceneInference, person: SaccadeScale) -> InferredTrial:
    course = inference.course(trial.fixations, [WHOLE], person)[0]
    return InferredTrial(
        trial,
        dict(zip(inference.tasks, course.tolist(), strict=True)),
        inference.attention(trial.fixations, inference.tasks[course.argmax()]),
        inference.spans(trial.fixations, person),
    )


def first_of_each(trials: Sequence[Viewing], study: Study, items: Sequence[Any]) -> list[Any]:
    """The item of the first trial of each picture and task, whether it was right or not."""
    firsts = {(t.stimulus, t.task): item for t, item in zip(trials[::-1], items[::-1], strict=True)}
    order = sorted(firsts, key=lambda k: (k[0] not in study.pictures, k[0] not in study.areas, k))
    return [firsts[key] for key in order[:_EXAMPLES]]
