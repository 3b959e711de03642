"""pyqtgraph's plots, in our colours."""

from typing import Any

import pyqtgraph as pg

from .theme import current_theme

pg.setConfigOptions(antialias=True)


def plot(left: str = "", bottom: str = "", legend: bool = False) -> Any:
    theme, widget = current_theme(), pg.PlotWidget(enableMenu=False)
    widget.setBackground(theme.panel)
    widget.setAntialiasing(True)
    item: Any = widget.getPlotItem()
    item.setMouseEnabled(False, False)
    item.hideButtons()
    for side, title in (("left", left), ("bottom", bottom)):
        axis = item.getAxis(side)
        axis.setPen(theme.edge)
        axis.setTextPen(theme.muted)
        axis.enableAutoSIPrefix(False)
        if title:
            axis.setLabel(title)
    if legend:
        item.addLegend(
            offset=(4, 2),
            labelTextColor=theme.text,
            colCount=3,
            labelTextSize=f"{widget.font().pointSizeF() * 0.85:.0f}pt",
            brush=theme.panel + "c0",
        )
    return widget


def screen_plot() -> Any:
    """For things on a screen: square pixels, y downwards, and no axes."""
    widget = plot()
    widget.hideAxis("left")
    widget.hideAxis("bottom")
    widget.setAspectLocked(True)
    widget.invertY(True)
    return widget


def text_item(
    text: str, x: float, y: float, ink: str, anchor: tuple[float, float] = (0.5, 0.5)
) -> Any:
    """Plain text, never markup."""
    item = pg.TextItem(text, ink, anchor=anchor)
    item.setPos(x, y)
    return item
