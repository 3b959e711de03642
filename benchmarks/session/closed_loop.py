"""Words a minute and errors of the simulated typist, who reads and mends by gaze. Simulated.

    python -m benchmarks.session.closed_loop [SENTENCES] [OTHER LAYOUT...]

Each sentence starts from a new session, so nothing is learned from the ones before.
"""

import random
import sys
from pathlib import Path

from yarbus import Lexicon, load_model
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup, simulated_gaze
from yarbus.app.typing.runner import Runner
from yarbus.drivers.simulated.eye import FORAGING, Eye
from yarbus.drivers.simulated.tracing import trace_word
from yarbus.models.language import prior
from yarbus.stimuli.view import PageId

SENTENCES = (Path(__file__).parents[1] / "everyday_sentences.txt").read_text().splitlines()
WAYS = {
    "dwelling 600 ms": ("dwell", {"letter_dwell_ms": 600, "control_dwell_ms": 600}),
    "every letter": ("whole words", {}),
    "completions": ("completions", {}),
    "next words too": ("predictions", {}),
    "sentences": ("whole words", {"entry": "sentences"}),
    "sentences, no space bar": ("no spaces", {"entry": "sentences"}),
}


def as_written(text: str) -> str:
    return " ".join(map(Lexicon.for_language().display, text.split()))


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for at, letter in enumerate(a, start=1):
        above, row = row, [at]
        for column, other in enumerate(b):
            row.append(min(row[-1] + 1, above[column + 1] + 1, above[column] + (letter != other)))
    return row[-1]


def measure(layout: str, way: str, sentences: list[str]) -> tuple[float, float]:
    style, settings = WAYS[way]
    characters = minutes = errors = 0
    for seed, sentence in enumerate(sentences):
        text = sentence if style == "dwell" else as_written(sentence)  # "I" would cost a Shift
        setup = plain_setup(load_model(), Settings(layout, auto_capitals=False, **settings), seed)
        runner, opened_ms = Runner(setup), 0.0
        for sample in simulated_gaze(text, setup, runner.session.view, style):
            runner.handle(sample)
            if style == "dwell" and runner.session.page.id == PageId.WORDS:
                opened_ms = sample.t_ms  # a dwell keyboard would already be showing
        state = runner.session.state
        characters += len(text)
        minutes += (state.clock.elapsed_ms - opened_ms) / 60_000
        errors += edit_distance(text, state.writer.draft.text)
    return characters / 5 / minutes, 100 * errors / characters


def tracing_alone(sentences: list[str]) -> float:
    """The rate of a fixation on each letter and nothing else, as if recognition were perfect."""
    setup = plain_setup(load_model(), Settings("qwerty"))
    keyboard = Runner(setup).session.view().keyboard
    eye = Eye(FORAGING, setup.view.screen.px_per_deg, random.Random(0), keyboard.box[:2])
    for word in " ".join(sentences).replace("'", "").split():
        list(trace_word(eye, keyboard, word))
    return sum(map(len, sentences)) / 5 / (eye.t_ms / 60_000)


def report(layout: str, way: str, sentences: list[str], note: str = "") -> None:
    rate, wrong = measure(layout, way, sentences)
    print(f"{layout:13} {way + note:42} {rate:5.1f}  {wrong:.2f}", flush=True)


if __name__ == "__main__":
    chosen = SENTENCES[: int(sys.argv[1])] if sys.argv[1:] else SENTENCES
    print(len(chosen), "sentences; words a minute and % of characters wrong")
    print(f"qwerty, tracing alone: {tracing_alone(chosen):.1f}")
    for way in WAYS:
        report("qwerty", way, chosen)
    for layout in sys.argv[2:]:
        report(layout, "completions", chosen)
    prior.shipped_ngrams = lambda language: None
    for way in ("every letter", "completions"):
        report("qwerty", way, chosen, ", word frequencies only")
