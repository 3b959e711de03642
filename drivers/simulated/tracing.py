"""Simulated gaze for one word, fixated letter by letter."""

import itertools
import random
import unicodedata
from collections.abc import Container, Iterator
from numbers import Integral

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.keyboard import Keyboard
from ...stimuli.screen import check_scale
from .eye import FORAGING, Condition, Eye
from .search import fixate_letter, skips


def is_familiar(keyboard: Keyboard) -> bool:
    return not keyboard.is_shuffled


def visits(keyboard: Keyboard, letters: str) -> list[str]:
    """The letters to look at. One visit serves those that follow each other on one key."""
    return [next(same) for _, same in itertools.groupby(letters, keyboard.keys.__getitem__)]


def fixated(eye: Eye, keyboard: Keyboard, letters: str) -> list[str]:
    """The visits that this person makes this time, less any that they skip."""
    every = visits(keyboard, letters)
    return [letter for at, letter in enumerate(every) if not skips(eye, at, len(every))]


def trace_word(eye: Eye, keyboard: Keyboard, letters: str) -> Iterator[Sample]:
    for letter in fixated(eye, keyboard, letters):
        yield from fixate_letter(eye, keyboard, letter, is_familiar(keyboard))


def simulate_trial(
    word: str, keyboard: Keyboard, px_per_deg: float, seed: int = 0, condition: Condition = FORAGING
) -> list[Sample]:
    """A trial as in the paper: the keyboard appears while the eyes rest at its centre."""
    keys = arguments.of_type(keyboard, Keyboard, "keyboard").keys
    word = "".join(
        _key_for(letter, keys) for letter in arguments.of_type(word, str, "word").lower()
    )
    px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))
    seed = int(seed) if isinstance(seed, Integral) else seed
    if not isinstance(seed, int | float | str | bytes | None):
        raise YarbusError(f"The seed must be a whole number, not a {type(seed).__name__}.")
    eye = Eye(condition, px_per_deg, random.Random(seed), keyboard.box[:2])
    return [*eye.hold(eye.duration_ms(on_target=False)), *trace_word(eye, keyboard, word)]


def _key_for(letter: str, keys: Container[str]) -> str:
    """Accents and apostrophes need none."""
    plain = letter if letter in keys else unicodedata.normalize("NFD", letter)[0]
    if plain in keys:
        return plain
    if letter in "'’-" or unicodedata.combining(letter):
        return ""
    raise YarbusError(f"The keyboard has no key for {letter!r}.")
