"""A session on a thread of its own, with the disk on another, so that neither delays a frame."""

import itertools
import math
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ...drivers.source import clock_ms
from ...models.language.text_counts import count_text
from ...stimuli.gaze import Sample, Tick
from ...stimuli.view import TypingView
from ..formats.profile import Profile
from ..formats.recording.records import DictionaryEdited, Event, Pressed, Record
from ..formats.settings import Settings
from ..formats.setup import Setup
from ..tracking.feeds import SILENCE_MS, Feed, NoFeed, teach
from .call_watch import CALL
from .effects import Failed, ForCamera, Output
from .labelling import Labeller
from .predictor import BackgroundPredictor
from .runner import Runner

_POLL_S, _WATCH_S = 0.002, 0.01
_HELD_UP_MS = 20
"""A turn of the session that has taken this long is no longer trusted to judge Call in time."""
_SWITCH_S = 0.001
"""How soon Python takes the interpreter from a busy thread, for one that waits to run."""
_IDLE_MS = 100
_TRAIL_SAMPLES = 24


class _Posted(NamedTuple):
    """An event, or a job for the session's thread, and its place among the gaze."""

    after_ms: float
    """The time of the newest sample that was still waiting when it was posted."""
    item: Sample | Tick | Event | Callable[[], object]


class Frame(NamedTuple):
    """All that a window shows of a session, at one moment."""

    view: TypingView
    settings: Settings
    setup: Setup
    """The session as it would be saved."""
    trail: tuple[Sample, ...]
    is_frozen: bool
    lost_ms: float
    oldest_ms: float
    """The time of the first sample that is new in it."""
    is_deaf: bool = False
    """There is no gaze, and the switch's key goes to another program."""


