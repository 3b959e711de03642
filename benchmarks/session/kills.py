"""Kills a typing process at random moments, and checks what it leaves behind. Simulated.

python -m benchmarks.session.kills [COUNT]
"""

import multiprocessing
import os
import random
import sys
import tempfile
import time

from yarbus import Decoder, Lexicon, Sample, load_model
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.setup import Placement, Setup
from yarbus.app.typing.demo import simulated_gaze
from yarbus.app.typing.resuming import connection, load_setup
from yarbus.app.typing.runner import Runner
from yarbus.app.typing.session import Session

TEXT = " ".join(["please ask Oksanka to bring me some more water"] * 50)


def setup_of(profile: Profile) -> Setup:
    connected = connection(profile, "simulated", "px", Placement(), load_model())
    changes = {"layout": "qwerty", "record": True, "auto_capitals": False}
    return load_setup(profile, connected, load_model(), changes)


def type_until_killed(name: str, reached: object) -> None:
    profile = Profile(name)
    runner = Runner(setup := setup_of(profile), profile)
    for sample in simulated_gaze(TEXT, setup, runner.session.view):
        runner.handle(sample)
        reached[0] = sample.t_ms
        runner.flush()
        reached[1] = len(runner.session.state.writer.draft.text)


def main(count: int) -> None:
    context, rng, faults, worst_ms = multiprocessing.get_context("fork"), random.Random(0), 0, 0.0
    keyboard = Session(setup_of(Profile("warm-up"))).view().keyboard
    Decoder(Lexicon.for_language(), keyboard, 40)  # so that no child has to build its tree
    for number in range(count):
        reached = context.RawArray("d", 2)
        child = context.Process(target=type_until_killed, args=(str(number), reached))
        child.start()
        while not reached[0] and child.is_alive():
            time.sleep(0.005)
        time.sleep(rng.uniform(0, 1))
        child.kill()
        child.join()
        profile = Profile(str(number))
        setup = setup_of(profile)
        times = [s.t_ms for s in Recording(profile.recordings()[0]) if isinstance(s, Sample)]
        missing_ms = reached[0] - max(times, default=0)
        worst_ms = max(worst_ms, missing_ms)
        # The one change that was being saved may or may not be there.
        whole = abs(len(setup.draft.text) - reached[1]) < 25 and not profile.problems
        faults += missing_ms > 500 or not whole
    print(f"{count} kills, {faults} faults; at most {worst_ms:.0f} ms of gaze missing")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["YARBUS_HOME"]:
        main(int(sys.argv[1]) if sys.argv[1:] else 100)
