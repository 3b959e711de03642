"""Buttons' pictures, read on a thread of their own so that no paint waits for one."""

import contextlib
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QImageReader

from ...stimuli.errors import YarbusError
from ..formats.boards.drawings import DRAWINGS, SIZE_PX
from ..formats.media import MediaFolder

_KEPT = 200
"""Each takes 1 MB at most. No page has as many, so none is dropped while it shows."""
_COLLECT_MS = 15
_READER = ThreadPoolExecutor(1, "pictures")


class Pictures(QObject):
    """A cache. `arrived` says that one which was asked for is now there."""

    arrived = Signal()

    def __init__(self, parent: QObject, media: MediaFolder | None = None) -> None:
        super().__init__(parent)
        self.media = media
        self._images = OrderedDict[str, QImage]()
        self._awaited: dict[str, Future[QImage]] = {}
        # The reader never holds this object: Qt crashes if another thread is the last to drop it.
        self._collecting = QTimer(self, interval=_COLLECT_MS)
        self._collecting.timeout.connect(self._collect)

    def get(self, name: str) -> QImage:
        """It is null until it has been read, or if it cannot be."""
        if name not in self._images:
            self._images[name] = QImage()
            self._awaited[name] = _READER.submit(_read, self.media, name)
            self._collecting.start()
            if len(self._images) > _KEPT:
                self._images.popitem(last=False)
        self._images.move_to_end(name)
        return self._images[name]

    def _collect(self) -> None:
        done = [name for name, reading in self._awaited.items() if reading.done()]
        for name in done:
            image = self._awaited.pop(name).result()
            if name in self._images:
                self._images[name] = image
        if not self._awaited:
            self._collecting.stop()
        if done:
            self.arrived.emit()


def _read(media: MediaFolder | None, name: str) -> QImage:
    """Never through a `QBuffer`: Qt would call Python with its image lock held, and deadlock."""
    image = QImage()
    if name in DRAWINGS:
        image = QImage.fromData(DRAWINGS[name])
    elif media:
        with contextlib.suppress(YarbusError):  # the label still shows
            reader = QImageReader(str(media.path(name)))
            shape = Qt.AspectRatioMode.KeepAspectRatio
            reader.setScaledSize(reader.size().scaled(SIZE_PX, SIZE_PX, shape))
            image = reader.read()
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
