"""The real window, fed in real time from another thread by a simulated tracker."""

import itertools
import random
import time
from collections.abc import Iterator
from dataclasses import replace

from yarbus import Sample, load_model
from yarbus.app import commands  # noqa: F401 - tunes the process as the real program does
from yarbus.app.formats.profile import Profile
from yarbus.app.gui.application import application
from yarbus.app.gui.garbage import collect_on_this_thread
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.tracking.feeds import LiveFeed
from yarbus.app.tracking.sources import SourceChoice
from yarbus.app.typing.resuming import connection
from yarbus.drivers.simulated.eye import FORAGING, Eye
from yarbus.drivers.simulated.tracing import trace_word
from yarbus.drivers.source import Source, Status, clock_ms
from yarbus.stimuli.regions import BEST_SLOT

WORDS = ["could", "you", "please", "open", "the", "window", "and", "bring", "water"]


class Tracker(Source):
    """Traces words and dwells on the best one, without reading the screen."""

    units, status = "px", Status("streaming")

    def __init__(self, window: LiveWindow, rate_hz: float) -> None:
        self.sent = 0
        self._gaze, self._start_ms = self._trace(window, rate_hz), 0.0

    def read(self) -> list[Sample]:
        self._start_ms = self._start_ms or clock_ms()
        sample = next(self._gaze)
        time.sleep(max(0, self._start_ms + sample.t_ms - clock_ms()) / 1000)
        self.sent += 1
        return [sample._replace(t_ms=self._start_ms + sample.t_ms)]

    def _trace(self, window: LiveWindow, rate_hz: float) -> Iterator[Sample]:
        px_per_deg = window.frame.setup.view.screen.px_per_deg
        eye = Eye(replace(FORAGING, rate_hz=rate_hz), px_per_deg, random.Random(0))
        for word in itertools.cycle(WORDS):
            scene = window.live.frame.view
            yield from trace_word(eye, scene.keyboard, word)
            yield from eye.fixate(*scene.regions.row_slot(BEST_SLOT)[:2], 800)


def open_window(rate_hz: float) -> LiveWindow:
    collect_on_this_thread(application())
    changes = {"layout": "qwerty", "record": True, "auto_pause_s": 300}
    window = LiveWindow(Profile(), SourceChoice(), load_model(), changes=changes)
    live = window.live
    live.feed.close()
    live.wait()
    live.post(connection(window.profile, "lsl", "px", live.frame.setup.view, load_model()))
    live.wait()
    window.tracker = Tracker(window, rate_hz)
    live.feed = LiveFeed(window.tracker)
    return window
