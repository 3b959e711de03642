"""Whether a window can open. Asked before Qt loads, because Qt aborts when it cannot."""

import os
import sys

from ...stimuli.errors import YarbusError


def has_display() -> bool:
    return sys.platform in ("win32", "darwin") or any(
        os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    )


def require_display(advice: str = "Run it on a desktop.") -> None:
    if not has_display():
        raise YarbusError(f"There is no display to open a window on. {advice}")
