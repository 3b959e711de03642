"""A researcher's own study: its pictures, their areas of interest, and each trial's fixations."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from .gaze import Fixation
from .screen import MAX_PX, Box

USUAL_PX_PER_DEG = 40.0
MAX_TASKS = 100
MAX_AREAS = 500
"""In one picture."""
MAX_FIXATIONS = 20_000
"""In one trial."""


class Area(NamedTuple):
    """An area of interest, by its centre and size in the picture's pixels."""

    label: str
    x: float
    y: float
    width: float
    height: float
    task: str = ""
    """The one that it serves, if that is known."""

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.width, self.height)

    @property
    def is_sound(self) -> bool:
        return all(abs(value) < MAX_PX for value in self.box) and min(self.width, self.height) >= 0

    def serves(self, task: str) -> bool:
        """An area without a task serves the one that is named after it, as in a search."""
        return (self.task or self.label).casefold() == task.casefold()


@dataclass(frozen=True)
class Viewing:
    """One trial of a study: one participant's fixations on one picture."""

    participant: str
    trial: str
    stimulus: str
    fixations: Sequence[Fixation]
    task: str = ""
    """Empty if unknown."""

    def first(self, count: int | None) -> "Viewing":
        return replace(self, fixations=self.fixations[:count])


@dataclass(frozen=True)
class Study:
    """The trials, areas of interest and pictures of a study. Get one from `load_study`."""

    trials: Sequence[Viewing]
    areas: Mapping[str, Sequence[Area]] = field(default_factory=dict[str, Sequence[Area]])
    """By stimulus, as are the pictures."""
    pictures: Mapping[str, Path] = field(default_factory=dict[str, Path])
    px_per_deg: float | None = None
    tasks: Sequence[str] = ()
    """Those of its design, if it has one. Some may have no area."""

    def __repr__(self) -> str:
        people = len({trial.participant for trial in self.trials})
        return f"<Study of {len(self.trials)} trials by {people} participants>"


def stimulus_key(name: str) -> str:
    """The same for `Chart.png` and `chart`, and for the `007`, `7` and `7.0` of spreadsheets."""
    name = re.sub(r"\.(png|jpe?g)$", "", name.casefold())
    return re.sub(r"^0*(\d+)(?:[.,]0*)?$", r"\1", name)


def tasks_of(areas: Sequence[Area]) -> list[str]:
    """The hypotheses that areas give alone: their tasks, or else a search for each label."""
    named = [area.task for area in areas if area.task] or [a.label for a in areas if a.label]
    return sorted({name.casefold(): name for name in reversed(named)}.values())
