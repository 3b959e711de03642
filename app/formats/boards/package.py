"""The files of an .obz, or the one of an .obf, within limits. Nothing is unpacked to the disk."""

import io
import json
import posixpath
import unicodedata
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from ....stimuli.errors import YarbusError
from ...locale import _

MANIFEST = "manifest.json"
MAX_MB, MAX_FILE_MB, MAX_FILES = 300, 30, 20_000
MAX_DEPTH, MAX_VALUES = 32, 300_000
"""No other thread runs while JSON is parsed, so its values are counted first."""
MAX_JSON_MB, MAX_ALL_VALUES = 60, 2_000_000
"""Of all of a package's boards, which are in memory at once, at many times their size."""
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""`zipfile` unpacks bzip2 and LZMA whole, whatever size they declare."""
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)


class Package:
    """A path can name only a member of the zip, so none leads outside it."""

    def __init__(self, file: IO[bytes], path: Path) -> None:
        self._file, self._name, self._most_bytes = file, path.name, MAX_MB * 2**20
        self._zip: zipfile.ZipFile | None = None
        self._members: dict[str, zipfile.ZipInfo] = {}
        self._json_bytes = self._values = 0
        if file.seek(0, io.SEEK_END) > self._most_bytes:
            raise self._too_large()
        file.seek(0)
        if file.read(2) == b"PK":
            try:
                self._zip = zipfile.ZipFile(file)
            except (*_DAMAGED, OSError):
                raise self._damaged(path.name) from None
            self._list(self._zip.infolist())

    @property
    def is_zip(self) -> bool:
        return self._zip is not None

    def find(self, path: str) -> str:
        """The member's name as `read` takes it; empty if there is none."""
        return name if (name := _plain(path)) in self._members else ""

    def boards(self) -> list[str]:
        return [name for name in self._members if name.endswith(".obf")]

    def read(self, name: str) -> bytes:
        """Without a zip, the file itself."""
        limit = MAX_FILE_MB * 2**20
        try:
            if self._zip:
                with self._zip.open(self._members[name]) as member:
                    data = member.read(limit + 1)
            else:
                self._file.seek(0)
                data = self._file.read(limit + 1)
        except (*_DAMAGED, OSError):
            raise self._damaged(name) from None
        if len(data) > limit:
            too_large = _("It is not a file of at most {size} MB.").format(size=MAX_FILE_MB)
            raise YarbusError(f"{name}: {too_large}")
        return data

    def read_json(self, name: str) -> Any:
        data = self.read(name)
        too_much = _("{file} has over {count} values, or nests them over {depth} deep.")
        refusal = YarbusError(too_much.format(file=name, count=MAX_VALUES, depth=MAX_DEPTH))
        if (values := sum(map(data.count, b",[{"))) > MAX_VALUES:
            raise refusal
        self._json_bytes, self._values = self._json_bytes + len(data), self._values + values
        if self._json_bytes > MAX_JSON_MB * 2**20 or self._values > MAX_ALL_VALUES:
            message = _("The boards in {file} take over {size} MB, or have over {count} values.")
            raise YarbusError(
                message.format(file=self._name, size=MAX_JSON_MB, count=MAX_ALL_VALUES)
            )
        try:
            value = json.loads(data, strict=False)
        except RecursionError:
            raise refusal from None
        except UnicodeError:
            raise not_a_board(name, _("it holds no board")) from None
        except ValueError as error:
            raise not_a_board(name, error) from None
        level = [value]
        for _depth in range(MAX_DEPTH + 1):
            lists = (its.values() if isinstance(its, dict) else its for its in _nests(level))
            level = [item for items in lists for item in items]
        if level:
            raise refusal
        return value

    def _list(self, members: list[zipfile.ZipInfo]) -> None:
        """Reading stops at the size that a member declares, so their sum is a true limit."""
        if len(members) > MAX_FILES or sum(its.file_size for its in members) > self._most_bytes:
            raise self._too_large()
        if any(its.compress_type not in _METHODS for its in members):
            message = _("{file} is not an ordinary zip. Unpack it, and zip it again with Deflate.")
            raise YarbusError(message.format(file=self._name))
        named = {_plain(its.filename): its for its in members}
        named = {name: its for name, its in named.items() if not name.startswith("__macosx/")}
        # Someone who unpacks a package and zips it again gets its folder too.
        manifests = (name for name in named if posixpath.basename(name) == MANIFEST)
        top = min(manifests, key=len, default=MANIFEST).removesuffix(MANIFEST)
        self._members = {n.removeprefix(top): its for n, its in named.items() if n.startswith(top)}

    def _too_large(self) -> YarbusError:
        message = _("{file} holds over {size} MB, or over {count} files.")
        return YarbusError(message.format(file=self._name, size=MAX_MB, count=MAX_FILES))

    def _damaged(self, name: str) -> YarbusError:
        return YarbusError(_("{file} is damaged, or has a password.").format(file=name))


def not_a_board(name: str, cause: object) -> YarbusError:
    message = _("{file} is not in the Open Board Format: {cause}")
    return YarbusError(message.format(file=name, cause=cause))


def _nests(values: list[Any]) -> list[Any]:
    return [value for value in values if isinstance(value, dict | list)]


def _plain(path: str) -> str:
    """As Windows and macOS would match it."""
    path = unicodedata.normalize("NFC", path).replace("\\", "/").casefold()
    return posixpath.normpath(path).lstrip("/")
