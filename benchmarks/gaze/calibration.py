"""Error over the keyboard after calibrating a bent, noisy tracker with one look away. Simulated.

python -m benchmarks.gaze.calibration
"""

import math
import random

import numpy as np

from yarbus import Sample, make_keyboard
from yarbus.app.tracking.calibrating import POINT_COUNTS, CalibrationRun
from yarbus.drivers.simulated.eye import Eye
from yarbus.drivers.simulated.tracker import STEADY, follow_dot, in_raw_units
from yarbus.stimuli.regions import Regions
from yarbus.stimuli.screen import Screen

SCREEN = Screen()
KEYBOARD = make_keyboard("qwerty", Regions(SCREEN.box).keyboard)
RUNS = 40


def error_deg(points: int, seed: int) -> float:
    rng, run = (
        random.Random(seed),
        CalibrationRun(SCREEN, "", SCREEN.box, points, KEYBOARD.pitch_px),
    )
    missed = rng.choice([visit.target for visit in run._visits if not visit.is_check])
    angle, away_px = rng.uniform(0, 2 * math.pi), rng.uniform(3, 10) * SCREEN.px_per_deg
    instead = (missed[0] + away_px * math.cos(angle), missed[1] + away_px * math.sin(angle))

    def dot() -> tuple | None:
        return instead if run.target and math.dist(run.target[:2], missed) < 1 else run.target

    for sample in follow_dot(Eye(STEADY, SCREEN.px_per_deg, rng), dot):
        run.feed(in_raw_units(sample, SCREEN))
    keys = [Sample(0, *key[:2]) for key in KEYBOARD.keys.values()]
    seen = [run.result.calibration.apply(in_raw_units(key, SCREEN)) for key in keys]
    return (
        np.mean([math.dist(a[1:3], b[1:3]) for a, b in zip(keys, seen, strict=True)])
        / SCREEN.px_per_deg
    )


if __name__ == "__main__":
    for points in POINT_COUNTS:
        errors = [error_deg(points, seed) for seed in range(RUNS)]
        print(
            f"{points} points, {RUNS} runs: mean {np.mean(errors):.2f}°, worst {max(errors):.2f}°"
        )
