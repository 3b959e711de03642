"""Baum-Welch for every model. The means stay on the objects; the rest is fitted."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...stimuli.errors import YarbusError
from ..hmm.chain import Chain, Smoothed
from ..hmm.counts import Counts
from ..hmm.emissions import Family, Observations, Sought, Values
from ..hmm.topology import Array, Symbol
from .model import ANY, Model, Parameters

LEAST_TRIALS = 5
LEAST_FIXATIONS = 30
MOST_ITERATIONS = 25
_CONVERGED = 5e-4
"""The gain in log likelihood, for each fixation, below which training stops."""
_NEGLIGIBLE = 1e-3


class TrainingExample(NamedTuple):
    """The fixations of one trial, with the symbols that were sought and their targets."""

    observations: Observations
    sought: Sought
    path: Sequence[Symbol]
    kind: str = ANY

    def pairs(self) -> Observations:
        """The fixations, as (fixations, steps)."""
        where = np.zeros((len(self.observations.xy), len(self.path)))
        where[:1, 1:2] = 1
        observations = self.observations.pick(np.indices(where.shape)[0])
        return observations.after_missing(self.sought.target_xy[0], where)


class Fit(NamedTuple):
    """The result of Baum-Welch: the parameters, and the log likelihood along the way."""

    parameters: Parameters
    log_likelihoods: list[float]
    """Before training, and after each iteration."""


class _Pairs:
    """Every fixation beside every step of its path, so that one call gives all the emissions."""

    def __init__(self, examples: Sequence[TrainingExample], family: Family) -> None:
        self.examples, self.family = examples, family
        shown = [example.sought.target + example.sought.similar > 0 for example in examples]
        width = max(int(weighty.sum(1).max()) for weighty in shown)
        observations, sought = [], []
        for example, weighty in zip(examples, shown, strict=True):
            fixation, step = np.indices((len(example.observations.xy), len(example.path))).reshape(
                2, -1
            )
            observations.append(example.pairs().pick((fixation, step)))
            sought.append([array[step] for array in _narrowed(example.sought, weighty, width)])
        self.observations = Observations(*map(np.concatenate, zip(*observations, strict=True)))
        self.sought = Sought(*map(np.concatenate, zip(*sought, strict=True)))

    def smooth(self, parameters: Parameters) -> Iterator[Smoothed | None]:
        table = self.family.log_density(parameters.emission, self.observations, self.sought)
        chains: dict[tuple[Symbol, ...], Chain] = {}
        stop = 0
        for example in self.examples:
            start, stop = stop, stop + len(example.observations.xy) * len(example.path)
            key = (
                tuple(example.path) if parameters.topology.by_letter else ("",) * len(example.path)
            )
            if key not in chains:
                chains[key] = Chain(parameters.topology, example.path)
            own_table = table[:, start:stop].reshape(len(table), -1, len(example.path))
            yield chains[key].smooth(chains[key].spread(own_table))


def _narrowed(sought: Sought, weighty: NDArray[np.bool], width: int) -> Sought:
    """Just the objects that matter to each step, `width` of them."""
    order = np.argsort(~weighty, axis=1, kind="stable")[:, :width]
    spare = ((0, 0), (0, width - order.shape[1]))
    target, similar = (
        np.pad(np.take_along_axis(weights, order, 1), spare) for weights in sought[1:3]
    )
    objects_xy = sought.objects_xy[0][np.pad(order, spare)]
    return Sought(objects_xy, target, similar, np.repeat(sought.region, len(order), 0))


def baum_welch(start: Parameters, family: Family, examples: Sequence[TrainingExample]) -> Fit:
    """Leaves out traces that have too few fixations for their word."""
    _check_enough(examples)
    found = _Pairs(examples, family).smooth(start)
    examples = [example for example, smoothed in zip(examples, found, strict=True) if smoothed]
    _check_enough(examples)
    pairs, fixations = (
        _Pairs(examples, family),
        sum(len(example.observations.xy) for example in examples),
    )
    best, trying, history = start, start, list[float]()
    for _ in range(MOST_ITERATIONS):
        smoothed = [result for result in pairs.smooth(trying) if result]
        total = sum(result.log_likelihood for result in smoothed)
        # The M-step leaves out negligible terms, which can cost a hair at the very top.
        if len(smoothed) < len(examples) or (history and total < history[-1]):
            break
        best = trying
        history.append(total)
        if len(history) > 1 and total - history[-2] < _CONVERGED * fixations:
            break
        counts = Counts(best.topology)
        weights = [counts.add(e.path, s) for e, s in zip(examples, smoothed, strict=True)]
        emission = _maximise(best.emission, pairs, np.hstack(weights)[: len(family.states)])
        trying = Parameters(counts.topology(), emission)
    return Fit(best, history)


def _maximise(values: Values, pairs: _Pairs, weights: Array) -> dict[str, float]:
    """The M-step for the emissions. Complements and heavy tails have no closed form."""
    from scipy.optimize import minimize

    family, rows = pairs.family, weights.sum(0) > _NEGLIGIBLE
    observations, sought = (
        pairs.observations.pick(rows),
        Sought(*(array[rows] for array in pairs.sought)),
    )
    weights = weights[:, rows] / weights.sum()
    free = family.fitted_bounds(values)
    bounds = np.array(list(free.values()))

    def named(logs: Array) -> dict[str, float]:
        fitted = zip(free, np.clip(np.exp(logs), *bounds.T).tolist(), strict=True)
        return {**values, **dict(fitted)}

    def cost(logs: Array) -> float:
        return -float((weights * family.log_density(named(logs), observations, sought)).sum())

    start = np.log([values[name] for name in free])
    result = minimize(cost, start, method="L-BFGS-B", bounds=np.log(bounds), options={"maxiter": 6})
    return named(result.x if result.fun <= cost(start) else start)


def _check_enough(examples: Sequence[TrainingExample]) -> None:
    fixations = sum(len(example.observations.xy) for example in examples)
    if len(examples) < LEAST_TRIALS or fixations < LEAST_FIXATIONS:
        raise YarbusError(
            f"Too little to train on: {len(examples)} usable trials with {fixations} fixations. "
            f"It takes {LEAST_TRIALS} trials and {LEAST_FIXATIONS} fixations, and a trial needs a "
            "fixation for each letter."
        )
    if max(np.ptp(example.observations.xy, axis=0).max() for example in examples) < 0.25:
        raise YarbusError("The gaze never moves in these trials. Check the units of x and y.")


def fit_model(model: Model, examples: Sequence[TrainingExample]) -> tuple[Model, list[float]]:
    """Refits `model` for each kind of keyboard that has enough examples.

    Also returns the log likelihood before training and after each iteration.
    """
    if not model.family.bounds:
        return model, []
    by_kind: dict[str, list[TrainingExample]] = defaultdict(list)
    for example in examples:
        by_kind[example.kind].append(example)
    most = max(map(len, by_kind.values()), default=0)
    _check_enough(examples)
    parameters, histories = dict(model.parameters), list[list[float]]()
    for kind, group in by_kind.items():
        if len(group) >= min(most, 4 * LEAST_TRIALS):
            parameters[kind], history = baum_welch(model.parameters_for(kind), model.family, group)
            histories.append(history)
    steps = range(max(map(len, histories)))
    totals = [
        math.fsum(history[min(step, len(history) - 1)] for history in histories) for step in steps
    ]
    return replace(model, parameters=parameters), totals


def most_fixated(histogram: Counter[str], letter: str, fallback: str) -> str:
    """The two other letters most fixated while `letter` was sought; shape breaks ties."""
    others = (histogram.keys() | set(fallback)) - {letter}
    return "".join(sorted(others, key=lambda o: (-histogram[o], o not in fallback, o))[:2])
