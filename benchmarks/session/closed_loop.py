"""Words a minute and errors of the simulated typist, who reads and mends by gaze. Simulated.

    python -m benchmarks.session.closed_loop [SENTENCES] [typing|foraging] [WAY...]

Each sentence starts from a new session, so nothing is learned from the ones before. A way is
the start of a name in `WAYS`; with none, all run but those that need the `neural` extra.
"""

import gc
import random
import sys
from pathlib import Path

from yarbus import Lexicon, load_model
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup, simulated_gaze
from yarbus.app.typing.runner import Runner
from yarbus.drivers.simulated.eye import FORAGING, TYPING, Condition, Eye
from yarbus.drivers.simulated.tracing import trace_word
from yarbus.stimuli.view import PageId

SENTENCES = (Path(__file__).parents[1] / "everyday_sentences.txt").read_text().splitlines()
CONDITIONS = {"typing": TYPING, "foraging": FORAGING}
EARLY = {"entry": "sentences", "finish_early": True}
WAYS = {
    "early": ("whole words", EARLY),
    "completions": ("completions", {}),
    "dwelling 600 ms": ("dwell", {"letter_dwell_ms": 600, "control_dwell_ms": 600}),
    "every letter": ("whole words", {}),
    "next words too": ("predictions", {}),
    "sentences": ("whole words", {"entry": "sentences"}),
    "no space bar": ("no spaces", {"entry": "sentences"}),
    "alphabetical": ("completions", {"layout": "alphabetical"}),
    "large": ("completions", {"layout": "large"}),
    "shuffled": ("completions", {"layout": "random"}),
    "neural, early": ("whole words", EARLY | {"language_model": "neural"}),
    "neural, completions": ("completions", {"language_model": "neural"}),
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


def measure(way: str, sentences: list[str], condition: Condition) -> tuple[float, float]:
    style, changes = WAYS[way]
    settings = Settings("qwerty", auto_capitals=False).changed(changes)
    characters = minutes = errors = 0
    for seed, sentence in enumerate(sentences):
        text = sentence if style == "dwell" else as_written(sentence)  # "I" would cost a Shift
        setup = plain_setup(load_model(), settings, seed)
        runner, opened_ms = Runner(setup), 0.0
        for sample in simulated_gaze(text, setup, runner.session.view, style, condition):
            runner.handle(sample)
            if style == "dwell" and runner.session.page.id == PageId.WORDS:
                opened_ms = sample.t_ms  # a dwell keyboard would already be showing
        state = runner.session.state
        characters += len(text)
        minutes += (state.clock.elapsed_ms - opened_ms) / 60_000
        errors += edit_distance(text, state.writer.draft.text)
        gc.collect()  # or each session's neural model would stay in memory
    return characters / 5 / minutes, 100 * errors / characters


def tracing_alone(sentences: list[str], condition: Condition) -> float:
    """The rate of a fixation on each letter and nothing else, as if recognition were perfect."""
    setup = plain_setup(load_model(), Settings("qwerty"))
    keyboard = Runner(setup).session.view().keyboard
    eye = Eye(condition, setup.view.screen.px_per_deg, random.Random(0), keyboard.box[:2])
    for word in " ".join(sentences).replace("'", "").split():
        list(trace_word(eye, keyboard, word))
    return sum(map(len, sentences)) / 5 / (eye.t_ms / 60_000)


if __name__ == "__main__":
    chosen = SENTENCES[: int(sys.argv[1])] if sys.argv[1:] else SENTENCES
    print(len(chosen), "sentences; words a minute and % of characters wrong")
    asked = tuple(word for word in sys.argv[2:] if word not in CONDITIONS)
    for name in [word for word in sys.argv[2:] if word in CONDITIONS] or CONDITIONS:
        condition = CONDITIONS[name]
        print(f"{name:9} {'tracing alone':20} {tracing_alone(chosen, condition):5.1f}")
        for way in WAYS:
            if way.startswith(asked) if asked else "neural" not in way:
                rate, wrong = measure(way, chosen, condition)
                print(f"{name:9} {way:20} {rate:5.1f}  {wrong:.2f}", flush=True)
