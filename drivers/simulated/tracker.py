"""A simulated uncalibrated tracker, and a person who follows a calibration target."""

import math
from collections.abc import Callable, Iterator

from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from .eye import Condition, Eye

STEADY = Condition(0.05, 0.0, 0.3, 300, 0.35, 200, 0.35, 0, 12)
"""Looking hard at a small dot, through a noisy tracker."""
_LATENCY_MS = 200.0


def in_raw_units(sample: Sample, screen: Screen) -> Sample:
    """As a camera sees it: mirrored, unequal in its axes, sheared, and bent to second order."""
    if not sample.valid:
        return sample
    u, v = 2 * sample.x / screen.width_px - 1, 2 * sample.y / screen.height_px - 1
    x = 255 - 90 * (u + 0.03 * v + 0.04 * u * u + 0.03 * u * v)
    y = 130 + 30 * (v - 0.04 * u + 0.08 * u * u + 0.04 * v * v)
    return Sample(sample.t_ms, round(x, 1), round(y, 1))


def follow_dot(eye: Eye, dot: Callable[[], tuple[float, ...] | None]) -> Iterator[Sample]:
    """For as long as there is a dot, catch up with it each time it has moved."""
    goal = None
    while place := dot():
        if goal is None or math.dist(goal, place[:2]) > 1:
            goal = place[:2]
            yield from eye.fixate(place[0], place[1], _LATENCY_MS)
        else:
            yield from eye.hold(50)
