"""Private files, and versioned JSON documents that are whole or absent, never half written."""

import dataclasses
import functools
import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Generic, TypeVar
from urllib.parse import quote

import msgspec
import platformdirs

from ...stimuli.errors import YarbusError
from .partial import partial_path, sweep

T = TypeVar("T")

MAX_DOCUMENT_BYTES = 32 * 2**20
MAX_NAME = 40
_MAX_NAME_BYTES = 200
"""Of the 255 that a file's name may have. The rest is for what callers add."""
_BAD = object()
_sweep_once = functools.cache(sweep)
_DEVICE = re.compile(r"con|prn|aux|nul|(com|lpt)[0-9¹²³]", re.IGNORECASE)


class NewerFormatError(YarbusError):
    """A stored file is sound, but a later release wrote it."""


def data_folder() -> Path:
    """Where profiles, recordings and the log are kept. `YARBUS_HOME` moves it."""
    return Path(os.environ.get("YARBUS_HOME") or platformdirs.user_data_path("yarbus", False))


def file_name(text: str, folder: Path | None = None) -> str:
    """Someone's name or ID as one harmless file name. `urllib.parse.unquote` reverses it.

    A long name is escaped less, so that it fits, unless `folder` already has it escaped in full.
    """
    text = text.strip()
    if not 0 < len(text) <= MAX_NAME:
        raise YarbusError(f"A name or ID needs 1 to {MAX_NAME} characters, not {len(text)}.")
    name = "".join(map(_escaped, text))
    if len(name.encode()) > _MAX_NAME_BYTES:
        existing = folder.glob("*") if folder else ()
        if not any(path.name == name or path.name.startswith(f"{name}_") for path in existing):
            name = "".join(_escaped(letter) if letter.isascii() else letter for letter in text)
    # Windows keeps these for devices, in any case and with any extension.
    return f"%{ord(name[0]):02X}{name[1:]}" if _DEVICE.fullmatch(name) else name


def _escaped(character: str) -> str:
    return character if character.isalnum() else quote(character, safe="").replace(".", "%2E")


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
    _sweep_once(path.parent)
    with partial_path(path.parent) as partial:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    """So that files which were written in order are still in that order after a power cut."""
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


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

    @property
    def field_names(self) -> set[str]:
        shape: Any = self.type
        return {field.name for field in dataclasses.fields(shape)}

    def encode(self, value: T) -> bytes:
        stamp: dict[str, Any] = {"format": f"yarbus-{self.kind}", "version": self.version}
        return msgspec.json.encode(stamp | msgspec.to_builtins(value))

    def fields(self, data: bytes, origin: object, lenient: bool = False) -> dict[str, Any]:
        """The JSON in `data`, once it is known to be of this kind and no newer."""
        with self._blaming(origin):
            text = data.decode(json.detect_encoding(data), "replace") if lenient else data
            fields = json.loads(text, strict=not lenient)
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
        return self.convert(self.read_fields(path), path)

    def salvage(self, path: Path) -> tuple[T, list[str]]:
        """All that is sound in a file that is not, and the fields that lost something."""
        fields = self.read_fields(path, lenient=True)
        kept = {name: self._sound_part(name, value) for name, value in fields.items()}
        harmed = [name for name in fields if kept[name] is not fields[name]]
        sound = {name: value for name, value in kept.items() if value is not _BAD}
        return self.convert(sound, path), harmed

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

    def read_fields(self, path: Path, lenient: bool = False) -> dict[str, Any]:
        """If `lenient`, a bad byte within a text costs only that character."""
        with path.open("rb") as file:
            data = file.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise YarbusError(f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MB: not a {self.kind}.")
        return self.fields(data, path, lenient)

    @contextmanager
    def _blaming(self, origin: object) -> Iterator[None]:
        try:
            yield
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise YarbusError(f"{origin} is not a sound Yarbus {self.kind} file: {error}") from None
