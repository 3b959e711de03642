"""Fits the simulator's `typing` condition to GazeKeyboard's seven typists on QWERTY.

    python -m tools.fit_typist DATA          # prints the condition, for drivers/simulated/eye.py
    python -m tools.fit_typist DATA check    # compares the one that ships with the real traces

The simulated person traces the same words on the same keys, and both sets of gaze go through the
same detector and the same measures. Each parameter is moved until its measure matches. No decoder
takes part in the fit; `check` then shows how hard each set is to decode.
"""

import math
import random
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from tools.datasets import PX_PER_DEG, everyone
from yarbus import Lexicon, load_model
from yarbus.app.analysis.words.decoding import TrialFixations, decode_traces, traces_of
from yarbus.drivers.simulated.eye import FORAGING, TYPING, Condition, Eye
from yarbus.drivers.simulated.tracing import trace_word, visits
from yarbus.models.gaze.fixations import ADAPTIVE

NEAR_KEYS = 0.75
"""A fixation within this many key pitches of a letter may be on it."""
MOVES = {
    "target_ms": "ms a letter",
    "target_log_sd": "log SD of durations on letters",
    "other_ms": "median ms off letters",
    "other_log_sd": "log SD of durations off letters",
    "refixation": "fixations on a letter that has any",
    "stray": "share of traces with a stray fixation",
    "further_stray": "stray fixations a letter",
    "skip": "share of inner letters with no fixation",
    "key_sd": "scatter within a word, keys",
    "offset_sd_deg": "offset of a word, keys",
}
"""Each parameter, and the measure that grows with it."""
ROUNDS = 40


def on_letters(trace: TrialFixations) -> tuple[np.ndarray, np.ndarray]:
    """Each fixation's letter, in order, or -1 for a stray; and its miss in key pitches."""
    keyboard = trace.trial.keyboard
    keys = np.array([keyboard.keys[c][:2] for c in visits(keyboard, trace.trial.word)])
    misses = (np.array(trace.fixations)[:, None, 2:] - keys) / keyboard.pitch_px
    gains = np.maximum(NEAR_KEYS - np.linalg.norm(misses, axis=2), 0)
    best = np.zeros((len(gains) + 1, len(keys)))
    for at, row in enumerate(gains):
        best[at + 1] = np.maximum.accumulate(best[at]) + row
    letters, last = np.zeros(len(gains), int), len(keys) - 1
    for at in reversed(range(len(gains))):
        letters[at] = last = int(best[at + 1, : last + 1].argmax())
    rows = np.arange(len(gains))
    return np.where(gains[rows, letters] > 0, letters, -1), misses[rows, letters]


def measures(traces: list[TrialFixations]) -> dict[str, float]:
    """Times are the median person's. All else is pooled, so the poorer typists count in full."""
    found, times = defaultdict(list), defaultdict(list)
    for trace in (trace for trace in traces if trace.fixations):
        trial, (letters, misses) = trace.trial, on_letters(trace)
        count, on = len(visits(trial.keyboard, trial.word)), letters >= 0
        log_ms = np.log([max(fixation.duration_ms, 1) for fixation in trace.fixations])
        times[trial.participant].append((count, trial.samples[-1].t_ms - trial.samples[0].t_ms))
        # A key press starts and stops the real traces, so their first and last durations mislead.
        found["on"] += log_ms[1:-1][on[1:-1]].tolist()
        found["off"] += log_ms[1:-1][~on[1:-1]].tolist()
        found["strays"] += [(~on).sum() / count]
        found["each"] += np.bincount(letters[on], minlength=count)[1:-1].tolist()
        if on.sum() > 2:
            found["offset"] += misses[on].mean(0).tolist()
            found["scatter"] += misses[on].var(0, ddof=1).tolist()
    each, strays = np.array(found["each"]), np.array(found["strays"])
    slopes = [np.polyfit(*np.array(pairs).T, 1)[0] for pairs in times.values()]
    values = (
        np.median(slopes),
        np.std(found["on"]),
        math.exp(np.median(found["off"])),
        np.std(found["off"]),
        each[each > 0].mean(),
        (strays > 0).mean(),
        strays.mean(),
        (each == 0).mean(),
        math.sqrt(np.mean(found["scatter"])),
        math.sqrt(np.mean(np.square(found["offset"]))),
    )
    return dict(zip(MOVES.values(), map(float, values), strict=True))


def simulated(real: list[TrialFixations], condition: Condition, seed: int) -> list[TrialFixations]:
    """The same words. The offset is drawn afresh for each, so it cannot be learned."""
    rng, trials = random.Random(seed), []
    for trial, _, _ in real:
        eye = Eye(condition, PX_PER_DEG, rng, trial.keyboard.keys[trial.word[0]][:2])
        samples = list(trace_word(eye, trial.keyboard, trial.word))
        trials.append(replace(trial, participant="simulated", samples=samples))
    return list(traces_of(trials, ADAPTIVE, PX_PER_DEG))


def fit(real: list[TrialFixations]) -> Condition:
    wanted = measures(real)
    condition = TYPING
    for number in range(ROUNDS):
        got, step = measures(simulated(real, condition, number)), 1.5 / (1 + number / 3)
        condition = replace(
            condition,
            **{
                name: getattr(condition, name) * (wanted[measure] / got[measure]) ** step
                for name, measure in MOVES.items()
            },
        )
    return replace(condition, **{name: float(f"{getattr(condition, name):.3g}") for name in MOVES})


def first_guesses(traces: list[TrialFixations]) -> float:
    decoded = decode_traces(traces, Lexicon.for_language(), load_model())
    return 100 * float(np.mean([p.top(1)[0][0] == trace.trial.word for trace, p in decoded]))


def check(real: list[TrialFixations]) -> None:
    sets = [real, *(simulated(real * 3, condition, -1) for condition in (TYPING, FORAGING))]
    print(f"{len(real)} traces{'':32}    real  typing foraging")
    found = [measures(traces) | {"first guess right, %": first_guesses(traces)} for traces in sets]
    for name in found[0]:
        print(f"{name:42}", *(f"{values[name]:7.3g}" for values in found))


if __name__ == "__main__":
    traces = [t for t in everyone(Path(sys.argv[1])) if t.trial.keyboard.name == "qwerty"]
    check(traces) if sys.argv[2:] else print(fit(traces))
