"""One trial of each experiment: what is shown, what is inferred, and how it is checked."""

import functools
import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

from ...models.language.lexicon import Lexicon
from ...models.tasks.objects import TaskInference
from ...models.words.decoder import Decoder
from ...models.words.model import Model
from ...stimuli.display import Item
from ...stimuli.experiment import (
    ARRAY_PITCH_DEG,
    TASKS,
    Phase,
    Slide,
    paper_keyboard,
    search_array,
    targets_by_task,
)
from ...stimuli.gaze import Fixation
from ...stimuli.screen import Screen
from ..formats.recording.records import Record, Searched, Shown, Word
from .design import PICTURES, Design, Step
from .pictures import PictureTrial

Point = tuple[float, float]


class RunningTrial(Protocol):
    """What `ExperimentRun` needs of a trial in progress, whatever the experiment."""

    step: Step
    start_ms: float
    end_ms: float
    correct: bool
    limit_ms: float
    """The stimulus ends by itself after this long. At 0 it waits for a key."""

    @property
    def PHASES(self) -> tuple[Phase, ...]: ...

    def slide(self, phase: Phase) -> Slide: ...

    def update(self, fixation: Fixation) -> None: ...

    def posterior(self, pending: Fixation | None = None) -> list[tuple[str, float]]: ...

    def respond(self, key: str, gaze: Point | None, /) -> bool: ...

    def records(self) -> list[Record]: ...


class Paradigm(NamedTuple):
    """A kind of experiment: its trials, instructions, background and calibration."""

    trial: Callable[[Design, Step, Screen, Any], RunningTrial]
    instructions: Callable[[Design], str]
    background: str
    calibration_points: int
    calibration_deg: tuple[float, float] | None = None
    """What they span, across and down. None is the whole screen."""


class _Trial:
    def __init__(self, step: Step) -> None:
        self.step = step
        self.start_ms = self.end_ms = 0.0
        self.correct, self.limit_ms = False, 0.0

    def _details(self) -> dict[str, str]:
        return {
            "trial": str(self.step.number),
            "practice": str(int(self.step.number <= 0)),
            "correct": str(int(self.correct)),
        }


class EasyTrial(_Trial):
    """A trial of the paper's easy search: count one kind of object among 30."""

    PHASES = (Phase.PROMPT, Phase.MARK, Phase.STIMULUS, Phase.QUESTION)
    INSTRUCTIONS = (
        "You will count one kind of object among 30.\nPress Space when you have counted them, then "
        "type how many there were.\nFirst, follow a dot with your eyes. Keep your head still."
    )

    def __init__(self, design: Design, step: Step, screen: Screen, model: Model) -> None:
        super().__init__(step)
        self._items = search_array(screen, design.seed, step.stimulus)
        self._px_per_deg = screen.px_per_deg
        self._targets = targets_by_task(self._items)
        self._inference = TaskInference(self._items, self._targets, model)
        self._answer = ""
        self._count = 0

    def slide(self, phase: Phase) -> Slide:
        sought = TASKS[self.step.sought]
        if phase is Phase.PROMPT:
            return Slide(phase, f"Count the {sought}.", "Press Space.")
        if phase is Phase.QUESTION:
            return Slide(phase, f"How many {sought}?\n{self._answer}_", "Type it, and press Enter.")
        return Slide(phase, items=self._items, pitch_px=ARRAY_PITCH_DEG * self._px_per_deg)

    def update(self, fixation: Fixation) -> None:
        self._count += 1
        if self._count > 1:  # the first is still on the mark
            self._inference.update(fixation)

    def posterior(self, pending: Fixation | None = None) -> list[tuple[str, float]]:
        return list(self._inference.posterior(pending if self._count else None).items())

    def respond(self, key: str, _: Point | None) -> bool:
        """True once the question is answered."""
        if key == "go" and self._answer:
            self.correct = int(self._answer) == len(self._targets[self.step.sought])
            return True
        if key.isdecimal() or key == "erase":
            self._answer = (self._answer + key)[:2] if key.isdecimal() else self._answer[:-1]
        return False

    def records(self) -> list[Record]:
        details, top = self._details() | {"answer": self._answer}, tuple(self.posterior())
        span = (self.start_ms, self.end_ms)
        return [Searched(*span, self.step.sought, self._items, self._px_per_deg, top, details)]


