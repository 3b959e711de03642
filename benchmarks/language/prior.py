"""What the language prior gains, and what it costs.

python -m benchmarks.language.prior DATA ngram|neural|NAME [next] [context] [rare] [partner] [own]
`context` is real gaze, each person scored by a gaze model fitted without them. `rare` is simulated.
`own` needs `pip install chitchat-dataset`, and `next` uses it if it is there. Fitting and
prediction take minutes: BENCHMARK_CACHE names a folder to keep them in. Empty it when their code
changes.
"""

import functools
import importlib.util
import os
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec
import numpy as np

import yarbus
from benchmarks.common import percent
from tools import texts
from tools.datasets import PX_PER_DEG, real_traces
from yarbus.app.analysis.words.decoding import TrialFixations, decode_traces
from yarbus.app.analysis.words.training import train
from yarbus.models.language.language_model import LanguageModel
from yarbus.models.language.personal import PersonalWords, Vocabulary
from yarbus.models.language.prior import Context, NeuralPrediction
from yarbus.models.language.text import WORD

DATA = Path(sys.argv[1])
LEXICON = yarbus.Lexicon.for_language()
MODEL = LanguageModel(LEXICON, sys.argv[2])
CACHE = Path(os.environ.get("BENCHMARK_CACHE") or tempfile.mkdtemp())
KEPT = CACHE / f"advice {Path(sys.argv[2]).name}.json"
PREDICTIONS = (
    msgspec.json.decode(KEPT.read_bytes(), type=dict[str, NeuralPrediction])
    if KEPT.exists()
    else {}
)

Place = tuple[str, str]
"""The text before a word, and the word."""


def places(lines: Iterable[str]) -> list[Place]:
    found = ((line, match) for line in lines for match in WORD.finditer(line))
    return [(line[: m.start()], m[0].lower().replace("’", "'")) for line, m in found]


def predicted(text: str, partner: str = "") -> Context:
    key = f"{partner}\n{text}"
    if MODEL.neural and key not in PREDICTIONS:
        PREDICTIONS[key] = MODEL.neural.predict(LEXICON, Context(text, partner))
    return Context(text, partner, PREDICTIONS.get(key) if MODEL.neural else None)


@functools.lru_cache(maxsize=3000)
def prior(text: str | None) -> np.ndarray:
    """None is no context at all: plain frequencies."""
    exact = LEXICON.prior if text is None else MODEL.vocabulary.prior_after(predicted(text))
    return exact.astype(np.float32)


def among_five(vocabulary: Vocabulary, context: Context, word: str) -> bool:
    return word in dict(vocabulary.next_words(context, 5))


def next_word() -> None:
    lines = texts.unseen(DATA, "aac_test")
    sets = {"AAC test, not in the AAC training text": lines}
    if importlib.util.find_spec("chitchat_dataset"):
        turns = (text for chat in texts.training_chats() for _, text in chat)
        chatted = {tuple(words) for text in turns for words in texts.sentences(text)}
        fresh = [line for line in lines if not chatted & set(map(tuple, texts.sentences(line)))]
        sets["  nor in ChitChat"] = fresh
    for name, chosen in sets.items():
        at = places(chosen)
        right = [among_five(MODEL.vocabulary, predicted(text), word) for text, word in at]
        logs = [np.log(prior(text)[LEXICON.index[w]]) for text, w in at if w in LEXICON.index]
        print(f"{name}: {len(chosen)} sentences, {len(at)} words")
        print(f"  among five {percent(right)}, perplexity {np.exp(-np.mean(logs)):.0f}")


def evidence(
    traces: list[TrialFixations], model: yarbus.Model
) -> Iterator[tuple[TrialFixations, np.ndarray]]:
    """What the gaze says of each word of the lexicon, with the prior divided out."""
    at = None
    for trace, posterior in decode_traces(traces, LEXICON, model):
        at = [LEXICON.index[word] for word in posterior.words] if at is None else at
        likelihoods = np.zeros(len(LEXICON.words), np.float32)
        likelihoods[at] = posterior.probabilities / LEXICON.prior[at]
        yield trace, likelihoods


def guess(likelihoods: np.ndarray, text: str | None, word: str) -> tuple[bool, float]:
    """Whether the first guess is right, and how sure it is."""
    joint = likelihoods * prior(text)
    return LEXICON.words[joint.argmax()] == word, float(joint.max() / joint.sum())


def report(label: str, trials: list[tuple[str, list[tuple[bool, float]]]]) -> None:
    """Each trial has its person, and a guess for each of its word's places in the sentences."""
    right, sure = np.array([outcome for _, guesses in trials for outcome in guesses]).T
    people = np.array([person for person, guesses in trials for _ in guesses])
    once = np.array([1 / len(guesses) for _, guesses in trials for _ in guesses])
    for name, weights in (("by occurrence", np.ones(len(right))), ("by trace", once)):
        bins = np.minimum(sure * 10, 9).astype(int)
        error = np.abs(np.bincount(bins, weights * (sure - right))).sum() / weights.sum()
        each = "  ".join(
            f"{who} {100 * np.average(right, weights=weights * (people == who)):.1f}"
            for who in sorted(set(people))
        )
        mean = 100 * np.average(right, weights=weights)
        print(f"  {label:14} {name:14} {mean:.1f}  calibration error {error:.3f}  {each}")


