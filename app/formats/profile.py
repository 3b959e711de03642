"""One person's folder: settings, calibration, draft, words and recordings, a file each."""

import contextlib
import logging
import shutil
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar
from urllib.parse import unquote

from ...stimuli.errors import YarbusError
from ...stimuli.layouts import add_layouts
from .storage import NewerFormatError, Stored, data_folder, file_name, replacing

T = TypeVar("T")

DEFAULT_NAME = "default"
_NEWS_S = 120
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _LastUsed:
    profile: str = DEFAULT_NAME

    def __post_init__(self) -> None:
        file_name(self.profile)


_LAST_USED = Stored("last-used", _LastUsed)


class Store:
    """A folder of documents that never stops the program: trouble becomes a line in `problems`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.problems: list[str] = []
        self.read_only = False
        self._news: dict[str, float] = {}
        self._untouchable: set[Path] = set()

    def load(self, document: Stored[T], of: str = "") -> T | None:
        """`of` tells apart several of one kind, such as the calibration of each source."""
        path = self._path(document, of)
        try:
            return document.read(path)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except (NewerFormatError, OSError) as error:
            self._untouchable.add(path)  # it may be sound, so never write over it
            self.report(f"The saved {document.kind} is left as it is, and not used: {error}")
        except YarbusError as error:
            _log.warning("%s", error)
            return self._rescue(document, path)
        return None

    def is_untouchable(self, document: Stored[T]) -> bool:
        return self._path(document, "") in self._untouchable

    def save(self, document: Stored[T], value: T, of: str = "") -> bool:
        path, failure = self._path(document, of), f"The {document.kind} cannot be saved: "
        if self.read_only or path in self._untouchable:
            return False
        try:
            document.write(path, value)
        except OSError as error:
            self.report(f"{failure}{error.strerror}.")
            return False
        self.problems = [problem for problem in self.problems if not problem.startswith(failure)]
        return True

    def report(self, problem: str, lasting: bool = True) -> None:
        if problem not in self.problems:
            _log.warning("%s", problem)
            self.problems.append(problem)
            if not lasting:
                self._news[problem] = time.monotonic()

    def dismiss_old_news(self) -> None:
        """Drop what has been shown for long enough, and needs nothing done."""
        old = {news for news, since in self._news.items() if time.monotonic() - since > _NEWS_S}
        self.problems = [problem for problem in self.problems if problem not in old]

    def _path(self, document: Stored[T], of: str) -> Path:
        return self.folder / f"{document.kind}{of and '-'}{of}.json"

    def _rescue(self, document: Stored[T], path: Path) -> T | None:
        """What is sound in a damaged file. The file itself is kept, under another name."""
        value, harmed, kind = None, list[str](), document.kind
        if document.in_parts:
            with contextlib.suppress(YarbusError, OSError):
                value, harmed = document.salvage(path)
        lost = f"Not used in the saved {kind}: {', '.join(harmed)}. The rest is kept."
        lost = lost if value else f"The saved {kind} was damaged."
        aside = path.with_suffix(f".damaged-{time.time_ns()}.json")
        try:
            if self.read_only:
                raise PermissionError
            with replacing(aside) as copy, path.open("rb") as original:
                shutil.copyfileobj(original, copy)
            document.write(path, value) if value else path.unlink()
        except OSError:
            self._untouchable.add(path)
            self.report(lost)
        else:
            self.report(f"{lost} The file is set aside as {aside.name}.", False)
        return value


class Profile(Store):
    def __init__(self, name: str | None = None) -> None:
        """The profile called `name`, or else the one last used."""
        if name is None:
            name = (Store(data_folder()).load(_LAST_USED) or _LastUsed()).profile
        folder, plain = _profiles_folder() / file_name(name), _profiles_folder() / name.strip()
        # Version 1 did not escape the names that Windows keeps for devices.
        is_old = name.strip().isalnum() and sys.platform != "win32" and plain.is_dir()
        super().__init__(plain if is_old else folder)
        self.name = name.strip()

    @property
    def recordings_folder(self) -> Path:
        return self.folder / "recordings"

    def recordings(self) -> list[Path]:
        """Newest first."""
        return sorted(self.recordings_folder.glob("*.jsonl"), reverse=True)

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
