"""The prior over the next word, given the text before it.

It mixes n-grams, the person's own history, the partner's last words and a neural model's
prediction.
"""

import functools
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import ArrayLike

from ...stimuli.errors import YarbusError
from ..hmm.topology import Array
from .elision import weights_after
from .history import History
from .lexicon import Lexicon
from .ngram import LONGEST_HISTORY, Ngrams, Part, shipped_ngrams
from .script import LANGUAGES, script_for
from .text import last_sentences

MAX_PREDICTED_WORDS = 1000
COST_PER_NAT = 10

_PLAIN_SHARE = 0.15
"""Is always left to single words' frequencies, so that no context can rule a word out."""
_CORPUS_SHARE = 0.5
"""Of the single words' probabilities, against the lexicon's own frequencies."""
_LANGUAGE_WEIGHT = 2000
"""The language's frequencies count for as much as this many of the person's own words."""
_MOST_OWN = 0.7
_REPLY_SHARE = 0.5
_ECHO_SHARE = 0.04
_ECHO_FREQUENCY = 1e-3
"""A word that is rarer than this is likelier once somebody has used it."""
_UNITS: dict[str, float] = dict.fromkeys(("ml", "mg", "kg", "cm", "km"), 0.01)
"""Their shares after a number, which the n-grams know nothing of."""
_NEURAL_WEIGHT = 0.7


@dataclass(frozen=True)
class NeuralPrediction:
    """A neural model's likeliest next words for one context.

    It is recorded, so that replay gets the same prior without the model.
    """

    words: str = ""
    """Its likeliest next words, with a space between them."""
    costs: tuple[int, ...] = ()
    """Minus the log probability of each, in tenths of a nat."""

    def __post_init__(self) -> None:
        count = len(self.costs)
        if not len(set(self.words.split())) == len(self.words.split()) == count:
            raise YarbusError("A language model's prediction needs each word once, with one cost.")
        if count > MAX_PREDICTED_WORDS or not all(0 <= cost < 1000 for cost in self.costs):
            raise YarbusError(
                "A language model's prediction is too long, or has a cost out of range."
            )


@dataclass(frozen=True)
class Context:
    """What comes before a word: the text, the partner's words, and any neural prediction."""

    text: str = ""
    """Everything before the word, as written."""
    partner: str = ""
    """What the other person just said."""
    prediction: NeuralPrediction | None = None


class Prior(Protocol):
    """What a decoder needs of a language model: probabilities over a lexicon's words."""

    @property
    def lexicon(self) -> Lexicon: ...

    def prior_after(self, context: Context) -> Array:
        """A probability above 0 for each of `lexicon.words`."""
        ...

    def log_probabilities(self, history: Sequence[str], indices: ArrayLike) -> Array:
        """Of the words at `indices`, after `history`: a sentence's words so far, in lower case.

        For searches: it builds no vector, and leaves out earlier sentences, partner and prediction.
        """
        ...


class _Mixture(NamedTuple):
    """A distribution as `left` times the single words' probabilities, plus a few parts."""

    left: float
    parts: list[Part]

    def under(self, parts: Iterable[Part]) -> "_Mixture":
        """With `parts` added, and all else shrunk to make room."""
        parts = list(parts)
        rest = 1 - sum(float(chances.sum()) for _, chances in parts)
        return _Mixture(self.left * rest, [*((at, p * rest) for at, p in self.parts), *parts])


