"""Private files, and versioned JSON documents that are whole or absent, never half written."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Generic, TypeVar
from urllib.parse import quote

import msgspec
import platformdirs

from ...stimuli.errors import YarbusError

T = TypeVar("T")

MAX_DOCUMENT_BYTES = 32 * 2**20


class NewerFormatError(YarbusError):
    """The file is sound, but a later release wrote it."""


def data_folder() -> Path:
    """Where profiles, recordings and the log are kept. `YARBUS_HOME` moves it."""
    return Path(os.environ.get("YARBUS_HOME") or platformdirs.user_data_path("yarbus", False))


def file_name(text: str) -> str:
    """Someone's name or ID as one harmless file name. `urllib.parse.unquote` reverses it."""
    if not 0 < len(text.strip()) <= 40:
        raise YarbusError(f"A name or ID needs 1 to 40 characters, not {len(text.strip())}.")
    return "".join(
        character if character.isalnum() else quote(character, safe="").replace(".", "%2E")
        for character in text.strip()
    )


def make_private_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_private_folder(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def open_private(path: str, flags: int) -> int:
    """An `opener` for a file that only its owner can read."""
    return os.open(path, flags, 0o600)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes the place of `path` only once it is complete."""
    make_private_folder(path.parent)
    descriptor, temporary = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        Path(temporary).replace(path)
    finally:
        Path(temporary).unlink(missing_ok=True)


class _Stamp(msgspec.Struct):
    format: str
    version: int


@dataclass(frozen=True)
class Document(Generic[T]):
    """A kind of JSON file: the fields of a dataclass, after `format` and `version`."""

    kind: str
    type: type[T]
    version: int = 1

    def encode(self, value: T) -> bytes:
        stamp: dict[str, Any] = {"format": f"yarbus-{self.kind}", "version": self.version}
        return msgspec.json.encode(stamp | msgspec.to_builtins(value))

    def decode(self, data: bytes, origin: object) -> T:
        try:
            stamp = msgspec.json.decode(data, type=_Stamp)
            if stamp.format != f"yarbus-{self.kind}":
                raise ValueError(f"its format is {stamp.format[:40]!r}")
            if stamp.version <= self.version:
                return msgspec.json.decode(data, type=self.type)
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise YarbusError(f"{origin} is not a sound Yarbus {self.kind} file: {error}") from None
        raise NewerFormatError(
            f"{origin} was written by a newer Yarbus ({self.kind} format {stamp.version}; this one "
            f"reads up to {self.version}). Update Yarbus to open it."
        )

    def write(self, path: Path, value: T) -> None:
        with replacing(path) as file:
            file.write(msgspec.json.format(self.encode(value)) + b"\n")

    def read(self, path: Path) -> T:
        with path.open("rb") as file:
            data = file.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise YarbusError(f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MB: not a {self.kind}.")
        return self.decode(data, path)
