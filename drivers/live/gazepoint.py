"""Gazepoint's Open Gaze API: one XML element a line, over TCP."""

import math
import re
import socket
import time

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ..clocks import DeviceClock
from ..source import PATIENCE_MS, RETRY_S, Option, Source, Status, clock_ms

MAX_MESSAGE_BYTES = 8192

_REQUEST = b"".join(
    b'<SET ID="ENABLE_SEND_%s" STATE="1" />\r\n' % group
    for group in (b"COUNTER", b"TIME", b"POG_BEST", b"DATA")
)
_FIELDS = (b"TIME", b"BPOGX", b"BPOGY", b"BPOGV", b"CNT")
_ATTRIBUTE = re.compile(rb'\b([A-Z]{1,20})="([^"]{0,40})"')


class RecordParser:
    """Turns the stream into TIME, BPOGX, BPOGY, BPOGV and CNT; NaN for what is missing."""

    def __init__(self) -> None:
        self._rest = b""

    def feed(self, data: bytes) -> list[tuple[float, ...]]:
        *whole, rest = (self._rest + data).split(b">")
        self._rest = rest[-MAX_MESSAGE_BYTES:]
        messages = (message[-MAX_MESSAGE_BYTES:].rpartition(b"<")[2] for message in whole)
        records = (
            dict(_ATTRIBUTE.findall(message)) for message in messages if message.startswith(b"REC ")
        )
        return [tuple(_number(r.get(name, b"")) for name in _FIELDS) for r in records if r]


def _number(text: bytes) -> float:
    try:
        return float(text.replace(b",", b"."))
    except ValueError:
        return math.nan


class GazepointSource(Source):
    """Live gaze from Gazepoint Control, over TCP."""

    name = "gazepoint"
    title = "Gazepoint, through Gazepoint Control"
    options = (
        Option("host", "127.0.0.1", "the computer that runs Gazepoint Control [this one]."),
        Option("port", "4242", "its TCP port [4242]."),
    )
    units = "fraction"
    channel_names = tuple(name.decode() for name in _FIELDS)

    def __init__(self, host: str, port: str) -> None:
        if not (str(port).isdecimal() and 0 < int(port) < 65536):
            raise YarbusError(f"Gazepoint's port is a number such as 4242, not {port!r}.")
        self._address = (host, int(port))
        self._socket: socket.socket | None = None
        self._parser = RecordParser()
        self._clock = DeviceClock()
        self._heard_ms = clock_ms()

    def read(self) -> list[Sample]:
        try:
            records = self._receive(self._socket or self._connect())
        except (OSError, UnicodeError) as error:
            host, port = self._address
            advice = "Start Gazepoint Control, and check --host and --port."
            self.status = Status("trouble", f"No gaze from {host}:{port} ({error}). {advice}")
            self.close()
            time.sleep(RETRY_S)
            return []
        if not records:
            return []
        self._heard_ms = clock_ms()
        times = self._clock.stamp([1000 * record[0] for record in records], self._heard_ms)
        self.status = Status("streaming", rate_hz=self._clock.rate_hz)
        samples = (Sample(t, r[1], r[2], r[3] == 1, r) for t, r in zip(times, records, strict=True))
        return [sample._replace(valid=sample.usable) for sample in samples]

    def close(self) -> None:
        if self._socket:
            self._socket.close()
        self._socket = None

    def _connect(self) -> socket.socket:
        self._socket = socket.create_connection(self._address, timeout=1)
        self._socket.sendall(_REQUEST)
        self._socket.settimeout(0.05)
        self._parser, self._heard_ms = RecordParser(), clock_ms()
        return self._socket

    def _receive(self, connection: socket.socket) -> list[tuple[float, ...]]:
        try:
            data = connection.recv(65536)
            if not data:
                raise ConnectionError("the connection was closed")
        except TimeoutError:
            data = b""
        records = self._parser.feed(data)
        if not records and clock_ms() - self._heard_ms > PATIENCE_MS:
            raise ConnectionError("it sends no samples")
        return records
