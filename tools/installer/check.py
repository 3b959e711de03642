"""The installer runs this with the new Python, and keeps the old program if it fails.

It loads what opening the keyboard and calling for help need. It opens no window and no profile.
"""

import importlib

MODULES = (
    *("yarbus.__main__", "yarbus.app.commands.type", "yarbus.app.gui.home"),
    *("yarbus.app.gui.typing.live", "miniaudio"),
)

if __name__ == "__main__":
    for name in MODULES:
        importlib.import_module(name)

    from PySide6.QtWidgets import QApplication

    from yarbus import load_model

    load_model()
    QApplication([])  # Qt loads its part for Windows only now
