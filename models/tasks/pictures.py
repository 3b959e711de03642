"""Task inference on a picture, or on any screen, one fixation at a time."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation
from ...stimuli.screen import check_scale
from ...stimuli.study import MAX_AREAS, MAX_TASKS, USUAL_PX_PER_DEG, Area, Study, Viewing, tasks_of
from ..hmm.topology import Array
from .evidence import Evidence, SteadyTask
from .inference import Attended, TaskFilter, normalised
from .movement import STRANGER, SaccadeScale
from .offsets import GazeOffset
from .picture_hmms import PictureHmms
from .scene_filter import SceneFilter
from .scene_model import AREAS, UNTRAINED, AreasModel, SceneModel
from .switching import USUAL_SPAN_S, ChangingTask, Span, check_span
from .task_model import TaskModel


class SceneInference:
    """The posterior over tasks, given the fixations on one picture or screen.

    Call `update` with each fixation, `posterior` at any time, and `start` for a new trial.
    """

    def __init__(
        self,
        areas: Iterable[Area] = (),
        model: SceneModel | str | None = None,
        stimulus: str = "",
        px_per_deg: float | None = None,
        tasks: Sequence[str] = (),
        changing: bool = False,
        span_s: float = USUAL_SPAN_S,
    ) -> None:
        """A trained model brings its `tasks`. Otherwise they default to those of the areas.

        If the task is `changing`, about every `span_s`, the posterior is that of the present one.
        """
        model = UNTRAINED if model is None or (isinstance(model, str) and model == AREAS) else model
        if not isinstance(model, SceneModel):
            raise YarbusError("The model must come from train_study or load_scene_model.")
        areas = arguments.listed(areas, "The areas")
        tasks = [
            arguments.of_type(task, str, "A task") for task in arguments.listed(tasks, "The tasks")
        ]
        if not all(isinstance(area, Area) for area in areas):
            raise YarbusError("Each area must be an Area(label, x, y, width, height, task).")
        areas = [Area(str(a.label), *arguments.box(a.box, "An area"), str(a.task)) for a in areas]
        self.tasks = list(model.tasks or tasks or tasks_of(areas))
        if not (0 < len(self.tasks) <= MAX_TASKS and len(areas) <= MAX_AREAS):
            raise YarbusError(f"It takes 1 to {MAX_TASKS} tasks, and up to {MAX_AREAS} areas.")
        if not all(area.is_sound for area in areas):
            raise YarbusError("An area needs a place in pixels, and a size of 0 or more.")
        if px_per_deg is not None:
            px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))
        # Learned places are in the pixels of training, so a trained model keeps that scale.
        self.px_per_deg = scale = model.px_per_deg or px_per_deg or USUAL_PX_PER_DEG
        self.picture = picture = PictureHmms(model, areas, str(stimulus), self.tasks, scale)
        self.is_seen = picture.is_seen
        self.gaze_px_per_deg = px_per_deg or scale
        self._evidence = Evidence(picture, self.gaze_px_per_deg)
        self._switching = ChangingTask(self._evidence, check_span(span_s))
        self._filter: TaskFilter[Any]
        if arguments.flag(changing, "changing"):
            self._filter = self._switching
        elif isinstance(model, TaskModel | AreasModel):
            self._filter = SteadyTask(self._evidence)
        else:
            self._filter = SceneFilter(picture)
        self.start()

    def start(self) -> None:
        self._state = None

    def update(self, fixation: Fixation) -> None:
        if (fixation := arguments.fixation(fixation)).usable:
            self._state = self._filter.step(self._now, fixation)

    def posterior(self, pending: Fixation | None = None) -> dict[str, float]:
        """`pending` is a fixation in progress. It counts in this result only."""
        pending = arguments.pending(pending)
        state = self._filter.step(self._now, pending) if pending else self._now
        return dict(zip(self.tasks, normalised(self._filter.log_odds(state)).tolist(), strict=True))

    def course(
        self, fixations: Sequence[Fixation], counts: Sequence[int], person: SaccadeScale = STRANGER
    ) -> Array:
        """(counts, tasks): the posterior after each count of a whole trial's fixations."""
        usable = [fixation for fixation in fixations if fixation.usable]
        reached = np.minimum(counts, len(usable))
        return normalised(self._filter.course(usable[: reached.max()], reached, person))

    def spans(self, fixations: Sequence[Fixation], person: SaccadeScale = STRANGER) -> list[Span]:
        """When each task was under way, judged with hindsight. They cover the fixations' time."""
        usable = [fixation for fixation in arguments.fixations(fixations) if fixation.usable]
        return self._switching.spans(usable, arguments.of_type(person, SaccadeScale, "person"))

    def attention(self, fixations: Sequence[Fixation], task: str) -> list[Attended]:
        """By Viterbi, if `task` was the task: the states of areas, or else places or movement."""
        if arguments.of_type(task, str, "task") not in self.tasks:
            raise YarbusError(f"{task!r} is not one of the tasks {', '.join(self.tasks)}.")
        usable = [fixation for fixation in arguments.fixations(fixations) if fixation.usable]
        return self._evidence.attention(usable, self.tasks.index(task)) if usable else []

    @property
    def _now(self) -> Any:
        """The HMMs are built only when gaze is first scored: correcting offsets needs none."""
        return self._filter.start() if self._state is None else self._state


def inferences(
    study: Study, model: SceneModel, span_s: float | None = None
) -> Callable[[str], SceneInference]:
    """One for each stimulus, made when it is asked for. With `span_s`, the task may change."""
    named = tasks_of([area for areas in study.areas.values() for area in areas])
    if not (model.tasks or named):
        raise YarbusError(
            "Without training, the tasks come from areas.csv, and this study has none. "
            "Add areas, or train a model and name its file with --model."
        )

    changing: dict[str, Any] = {"changing": True, "span_s": span_s} if span_s else {}

    @functools.lru_cache(maxsize=1024)
    def on(stimulus: str) -> SceneInference:
        areas = study.areas.get(stimulus, ())
        tasks = study.tasks or tasks_of(areas) or named[:MAX_TASKS]
        return SceneInference(areas, model, stimulus, study.px_per_deg, tasks, **changing)

    return on


def adapted_trials(
    trials: Sequence[Viewing], on: Callable[[str], SceneInference]
) -> Iterator[tuple[Viewing, SaccadeScale]]:
    """As live: each trial less the offset, and with the scale, of that person's earlier ones."""
    offsets: dict[str, GazeOffset] = defaultdict(GazeOffset)
    scales: dict[str, SaccadeScale] = defaultdict(SaccadeScale)
    for trial in trials:
        inference, offset, scale = (
            on(trial.stimulus),
            offsets[trial.participant],
            scales[trial.participant],
        )
        yield replace(trial, fixations=offset.removed(trial.fixations, inference.px_per_deg)), scale
        inference.picture.teach(offset, trial.fixations)
        scales[trial.participant] = scale.after(trial.fixations, inference.gaze_px_per_deg)


def aligned(trials: Sequence[Viewing], on: Callable[[str], SceneInference]) -> list[Viewing]:
    """For training: each trial less the offset that all of that person's trials show."""
    offsets, scales = defaultdict[str, GazeOffset](GazeOffset), dict[str, float]()
    for trial in sorted(trials, key=lambda trial: trial.stimulus):
        inference = on(trial.stimulus)
        inference.picture.teach(offsets[trial.participant], trial.fixations)
        scales[trial.stimulus] = inference.px_per_deg
    return [
        replace(
            trial,
            fixations=offsets[trial.participant].removed(trial.fixations, scales[trial.stimulus]),
        )
        for trial in trials
    ]
