"""Heuristics on gaze samples' values, which reveal their units and how data loss is marked."""

import numpy as np

from .gaze_file import MS_PER, Array

STEPS_MS = (0.2, 140.0)
"""From one sample to the next, in any tracker. No two units both fit."""
ENOUGH_ROWS = 5
UNIT_WORDS = {"s": "seconds", "ms": "milliseconds", "us": "microseconds", "ns": "nanoseconds"}
FRACTIONS_REACH = 1.5
DEGREES_REACH = 50.0


def usual_step(times: Array) -> float:
    """0 if time never moves on."""
    steps = np.diff(times[np.abs(times) < 1e20])
    if not (steps > 0).any():
        return 0.0
    # A coarse clock gives several samples the same time.
    return float(np.median(steps[steps > 0]) * np.mean(steps != 0))


def are_uneven(times: Array) -> bool:
    """As the starts of fixations are, and a tracker's ticks are not."""
    steps = np.diff(times[np.abs(times) < 1e20])
    low, high = np.quantile(steps[steps > 0], (0.25, 0.75))
    return bool(high > 1.15 * low)


def unit_fitting(step: float) -> str | None:
    return next((u for u, ms in MS_PER.items() if STEPS_MS[0] <= step * ms <= STEPS_MS[1]), None)


def reach(xy: Array) -> float:
    """How far from the origin most of the gaze stays."""
    return float(np.quantile(np.abs(xy), 0.9))


def are_blank(x: Array, y: Array) -> np.ndarray:
    """Many trackers write 0, 0 or -1, -1 for a lost eye."""
    return (x == y) & ((x == 0) | (x == -1))
