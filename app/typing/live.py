"""A session on a thread of its own, with the disk on another, so that neither delays a frame."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from ...drivers.source import clock_ms
from ...stimuli.gaze import Sample, Tick
from ...stimuli.view import TypingView
from ..formats.profile import Profile
from ..formats.recording.records import Event, Record
from ..formats.settings import Settings
from ..formats.setup import Setup
from ..tracking.feeds import Feed, NoFeed
from .effects import Failed, Output
from .predictor import BackgroundPredictor
from .runner import Runner

_POLL_S = 0.002
_IDLE_MS = 100
_TRAIL_SAMPLES = 24


class Frame(NamedTuple):
    """All that a window shows of a session, at one moment."""

    scene: TypingView
    settings: Settings
    setup: Setup
    """Its source, screen and calibration are those in force."""
    trail: tuple[Sample, ...]
    is_frozen: bool
    lost_ms: float
    added_words: tuple[str, ...]
    oldest_ms: float
    """The time of the first sample that is new in it."""


class LiveSession:
    """The window reads `picture` and `outputs`, and never touches the session."""

    def __init__(
        self, setup: Setup, profile: Profile | None = None, record_to: Path | None = None
    ) -> None:
        self.outputs: deque[Output] = deque()
        self.feed: Feed = NoFeed("")
        self._disk = ThreadPoolExecutor(1, "disk")
        self.runner = Runner(
            setup, profile, record_to, self._listen, self._on_disk, BackgroundPredictor
        )
        self._trail: deque[Sample] = deque(maxlen=_TRAIL_SAMPLES)
        self._jobs: deque[Callable[[], object]] = deque()
        self._stop = threading.Event()
        self._publish(0.0)
        self._thread = threading.Thread(target=self._run, name="session", daemon=True)
        self._thread.start()

    def post(self, event: Sample | Tick | Event) -> None:
        self._jobs.append(lambda: self.runner.handle(event))

    def delete_recordings(self) -> None:
        self._jobs.append(self.runner.delete_recordings)

    def wait(self, for_disk: bool = True) -> None:
        """Until all that was posted is in `picture`, and on the disk."""
        for _turn in range(2):  # the second begins after the first has been published
            done = threading.Event()
            self._jobs.append(done.set)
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
        runner, oldest_ms = self.runner, None
        try:
            for item in self.feed.poll():
                oldest_ms = item.t_ms if oldest_ms is None else oldest_ms
                runner.handle(item)
                if gaze := runner.session.state.gaze:
                    self._trail.append(gaze)
            jobs = [self._jobs.popleft() for _ in range(len(self._jobs))]
            for job in jobs:
                job()
            runner.archive.retry()
            is_old = clock_ms() - self._published_ms > _IDLE_MS
            if runner.catch_up() or jobs or oldest_ms is not None or is_old:
                runner.flush()
                self._publish(self.feed.now_ms() if oldest_ms is None else oldest_ms)
        except Exception as error:  # this thread is the person's only input
            self.outputs.append(Failed(error))
            self._stop.wait(_IDLE_MS / 1000)

    def _publish(self, oldest_ms: float) -> None:
        session, self._published_ms = self.runner.session, clock_ms()
        scene, state = session.scene(), session.state
        self.picture = Frame(
            scene,
            state.settings,
            state.setup,
            tuple(self._trail) if state.gaze else (),
            state.monitor.frozen,
            state.monitor.lost_ms,
            state.writer.vocabulary.personal.added,
            oldest_ms,
        )

    def _listen(self, item: Record | Output) -> None:
        if isinstance(item, Output):
            self.outputs.append(item)

    def _on_disk(self, job: Callable[[], None]) -> None:
        def guarded() -> None:
            try:
                job()
            except Exception as error:
                self.outputs.append(Failed(error))

        self._disk.submit(guarded)
