"""Agreement of the fixation detector with human coders, as Cohen's kappa. Real people.

    python -m benchmarks.gaze.fixations DATA

Each data set is scored with the shipped settings, and with those of a grid that do best on the
other. pymovements gets its best setting on the very data that it is scored on.
"""

import itertools
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from yarbus.models.gaze.fixations import ADAPTIVE, detect_fixations
from yarbus.stimuli.gaze import Sample

SETS = {"lund2013": ("*_img_*.gz", (31.5, 29.9)), "hooge2018": ("*.gz", (42.8, 42.8))}
CELLS = list(itertools.product((30, 60, 120, 300), (0.0, 0.3, 0.5)))
"""A rate in Hz, and the SD of added noise in degrees."""
GRID = [
    replace(ADAPTIVE, threshold_deg_s=least, landing_deg_s=landing)
    for least, landing in itertools.product((20, 25), (45, 70))
]
PEERS = list(
    itertools.product(
        ("smooth", "preceding", "neighbors"), (20, 30, 40, 50, 75, 100, 150, 200), (20, 60, 100)
    )
)


class LabelledGaze(NamedTuple):
    """One recording, with each human coder's fixation labels."""

    t_ms: np.ndarray
    xy_deg: np.ndarray
    coders: np.ndarray


def resampled(
    tables: list, px_per_deg: tuple, rate_hz: int, noise_deg: float
) -> list[LabelledGaze]:
    """The sample nearest each tick. A recording slower than that keeps its own."""
    traces = []
    for seed, table in enumerate(tables):
        ticks = np.arange(0, table[-1, 0], 1000 / rate_hz)
        rows = table[np.unique(np.searchsorted((table[1:, 0] + table[:-1, 0]) / 2, ticks))]
        noise = np.random.default_rng(seed).normal(0, noise_deg, (len(rows), 2))
        t_ms = ticks if len(ticks) == len(rows) else rows[:, 0]
        traces.append(LabelledGaze(t_ms, rows[:, 1:3] / px_per_deg + noise, rows[:, 3:] == 1))
    return traces


def kappa(labels: list[np.ndarray], traces: list[LabelledGaze]) -> float:
    """Over all samples, lost ones included; the mean over the coders."""
    ours, theirs = np.concatenate(labels), np.concatenate([trace.coders for trace in traces])
    chance = ours.mean() * theirs.mean(0) + (1 - ours.mean()) * (1 - theirs.mean(0))
    return float((((ours[:, None] == theirs).mean(0) - chance) / (1 - chance)).mean())


def score(traces: list[LabelledGaze], settings: object) -> tuple[float, int]:
    labels, count = [], 0
    for t_ms, xy_deg, _ in traces:
        labels.append(np.zeros(len(t_ms), bool))
        for found in detect_fixations(map(Sample, t_ms.tolist(), *xy_deg.T.tolist()), 1, settings):
            labels[-1] |= (t_ms >= found.start_ms) & (t_ms <= found.end_ms)
            count += 1
    return kappa(labels, traces), count


def peer_scores(traces: list[LabelledGaze], rate_hz: int) -> list[float]:
    """pymovements' speeds under its I-VT rule, which is applied here to all recordings at once."""
    from pymovements.transforms.numpy import pos2vel

    speeds = {
        method: np.concatenate(
            [np.hypot(*pos2vel(t.xy_deg, sampling_rate=rate_hz, method=method).T) for t in traces]
        )
        for method in {method for method, _, _ in PEERS}
    }
    scores = []
    for method, threshold, least_ms in PEERS:
        is_slow = speeds[method] < threshold
        runs = np.cumsum(~is_slow)
        is_long = np.bincount(runs, is_slow)[runs] - 1 >= least_ms * rate_hz / 1000
        scores.append(kappa([is_slow & is_long], traces))
    return scores


def main(data: Path) -> None:
    cells, ours = {}, {}
    for name, (pattern, scale) in SETS.items():
        paths = sorted((data / name).glob(pattern))
        tables = [np.genfromtxt(path, delimiter=",", skip_header=1) for path in paths]
        cells[name] = [resampled(tables, scale, *cell) for cell in CELLS]
        ours[name] = np.array(
            [[score(traces, settings) for settings in GRID] for traces in cells[name]]
        )
    for name, other in itertools.permutations(SETS):
        chosen = ours[other][..., 0].mean(0).argmax()
        peer = np.array([peer_scores(t, c[0]) for t, c in zip(cells[name], CELLS, strict=True)])
        single = peer.mean(0).argmax()
        print(f"{name}. Chosen on {other}: {GRID[chosen]}. pymovements: {PEERS[single]}")
        print("Hz, noise, shipped, chosen, pymovements, its best for the cell, count, the coders'")
        for at, cell in enumerate(CELLS):
            shipped, count = ours[name][at, GRID.index(ADAPTIVE)]
            starts = [np.diff(1 * t.coders, axis=0, prepend=0) == 1 for t in cells[name][at]]
            counts = np.concatenate(starts).sum(0)
            kappas = shipped, ours[name][at, chosen, 0], peer[at, single], peer[at].max()
            figures = *cell, *(f"{value:.3f}" for value in kappas), int(count)
            print(*figures, f"{counts.min()}–{counts.max()}", sep=" | ")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
