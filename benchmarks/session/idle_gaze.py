"""What real picture viewing (Lund 2013), stretched over the window, does by accident.

python -m benchmarks.session.idle_gaze DATA [img|video] [SETTING ...]
python -m benchmarks.session.idle_gaze random HOURS
python -m benchmarks.session.idle_gaze boards DATA
"""

import random
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from yarbus import Sample, load_model
from yarbus.app.formats.boards import Board, BoardButton, Boards
from yarbus.app.formats.recording.records import Acted, Edited
from yarbus.app.formats.settings import Settings
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.effects import Speak
from yarbus.app.typing.runner import Runner, raise_faults
from yarbus.drivers.simulated.eye import FORAGING, Eye
from yarbus.stimuli.view import PageId, Verb

STEP_MS = 1000 / 60
MIRRORS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


def viewings(folder: Path, kind: str) -> Iterator[np.ndarray]:
    """Each recording at 60 Hz on a 1920 x 1080 screen, then its three mirror images."""
    tables = [np.genfromtxt(path, delimiter=",")[1:] for path in sorted(folder.glob(f"*_{kind}_*"))]
    for mirror in MIRRORS:
        for table in tables:
            rows = table[np.searchsorted(table[:, 0], np.arange(0, table[-1, 0], STEP_MS))]
            yield (rows[:, 1:3] / (1024, 768) - 0.5) * mirror * (1920, 1080) + (960, 540)


def play(
    settings: Settings, page: str, sittings: list[np.ndarray], boards: Boards | None = None
) -> tuple[Counter, float]:
    """What was done, and the minutes of gaze."""
    done = Counter()

    def count(item: object) -> None:
        raise_faults(item)
        if isinstance(item, Edited) and item.text:
            done["words"] += 1
        elif isinstance(item, Speak) and item.text:
            done["SPOKEN"] += 1
        elif isinstance(item, Acted) and item.action.verb not in (Verb.PICK, Verb.PREDICTED):
            done[" ".join(item.action).strip()] += 1

    for xy in sittings:
        setup = replace(plain_setup(load_model(), settings), page=page, draft=Draft("Hello."))
        runner = Runner(replace(setup, boards=boards or Boards()), listener=count)
        for at, (x, y) in enumerate(xy.tolist()):
            runner.handle(Sample(at * STEP_MS, x, y))
    return done, sum(map(len, sittings)) * STEP_MS / 60_000


def real(data: Path, kind: str = "img", *turned_on: str) -> None:
    each = list(viewings(data / "lund2013", kind))
    for layout, entry in (
        ("qwerty", "words"),
        ("qwerty", "sentences"),
        ("random", "words"),
        ("large", "words"),
    ):
        settings = Settings(layout, entry=entry).changed(
            dict.fromkeys(("send_keys", *turned_on), True)
        )
        for title, page, sittings in (
            ("paused", PageId.PAUSED, [np.vstack(each)]),
            ("in one sitting", PageId.WORDS, [np.vstack(each)]),
            ("unpaused before each picture", PageId.WORDS, each),
        ):
            done, minutes = play(settings, page, sittings)
            rate = done["words"] / minutes
            print(
                f"{layout}, {entry}, {title}, {minutes:.1f} min: {rate:.2f} words a minute; "
                f"{dict(done)}",
                flush=True,
            )


def on_boards(data: Path) -> None:
    """Each picture's viewing begins on the board, or on the keyboard with four pinned buttons."""
    each = list(viewings(data / "lund2013", "img"))
    four = tuple(BoardButton(label, pinned=True) for label in "ABCD")
    for title, page, own in (
        ("a list of phrases", "category:Urgent", {}),
        ("the pain scale", "category:Pain scale", {}),
        ("the body map", "category:Body map", {}),
        ("two by two", "category:1", {"1": Board("", tuple(map(BoardButton, "ABCD")), 2, True)}),
        ("pinned buttons", PageId.WORDS, {"1": Board("", four)}),
    ):
        for at_once in (False, True):
            done, minutes = play(Settings("qwerty", speak_at_once=at_once), page, each, Boards(own))
            print(f"{title}, speak_at_once={at_once}, {minutes:.1f} min: {dict(done)}", flush=True)


def random_fixations(hours: int = 8) -> None:
    """Simulated: while paused, each fixation is anywhere on the screen."""
    done, setup = (
        Counter(),
        replace(plain_setup(load_model(), Settings("qwerty")), page=PageId.PAUSED),
    )
    runner = Runner(setup, listener=lambda i: isinstance(i, Acted) and done.update([i.action]))
    rng = random.Random(0)
    eye = Eye(FORAGING, setup.view.screen.px_per_deg, rng)
    while eye.t_ms < hours * 3_600_000:
        for sample in eye.fixate(
            rng.uniform(0, 1920), rng.uniform(0, 1080), eye.duration_ms(False)
        ):
            runner.handle(sample)
    print(f"{hours} hours of random looks while paused: {dict(done)}")


if __name__ == "__main__":
    if sys.argv[1] == "random":
        random_fixations(int(sys.argv[2]))
    elif sys.argv[1] == "boards":
        on_boards(Path(sys.argv[2]))
    else:
        real(Path(sys.argv[1]), *sys.argv[2:])
