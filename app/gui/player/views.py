"""The player's plots of one word or trial: its scan path, and its traces over time."""

import html
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QGraphicsPixmapItem, QGraphicsRectItem

from ....models.hmm.topology import Array
from ....models.tasks.switching import Span
from ....stimuli.screen import Box
from ...analysis.player.stretches import Analysis, Scene, Stretch
from ...analysis.tasks.colours import (
    AT_PLACE,
    ELSEWHERE,
    NEAR_SOUGHT,
    ON_OTHER,
    ON_SOUGHT,
    STATE_INKS,
    hypothesis_inks,
)
from ..experiment import upright
from ..plotting import plot, screen_plot, text_item
from ..screens import rect
from ..theme import current_theme

WORD_INKS = {
    "target": STATE_INKS[ON_SOUGHT],
    "again": STATE_INKS[NEAR_SOUGHT],
    "similar": STATE_INKS[AT_PLACE],
    "dissimilar": STATE_INKS[ON_OTHER],
    "after": STATE_INKS[ELSEWHERE],
}
"""The states of a word, or of a count. No stretch has both these and those of a picture."""
_INKS = WORD_INKS | {"off-target": WORD_INKS["dissimilar"]} | STATE_INKS
_UNKNOWN_INK = STATE_INKS[ELSEWHERE]
_HEAT_BINS = 160
_LETTER_SHARE = 0.025
"""About how much of the time line one letter covers."""
_SIGNS = {"horizontal": "▬", "vertical": "▮"}


class ScanPath:
    """The scan path up to the playhead, over the keyboard or picture that was shown."""

    def __init__(self) -> None:
        self.widget = screen_plot()
        self._analysis: Analysis | None = None

    def show(self, stretch: Stretch, analysis: Analysis, heat_xy: Array | None) -> None:
        theme, widget, self._analysis = current_theme(), self.widget, analysis
        widget.clear()
        for letter, key in stretch.keyboard.keys.items() if stretch.keyboard else ():
            cap = QGraphicsRectItem(rect(key.grown(-0.03 * key.width)))
            cap.setPen(pg.mkPen(theme.edge))
            cap.setBrush(pg.mkBrush(theme.background))
            widget.addItem(cap)
            widget.addItem(text_item(letter.upper(), key.x, key.y, theme.muted))
        for item in stretch.items:
            widget.addItem(text_item(_SIGNS.get(item.shape, "A"), item.x, item.y, item.colour))
        area = (stretch.scene and self._show_scene(stretch.scene, stretch.word)) or _area(
            stretch, analysis
        )
        if heat_xy is not None:
            widget.addItem(_heat_map(heat_xy, area, stretch.px_per_deg))
        self._trace = widget.plot(pen=theme.edge, connect="finite")
        self._links = widget.plot(pen=pg.mkPen(theme.muted))
        self._spots, self._eye = pg.ScatterPlotItem(), pg.ScatterPlotItem()
        widget.addItem(self._spots)
        widget.addItem(self._eye)
        widget.setRange(rect(area), padding=0)
        self._shown = -1

    def _show_scene(self, scene: Scene, task: str) -> Box | None:
        """Returns the picture's place, if it is there."""
        box, pixmap = scene.box, upright(scene.path) if scene.path else QPixmap()
        if not pixmap.isNull():
            box = box or Box.from_edges(0, 0, pixmap.width(), pixmap.height())
            picture = QGraphicsPixmapItem(pixmap)
            picture.setTransformationMode(Qt.TransformationMode.SmoothTransformation)
            picture.setPos(box.left, box.top)
            picture.setScale(box.width / pixmap.width())
            picture.setOpacity(0.7)
            self.widget.addItem(picture)
        for area in scene.areas:
            frame = QGraphicsRectItem(rect(area.box))
            frame.setPen(pg.mkPen(STATE_INKS[ON_SOUGHT] if area.serves(task) else _UNKNOWN_INK))
            self.widget.addItem(frame)
        return box

    def seek(self, t_ms: float) -> None:
        if (analysis := self._analysis) is None:
            return
        xy = analysis.xy[: np.searchsorted(analysis.t_ms, t_ms, "right")]
        seen = xy[np.isfinite(xy[:, 0])]
        self._trace.setData(*(xy if len(seen) else seen).T)
        self._eye.setData(*seen[-1:].T, symbol="+", size=18, pen=None, brush=current_theme().text)
        fixations = [fixation for fixation in analysis.fixations if fixation.start_ms <= t_ms]
        if len(fixations) != self._shown:
            self._shown, xs, ys = len(fixations), [f.x for f in fixations], [f.y for f in fixations]
            inks = [
                _INKS.get(state, _UNKNOWN_INK) + "b0"
                for _, state in analysis.attention[: len(fixations)]
            ]
            sizes = [8 + 1.3 * min(f.duration_ms, 1500) ** 0.5 for f in fixations]
            self._links.setData(xs, ys)
            self._spots.setData(
                xs, ys, size=sizes, brush=[pg.mkBrush(ink) for ink in inks], pen=None
            )


