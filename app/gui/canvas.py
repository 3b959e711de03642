"""A picture made of tiles, of which only those that change are painted again."""

import functools
from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QIcon,
    QImage,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QTransform,
)
from PySide6.QtWidgets import QWidget

from ...stimuli.screen import Box
from .passage import Passage, paint_passage
from .pictures import Pictures
from .screens import rect

_CENTRE = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
_KEEP_SHAPE = Qt.AspectRatioMode.KeepAspectRatio
_PICTURE_SHARE = 0.68


class Tile(NamedTuple):
    """One shape on a `Canvas`, with its text, icon and dwell progress."""

    box: Box
    fill: str = ""
    edge: str = ""
    text: str = ""
    ink: str = ""
    size_px: float = 0.0
    caption: str = ""
    progress: float = 0.0
    progress_ink: str = ""
    shape: Literal["rounded", "square", "round"] = "rounded"
    bold: bool = False
    icon: str = ""
    """Its name among the Material Design icons."""
    passage: Passage | None = None
    """Running text, in place of `text`."""
    shadow: str = ""
    """The colour of a lip below it, which makes it look raised."""
    picture: str = ""
    """Its name among the canvas's `pictures`. It takes the icon's place."""


def dot(x: float, y: float, size_px: float, fill: str = "", edge: str = "") -> Tile:
    return Tile(Box(x, y, size_px, size_px), fill, edge, shape="round")


def target_tiles(
    target: tuple[float, float, float], px_per_deg: float, ring: str, ink: str
) -> list[Tile]:
    """A calibration target, which shrinks to draw the eye to its centre."""
    x, y, progress = target
    return [dot(x, y, px_per_deg * (1.1 - 0.7 * progress), ring), dot(x, y, px_per_deg * 0.16, ink)]


class Canvas(QWidget):
    """Shows the part of the screen in `area`, scaled to fit if it is not the widget's own size."""

    clicked = Signal(float, float)
    painted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.area = Box.from_edges(0, 0, 100, 100)
        self._tiles: Sequence[Tile] = ()
        self._background = ""
        self.picture: tuple[QPixmap, Box] | None = None
        """Shown beneath the tiles."""
        self.pictures = Pictures(self)
        self.pictures.arrived.connect(self.update)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def to_widget(self) -> QTransform:
        area = self.area
        scale = min(self.width() / area.width, self.height() / area.height)
        shift = (self.width() / 2 - scale * area.x, self.height() / 2 - scale * area.y)
        return QTransform(scale, 0, 0, scale, *shift)

    def show_tiles(self, tiles: Sequence[Tile], area: Box, background: str) -> None:
        if (area, background) != (self.area, self._background):
            self.area, self._background = area, background
            self.update()
        else:
            to_widget = self.to_widget
            for tile in set(tiles) ^ set(self._tiles):
                self.update(to_widget.mapRect(rect(tile.box.grown(3))).toAlignedRect())
        self._tiles = tiles

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = self.to_widget.inverted()[0].map(event.position())
        self.clicked.emit(point.x(), point.y())

    def paintEvent(self, event: QPaintEvent) -> None:
        to_widget = self.to_widget
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), QColor(self._background or "black"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(to_widget)
            if self.picture:
                pixmap, box = self.picture
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawPixmap(rect(box), pixmap, QRectF(pixmap.rect()))
            for tile in self._tiles:
                place = to_widget.mapRect(rect(tile.box.grown(3))).toAlignedRect()
                if event.region().intersects(place):
                    self._paint_tile(painter, tile)
        self.painted.emit()

    def _paint_tile(self, painter: QPainter, tile: Tile) -> None:
        _paint_shape(painter, tile)
        rest = tile
        if tile.picture and not (image := self.pictures.get(tile.picture)).isNull():
            rest = _paint_picture(painter, tile, image)
        _paint_progress(painter, tile)
        if tile.passage:
            paint_passage(painter, tile.passage, tile.box, _font(tile.size_px, False))
        elif tile.text or tile.caption:
            _paint_text(painter, rest)


def _paint_shape(painter: QPainter, tile: Tile) -> None:
    area, radius = rect(tile.box), _radius(tile)
    if tile.shadow:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(tile.shadow))
        painter.drawRoundedRect(area.translated(0, 2.5), radius, radius)
    painter.setPen(QPen(QColor(tile.edge), 2) if tile.edge else Qt.PenStyle.NoPen)
    painter.setBrush(QColor(tile.fill) if tile.fill else Qt.BrushStyle.NoBrush)
    if tile.shape == "round":
        painter.drawEllipse(area)
    elif tile.fill or tile.edge:
        painter.drawRoundedRect(area, radius, radius)


