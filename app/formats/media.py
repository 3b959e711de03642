"""A person's own pictures and sounds, each in a private file that is named by its content."""

import hashlib
import re
from pathlib import Path

from ...stimuli.errors import YarbusError
from .storage import replacing

_NAME = re.compile(r"[0-9a-f]{32}\.[a-z0-9]{1,5}")


class MediaFolder:
    """Files are kept byte for byte, since a recording of someone's voice cannot be made again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def add(self, data: bytes, suffix: str) -> str:
        """Returns its name. `suffix` begins with a dot."""
        name = hashlib.sha256(data).hexdigest()[:32] + suffix.lower()
        with replacing(self.path(name)) as file:
            file.write(data)
        return name

    def path(self, name: str) -> Path:
        """A name from a stored file can lead nowhere but here."""
        if not _NAME.fullmatch(name):
            raise YarbusError(f"{name[:60]!r} is not the name of a stored picture or sound.")
        return self.folder / name
