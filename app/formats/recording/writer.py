"""Appends to a recording as things happen, so that a crash loses next to nothing."""

import contextlib
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

import msgspec

from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample, Tick
from ..storage import make_private_folder, open_private
from .records import HEADER, Header, Record, Searched, Word

_MOST_WAITING = 60
_encode = msgspec.json.Encoder(enc_hook=float).encode_lines


class Recorder:
    """Once open it never raises: a full disk stops the recording, and sets `problem`."""

    def __init__(
        self,
        path: Path,
        header: Header,
        room_bytes: float = float("inf"),
        on_disk: Callable[[Callable[[], None]], object] = lambda job: job(),
    ) -> None:
        """`on_disk` runs each write, in order. A live session has another thread do that."""
        self._on_disk = on_disk
        self.path = path
        self.problem = ""
        self._room_bytes = room_bytes
        self._waiting: list[Sample | Tick | Record] = []
        make_private_folder(path.parent)
        try:
            self._file = open(path, "xb", buffering=0, opener=open_private)  # noqa: SIM115
        except FileExistsError:
            raise YarbusError(f"{path} exists, and is left alone. Choose another name.") from None
        self._append(HEADER.encode(header) + b"\n")
        if self.problem:  # there was no room even for that, so leave no empty file behind
            path.unlink(missing_ok=True)

    def write(self, item: Sample | Tick | Record) -> None:
        self._waiting.append(item)
        if isinstance(item, Word | Searched) or len(self._waiting) >= _MOST_WAITING:
            self.flush(to_disk=isinstance(item, Word | Searched))

    def flush(self, to_disk: bool = False) -> None:
        """Hand everything to the system. A live session does this every frame."""
        waiting, self._waiting = self._waiting, []
        if waiting or to_disk:
            self._on_disk(partial(self._append, _encode(waiting), to_disk))

    def close(self) -> None:
        self.flush(to_disk=True)
        self._on_disk(self._close)

    def _close(self) -> None:
        with contextlib.suppress(OSError):
            self._file.close()

    def _append(self, data: bytes, to_disk: bool = False) -> None:
        if self._file.closed:
            return
        self._room_bytes -= len(data)
        if self._room_bytes < 0:
            self._stop("the recordings have reached their size limit; delete some in Settings")
            return
        try:
            while data:
                data = data[self._file.write(data) :]
            if to_disk:
                os.fsync(self._file.fileno())
        except OSError as error:
            self._stop(error.strerror or str(error))

    def _stop(self, cause: str) -> None:
        self.problem = f"Recording has stopped: {cause}."
        self._file.close()
