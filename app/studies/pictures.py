"""A trial on one of a researcher's own pictures, and what it leaves in a recording."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from ...models.tasks.pictures import SceneInference
from ...models.tasks.scene_model import SceneModel
from ...models.tasks.switching import USUAL_SPAN_S
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import Phase, Slide
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.screen import Box, Screen
from ...stimuli.study import Area
from ..formats.recording import Recording
from ..formats.recording.records import Note, Record
from .design import Design, Step
from .plans import Picture, Plan

VIEWED = "viewed"
_Gaze = TypeVar("_Gaze", Sample, Fixation)


@dataclass(frozen=True)
class Viewed:
    """A finished trial on a picture, as a recording holds it in a `Note` named `VIEWED`."""

    trial: int
    start_ms: float
    end_ms: float
    task: str
    picture: Picture
    box: Box
    """Where it was on the screen."""
    top: tuple[tuple[str, float], ...] = ()

    @property
    def zoom(self) -> float:
        return self.box.width / self.picture.width

    def on_picture(self, gaze: _Gaze) -> _Gaze:
        x, y = gaze.x - self.box.left, gaze.y - self.box.top
        return gaze._replace(x=x / self.zoom, y=y / self.zoom)

    def areas_on_screen(self) -> list[Area]:
        left, top, zoom = self.box.left, self.box.top, self.zoom
        return [
            Area(label, left + zoom * x, top + zoom * y, zoom * width, zoom * height, task)
            for label, x, y, width, height, task in self.picture.areas
        ]

    def path(self, recording: Recording) -> Path:
        return recording.path.parent / "pictures" / Path(self.picture.file).name


def viewed(item: object) -> Viewed | None:
    if not (isinstance(item, Note) and item.name == VIEWED):
        return None
    try:
        viewing = msgspec.convert(item.details, Viewed)
    except msgspec.ValidationError as error:
        raise YarbusError(f"A recorded trial is damaged: {error}.") from None
    if not (viewing.picture.width > 0 and viewing.box.width > 0):
        raise YarbusError(f"The picture of recorded trial {viewing.trial} has no width.")
    return viewing


def recorded_viewings(recording: Recording) -> Iterator[tuple[Viewed, list[Sample]]]:
    """Each finished trial, with its samples in the picture's pixels."""
    samples: list[Sample] = []
    for item in recording.on_screen(None):
        if isinstance(item, Sample):
            samples.append(item)
        elif viewing := viewed(item):
            yield (
                viewing,
                [
                    viewing.on_picture(s)
                    for s in samples
                    if viewing.start_ms <= s.t_ms <= viewing.end_ms
                ],
            )
            samples = []


def recorded_tasks(recording: Recording) -> list[str]:
    """All those of its design, whether or not they have areas, or were reached."""
    notes = (item for item in recording.on_screen(None) if isinstance(item, Note))
    design = next((note.details for note in notes if note.name == "design"), None)
    try:
        return list(msgspec.convert(design["plan"], Plan).prompts) if design else []
    except (KeyError, msgspec.ValidationError) as error:
        raise YarbusError(f"The design in {recording.path} is damaged: {error}.") from None


class PictureTrial:
    """A trial in progress on a researcher's picture, whose task is inferred live."""

    PHASES = (Phase.PROMPT, Phase.MARK, Phase.STIMULUS)

    def __init__(
        self,
        design: Design,
        step: Step,
        screen: Screen,
        model: SceneModel,
        span_s: float | None = None,
    ) -> None:
        """With `span_s`, the task may change, and the posterior is that of the present one."""
        assert design.plan
        self.step, self.correct = step, True
        self.start_ms = self.end_ms = 0.0
        self.limit_ms = 1000 * design.plan.seconds
        self._prompt, picture = (
            design.plan.prompts[step.sought],
            design.plan.pictures[step.stimulus],
        )
        # Pixel for pixel in the middle of the screen, unless it is too large for that.
        zoom = min(1, screen.width_px / picture.width, screen.height_px / picture.height)
        box = Box(screen.box.x, screen.box.y, zoom * picture.width, zoom * picture.height)
        self._view = Viewed(step.number, 0, 0, step.sought, picture, box)
        self._inference = SceneInference(
            picture.areas,
            model,
            picture.file,
            screen.px_per_deg / zoom,
            list(design.plan.prompts),
            bool(span_s),
            span_s or USUAL_SPAN_S,
        )
        self._inference.posterior()  # builds its tables before the picture is up

    def slide(self, phase: Phase) -> Slide:
        if phase is Phase.PROMPT:
            then = "" if self.limit_ms else ", and again when you are done"
            return Slide(phase, self._prompt, f"Press Space to begin{then}.")
        view = self._view
        areas = tuple((area.box, area.serves(self.step.sought)) for area in view.areas_on_screen())
        return Slide(phase, picture=(view.picture.file, view.box), areas=areas)

    def update(self, fixation: Fixation) -> None:
        self._inference.update(self._view.on_picture(fixation))

    def posterior(self, pending: Fixation | None = None) -> list[tuple[str, float]]:
        return list(self._inference.posterior(pending and self._view.on_picture(pending)).items())

    def respond(self, key: str, gaze: tuple[float, float] | None) -> bool:
        return True

    def records(self) -> list[Record]:
        ending = {"start_ms": self.start_ms, "end_ms": self.end_ms, "top": self.posterior()}
        return [Note(self.end_ms, VIEWED, msgspec.to_builtins(self._view) | ending)]
