"""A simulated participant in the paper's experiments. They read the screen and press keys."""

import math
from collections.abc import Callable, Iterator

from ...stimuli.display import Item
from ...stimuli.experiment import TASKS, Phase, Slide, is_target
from ...stimuli.gaze import Sample
from ...stimuli.keyboard import Keyboard
from ...stimuli.screen import Box
from .eye import Eye
from .tracing import trace_word
from .tracker import follow_dot

# We assume these; the paper gives none.
_FORGETS_A_PLACE = 0.06
_MISCOUNTS = 0.04
_COUNTED_FROM_AFAR = 0.25
_GLANCES_AT_ANOTHER = 0.19
"""Makes 16% of fixations miss a target, as in the feature search of Bhat's foraging data."""
_READING_MS = 500.0


class Participant:
    """A simulated participant, who reads each slide and answers by gaze and keys."""

    def __init__(self, eye: Eye, see: Callable[[], Slide], press: Callable[[str], None]) -> None:
        self._eye, self._see, self._press = eye, see, press
        self._prompt = ""
        self._seen: tuple[Item, ...] = ()
        self._count = 0

    def take_part(self) -> Iterator[Sample]:
        eye = self._eye
        while (slide := self._see()).phase is not Phase.DONE:
            if slide.phase is Phase.CALIBRATION:
                eye.slip()
                yield from follow_dot(eye, lambda: self._see().target)
                continue
            if slide.mark:
                eye.slip()
                yield from eye.fixate(*slide.mark, _READING_MS if slide.hint else 0)
                for _ in range(40):
                    if self._see().phase is Phase.STEADY:
                        yield from eye.hold(0)
            elif slide.picture:
                yield from self._view(slide, slide.picture[1])
                if not self._see().picture:  # its time ran out
                    continue
            elif slide.phase is Phase.STIMULUS:
                self._seen = slide.items
                yield from eye.hold(eye.duration_ms(on_target=False))
                yield from self._type(slide) if slide.on_keys else self._search(slide)
            elif slide.phase is Phase.QUESTION:
                yield from self._answer(slide)
            else:
                self._prompt = slide.text
                yield from eye.hold(_READING_MS)
            if slide.phase is not Phase.STEADY:
                self._press("go")

    def _type(self, slide: Slide) -> Iterator[Sample]:
        keys = {
            item.shape: Box(item.x, item.y, slide.pitch_px, slide.pitch_px) for item in slide.items
        }
        return trace_word(self._eye, Keyboard("random", keys), self._prompt.lower())

    def _search(self, slide: Slide) -> Iterator[Sample]:
        """Go from each target to a near one that has not been counted."""
        eye, rng = self._eye, self._eye.rng
        task = next(task for task, words in TASKS.items() if words in self._prompt)
        left = [item for item in slide.items if is_target(item, task)]
        others = [item for item in slide.items if item not in left]
        self._count = len(left) + (rng.choice((-1, 1)) if rng.random() < _MISCOUNTS else 0)

        def near(items: list[Item]) -> Item:
            here = (eye.x, eye.y)
            return min(items, key=lambda item: math.dist(item[:2], here) * rng.uniform(1, 1.6))

        while left:
            if rng.random() < _GLANCES_AT_ANOTHER:
                yield from eye.fixate(*near(others)[:2], eye.duration_ms(on_target=False))
            left.remove(item := near(left))
            beside = math.dist(item[:2], (eye.x, eye.y)) < 1.5 * slide.pitch_px
            if not (beside and rng.random() < _COUNTED_FROM_AFAR):
                yield from eye.fixate(item.x, item.y, eye.duration_ms(on_target=True))

    def _view(self, slide: Slide, picture: Box) -> Iterator[Sample]:
        """Looks about, and more and more at what the task needs. It shows the plumbing only."""
        eye, rng = self._eye, self._eye.rng
        needed = [box for box, is_needed in slide.areas if is_needed]
        for count in range(rng.randint(12, 24)):
            on_target = bool(needed) and rng.random() < min(0.7, count / 6)
            box = rng.choice(needed if on_target else [picture, *(box for box, _ in slide.areas)])
            x, y = (box[axis] + box[axis + 2] * rng.uniform(-0.4, 0.4) for axis in (0, 1))
            yield from eye.fixate(x, y, eye.duration_ms(on_target))
            if not self._see().picture:
                return

    def _answer(self, slide: Slide) -> Iterator[Sample]:
        if not slide.items:
            yield from self._eye.hold(_READING_MS)
            for digit in str(self._count):
                self._press(digit)
            return
        choices = sorted((item for item in slide.items if item.shape), key=self._seen.__contains__)
        chosen = choices[self._eye.rng.random() >= _FORGETS_A_PLACE]
        yield from self._eye.fixate(chosen.x, chosen.y, _READING_MS)
