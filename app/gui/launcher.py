"""A desktop launcher that opens straight into the last profile and draft."""

import re
import shlex
import sys
from pathlib import Path

import platformdirs

ICON = Path(__file__).parent / "icon.svg"


def add_launcher() -> Path:
    python = sys.executable
    if sys.platform == "win32":
        path = platformdirs.user_desktop_path() / "Yarbus.bat"
        windowless = str(Path(python).with_name("pythonw.exe")).replace("%", "%%")
        text = f'@chcp 65001 >nul\n@start "" "{windowless}" -m yarbus type\n'
    elif sys.platform == "darwin":
        path = platformdirs.user_desktop_path() / "Yarbus.command"
        text = f"#!/bin/sh\nexec {shlex.quote(python)} -m yarbus type\n"
    else:
        path = platformdirs.user_data_path() / "applications" / "yarbus.desktop"
        # The desktop entry format unescapes twice: as a string, then as a quoted argument.
        quoted = re.sub(r'(["`$\\])', r"\\\1", python).replace("\\", "\\\\").replace("%", "%%")
        text = (
            "[Desktop Entry]\nType=Application\nName=Yarbus\nComment=Type with your eyes\n"
            f'Exec="{quoted}" -m yarbus type\nIcon={ICON}\nCategories=Utility;Accessibility;\n'
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)
    return path
