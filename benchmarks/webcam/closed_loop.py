"""The simulated typist with a simulated webcam, on a 14-inch screen: speed, errors, and Call.

    python -m benchmarks.webcam.closed_loop [SENTENCES] [words|sentences] [FIRST SEED]

Each sitting has five sentences and a new webcam user. After each sentence they call for help.
"""

import operator
import random
import statistics
import sys
from collections.abc import Iterator

from benchmarks.session.closed_loop import SENTENCES, as_written, edit_distance
from yarbus import Sample, load_model
from yarbus.app.formats.recording.records import Pressed
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.runner import Runner, raise_faults
from yarbus.drivers.simulated.chooser import SimulatedChooser
from yarbus.drivers.simulated.eye import FORAGING
from yarbus.drivers.simulated.typist import Typist
from yarbus.drivers.simulated.webcam import LAPTOP, WEBCAMS, Webcam, WebcamEye
from yarbus.stimuli.view import Action, Verb

_A_SITTING = 5
_CALL_PATIENCE_S = 30


def sitting(webcam: Webcam, entry: str, sentences: list[str], seed: int) -> Iterator[tuple]:
    """For each sentence: characters, seconds, errors left, seconds to call, and if that worked."""
    settings = Settings("qwerty", auto_capitals=False, entry=entry)
    runner = Runner(plain_setup(load_model(), settings, seed, webcam=webcam), listener=raise_faults)
    session, state = runner.session, runner.session.state
    eye = WebcamEye(FORAGING, webcam, LAPTOP, random.Random(seed), (LAPTOP.box.x, 0))
    typist, chooser = Typist(eye, session.view, "completions"), SimulatedChooser(eye, session.view)

    def seconds(gaze: Iterator[Sample]) -> float:
        start_ms = eye.t_ms
        for sample in gaze:
            runner.handle(sample)
        return (eye.t_ms - start_ms) / 1000

    for text in map(as_written, sentences):
        before = state.writer.draft.text
        goal = f"{before} {text}".strip()
        typing_s = seconds(typist.type(goal))
        errors, calling_s = edit_distance(goal, state.writer.draft.text), 0.0
        while not state.mode.is_calling and calling_s < _CALL_PATIENCE_S:
            calling_s += seconds(chooser.choose(Action(Verb.CALL)))
        yield len(goal) - len(before), typing_s, errors, calling_s, state.mode.is_calling
        state.mode.set_calling(False)
        runner.handle(Pressed(state.clock.t_ms, Action(Verb.CANCEL)))


def main(count: str = "20", entry: str = "words", first_seed: str = "0") -> None:
    chosen = SENTENCES[int(first_seed) :][: int(count)]
    for name, webcam in WEBCAMS.items():
        rows = [
            row
            for at in range(0, len(chosen), _A_SITTING)
            for row in sitting(webcam, entry, chosen[at:][:_A_SITTING], int(first_seed) + at)
        ]
        characters, typing_s, errors, calling_s, called = zip(*rows, strict=True)
        print(
            f"{name}, {entry}: {12 * sum(characters) / sum(typing_s):.1f} words a minute, "
            f"{12 * statistics.median(map(operator.truediv, characters, typing_s)):.1f} "
            "in the median sentence, "
            f"{100 * sum(errors) / sum(characters):.2f}% of characters wrong; "
            f"Call {sum(called)} of {len(called)}, "
            f"in a median {statistics.median(calling_s):.1f} s and at most {max(calling_s):.1f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
