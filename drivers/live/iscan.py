"""An ISCAN tracker's serial stream."""

import contextlib
import errno
import os
import time
from typing import IO

import serial

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ..clocks import CountingClock
from ..iscan.channels import BlinkEdges, Channels
from ..iscan.frames import FrameParser, Regions
from ..source import PATIENCE_MS, RETRY_S, Option, Source, Status, clock_ms

# The only two bytes that are ever sent. Others erase the tracker's recordings.
_START, _STOP = b"\x80", b"\x81"
_MEASURING_MS = 400.0
_PAUSE_MS = 150.0
_CHECKLIST = (
    "On the tracker's PC, tick Track Active; under Serial I/O set the port to Data I/O with Output "
    "ticked; under Auxiliary Output Controls choose the channels. Check the null-modem cable."
)


def serial_ports() -> list[str]:
    # Here, so that a system which cannot list its ports can still read files.
    from serial.tools import list_ports

    return sorted(port.device for port in list_ports.comports())


class IscanSource(Source):
    """Live gaze from an ISCAN tracker on a serial port."""

    name = "iscan"
    title = "ISCAN, on a serial port"
    options = (
        Option("port", "", "the serial port, such as COM3 or /dev/ttyUSB0."),
        Option("baud", 115200, "the baud rate [115200]."),
        Option("channels", "x,y", "the order of the channels, such as x,y,pupil [x,y]."),
        Option("rate", 0.0, "the sample rate in Hz [measured]."),
        Option("unsigned", False, "read binary values as unsigned."),
        Option("send_start", False, "send start and stop commands [only listen]."),
        Option("capture", "", "append the raw bytes to this file."),
    )

    def __init__(
        self,
        port: str,
        baud: int = 115200,
        channels: str = "x,y",
        rate: float = 0.0,
        unsigned: bool = False,
        send_start: bool = False,
        capture: str = "",
    ) -> None:
        if not port:
            raise YarbusError(f"Name the ISCAN's serial port with --port. {_ports_present()}")
        if not (300 <= baud <= 4_000_000 and (rate == 0 or 10 <= rate <= 2000)):
            raise YarbusError("The baud rate must be 300 to 4,000,000, and the rate 10 to 2000 Hz.")
        self._port, self._baud, self._send_start = port, baud, send_start
        self._channels, self._rate_hz, self._signed = Channels(channels), rate or None, not unsigned
        self.channel_names = self._channels.names
        self._capture: IO[bytes] | None = None
        if capture:
            flags = os.O_WRONLY | os.O_CREAT | os.O_APPEND | getattr(os, "O_BINARY", 0)
            self._capture = os.fdopen(os.open(capture, flags, 0o600), "ab", buffering=0)
        self._serial: serial.Serial | None = None
        self._clock = CountingClock(self._rate_hz)
        self._edges = BlinkEdges(self._channels)
        self._reset()

    def read(self) -> list[Sample]:
        try:
            port = self._serial or self._connect()
            data = port.read(1)
            data += port.read(port.in_waiting)
        except (OSError, ValueError) as error:
            samples = self._release(self.parser.flush(), everything=True)
            self.status = Status("trouble", self._explain(error))
            self._disconnect()
            time.sleep(0 if samples else RETRY_S)
            return samples
        now_ms = clock_ms()
        if data:
            self._save(data)
            self._bytes_ms = now_ms
            self._junk_ms = self._junk_ms or now_ms
        paused = now_ms - self._bytes_ms > _PAUSE_MS
        frames = self.parser.flush() if paused else self.parser.feed(data)
        if frames:
            self._clock.arrive(len(frames), self._bytes_ms)
            self._frames_ms, self._junk_ms = self._bytes_ms, None
        self._diagnose(now_ms, bool(frames))
        return self._release(frames, everything=paused)

    def close(self) -> None:
        if self._serial and self._send_start:
            with contextlib.suppress(OSError):
                self._serial.write(_STOP)
        self._disconnect()
        if self._capture:
            self._capture.close()

    def adopt_observed_channels(self) -> bool:
        """For diagnosis: read as many channels as there seem to be. False if that is no change."""
        count = self.parser.observed_count()
        if count is None or count < 2 or count == len(self.channel_names):
            return False
        self._channels = Channels(",".join(["x", "y", *"_" * (count - 2)]))
        self._edges, self.channel_names = BlinkEdges(self._channels), self._channels.names
        self._reset()
        return True

    def _reset(self) -> None:
        names = self._channels.names
        wide = {at for at, name in enumerate(names) if name == "area"}
        self.parser = FrameParser(len(names), self._signed, wide)
        self._unstamped: list[Regions] = []
        self._bytes_ms = self._frames_ms = self._waiting_ms = clock_ms()
        self._junk_ms: float | None = None
        self.status = Status("connecting")

    def _connect(self) -> serial.Serial:
        self._serial = port = serial.Serial(
            self._port, self._baud, timeout=0.05, write_timeout=1, exclusive=True
        )
        # USB adapters otherwise hold bytes back for 16 ms. Only Linux's drivers have the switch.
        with contextlib.suppress(AttributeError, NotImplementedError, ValueError):
            port.set_low_latency_mode(True)  # pyright: ignore[reportAttributeAccessIssue]
        if self._send_start:
            port.write(_START)
        self._reset()
        return port

    def _disconnect(self) -> None:
        if self._serial:
            with contextlib.suppress(OSError):
                self._serial.close()
        self._serial = None

    def _save(self, data: bytes) -> None:
        if self._capture:
            with contextlib.suppress(OSError):  # a full disk must not stop the gaze
                self._capture.write(data)

    def _release(self, frames: list[Regions], everything: bool) -> list[Sample]:
        """The first samples wait until the rate is known, so that their spacing is right too."""
        if frames and not self._unstamped:
            self._waiting_ms = clock_ms()
        self._unstamped += frames
        measuring = self._clock.rate_hz is None and clock_ms() - self._waiting_ms < _MEASURING_MS
        samples = []
        if self._unstamped and (everything or not measuring):
            times = self._clock.stamp(len(self._unstamped), self._frames_ms)
            samples = self._edges.feed(list(map(self._channels.sample, times, self._unstamped)))
            self._unstamped = []
        return samples + (self._edges.flush() if everything else [])

    def _diagnose(self, now_ms: float, streaming: bool) -> None:
        if streaming:
            self.status = Status("streaming", rate_hz=self._clock.rate_hz)
        elif self._junk_ms and now_ms - self._junk_ms > PATIENCE_MS / 2:
            count, expected = self.parser.observed_count(), len(self.channel_names)
            if count and count != expected:
                example = ",".join(["x", "y", "pupil", *"_" * count][: max(2, count)])
                message = (
                    f"The tracker sends {count} channels, but {expected} are named. "
                    f"Name each in order, such as --channels {example}."
                )
            else:
                message = (
                    f"Bytes arrive on {self._port}, but no ISCAN samples. The baud rate is likely "
                    f"not {self._baud}: set --baud to the one on the tracker's PC."
                )
            self.status = Status("trouble", message)
        elif now_ms - self._bytes_ms > PATIENCE_MS:
            self.status = Status("trouble", f"No data arrives on {self._port}. {_CHECKLIST}")

    def _explain(self, error: Exception) -> str:
        code = getattr(error, "errno", None)
        if self._serial:
            return f"The port {self._port} was lost. Check the cable; it reconnects by itself."
        if code == errno.ENOENT or "FileNotFound" in str(error):
            return f"There is no serial port {self._port}. Check the cable. {_ports_present()}"
        if code == errno.EACCES:
            return f"No permission to open {self._port}. On Linux, join the group dialout."
        if code in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
            return f"Another program is using {self._port}. Close it."
        return f"{self._port} cannot be opened as a serial port: {error}. {_ports_present()}"


def _ports_present() -> str:
    return f"Ports found: {', '.join(serial_ports()) or 'none'}."
