"""A baseline with no model of gaze: the keys looked at, matched to words by common subsequence.

It follows OptiKey's multi-key selection. The first and last letter come from the trace.
"""

import itertools
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from yarbus import Lexicon, Trial
from yarbus.models.language.lexicon import key_paths


class Tuning(NamedTuple):
    """The settings of the key-matching baseline."""

    least_ms: float = 250
    at_least_mean: bool = True
    """Also drop visits shorter than the mean."""
    fixed_ends: bool = True
    frequency_weight: float = 0.0


DEFAULTS = Tuning()
GRID = [
    Tuning(least_ms, False, fixed_ends, weight)
    for least_ms in (50, 100, 150, 200, 250, 300)
    for fixed_ends in (True, False)
    for weight in (1e-6, 0.05, 0.1, 0.2, 0.4)
]


def visits(trial: Trial) -> list[tuple[str, float]]:
    """Runs of samples by their nearest key, with their length in ms."""
    letters, centres = (
        list(trial.keyboard.keys),
        np.array(list(trial.keyboard.keys.values()))[:, :2],
    )
    samples = np.array([sample[:3] for sample in trial.samples])
    distances = np.linalg.norm(samples[:, None, 1:] - centres, axis=2)
    nearest = distances.argmin(1)[distances.min(1) < trial.keyboard.pitch_px]
    step_ms = np.ptp(samples[:, 0]) / len(samples)
    return [(letters[key], len(list(run)) * step_ms) for key, run in itertools.groupby(nearest)]


class Matcher:
    """Ranks a lexicon's words by their longest common subsequence with the keys fixated."""

    def __init__(self, lexicon: Lexicon) -> None:
        paths = key_paths(lexicon.words, set("abcdefghijklmnopqrstuvwxyz"))
        self.index, self.log_prior = lexicon.index, np.log(lexicon.prior)
        self.lengths = np.array([max(1, len(path)) for path in paths])
        self.firsts, self.lasts = (
            np.array([p[at] for p in paths]) for at in (slice(1), slice(-1, None))
        )
        self.masks = defaultdict(lambda: np.zeros(len(paths), np.uint64))
        for word, path in enumerate(paths):
            for at, letter in enumerate(path[:60]):
                self.masks[letter][word] |= np.uint64(1 << at)

    def ranks(self, trial: Trial, tunings: list[Tuning]) -> list[int]:
        runs, scores, ranks = visits(trial), {}, []
        if trial.word not in self.index or not runs:
            return [len(self.index)] * len(tunings)
        for tuning in tunings:
            mean_ms = np.mean([ms for _, ms in runs[1:-1]] or [0]) if tuning.at_least_mean else 0
            keys = "".join(key for key, ms in runs if ms >= max(tuning.least_ms, mean_ms))
            first, last = (keys[0], keys[-1]) if keys else (runs[0][0], runs[-1][0])
            if keys not in scores:
                scores[keys] = self._common(keys or first) ** 2 / self.lengths
            score = scores[keys] + tuning.frequency_weight * self.log_prior
            if tuning.fixed_ends:
                score = score + 100 * ((self.firsts == first) & (self.lasts == last))
            at = self.index[trial.word]
            ranks.append(int((score > score[at]).sum() + (score[:at] == score[at]).sum()) + 1)
        return ranks

    def _common(self, keys: str) -> np.ndarray:
        """The longest common subsequence with every word, by Hyyrö's bit-parallel method."""
        rows = np.full(len(self.lengths), ~np.uint64(0))
        for key in keys:
            matches = rows & self.masks[key]
            rows = (rows + matches) | (rows - matches)
        return np.bitwise_count(~rows).astype(float)
