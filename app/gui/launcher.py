"""A launcher, on the desktop or at login, that opens straight into the last profile and draft."""

import plistlib
import re
import shlex
import sys
from pathlib import Path

import platformdirs

ICON = Path(__file__).parent / "icon.svg"
_TYPE = ("-m", "yarbus", "type")


def add_launcher() -> Path:
    linux = platformdirs.user_data_path() / "applications"
    return _write(
        platformdirs.user_desktop_path() if sys.platform in ("win32", "darwin") else linux
    )


def start_at_login(wanted: bool) -> Path:
    if sys.platform == "darwin":
        path = Path.home() / "Library" / "LaunchAgents" / "yarbus.plist"
        job = {"Label": "yarbus", "RunAtLoad": True, "ProgramArguments": [sys.executable, *_TYPE]}
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(plistlib.dumps(job))
    elif sys.platform == "win32":
        start_menu = platformdirs.user_data_path(roaming=True) / "Microsoft/Windows/Start Menu"
        path = _write(start_menu / "Programs" / "Startup")
    else:
        path = _write(platformdirs.user_config_path() / "autostart")
    if not wanted:
        path.unlink()
    return path


def _write(folder: Path) -> Path:
    python, arguments = sys.executable, " ".join(_TYPE)
    if sys.platform == "win32":
        path = folder / "Yarbus.bat"
        windowless = str(Path(python).with_name("pythonw.exe")).replace("%", "%%")
        text = f'@chcp 65001 >nul\n@start "" "{windowless}" {arguments}\n'
    elif sys.platform == "darwin":
        path = folder / "Yarbus.command"
        text = f"#!/bin/sh\nexec {shlex.quote(python)} {arguments}\n"
    else:
        path = folder / "yarbus.desktop"
        # The desktop entry format unescapes twice: as a string, then as a quoted argument.
        quoted = re.sub(r'(["`$\\])', r"\\\1", python).replace("\\", "\\\\").replace("%", "%%")
        text = (
            "[Desktop Entry]\nType=Application\nName=Yarbus\nComment=Type with your eyes\n"
            f'Exec="{quoted}" {arguments}\nIcon={ICON}\nCategories=Utility;Accessibility;\n'
        )
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    path.chmod(0o755)
    return path
