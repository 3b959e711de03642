"""Buttons' pictures. A person's own are read on a thread, so that no paint waits for one."""

from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QImageReader

from ...stimuli.errors import YarbusError
from ..formats.boards.drawings import DRAWINGS, SIZE_PX
from ..formats.media import MediaFolder

_KEPT = 200
"""Each takes 1 MB at most. No page has as many, so none is dropped while it shows."""
_POLL_MS = 15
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
        self._polling = QTimer(self, interval=_POLL_MS)
        self._polling.timeout.connect(self._keep_arrivals)

    def get(self, name: str) -> QImage:
        """It is null until it has been read, or if it cannot be."""
        if name not in self._images:
            self._images[name] = QImage()
            if name in DRAWINGS:  # ours are simple enough to draw at once
                self._images[name] = QImage.fromData(DRAWINGS[name])
            elif self.media:
                self._awaited[name] = _READER.submit(_read, self.media, name)
                self._polling.start()
            if len(self._images) > _KEPT:
                self._images.popitem(last=False)
        self._images.move_to_end(name)
        return self._images[name]

    def _keep_arrivals(self) -> None:
        done = [name for name, reading in self._awaited.items() if reading.done()]
        for name in done:
            image = self._awaited.pop(name).result()
            if name in self._images:
                self._images[name] = image
        if not self._awaited:
            self._polling.stop()
        if done:
            self.arrived.emit()


def _read(media: MediaFolder, name: str) -> QImage:
    """Reads from the file's path, since reading from bytes can deadlock on this thread.

    `QBuffer` waits for the GIL with one of Qt's locks held, and `QImage.fromData` does the reverse.
    """
    try:
        reader = QImageReader(str(media.path(name)))
    except YarbusError:  # the label still shows
        return QImage()
    reader.setScaledSize(reader.size().scaled(SIZE_PX, SIZE_PX, Qt.AspectRatioMode.KeepAspectRatio))
    return reader.read().convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)
