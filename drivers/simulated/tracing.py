"""One word, looked at letter by letter."""

import itertools
import random
from collections.abc import Iterator

from ...stimuli.gaze import Sample
from ...stimuli.keyboard import Keyboard
from .eye import FORAGING, Condition, Eye
from .search import look_at_letter


def is_familiar(keyboard: Keyboard) -> bool:
    return not keyboard.is_shuffled


def visits(keyboard: Keyboard, letters: str) -> list[str]:
    """The letters to look at. One visit serves those that follow each other on one key."""
    return [next(same) for _, same in itertools.groupby(letters, keyboard.keys.__getitem__)]


def trace_word(eye: Eye, keyboard: Keyboard, letters: str) -> Iterator[Sample]:
    for letter in visits(keyboard, letters):
        yield from look_at_letter(eye, keyboard, letter, is_familiar(keyboard))


def simulate_trial(
    word: str, keyboard: Keyboard, px_per_deg: float, seed: int = 0, condition: Condition = FORAGING
) -> list[Sample]:
    """A trial as in the paper: the keyboard appears while the eyes rest at its centre."""
    eye = Eye(condition, px_per_deg, random.Random(seed), keyboard.box[:2])
    return [*eye.hold(eye.duration_ms(on_target=False)), *trace_word(eye, keyboard, word)]
