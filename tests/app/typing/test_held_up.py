"""Call, and the order of gaze and presses, while something slow holds up the session's thread."""

import threading
from collections import deque

import pytest
from gazer import setup_for

from yarbus import Sample
from yarbus.app.formats.recording.records import Pressed, Switched
from yarbus.app.tracking.feeds import NoFeed
from yarbus.app.typing.effects import Speak
from yarbus.app.typing.live import LiveSession
from yarbus.stimuli.view import Action, Verb


class Queue(NoFeed):
    def __init__(self):
        super().__init__("")
        self.samples, self.t_ms, self.watched = deque(), 0.0, threading.Semaphore(0)

    def look(self, point, count):
        for at in range(count):
            self.t_ms += 17
            self.samples.append(Sample(self.t_ms, point[0] + at % 2, point[1]))

    def poll(self):
        return (self.samples.popleft() for _ in range(len(self.samples)))

    def waiting(self):
        if threading.current_thread().name == "call watch":
            self.watched.release()
        return list(self.samples.copy())


@pytest.fixture
def live():
    """A session that is stuck, just after a sample, until `release` is set."""
    live = LiveSession(setup_for(switch_selects=True))
    handle, held, live.release = live.runner.handle, threading.Event(), threading.Event()
    live.runner.handle = lambda item: (held.set(), live.release.wait(30), handle(item))
    live.feed = Queue()
    live.feed.look((-500, 0), 20)
    held.wait(30)
    yield live
    live.release.set()
    live.close()


def watched(live):
    """The view, once the watch has read all that is waiting."""
    while live.feed.watched.acquire(blocking=False):
        pass
    for _ in range(2):
        while not (live.frame.view.calling or live.feed.watched.acquire(timeout=0.01)):
            pass
    return live.frame.view


@pytest.mark.parametrize(
    ("way", "calls"),
    [("dwell", 1), ("short dwell", 0), ("other dwell", 0), ("nod", 1), ("switch", 1), ("click", 1)],
)
def test_call_is_judged_all_the_same(live, way, calls):
    regions = live.frame.view.regions
    path = {
        "dwell": [(regions.call, 140)],
        "short dwell": [(regions.call, 125)],
        "other dwell": [(regions.bar_slot(1), 200)],
        "nod": [((860, y), 24) for y in (0, 1080) * 4],
        "switch": [(regions.call, 10)],
    }
    for point, count in path.get(way, ()):
        live.feed.look(point, count)
    for event in {"switch": [Switched()], "click": [Pressed(0, Action(Verb.CALL))]}.get(way, ()):
        live.post(event)
    view = watched(live)
    assert (view.calling, 0.9 < view.progress < 1) == (calls, way == "short dwell")
    live.release.set()
    live.wait()
    assert live.runner.session.state.mode.is_calling == live.frame.view.calling == calls


def test_the_stare_that_made_a_call_does_not_then_stop_it(live):
    live.feed.look(live.frame.view.regions.call, 140)
    assert watched(live).calling
    live.feed.look(live.frame.view.regions.call, 300)
    live.release.set()
    live.wait()
    assert live.frame.view.calling


def test_a_switch_chooses_what_was_looked_at_when_it_was_pressed(live):
    yes, no = live.frame.view.regions.replies(True)[:2]
    live.feed.look(no, 10)
    live.post(Switched())
    live.feed.look(yes, 10)
    live.release.set()
    live.wait()
    assert list(live.outputs) == [Speak("No")]
