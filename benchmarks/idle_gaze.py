"""What real picture viewing (Lund 2013), stretched over the window, does by accident.

python benchmarks/idle_gaze.py DATA
"""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from yarbus import Sample, load_model
from yarbus.app.formats.recording.records import Acted, Word
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.session import Session
from yarbus.stimuli.keyboard import LAYOUTS
from yarbus.stimuli.scene import Page, Verb

STEP_MS = 1000 / 60
MIRRORS = ((1, 1), (-1, 1), (1, -1), (-1, -1))


def viewings(folder: Path) -> Iterator[np.ndarray]:
    """Each recording at 60 Hz on a 1920 x 1080 screen, then its three mirror images."""
    tables = [np.genfromtxt(path, delimiter=",")[1:] for path in sorted(folder.glob("*_img_*"))]
    for mirror in MIRRORS:
        for table in tables:
            rows = table[np.searchsorted(table[:, 0], np.arange(0, table[-1, 0], STEP_MS))]
            yield (rows[:, 1:3] / (1024, 768) - 0.5) * mirror * (1920, 1080) + (960, 540)


def play(layout: str, page: Page, sittings: list[np.ndarray]) -> tuple[Counter, float]:
    """What was done, and the minutes of gaze."""
    done = Counter()

    def count(item: object) -> None:
        if isinstance(item, Word):
            done["words"] += 1
        elif isinstance(item, Acted) and item.action.verb is not Verb.PICK:
            done[" ".join(item.action).strip()] += 1

    for xy in sittings:
        session = Session(replace(plain_setup(load_model(), Settings(layout)), page=page), count)
        for at, (x, y) in enumerate(xy.tolist()):
            session.feed(Sample(at * STEP_MS, x, y))
    return done, sum(map(len, sittings)) * STEP_MS / 60_000


if __name__ == "__main__":
    each = list(viewings(Path(sys.argv[1]) / "lund2013"))
    for layout in LAYOUTS:
        for title, page, sittings in (
            ("paused", Page.PAUSED, [np.vstack(each)]),
            ("in one sitting", Page.WORDS, [np.vstack(each)]),
            ("unpaused before each picture", Page.WORDS, each),
        ):
            done, minutes = play(layout, page, sittings)
            rate = done["words"] / minutes
            print(f"{layout}, {title}, {minutes:.1f} min: {rate:.2f} words a minute; {dict(done)}")
