"""Next-word suggestions, and corrections of the last word in the light of the next."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from ..hmm.topology import Array
from .lexicon import Lexicon, normalise
from .prior import Prior
from .text import sentence_so_far

_REPAIR_ODDS = 3
_FIRST_CANDIDATES = 64


def likeliest(
    lexicon: Lexicon, prior: Array, count: int, is_stranger: Callable[[str], bool]
) -> list[tuple[str, float]]:
    """Best first, without offensive words, strangers' names or words whose prior is 0."""
    width = max(_FIRST_CANDIDATES, 2 * count)
    while True:
        rest = max(0, len(prior) - width)
        leaders = np.flatnonzero((prior >= np.partition(prior, rest)[rest]) & (prior > 0))
        suggestions: list[tuple[str, float]] = []
        for at in leaders[np.argsort(-prior[leaders], kind="stable")].tolist():
            if len(suggestions) >= count:
                return suggestions
            word = lexicon.words[at]
            if not (lexicon.is_offensive(word) or is_stranger(word)):
                suggestions.append((word, float(prior[at])))
        if len(leaders) < width:
            return suggestions
        width *= 8


def repair(
    prior: Prior,
    before_text: str,
    alternatives: Sequence[tuple[str, float]],
    written: str,
    next_word: str,
) -> str | None:
    """The alternative that `next_word` makes clearly likelier than the word written, if any.

    It must gain by `next_word`: a word that the person chose over the leader is left alone
    unless there is news.
    """
    following = prior.lexicon.index.get(normalise(next_word))
    chances, written = {word: p for word, p in alternatives if p > 0}, normalise(written)
    if following is None or written not in chances:
        return None
    sentence = sentence_so_far(before_text, prior.lexicon.language)
    fits = {w: float(prior.log_probabilities([*sentence, w], [following])[0]) for w in chances}
    best = max(chances, key=lambda word: math.log(chances[word]) + fits[word])
    news = fits[best] - fits[written]
    lead = news + min(0.0, math.log(chances[best] / chances[written]))
    return best if lead > math.log(_REPAIR_ODDS) else None
