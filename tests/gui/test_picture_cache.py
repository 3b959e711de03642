"""Buttons' pictures are read on a thread that can neither crash nor freeze the window."""

import subprocess
import sys
import threading
import weakref

from board_files import picture
from PySide6.QtCore import QObject
from PySide6.QtGui import QColor

from yarbus.app.formats.boards.drawings import DRAWINGS
from yarbus.app.formats.boards.pictures import prepared
from yarbus.app.formats.media import MediaFolder
from yarbus.app.gui import pictures

BUSY_WINDOW = """
import sys
from pathlib import Path
from PySide6.QtCore import QObject
from PySide6.QtGui import QIcon
from yarbus.app.formats.media import MediaFolder
from yarbus.app.gui.application import application
from yarbus.app.gui.pictures import Pictures

app, owner, path = application(), QObject(), Path(sys.argv[1])
for _ in range(30):
    cache = Pictures(owner, MediaFolder(path.parent))
    while [its for its in path.parent.glob("*.??g") if cache.get(its.name).isNull()]:
        QIcon().addFile(str(path))
        app.processEvents()
"""


def test_every_drawing_differs_and_left_is_on_the_left(qapp):
    owner = QObject()
    cache = pictures.Pictures(owner)
    assert len({bytes(cache.get(name).constBits()) for name in DRAWINGS}) == 31
    for name, x in (("left", 105), ("right", 407)):
        assert cache.get(f"body-{name}-hand.svg").pixelColor(x, 302) == QColor("#e0301e")


def test_a_small_drawing_is_read_large_after_pictures_that_are_lost(qtbot, tmp_path):
    owner, media = QObject(), MediaFolder(tmp_path)
    drawing = b'<svg xmlns="http://www.w3.org/2000/svg" width="8" height="4"><circle r="2"/></svg>'
    lost = ("../outside.png", "0" * 32 + ".png", media.add(b"damaged", ".png"))
    name, cache = media.add(drawing, ".svg"), pictures.Pictures(owner, media)
    for its in lost:
        cache.get(its)
    qtbot.waitUntil(lambda: cache.get(name).size().toTuple() == (512, 256))
    assert all(cache.get(its).isNull() for its in lost)


def test_a_cache_goes_with_its_window_while_a_picture_is_waiting(qapp, tmp_path):
    may_read, owner = threading.Event(), QObject()
    pictures._READER.submit(may_read.wait, 30)
    cache = weakref.ref(pictures.Pictures(owner, MediaFolder(tmp_path)))
    cache().get("0" * 32 + ".png")
    del owner
    has_gone = cache() is None
    may_read.set()
    assert has_gone


def test_the_window_loads_icons_while_pictures_are_read(tmp_path):
    """In a process of its own, since nothing could end this one after a deadlock."""
    media = MediaFolder(tmp_path)
    media.add(DRAWINGS["pain-0.svg"], ".svg")
    path = media.path(media.add(*prepared(picture())))
    assert subprocess.run([sys.executable, "-c", BUSY_WINDOW, path], timeout=60).returncode == 0
