"""Words a minute and errors of the simulated typist, who mends mistakes by gaze. Simulated.

    python benchmarks/closed_loop.py [LAYOUT...]

Each sentence starts from a new session, so nothing is learned from the ones before.
"""

import sys
from pathlib import Path

from yarbus import load_model
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup, simulated_gaze
from yarbus.app.typing.session import Session
from yarbus.stimuli.keyboard import LAYOUTS

SENTENCES = (Path(__file__).parent / "sentences.txt").read_text().splitlines()


def as_written(text: str) -> str:
    return " ".join("I" if word == "i" else word for word in text.split())


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for at, letter in enumerate(a, start=1):
        above, row = row, [at]
        for column, other in enumerate(b):
            row.append(min(row[-1] + 1, above[column + 1] + 1, above[column] + (letter != other)))
    return row[-1]


def measure(layout: str, style: str) -> tuple[float, float]:
    dwell_only = style == "dwell"
    timings = {"letter_dwell_ms": 600, "control_dwell_ms": 600} if dwell_only else {}
    characters = minutes = errors = 0
    for seed, sentence in enumerate(SENTENCES):
        text = sentence if dwell_only else as_written(sentence)  # "I" would cost them a Shift
        setup = plain_setup(load_model(), Settings(layout, auto_capitals=False, **timings), seed)
        session, opened_ms = Session(setup), 0.0
        for sample in simulated_gaze(text, setup, session.scene, style):
            session.feed(sample)
            if dwell_only and session.page == "words":
                opened_ms = sample.t_ms  # a dwell keyboard would already be showing
        characters += len(text)
        minutes += (session.signal.elapsed_ms - opened_ms) / 60_000
        errors += edit_distance(text, session.editor.draft.text)
    return characters / 5 / minutes, 100 * errors / characters


if __name__ == "__main__":
    print(len(SENTENCES), "sentences; words a minute and % of characters wrong")
    for layout in sys.argv[1:] or LAYOUTS:
        for style in ("dwell", "whole words", "completions"):
            print(
                "{:13} {:12} {:.1f}  {:.2f}".format(layout, style, *measure(layout, style)),
                flush=True,
            )
