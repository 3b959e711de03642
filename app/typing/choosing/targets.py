"""Which control the eyes are on: the likeliest, given how far off gaze tends to be."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from ....stimuli.screen import Box
from ....stimuli.view import Control, Verb
from ...formats.settings import Settings
from .drift import DriftCorrection
from .dwell import Point

_NOTHING = math.exp(-2)
"""Over two SDs from everything, gaze is on nothing."""
_CORE_SDS = 0.5
"""People look inside a box, not at its edge."""
_LIKELY_WORD = 2.0
_BEYOND_DEG, _COARSE_SD_DEG = 3.0, 1.5
_SURE_FROM_TO, _LEAST_SURE_RATE = (0.55, 0.92), 0.15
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
    scatter_px: float = 0.0
    """The RMS distance of a poor tracker's samples from their fixation; 0 for a good tracker."""
    edges: Box | None = None
    """The window, if gaze is so coarse that a little beyond its edge must count as on it."""
    needs_gaze: bool = False
    """The page is of no use to someone who is scanning."""
    scanned_last: Box = Box(0, 0, 0, 0)
    """The controls in it are seldom wanted, so the rows below it are scanned before them."""

    def corrected(self, point: Point) -> Point:
        x, y = self.drift.correct(*point) if self.drift else point
        if self.edges and self.edges.grown(_BEYOND_DEG * self.px_per_deg).contains(x, y):
            inside = self.edges.grown(-self.px_per_deg)
            return min(max(x, inside.left), inside.right), min(max(y, inside.top), inside.bottom)
        return x, y

    def at(self, point: Point, dwelt_on: Control | None) -> Control | None:
        """The control that gaze at `point` is most likely on; None if it is on none."""
        sd_px, controls = self.sd_px, self.controls
        if self.row_box.grown(3 * sd_px).contains(*point):
            controls += self.row()
        best = None
        most = max([_NOTHING, *(_READ * _fit(point, sd_px, box) for box in self.readable)])
        for control in controls:
            chance = _fit(point, sd_px, control.reach or control.box) * self._odds(control)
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
        if self.edges and not control.vital:
            return self._sureness(point, control)
        if not control.steady or control.style == "area" or control.reach:
            return 1.0
        dx = max(abs(x - box.x) - _LABEL_SHARE * box.width / 2, 0)
        dy = max(abs(y - box.y) - _LABEL_SHARE * box.height / 2, 0)
        (near, far), sds = _DOUBT_SDS, math.hypot(dx, dy) / max(self.sd_px, self.error_px)
        doubt = min(max((sds - near) / (far - near), 0), 1)
        return 1 - doubt * (1 - _LEAST_RATE)

    def _odds(self, control: Control) -> float:
        """Coarse gaze often lands between two suggestions, where the likelier word should win."""
        is_likely = control.action.verb == Verb.PICK and control.style in ("best", "likely")
        return _LIKELY_WORD if self.edges and is_likely else 1.0

    def _sureness(self, point: Point, control: Control) -> float:
        """Coarse gaze between two controls counts slowly: waiting costs less than a wrong one."""
        sd_px = _COARSE_SD_DEG * self.px_per_deg
        near_row = self.row_box.grown(3 * sd_px).contains(*point)
        others = (*self.controls, *(self.row() if near_row else ()))
        own = math.dist(point, (control.reach or control.box)[:2]) ** 2
        odds = sum(
            self._odds(other)
            * math.exp(
                min(
                    (own - math.dist(point, (other.reach or other.box)[:2]) ** 2) / (2 * sd_px**2),
                    9,
                )
            )
            for other in others
            if other.box != control.box and "area" not in (other.style, control.style)
        )
        low, high = _SURE_FROM_TO
        return min(
            max((1 / (1 + odds / self._odds(control)) - low) / (high - low), _LEAST_SURE_RATE), 1
        )


def _fit(point: Point, sd_px: float, box: Box) -> float:
    (x, y), inset_px = point, _CORE_SDS * sd_px
    dx = max(abs(x - box.x) - max(box.width / 2 - inset_px, 0), 0) / sd_px
    dy = max(abs(y - box.y) - max(box.height / 2 - inset_px, 0), 0) / sd_px
    return math.exp(-(dx * dx + dy * dy) / 2) if dx + dy < 6 else 0.0
