"""A document as a plain text file, for other programs."""

import contextlib
from pathlib import Path

from .storage import MAX_NAME, file_name, replacing


def export_text(folder: Path, title: str, text: str) -> Path:
    """It writes over nothing: a name that another text has, in any case, is given a number."""
    stem = file_name(title.strip()[:MAX_NAME] or "_").replace("%20", " ")
    data = text.encode() + b"\n"
    taken = {path.name.casefold(): path for path in folder.glob("*")}
    path, number = folder / f"{stem}.txt", 1
    while (earlier := taken.get(path.name.casefold(), path)).exists():
        with contextlib.suppress(OSError):
            if earlier.read_bytes() == data:
                return earlier
        number += 1
        path = folder / f"{stem} ({number}).txt"
    with replacing(path) as file:
        file.write(data)
    return path
