"""Whole sentences, spliced from real people's traces of single words, at 50,000 words.

    python -m benchmarks.sentences.accuracy DATA [errors] [found] [neural] [swiped] [idle] [passage]

Each person is decoded by a model fitted without them. `neural` needs that extra.
"""

import gc
import itertools
import random
import sys
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from benchmarks.common import fitted_without
from benchmarks.sentences import splicing
from tools.datasets import PX_PER_DEG, everyone
from yarbus import Box, Lexicon, Sample, Trial, detect_fixations, load_model, make_keyboard
from yarbus import load_trials as load
from yarbus.app.analysis.words.decoding import TrialFixations, traces_of
from yarbus.app.analysis.words.sentences import decode_sentences
from yarbus.models.gaze.fixations import ADAPTIVE
from yarbus.models.language.language_model import LanguageModel
from yarbus.models.sentences.decoder import SentenceDecoder
from yarbus.models.sentences.readings import Reading

DATA = Path(sys.argv[1])
LEXICON = Lexicon.for_language()
NGRAMS = LanguageModel(LEXICON)
PEOPLE = ("p01", "p02", "p04", "p06")
PASSAGE_WORDS = 200


def trials_of(person: str) -> list[Trial]:
    return [trace.trial for trace in everyone(DATA) if trace.trial.participant == person]


def held_out(texts: list[list[str]], marks: str, language: LanguageModel = NGRAMS) -> Iterator:
    for person in PEOPLE:
        traces = traces_of(splicing.spliced(trials_of(person), texts, marks), ADAPTIVE)
        yield from decode_sentences(traces, LEXICON, fitted_without(DATA, person), language)


def report(label: str, decoded: Iterable[tuple[TrialFixations, Reading]]) -> None:
    counts, aimless = defaultdict(lambda: np.zeros(2, int)), []
    for (trial, _, _), reading in decoded:
        meant = trial.word.split()
        wrong = splicing.word_errors(meant, reading.text.split())
        aimless.append(reading.aimless > 0.5)
        for group in ("all", trial.participant, trial.keyboard.name):
            counts[group] += wrong, len(meant)
    each = "  ".join(f"{name} {100 * a / b:.1f}" for name, (a, b) in sorted(counts.items()))
    size = f"{len(aimless)} sentences, {counts['all'][1]} words"
    print(f"{label} ({size}): wrong {each}; said aimless {100 * np.mean(aimless):.1f}", flush=True)


def errors() -> None:
    for marks in ("", "bar", "below"):
        report(f"written, marks: {marks or 'none'}", held_out(splicing.written(), marks))


def found() -> None:
    texts = splicing.found(DATA, {trace.trial.word for trace in everyone(DATA)})
    for marks in ("", "bar"):
        report(f"found, marks: {marks or 'none'}", held_out(texts, marks))


def neural() -> None:
    language = LanguageModel(LEXICON, "neural")
    report("written, marks: none, neural", held_out(splicing.written(), "", language))


def swiped() -> None:
    """EyeSwipe2's words, in the order of their own sentences. Nothing was fitted on them."""
    trials = [trial for trial in load(DATA / "eyeswipe2") if trial.details["label_ok"] == "1"]
    groups = itertools.groupby(trials, lambda trial: trial.details["sentence"])
    whole = [splicing.splice(list(group), "", random.Random(0)) for _, group in groups]
    traces = traces_of(whole, ADAPTIVE)
    report("eyeswipe2", decode_sentences(traces, LEXICON, load_model(), NGRAMS))


def idle_fixations(keys: Box) -> Iterator[list]:
    """Real picture viewing (Lund 2013) at 60 Hz, shrunk onto the keys, and its mirror images."""
    for path in sorted((DATA / "lund2013").glob("*_img_*")):
        table = np.genfromtxt(path, delimiter=",")[1:]
        rows = table[np.searchsorted(table[:, 0], np.arange(0, table[-1, 0], splicing.STEP_MS))]
        for mirror in itertools.product((1, -1), repeat=2):
            xy = (rows[:, 1:3] / (1024, 768) - 0.5) * mirror * keys[2:] + keys[:2]
            samples = [Sample(t, *point) for t, point in zip(rows[:, 0], xy.tolist(), strict=True)]
            yield list(detect_fixations(samples, PX_PER_DEG))


def idle() -> None:
    keyboard = make_keyboard("qwerty", Box(960, 700, 1500, 450))
    decoder, caught = SentenceDecoder(LEXICON, keyboard, PX_PER_DEG), defaultdict(list)
    for fixations in idle_fixations(keyboard.box):
        decoder.start()
        for count, fixation in enumerate(fixations, 1):
            decoder.update(fixation)
            if count in (5, 10):
                caught[f"{count} fixations"].append(decoder.best().aimless > 0.5)
        caught["the whole viewing"].append(decoder.best().aimless > 0.5)
    for label, verdicts in caught.items():
        print(f"idle gaze, after {label}: said aimless {sum(verdicts)} of {len(verdicts)}")


def passage() -> None:
    """Processor time for `update` and `best`, and the memory held, a quarter at a time."""
    for person in PEOPLE:
        own = {trial.word: trial for trial in trials_of(person) if trial.keyboard.name == "qwerty"}
        words = [word for text in splicing.written() * 2 for word in text if word in own]
        trial = splicing.splice([own[word] for word in words[:PASSAGE_WORDS]], "", random.Random(0))
        fixations = list(detect_fixations(trial.samples, PX_PER_DEG))
        quarters = np.array_split(np.arange(len(fixations)), 4)
        model, costs_ms, held_mb = fitted_without(DATA, person), [], []
        decoder = SentenceDecoder(LEXICON, trial.keyboard, PX_PER_DEG, model)
        for fixation in fixations:
            start_s = time.process_time()
            decoder.update(fixation, trial.samples)
            decoder.best()
            costs_ms.append(1000 * (time.process_time() - start_s))
        wrong = splicing.word_errors(trial.word.split(), decoder.best().text.split())
        late = [f"{np.percentile(np.array(costs_ms)[quarter], 95):.1f}" for quarter in quarters]
        median_ms, late_ms = np.percentile(costs_ms, (50, 95))
        print(
            f"{person}, {len(fixations)} fixations, {wrong} words wrong: "
            f"median {median_ms:.1f} ms, 95% {late_ms:.1f} ms ({', '.join(late)})",
            flush=True,
        )
    tracemalloc.start()
    decoder.start()
    for quarter in quarters:
        for at in quarter:
            decoder.update(fixations[at], trial.samples)
        gc.collect()
        held_mb.append(f"{tracemalloc.get_traced_memory()[0] / 1e6:.1f}")
    print(f"{person}, held: {', '.join(held_mb)} MB")


if __name__ == "__main__":
    for part in (errors, found, neural, swiped, idle, passage):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
