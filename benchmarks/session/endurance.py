"""A whole day. Simulated.

    python -m benchmarks.session.endurance [day] [window] [long]

`day` types for eight hours as fast as it can. `window` runs the real window at 240 Hz for 20
minutes. `long` replays, exports and seeks in one hour of gaze, then ten. All need Linux.
"""

import itertools
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.session.closed_loop import SENTENCES, as_written
from yarbus import Sample, load_model
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import Pressed
from yarbus.app.formats.settings import Settings
from yarbus.app.typing.demo import plain_setup, simulated_gaze
from yarbus.app.typing.runner import Runner
from yarbus.drivers.simulated.eye import FORAGING, Eye
from yarbus.stimuli.view import Action, PageId, Verb

HOUR_MS = 3_600_000


def resident_mb() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def recorded(path: Path) -> int:
    return sum(isinstance(item, Sample) for item in Recording(path))


def day(hours: int = 8) -> None:
    """Sentence after sentence, clearing the text after every ten."""
    setup = plain_setup(load_model(), Settings("qwerty", auto_capitals=False, record=True))
    runner, count, t_ms, hour, start = Runner(setup, Profile("day")), 0, 0.0, 0, time.process_time()
    seeds = itertools.count()
    while True:
        seed = next(seeds)
        text = as_written(" ".join(SENTENCES[10 * seed % 100 :][:10]))
        base_ms = t_ms + 17
        for sample in simulated_gaze(text, replace(setup, seed=seed), runner.session.view):
            runner.handle(sample._replace(t_ms=(t_ms := base_ms + sample.t_ms)))
            runner.flush()
            count += 1
            if t_ms // HOUR_MS > hour:
                hour, cpu_s, start = hour + 1, time.process_time() - start, time.process_time()
                print(
                    f"hour {hour}: {cpu_s:.0f} s of processor, {resident_mb():.0f} MB", flush=True
                )
                if hour == hours:
                    runner.close()
                    path = runner.archive.recorder.path
                    print(f"{count:,} samples fed, {recorded(path):,} recorded")
                    return
        for action in (Action(Verb.OPEN, PageId.MORE), Action(Verb.CLEAR)):
            runner.handle(Pressed(t_ms, action))


def record_an_hour(path: Path) -> None:
    """Twenty sentences, then looking about while paused."""
    setup = plain_setup(load_model(), Settings("qwerty", auto_capitals=False))
    runner, rng = Runner(setup, None, path), random.Random(0)
    for sample in simulated_gaze(as_written(" ".join(SENTENCES[:20])), setup, runner.session.view):
        runner.handle(sample)
    runner.handle(Pressed(0, Action(Verb.OPEN, PageId.PAUSED)))
    eye, base_ms = (
        Eye(FORAGING, setup.view.screen.px_per_deg, rng),
        runner.session.state.clock.t_ms + 17,
    )
    while base_ms + eye.t_ms < HOUR_MS:
        for sample in eye.fixate(rng.uniform(300, 1600), rng.uniform(300, 800), 300):
            runner.handle(sample._replace(t_ms=base_ms + sample.t_ms))
    runner.close()


def long() -> None:
    hour, ten_hours = (Path(os.environ["YARBUS_HOME"]) / name for name in ("hour", "ten"))
    record_an_hour(hour)
    with ten_hours.open("wb") as file, hour.open("rb") as original:
        file.write(original.readline())
        start = original.tell()
        for _ in range(10):
            original.seek(start)
            shutil.copyfileobj(original, file)
    for path in (hour, ten_hours):
        for words in (["replay", "--headless"], ["export", "--out", f"{path}.csv"]):
            child = subprocess.Popen(
                [sys.executable, "-m", "yarbus", *words, path], stdout=subprocess.DEVNULL
            )
            _, child.returncode, used = os.wait4(child.pid, 0)
            size = f"{path.stat().st_size / 2**20:.0f} MB"
            print(
                f"{words[0]} of {size}: {used.ru_utime + used.ru_stime:.0f} s, "
                f"peak {used.ru_maxrss / 1024:.0f} MB",
                flush=True,
            )
    seek(hour)


def seek(path: Path) -> None:
    from yarbus.app.analysis.gaze import GazeFileOptions
    from yarbus.app.analysis.player.playback import Playback
    from yarbus.app.analysis.words.recorded import DecodingChoices

    start = time.process_time()
    playback, times_ms = Playback(path, GazeFileOptions()), []
    print(f"the player opens an hour in {time.process_time() - start:.1f} s")
    for t_ms in range(0, 300_000, 1_501):  # among the words, which cost the most
        start = time.process_time()
        playback.analyse(playback.index_at(t_ms), DecodingChoices())
        times_ms.append(1000 * (time.process_time() - start))
    times_ms.sort()
    print(
        f"a seek: median {times_ms[len(times_ms) // 2]:.0f} ms, "
        f"95% {times_ms[-len(times_ms) // 20]:.0f} ms"
    )


def window() -> None:
    from PySide6.QtCore import QTimer

    from benchmarks.session.live import open_window
    from yarbus.app.gui.application import application

    shown = open_window(rate_hz=240)
    before = sum(recorded(path) for path in shown.profile.recordings())
    report = QTimer(shown, interval=120_000)
    report.timeout.connect(
        lambda: print(
            f"{resident_mb():.0f} MB, {time.process_time():.0f} s of processor", flush=True
        )
    )
    report.start()
    QTimer.singleShot(20 * 60_000 + 500, shown.close)
    application().exec()
    kept = sum(recorded(path) for path in shown.profile.recordings()) - before
    print(
        f"{shown.tracker.sent:,} samples sent, {kept:,} recorded, "
        f"{shown.live.runner.session.state.layout.shuffle} words"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["YARBUS_HOME"]:
        for part in (day, window, long):
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part()
