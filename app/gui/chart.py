"""The live bar chart of a posterior."""

from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QResizeEvent

from ...stimuli.view import Bar
from .theme import Theme, current_theme

ROWS = 8
_LONGEST_LABEL = 16
_LEAST_ROW_PX = 26
_BAR = 0.26
"""Of a row's height."""


def _share(bar: Bar) -> float:
    return bar.while_typing if _goes_on(bar) else bar.if_ended


def _goes_on(bar: Bar) -> bool:
    """It is there mainly as a completion."""
    return bar.while_typing > 2 * bar.if_ended


class Chart(pg.GraphicsView):
    """A row for each word: its name and share, over a thick bar and a thin one."""

    def __init__(self, title: str, legend: tuple[str, str] = ("", ""), least: float = 0.0) -> None:
        """A word whose share is under `least` is left out."""
        super().__init__()
        self._least, self._rows = least, ROWS
        self.bars: Sequence[Bar] = ()
        self._theme: Theme | None = None
        self._view: Any = pg.ViewBox(invertY=True, enableMouse=False, enableMenu=False)
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.setCentralItem(self._view)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._view.setRange(xRange=(-0.05, 1.05), yRange=(-1.0, ROWS + 0.75), padding=0)
        rows = list(range(ROWS))
        self._tracks, self._thick, self._thin = (
            pg.BarGraphItem(x0=0, y1=[row + 0.88 for row in rows], height=_BAR, width=1, pen=None)
            for _layer in range(3)
        )
        for item in (self._tracks, self._thick, self._thin):
            self._view.addItem(item)
        self._title = self._text(0, -0.5, 0, title)
        self._legend = [self._text(at, ROWS + 0.35, at, text) for at, text in enumerate(legend)]
        self._names = [self._text(0, row + 0.28, 0) for row in rows]
        self._shares = [self._text(1, row + 0.28, 1) for row in rows]
        self.show_bars(())

    def set_texts(self, title: str, legend: tuple[str, str]) -> None:
        for item, text in zip((self._title, *self._legend), (title, *legend), strict=True):
            item.setText(text)
        self._fit()

    def show_bars(self, bars: Sequence[Bar]) -> None:
        if self._theme is not current_theme():
            self._restyle(current_theme())
        elif bars == self.bars:
            return
        self.bars = bars
        self._fill()
        self.viewport().repaint()  # now, rather than after the rest of the window

    def resizeEvent(self, ev: QResizeEvent | None) -> None:
        super().resizeEvent(ev)
        if "_shares" in vars(self):  # pyqtgraph calls this while it is being built
            self._fit()

    def _fill(self) -> None:
        """The likeliest that there is room for, in the order given."""
        theme = current_theme()
        kept = sorted(self.bars, key=_share, reverse=True)[: self._rows]
        shown = [bar for bar in self.bars if bar in kept and _share(bar) >= self._least]
        rows = [*shown, *[Bar("", 0, 0)] * ROWS][:ROWS]
        self._tracks.setOpts(width=[float(bool(bar.word)) for bar in rows])
        self._thick.setOpts(width=[bar.if_ended for bar in rows])
        self._thin.setOpts(
            width=[bar.while_typing for bar in rows],
            height=[_BAR * (0.4 if bar.if_ended > self._least else 1) for bar in rows],
        )
        for bar, name, share in zip(rows, self._names, self._shares, strict=True):
            long = len(bar.word) > _LONGEST_LABEL
            name.setText(bar.word[: _LONGEST_LABEL - 1] + "…" if long else bar.word)
            share.setText(bar.word and f"{_share(bar):.0%}")
            share.setColor(theme.second if _goes_on(bar) else theme.muted)

    def _fit(self) -> None:
        """Where it is short there are fewer rows, and then no legend."""
        room = self.height() / max(_LEAST_ROW_PX, self.width() / 8.5)
        self._rows = rows = min(ROWS, max(3, int(room - 1.6)))
        foot = 0.75 if room >= 4.6 else 0.05
        self._view.setRange(yRange=(-1.0, rows + foot), padding=0)
        size_px = min(self.height() / (rows + 1 + foot) * 0.5, self.width() / 14)
        for items, scale in (
            (self._names + self._shares, 1),
            ([self._title], 0.85),
            (self._legend, 0.7),
        ):
            font = QFont()
            font.setPixelSize(max(9, round(scale * size_px)))
            font.setBold(items[0] is self._title)
            for item in items:
                item.setFont(font)
                item.updateTextPos()
        for at, item in enumerate(self._legend):
            item.setPos(at, rows + 0.4)
            item.setVisible(foot > 0.5)
        self._fill()
        self.viewport().update()  # it never repaints by itself

    def _text(self, x: float, y: float, anchor_x: float, text: str = "") -> Any:
        item = pg.TextItem(text, anchor=(anchor_x, 0.5))
        item.textItem.document().setDocumentMargin(0)
        item.setPos(x, y)
        self._view.addItem(item)
        return item

    def _restyle(self, theme: Theme) -> None:
        self._theme = theme
        self.setBackground(theme.panel)
        for item, colour in (
            (self._tracks, theme.background),
            (self._thick, theme.accent),
            (self._thin, theme.second),
        ):
            item.setOpts(brush=colour, pen=pg.mkPen(None))
        inks = [theme.muted] + [theme.text] * ROWS + [theme.accent, theme.second]
        for item, ink in zip([self._title, *self._names, *self._legend], inks, strict=True):
            item.setColor(ink)
