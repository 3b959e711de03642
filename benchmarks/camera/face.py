"""Gaze from one real face: its accuracy, what changes after calibrating cost, learning, and speed.

    python -m benchmarks.camera.face DATA [accuracy | changes | learning | speed]

The features and penalties were chosen on the development targets alone.
"""

import csv
import functools
import sys
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from yarbus.app.tracking.footage import calibrate
from yarbus.app.tracking.lessons import Label, Learn
from yarbus.app.tracking.mapper import GazeMapper
from yarbus.drivers.camera.crops import Image, Points
from yarbus.drivers.camera.footage import Footage
from yarbus.drivers.camera.landmarks import Landmarker
from yarbus.drivers.camera.measuring import inspect
from yarbus.drivers.camera.source import Measurement
from yarbus.models.gaze.regression import GazeMap
from yarbus.stimuli.screen import Box

SCREEN_CM = np.array([19.7, 26.3])
TARGET_OF = np.arange(125) // 5
CALIBRATION = TARGET_OF < 5
DEVELOPMENT = ~CALIBRATION & np.isin((TARGET_OF - 5) % 4, (0, 3))
TEST = ~CALIBRATION & ~DEVELOPMENT
KEY = (0.1, 0.12)


def moved(frame: Image, degrees: float = 0, px: float = 0, scale: float = 1) -> Image:
    rows, columns = frame.shape[:2]
    matrix = cv2.getRotationMatrix2D((columns / 2, rows / 2), degrees, scale)
    matrix[:, 2] += (px, px / 2)
    return cv2.warpAffine(frame, matrix, (columns, rows), borderMode=cv2.BORDER_REPLICATE)


def dimmed(frame: Image, share: float | Points, noise: float = 0) -> Image:
    grain = np.random.default_rng(int(frame.sum())).normal(0, noise, frame.shape)
    return np.clip(frame * share + grain, 0, 255).astype(np.uint8)


CHANGES: dict[str, Callable[[Image], Image]] = {
    "unchanged": lambda frame: frame,
    "size and brightness halved": lambda frame: (
        cv2.resize(frame, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA) // 2
    ),
    "shifted 45 px (2 cm)": lambda frame: moved(frame, px=40),
    "turned 5°": lambda frame: moved(frame, degrees=5),
    "turned 15°": lambda frame: moved(frame, degrees=15),
    "15% smaller": lambda frame: moved(frame, scale=0.85),
    "dimmed to a half": lambda frame: dimmed(frame, 0.5),
    "dimmed to a quarter, with noise": lambda frame: dimmed(frame, 0.25, noise=3),
    "lit from one side": lambda frame: dimmed(frame, np.linspace(0.1, 1, frame.shape[1])[:, None]),
}


@functools.cache
def measured(folder: Path, change: str) -> list[Measurement]:
    landmarker, frames = Landmarker(), map(CHANGES[change], Footage(folder))
    return [inspect(0, frame, landmarker.find(frame)).measurement for frame in frames]


@functools.cache
def targets(folder: Path) -> Points:
    with (folder / "targets.csv").open() as file:
        return np.array([(float(row["x"]), float(row["y"])) for row in csv.DictReader(file)])


def calibrated(folder: Path, change: str = "unchanged") -> GazeMap:
    known = {frame: tuple(targets(folder)[frame]) for frame in np.flatnonzero(CALIBRATION)}
    return calibrate(measured(folder, change), known)


def errors_cm(folder: Path, gaze_map: GazeMap, change: str) -> Points:
    """NaN for a lost frame."""
    gaze = [
        (np.nan, np.nan) if features is None else gaze_map.apply(features)
        for _, features in measured(folder, change)
    ]
    return np.hypot(*((gaze - targets(folder)) * SCREEN_CM).T)


def report(name: str, errors: Points) -> None:
    parts = {"test": TEST, "development": DEVELOPMENT, "both": ~CALIBRATION}
    means = "  ".join(f"{part} {np.nanmean(errors[kept]):.2f}" for part, kept in parts.items())
    print(f"  {name:32} {means}  lost {np.isnan(errors).sum()} of {len(errors)}", flush=True)


def accuracy(folder: Path) -> None:
    print("Mean error of a frame in cm, from five targets")
    for change in list(CHANGES)[:2]:
        report(change, errors_cm(folder, calibrated(folder, change), change))


def changes(folder: Path) -> None:
    print("The same, with the frames changed after calibrating")
    for change in CHANGES:
        report(change, errors_cm(folder, calibrated(folder), change))


def after_typing(folder: Path, change: str, slip: Points, wrong: float, seed: int) -> float:
    """The test targets' error after 15 words whose keys are development targets.

    The whole map is first put off by `slip`, as by a head that has shifted.
    """
    rng, mapper = np.random.default_rng(seed), GazeMapper(calibrated(folder).shifted(slip))
    keys, t_ms = np.unique(TARGET_OF[DEVELOPMENT]), 0.0
    for number in range(15):
        start_ms, word = t_ms + 1, rng.choice(keys, 4, replace=False)
        for frame in (5 * word[:, None] + np.arange(5)).ravel():
            sample, features = measured(folder, change)[frame]
            mapper.map(Measurement(sample._replace(t_ms=(t_ms := t_ms + 33)), features))
        places = targets(folder)[5 * word]
        if rng.random() < wrong:  # as near a miss as a decoder makes: two letters are a key away
            places[rng.choice(4, 2, replace=False)] += rng.choice([-1, 1], (2, 2)) * KEY
        boxes = tuple(Box(*place, *KEY) for place in places)
        mapper.teach(Learn(str(number), Label(start_ms, t_ms, boxes)))
    return float(np.nanmean(errors_cm(folder, mapper.kept, change)[TEST]))


def learning(folder: Path) -> None:
    print("Test targets: before, after 15 simulated words, and with a third of the words wrong")
    cases = [(change, change, np.zeros(2)) for change in CHANGES]
    for name, change, slip in [*cases, ("map 2.8 cm off", "unchanged", 2 / SCREEN_CM)]:
        before = np.nanmean(errors_cm(folder, calibrated(folder).shifted(slip), change)[TEST])
        right, wrong = (
            np.mean([after_typing(folder, change, slip, share, seed) for seed in range(5)])
            for share in (0, 1 / 3)
        )
        print(f"  {name:32} {before:.2f}  {right:.2f}  {wrong:.2f}", flush=True)


def speed(folder: Path) -> None:
    landmarker, gaze_map, times_ms = Landmarker(), calibrated(folder), []
    for frame in Footage(folder):
        wide = cv2.copyMakeBorder(frame, 40, 40, 400, 400, cv2.BORDER_REPLICATE)
        start_s = time.process_time()
        gaze_map.apply(inspect(0, wide, landmarker.find(wide)).measurement.features)
        times_ms.append(1000 * (time.process_time() - start_s))
    median, slow = np.percentile(times_ms, [50, 95])
    print(f"A 1280 × 720 frame, in CPU time: median {median:.1f} ms, 95th percentile {slow:.1f}")


if __name__ == "__main__":
    PARTS = {part.__name__: part for part in (accuracy, changes, learning, speed)}
    if len(sys.argv) < 2 or not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    for chosen in sys.argv[2:] or PARTS:
        PARTS[chosen](Path(sys.argv[1], "webcam", "face"))
