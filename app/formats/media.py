"""A person's own pictures and sounds, each in a private file that is named by its content."""

import hashlib
import re
from pathlib import Path

from ...stimuli.errors import YarbusError
from ..locale import _
from .storage import replacing

_NAME = re.compile(r"[0-9a-f]{32}\.[a-z0-9]{1,5}")


def content_name(data: bytes, suffix: str) -> str:
    return hashlib.sha256(data).hexdigest()[:32] + suffix.lower()


def read_at_most(path: Path, size_mb: int) -> bytes:
    if not path.is_file() or path.stat().st_size > size_mb * 2**20:
        raise YarbusError(_("It is not a file of at most {size} MB.").format(size=size_mb))
    return path.read_bytes()


class MediaFolder:
    """Files are kept byte for byte, since a recording of someone's voice cannot be made again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, data: bytes, suffix: str) -> str:
        """Returns its name. `suffix` begins with a dot."""
        name = content_name(data, suffix)
        with replacing(self.path(name)) as file:
            file.write(data)
        return name

    def path(self, name: str) -> Path:
        """A name from a stored file can lead nowhere but here."""
        if not _NAME.fullmatch(name):
            raise YarbusError(f"{name[:60]!r} is not the name of a stored picture or sound.")
        return self.folder / name
