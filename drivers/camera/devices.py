"""Which cameras there are, and why one does not open. No camera is opened to find out."""

import contextlib
import os
import sys
from pathlib import Path

from .source import CameraProblem

_DEVICES, _DESCRIPTIONS = Path("/dev"), Path("/sys/class/video4linux")
_GUESSED = 3


def cameras() -> dict[int, str]:
    """Each camera's name, by its number. Only Linux tells, so elsewhere the first few are given."""
    if sys.platform != "linux":
        return dict.fromkeys(range(_GUESSED), "Camera")
    found = {}
    for folder in _DESCRIPTIONS.glob("video*"):
        with contextlib.suppress(OSError, ValueError):
            if int((folder / "index").read_text()) == 0:  # a camera's other nodes give no frames
                name = (folder / "name").read_text(errors="replace").strip()
                found[int(folder.name.removeprefix("video"))] = name
    return dict(sorted(found.items()))


def diagnose(number: int) -> CameraProblem:
    if sys.platform != "linux":
        return CameraProblem.UNAVAILABLE
    device = _DEVICES / f"video{number}"
    if not device.exists():
        return CameraProblem.UNPLUGGED
    return CameraProblem.BUSY if os.access(device, os.R_OK | os.W_OK) else CameraProblem.REFUSED
