"""An ordinary camera, or a video that stands in for one."""

import functools
import statistics
import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from pathlib import Path
from typing import TYPE_CHECKING

from ...stimuli.errors import YarbusError
from ..camera.devices import diagnose
from ..camera.networks import are_fetched, require_extra
from ..camera.source import CameraProblem, FeatureSource, Measurement
from ..source import PATIENCE_MS, Option, Status, clock_ms

if TYPE_CHECKING:  # every command imports this module, and OpenCV is slow to load, or absent
    from ..camera.capture import Capture
    from ..camera.landmarks import Landmarker

_WAIT_S = 0.05
_FETCH_AGAIN_MS = 30_000
_STEADYING_FRAMES, _RATE_FRAMES = 9, 30
_MOST_CAMERAS = 100


class WebcamSource(FeatureSource):
    """Features of the eyes, from the newest frame of a camera."""

    name = "webcam"
    title = "Webcam"
    options = (Option("camera", "0", "its number, or a video or folder of pictures to play [0]."),)

    def __init__(self, camera: str) -> None:
        require_extra()
        from ..camera import capture, footage

        camera = camera or "0"  # an empty path would play the pictures in the current folder
        self._number = int(camera) if camera.isdecimal() else None
        if self._number is None:
            played = footage.Footage(Path(camera).expanduser())
            frames = functools.partial(capture.played_frames, played)
        elif self._number < _MOST_CAMERAS:
            frames = functools.partial(capture.camera_frames, self._number)
        else:
            raise YarbusError(f"A camera's number is under {_MOST_CAMERAS}, not {camera}.")
        self._start_capture = functools.partial(capture.Capture, frames)
        self._capture: Capture | None = None
        self._landmarker: Landmarker | None = None
        self._loading: Future[Landmarker] | None = None
        self._load_at_ms = self._heard_ms = 0.0
        self._has_streamed = False
        self._times_ms: deque[float] = deque(maxlen=_RATE_FRAMES)
        self._views: deque[tuple[CameraProblem | None, bool]] = deque(maxlen=_STEADYING_FRAMES)

    def measure(self) -> list[Measurement]:
        from ..camera.measuring import inspect

        if (landmarker := self._landmarker or self._load()) is None:
            return []
        if self._capture is None:
            self._capture, self._heard_ms = self._start_capture(), clock_ms()
        if (newest := self._capture.take(_WAIT_S)) is None:
            return self._go_without(self._capture.has_failed)
        t_ms, frame = newest
        self._heard_ms, self._has_streamed = t_ms, True
        measurement, problem, self.preview = inspect(t_ms, frame, landmarker.find(frame))
        self._report(t_ms, problem, measurement.sample.valid)
        return [measurement]

    @property
    def device(self) -> str:
        which = "video" if self._number is None else self._number
        return f"{self.name}-{which}" if which else self.name

    def rewind(self) -> None:
        if self._number is None:
            self.close()

    def close(self) -> None:
        if self._capture:
            self._capture.close()
        self._capture = self.preview = None

    def _load(self) -> "Landmarker | None":
        """On another thread: a fetch can take minutes, and a switch needs time to go on passing."""
        if self._loading is None:
            if clock_ms() < self._load_at_ms:
                time.sleep(_WAIT_S)
                return None
            if not are_fetched():
                self.status = Status("connecting", "Fetching the face models, once (36 MB)…")
            self._loading = Future()
            threading.Thread(target=_load_landmarker, args=[self._loading], daemon=True).start()
        if wait([self._loading], _WAIT_S).done:
            loaded, self._loading = self._loading, None
            try:
                self._landmarker, self.status = loaded.result(), Status("connecting")
            except YarbusError as error:
                self.status = Status("trouble", str(error))
                self._load_at_ms = clock_ms() + _FETCH_AGAIN_MS
        return self._landmarker

    def _report(self, t_ms: float, problem: CameraProblem | None, sees_eyes: bool) -> None:
        """By the most of the last few frames, so that the status does not flicker."""
        self._views.append((problem, sees_eyes or problem is None))
        self._times_ms.append(t_ms)
        self.problem, is_sound = statistics.mode(self._views)
        span_ms = t_ms - self._times_ms[0]
        rate_hz = 1000 * (len(self._times_ms) - 1) / span_ms if span_ms else None
        self.status = Status("streaming" if is_sound else "trouble", rate_hz=rate_hz)

    def _go_without(self, has_failed: bool) -> list[Measurement]:
        # A camera can take some seconds to wake.
        patience_ms = PATIENCE_MS if self._has_streamed else 2 * PATIENCE_MS
        if not has_failed and clock_ms() - self._heard_ms < patience_ms:
            return []
        self._times_ms.clear()
        self._views.clear()
        self.preview = None
        if self._number is None:
            self.problem, self.status = None, Status("trouble", "The video cannot be read.")
        else:
            self.problem, self.status = diagnose(self._number), Status("trouble")
        return [Measurement.lost(clock_ms())] if self._has_streamed else []


def _load_landmarker(result: "Future[Landmarker]") -> None:
    try:
        from ..camera.landmarks import Landmarker

        result.set_result(Landmarker())
    except Exception as error:
        result.set_exception(error)
