"""Sound files: decoding them, and making one from the microphone."""

import io
import threading
import wave
from collections.abc import Generator, Iterator

import numpy as np

from ....stimuli.errors import YarbusError
from ...locale import _
from .sound import real_backends

RATE_HZ = 44_100
SUFFIXES = (".wav", ".mp3", ".flac", ".ogg")
MAX_MB, MAX_MINUTES = 60, 5
_SILENT = 100
"""A recording whose loudest sample is below this, of 32,767, came from a muted microphone."""
_QUIET_SHARE, _MARGIN_S = 0.03, 0.3


def decoded(data: bytes) -> Iterator[bytes]:
    """16-bit mono at `RATE_HZ`, a little at a time. Raises `YarbusError` if it is no sound."""
    import miniaudio

    seconds = 0
    try:
        stream = miniaudio.stream_memory(data, nchannels=1, frames_to_read=RATE_HZ // 10)
        for tenth, samples in enumerate(stream, start=1):
            if (seconds := tenth / 10) > 60 * MAX_MINUTES:
                raise YarbusError(_("It is longer than {count} minutes.").format(count=MAX_MINUTES))
            yield samples.tobytes()
    except miniaudio.MiniaudioError:
        seconds = 0
    if not seconds:
        raise YarbusError(_("It is not a sound in WAV, MP3, FLAC or Ogg Vorbis."))


def suffix_of(data: bytes) -> str:
    """By its content. Raises `YarbusError` unless all of it can be played."""
    for _samples in decoded(data):
        pass
    return {b"RIFF": ".wav", b"fLaC": ".flac", b"OggS": ".ogg"}.get(data[:4], ".mp3")


def record(stop: threading.Event) -> bytes:
    """A WAV file of the microphone until `stop`, without the silence at either end."""
    import miniaudio

    heard = bytearray()

    def listen() -> Generator[None, bytes, None]:
        while True:
            heard.extend((yield))

    try:
        with miniaudio.CaptureDevice(
            nchannels=1, sample_rate=RATE_HZ, buffersize_msec=50, backends=real_backends()
        ) as microphone:
            next(listener := listen())
            microphone.start(listener)  # pyright: ignore[reportArgumentType]
            stop.wait(60 * MAX_MINUTES - 1)
    except miniaudio.MiniaudioError:
        raise YarbusError(_("This computer has no microphone that Yarbus can use.")) from None
    return _wav(_trimmed(np.frombuffer(heard, "<i2")))


def _trimmed(samples: np.ndarray) -> np.ndarray:
    loudness = np.abs(samples.astype(np.int32))
    if loudness.max(initial=0) < _SILENT:
        raise YarbusError(_("The microphone heard nothing. Check that it is not muted."))
    loud, margin = np.flatnonzero(loudness > _QUIET_SHARE * loudness.max()), _MARGIN_S * RATE_HZ
    return samples[max(0, int(loud[0] - margin)) : int(loud[-1] + margin)]


def _wav(samples: np.ndarray) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, RATE_HZ, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return file.getvalue()
