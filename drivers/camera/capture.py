"""Takes frames on a thread of its own, and keeps only the newest."""

import itertools
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress

import cv2

from ..source import clock_ms
from .crops import Image
from .footage import Footage, read_frame

Frames = Generator[Image, None, None]

_WANTED = {
    # Over USB 2, most cameras give 720p at their full rate only as JPEG.
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
    cv2.CAP_PROP_FPS: 30,
}
REOPEN_S = 1.0


def camera_frames(number: int) -> Frames:
    """They end when the camera fails, or at once if it does not open."""
    camera = cv2.VideoCapture(number)
    try:
        for setting, value in _WANTED.items():
            camera.set(setting, value)
        while (frame := read_frame(camera)) is not None:
            yield frame
    finally:
        camera.release()


def played_frames(footage: Footage) -> Frames:
    """At the footage's own pace, over and over."""
    pause, due_ms, step_ms = threading.Event(), clock_ms(), 1000 / footage.rate_hz
    for _pass in itertools.count():
        has_frames = False
        for frame in footage:
            due_ms += step_ms
            pause.wait(max(0.0, due_ms - clock_ms()) / 1000)
            if frame is not None:
                has_frames = True
                yield frame
        if not has_frames:
            return


class Capture:
    """Reads frames as fast as they come, so that none waits in a queue, and reopens on failure."""

    def __init__(self, open_frames: Callable[[], Frames]) -> None:
        self.has_failed = False
        """The frames have ended, and none has come since."""
        self._open_frames = open_frames
        self._newest: tuple[float, Image] | None = None
        self._arrival = threading.Condition()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()

    def take(self, timeout_s: float) -> tuple[float, Image] | None:
        """The newest frame that has not been taken, and when it came."""
        with self._arrival:
            self._arrival.wait_for(lambda: self._newest is not None, timeout_s)
            newest, self._newest = self._newest, None
        return newest

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=1)

    def _run(self) -> None:
        while not self._stop.is_set():
            with suppress(cv2.error), closing(self._open_frames()) as frames:
                for frame in frames:
                    if self._stop.is_set():
                        return
                    with self._arrival:
                        self._newest, self.has_failed = (clock_ms(), frame), False
                        self._arrival.notify()
            self.has_failed = True
            self._stop.wait(REOPEN_S)
