"""A folder of stored files, each with a backup, that outlasts damage and a failing disk."""

import contextlib
import logging
import time
from pathlib import Path
from typing import Any, TypeVar

from ...stimuli.errors import YarbusError
from ..locale import N_
from .problems import Problems, cause_of
from .storage import NewerFormatError, Stored

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Store:
    """A folder of stored files that never stops the program: trouble becomes a line in `problems`.

    Each file is written twice, the second time as its backup, which stands in if it is damaged.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.warnings = Problems()
        self.read_only = False
        self._unsaved: dict[Path, tuple[Stored[Any], Any]] = {}
        self._without_backup: dict[Path, Stored[Any]] = {}
        self._to_set_aside: dict[Path, Path] = {}
        self._untouchable: dict[Path, tuple[Stored[Any], Any]] = {}
        """Files that cannot be read but may be sound, each with what was used in its place."""

    @property
    def problems(self) -> list[str]:
        return self.warnings.lines()

    @property
    def needs_retry(self) -> bool:
        return bool(self._unsaved or self._without_backup)

    def load(self, stored: Stored[T], of: str = "") -> T | None:
        """`of` tells apart several of one kind, such as the calibration of each source."""
        path = self._path(stored, of)
        if (unsaved := self._unsaved.get(path)) and unsaved[0] is stored:
            return unsaved[1]
        try:
            return self._load(stored, path)
        except (NewerFormatError, OSError) as error:
            value = None
            with contextlib.suppress(YarbusError, OSError):
                value = stored.read(_backup(path))
            self._untouchable[path] = (stored, value)
            is_newer = isinstance(error, NewerFormatError)
            self.warnings.add(
                path,
                N_("The saved {kind} cannot be read, and is left as it is: {cause}."),
                kind=stored.kind,
                cause=N_("it is from a newer Yarbus") if is_newer else cause_of(error),
            )
            return value

    def is_untouchable(self, stored: Stored[T]) -> bool:
        return self._path(stored, "") in self._untouchable

    def save(self, stored: Stored[T], value: T, of: str = "", retried: bool = True) -> bool:
        """False if it is not on the disk. `retry` then tries again, unless the caller will."""
        path = self._path(stored, of)
        if self.read_only:
            return False
        self._unsaved.pop(path, None)
        if retried:
            self._unsaved[path] = (stored, value)
        return self._write(stored, path, value)

    def retry(self) -> None:
        """Write what could not be saved, and the backups that were found missing or out of date."""
        for path, (stored, value) in self._unsaved.copy().items():
            self._write(stored, path, value)
        while self._without_backup:
            path, stored = self._without_backup.popitem()
            with contextlib.suppress(YarbusError, OSError):  # the next save makes one anyway
                stored.write(_backup(path), stored.read(path))

    def report(self, message: str, lasting: bool = True, **fields: str) -> None:
        """`message` is in English, with a `{placeholder}` for each of `fields`."""
        self.warnings.add(message, message, lasting, **fields)

    def _path(self, stored: Stored[T], of: str) -> Path:
        return self.folder / f"{stored.kind}{of and '-'}{of}.json"

    def _load(self, stored: Stored[T], path: Path) -> T | None:
        try:
            fields = stored.read_fields(path)
            value = stored.convert(fields, path)
        except (FileNotFoundError, NotADirectoryError):
            return self._restore(stored, path) if _backup(path).exists() else None
        except NewerFormatError:
            raise
        except YarbusError as error:
            _log.warning("%s", error)
            return self._restore(stored, path)
        copied: dict[str, Any] = {}
        with contextlib.suppress(YarbusError, OSError):
            copied = stored.read_fields(_backup(path))
        # A bad byte in a field's name leaves sound JSON, in which that field has its default.
        if copied.keys() - fields.keys() and fields.keys() - copied.keys() - stored.field_names:
            return self._restore(stored, path)
        if copied != fields and not self.read_only:
            self._without_backup[path] = stored
        return value

    def _restore(self, stored: Stored[T], path: Path) -> T | None:
        """The backup of a damaged or missing file, or else what is sound in either."""
        value, harmed, backup = None, list[str](), _backup(path)
        try:
            value = stored.read(backup)
        except NewerFormatError:
            raise
        except (YarbusError, FileNotFoundError):
            for damaged in (path, backup) if stored.in_parts else ():
                with contextlib.suppress(YarbusError, FileNotFoundError):
                    value, harmed = stored.salvage(damaged)
                    break
            may_hold_more = True
            message = (
                N_("Not used in the saved {kind}: {fields}. The rest is kept, and so is {file}.")
                if value and harmed
                else N_("The file of {kind} was damaged. It is set aside as {file}.")
            )
        else:
            # A needless copy would keep words that the person later deletes.
            may_hold_more = path.exists() and path.stat().st_size not in (0, backup.stat().st_size)
            message = N_("The file of {kind} was damaged, so its backup is used.")
        aside = path.with_suffix(f".damaged-{time.time_ns()}.json")
        fields = {"kind": stored.kind, "fields": ", ".join(harmed), "file": aside.name}
        self.warnings.add((path, "damaged"), message, False, **fields)
        if self.read_only:
            return value
        if may_hold_more:
            self._to_set_aside[path] = aside
        if value is None:
            with contextlib.suppress(OSError):  # the next save tries again
                self._set_aside(path if path.exists() else backup, path)
                backup.unlink(missing_ok=True)
        else:
            self._unsaved[path] = (stored, value)
            self._write(stored, path, value)
        return value

    def _write(self, stored: Stored[T], path: Path, value: T) -> bool:
        if path in self._untouchable and not self._reads_as_assumed(path):
            return False
        is_written = False
        try:
            if path in self._to_set_aside:
                stored.write(
                    _backup(path), value
                )  # so that what was salvaged is never off the disk
                self._set_aside(path, path)
            stored.write(path, value)
            is_written = True
            stored.write(_backup(path), value)
        except OSError as error:
            message = N_("The {kind} cannot be saved: {cause}.")
            self.warnings.add(path, message, kind=stored.kind, cause=cause_of(error))
            if is_written:
                self._unsaved[path] = (stored, value)
            return is_written
        self._unsaved.pop(path, None)
        self.warnings.withdraw(path)
        return True

    def _set_aside(self, damaged: Path, path: Path) -> None:
        """By renaming, which needs no room on the disk."""
        with contextlib.suppress(FileNotFoundError):
            damaged.rename(self._to_set_aside[path])
        del self._to_set_aside[path]

    def _reads_as_assumed(self, path: Path) -> bool:
        """Whether the trouble has passed, and the file holds just what was used in its place."""
        stored, assumed = self._untouchable[path]
        try:
            if stored.read(path) != assumed:
                return False
        except FileNotFoundError:
            pass
        except (YarbusError, OSError):
            return False
        self._untouchable.pop(path, None)
        return True


def _backup(path: Path) -> Path:
    return path.with_suffix(".bak")
