"""Which control a look was meant for: the likeliest, given how far off gaze tends to be."""

import math
from collections.abc import Iterable

from ....stimuli.screen import Box
from ....stimuli.view import Control

_NOTHING = math.exp(-2)
"""Over two SDs from everything, a look is at nothing."""
_CORE_SDS = 0.5
"""People aim inside a box, not at its edge."""
_LABEL_SHARE, _DOUBT_SDS, _LEAST_CONVICTION = 0.2, (1.3, 2.8), 0.4
_RESTED_ON, _READ = 2.5, 0.5
"""The prior odds of the control being rested on, and of what is only there to be read."""


def looked_at(
    x: float,
    y: float,
    sd_px: float,
    controls: Iterable[Control],
    readable: Iterable[Box],
    rested_on: Control | None,
) -> Control | None:
    """`readable` is all else that draws looks: the keys, the text, the chart and the hint."""
    best, most = None, max((_READ * _fit(x, y, sd_px, box) for box in readable), default=0.0)
    most = max(most, _NOTHING)
    for control in controls:
        chance = _fit(x, y, sd_px, control.reach or control.box)
        if control.style == "area":
            chance *= _READ
        elif rested_on and control.box == rested_on.box:
            chance *= _RESTED_ON
        if chance > most:
            best, most = control, chance
    return best


def conviction(x: float, y: float, sd_px: float, control: Control) -> float:
    """How fast a steady rest here counts, up to 1. People look at a label; idle gaze anywhere."""
    box = control.box
    if not control.steady or control.style == "area" or control.reach:
        return 1.0
    dx = max(abs(x - box.x) - _LABEL_SHARE * box.width / 2, 0)
    dy = max(abs(y - box.y) - _LABEL_SHARE * box.height / 2, 0)
    near, far = _DOUBT_SDS
    doubt = min(max((math.hypot(dx, dy) / sd_px - near) / (far - near), 0), 1)
    return 1 - doubt * (1 - _LEAST_CONVICTION)


def _fit(x: float, y: float, sd_px: float, box: Box) -> float:
    inset_px = _CORE_SDS * sd_px
    dx = max(abs(x - box.x) - max(box.width / 2 - inset_px, 0), 0) / sd_px
    dy = max(abs(y - box.y) - max(box.height / 2 - inset_px, 0), 0) / sd_px
    return math.exp(-(dx * dx + dy * dy) / 2) if dx + dy < 6 else 0.0
