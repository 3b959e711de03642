"""The simulated typist in the real window."""

from pathlib import Path

from PySide6.QtCore import QTimer

from ....drivers.simulated.webcam import Webcam
from ...formats.setup import Setup
from ...tracking.feeds import PacedFeed
from ...typing.demo import simulated_input
from ...typing.live import LiveSession
from ...typing.runner import Runner
from ..application import application, run
from .window import TypingWindow


def demo_window(
    setup: Setup,
    text: str,
    record_to: Path | None = None,
    speed: float = 1,
    stay: bool = True,
    webcam: Webcam | None = None,
) -> TypingWindow:
    live = LiveSession(setup, record_to=record_to)
    window = TypingWindow(live, "Simulated typist")
    feed = PacedFeed(simulated_input(text, live.runner, webcam), speed)
    QTimer.singleShot(300, window, lambda: setattr(live, "feed", feed))
    watch = QTimer(window, interval=1500)
    watch.timeout.connect(lambda: feed.finished and not stay and window.close())
    watch.start()
    return window


def run_demo(
    setup: Setup,
    text: str,
    record_to: Path | None,
    speed: float,
    stay: bool,
    webcam: Webcam | None = None,
) -> Runner:
    application()
    window = demo_window(setup, text, record_to, speed, stay, webcam)
    run(window)
    window.live.close()
    return window.live.runner
