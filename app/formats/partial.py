"""Files and folders that are still being written, and the sweeping up of those that a kill left."""

import contextlib
import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

_PREFIX, _SUFFIX = ".yarbus-", ".part"
_ABANDONED_S = 86_400


@contextlib.contextmanager
def partial_path(parent: Path, is_folder: bool = False) -> Iterator[Path]:
    """A new, hidden and private file or folder. It is removed afterwards, unless it was renamed."""
    while True:
        if is_folder:
            path = Path(tempfile.mkdtemp(_SUFFIX, _PREFIX, parent))
        else:
            descriptor, name = tempfile.mkstemp(_SUFFIX, _PREFIX, parent)
            os.close(descriptor)
            path = Path(name)
        with _locked(path, wait=True):
            if path.exists():  # or else a sweep came just before the lock
                try:
                    yield path
                finally:
                    _remove(path)
                return


def sweep(folder: Path, is_ours: bool = False) -> None:
    """Remove the partial files that no process is writing.

    If only Yarbus writes in the folder, those go too that earlier releases left, with no prefix.
    """
    with contextlib.suppress(OSError):
        for path in list(folder.glob(f"{'.' if is_ours else _PREFIX}*{_SUFFIX}")):
            with contextlib.suppress(OSError), _locked(path, wait=False) as is_locked:
                if is_locked or (
                    sys.platform == "win32" and time.time() - path.stat().st_mtime > _ABANDONED_S
                ):
                    _remove(path)


@contextlib.contextmanager
def _locked(path: Path, wait: bool) -> Iterator[bool]:
    """Whether it is now locked. The system lets go of the lock when a process dies."""
    with contextlib.ExitStack() as stack:
        is_locked = False
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
                stack.callback(os.close, descriptor)
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                is_locked = True
        yield is_locked


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
