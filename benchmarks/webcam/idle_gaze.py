"""What real picture viewing (Lund 2013) does by accident, with real webcams' errors added.

python -m benchmarks.webcam.idle_gaze DATA [words|sentences]
"""

import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.session.idle_gaze import STEP_MS, viewings
from benchmarks.webcam.errors import CONDITIONS, RealWebcam
from yarbus import Sample, load_model
from yarbus.app.formats.recording.records import Acted, Edited
from yarbus.app.formats.settings import Settings
from yarbus.app.formats.writings import Draft
from yarbus.app.typing.demo import plain_setup
from yarbus.app.typing.runner import Runner, raise_faults
from yarbus.drivers.simulated.webcam import WEBCAMS
from yarbus.stimuli.view import PageId, Verb

_SCREEN_PX = np.array([1920, 1080])
_SITTINGS = 8


def main(data: Path, entry: str = "words") -> None:
    pictures, done = list(viewings(data / "lund2013", "img")), Counter()
    settings = Settings("qwerty", entry=entry, send_keys=True)

    def count(item: object) -> None:
        raise_faults(item)
        if isinstance(item, Edited) and item.text:
            done["words"] += 1
        elif isinstance(item, Acted) and item.action.verb not in (Verb.PICK, Verb.PREDICTED):
            done[" ".join(item.action).strip()] += 1

    for condition, like in zip(CONDITIONS, WEBCAMS.values(), strict=True):
        setup = replace(plain_setup(load_model(), settings, webcam=like), draft=Draft("Hello."))
        for page in (PageId.PAUSED, PageId.WORDS):
            done.clear()
            for number in range(_SITTINGS):
                runner = Runner(replace(setup, page=page), listener=count)
                xy = np.vstack(pictures[number::_SITTINGS]) / _SCREEN_PX
                t_ms, seen = np.arange(len(xy)) * STEP_MS, np.isfinite(xy).all(1)
                rows = RealWebcam(data, condition, number).film(t_ms[seen], xy[seen], number)
                for row in (rows * (1, *_SCREEN_PX)).tolist():
                    runner.handle(Sample(*row))
            minutes = sum(map(len, pictures)) * STEP_MS / 60_000
            print(f"{condition}, from {page}, {minutes:.1f} min: {dict(done)}", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
