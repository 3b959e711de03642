"""Intervals, paired comparisons and learning curves. The unit is always the person."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from ...formats.text_entry import METHODS
from .scores import Means, PhraseScore, by_person, mean

COMPARED = ("wpm", "uncorrected_error", "corrected_error", "selections_per_character")
_LEAST_BLOCKS = 3
"""A power law goes through any two points."""


class Estimate(NamedTuple):
    """A mean over people, with its SD and its 95% t interval. Those take two people."""

    people: int
    mean: float
    sd: float
    low: float
    high: float


class Comparison(NamedTuple):
    """`method` less `against`, over the people who used both."""

    measure: str
    method: str
    against: str
    people: int
    difference: float
    low: float
    high: float
    t: float
    p: float
    p_holm: float
    """Corrected for all pairs of methods, within this measure."""
    wilcoxon_p: float
    cohens_dz: float


class LearningCurve(NamedTuple):
    """Words a minute by block, and the power law wpm = first_wpm × block ^ exponent."""

    blocks: dict[int, Estimate]
    first_wpm: float
    exponent: float
    r_squared: float


def estimate(values: Iterable[float]) -> Estimate:
    measured = [value for value in values if not math.isnan(value)]
    count, centre = len(measured), mean(measured)
    if count < 2:
        return Estimate(count, centre, math.nan, math.nan, math.nan)
    sd = float(np.std(measured, ddof=1))
    margin = float(stats.t.ppf(0.975, count - 1)) * sd / math.sqrt(count)
    return Estimate(count, centre, sd, centre - margin, centre + margin)


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down correction. A test that could not be made is NaN, and does not count."""
    ranked = sorted((p, at) for at, p in enumerate(p_values) if not math.isnan(p))
    adjusted, highest = [math.nan] * len(p_values), 0.0
    for rank, (p, at) in enumerate(ranked):
        adjusted[at] = highest = min(1.0, max(highest, (len(ranked) - rank) * p))
    return adjusted


def learning_curve(scores: Sequence[PhraseScore]) -> LearningCurve:
    blocks = {
        block: estimate(m.wpm for m in by_person(s for s in scores if s.block == block).values())
        for block in sorted({score.block for score in scores})
    }
    points = [(block, wpm.mean) for block, wpm in blocks.items() if wpm.mean > 0]
    if len(points) < _LEAST_BLOCKS:
        return LearningCurve(blocks, math.nan, math.nan, math.nan)
    slope, intercept, r, *_ = np.array(stats.linregress(*np.log(points).T)).tolist()
    return LearningCurve(blocks, math.exp(intercept), slope, r**2)


class TextEntryResults:
    """All that is reported of a study, by method."""

    def __init__(self, scores: Sequence[PhraseScore]) -> None:
        self.scores = scores
        used = {method: [s for s in scores if s.method == method] for method in METHODS}
        self.people = {str(method): by_person(own) for method, own in used.items() if own}
        self.curves = {str(method): learning_curve(own) for method, own in used.items() if own}
        self.summary = {
            method: {
                name: estimate(getattr(means, name) for means in people.values())
                for name in Means._fields
            }
            for method, people in self.people.items()
        }
        self.comparisons = [row for name in COMPARED for row in compare(self.people, name)]


def compare(people: Mapping[str, Mapping[str, Means]], measure: str) -> list[Comparison]:
    """Every pair of methods. `people` has each method's means, by person."""
    rows: list[Comparison] = []
    for against, method in itertools.combinations(people, 2):
        paired = (
            getattr(means, measure) - getattr(people[against][person], measure)
            for person, means in people[method].items()
            if person in people[against]
        )
        differences = [value for value in paired if not math.isnan(value)]
        count, difference, sd, low, high = estimate(differences)
        t = p = wilcoxon_p = dz = math.nan
        if sd > 1e-9:
            t, p = np.array(stats.ttest_1samp(differences, 0)).tolist()
            wilcoxon_p = np.array(stats.wilcoxon([d for d in differences if d])).tolist()[1]
            dz = difference / sd
        rows.append(
            Comparison(
                measure, method, against, count, difference, low, high, t, p, p, wilcoxon_p, dz
            )
        )
    corrected = holm([row.p for row in rows])
    return [row._replace(p_holm=p) for row, p in zip(rows, corrected, strict=True)]
