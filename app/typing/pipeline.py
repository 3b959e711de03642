"""From gaze on the screen, through fixations, to the posterior of the word being typed."""

import math

import numpy as np
from numpy.typing import NDArray

from ...models.decoding.posterior import Posterior
from ...models.decoding.words import Decoder
from ...models.gaze.fixations import FixationDetector
from ...stimuli.gaze import Fixation, Sample, Tick
from ...stimuli.keyboard import Keyboard
from ...stimuli.screen import Box

_RESCORE_MS, _RESCORE_SHARE = 50, 0.3
"""The fixation in progress is scored again each time it has grown by both of these..."""
_SETTLED_MS = 1000
"""...until it is so long that more makes no difference."""


class Pipeline:
    def __init__(self, detector: FixationDetector, decoder: Decoder) -> None:
        self.detector = detector
        self.decoder = decoder
        self.fixations: list[Fixation] = []
        """Those of this word that have ended."""
        self.pending: Fixation | None = None
        """The one in progress. Taken from the samples, so it is the same whoever asks, or when."""
        self._area: Box | None = None
        self._leftover: Box | None = None
        self._posteriors: dict[Fixation | None, Posterior] = {}

    def start_word(self, keyboard: Keyboard, area: Box, prior: NDArray[np.float64] | None) -> None:
        """Forget the word so far. Only fixations in `area` will count as letters."""
        # After a key press the eyes still rest on the last letter, which is not the next word's.
        resting = self.detector.current
        size_px = keyboard.pitch_px
        self._leftover = resting and Box(resting.x, resting.y, size_px, size_px)
        self.stop()
        self._area = area
        self.decoder.start_word(keyboard, prior)

    def stop(self) -> None:
        """Take no fixation as a letter until the next word starts."""
        self._area, self.pending, self.fixations = None, None, []
        self._posteriors.clear()

    def update(self, gaze: Sample | Tick) -> list[Fixation]:
        """Returns the fixations that `gaze` ends, wherever on the screen they were."""
        ended = self.detector.update(gaze)
        for fixation in filter(self._is_letter, ended):
            self._count(fixation)
        current = self.detector.current
        if not (current and self._is_letter(current)):
            self.pending = None
        elif self._has_changed(current):
            self.pending = current
        return ended

    def settle(self) -> None:
        """Count the fixation in progress, as when a key ends the word in the middle of it."""
        if self.pending:
            self._count(self.pending)
            self.pending = None

    def posterior(self, provisional: bool = False) -> Posterior | None:
        """None before the first look at a key. `provisional` includes the look in progress."""
        pending = self.pending if provisional else None
        if not (self.fixations or pending):
            return None
        if pending not in self._posteriors:
            self._posteriors = {None: self._posteriors[None]} if None in self._posteriors else {}
            self._posteriors[pending] = self.decoder.posterior(pending)
        return self._posteriors[pending]

    def _count(self, fixation: Fixation) -> None:
        self.fixations.append(fixation)
        self.decoder.update(fixation)
        self._posteriors.clear()

    def _is_letter(self, fixation: Fixation) -> bool:
        if self._leftover and self._leftover.contains(fixation.x, fixation.y):
            return False
        self._leftover = None
        return self._area is not None and self._area.contains(fixation.x, fixation.y)

    def _has_changed(self, current: Fixation) -> bool:
        if self.pending is None or self.pending.start_ms != current.start_ms:
            return True
        grown_ms = current.end_ms - self.pending.end_ms
        moved_deg = math.dist(current[2:], self.pending[2:]) / self.detector.px_per_deg
        has_grown = grown_ms >= max(
            _RESCORE_MS, _RESCORE_SHARE * min(self.pending.duration_ms, _SETTLED_MS)
        )
        return has_grown and (self.pending.duration_ms < _SETTLED_MS or moved_deg > 1)
