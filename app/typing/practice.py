"""Two minutes of copying words, which teach the method and fit the model to the person."""

import random

from ...models.language.lexicon import Lexicon
from ...stimuli.keyboard import Keyboard

DURATION_MS = 120_000
_COMMON = 1500
_EASY_WORDS = 3


class Practice:
    def __init__(self, lexicon: Lexicon, keyboard: Keyboard, seed: int) -> None:
        common = lexicon.words[:_COMMON]
        words = [
            word
            for word in common
            if 3 <= len(word) <= 6
            and set(word) <= keyboard.keys.keys()
            and not lexicon.is_offensive(word)
        ]
        random.Random(seed).shuffle(words)
        self._words = sorted(words[:20], key=len)[:_EASY_WORDS] + words[20:]
        self._tried = 0
        self._right = 0

    @property
    def prompt(self) -> str:
        return self._words[self._tried % len(self._words)]

    @property
    def summary(self) -> str:
        return f"Practice is over: {self._right} of {self._tried} words were read right."

    def answer(self, word: str) -> str:
        """Move on, and say how it went."""
        right = word == self.prompt
        self._right += right
        self._tried += 1
        return "Right. Now this one." if right else f"That read as “{word}”. Stop on every letter."