@functools.lru_cache(maxsize=2)
def _lexicon(words: tuple[str, ...]) -> Lexicon:
    return Lexicon(dict.fromkeys(words), [1] * len(set(words)))


class TypingTrial(_Trial):
    """A trial of the paper's typing experiment: fixate a word's letters on a shuffled keyboard."""

    PHASES = (Phase.MARK, Phase.PROMPT, Phase.STEADY, Phase.STIMULUS, Phase.QUESTION)
    INSTRUCTIONS = (
        "You will be shown a word, then a keyboard.\nLook at the word's letters in order, as "
        "quickly as you can, and press Space.\nThen say where one of the letters was.\nFirst, "
        "follow a dot with your eyes. Keep your head still."
    )

    def __init__(self, design: Design, step: Step, screen: Screen, model: Model) -> None:
        super().__init__(step)
        self._keyboard = keyboard = paper_keyboard(screen, design.draw(), step.number)
        self._px_per_deg = screen.px_per_deg
        words = design.words if step.number > 0 else (*design.words, step.sought)
        self._decoder = Decoder(_lexicon(words), keyboard, screen.px_per_deg, model, adapt=False)
        self._letter = step.sought[design.draw("letter", step.number) % len(step.sought)]
        self._true = keyboard.keys[self._letter]
        far = [
            k for k in keyboard.keys.values() if math.dist(k[:2], self._true[:2]) > 1.9 * k.width
        ]
        self._false = far[design.draw("decoy", step.number) % len(far)]

    def slide(self, phase: Phase) -> Slide:
        keyboard = self._keyboard
        if phase is Phase.PROMPT:
            return Slide(phase, self.step.sought.upper(), "Press Space when you are ready.")
        if phase is Phase.STIMULUS:
            return Slide(
                phase, items=tuple(keyboard.items), pitch_px=keyboard.pitch_px, on_keys=True
            )
        items = tuple(
            Item(key.x, key.y, self._letter if key in (self._true, self._false) else "")
            for key in sorted(keyboard.keys.values())
        )
        hint = f"Where was {self._letter.upper()}? Look at it, and press Space."
        return Slide(phase, hint=hint, items=items, pitch_px=keyboard.pitch_px, on_keys=True)

    def update(self, fixation: Fixation) -> None:
        self._decoder.update(fixation)

    def posterior(self, pending: Fixation | None = None) -> list[tuple[str, float]]:
        return self._decoder.posterior(pending).top(8)

    def respond(self, key: str, gaze: Point | None) -> bool:
        """True once the question is answered. With the eye lost, it is answered wrongly."""
        if key == "go" and gaze:
            self.correct = math.dist(gaze, self._true[:2]) < math.dist(gaze, self._false[:2])
        return key == "go"

    def records(self) -> list[Record]:
        details, top = self._details() | {"asked": self._letter}, tuple(self.posterior())
        return [
            Shown(self.start_ms, self._keyboard, self._px_per_deg),
            Word(self.start_ms, self.end_ms, self.step.sought, top, details=details),
        ]


def _own_instructions(design: Design) -> str:
    given = design.plan.instructions if design.plan else ""
    return f"{given}\nFirst, follow a dot with your eyes. Keep your head still."


PARADIGMS = {
    "easy": Paradigm(EasyTrial, lambda _: EasyTrial.INSTRUCTIONS, "#000000", 20, (10, 8)),
    "typing": Paradigm(TypingTrial, lambda _: TypingTrial.INSTRUCTIONS, "#707070", 16, (10, 10)),
    PICTURES: Paradigm(PictureTrial, _own_instructions, "#505050", 16),
}
