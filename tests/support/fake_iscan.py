"""An ISCAN on a real pseudo-terminal."""

import os
import select
import struct
import time
import tty
from pathlib import Path


def binary(*values):
    return b"DD" + struct.pack(f"<{len(values)}h", *(round(10 * value) for value in values))


def ascii_line(*values):
    return "".join(f"{value:6.1f}\t" for value in values).encode() + b"\r\n"


class FakeIscan:
    """`port` is a link, so the device can be unplugged and come back under the same name."""

    def __init__(self, folder):
        self.port = str(folder / "ttyISCAN")
        self._ends = ()
        self.plug_in()

    def plug_in(self):
        self._ends = os.openpty()
        tty.setraw(self._ends[1])
        os.set_blocking(self._ends[0], False)
        Path(self.port).symlink_to(os.ttyname(self._ends[1]))

    def unplug(self):
        if self._ends:
            Path(self.port).unlink()
            for end in self._ends:
                os.close(end)
        self._ends = ()

    def send(self, data):
        while data and select.select([], [self._ends[0]], [], 1)[1]:
            data = data[os.write(self._ends[0], data) :]

    def play(self, frames, rate_hz=60):
        start = time.perf_counter()
        for count, frame in enumerate(frames):
            time.sleep(max(0, start + count / rate_hz - time.perf_counter()))
            self.send(frame)

    def received(self):
        ready = select.select([self._ends[0]], [], [], 0.2)[0]
        return os.read(self._ends[0], 4096) + self.received() if ready else b""


def read_until(source, done, seconds=10):
    """The samples that came until `done(samples)`."""
    samples, deadline = [], time.monotonic() + seconds
    while not done(samples):
        assert time.monotonic() < deadline, f"{len(samples)} samples, {source.status}"
        samples += source.read()
    return samples
