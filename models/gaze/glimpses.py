"""Glimpses: single samples between fixations that show where a trace began or the eyes turned.

The typing model counts them as fixations too short for I-VT to detect.
"""

import bisect
import math
from collections.abc import Sequence
from operator import attrgetter

from ...stimuli.gaze import Fixation, Sample
from ...stimuli.screen import Box

_LEAST_START_DEG = 1.0
_LEAST_DETOUR_DEG = 1.5
_LONGEST_MS = 500.0
"""Samples further than this before a fixation are no part of the way to it."""
_TIME = attrgetter("t_ms")


def glimpse(
    previous: Fixation | None,
    fixation: Fixation,
    samples: Sequence[Sample],
    area: Box,
    px_per_deg: float,
) -> Fixation | None:
    """The sample in `area`, on the way to `fixation`, that may be a fixation too short to detect.

    `samples` are in order of time, and may reach beyond the two fixations.
    """
    since_ms = max(fixation.start_ms - _LONGEST_MS, previous.end_ms if previous else -math.inf)
    first = bisect.bisect_right(samples, since_ms, key=_TIME)
    stop = bisect.bisect_left(samples, fixation.start_ms, key=_TIME)
    way = [samples[at] for at in range(first, stop) if samples[at].usable]
    if not way:
        return None
    if previous:
        ends = previous[2:], fixation[2:]
        sample = max(way, key=lambda point: sum(math.dist(point[1:3], end) for end in ends))
        detour_px = sum(math.dist(sample[1:3], end) for end in ends) - math.dist(*ends)
        tells = detour_px > _LEAST_DETOUR_DEG * px_per_deg
    else:
        sample = way[0]
        tells = math.dist(sample[1:3], fixation[2:]) > _LEAST_START_DEG * px_per_deg
    if tells and area.contains(sample.x, sample.y):
        return Fixation(sample.t_ms, sample.t_ms, sample.x, sample.y)
    return None
