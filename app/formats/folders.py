"""Output folders that are whole or absent."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...stimuli.errors import YarbusError
from .storage import make_private_folder


def refuse_existing(path: Path) -> None:
    if path.is_file() or (path.is_dir() and any(path.iterdir())):
        raise YarbusError(f"{path} exists, and is left alone. Choose another --out.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A hidden folder to fill, whose files appear at `path` only once all are written."""
    refuse_existing(path)
    path = path.resolve()
    make_private_folder(path.parent)
    # A folder that is there may be someone's working one, or a mount, so it is kept.
    beside = path.parent if not path.exists() or _shares_a_disk(path) else path
    partial = Path(tempfile.mkdtemp(dir=beside, prefix=".", suffix=".part"))
    try:
        yield partial
        if path.exists():
            for made in list(partial.iterdir()):
                made.rename(path / made.name)
        else:
            partial.rename(path)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def _shares_a_disk(folder: Path) -> bool:
    return not os.path.ismount(folder) and os.access(folder.parent, os.W_OK)