def compare(
    title: str, cases: list[tuple[TrialFixations, np.ndarray, list[str]]], pool: list[Place]
) -> None:
    """A wrong context is one that stood before another word, drawn at random from `pool`."""
    print(f"{title}: {len(cases)} traces, in {sum(len(case[2]) for case in cases)} places")
    chance = random.Random(0)

    def wrong(word: str) -> str:
        text, followed_by = chance.choice(pool)
        return wrong(word) if followed_by == word else text

    for label, choose in {
        "no context": lambda text, word: None,
        "in context": lambda text, word: text,
        "wrong context": lambda text, word: wrong(word),
    }.items():
        trials = []
        for (trial, *_), likelihoods, contexts in cases:
            guesses = [guess(likelihoods, choose(c, trial.word), trial.word) for c in contexts]
            trials.append((trial.participant, guesses))
        report(label, trials)


def fitted_without(person: str, everyone: list[TrialFixations]) -> yarbus.Model:
    path = CACHE / f"without {person}.json"
    if not path.exists():
        model = train("default", [t for t in everyone if t.trial.participant != person])[0]
        path.write_bytes(msgspec.json.encode(model))
    return msgspec.json.decode(path.read_bytes(), type=yarbus.Model)


def context() -> None:
    pool, before = places(texts.unseen(DATA, "aac_test")), defaultdict(list)
    for text, word in pool:
        before[word].append(text)
    everyone, cases = real_traces(DATA / "gazekeyboard"), []
    main = [trace for trace in everyone if trace.trial.details["study"] == "main"]
    for person in sorted({trace.trial.participant for trace in main}):
        model = fitted_without(person, everyone)
        own = evidence([trace for trace in main if trace.trial.participant == person], model)
        cases += [(t, scores, before[t.trial.word]) for t, scores in own if before[t.trial.word]]
    compare("gazekeyboard in AAC test sentences", cases, pool)

    cases, reached = [], defaultdict(int)
    for trace, likelihoods in evidence(real_traces(DATA / "eyeswipe2"), yarbus.load_model()):
        details, word = trace.trial.details, trace.trial.word
        sentence = details["block"], details["sentence_id"]
        own = [text for text, written in places([details["sentence"]]) if written == word]
        if details["label_ok"] == "1" and own:
            text = next((earlier for earlier in own if len(earlier) >= reached[sentence]), own[-1])
            reached[sentence] = len(text) + 1
            cases.append((trace, likelihoods, [text]))
    compare("eyeswipe2 in its own sentences", cases, pool)


def rare() -> None:
    """Simulated: words that nothing before them suggests, in place of a sentence's own word."""
    chance, pool = random.Random(0), places(texts.unseen(DATA, "aac_test"))
    keyboard = yarbus.make_keyboard("qwerty", yarbus.Box(960, 540, 1400, 420))
    decoder = yarbus.Decoder(LEXICON, keyboard, PX_PER_DEG, adapt=False)
    at = [LEXICON.index[word] for word in decoder.posterior().words]
    for first, last in ((1000, 10_000), (10_000, 50_000)):
        words = [word for word in LEXICON.words[first:last] if word.isascii() and word.isalpha()]
        plain, primed = [], []
        for seed, word in enumerate(chance.sample(words, 300)):
            decoder.start_word()
            samples = yarbus.simulate_trial(word, keyboard, PX_PER_DEG, seed)
            for fixation in yarbus.detect_fixations(samples, PX_PER_DEG):
                decoder.update(fixation)
            likelihoods = np.zeros(len(LEXICON.words))
            likelihoods[at] = decoder.posterior().probabilities / LEXICON.prior[at]
            plain.append(guess(likelihoods, None, word))
            primed.append(guess(likelihoods, chance.choice(pool)[0], word)[0])
        clear = [
            hit for hit, (right, sure) in zip(primed, plain, strict=True) if right and sure > 0.9
        ]
        print(
            f"Simulated, ranks {first:,} to {last:,}: no context {percent([r for r, _ in plain])}"
        )
        print(f"  out of place {percent(primed)}; of {len(clear)} traced well, {percent(clear)}")


def partner() -> None:
    lines = texts.lines(DATA, "dialogues")
    turns = [(lines[at - 1], lines[at]) for at in range(len(lines)) if at % 6]
    turns = turns[::7] if MODEL.neural else turns
    for label, heard in (("without", False), ("with", True)):
        right = [
            (not text, among_five(MODEL.vocabulary, predicted(text, said * heard), word))
            for said, reply in turns
            for text, word in places([reply])
        ]
        every, first = [hit for _, hit in right], [hit for start, hit in right if start]
        print(f"{len(turns)} replies {label} the other's turn: among five {percent(every)}", end="")
        print(f", first words {percent(first)}")


def own() -> None:
    """Writers whom the tables never saw, learned word by word. No neural model takes part."""
    plain, personal = [], []
    for writer in texts.held_out_writers()[4:]:
        vocabulary = Vocabulary(LEXICON, PersonalWords())
        turns = (text for chat in texts.chats() for who, text in chat if who == writer)
        for text, word in places(turns)[:5000]:
            plain.append(among_five(MODEL.vocabulary, Context(text), word))
            personal.append(among_five(vocabulary, Context(text), word))
            vocabulary.learn(word, text)
    print(f"Four writers' first 5,000 words: among five {percent(plain)}", end="")
    print(f", with their history {percent(personal)}")


if __name__ == "__main__":
    parts = {"next": next_word, "context": context, "rare": rare, "partner": partner, "own": own}
    for name in sys.argv[3:] or parts:
        parts[name]()
        KEPT.parent.mkdir(parents=True, exist_ok=True)
        KEPT.write_bytes(msgspec.json.encode(PREDICTIONS))
        sys.stdout.flush()
