"""Finishing words early, on real traces spliced into sentences, at 50,000 words.

    python -m benchmarks.sentences.early DATA [written] [found] [tuning]

Each trace is played to the decoder as it would arrive live. It is cut 250 ms after its word first
shows as the suggestion, and a made-up glance at the bar follows. A word that never shows runs
whole, and is followed by a glance above the keys, which keeps it as traced. Each person is decoded
by a model fitted without them. Nothing is mended, so a wrong word is context for the next.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.common import fitted_without
from benchmarks.sentences import splicing
from tools.datasets import PX_PER_DEG, everyone
from yarbus import LanguageModel, Lexicon, Sample, SentenceDecoder, Trial
from yarbus.app.analysis.words.sentences import LiveSentence

CUT_MS = 250
PEOPLE, TUNING_PEOPLE = ("p01", "p02", "p04", "p06"), ("p07", "p08", "p09")


def play(
    decoder: SentenceDecoder, trials: Sequence[Trial], rng: random.Random
) -> tuple[float, int]:
    """Returns the time that the sentence took, and how many of its words were suggested."""
    live, samples, shown = LiveSentence(decoder, PX_PER_DEG), list[Sample](), 0
    keys, bar = trials[0].keyboard.box, splicing.bar_under(trials[0].keyboard)

    def joined(more: list[Sample]) -> Iterator[Sample]:
        count = len(samples)
        splicing.join(samples, more)
        yield from samples[count:]

    for trial in trials:
        cut_ms = None
        for sample in joined([sample for sample in trial.samples if sample.usable]):
            if cut_ms is not None and sample.t_ms > cut_ms:
                samples[:] = [kept for kept in samples if kept.t_ms <= cut_ms]
                break
            if live.see(sample) == trial.word and cut_ms is None:
                cut_ms = sample.t_ms + CUT_MS
        shown += cut_ms is not None
        target = bar if cut_ms is not None else bar._replace(y=2 * keys.y - bar.y)
        for sample in joined(splicing.glance(target, trial.keyboard, rng)):
            live.see(sample)
    live.finish()
    return samples[-1].t_ms, shown


def measure(data: Path, people: Sequence[str], texts: list[list[str]]) -> None:
    lexicon, totals = Lexicon.for_language(), defaultdict(lambda: np.zeros(5))
    language = LanguageModel(lexicon)
    for person in people:
        own = [trace.trial for trace in everyone(data) if trace.trial.participant == person]
        model, adaptation = fitted_without(data, person), None
        for trials, rng in splicing.dealt(own, texts):
            keyboard, meant = trials[0].keyboard, [trial.word for trial in trials]
            bar = splicing.bar_under(keyboard)
            decoder = SentenceDecoder(
                lexicon, keyboard, PX_PER_DEG, model, language, adaptation, bar, suggest=True
            )
            took_ms, shown = play(decoder, trials, rng)
            adaptation, wrong = (
                decoder.learned(),
                splicing.word_errors(meant, decoder.best().text.split()),
            )
            for group in ("all", person, keyboard.name):
                totals[group] += len(meant), wrong, shown, len(" ".join(meant)) + 1, took_ms
    for group, (words, wrong, shown, characters, took_ms) in sorted(totals.items()):
        print(
            f"{group:12} {words:4.0f} words, {100 * wrong / words:4.1f}% wrong, "
            f"{100 * shown / words:4.1f}% suggested, {12_000 * characters / took_ms:4.1f} wpm",
            flush=True,
        )


if __name__ == "__main__":
    folder, parts = Path(sys.argv[1]), sys.argv[2:] or ["written", "found"]
    if "tuning" in parts:
        measure(folder, TUNING_PEOPLE, splicing.written(tuning=True))
    if "written" in parts:
        measure(folder, PEOPLE, splicing.written())
    if "found" in parts:
        known = {trace.trial.word for trace in everyone(folder)}
        measure(folder, PEOPLE, splicing.found(folder, known))
