"""Small keyboards and traces."""

import itertools

from yarbus import Box, Fixation, make_keyboard

PX_PER_DEG = 40
QWERTY = make_keyboard("qwerty", Box(500, 300, 1000, 300))


def fixations_on(letters, keyboard=QWERTY, dx=0.0, dy=0.0):
    keys = [keyboard.keys[letter] for letter, _ in itertools.groupby(letters)]
    return [Fixation(350 * n, 350 * n + 300, k.x + dx, k.y + dy) for n, k in enumerate(keys)]


def decode(decoder, fixations):
    for fixation in fixations:
        decoder.update(fixation)
    return decoder.posterior()
