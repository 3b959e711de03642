"""Private files, and versioned JSON documents that are whole or absent, never half written."""

import json
import os
import re
import tempfile
from collections.abc import Callable, Iterator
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
_BAD = object()
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


class NewerFormatError(YarbusError):
    """The file is sound, but a later release wrote it."""


def data_folder() -> Path:
    """Where profiles, recordings and the log are kept. `YARBUS_HOME` moves it."""
    return Path(os.environ.get("YARBUS_HOME") or platformdirs.user_data_path("yarbus", False))


def file_name(text: str) -> str:
    """Someone's name or ID as one harmless file name. `urllib.parse.unquote` reverses it."""
    if not 0 < len(text.strip()) <= 40:
        raise YarbusError(f"A name or ID needs 1 to 40 characters, not {len(text.strip())}.")
    name = "".join(
        character if character.isalnum() else quote(character, safe="").replace(".", "%2E")
        for character in text.strip()
    )
    # Windows keeps these for devices, in any case and with any extension.
    return f"%{ord(name[0]):02X}{name[1:]}" if _DEVICE.fullmatch(name) else name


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
class Stored(Generic[T]):
    """A kind of JSON file: the fields of a dataclass, after `format` and `version`."""

    kind: str
    type: type[T]
    version: int = 1
    check: Callable[[T], object] = lambda _: None
    """Raises `YarbusError` for a value that has the right shape, but cannot be used."""
    in_parts: bool = False
    """Its fields, and their items, stand alone: a bad one need not cost the rest."""

    def encode(self, value: T) -> bytes:
        stamp: dict[str, Any] = {"format": f"yarbus-{self.kind}", "version": self.version}
        return msgspec.json.encode(stamp | msgspec.to_builtins(value))

    def fields(self, data: bytes, origin: object) -> dict[str, Any]:
        """The JSON in `data`, once it is known to be of this kind and no newer."""
        with self._blaming(origin):
            fields = json.loads(data)
            stamp = msgspec.convert(fields, _Stamp)
            if stamp.format != f"yarbus-{self.kind}":
                raise ValueError(f"its format is {stamp.format[:40]!r}")
        if stamp.version > self.version:
            raise NewerFormatError(
                f"{origin} was written by a newer Yarbus ({self.kind} format {stamp.version}; this "
                f"one reads up to {self.version}). Update Yarbus to open it."
            )
        return fields

    def convert(self, fields: dict[str, Any], origin: object) -> T:
        with self._blaming(origin):
            # By way of bytes, which refuses NaN and half characters.
            data = json.dumps(fields, allow_nan=False, ensure_ascii=False).encode()
            value = msgspec.json.decode(data, type=self.type)
            self.check(value)
        return value

    def write(self, path: Path, value: T) -> None:
        with replacing(path) as file:
            file.write(msgspec.json.format(self.encode(value)) + b"\n")

    def read(self, path: Path) -> T:
        return self.convert(self._read_fields(path), path)

    def salvage(self, path: Path) -> tuple[T, list[str]]:
        """All that is sound in a file that is not, and the fields that lost something."""
        fields = self._read_fields(path)
        kept = {name: self._sound_part(name, value) for name, value in fields.items()}
        harmed = [name for name in fields if kept[name] is not fields[name]]
        return self.convert({n: its for n, its in kept.items() if its is not _BAD}, path), harmed

    def _sound_part(self, name: str, value: object) -> object:
        def is_sound(part: object) -> bool:
            try:
                self.convert({name: part}, name)
            except YarbusError:
                return False
            return True

        if is_sound(value):
            return value
        if isinstance(value, list):
            value = [item for item in value if is_sound([item])]
        elif isinstance(value, dict):
            value = {key: item for key, item in value.items() if is_sound({key: item})}
        return value if is_sound(value) else _BAD

    def _read_fields(self, path: Path) -> dict[str, Any]:
        with path.open("rb") as file:
            data = file.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise YarbusError(f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MB: not a {self.kind}.")
        return self.fields(data, path)

    @contextmanager
    def _blaming(self, origin: object) -> Iterator[None]:
        try:
            yield
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise YarbusError(f"{origin} is not a sound Yarbus {self.kind} file: {error}") from None
