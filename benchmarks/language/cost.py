"""What the language prior costs in processor time and memory.

python -m benchmarks.language.cost [ngram|neural|NAME]
"""

import random
import resource
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np

from yarbus import Lexicon
from yarbus.models.language.neural import NeuralModel
from yarbus.models.language.ngram import ngram_path
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.models.language.prior import Context

LEXICON = Lexicon.for_language()
SENTENCES = (Path(__file__).parents[1] / "everyday_sentences.txt").read_text().splitlines()
TEXT = " ".join(f"{line.capitalize()}." for line in SENTENCES).split()


def timed(label: str, work: Callable[[int], object], turns: Iterable[int] = (0,)) -> None:
    times_ms = []
    for turn in turns:
        start = time.process_time()
        work(turn)
        times_ms.append(1000 * (time.process_time() - start))
    print(f"{label:52} median {np.median(times_ms):.3f} ms, most {max(times_ms):.1f} ms")


def before(at: int) -> str:
    return " ".join(TEXT[:at])


def ngram() -> None:
    print(f"Installed: {ngram_path('en').stat().st_size / 1e6:.1f} MB")
    own = Vocabulary(LEXICON, PersonalWords())
    timed("Start: the first prior", lambda _: own.prior_after(Context()))

    def word(at: int) -> object:
        own.learn(TEXT[at].strip("."), before(at))
        context = Context(before(at + 1))
        suggestions = own.next_words(context, 5), own.continuations(context, 3)
        return own.prior_after(context), suggestions, own.personal

    timed("A word: learn, prior, suggestions and snapshot", word, range(300))
    chance = random.Random(0)
    words = chance.choices(LEXICON.words, LEXICON.prior.tolist(), k=200_000)
    own.learn_text(" ".join(word + "." * (at % 8 == 0) for at, word in enumerate(words)))
    for at in range(1500):
        own.learn(words[at], " ".join(words[at - at % 8 : at]))
        own.learn_sentence(" ".join(words[at : at + 8]))
    timed("The same, with a history at its limits", word, range(300))
    timed("Completions", lambda at: own.completions(Context(), words[at][:2], 5), range(100))
    some = np.arange(0, 5000, 100)
    for label in ("new", "repeated"):
        timed(
            f"50 log probabilities, after a {label} history",
            lambda at: own.log_probabilities(words[at : at + 3], some),
            range(200),
        )
    timed("Adding a word", lambda at: (own.add("zq" * at), own.prior_after(Context())), range(1, 9))


def neural(name: str) -> None:
    models = []
    timed("Loading", lambda _: models.append(NeuralModel(name)))
    timed("The first prediction", lambda _: models[0].predict(LEXICON, Context()))
    timed("A word", lambda at: models[0].predict(LEXICON, Context(before(at))), range(1, 40))
    timed("Ten sentences", lambda _: models[0].log_probabilities(Context(), SENTENCES[:10]))


if __name__ == "__main__":
    ngram() if sys.argv[1:] in ([], ["ngram"]) else neural(sys.argv[1])
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