class LiveSession:
    """Runs a session on its own thread. The window reads `frame` and `outputs`, and posts."""

    def __init__(
        self, setup: Setup, profile: Profile | None = None, record_to: Path | None = None
    ) -> None:
        sys.setswitchinterval(_SWITCH_S)
        self.outputs: deque[Output] = deque()
        self.feed: Feed = NoFeed("")
        self._disk = ThreadPoolExecutor(1, "disk")
        self._labeller, self._screen = Labeller(), setup.view.screen
        self.runner = Runner(
            setup, profile, record_to, self._listen, self._on_disk, BackgroundPredictor
        )
        self._trail: deque[Sample] = deque(maxlen=_TRAIL_SAMPLES)
        self._posted: deque[_Posted] = deque()
        self._stop, self._lock = threading.Event(), threading.Lock()
        self._turn_began_ms: float | None = None
        self._early_call: Pressed | None = None
        """A call that the watch has made, until the session has taken it over."""
        self._publish(0.0)
        self._thread = threading.Thread(target=self._run, name="session", daemon=True)
        self._thread.start()
        threading.Thread(target=self._keep_watch, name="call watch", daemon=True).start()

    def post(self, event: Sample | Tick | Event) -> None:
        self._post(event)

    def learn_text(self, text: str) -> None:
        """Call it on a thread: it counts the words first, so that the session need not."""
        count_text(text, self.frame.settings.language)
        self.post(DictionaryEdited(text=text))

    def delete_recordings(self) -> None:
        self._post(self.runner.delete_recordings)

    def wait(self, for_disk: bool = True) -> None:
        """Until all that was posted is in `frame`, and on the disk."""
        for _turn in range(2):  # the second begins after the first has been published
            done = threading.Event()
            self._post(done.set)
            done.wait(30)
        if for_disk:
            self._disk.submit(int).result()

    def close(self) -> None:
        if not self._stop.is_set():
            self.feed.close()
            self._stop.set()
            self._thread.join()
            self.runner.close()
            self._disk.shutdown()

    def _run(self) -> None:
        while not self._stop.wait(_POLL_S):
            self._turn()
        self._turn()

    def _turn(self) -> None:
        runner, oldest_ms, count, self._turn_began_ms = self.runner, None, 0, clock_ms()
        try:
            for item in itertools.chain(self.feed.poll(), self._own_ticks()):
                oldest_ms = item.t_ms if oldest_ms is None else oldest_ms
                count += self._take_posted(before_ms=item.t_ms)
                runner.handle(item)
                if gaze := runner.session.state.gaze.sample:
                    self._trail.append(gaze)
            waiting = self.feed.waiting()
            count += self._take_posted(before_ms=waiting[0].t_ms if waiting else math.inf)
            runner.archive.retry()
            is_old = clock_ms() - self._published_ms > _IDLE_MS
            if runner.catch_up() or count or oldest_ms is not None or is_old:
                runner.flush()
                self._publish(self.feed.now_ms() if oldest_ms is None else oldest_ms)
        except Exception as error:  # this thread is the person's only input
            self.outputs.append(Failed(error))
            self._stop.wait(_IDLE_MS / 1000)
        self._turn_began_ms = None

    def _own_ticks(self) -> Iterator[Tick]:
        """With no source at all, a switch still needs time to pass."""
        state, now_ms = self.runner.session.state, self.feed.now_ms()
        has_no_source = isinstance(self.feed, NoFeed) and bool(self.feed.status.message)
        is_due = abs(now_ms - state.clock.t_ms) >= SILENCE_MS
        if has_no_source and is_due and state.settings.switch_selects:
            yield Tick(now_ms)

    def _post(self, item: Sample | Tick | Event | Callable[[], object]) -> None:
        """After the gaze that came before it, so that a switch chooses what was looked at then."""
        waiting = self.feed.waiting()
        self._posted.append(_Posted(waiting[-1].t_ms if waiting else -math.inf, item))

    def _take_posted(self, before_ms: float) -> int:
        """Handle what was posted before the sample of that time. Returns how much that was."""
        count, posted = 0, self._posted
        for _turn in range(len(posted)):
            if posted[0].after_ms >= before_ms:
                break
            item, count = posted.popleft().item, count + 1
            item() if callable(item) else self.runner.handle(item)
            if item is self._early_call:
                self._early_call = None
        return count

    def _publish(self, oldest_ms: float) -> None:
        session, self._published_ms = self.runner.session, clock_ms()
        view, state = session.view(), session.state
        setup, watch = session.snapshot(), session.watch_call()
        self._screen = setup.view.screen
        with self._lock:
            self._watch, self._watched = watch, list[_Posted]()
            self.frame = Frame(
                _calling(view) if self._early_call else view,
                state.settings,
                setup,
                tuple(self._trail) if state.gaze.sample else (),
                state.clock.frozen,
                state.clock.lost_ms,
                oldest_ms,
                state.access.is_cut_off,
            )

    def _keep_watch(self) -> None:
        while not self._stop.wait(_WATCH_S):
            began_ms = self._turn_began_ms
            if began_ms is not None and clock_ms() - began_ms > _HELD_UP_MS:
                with self._lock:
                    self._judge_call()

    def _judge_call(self) -> None:
        """From the gaze and the presses that are waiting for the session."""
        frame, watch = self.frame, self._watch
        if frame.view.calling:
            return
        seen, self._watched = set(map(id, self._watched)), list(self._posted.copy())
        gaze = [_Posted(item.t_ms, item) for item in self.feed.waiting()]
        news = [*gaze, *(posted for posted in self._watched if id(posted) not in seen)]
        news.sort(key=lambda posted: posted.after_ms)
        if any(watch.calls(item) for _after_ms, item in news if not callable(item)):
            self._early_call = Pressed(self.feed.now_ms(), CALL)
            self.post(self._early_call)
            self.frame = frame._replace(view=_calling(frame.view))
        elif (view := watch.show(frame.view)) is not frame.view:
            self.frame = frame._replace(view=view)

    def _listen(self, item: Record | Output | ForCamera) -> None:
        if isinstance(item, Output):
            self.outputs.append(item)
        for lesson in self._labeller.lessons(item, self._screen):
            teach(self.feed, lesson)

    def _on_disk(self, job: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                job()
            except Exception as error:
                self.outputs.append(Failed(error))

        self._disk.submit(guarded)


def _calling(view: TypingView) -> TypingView:
    return replace(view, calling=True, is_urgent=True)
