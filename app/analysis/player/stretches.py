"""One word or trial in the player, and its attention states and posterior over time."""

import bisect
import functools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ....models.hmm.topology import Array
from ....models.language.lexicon import Lexicon
from ....models.tasks.objects import TaskInference
from ....models.tasks.pictures import SceneInference
from ....models.tasks.scene_model import UNTRAINED, SceneModel
from ....models.tasks.switching import USUAL_SPAN_S, Span
from ....models.words.builtin import builtin_model
from ....models.words.keyboard_model import Attention
from ....models.words.model import Model
from ....stimuli.display import Item
from ....stimuli.experiment import targets_by_task
from ....stimuli.gaze import Fixation
from ....stimuli.keyboard import Keyboard
from ....stimuli.screen import Box
from ....stimuli.study import Area
from ..tasks.colours import state_label
from ..words.decoding import TrialFixations, decode_trace
from ..words.recorded import DecodingChoices, RecordedWord

_FOLLOWED_WORDS = 5


class TaskChoices(NamedTuple):
    """What to infer the tasks of a study with."""

    model: SceneModel = UNTRAINED
    span_s: float | None = None
    """The task may change about this often. None: it stays the same through a trial."""


class Scene(NamedTuple):
    """A researcher's picture, as it lay under the gaze."""

    path: Path | None
    box: Box | None
    """None: at its own size, from the origin."""
    areas: Sequence[Area]
    tasks: Sequence[str] = ()
    """Those of its design, if it has one. Some may have no area."""
    stimulus: str = ""
    zoom: float = 1.0
    """Pixels of the screen to one of the picture."""

    def on_picture(self, x: float, y: float) -> tuple[float, float]:
        left, top = (self.box.left, self.box.top) if self.box else (0, 0)
        return (x - left) / self.zoom, (y - top) / self.zoom


@dataclass
class Stretch:
    """The samples from `start` to `stop`: one word or trial, or the gaze between two."""

    start: int
    stop: int
    px_per_deg: float
    keyboard: Keyboard | None = None
    items: tuple[Item, ...] = ()
    title: str = ""
    word: str = ""
    original: tuple[tuple[str, float], ...] = ()
    text: str = ""
    recorded: RecordedWord | None = None
    """How it was decoded at the time, if it is a word of a typing session."""
    prior: Callable[[], tuple[Lexicon, Array]] | None = None
    """The person's own words, and their chances after the text before this one."""
    scene: Scene | None = None
    fixations: list[Fixation] = field(default_factory=list[Fixation])
    """A study's own, which are not detected again."""


class Analysis(NamedTuple):
    """What the player draws for one stretch: samples, speed, fixations, states and posterior."""

    t_ms: Array
    xy: Array
    speed_deg_s: Array
    fixations: list[Fixation]
    attention: list[Attention]
    history: dict[str, list[float]]
    """The leading words' probabilities after each fixation."""
    spans: Sequence[Span] = ()
    """When each task was under way, if the task may change."""
    tasks: Sequence[str] = ()
    """All that were considered, on a picture."""


Decoded = tuple[list[Attention], dict[str, list[float]]]


def decode_word(
    stretch: Stretch, trace: TrialFixations, model: Model, choices: DecodingChoices
) -> Decoded:
    lexicon, prior = choices.lexicon, None
    if stretch.prior and not lexicon:
        lexicon, prior = stretch.prior()
    known = stretch.recorded and stretch.recorded.under(choices).adaptation
    chances: list[dict[str, float]] = []
    decoder = decode_trace(
        trace,
        lexicon or Lexicon.for_language(),
        model,
        known,
        prior,
        watch=lambda step: chances.append(dict(step.top(40))),
    )
    posterior, fixations = decoder.posterior(), trace.fixations
    words = list(chances[-1])[:_FOLLOWED_WORDS]
    word = stretch.word if posterior.typing_probability(stretch.word) else words[0]
    return decoder.attention(fixations, word), {
        w: [step.get(w, 0) for step in chances] for w in words
    }


def infer_count(stretch: Stretch, fixations: list[Fixation], model: Model) -> Decoded:
    model = builtin_model("search") if model.by_letter else model
    inference = TaskInference(stretch.items, targets_by_task(stretch.items), model)
    chances = [inference.posterior()]
    for fixation in fixations[1:]:  # the first is still on the mark
        inference.update(fixation)
        chances.append(inference.posterior())
    tasks = sorted(chances[-1], key=lambda task: -chances[-1][task])
    attention = [Attention("", state) for state in inference.attention(fixations, tasks[0])]
    return attention, {task: [step[task] for step in chances] for task in tasks[:_FOLLOWED_WORDS]}


def infer_scene(stretch: Stretch, analysis: Analysis, choices: TaskChoices) -> Analysis:
    """Fixations get the states of the task that was set, as areas do; or else of the likeliest.

    If the task may change, they get those of their span's task.
    """
    scene, (model, span_s) = stretch.scene, choices
    assert scene
    zoom = scene.zoom
    areas = [
        Area(label, *scene.on_picture(x, y), width / zoom, height / zoom, task)
        for label, x, y, width, height, task in scene.areas
    ]
    fixations = [Fixation(*f[:2], *scene.on_picture(f.x, f.y)) for f in analysis.fixations]
    inference = SceneInference(
        areas,
        model,
        scene.stimulus,
        stretch.px_per_deg / zoom,
        scene.tasks,
        bool(span_s),
        span_s or USUAL_SPAN_S,
    )
    course = inference.course(fixations, range(1, len(fixations) + 1))
    # A task that changes may have led for a while, and be unlikely at the end.
    order = np.argsort(-(course.max(0) if span_s else course[-1]), kind="stable")[:_FOLLOWED_WORDS]
    spans = inference.spans(fixations) if span_s else []
    task = stretch.word if stretch.word in inference.tasks else inference.tasks[order[0]]
    states = functools.cache(lambda task: inference.attention(fixations, task))
    starts_ms = [span.start_ms for span in spans]
    tasks = (
        spans[bisect.bisect(starts_ms, f.start_ms) - 1].task if spans else task for f in fixations
    )
    return analysis._replace(
        attention=[Attention("", state_label(states(t)[at].name)) for at, t in enumerate(tasks)],
        history={inference.tasks[at]: course[:, at].tolist() for at in order},
        spans=spans,
        tasks=inference.tasks,
    )
