"""The models `scene` and `areas-hmm`: the tempered likelihoods of areas and of places."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from ..hmm.forward import State
from ..hmm.topology import Array
from .inference import Counts
from .movement import SaccadeScale
from .picture_hmms import FIXATIONS_AT_ONCE, PictureHmms

_FIRST_FIXATIONS = 3
_LEAST_SHARE = 1e-300


def recency(before: Array | Counts | int) -> Array:
    """The weight of a fixation with so many `before` it: the first few only get bearings."""
    return np.sqrt(before + _FIRST_FIXATIONS)


class _Progress(NamedTuple):
    states: list[State]
    log_likelihoods: Array
    """(2, tasks): by area states and by spatial components, each up to a constant."""
    weighted: Array
    """The same, with later fixations counting for more."""
    last: tuple[Fixation, ...] = ()

    @property
    def steps(self) -> int:
        return self.states[0].steps


class SceneFilter:
    """Adds up where a person looks on one picture, if their task stays the same."""

    def __init__(self, picture: PictureHmms) -> None:
        self._picture = picture

    def start(self) -> _Progress:
        nothing = np.zeros((2, len(self._picture.tasks)))
        return _Progress([hmms.forward.start for hmms in self._picture.hmms], nothing, nothing)

    def step(self, state: _Progress, fixation: Fixation) -> _Progress:
        observation = self._picture.observe([*state.last, fixation]).pick(slice(-1, None))
        tables = [hmms.log_emissions(observation)[0] for hmms in self._picture.hmms]
        return self._advance(state, tables)._replace(last=(fixation,))

    def log_odds(self, state: _Progress) -> Array:
        evidence = np.vstack([self._picture.log_prior, state.weighted / recency(state.steps)])
        evidence -= evidence.max(1, keepdims=True)
        return self._picture.tempering.weigh(evidence, np.array(state.steps))

    def course(self, fixations: Sequence[Fixation], counts: Counts, person: SaccadeScale) -> Array:
        observations, now = self._picture.observe(fixations), self.start()
        found, wanted = {0: self.log_odds(now)}, set(counts.tolist())
        for at in range(0, len(fixations), FIXATIONS_AT_ONCE):
            some = observations.pick(slice(at, at + FIXATIONS_AT_ONCE))
            for tables in zip(*(h.log_emissions(some) for h in self._picture.hmms), strict=True):
                if (now := self._advance(now, tables)).steps in wanted:
                    found[now.steps] = self.log_odds(now)
        return np.array([found[count] for count in counts.tolist()])

    def _advance(self, now: _Progress, tables: Sequence[Array]) -> _Progress:
        steps = zip(self._picture.hmms, now.states, tables, strict=True)
        states = [hmms.forward.step(state, table) for hmms, state, table in steps]
        after = np.zeros_like(now.weighted)
        after[: len(states)] = np.log([s.finished / s.total + _LEAST_SHARE for s in states])
        gain = recency(now.steps) * (after - now.log_likelihoods)
        return _Progress(states, after, now.weighted + gain)


def scene_evidence(
    picture: PictureHmms, fixations: Sequence[Fixation], counts: Sequence[int]
) -> tuple[Array, Counts]:
    """For training: what `Tempering.weigh` takes, after each count of a trial's fixations."""
    observations = picture.observe(fixations)
    steps, reached = np.arange(len(observations.xy) + 1), np.minimum(counts, len(observations.xy))
    evidence = np.zeros((len(steps), 3, len(picture.tasks)))
    evidence[:, 0] = picture.log_prior
    for row, hmms in enumerate(picture.hmms, start=1):
        totals = hmms.likelihoods(observations)[0].cumsum(0)
        totals -= np.logaddexp.reduce(totals, axis=1, keepdims=True)
        gains = np.diff(np.logaddexp(totals, np.log(_LEAST_SHARE)), axis=0, prepend=0)
        evidence[1:, row] = (recency(steps[:-1, None]) * gains).cumsum(0) / recency(steps[1:, None])
    return (evidence - evidence.max(2, keepdims=True))[reached], reached
