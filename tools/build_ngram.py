"""Rebuilds models/language/ngram_en.npz.

    python -m tools.build_ngram DATA DICTIONARY...

Needs `pip install chitchat-dataset`. A DICTIONARY is a word list that gives names their capital:
Debian's american-english and british-english. Only the mixing weights see the AAC tuning text.
"""

import itertools
import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from tools import texts
from yarbus import Lexicon
from yarbus.models.language import english
from yarbus.models.language.ngram import (
    LONGEST_HISTORY,
    NAME,
    UNKNOWN,
    WORD_BITS,
    Level,
    Ngrams,
    ngram_path,
)
from yarbus.models.language.text import START, spelled_sentences

LEXICON = Lexicon.for_language()
EVERYDAY = """monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays
thursdays fridays saturdays sundays january february march april may june july august september
october november december christmas easter thanksgiving halloween english french spanish german
italian chinese american british mexican indian god mom mum dad grandma grandpa mr mrs ms dr tv ok
dvd pm internet wifi i i'm i'll i've i'd"""
"""Written with a capital, but nobody's name. Model-labelled."""
MENDED = {
    word.replace("'", ""): word
    for word in LEXICON.words[:5000]
    if "'" in word and word.replace("'", "") in english.DEBRIS
} | {"u": "you", "ur": "your", "r": "are"}
CLOSEST_SHARE = 0.25


def find_names(written: Iterable[str], dictionary: set[str]) -> set[str]:
    """Words that mostly have a capital inside a sentence, or that nobody vouches for without."""
    inside = Counter(
        w for text in written for words in spelled_sentences(text, "en") for w in words[1:]
    )
    names = set()
    for word in {word.removesuffix("'s") for word in LEXICON.words}:
        small, capital = inside[word], inside[word.capitalize()]
        listed = word.capitalize() in dictionary or word.upper() in dictionary
        if word in dictionary:
            if listed and capital >= max(small, 1):
                names.add(word)
        elif listed or small < max(5, 3 * capital):
            names.add(word)
    return names - set(EVERYDAY.split()) - english.CARE


def discounted(counts: np.ndarray) -> np.ndarray:
    """Less Chen and Goodman's three discounts, which follow from the counts of counts."""
    n = np.bincount(np.minimum(counts, 5), minlength=6) + 1e-9
    ratio = n[1] / (n[1] + 2 * n[2])
    discounts = [0, *(np.clip(k - (k + 1) * ratio * n[k + 1] / n[k], 0.1, k) for k in (1, 2, 3))]
    return counts - np.array(discounts)[np.minimum(counts, 3)]


def kneser_ney(grams: Sequence[Sequence[int]], least: Sequence[int]) -> list[Level]:
    """`grams` are a word, then its history from the latest word back, as far as it goes.

    A history is kept if its count reaches `least` for its length.
    """
    rows = np.array([[*gram, *[-1] * (len(least) + 2 - len(gram))] for gram in grams])
    levels = []
    for length, fewest in enumerate(least, 1):
        reach = rows[rows[:, length] >= 0]
        keys = np.zeros(len(reach), np.uint64)
        for column in (*range(1, length + 1), 0):
            keys = keys << np.uint64(WORD_BITS) | reach[:, column].astype(np.uint64)
        # Below the top, a word counts once for each different word that came before its history.
        order = np.lexsort((reach[:, length + 1], keys))
        keys, older = keys[order], reach[order, length + 1]
        fresh = np.r_[True, (keys[1:] != keys[:-1]) | (older[1:] != older[:-1])] | (older < 0)
        keys, counts = np.unique(keys[fresh], return_counts=True)
        histories, groups = np.unique(keys >> np.uint64(WORD_BITS), return_inverse=True)
        totals = np.bincount(groups, counts)
        chances = (discounted(counts) / totals[groups]).astype(np.float16)
        kept = (totals[groups] >= fewest) & (chances > 0) & ((counts > 1) | (length < 3))
        sizes = np.bincount(groups[kept], minlength=len(totals))
        backoffs = 1 - np.bincount(groups[kept], chances[kept], len(totals))
        levels.append(
            Level(
                histories[sizes > 0].astype(np.int64),
                sizes[sizes > 0].astype(np.uint16),
                backoffs[sizes > 0].astype(np.float32),
                keys[kept].astype(np.uint16),
                chances[kept],
            )
        )
    return levels


