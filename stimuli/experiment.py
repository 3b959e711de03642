"""What a participant sees in the paper's two experiments, at its sizes in degrees."""

import hashlib
from dataclasses import dataclass
from enum import StrEnum, auto

from .display import Item
from .keyboard import Keyboard, make_keyboard
from .screen import Box, Screen

PAPER_SCREEN = Screen(1280, 800, 33.51, 45.0)
"""30 pixels to a degree."""
MARK_DEG = 0.26
ARRAY_PITCH_DEG = 1.35
KEYBOARD_DEG = 6.7

TASKS = {
    "red": "red bars",
    "green": "green bars",
    "blue": "blue bars",
    "horizontal": "horizontal bars",
    "vertical": "vertical bars",
    "characters": "letters",
}
_KINDS = [(s, c) for s in ("horizontal", "vertical", "a") for c in ("red", "green", "blue")]


class Phase(StrEnum):
    """The stages of an experiment and of its trials."""

    MESSAGE = auto()
    CALIBRATION = auto()
    MARK = auto()
    """The fixation mark before a trial."""
    PROMPT = auto()
    STEADY = auto()
    """The mark again, just before the keyboard."""
    STIMULUS = auto()
    QUESTION = auto()
    DONE = auto()


@dataclass(frozen=True)
class Slide:
    """What the participant's screen shows in one phase of an experiment."""

    phase: Phase
    text: str = ""
    """At the centre."""
    hint: str = ""
    """At the foot."""
    mark: tuple[float, float] | None = None
    items: tuple[Item, ...] = ()
    """Bars and letters, or the keys of a keyboard."""
    pitch_px: float = 0.0
    on_keys: bool = False
    target: tuple[float, float, float] | None = None
    picture: tuple[str, Box] | None = None
    """Its file among the study's pictures, and its place."""
    areas: tuple[tuple[Box, bool], ...] = ()
    """What a viewer finds in the picture, and whether the task needs it. They are not drawn."""


def draw(*keys: object) -> int:
    """A random number that the same keys give in every release."""
    return int.from_bytes(hashlib.sha256(repr(keys).encode()).digest()[:6])


def is_target(item: Item, task: str) -> bool:
    if task == "characters":
        return item.shape == "a"
    return item.shape != "a" and task in item.appearance


def targets_by_task(items: tuple[Item, ...]) -> dict[str, list[int]]:
    return {task: [at for at, item in enumerate(items) if is_target(item, task)] for task in TASKS}


def search_array(screen: Screen, seed: int, number: int) -> tuple[Item, ...]:
    """30 objects in five rows of six. It is drawn again until every task has two targets."""
    pitch_px = ARRAY_PITCH_DEG * screen.px_per_deg
    board, attempt = Box(screen.box.x, screen.box.y, 6 * pitch_px, 5 * pitch_px), 0
    while True:
        kinds = [_KINDS[draw(seed, number, attempt, at) % len(_KINDS)] for at in range(30)]
        items = tuple(Item(*board.cell(at % 6, at // 6, 6, 5)[:2], *kinds[at]) for at in range(30))
        if min(map(len, targets_by_task(items).values())) >= 2:
            return items
        attempt += 1


def paper_keyboard(screen: Screen, seed: int, shuffle: int) -> Keyboard:
    size_px = KEYBOARD_DEG * screen.px_per_deg
    return make_keyboard("random", Box(screen.box.x, screen.box.y, size_px, size_px), seed, shuffle)
