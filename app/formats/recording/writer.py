"""Appends to a recording as things happen, so that a crash loses next to nothing."""

import contextlib
import io
import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample, Tick
from ...locale import N_, _
from ..problems import cause_of
from ..storage import make_private_folder, open_private
from .records import HEADER, Header, Record, Searched, Word

MAX_BACKLOG_BYTES = 32 * 2**20
_MOST_WAITING = 60
_encode = msgspec.json.Encoder(enc_hook=float).encode_lines


class Recorder:
    """Writes one recording. While the disk fails it sets `problem`, and keeps the lines."""

    def __init__(
        self,
        path: Path,
        header: Header,
        room_bytes: Callable[[], float] | None = None,
        on_disk: Callable[[Callable[[], None]], object] = lambda job: job(),
    ) -> None:
        """`on_disk` runs each write, in order. A live session has another thread do that.

        Given `room_bytes`, which measures the size allowed, it opens the file there too, and never
        raises. Otherwise it opens the file now, and raises if it cannot.
        """
        self._on_disk, self._measure_room = on_disk, room_bytes
        self.path = path
        self._cause, self._is_closed = "", False
        self._room_bytes = math.inf
        self._waiting: list[Sample | Tick | Record] = []
        self._backlog = bytearray(HEADER.encode(header) + b"\n")
        self._header_bytes, self._written_bytes = len(self._backlog), 0
        try:
            self._file = None if room_bytes else self._open()
        except FileExistsError:
            raise YarbusError(f"{path} exists, and is left alone. Choose another name.") from None
        on_disk(partial(self._append, []))
        if self._cause and not room_bytes:  # no room even for the header, so leave no file behind
            on_disk(self._close)

    @property
    def problem(self) -> str:
        return self._cause and _("Recording has stopped: {cause}.").format(cause=_(self._cause))

    def write(self, item: Sample | Tick | Record) -> None:
        self._waiting.append(item)
        if isinstance(item, Word | Searched) or len(self._waiting) >= _MOST_WAITING:
            self.flush(to_disk=isinstance(item, Word | Searched))

    def flush(self, to_disk: bool = False) -> None:
        """Hand everything to the system. A live session does this every frame."""
        waiting, self._waiting = self._waiting, []
        if waiting or to_disk:
            self._on_disk(partial(self._append, waiting, to_disk))

    def close(self) -> None:
        self.flush(to_disk=True)
        self._on_disk(self._close)

    def _open(self) -> io.FileIO:
        if self._measure_room:
            self._room_bytes = self._measure_room()
        make_private_folder(self.path.parent)
        return io.FileIO(self.path, "xb", opener=open_private)

    def _close(self) -> None:
        self._is_closed = True
        self._backlog.clear()
        if self._file:
            with contextlib.suppress(OSError):
                self._file.close()
                if self._written_bytes < self._header_bytes:  # nothing could read it
                    self.path.unlink()

    def _append(self, items: list[Sample | Tick | Record], to_disk: bool = False) -> None:
        if self._is_closed:
            return
        self._backlog += _encode(items)
        try:
            file = self._file = self._file or self._open()
            if self._written_bytes + len(self._backlog) > self._room_bytes:
                self._cause = N_(
                    "the recordings have reached their size limit; delete some in Settings"
                )
                self._close()
                return
            while self._backlog:
                count = file.write(self._backlog)
                self._written_bytes += count
                del self._backlog[:count]
            if to_disk:
                os.fsync(file.fileno())
            self._cause = ""
        except OSError as error:
            self._cause = cause_of(error)
            if len(self._backlog) > MAX_BACKLOG_BYTES:
                self._close()
