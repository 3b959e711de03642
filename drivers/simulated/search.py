"""Simulated visual search for a letter on a keyboard.

It is not an HMM: each fixation depends on where the eyes are and have been.
"""

import math
from collections.abc import Iterator

from ...stimuli.gaze import Sample
from ...stimuli.keyboard import Keyboard
from .eye import Eye

# Capitals that share strokes, model-labelled. The decoder has its own, different notion.
_FAMILIES = ("ocgq", "od", "bprd", "ef", "tilj", "elt", "mnwh", "vwy", "kxy", "avx", "sz", "uj")

# Distances are in key pitches, since letters grow with their keys. These values give the
# reference condition its 18 fixations a word, and saccades of mostly one or two keys.
_SPOTTED_NEARBY = 0.62
_SPOTTING_RANGE = 2.3
_SACCADE_RANGE = 0.8
_SIMILAR_PULL = 3.0
_REVISIT_PULL = 0.4
_UNDERSHOOT_FROM_DEG = 10.0
_UNDERSHOOT_CHANCE = 0.3


def look_alike(a: str, b: str) -> bool:
    return any(a in family and b in family for family in _FAMILIES)


def search(eye: Eye, keyboard: Keyboard, letter: str, familiar: bool) -> Iterator[Sample]:
    """The fixations that come before the first one at `letter`."""
    goal = keyboard.keys[letter]
    if familiar:
        strays = eye.rng.random() < eye.condition.stray
        while strays:
            yield from _glance(eye, keyboard, letter, (goal.x, goal.y), set())
            strays = _happens(eye, eye.condition.further_stray)
        yield from approach(eye, goal.x, goal.y)
        return
    visited: set[str] = set()
    while True:
        pitches = math.dist((eye.x, eye.y), goal[:2]) / keyboard.pitch_px
        if eye.rng.random() < _SPOTTED_NEARBY * math.exp(-((pitches / _SPOTTING_RANGE) ** 2)):
            return
        if keyboard.box.contains(eye.x, eye.y):
            visited.add(keyboard.nearest(eye.x, eye.y))
        yield from _glance(eye, keyboard, letter, (eye.x, eye.y), visited)


def approach(eye: Eye, x: float, y: float) -> Iterator[Sample]:
    """A long saccade may fall a tenth short, and pause briefly before its correction."""
    far = math.dist((eye.x, eye.y), (x, y)) > _UNDERSHOOT_FROM_DEG * eye.px_per_deg
    if far and eye.rng.random() < _UNDERSHOOT_CHANCE:
        short_x, short_y = x + 0.1 * (eye.x - x), y + 0.1 * (eye.y - y)
        yield from eye.fixate(short_x, short_y, eye.rng.uniform(100, 160))


def fixate_letter(eye: Eye, keyboard: Keyboard, letter: str, familiar: bool) -> Iterator[Sample]:
    """Find `letter` and look at it, once or more."""
    yield from search(eye, keyboard, letter, familiar)
    x, y = keyboard.keys[letter][:2]
    if sd_px := eye.condition.key_sd * keyboard.pitch_px:
        x, y = eye.rng.gauss(x, sd_px), eye.rng.gauss(y, sd_px)
    yield from eye.fixate(x, y, eye.duration_ms(on_target=True))
    while eye.rng.random() < eye.condition.refixation:
        yield from eye.fixate(x, y, eye.duration_ms(on_target=True))


def skips(eye: Eye, at: int, count: int) -> bool:
    """Whether letter `at` of `count` gets no fixation. The first and the last always get one."""
    return 0 < at < count - 1 and _happens(eye, eye.condition.skip)


def _happens(eye: Eye, chance: float) -> bool:
    """What cannot happen draws no number, so a condition without it keeps its seeded gaze."""
    return chance > 0 and eye.rng.random() < chance


def _glance(
    eye: Eye, keyboard: Keyboard, sought: str, around: tuple[float, float], visited: set[str]
) -> Iterator[Sample]:
    others = {letter: key for letter, key in keyboard.keys.items() if letter != sought}
    pulls = [
        math.exp(-max(1, math.dist(around, key[:2]) / keyboard.pitch_px) / _SACCADE_RANGE)
        * (_SIMILAR_PULL if look_alike(letter, sought) else 1)
        * (_REVISIT_PULL if letter in visited else 1)
        for letter, key in others.items()
    ]
    (key,) = eye.rng.choices(list(others.values()), pulls)
    yield from eye.fixate(key.x, key.y, eye.duration_ms(on_target=False))
