"""Who transcribes which phrase by which method, and in what order."""

import hashlib
import logging
import random
from collections.abc import Iterator
from dataclasses import dataclass

from ....stimuli.errors import YarbusError
from ...formats.text_entry import METHODS, Method, Prompt

MAX_TRIALS = 5000
_log = logging.getLogger(__name__)


def balanced_latin_square(size: int) -> list[list[int]]:
    """Each condition is as often in each place, and after each other. An odd size takes 2n rows."""
    first = [(at + 1) // 2 if at % 2 else (size - at // 2) % size for at in range(size)]
    rows = [[(condition + row) % size for condition in first] for row in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 else rows


def methods_named(names: str) -> tuple[Method, ...]:
    named = names.lower().replace(",", " ").split()
    if not named or len(set(named)) < len(named) or set(named) - set(METHODS):
        raise YarbusError(f"--methods takes any of {','.join(METHODS)}, once each, not {names!r}.")
    return tuple(METHODS[METHODS.index(name)] for name in named)


@dataclass(frozen=True)
class PhraseDesign:
    """A within-subjects design. In each sitting, each method has practice and then its blocks."""

    phrases: tuple[str, ...]
    methods: tuple[Method, ...] = METHODS
    blocks: int = 2
    per_block: int = 5
    practice: int = 2
    sittings: int = 1
    language: str = "en"
    seed: int = 0

    def __post_init__(self) -> None:
        if self.trials > MAX_TRIALS:
            raise YarbusError(f"That makes {self.trials:,} phrases; the most is {MAX_TRIALS:,}.")

    @property
    def per_sitting(self) -> int:
        return len(self.methods) * (self.practice + self.blocks * self.per_block)

    @property
    def trials(self) -> int:
        return self.sittings * self.per_sitting

    def options(self) -> dict[str, str]:
        """What may not change between sittings, by option. More sittings may be added."""
        digest = hashlib.sha256("\n".join(self.phrases).encode()).hexdigest()[:8]
        return {
            "methods": ",".join(self.methods),
            "blocks": str(self.blocks),
            "per-block": str(self.per_block),
            "practice": str(self.practice),
            "language": self.language,
            "seed": str(self.seed),
            "phrases": f"({len(self.phrases)} phrases, digest {digest})",
        }

    def prompts(self, participant: str, row: int) -> list[Prompt]:
        """Of every sitting. The first takes this row of the square, and each later one the next."""
        square, phrases = balanced_latin_square(len(self.methods)), self._dealt(participant)
        if self.trials > len(self.phrases):
            counts = len(self.phrases), self.trials
            _log.warning("There are %d phrases for %d trials, so some come again.", *counts)
        prompts: list[Prompt] = []
        for sitting in range(self.sittings):
            timed = range(sitting * self.blocks + 1, (sitting + 1) * self.blocks + 1)
            blocks = [0] * self.practice + sorted(list(timed) * self.per_block)
            for at in square[(row + sitting) % len(square)]:
                for block in blocks:
                    prompts.append(Prompt(len(prompts) + 1, self.methods[at], next(phrases), block))
        return prompts

    def _dealt(self, participant: str) -> Iterator[str]:
        rng = random.Random(f"{self.seed} {participant}")
        while True:
            yield from rng.sample(self.phrases, len(self.phrases))
