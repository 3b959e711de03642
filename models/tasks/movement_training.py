"""Fits how the eyes move in each task: HMMs by Baum-Welch, and a discriminative regression."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...stimuli.study import Viewing
from ..hmm.dense import backward_pass, forward_pass
from ..hmm.topology import Array
from .histograms import BINS, hellinger, movement_bins
from .movement import Movements, SaccadeScale, movement_density
from .task_model import BRIEF, MovementModel
from .training import stored

_ITERATIONS = 4
_RELEVANCE = 20.0
"""A task's own state is halfway from the shared one after this many fixations."""
_LEAST_VARIANCE = 0.02
_ROW = 64
"""Saccades are cut into rows this long, which Baum-Welch takes all at once."""
_LONG = 100
"""A longer trial gives the regression several examples of about this many fixations."""
_INVERSE_PENALTIES = {_LONG: 0.03, BRIEF: 0.003}
_MOST_EXAMPLES = 20_000
_FIRST_STATES = np.array(
    [
        *(
            [length * x, length * y, np.log(200), 0.7, 0.7, 0.7]
            for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))
            for length in (1.2, 2.8)
        ),
        [0, 0, np.log(700), 1.0, 1.0, 0.6],
    ]
)
"""A short and a long saccade in each of four directions, and a long fixation."""


class MovementTrainer:
    """Measures a study's movements once, and fits a model to any of its trials."""

    def __init__(self, trials: Sequence[Viewing], tasks: list[str], px_per_deg: float) -> None:
        self._tasks = tasks
        self.people: dict[str, SaccadeScale] = defaultdict(SaccadeScale)
        """Each participant's scale, over all their trials."""
        for trial in trials:
            known = self.people[trial.participant]
            self.people[trial.participant] = known.after(trial.fixations, px_per_deg)
        saccades, sum_log_deg = np.sum(list(self.people.values()), 0)
        self._usual_log_deg = usual = round(float(sum_log_deg / max(saccades, 1)), 4)
        self._points, self._sums = dict[int, Array](), dict[tuple[int, int], Array]()
        for trial in trials:
            person = self.people[trial.participant]
            movements = Movements.of((), trial.fixations, px_per_deg, person, usual)
            bins = np.column_stack([np.ones(len(trial.fixations)), movement_bins(movements)])
            self._points[id(trial)] = movements.points[1:]
            for length in _INVERSE_PENALTIES:
                runs = np.array_split(bins, max(1, round(len(bins) / length)))
                self._sums[id(trial), length] = np.array([run.sum(0) for run in runs])

    def fit(self, trials: Sequence[Viewing], for_changes: bool = True) -> MovementModel:
        """`trials` are some of those that it was made with."""
        size = len(_FIRST_STATES)
        shared = self._baum_welch(trials, _FIRST_STATES, np.full((size, size), 1 / size))
        own = [
            self._baum_welch([trial for trial in trials if trial.task == task], *shared)
            for task in self._tasks
        ]
        states = np.array([states for states, _ in own])
        moves = np.array([np.vstack([moves, moves.mean(0)]) for _, moves in own])
        usual, regression = self._regression(trials, _LONG)
        brief = self._regression(trials, BRIEF)[1] if for_changes else regression
        tables = (stored(table) for table in (states, moves, usual, regression, brief))
        return MovementModel(*tables, usual_log_deg=self._usual_log_deg)

    def _baum_welch(
        self, trials: Sequence[Viewing], first_states: Array, first_moves: Array
    ) -> tuple[Array, Array]:
        """With a prior at the first values, so that a rare state stays near them."""
        points = np.vstack([np.zeros((0, 3)), *(self._points[id(trial)] for trial in trials)])
        padded = np.vstack([points, np.full((_ROW - len(points) % _ROW, 3), np.nan)])
        states, moves, size = first_states, first_moves, len(first_states)
        prior = np.hstack([states[:, :3], states[:, :3] ** 2 + states[:, 3:] ** 2])
        for _ in range(_ITERATIONS):
            emissions = movement_density(padded, states).reshape(-1, _ROW, size).swapaxes(0, 1)
            alpha, scales = forward_pass(moves.mean(0), moves, emissions)
            shares, made = backward_pass(alpha, moves, emissions / scales)
            shares = shares.swapaxes(0, 1).reshape(-1, size)[: len(points)]
            moments = shares.T @ np.hstack([points, points**2]) + _RELEVANCE * prior
            means, squares = np.split(moments / (shares.sum(0)[:, None] + _RELEVANCE), 2, axis=1)
            states = np.hstack([means, np.sqrt(np.maximum(squares - means**2, _LEAST_VARIANCE))])
            moves = made + _RELEVANCE * first_moves
            moves /= moves.sum(1, keepdims=True)
        return states, moves

    def _regression(self, trials: Sequence[Viewing], length: int) -> tuple[Array, Array]:
        """The usual bins, and the weights that tell the tasks from runs of this `length`."""
        from sklearn.linear_model import LogisticRegression

        runs = [self._sums[id(trial), length] for trial in trials]
        truth = np.repeat([self._tasks.index(t.task) for t in trials], list(map(len, runs)))
        some = slice(None, None, 1 + len(truth) // _MOST_EXAMPLES)
        truth, table = truth[some], np.vstack(runs)[some]
        counts, sums = table[:, 0], table[:, 1:]
        usual, weights = sums.sum(0) / counts.sum(), np.zeros((len(self._tasks), 1 + BINS))
        if len(met := np.unique(truth)) > 1:
            inputs = hellinger(sums, counts, usual)
            spread = inputs.std(0).mean() + 1e-3
            fitted = LogisticRegression(
                C=_INVERSE_PENALTIES[length], class_weight="balanced", max_iter=500
            )
            fitted.fit(inputs / spread, truth)
            rows = np.column_stack([fitted.intercept_, fitted.coef_ / spread])
            weights[met] = rows if len(met) > 2 else np.vstack([-rows, rows]) / 2
        return usual, weights