def _paint_progress(painter: QPainter, tile: Tile) -> None:
    if tile.progress:
        radius = _radius(tile)
        # It closes in on the centre, so that watching it does not pull the eyes off the control.
        ink = QColor(tile.progress_ink)
        painter.setPen(QPen(ink, 3))
        ink.setAlpha(60)
        painter.setBrush(ink)
        left = 0.48 * (1 - tile.progress)
        painter.drawRoundedRect(
            rect(tile.box.part(0.5 - left, 0.5 - left, 0.5 + left, 0.5 + left)), radius, radius
        )


def _paint_picture(painter: QPainter, tile: Tile, image: QImage) -> Tile:
    """Returns the tile as it is left for the text."""
    split = _PICTURE_SHARE if tile.text else 0.96
    room = rect(tile.box.part(0.04, 0.05, 0.96, split))
    place = QRectF(room.topLeft(), QSizeF(image.size()).scaled(room.size(), _KEEP_SHAPE))
    place.moveCenter(room.center())
    if QColor(tile.fill).lightnessF() < 0.6:  # most symbols are black on nothing
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor("white"))
        painter.drawRoundedRect(place.adjusted(-2, -2, 2, 2), 4, 4)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(place, image)
    return tile._replace(box=tile.box.part(0, split, 1, 1), icon="")


def _radius(tile: Tile) -> float:
    height = tile.box.height
    return 0 if tile.shape == "square" else min(14, height / 4, 2 + height / 11)


def _paint_text(painter: QPainter, tile: Tile) -> None:
    painter.setPen(QColor(tile.ink))
    box = tile.box.grown(-min(6, tile.box.height / 12))
    box = box._replace(width=box.width - 0.04 * tile.box.width)
    # From the top: an icon, the text and a caption, centred together.
    size_px = tile.size_px
    icon_px = min(1.7 * size_px, 0.42 * box.height) if tile.icon else 0.0
    caption_px = min(max(0.6 * size_px, 11), 0.2 * box.height) if tile.caption else 0.0
    room = box.height - icon_px - 1.4 * caption_px
    font, height = _fitted(tile.text, box.width, room, size_px, tile.bold)
    top = box.y - (icon_px + height + 1.4 * caption_px) / 2
    if tile.icon:
        place = rect(Box(box.x, top + icon_px / 2, icon_px, icon_px)).toRect()
        icon(tile.icon, tile.ink).paint(painter, place)
    painter.setFont(font)
    painter.setLayoutDirection(Qt.LayoutDirection.LayoutDirectionAuto)
    painter.drawText(QRectF(box.left, top + icon_px, box.width, height), _CENTRE, tile.text)
    if tile.caption:
        below = QRectF(box.left, top + icon_px + height, box.width, 1.4 * caption_px)
        painter.setFont(_fitted(tile.caption, box.width, below.height(), caption_px, False)[0])
        painter.drawText(below, _CENTRE, tile.caption)


def load_icons() -> None:
    """Ahead of the first paint, which would otherwise wait for their fonts."""
    icon("bell", "black")


@functools.lru_cache(maxsize=256)
def icon(name: str, ink: str) -> QIcon:
    import qtawesome

    return qtawesome.icon(f"mdi6.{name}", color=ink)


def _font(size_px: float, bold: bool) -> QFont:
    font = QFont()
    font.setPixelSize(max(6, round(size_px)))
    font.setBold(bold)
    return font


@functools.lru_cache(maxsize=512)
def _fitted(
    text: str, width: float, height: float, size_px: float, bold: bool
) -> tuple[QFont, float]:
    """The largest font, up to `size_px`, in which `text` fits, and its height then."""
    while True:
        font = _font(size_px, bold)
        needed = QFontMetricsF(font).boundingRect(QRectF(0, 0, width, height), _CENTRE, text)
        if size_px < 8 or (needed.width() <= width and needed.height() <= height):
            return font, min(needed.height(), height)
        size_px *= 0.9
