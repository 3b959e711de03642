"""The paper's exclusion rules: wrong answers, outliers, and re-checking after a word."""

import itertools
import math
import statistics
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ....models.gaze.fixations import PAPER
from ....models.language.lexicon import key_paths
from ....stimuli.trial import Trial
from ..loading import CountingTrial
from ..words.decoding import TrialFixations, traces_of
from ..words.training import unusable

OUTLIER_SDS = 3.0
_ON_KEY = 0.6
"""Within this many key pitches of a letter, a fixation has found it."""


class Exclusion(NamedTuple):
    """A trial that was left out or trimmed, and why."""

    participant: str
    trial: str
    reason: str


def clean_trials(
    trials: Sequence[Trial], px_per_deg: float | None, drop_outliers: bool, drop_rechecks: bool
) -> tuple[list[Trial], list[Exclusion]]:
    traces = list(traces_of(trials, PAPER, px_per_deg))
    reasons = [unusable(trace) for trace in traces]
    if drop_outliers:
        reasons = _with_outliers(reasons, [len(trace.fixations) for trace in traces])
    kept, exclusions = [], []
    for trace, reason in zip(traces, reasons, strict=True):
        trial = replace(trace.trial, px_per_deg=trace.px_per_deg)
        if not reason:
            if drop_rechecks and (checking := _rechecks(trace)):
                end_ms = trace.fixations[-checking - 1].end_ms
                trial = replace(trial, samples=[s for s in trial.samples if s.t_ms <= end_ms])
                reason = f"kept, without {checking} fixations of re-checking"
            kept.append(trial)
        if reason:
            exclusions.append(Exclusion(trial.participant, trial.trial, reason))
    return kept, exclusions


def clean_searches(
    searches: Sequence[CountingTrial], drop_outliers: bool
) -> tuple[list[CountingTrial], list[Exclusion]]:
    counts = [len(search.fixations(PAPER)) for search in searches]
    reasons = [
        "wrong count" if search.details.get("correct") == "0" else "" if count else "no fixations"
        for search, count in zip(searches, counts, strict=True)
    ]
    pairs = list(
        zip(searches, _with_outliers(reasons, counts) if drop_outliers else reasons, strict=True)
    )
    kept = [search for search, reason in pairs if not reason]
    return kept, [Exclusion(s.participant, s.trial, reason) for s, reason in pairs if reason]


def _with_outliers(reasons: list[str], counts: list[int]) -> list[str]:
    """An outlier has a log count of fixations over three SDs from the mean."""
    logs = [math.log(count) for count, reason in zip(counts, reasons, strict=True) if not reason]
    if len(logs) < 3:
        return reasons
    mean, limit = statistics.fmean(logs), OUTLIER_SDS * statistics.stdev(logs)
    return [
        reason or (f"outlier: {count} fixations" if abs(math.log(count) - mean) > limit else "")
        for reason, count in zip(reasons, counts, strict=True)
    ]


def _rechecks(trace: TrialFixations) -> int:
    """How many fixations on the end follow a finished word and return to an earlier letter."""
    keyboard = trace.trial.keyboard
    (path,) = key_paths([trace.trial.word], keyboard.keys.keys())

    def on(letter: str, at: int) -> bool:
        distance_px = math.dist(keyboard.keys[letter][:2], trace.fixations[at][2:])
        return distance_px < _ON_KEY * keyboard.pitch_px

    unread = iter(range(len(trace.fixations)))
    if not all(any(on(letter, at) for at in unread) for letter in path):
        return 0
    after = list(itertools.dropwhile(lambda at: on(path[-1], at), unread))
    return len(after) if any(on(letter, at) for at in after for letter in path[:-1]) else 0
