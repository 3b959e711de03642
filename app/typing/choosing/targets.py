"""Which control the eyes are on: the likeliest, given how far off gaze tends to be."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....stimuli.screen import Box
from ....stimuli.view import Control
from ...formats.settings import Settings
from .drift import DriftCorrection
from .dwell import Point

_NOTHING = math.exp(-2)
"""Over two SDs from everything, gaze is on nothing."""
_CORE_SDS = 0.5
"""People look inside a box, not at its edge."""
_LABEL_SHARE, _DOUBT_SDS, _LEAST_RATE = 0.2, (1.3, 2.8), 0.4
_DWELT_ON, _READ = 2.5, 0.5
"""The prior odds of the control being dwelt on, and of what is only there to be read."""


class Targets(NamedTuple):
    """All that can be looked at on a page, and how accurately gaze can point at it."""

    controls: tuple[Control, ...]
    row: Callable[[], tuple[Control, ...]]
    """The suggestions above the keys. They need the posterior, so ask only when gaze is near."""
    row_box: Box
    readable: Sequence[Box]
    """All else that draws the eyes: the keys, the text, the chart and the hint."""
    has_trace: bool
    """The page has keys that are traced, so a blink at nothing ends the word."""
    drift: DriftCorrection | None
    sd_px: float
    """The spread of gaze around what is looked at."""
    error_px: float
    """The calibration's measured error."""
    px_per_deg: float
    settings: Settings

    def corrected(self, point: Point) -> Point:
        return self.drift.correct(*point) if self.drift else point

    def at(self, point: Point, dwelt_on: Control | None) -> Control | None:
        """The control that gaze at `point` is most likely on; None if it is on none."""
        sd_px, controls = self.sd_px, self.controls
        if self.row_box.grown(3 * sd_px).contains(*point):
            controls += self.row()
        best = None
        most = max([_NOTHING, *(_READ * _fit(point, sd_px, box) for box in self.readable)])
        for control in controls:
            chance = _fit(point, sd_px, control.reach or control.box)
            if control.style == "area":
                chance *= _READ
            elif dwelt_on and control.box == dwelt_on.box:
                chance *= _DWELT_ON
            if chance > most:
                best, most = control, chance
        return best

    def dwell_rate(self, point: Point, control: Control) -> float:
        """How fast a steady dwell counts, up to 1. People look at a label; idle gaze anywhere."""
        (x, y), box = point, control.box
        if not control.steady or control.style == "area" or control.reach:
            return 1.0
        dx = max(abs(x - box.x) - _LABEL_SHARE * box.width / 2, 0)
        dy = max(abs(y - box.y) - _LABEL_SHARE * box.height / 2, 0)
        (near, far), sds = _DOUBT_SDS, math.hypot(dx, dy) / max(self.sd_px, self.error_px)
        doubt = min(max((sds - near) / (far - near), 0), 1)
        return 1 - doubt * (1 - _LEAST_RATE)


def _fit(point: Point, sd_px: float, box: Box) -> float:
    (x, y), inset_px = point, _CORE_SDS * sd_px
    dx = max(abs(x - box.x) - max(box.width / 2 - inset_px, 0), 0) / sd_px
    dy = max(abs(y - box.y) - max(box.height / 2 - inset_px, 0), 0) / sd_px
    return math.exp(-(dx * dx + dy * dy) / 2) if dx + dy < 6 else 0.0
