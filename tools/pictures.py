"""Makes the manual's animation and screenshots from the real windows, with simulated people.

    xvfb-run -a -s "-screen 0 1920x1080x24" python -m tools.pictures [NAME ...]

Time is stepped from frame to frame, so a busy computer gives the same pictures.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from PIL import Image, ImageQt
from PySide6.QtWidgets import QWidget

from yarbus import load_model
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.settings import Settings
from yarbus.app.gui.application import application
from yarbus.app.gui.home import Home
from yarbus.app.gui.player.window import Player
from yarbus.app.gui.typing.window import TypingWindow
from yarbus.app.gui.wizard.window import Wizard
from yarbus.app.tracking.feeds import PacedFeed
from yarbus.app.tracking.sources import SIMULATED, SourceChoice
from yarbus.app.typing.demo import plain_setup, simulated_input
from yarbus.app.typing.live import LiveSession
from yarbus.stimuli.gaze import Sample
from yarbus.stimuli.view import Action, TypingView, Verb

ROOT = Path(__file__).parents[1]
OUT = ROOT / "docs" / "pictures"
FRAME_MS, LAST_FRAME_MS, WIDTH_PX = 100, 2000, 1000


class SteppedFeed(PacedFeed):
    """Plays its samples up to `until_ms`, however long that takes."""

    until_ms = 0.0

    def poll(self) -> Iterator[Sample]:
        while not self.finished and self._t_ms < self.until_ms:
            if sample := next(self._samples, None):
                self._t_ms = sample.t_ms
                yield sample
            self.finished = sample is None


def grab(window: QWidget) -> Image.Image:
    window.show()
    application().processEvents()
    picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
    picture.thumbnail((WIDTH_PX, WIDTH_PX), Image.Resampling.LANCZOS)
    return picture


def typing(text: str, **changes: object) -> Iterator[TypingWindow]:
    """The window after each frame, while the simulated typist writes `text`."""
    settings = Settings("qwerty", show_trail=True).changed(changes)
    live = LiveSession(plain_setup(load_model(), settings))
    window = TypingWindow(live, "Simulated typist")
    window.resize(1400, 830)
    window.show()
    application().processEvents()
    live.feed = feed = SteppedFeed(simulated_input(text, live.runner))
    try:
        while not feed.finished:
            feed.until_ms += FRAME_MS
            while feed.now_ms() < feed.until_ms and not feed.finished:
                live.wait()
            live.wait()
            window.step()
            yield window
    finally:
        window.close()


def first(windows: Iterator[TypingWindow], shows: Callable[[TypingView], object]) -> Image.Image:
    return next(grab(window) for window in windows if shows(window.frame.view))


def animation() -> list[Image.Image]:
    return [grab(window) for window in typing("Please bring some water")]


def tracing() -> Image.Image:
    def is_ready(view: TypingView) -> bool:
        return any(bar.word == "water" and bar.if_ended > 0.7 for bar in view.bars)

    return first(typing("I would like some water"), is_ready)


def early() -> Image.Image:
    windows = typing("I would like something to drink", entry="sentences", finish_early=True)
    return first(windows, lambda view: view.completion == "drink")


def scanning() -> Image.Image:
    windows = typing("Good evening everyone", switch_selects=True)
    return first(windows, lambda view: len(view.text) > 3 and view.spelling and view.scan)


def home() -> Image.Image:
    return grab(Home())


def wizard() -> Image.Image:
    window = Wizard(Profile(), SourceChoice(SIMULATED))
    window.next.click()
    while not window.next.isEnabled():
        application().processEvents()
    window.next.click()
    while not (window.run and window.run.result) or window.dots.isVisible():
        application().processEvents()
    picture = grab(window)
    window.close()
    return picture


def boards() -> Image.Image:
    windows = typing("It hurts", show_trail=False)
    next(windows).press(Action(Verb.OPEN, "category:Pain scale"))
    window = next(window for window in windows if not window.frame.view.keyboard)
    grab(window)  # which starts the reading of its pictures, on another thread
    time.sleep(2)
    return grab(window)


def command(line: str, folder: str) -> None:
    subprocess.run([sys.executable, "-m", "yarbus", *shlex.split(line)], cwd=folder, check=True)


def played(path: Path) -> Image.Image:
    window = Player()
    window.resize(1280, 720)
    window.open(path)
    window.step_word(1)
    return grab(window)


def player() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        command("demo --headless --text 'bring more tea' --record demo.jsonl", folder)
        return played(Path(folder, "demo.jsonl"))


def record_study(folder: str) -> None:
    """The first participant of the researcher's tutorial."""
    design = shlex.quote(str(ROOT / "examples" / "reader" / "design.toml"))
    command(f"experiment {design} --headless --participant s1 --out raw", folder)
    command("export raw --format study --out study", folder)


def study() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        record_study(folder)
        return played(Path(folder, "study"))


def paths() -> Image.Image:
    with tempfile.TemporaryDirectory() as folder:
        record_study(folder)
        command("export study --format picture --out paths.png", folder)
        picture = Image.open(Path(folder, "paths.png")).convert("RGB")
    picture.thumbnail((WIDTH_PX, WIDTH_PX), Image.Resampling.LANCZOS)
    return picture


def save(name: str, made: Image.Image | list[Image.Image]) -> None:
    if isinstance(made, Image.Image):
        made.save(OUT / f"{name}.png", optimize=True)
        return
    # One palette for all frames lets the file store only what changes between them.
    some = Image.fromarray(np.vstack(made[::10]))
    palette = some.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=1)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in made]
    times_ms = [FRAME_MS] * (len(frames) - 1) + [LAST_FRAME_MS]
    frames[0].save(
        OUT / f"{name}.gif", save_all=True, append_images=frames[1:], duration=times_ms, loop=0
    )


PICTURES = {
    make.__name__: make
    for make in (animation, tracing, early, scanning, boards, home, wizard, player, study, paths)
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["YARBUS_HOME"] = folder
        application()
        for name in sys.argv[1:] or PICTURES:
            save(name, PICTURES[name]())