def _area(stretch: Stretch, analysis: Analysis) -> Box:
    if stretch.keyboard:
        return stretch.keyboard.box.grown(0.8 * stretch.keyboard.pitch_px)
    xy = np.array([item[:2] for item in stretch.items]) if stretch.items else analysis.xy
    xy = xy[np.isfinite(xy[:, 0])]
    low, high = np.percentile(xy, (1, 99), axis=0) if len(xy) else np.zeros((2, 2))
    return Box.from_edges(*low, *high).grown(stretch.px_per_deg)


def _heat_map(xy: Array, area: Box, px_per_deg: float) -> Any:
    from scipy.ndimage import gaussian_filter

    edges = [(area.left, area.right), (area.top, area.bottom)]
    x, y = xy[np.isfinite(xy[:, 0])].T
    counts = np.histogram2d(x, y, _HEAT_BINS, edges)[0]
    heat = gaussian_filter(counts, [0.5 * px_per_deg * _HEAT_BINS / length for length in area[2:]])
    ink = 255, 240, 0  # no state or hypothesis is lemon yellow
    colours = pg.ColorMap([0, 0.3, 1], [(*ink, 0), (*ink, 130), (*ink, 230)])
    image = pg.ImageItem(heat, levels=(0, heat.max() or 1), lut=colours.getLookupTable(alpha=True))
    image.setRect(rect(area))
    return image


class Traces:
    """Plots of gaze position, speed, the posterior and the task over time, with a playhead."""

    def __init__(self) -> None:
        self.widgets = [
            plot("pixels", legend=True),
            plot("deg/s"),
            plot("posterior", "seconds", legend=True),
            plot("task"),
        ]
        self.time_line = self.widgets[-1]
        """The spans of a task that changes."""
        self.time_line.hideAxis("bottom")
        self.time_line.getAxis("left").setTicks([])
        self.time_line.setYRange(0, 1)
        self.time_line.setFixedHeight(3 * self.time_line.fontMetrics().height())
        self.time_line.hide()
        self.widgets[2].getAxis("left").setTicks([[(0, "0"), (0.5, "0.5"), (1, "1")]])
        self._cursors: list[Any] = []
        for widget in self.widgets:
            widget.getAxis("left").setWidth(4 * widget.fontMetrics().height())

    def show(self, analysis: Analysis) -> None:
        theme, (position, speed, posterior, _), t_s = (
            current_theme(),
            self.widgets,
            analysis.t_ms / 1000,
        )
        self._cursors = [pg.InfiniteLine(pen=theme.text) for _ in self.widgets]
        for widget, cursor in zip(self.widgets, self._cursors, strict=True):
            widget.clear()
            cursor.setZValue(1)
            widget.addItem(cursor, ignoreBounds=True)
            widget.setXRange(t_s[0], t_s[-1] + 0.05, padding=0.01)
        starts, ends = np.array([f[:2] for f in analysis.fixations]).reshape(-1, 2).T / 1000
        inks = [_INKS.get(state, _UNKNOWN_INK) + "40" for _, state in analysis.attention]
        for widget in (position, speed) if inks else ():
            marks = pg.BarGraphItem(
                x0=starts, x1=ends, y0=-1e4, y1=1e4, brushes=inks, pen=pg.mkPen(None)
            )
            widget.addItem(marks, ignoreBounds=True)
        speed.setVisible(bool(np.isfinite(analysis.speed_deg_s).any()))
        if np.isfinite(analysis.xy).any():
            # Colours stand for states and for hypotheses, so x and y differ by their line alone.
            for axis, (name, dash) in enumerate((("x", None), ("y", (1, 2)))):
                pen = pg.mkPen(theme.text, dash=dash)
                position.plot(t_s, analysis.xy[:, axis], pen=pen, name=name, connect="finite")
        if not speed.isHidden():
            speed.plot(t_s, np.minimum(analysis.speed_deg_s, 700), pen=theme.text, connect="finite")
        named = [*analysis.history, *(span.task for span in analysis.spans)]
        colours = hypothesis_inks(named, analysis.tasks)
        for word, chances in analysis.history.items():
            ink = colours[word]
            posterior.plot(
                ends,
                chances,
                pen=ink,
                symbol="o",
                symbolSize=5,
                symbolPen=None,
                symbolBrush=ink,
                name=html.escape(word),
            )
        posterior.setYRange(0, 1.75)  # with room for the legend
        self._show_spans(analysis.spans, colours, t_s[-1] - t_s[0])

    def _show_spans(self, spans: Sequence[Span], inks: dict[str, str], whole_s: float) -> None:
        self.time_line.setVisible(bool(spans))
        letter_s = _LETTER_SHARE * whole_s
        for start_ms, end_ms, task in spans:
            start_s, end_s = start_ms / 1000, end_ms / 1000
            brush = inks.get(task, current_theme().muted)
            self.time_line.addItem(
                pg.BarGraphItem(x0=[start_s], x1=[end_s], y0=0, y1=1, brush=brush, pen="w")
            )
            if end_s - start_s > letter_s * len(task):
                self.time_line.addItem(text_item(task, (start_s + end_s) / 2, 0.5, "#ffffff"))

    def seek(self, t_ms: float) -> None:
        for cursor in self._cursors:
            cursor.setPos(t_ms / 1000)
