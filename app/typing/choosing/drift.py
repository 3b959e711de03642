"""Drift correction: the gaze offset that is learned from typing, applied to all gaze."""

import math

import numpy as np

from ....models.gaze.adaptation import Adaptation
from ....models.words.model import Model
from ....stimuli.keyboard import Keyboard
from ....stimuli.screen import Box

_AHEAD_S = 2.0
"""A poor tracker's error changes quickly, so between words less of it is taken to last."""


class DriftCorrection:
    """Takes the learned offset off gaze, in pixels. Beyond the keys it holds as at their edge."""

    def __init__(
        self,
        adaptation: Adaptation,
        model: Model,
        keyboard: Keyboard,
        px_per_deg: float,
        in_word: bool = False,
    ) -> None:
        """`in_word` says that `adaptation` has learned from the word under way."""
        self._errors, self._px_per_deg = adaptation.errors, px_per_deg
        self._t_s = 0.0 if in_word else _AHEAD_S
        unit_px = model.unit_px(keyboard.pitch_px, px_per_deg)
        self._miss_px: list[list[float]] = (adaptation.correction * unit_px).tolist()
        xs, ys = ([key[axis] for key in keyboard.keys.values()] for axis in (0, 1))
        self._area = Box.from_edges(min(xs), min(ys), max(xs), max(ys)).grown(keyboard.pitch_px)

    @property
    def offset_px(self) -> float:
        middle = self._area[:2]
        if self._errors:
            return math.dist(middle, self.correct(*middle))
        return math.hypot(*self._miss_px[0])

    def correct(self, x: float, y: float) -> tuple[float, float]:
        if self._errors:
            xy_deg = np.array([x, y]) / self._px_per_deg
            dx, dy = (self._errors.mean_deg(xy_deg, self._t_s) * self._px_per_deg).tolist()
            return x - dx, y - dy
        area, (constant, by_x, by_y) = self._area, self._miss_px
        across = min(max(2 * (x - area.x) / area.width, -1), 1)
        down = min(max(2 * (y - area.y) / area.height, -1), 1)
        return (
            x - constant[0] - across * by_x[0] - down * by_y[0],
            y - constant[1] - across * by_x[1] - down * by_y[1],
        )


class SelfCalibration:
    """The adaptation in force. The last word's lesson goes, and comes back, with the word."""

    def __init__(self, adaptation: Adaptation) -> None:
        self.adaptation = adaptation
        self._lesson: tuple[dict[int, str], Adaptation, Adaptation] | None = None
        self._standing: dict[int, str] = {}

    def teach(self, words: dict[int, str], adaptation: Adaptation) -> None:
        """`words`, by their numbers, are what `adaptation` took the gaze to mean."""
        self._lesson, self._standing = (words, self.adaptation, adaptation), dict(words)
        self.adaptation = adaptation

    def correct(self, number: int, word: str) -> None:
        if self._lesson and number in self._standing:
            words, without, with_them = self._lesson
            self._standing[number] = word
            self.adaptation = with_them if self._standing == words else without

    def restart(self, adaptation: Adaptation) -> None:
        self.adaptation, self._lesson = adaptation, None
