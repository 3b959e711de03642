"""What may follow an elided word, such as French l'."""

import unicodedata

import numpy as np

from ..hmm.topology import Array
from .lexicon import Lexicon

_OPEN_SOUNDS = "aeiouyhœæ"
_BEFORE_CONSONANT, _UNLISTED = 1e-4, 0.3


def weights_after(lexicon: Lexicon, elided: str) -> Array:
    """A factor for each word: the share of its uses that are joined to `elided`.

    A word that begins with a consonant is all but ruled out.
    """
    words, index, prior = lexicon.words, lexicon.index, lexicon.prior
    firsts = {word[0] for word in words}
    opens = {first for first in firsts if unicodedata.normalize("NFD", first)[0] in _OPEN_SOUNDS}
    # A joined form that is not listed is rarer than any word that is.
    unlisted = np.minimum(prior.min() / prior, _UNLISTED)
    weights = unlisted * np.where([word[0] in opens for word in words], 1.0, _BEFORE_CONSONANT)
    for joined, word in enumerate(words):
        if word.startswith(elided) and (at := index.get(word[len(elided) :])) is not None:
            weights[at] = min(prior[joined] / prior[at], 1.0)
    return weights
