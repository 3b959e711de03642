"""Buttons' pictures, read on a thread of their own so that no paint waits for one."""

import contextlib
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor

from PySide6.QtCore import QBuffer, QObject, Qt, Signal
from PySide6.QtGui import QImage, QImageReader

from ...stimuli.errors import YarbusError
from ..formats.boards.drawings import DRAWINGS
from ..formats.boards.pictures import SIZE_PX, stored_bytes
from ..formats.media import MediaFolder

_KEPT = 200
"""Each takes 1 MB at most. No page has as many, so none is dropped while it shows."""
_READER = ThreadPoolExecutor(1, "pictures")


class Pictures(QObject):
    """A cache. `arrived` says that one which was asked for is now there."""

    arrived = Signal()
    _read = Signal(str, QImage)

    def __init__(self, media: MediaFolder | None = None) -> None:
        super().__init__()
        self.media = media
        self._images = OrderedDict[str, QImage]()
        self._read.connect(self._keep)

    def get(self, name: str) -> QImage:
        """It is null until it has been read, or if it cannot be."""
        if name not in self._images:
            self._images[name] = QImage()
            _READER.submit(self._load, name)
            if len(self._images) > _KEPT:
                self._images.popitem(last=False)
        self._images.move_to_end(name)
        return self._images[name]

    def _load(self, name: str) -> None:
        with contextlib.suppress(YarbusError, OSError, RuntimeError):  # the label still shows
            buffer = QBuffer()
            buffer.setData(
                stored_bytes(self.media, name) if self.media else DRAWINGS.get(name, b"")
            )
            reader = QImageReader(buffer, name.rpartition(".")[2].encode())
            shape = Qt.AspectRatioMode.KeepAspectRatio
            reader.setScaledSize(reader.size().scaled(SIZE_PX, SIZE_PX, shape))
            image = reader.read().convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
            self._read.emit(name, image)

    def _keep(self, name: str, image: QImage) -> None:
        if name in self._images:
            self._images[name] = image
            self.arrived.emit()
