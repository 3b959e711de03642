"""Fits how the eyes move in each task: HMMs by Baum-Welch, and a discriminative regression."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...stimuli.study import Viewing
from ..hmm.dense import backward_pass, forward_pass
from ..hmm.topology import Array
from .histograms import BINS, hellinger, movement_bins, similarity
from .movement import Movements, SaccadeScale, movement_density
from .task_model import BRIEF, MovementModel, Regression
from .training import stored

_ITERATIONS = 4
_RELEVANCE = 20.0
"""A task's own state is halfway from the shared one after this many fixations."""
_LEAST_VARIANCE = 0.02
_ROW = 64
"""Saccades are cut into rows this long, which Baum-Welch takes all at once."""
_LONG = 100
"""A longer trial gives the regression several examples of about this many fixations."""
_RIDGE = 2.5
_MOST_EXAMPLES, _LANDMARKS = 20_000, 400
_LOG_ODDS = 8.0
"""Brings the regression's scores to about the size of the other sources' log odds."""
_VARIANTS = ((1, 1, 0), (0.7, 0.8, 0.1), (1.4, 1.25, 0.1), (0.7, 1.25, -0.1), (1.4, 0.8, -0.1))
"""Each run is learned as it was, and with other durations, saccade lengths and tilts in radians."""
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
            bins = _varied_bins(movements)
            self._points[id(trial)] = movements.points[1:]
            for length in (_LONG, BRIEF):
                runs = np.array_split(bins, max(1, round(len(bins) / length)))
                self._sums[id(trial), length] = np.vstack([r.sum(0) for r in runs], dtype="f4")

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
        sums = np.vstack([self._sums[id(trial), _LONG] for trial in trials]).sum(0, float)
        usual = np.maximum((sums[1:] / sums[0]).round(4), 1e-4)
        regression = self._regression(trials, _LONG, usual)
        brief = self._regression(trials, BRIEF, usual) if for_changes else regression
        return MovementModel(
            stored(states), stored(moves), usual.tolist(), regression, brief, self._usual_log_deg
        )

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

    def _regression(self, trials: Sequence[Viewing], length: int, usual: Array) -> Regression:
        """Tells the tasks from runs of this `length`, each task counting alike."""
        runs = [self._sums[id(trial), length] for trial in trials]
        truth = np.repeat([self._tasks.index(t.task) for t in trials], list(map(len, runs)))
        order = np.random.default_rng(0).permutation(len(truth))[:_MOST_EXAMPLES]
        truth, table = truth[order], np.vstack(runs)[order].astype(float)
        inputs = hellinger(table[:, 1:], table[:, 0], usual)
        width = round(float(inputs.std(0).mean() + 1e-3) * BINS**0.5, 4)
        landmarks = (inputs[:_LANDMARKS] / width).round(3)
        kernel = similarity(inputs / width, landmarks)
        weighted = kernel.T * (len(truth) / len(self._tasks) / np.bincount(truth)[truth])
        penalty = similarity(landmarks, landmarks) + 1e-3 * np.eye(len(landmarks))
        targets = np.eye(len(self._tasks))[truth] - 1 / len(self._tasks)
        weights = np.linalg.solve(
            weighted @ kernel + _RIDGE * penalty, weighted @ (_LOG_ODDS * targets)
        )
        return Regression(width, landmarks.tolist(), weights.round(4).tolist())


def _varied_bins(movements: Movements) -> Array:
    """(fixations, variants, 1 + BINS): a count, and the bins, as other people might give them."""
    vectors, durations = [], []
    for slowness, zoom, tilt in _VARIANTS:
        turn = np.array([[np.cos(tilt), np.sin(tilt)], [-np.sin(tilt), np.cos(tilt)]])
        vectors.append(movements.from_earlier @ (zoom * turn))
        durations.append(movements.log_duration + np.log(slowness))
    bins = movement_bins(Movements(np.concatenate(vectors), np.concatenate(durations)))
    counted = np.column_stack([np.ones(len(bins)), bins])
    return counted.reshape(len(_VARIANTS), -1, 1 + BINS).swapaxes(0, 1)
