"""Refixations, real and simulated: python -m benchmarks.gaze.small_saccades DATA"""

import itertools
import math
import random
import sys
from pathlib import Path

import numpy as np

from tools.train_search import load
from yarbus import detect_fixations
from yarbus.drivers.simulated.eye import REFERENCE, Eye
from yarbus.models.gaze.fixations import ivt_named

FORAGING_PX_PER_DEG = 59.3


def main(data: Path) -> None:
    real = []
    for _, objects, kinds, fixations in load(data / "foraging"):
        xy, places = np.array([f[2:] for f in fixations]), np.array([item[:2] for item in objects])
        on = ((xy[:, None] - places) ** 2).sum(-1).argmin(1)
        again = (on[1:] == on[:-1]) & np.array([objects[at].shape in kinds for at in on[1:]], bool)
        real += list(np.hypot(*np.diff(xy, axis=0).T)[again] / FORAGING_PX_PER_DEG)
    print(f"real: {len(real)}, quartiles in degrees", np.percentile(real, (25, 50, 75)).round(2))
    eye, samples, places = Eye(REFERENCE, 30, random.Random(0)), [], []
    for _ in range(1000):
        samples += eye.fixate(0, 0, eye.duration_ms(on_target=True))
        places.append((eye.x, eye.y))
    sizes = [math.dist(*pair) / 30 for pair in itertools.pairwise(places)]
    print("simulated: quartiles", np.percentile(sizes, (25, 50, 75)).round(2))
    for threshold in ("50", "15"):
        found = len(list(detect_fixations(samples, 30, ivt_named(threshold))))
        print(f"at {threshold} deg/s, {found} of {len(places)} looks are told apart")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
