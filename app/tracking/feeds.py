"""Feeds hand gaze to a window, a frame's worth at a time, without ever blocking it."""

import logging
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from typing import Protocol

from ...drivers.camera.source import Preview
from ...drivers.source import Source, Status, Units, clock_ms
from ...stimuli.gaze import Sample, Tick
from .camera import MappedCamera
from .lessons import CameraLesson

SILENCE_MS = 100.0
_RETRY_S = 0.5
_log = logging.getLogger(__name__)


class Feed(Protocol):
    """A supply of samples that can be polled without blocking."""

    @property
    def status(self) -> Status: ...

    @property
    def units(self) -> Units: ...

    @property
    def channel_names(self) -> tuple[str, ...]: ...

    def poll(self) -> Iterator[Sample | Tick]:
        """Everything since the last call."""
        ...

    def waiting(self) -> list[Sample | Tick]:
        """What has arrived and `poll` has not yet given. Any thread may ask."""
        ...

    def now_ms(self) -> float:
        """The present, on the samples' clock."""
        ...

    def close(self) -> None: ...


class LiveFeed:
    """Reads a source on its own thread, so that a slow paint or decode loses no sample."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._queue: deque[Sample | Tick] = deque()
        self._failure = ""
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._acquire, name="acquisition", daemon=True)
        self._thread.start()

    @property
    def status(self) -> Status:
        return Status("trouble", self._failure) if self._failure else self.source.status

    @property
    def units(self) -> Units:
        return self.source.units

    @property
    def channel_names(self) -> tuple[str, ...]:
        return self.source.channel_names

    def poll(self) -> Iterator[Sample | Tick]:
        for _ in range(len(self._queue)):
            yield self._queue.popleft()

    def waiting(self) -> list[Sample | Tick]:
        return list(self._queue.copy())

    def now_ms(self) -> float:
        return clock_ms()

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=3)

    def _acquire(self) -> None:
        heard_ms = clock_ms()
        while not self._stop.is_set():
            if samples := self._read():
                self._queue.extend(samples)
                heard_ms = clock_ms()
            elif clock_ms() - heard_ms >= SILENCE_MS:
                heard_ms = clock_ms()
                self._queue.append(Tick(heard_ms))
        self.source.close()

    def _read(self) -> list[Sample]:
        try:
            samples = self.source.read()
        except Exception as error:  # a driver's bug must not end someone's only input
            failure = f"The tracker's driver failed ({error!r}). Trying again."
            if failure != self._failure:
                _log.exception("The gaze source failed")
            self._failure = failure
            self._stop.wait(_RETRY_S)
            return []
        if samples:
            self._failure = ""
        return samples


def teach(feed: Feed, lesson: CameraLesson) -> None:
    """Only a camera learns, so any other feed ignores it."""
    if camera := _camera(feed):
        camera.teach(lesson)


def preview_of(feed: Feed) -> Preview | None:
    camera = _camera(feed)
    return camera and camera.preview


def _camera(feed: Feed) -> MappedCamera | None:
    return (
        feed.source
        if isinstance(feed, LiveFeed) and isinstance(feed.source, MappedCamera)
        else None
    )


class NoFeed:
    """A feed with no samples, whose status says why there is no source."""

    units: Units = "raw"
    channel_names: tuple[str, ...] = ()

    def __init__(self, reason: str) -> None:
        self.status = Status("trouble", reason)

    def poll(self) -> Iterator[Sample | Tick]:
        return iter(())

    def waiting(self) -> list[Sample | Tick]:
        return []

    def now_ms(self) -> float:
        return clock_ms()

    def close(self) -> None:
        pass


class PacedFeed:
    """Plays simulated or stored samples at their own pace.

    Each is drawn only once the one before has been used, so a simulated person who watches the
    screen does exactly what they would do without a window.
    """

    channel_names: tuple[str, ...] = ()

    def __init__(self, samples: Iterable[Sample], speed: float = 1.0, units: Units = "px") -> None:
        self.units: Units = units
        self.status = Status("streaming")
        self.finished = False
        self._samples = iter(samples)
        self._speed = speed
        self._t_ms = 0.0
        self._due_ms: float | None = None
        self._polled_ms = 0.0

    def poll(self) -> Iterator[Sample | Tick]:
        elapsed_ms, self._polled_ms = clock_ms() - self._polled_ms, clock_ms()
        if self._due_ms is not None:
            # Falling behind slows the playback instead of freezing the window.
            self._due_ms += min(elapsed_ms, SILENCE_MS) * self._speed
        while not self.finished and (self._due_ms is None or self._t_ms < self._due_ms):
            sample = next(self._samples, None)
            if sample is None:
                self.finished = True
                return
            self._t_ms = sample.t_ms
            if self._due_ms is None:
                self._due_ms = sample.t_ms
            yield sample

    def waiting(self) -> list[Sample | Tick]:
        return []

    def now_ms(self) -> float:
        return self._t_ms

    def close(self) -> None:
        self.finished = True
