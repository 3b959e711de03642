"""Counts words, time and first guesses for the therapist's page of progress."""

from collections.abc import Sequence

from ...formats.progress import Tally
from ...tracking.monitor import GazeMonitor
from ..effects import Count, Emit

_LONGEST_WORD_MS = 20_000
"""A word that took longer is counted as this long: the remainder was a pause."""


class Tallies:
    """Owns the time at which a word was last counted."""

    def __init__(self, clock: GazeMonitor, emit: Emit) -> None:
        self._clock, self._emit, self._counted_ms = clock, emit, 0.0

    def count(
        self, words: Sequence[str], traced: int = 0, first_guess: int = 0, offset_deg: float = 0.0
    ) -> None:
        """`words` were written. `offset_deg` is the gaze offset at which `traced` were traced."""
        now_ms = self._clock.elapsed_ms
        spent_ms = min(now_ms - self._counted_ms, _LONGEST_WORD_MS * len(words))
        characters, self._counted_ms = sum(len(word) + 1 for word in words), now_ms
        offsets_deg = traced * offset_deg
        self._emit(
            Count(Tally(len(words), characters, spent_ms, traced, first_guess, 0, offsets_deg))
        )

    def count_correction(self) -> None:
        self._emit(Count(Tally(corrections=1)))
