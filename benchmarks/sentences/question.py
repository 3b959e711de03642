"""The time to say "Did you bring the photos?", in the `typing` condition. Simulated.

python -m benchmarks.sentences.question [RUNS]
"""

import math
import random
import statistics
import sys

from yarbus import load_model
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.effects import Speak
from yarbus.app.typing.entry.sentences import ENDING
from yarbus.app.typing.runner import Runner
from yarbus.drivers.simulated.chooser import SimulatedChooser
from yarbus.drivers.simulated.eye import TYPING, Eye
from yarbus.drivers.simulated.typist import Typist
from yarbus.stimuli.view import Action, Verb

TEXT = "Did you bring the photos?"


def seconds(entry: str, seed: int) -> float:
    settings = Settings("qwerty", entry=entry, finish_early=True, final_marks=True)
    setup, said = plain_setup(load_model(), settings, seed), list[tuple[str, float]]()
    eye = Eye(TYPING, setup.view.screen.px_per_deg, random.Random(seed), (960, 0))
    runner = Runner(
        setup, listener=lambda e: isinstance(e, Speak) and said.append((e.text, eye.t_ms))
    )
    typist, chooser = (
        Typist(eye, runner.session.view, "completions"),
        SimulatedChooser(eye, runner.session.view),
    )
    typist.ending = Action(Verb.SPEAK, ENDING)
    for sample in typist.type(TEXT):
        runner.handle(sample)
    for _step in range(4):  # Speak, and its confirmation
        for sample in chooser.choose(Action(Verb.SPEAK)) if not said else ():
            runner.handle(sample)
    return said[0][1] / 1000 if said and said[0][0] == TEXT else math.inf


if __name__ == "__main__":
    for entry in ("sentences", "words"):
        times = [seconds(entry, seed) for seed in range(int(sys.argv[1]) if sys.argv[1:] else 20)]
        print(f"{entry}: median {statistics.median(times):.1f} s, {times.count(math.inf)} failed")
