"""Baselines for task inference: chance, the picture alone, three regressions, and density."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from ....models.hmm.topology import Array
from ....models.tasks.training import fit_stimulus_prior
from ....stimuli.study import USUAL_PX_PER_DEG, Study, Viewing
from .features import Features

CHANCE, PICTURE, DWELL, SUMMARY, SACCADES, DENSITY, PLAIN_DENSITY = BASELINES = (
    "chance",
    "picture alone",
    "dwell on areas",
    "summary statistics",
    "saccade regression",
    "density map",
    "plain density map",
)
_BANDWIDTH_DEG = 0.875
_MOST_POINTS = 3000
_RULED_OUT = -20.0


class Baselines:
    """Fits and scores the baselines. Those that use gaze get the stimulus prior, like the model."""

    def __init__(self, study: Study, tasks: list[str]) -> None:
        """`study` holds the trials to learn from."""
        self._study, self._tasks = study, tasks
        self._scale = study.px_per_deg or USUAL_PX_PER_DEG
        self._stimulus_prior = fit_stimulus_prior(study.trials, study.areas, tasks)
        self._seen = Counter((trial.stimulus, trial.task) for trial in study.trials)
        self._features = Features(study, tasks)
        points: dict[tuple[str | None, str], list[Sequence[float]]] = defaultdict(list)
        for trial in study.trials:
            for stimulus in (trial.stimulus, None):
                points[stimulus, trial.task] += [fixation[2:] for fixation in trial.fixations]
        self._points = {k: np.array(xy[:: 1 + len(xy) // _MOST_POINTS]) for k, xy in points.items()}

    def log_odds(self, trials: Sequence[Viewing], counts: Sequence[int]) -> dict[str, Array]:
        """By baseline: (trials, counts, tasks)."""
        pictures = np.array([self._picture(trial) for trial in trials])
        alone, given = pictures[:, :1].repeat(len(counts), 1), pictures[:, 1:]
        found = {CHANCE: np.zeros_like(alone), PICTURE: alone}
        if self._features.labels:
            found[DWELL] = given + self._classified(self._root_dwell, trials, counts)
        found[SUMMARY] = given + self._classified(self._features.summary, trials, counts)
        found[SACCADES] = given + self._classified(self._features.saccades, trials, counts)
        found[DENSITY] = self.density_odds(trials, counts)
        return found

    def density_odds(self, trials: Sequence[Viewing], counts: Sequence[int]) -> Array:
        return np.array(
            [self._picture(trial)[1] + self._density(trial, counts) for trial in trials]
        )

    def _picture(self, trial: Viewing) -> tuple[Array, Array]:
        """Its log odds alone, and those to add to a baseline's."""
        seen = np.array([self._seen[trial.stimulus, task] for task in self._tasks])
        if seen.any():
            return np.log(seen + 0.1), np.where(seen, 0, _RULED_OUT)
        odds = self._stimulus_prior.log_odds(self._study.areas.get(trial.stimulus, ()), self._tasks)
        return odds, odds

    def _classified(
        self,
        features: Callable[[Viewing, Sequence[int]], Array],
        trials: Sequence[Viewing],
        counts: Sequence[int],
    ) -> Array:
        """A logistic regression for each count of fixations, less the tasks' base rates."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        known, asked = (
            np.array([features(trial, counts) for trial in group])
            for group in (self._study.trials, trials)
        )
        truth = np.array([self._tasks.index(trial.task) for trial in self._study.trials])
        odds = np.full((len(trials), len(counts), len(self._tasks)), _RULED_OUT)
        met, times = np.unique(truth, return_counts=True)
        for at in range(len(counts)):
            classifier = make_pipeline(StandardScaler(), LogisticRegression(C=0.1, max_iter=1000))
            chances = classifier.fit(known[:, at], truth).predict_proba(asked[:, at])
            odds[:, at, met] = np.log(chances / times + 1e-300)
        return odds

    def _root_dwell(self, trial: Viewing, counts: Sequence[int]) -> Array:
        return np.sqrt(self._features.dwell(trial, counts))

    def _density(self, trial: Viewing, counts: Sequence[int]) -> Array:
        """A kernel estimate for each task: on this picture if it was seen, or else on all."""
        from scipy.spatial.distance import cdist

        is_seen = any(self._seen[trial.stimulus, task] for task in self._tasks)
        xy, width = np.array(trial.fixations)[:, 2:], _BANDWIDTH_DEG * self._scale
        heights = np.full((len(xy), len(self._tasks)), 1e-3)
        for at, task in enumerate(self._tasks):
            if (key := (trial.stimulus if is_seen else None, task)) in self._points:
                squares = cdist(xy / width, self._points[key] / width, "sqeuclidean")
                heights[:, at] += np.exp(-np.minimum(squares, 100) / 2).mean(1)
        return np.log(heights).cumsum(0)[np.minimum(counts, len(xy)) - 1]
