"""Running text in several inks, wrapped, with the line of its cursor in view."""

import unicodedata
from typing import NamedTuple, cast

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QTextLayout, QTextOption

from ...stimuli.screen import Box
from .screens import rect

_LINE_BREAK = "\u2028"
_LEADING, _MARGIN, _INSET = 1.22, 0.4, 0.12
"""Of the type's size."""


class Run(NamedTuple):
    """A stretch of text in one style."""

    text: str
    ink: str
    fill: str = ""
    italic: bool = False
    underline: bool = False


class Passage(NamedTuple):
    """The styled text before and after a cursor."""

    before: tuple[Run, ...]
    after: tuple[Run, ...]
    """The cursor stands between the two."""
    cursor_ink: str
    right_to_left: bool = False
    shrinks: bool = False
    """Its type goes down to half its size before any line is scrolled out of view."""


def _reads_from_right(text: str, usually: bool) -> bool:
    """Unless all of it was written in another language, before the change."""
    kinds = set(map(unicodedata.bidirectional, text))
    return usually and bool(kinds & {"R", "AL"} or "L" not in kinds)


def _laid_out(passage: Passage, box: Box, font: QFont) -> tuple[QTextLayout, int]:
    """The wrapped lines, and how many of them the box has room for."""
    runs, inner = (*passage.before, *passage.after), box.grown(-_INSET * font.pixelSize())
    layout = QTextLayout("".join(run.text for run in runs).replace("\n", _LINE_BREAK), font)
    option = QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    if _reads_from_right(layout.text(), passage.right_to_left):
        option.setTextDirection(Qt.LayoutDirection.RightToLeft)
        option.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignAbsolute)
    else:
        option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout.setTextOption(option)
    layout.setFormats(_formats(runs))
    # Closer than the font asks for, so that one more line fits.
    step = _LEADING * font.pixelSize()
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(inner.width - 2 * _MARGIN * font.pixelSize())
        line.setPosition(QPointF(0, line.lineNumber() * step))
    layout.endLayout()
    return layout, max(1, int(inner.height / step))


def paint_passage(painter: QPainter, passage: Passage, box: Box, font: QFont) -> None:
    font, least_px = QFont(font), max(1, font.pixelSize() // 2)
    layout, rows = _laid_out(passage, box, font)
    while passage.shrinks and layout.lineCount() > rows and font.pixelSize() > least_px:
        font.setPixelSize(max(least_px, int(0.92 * font.pixelSize())))
        layout, rows = _laid_out(passage, box, font)
    inner, margin_px = box.grown(-_INSET * font.pixelSize()), _MARGIN * font.pixelSize()
    step, tall = _LEADING * font.pixelSize(), QFontMetricsF(font).height()
    cursor = sum(_length(run.text) for run in passage.before)
    at = layout.lineForTextPosition(cursor).lineNumber()
    first = max(0, min(at - rows // 2, layout.lineCount() - rows))
    top = inner.y - rows * step / 2
    origin = QPointF(inner.left + margin_px, top - first * step - (tall - step) / 2)
    painter.save()
    painter.setClipRect(rect(box), Qt.ClipOperation.IntersectClip)
    for row in range(first, min(first + rows, layout.lineCount())):
        layout.lineAt(row).draw(painter, origin)
    x, _place = cast(tuple[float, int], layout.lineAt(at).cursorToX(cursor))
    mark = QRectF(origin.x() + x, top + (at - first) * step, 3, step)
    painter.fillRect(mark, QColor(passage.cursor_ink))
    painter.restore()


def _formats(runs: tuple[Run, ...]) -> list[QTextLayout.FormatRange]:
    ranges, start = [], 0
    for run in runs:
        styled = QTextLayout.FormatRange()
        styled.start, styled.length, style = start, _length(run.text), styled.format
        style.setForeground(QColor(run.ink))
        style.setFontItalic(run.italic)
        style.setFontUnderline(run.underline)
        if run.fill:
            style.setBackground(QColor(run.fill))
        styled.format, start = style, start + styled.length
        ranges.append(styled)
    return ranges


def _length(text: str) -> int:
    """As Qt counts."""
    return len(text.encode("utf-16-le", "replace")) // 2
