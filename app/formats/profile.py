"""One person's folder: settings, calibration, draft, words and recordings, a file each."""

import contextlib
import logging
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import filelock

from ...stimuli.layouts import add_layouts
from ..locale import N_
from .documents import DocumentFiles
from .partial import sweep
from .storage import Stored, data_folder, file_name, make_private_folder
from .store import Store

DEFAULT_NAME = "default"
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _LastUsed:
    profile: str = DEFAULT_NAME

    def __post_init__(self) -> None:
        file_name(self.profile)


_LAST_USED = Stored("last-used", _LastUsed)


class Profile(Store):
    """The folder in which all that belongs to one person is stored."""

    def __init__(self, name: str | None = None) -> None:
        """The profile called `name`, or else the one last used."""
        if name is None:
            name = (Store(data_folder()).load(_LAST_USED) or _LastUsed()).profile
        profiles = _profiles_folder()
        folder, plain = profiles / file_name(name, profiles), profiles / name.strip()
        # Version 1 did not escape the names that Windows keeps for devices.
        is_old = name.strip().isalnum() and sys.platform != "win32" and plain.is_dir()
        super().__init__(plain if is_old else folder)
        self.name = name.strip()
        self.documents = DocumentFiles(self)
        self._lock: filelock.BaseFileLock | None = None

    @property
    def exports_folder(self) -> Path:
        return self.folder / "exported"

    @property
    def recordings_folder(self) -> Path:
        return self.folder / "recordings"

    def recordings(self) -> list[Path]:
        """Newest first."""
        return sorted(self.recordings_folder.glob("*.jsonl"), reverse=True)

    def claim(self) -> None:
        """Become the one window that saves here, or else `read_only`.

        The lock is the system's, so it ends with the process, and what its file holds is of no
        account. Earlier releases take the same lock, through Qt.
        """
        lock = filelock.FileLock(self.folder / "in-use.lock", mode=0o600, thread_local=False)
        try:
            make_private_folder(self.folder)
            lock.acquire(blocking=False)
        except filelock.Timeout:
            self.read_only = True
            self.report(
                N_(
                    "Another Yarbus has this profile open. Text written here is kept for the next "
                    "start, but settings are not."
                )
            )
        except (OSError, NotImplementedError) as error:  # better to save unlocked than not at all
            _log.warning("The profile cannot be locked: %s", error)
        else:
            self._lock = lock

    def release(self) -> None:
        lock, self._lock = self._lock, None
        if lock:
            with contextlib.suppress(OSError):  # earlier releases take an empty file for a lock
                Path(lock.lock_file).unlink()
            lock.release()

    def sweep(self) -> None:
        """Remove the partial files that kills have left."""
        if not self.read_only:
            for folder in (self.folder, self.exports_folder, data_folder()):
                sweep(folder, is_ours=folder.is_relative_to(self.folder))

    def remember(self) -> None:
        """Make this the profile that opens when none is named."""
        Store(data_folder()).save(_LAST_USED, _LastUsed(self.name))


def add_own_layouts() -> None:
    """Those in the data folder's `layouts`, which everyone on this account shares."""
    for problem in add_layouts(data_folder() / "layouts"):
        _log.warning("%s", problem)


def profile_names() -> list[str]:
    return sorted(unquote(path.name) for path in _profiles_folder().glob("*") if path.is_dir())


def _profiles_folder() -> Path:
    return data_folder() / "profiles"
