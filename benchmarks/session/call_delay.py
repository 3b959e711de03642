"""How late the alarm starts when a dwell on Call ends in the middle of slow work. Simulated gaze.

It needs a display. The delay runs from the sample that completes the dwell to the
request for the alarm's sound.
"""

import itertools
import random
import threading
import time
from collections.abc import Callable

from PySide6.QtCore import QEventLoop, QTimer

from yarbus import Lexicon, Sample
from yarbus.app.formats.recording.records import DictionaryEdited, Pressed, SettingsChanged
from yarbus.app.gui.typing.live import LiveWindow
from yarbus.app.tracking.feeds import LiveFeed
from yarbus.drivers.source import Source, Status, clock_ms
from yarbus.stimuli.view import Action, Verb

from .live import open_window

STEP_MS = 1000 / 60
LEADS_MS = (30, 150, 400)
"""How long before the dwell ends the slow work begins."""


class Starer(Source):
    """Looks wherever it is told to, at 60 Hz."""

    units, status = "px", Status("streaming")

    def __init__(self) -> None:
        self.at, self._count, self._start_ms = (-500.0, 0.0), itertools.count(), clock_ms()

    def read(self) -> list[Sample]:
        count = next(self._count)
        t_ms = self._start_ms + count * STEP_MS
        time.sleep(max(0, t_ms - clock_ms()) / 1000)
        return [Sample(t_ms, self.at[0] + count % 2, self.at[1])]


def wait(ms: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(round(ms), loop.quit)
    loop.exec()


def delay_ms(window: LiveWindow, eyes: Starer, work: Callable[[], object], lead_ms: float) -> float:
    rang: list[float] = []
    window.outputs._sound_alarm = lambda: rang.append(clock_ms())
    call = next(c for c in window.live.frame.view.controls if c.action.verb == Verb.CALL)
    # The first sample on Call comes up to a step later, and counts for half a step.
    eyes.at, due_ms = call.box[:2], clock_ms() + call.dwell_ms + STEP_MS
    wait(call.dwell_ms - lead_ms)
    work()
    while not rang:
        wait(20)
    eyes.at = (-500.0, 0.0)
    wait(1500)
    window.live.wait()
    for action in (Action(Verb.CALL, "stop"), Action(Verb.OPEN, "words")):
        window.press(action)
    window.live.wait()
    wait(400)
    return rang[0] - due_ms


def main() -> None:
    window, eyes, rng = open_window(60), Starer(), random.Random(0)
    live, words = window.live, Lexicon.for_language("en").words[:20_000]
    live.feed.close()
    live.feed = LiveFeed(eyes)
    book = " ".join(rng.choice(words) + "." * (rng.random() < 0.1) for _ in range(600_000))
    languages, count = itertools.cycle(["de", "fr", "es"]), itertools.count()
    themes = itertools.cycle(["dark", "contrast", "light"])
    live.post(Pressed(0, Action(Verb.MARK, book[:1_000_000])))
    jobs: dict[str, Callable[[], object]] = {
        "nothing": lambda: None,
        "the Edit page of a million characters": lambda: window.press(Action(Verb.OPEN, "edit")),
        "a new word": lambda: live.post(DictionaryEdited(add="zyx" + "abc"[next(count) % 3])),
        "opening Settings": window.open_settings,
        "a change of colours": lambda: live.post(SettingsChanged({"theme": next(themes)})),
        "a change of language": lambda: live.post(SettingsChanged({"language": next(languages)})),
        f"learning {len(book) / 1e6:.1f} MB of text": lambda: threading.Thread(
            target=live.learn_text, args=[book + " " * next(count)]
        ).start(),
    }
    wait(3000)
    for name, work in jobs.items():
        delays = [delay_ms(window, eyes, work, lead_ms) for lead_ms in LEADS_MS]
        print(f"{name:42}", *(f"{delay:5.0f}" for delay in delays), "ms", flush=True)
    window.close()


if __name__ == "__main__":
    main()
