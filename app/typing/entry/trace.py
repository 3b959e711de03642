"""Which fixations are letters: those on the keys, since the eyes set out on this word."""

import math

from ....stimuli.gaze import Fixation, Sample
from ....stimuli.keyboard import Keyboard
from ....stimuli.screen import Box
from ..choosing.drift import DriftCorrection

_RESCORE_MS, _RESCORE_SHARE = 50, 0.3
"""The fixation in progress is scored again each time it has grown by both of these..."""
_SETTLED_MS = 1000
"""...until it is so long that more makes no difference."""
_MOST_SAMPLES = 10_000
_PARKED_MS = 2000
"""A stare this long may be on a letter, or just where the eyes or the pointer were left."""
_GLANCE_MS = 110
"""It is passed on as this long, which the model takes for either."""


class Trace:
    """The fixations on the keys that make up the word, or the sentence, under way."""

    def __init__(
        self,
        keyboard: Keyboard,
        area: Box,
        drift: DriftCorrection,
        px_per_deg: float,
        current_fixation: Fixation | None,
    ) -> None:
        """`current_fixation` is the fixation in progress, which belongs to what came before."""
        self.keyboard, self.area, self.drift = keyboard, area, drift
        self.fixations: list[Fixation] = []
        """Those that have ended."""
        self.pending: Fixation | None = None
        """The one in progress. Taken from the samples, so it is the same whoever asks, or when."""
        self.samples: list[Sample] = []
        """The latest gaze, in which the way to a fixation is a clue too."""
        self.left_ms = -math.inf
        """When the eyes were last on the keys."""
        self.space_bar: Box | None = None
        self.keep_bar: Box | None = None
        """Where a glance keeps the word as traced, if one at the space bar takes a suggestion."""
        self._px_per_deg = px_per_deg
        size_px = min(keyboard.pitch_px, 4 * px_per_deg)
        self._leftover = current_fixation and Box(
            current_fixation.x, current_fixation.y, size_px, size_px
        )

    def __len__(self) -> int:
        return len(self.fixations) + bool(self.pending)

    def note(self, gaze: Sample | None) -> None:
        if gaze:
            self.samples.append(gaze)
            if len(self.samples) > _MOST_SAMPLES:
                del self.samples[: _MOST_SAMPLES // 2]

    def takes(self, ended: Fixation) -> bool:
        """Whether it is a letter. If not, what led up to it says nothing of the next."""
        if not (is_letter := self._is_letter(ended)):
            self.samples = [sample for sample in self.samples if sample.t_ms > ended.end_ms]
        return is_letter

    def add(self, fixation: Fixation) -> Fixation:
        """Returns it as the decoder should have it."""
        self.left_ms = fixation.end_ms
        self.fixations.append(discounted(fixation))
        return self.fixations[-1]

    def follow(self, current: Fixation | None) -> None:
        if not (current and self._is_letter(current)):
            self.pending = None
        elif has_changed(self.pending, current, self._px_per_deg):
            self.pending = current

    def _is_letter(self, fixation: Fixation) -> bool:
        if self._leftover and self._leftover.contains(fixation.x, fixation.y):
            return False
        self._leftover = None
        return self.area.contains(*self.drift.correct(fixation.x, fixation.y))


def has_changed(scored: Fixation | None, current: Fixation, px_per_deg: float) -> bool:
    """Whether the fixation in progress is worth scoring again, since it was `scored`."""
    if scored is None or scored.start_ms != current.start_ms:
        return True
    grown_ms = current.end_ms - scored.end_ms
    moved_deg = math.dist(current[2:], scored[2:]) / px_per_deg
    has_grown = grown_ms >= max(_RESCORE_MS, _RESCORE_SHARE * min(scored.duration_ms, _SETTLED_MS))
    return has_grown and (scored.duration_ms < _SETTLED_MS or moved_deg > 1)


def discounted(fixation: Fixation) -> Fixation:
    """As the decoder is given it: a long stare counts as a glance."""
    if fixation.duration_ms < _PARKED_MS:
        return fixation
    return fixation._replace(start_ms=fixation.end_ms - _GLANCE_MS)