def grams_of(sentences: Iterable[Sequence[int]], length: int) -> list[Sequence[int]]:
    """Each sentence begins with the number of `START`."""
    return [s[max(0, at - length) : at + 1][::-1] for s in sentences for at in range(1, len(s))]


def closest(chat: list[list[int]], aac: list[list[int]], size: int) -> list[list[int]]:
    """The sentences whose words are most like the AAC text's (after Moore and Lewis)."""
    theirs, ours = (np.bincount(np.concatenate(text), minlength=size) for text in (chat, aac))
    usual = (theirs + 0.5) / (theirs + 0.5).sum()
    gain = np.log((ours + 5000 * usual) / (ours.sum() + 5000) / usual)
    return sorted(chat, key=lambda words: -gain[words].mean())[: int(CLOSEST_SHARE * len(chat))]


def fit_weights(ngrams: Ngrams, sentences: list[list[int]]) -> np.ndarray:
    """Those under which `sentences` are likeliest."""
    chances, depths = [], []
    for word, *history in grams_of(sentences, LONGEST_HISTORY):
        found = [table.after(history[::-1]) for table in ngrams.tables]
        single = ngrams.singles[word] + 1e-7
        chances.append(
            [b * single + sum(p[w == word].sum() for w, p in parts) for b, parts in found]
        )
        depths.append([len(parts) for _, parts in found])
    chances, depths, shape = np.array(chances), np.array(depths), ngrams.weights.shape

    def cost(logs: np.ndarray) -> float:
        weights = np.exp(logs.reshape(shape))[np.arange(shape[0]), depths]
        return -np.log((weights * chances).sum(1) / weights.sum(1)).sum() + logs @ logs / 2

    return np.exp(minimize(cost, np.zeros(ngrams.weights.size)).x.reshape(shape)).round(3)


def build(data: Path, dictionary: set[str]) -> dict[str, np.ndarray]:
    chats, messages = texts.training_chats(), texts.lines(data, "aac_train")
    turns = [text for chat in chats for _, text in chat]
    names = find_names([*turns, *messages], dictionary)
    words = {START: 0, NAME: 1, UNKNOWN: 2}

    def token(word: str) -> str:
        word = MENDED.get(word, word)
        if word.removesuffix("'s") in names:
            return NAME
        return word if word in LEXICON.index and not LEXICON.is_offensive(word) else UNKNOWN

    def numbered(text: str) -> list[list[int]]:
        tokens = ([START, *map(token, sentence)] for sentence in texts.sentences(text))
        return [[words.setdefault(word, len(words)) for word in sentence] for sentence in tokens]

    aac = numbered("\n".join(messages))
    spoken = [[numbered(text) for _, text in chat] for chat in chats]
    chat = [sentence for turns in spoken for turn in turns for sentence in turn]
    replies = [
        [reply[0][1], *turn[-1][1 : LONGEST_HISTORY + 1]]
        for turns in spoken
        for turn, reply in itertools.pairwise(turns)
        if turn and reply
    ]
    tables = {
        "0": kneser_ney(grams_of(aac, 3), (1, 1, 2)),
        "1": kneser_ney(grams_of(closest(chat, aac, len(words)), 3), (1, 2, 3)),
        "2": kneser_ney(grams_of(chat, 3), (1, 2, 3)),
        "replies": kneser_ney(replies, (5, 5, 5)),
    }
    followed = [np.bincount(tables[at][0].words, minlength=len(words)) for at in "02"]
    arrays = {
        "words": np.frombuffer("\n".join(words).encode(), np.uint8),
        "names": np.frombuffer("\n".join(sorted(names)).encode(), np.uint8),
        "singles": sum(counts / counts.sum() / 2 for counts in followed).astype(np.float32),
        "weights": np.ones((3, LONGEST_HISTORY + 1)),
    }
    for name, levels in tables.items():
        for length, level in enumerate(levels):
            arrays |= {
                f"{name}.{length}.{field}": array for field, array in level._asdict().items()
            }
    ngrams = Ngrams(arrays)
    tuning = texts.sentences("\n".join(texts.unseen(data, "aac_dev")))
    arrays["weights"] = fit_weights(ngrams, [ngrams.numbers([START, *s]) for s in tuning])
    print(f"{sum(len(s) - 1 for s in [*aac, *chat]):,} words of text, {len(names):,} names")
    return arrays


if __name__ == "__main__":
    listed = {word for path in sys.argv[2:] for word in Path(path).read_text().split()}
    np.savez_compressed(ngram_path("en"), **build(Path(sys.argv[1]), listed))
