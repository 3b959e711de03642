"""Plays sound, and makes the call's alarm, which needs no voice or optional package."""

import contextlib
import functools
import threading
from collections.abc import Generator, Iterable
from typing import TYPE_CHECKING

import numpy as np

from ....stimuli.errors import YarbusError
from ...locale import _

if TYPE_CHECKING:
    from miniaudio import Backend, PlaybackDevice

ALARM_RATE_HZ = 22_050
_BUFFER_MS = 60


@functools.cache
def alarm() -> bytes:
    """Rising beeps with overtones, low enough for older ears and small loudspeakers."""
    t_s = np.arange(round(0.2 * ALARM_RATE_HZ)) / ALARM_RATE_HZ
    fade = np.clip(np.minimum(t_s, 0.16 - t_s) / 0.01, 0, 1)
    beeps = [
        fade * sum(np.sin(2 * np.pi * pitch_hz * n * t_s) / n for n in (1, 3, 5))
        for pitch_hz in (520, 660, 880) * 2
    ]
    return (30_000 * np.concatenate(beeps)).astype("<i2").tobytes()


def play(chunks: Iterable[bytes], rate_hz: int, volume: float, stop: threading.Event) -> None:
    """16-bit mono, as it comes. Returns once it has all been heard, or at `stop`."""
    waiting, drained = bytearray(), threading.Event()

    def feed() -> Generator[bytes, int, None]:
        frames = yield b""
        while True:
            size = min(2 * frames, len(waiting) // 2 * 2)
            samples = np.frombuffer(bytes(waiting[:size]), "<i2")
            del waiting[:size]
            if not size:
                drained.set()
            frames = yield (samples * volume).astype("<i2").tobytes().ljust(2 * frames, b"\0")

    device = _open_loudspeaker(rate_hz)
    with device:
        next(source := feed())
        device.start(source)
        for chunk in chunks:
            waiting += chunk
            if stop.is_set():
                return
        drained.clear()
        left_s = len(waiting) / 2 / rate_hz + 2  # a device that is unplugged never drains
        while left_s > 0 and not (drained.is_set() or stop.wait(0.05)):
            left_s -= 0.05
        if left_s <= 0:
            raise YarbusError(_("The loudspeaker stopped before the sound had ended."))
        stop.wait(4 * _BUFFER_MS / 1000)


def check_loudspeaker() -> None:
    """Raises `YarbusError` if a sound would not be heard. It makes none."""
    _open_loudspeaker(ALARM_RATE_HZ).close()


def real_backends() -> "list[Backend]":
    """Left to itself, the library falls back on a silent device, which would pretend to work."""
    from miniaudio import Backend

    return [backend for backend in Backend if backend is not Backend.NULL]


def _open_loudspeaker(rate_hz: int) -> "PlaybackDevice":
    import miniaudio

    with contextlib.suppress(miniaudio.MiniaudioError):
        if not _has_only_dummy():
            return miniaudio.PlaybackDevice(
                nchannels=1,
                sample_rate=rate_hz,
                buffersize_msec=_BUFFER_MS,
                backends=real_backends(),
            )
    raise YarbusError(_("This computer has no loudspeaker that Yarbus can use."))


def _has_only_dummy() -> bool:
    """With no loudspeaker, PulseAudio and PipeWire supply a silent "Dummy Output"."""
    import miniaudio

    devices = miniaudio.Devices(real_backends())
    if devices.backend != "PulseAudio":
        return False
    ffi = miniaudio.ffi  # the title is translated, but the id begins with the sink's fixed name
    names = (ffi.string(ffi.cast("char *", sink["id"])) for sink in devices.get_playbacks())
    return all(name == b"auto_null" for name in names)
