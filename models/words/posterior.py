"""How likely each word is, given the gaze so far."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...stimuli import arguments
from ..hmm.buffers import borrow
from ..hmm.forward import Forward, State
from ..hmm.topology import Array
from ..language.lexicon import normalise

_UNKNOWN_WORD_PRIOR = 0.03
_LEADERS = 16
_RESCORED_ENDED, _RESCORED_TYPING = 60, 20


class Posterior:
    """The posterior over words, both if the word ends now and if it may still go on."""

    def __init__(
        self,
        words: Sequence[str],
        index: Mapping[str, int],
        prior: Array,
        forward: Forward,
        state: State,
        sharpness: float = 1.0,
        log_any_letters: float = -math.inf,
    ) -> None:
        self.words = words
        self._index = index
        self._prior = prior
        self._forward = forward
        self._state = state
        self._inverse_temperature = sharpness
        self._log_any_letters = log_any_letters

    @functools.cached_property
    def probabilities(self) -> Array:
        """Of each of `words`, if the word ends now. Until any can end, as while typing."""
        ended = self._weigh(self._forward.if_ended(self._state))
        return self.typing_probabilities if ended is None else ended

    @functools.cached_property
    def typing_probabilities(self) -> Array:
        """Of each of `words` being the one under way, however far it has got."""
        typing = self._weigh(self._typing_likelihoods)
        return self._prior if typing is None else typing

    @functools.cached_property
    def no_word(self) -> float:
        """The chance that the trace is no word of the lexicon, nor the start of one.

        The other probabilities take it that it is one.
        """
        evidence = float(self._prior @ self._typing_likelihoods)
        if not evidence > 0:
            return float(self._state.steps > 0)
        log_odds = self._log_any_letters - math.log(evidence) - self._state.log_evidence
        log_odds += math.log(_UNKNOWN_WORD_PRIOR / (1 - _UNKNOWN_WORD_PRIOR))
        return 0.5 + 0.5 * math.tanh(log_odds / 2)

    @functools.cached_property
    def log_evidence(self) -> float:
        """Of the trace so far, as the start of any word of the lexicon."""
        evidence = float(self._prior @ self._typing_likelihoods)
        return math.log(evidence) + self._state.log_evidence if evidence > 0 else -math.inf

    @property
    def log_likelihoods(self) -> Array:
        """Of the trace under each of `words`, if it ends now: the forward pass's own result."""
        with np.errstate(divide="ignore"):
            return np.log(self._forward.if_ended(self._state)) + self._state.log_evidence

    def top(self, count: int = 10) -> list[tuple[str, float]]:
        """The likeliest words if the word ends now, best first."""
        count = arguments.whole(count, "count")
        return self._leaders[:count] if count <= _LEADERS else self._best(self.probabilities, count)

    def top_typing(self, count: int = 10) -> list[tuple[str, float]]:
        """The likeliest words, completions included."""
        if (count := arguments.whole(count, "count")) <= _LEADERS:
            return self._typing_leaders[:count]
        return self._best(self.typing_probabilities, count)

    def probability(self, word: str) -> float:
        return self._of(word, self.probabilities)

    def typing_probability(self, word: str) -> float:
        return self._of(word, self.typing_probabilities)

    def _of(self, word: str, probabilities: Array) -> float:
        word = arguments.of_type(word, str, "word")
        at = self._index.get(word, self._index.get(normalise(word)))
        return 0.0 if at is None else float(probabilities[at])

    @functools.cached_property
    def _leaders(self) -> list[tuple[str, float]]:
        return self._best(self.probabilities, _LEADERS)

    @functools.cached_property
    def _typing_leaders(self) -> list[tuple[str, float]]:
        return self._best(self.typing_probabilities, _LEADERS)

    @functools.cached_property
    def _typing_likelihoods(self) -> Array:
        return self._forward.while_typing(self._state)

    def _weigh(self, likelihoods: Array) -> Array | None:
        joint = borrow(len(likelihoods))
        if self._inverse_temperature != 1:
            likelihoods = np.power(likelihoods, self._inverse_temperature, out=joint)
        np.multiply(self._prior, likelihoods, out=joint)
        total = joint.sum()
        return np.divide(joint, total, out=joint) if total > 0 else None

    def _best(self, probabilities: Array, count: int) -> list[tuple[str, float]]:
        rest = max(0, len(probabilities) - count)
        contenders = np.flatnonzero(probabilities >= np.partition(probabilities, rest)[rest])
        # Ties go to the earlier word, so that every machine gives the same list.
        order = contenders[np.argsort(-probabilities[contenders], kind="stable")[:count]]
        return [(self.words[int(at)], float(probabilities[at])) for at in order]


class RescoredPosterior(Posterior):
    """A posterior whose leading words share their probability out again, by a finer model."""

    def __init__(
        self,
        first: Posterior,
        likelihoods: Callable[[list[str]], tuple[Array, Array]],
        inverse_temperature: float,
    ) -> None:
        """`likelihoods` gives those of some words: if they end now, and if they may go on."""
        super().__init__(
            first.words,
            first._index,
            first._prior,
            first._forward,
            first._state,
            log_any_letters=first._log_any_letters,
        )
        leaders = [*first.top(_RESCORED_ENDED), *first.top_typing(_RESCORED_TYPING)]
        words = list(dict.fromkeys(word for word, _ in leaders))
        places = np.array([first._index[word] for word in words])

        def shared_out(before: Array, own: Array) -> Array:
            joint, after = first._prior[places] * own**inverse_temperature, before.copy()
            if joint.sum() > 0:
                after[places] = joint / joint.sum() * before[places].sum()
            return after

        ended, typing = likelihoods(words)
        self.probabilities = shared_out(first.probabilities, ended if ended.any() else typing)
        self.typing_probabilities = shared_out(first.typing_probabilities, typing)
        self.no_word, self.log_evidence = first.no_word, first.log_evidence
