"""Agreement of the fixation detector with human coders, as Cohen's kappa. Real people.

    python benchmarks/fixations.py DATA

The settings that matter are chosen from a grid on the Lund recordings, leaving out the person
who is scored. The infants of hooge2018 are scored with the shipped settings.
"""

import csv
import itertools
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from yarbus.models.gaze.fixations import ADAPTIVE, PAPER, detect_fixations
from yarbus.stimuli.gaze import Sample

NOISES_DEG = (0.0, 0.3, 0.5)
SEEDS = 5
LUND_PX_PER_DEG = np.array([31.5, 29.9])
HOOGE_PX_PER_DEG = 42.8
GRID = [
    replace(ADAPTIVE, threshold_deg_s=least, noise_factor=factor, onset_factor=onset)
    for least, factor, onset in itertools.product((18, 22, 28), (3.0, 3.4, 4.0), (1, 2, 9))
]


def load(path: Path) -> np.ndarray:
    return np.genfromtxt(path, delimiter=",", skip_header=1)


def labels(t_ms: np.ndarray, xy_deg: np.ndarray, settings: object) -> np.ndarray:
    rows = np.column_stack([t_ms, xy_deg]).tolist()
    inside = np.zeros(len(t_ms), bool)
    for fixation in detect_fixations((Sample(*row) for row in rows), 1.0, settings):
        inside |= (t_ms >= fixation.start_ms) & (t_ms <= fixation.end_ms)
    return inside


def confusion(ours: np.ndarray, coders: np.ndarray) -> np.ndarray:
    """Counts, of shape (coder, 4)."""
    return np.array([np.bincount(2 * ours + coder, minlength=4) for coder in coders.T])


def kappa(counts: np.ndarray) -> np.ndarray:
    share = counts / counts.sum(-1, keepdims=True)
    ours, theirs = share[..., 2] + share[..., 3], share[..., 1] + share[..., 3]
    chance = ours * theirs + (1 - ours) * (1 - theirs)
    return ((share[..., 0] + share[..., 3] - chance) / (1 - chance)).mean(-1)


def lund_counts(folder: Path, grid: list) -> np.ndarray:
    """Counts of shape (person, settings, noise, coder, 4), at 60 Hz."""
    with (folder / "recordings.csv").open() as file:
        names = [row["recording"] for row in csv.DictReader(file) if "_img_" in row["recording"]]
    people = sorted({name[:4] for name in names})
    counts = np.zeros((len(people), len(grid), len(NOISES_DEG), 2, 4))
    for number, name in enumerate(names):
        table = load(folder / f"{name}.csv.gz")
        ticks = np.arange(0, table[-1, 0], 1000 / 60)
        table = table[np.abs(table[:, 0] - ticks[:, None]).argmin(1)]
        for (n, noise_deg), seed in itertools.product(enumerate(NOISES_DEG), range(SEEDS)):
            if noise_deg or not seed:
                noise = np.random.default_rng([seed, number]).normal(0, noise_deg, (len(ticks), 2))
                xy_deg = table[:, 1:3] / LUND_PX_PER_DEG + noise
                for s, settings in enumerate(grid):
                    ours = labels(ticks, xy_deg, settings)
                    counts[people.index(name[:4]), s, n] += confusion(ours, table[:, 3:5] == 1)
    return counts


def pymovements_labels(table: np.ndarray, method: str, threshold: float, least_ms: int) -> object:
    import pymovements as pm
    from pymovements.transforms.numpy import pos2vel

    velocity = pos2vel(table[:, 1:3] / HOOGE_PX_PER_DEG, sampling_rate=300, method=method)
    events = pm.events.ivt(
        velocity, minimum_duration=round(least_ms * 0.3), velocity_threshold=threshold
    )
    inside = np.zeros(len(table), bool)
    for onset, offset in events.frame.select("onset", "offset").iter_rows():
        inside[int(onset) : int(offset) + 1] = True
    return inside


def main(data: Path) -> None:
    counts = lund_counts(data / "lund2013", [*GRID, ADAPTIVE, PAPER])
    total = counts.sum(0)
    held_out = sum(own[kappa(total - own)[: len(GRID)].mean(1).argmax()] for own in counts)
    print("Lund, 60 Hz, noise of", NOISES_DEG, "deg")
    print("  chosen without the person scored", kappa(held_out).round(3))
    print("  shipped settings (all people)   ", kappa(total[-2]).round(3))
    print("  the paper's 50 deg/s            ", kappa(total[-1]).round(3))
    print("  best of the grid:", GRID[kappa(total)[: len(GRID)].mean(1).argmax()])

    tables = [load(path) for path in sorted((data / "hooge2018").glob("*.csv.gz"))]

    def score(label: object) -> float:
        return float(kappa(sum(confusion(label(t), t[:, 3:] == 1) for t in tables)))

    ours = score(lambda t: labels(t[:, 0], t[:, 1:3] / HOOGE_PX_PER_DEG, ADAPTIVE))
    print(f"hooge2018, shipped settings {ours:.3f}")
    try:
        peer = max(
            (score(lambda t, setting=setting: pymovements_labels(t, *setting)), setting)
            for setting in itertools.product(
                ("smooth", "preceding"), (20, 50, 75, 100, 150, 200, 300), (20, 60, 100)
            )
        )
        print(f"hooge2018, pymovements at its best setting {peer[1]}: {peer[0]:.3f}")
    except ImportError:
        print("pymovements is not installed, so it was not compared")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