class NgramPrior:
    """A `Prior` from word frequencies, the language's n-grams if any, and a person's history."""

    def __init__(
        self, lexicon: Lexicon, history: History | None = None, ngrams: Ngrams | None = None
    ) -> None:
        """Call `refresh` whenever `history` changes."""
        self.lexicon = lexicon
        self._history = history or History()
        self._ngrams = ngrams = ngrams or shipped_ngrams(lexicon.language)
        self._language = lexicon.prior
        if ngrams:
            index = lexicon.index
            self._places = np.array([index.get(word, -1) for word in ngrams.words])
            known = self._places >= 0
            # A small lexicon gets only a small part of what the tables leave to single words.
            self._coverage = max(float(ngrams.singles[known].sum()), 1e-6)
            self._language = lexicon.prior * (1 - _CORPUS_SHARE * known.any())
            shares = ngrams.singles[known] * (_CORPUS_SHARE / self._coverage)
            self._language[self._places[known]] += shares
        self._elided = script_for(lexicon.language).elided if lexicon.language in LANGUAGES else ()
        self._weights_after = functools.cache(functools.partial(weights_after, lexicon))
        self._summed = functools.lru_cache(maxsize=256)(self._sum)
        self._counts = np.zeros(len(lexicon.words))
        self.refresh(self._history.counts)

    def refresh(self, words: Iterable[str]) -> None:
        """`words` are those whose counts have changed."""
        at, counts = self._part({word: self._history.counts.get(word, 0) for word in words})
        self._counts[at] = counts
        total = float(self._counts.sum())
        room = max(total + _LANGUAGE_WEIGHT, total / _MOST_OWN)
        self._singles: Array = self._language * (1 - total / room) + self._counts / room
        self._summed.cache_clear()

    def is_name(self, word: str) -> bool:
        return bool(self._ngrams and word.removesuffix("'s") in self._ngrams.names)

    def prior_after(self, context: Context) -> Array:
        *earlier, sentence = last_sentences(context.text, self.lexicon.language)
        said = [*filter(None, last_sentences(context.partner, self.lexicon.language))]
        mixture = self._of_language(sentence)
        if self._ngrams and said and not sentence:
            replies = self._placed(self._ngrams.replying_to(said[-1])[1])
            mixture = mixture.under((at, p * _REPLY_SHARE) for at, p in replies)
        mixture = mixture.under([self._echoes([*said, *earlier])])
        if context.prediction:
            predicted = self._with_prediction(self._vector(mixture), context.prediction)
            mixture = _Mixture(0.0, [(np.arange(len(predicted)), predicted)])
        return self._vector(self._finished(mixture, sentence))

    def log_probabilities(self, history: Sequence[str], indices: ArrayLike) -> Array:
        if history and f"{history[-1]}'" in self._elided:
            history = history[-1:]  # what follows is a whole vector, too large to keep many of
        left, places, chances = self._summed(tuple(history[-LONGEST_HISTORY:]))
        indices = np.asarray(indices, int)
        at = places.searchsorted(indices)
        return np.log(left * self._singles[indices] + chances[at] * (places[at] == indices))

    def _sum(self, sentence: tuple[str, ...]) -> tuple[float, np.ndarray, Array]:
        left, parts = self._finished(self._of_language(sentence), sentence)
        # The place past the last word ends every search.
        places = np.concatenate([*(at for at, _ in parts), [len(self.lexicon.words)]])
        chances = np.concatenate([*(p for _, p in parts), [0.0]])
        places, groups = np.unique(places, return_inverse=True)
        return left, places, np.asarray(np.bincount(groups, chances), float)

    def _of_language(self, sentence: Sequence[str]) -> _Mixture:
        if not self._ngrams:
            return _Mixture(1.0, [])
        left, parts = self._ngrams.after(sentence)
        left, parts = left * self._coverage, self._placed(parts)
        total = left + sum(float(chances.sum()) for _, chances in parts)
        return _Mixture(left / total, [(at, chances / total) for at, chances in parts])

    def _finished(self, mixture: _Mixture, sentence: Sequence[str]) -> _Mixture:
        if sentence and sentence[-1].isdigit():
            mixture = mixture.under([self._part(_UNITS)])
        for shares in self._history.after(sentence):
            mixture = mixture.under([self._part(shares)])
        left, parts = mixture
        rest = 1 - _PLAIN_SHARE
        mixture = _Mixture(left * rest + _PLAIN_SHARE, [(at, p * rest) for at, p in parts])
        if sentence and (elided := f"{sentence[-1]}'") in self._elided:
            fitting = self._vector(mixture) * self._weights_after(elided)
            return _Mixture(0.0, [(np.arange(len(fitting)), fitting / fitting.sum())])
        return mixture

    def _echoes(self, sentences: Iterable[Sequence[str]]) -> Part:
        at, _ = self._part({word: 1.0 for words in sentences for word in words})
        weights = _ECHO_FREQUENCY / (_ECHO_FREQUENCY + self._language[at])
        return at, weights * (_ECHO_SHARE / (weights.sum() + 2))

    def _with_prediction(self, prior: Array, prediction: NeuralPrediction) -> Array:
        """A weighted geometric mean. Words that the prediction omits keep their proportions."""
        chances = (math.exp(-cost / COST_PER_NAT) for cost in prediction.costs)
        at, listed = self._part(dict(zip(prediction.words.split(), chances, strict=True)))
        ratios = np.full(len(prior), max(1 - listed.sum(), 0.01) / max(1 - prior[at].sum(), 1e-9))
        ratios[at] = listed / prior[at]
        mixed = prior * ratios**_NEURAL_WEIGHT
        return mixed / mixed.sum()

    def _vector(self, mixture: _Mixture) -> Array:
        vector = self._singles * mixture.left
        for at, chances in mixture.parts:
            vector[at] += chances
        return vector

    def _part(self, shares: Mapping[str, float]) -> Part:
        index = self.lexicon.index
        at = np.array([index.get(word, -1) for word in shares], int)
        return at[at >= 0], np.fromiter(shares.values(), float, len(at))[at >= 0]

    def _placed(self, parts: Iterable[Part]) -> list[Part]:
        """From the tables' numbers to the lexicon's."""
        placed = ((self._places[words], chances) for words, chances in parts)
        return [(at[at >= 0], chances[at >= 0]) for at, chances in placed]
