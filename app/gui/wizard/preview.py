"""The camera's live picture, with the eyes outlined."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from ....drivers.camera.source import Preview
from ...locale import _
from ..theme import THEMES

_CORNER_PX = 10


class CameraPreview(QWidget):
    """Shows the latest frame as a mirror would. It is painted, and never kept."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: Preview | None = None
        self.setMinimumSize(320, 180)
        self.setAccessibleName(_("The camera's picture"))

    def show_preview(self, preview: Preview | None) -> None:
        if preview is not self.shown:
            self.shown = preview
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area, rounded = THEMES["dark"], QRectF(self.rect()), QPainterPath()
        rounded.addRoundedRect(area, _CORNER_PX, _CORNER_PX)
        with QPainter(self) as painter:
            hints = QPainter.RenderHint
            painter.setRenderHints(hints.Antialiasing | hints.SmoothPixmapTransform)
            painter.fillPath(rounded, QColor(theme.background))
            if self.shown is None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(area, Qt.AlignmentFlag.AlignCenter, _("No picture"))
                return
            frame = np.ascontiguousarray(self.shown.frame)
            rows, columns = frame.shape[:2]
            scale = min(area.width() / columns, area.height() / rows)
            painter.setClipPath(rounded)
            painter.translate(area.center())
            painter.scale(-scale, scale)
            painter.translate(-columns / 2, -rows / 2)
            image = QImage(frame.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
            painter.drawImage(0, 0, image)
            painter.setPen(QPen(QColor(theme.good), 1.5 / scale))
            for outline in self.shown.outlines:
                painter.drawPolygon([QPointF(x + 0.5, y + 0.5) for x, y in outline.tolist()])
