"""Sentences spliced from one real person's traces of single words.

The traces are real. The saccades that join them, and any glance at a space bar, are made up.
"""

import itertools
import math
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tools.datasets import PX_PER_DEG
from tools.texts import lines, sentences, unseen
from yarbus import Box, Keyboard, Sample, Trial

STEP_MS = 1000 / 60
GLANCE_MS, GLANCE_LOG_SD = 200, 0.35
LANDING_SD_KEYS, NOISE_SD_PX = 0.3, 2.0
LEAST_WORDS = 3


def written(tuning: bool = False) -> list[list[str]]:
    text = Path(__file__).with_name("spliced_sentences.txt").read_text().split("\n", 1)[1]
    return [line.split() for line in text.split("\n\n")[not tuning].splitlines()]


def found(data: Path, vocabulary: set[str]) -> list[list[str]]:
    """Every run of three or more of these words in people's text that the prior has not seen."""
    runs = {
        tuple(run)
        for line in (*unseen(data, "aac_test"), *lines(data, "dialogues"))
        for words in sentences(line)
        for known, run in itertools.groupby(words, vocabulary.__contains__)
        if known
    }
    return [list(run) for run in sorted(runs) if len(run) >= LEAST_WORDS]


def bar_under(keyboard: Keyboard) -> Box:
    keys, pitch_px = keyboard.box, keyboard.pitch_px
    return Box(keys.x, keys.bottom + 0.6 * pitch_px, 5 * pitch_px, 0.8 * pitch_px)


def spliced(trials: Sequence[Trial], texts: list[list[str]], marks: str = "") -> Iterator[Trial]:
    """`marks` is empty, `bar`, or `below` for the same glances with no bar in the layout."""
    return (splice(words, marks, rng) for words, rng in dealt(trials, texts))


def dealt(
    trials: Sequence[Trial], texts: list[list[str]]
) -> Iterator[tuple[list[Trial], random.Random]]:
    """The texts are dealt out among each person's layouts. One with a word untraced is left out."""
    traced = defaultdict(lambda: defaultdict(list))
    for trial in trials:
        traced[trial.participant, trial.keyboard.name][trial.word].append(trial)
    for (person, layout), own in traced.items():
        layouts = sorted(name for other, name in traced if other == person)
        for number, words in list(enumerate(texts))[layouts.index(layout) :: len(layouts)]:
            if own.keys() >= set(words):
                rng = random.Random(f"{person} {layout} {number}")
                yield [rng.choice(own[word]) for word in words], rng


def splice(trials: Sequence[Trial], marks: str, rng: random.Random) -> Trial:
    first = trials[0]
    bar, samples = bar_under(first.keyboard), []
    for trial in trials:
        join(samples, [sample for sample in trial.samples if sample.usable])
        if marks:
            join(samples, glance(bar, first.keyboard, rng))
    text = " ".join(trial.word for trial in trials)
    details = {"space_bar": " ".join(map(str, bar))} if marks == "bar" else {}
    return Trial(first.participant, text, first.keyboard, samples, text, PX_PER_DEG, details)


def glance(bar: Box, keyboard: Keyboard, rng: random.Random) -> list[Sample]:
    sd_px = LANDING_SD_KEYS * keyboard.pitch_px
    x, y = rng.gauss(bar.x, 2 * sd_px), rng.gauss(bar.y, sd_px)
    count = round(rng.lognormvariate(math.log(GLANCE_MS), GLANCE_LOG_SD) / STEP_MS)
    places = [(rng.gauss(x, NOISE_SD_PX), rng.gauss(y, NOISE_SD_PX)) for _ in range(count)]
    return [Sample(at * STEP_MS, *xy) for at, xy in enumerate(places)]


def join(samples: list[Sample], more: list[Sample]) -> None:
    """By a straight saccade, which takes 21 ms and 2.2 ms for each degree."""
    start_ms = 0.0
    if samples:
        a, b = samples[-1], more[0]
        count = math.ceil((21 + 2.2 * math.dist(a[1:3], b[1:3]) / PX_PER_DEG) / STEP_MS)
        for at in range(1, count):
            share = (1 - math.cos(math.pi * at / count)) / 2
            x, y = a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)
            samples.append(Sample(a.t_ms + at * STEP_MS, x, y))
        start_ms = a.t_ms + count * STEP_MS
    samples += [sample._replace(t_ms=sample.t_ms - more[0].t_ms + start_ms) for sample in more]


def word_errors(meant: Sequence[str], read: Sequence[str]) -> int:
    """The fewest words to replace, add or remove."""
    row = list(range(len(read) + 1))
    for count, word in enumerate(meant, 1):
        above, row = row, [count]
        for at, other in enumerate(read):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]
