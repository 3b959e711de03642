"""The calibration wizard's plots: the live signal, and the error at each target."""

from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np

from ....stimuli.gaze import Sample
from ....stimuli.screen import Screen
from ...locale import _
from ...tracking.calibrating import PointResult
from ..plotting import plot, text_item
from ..theme import current_theme

_SHOWN_MS = 4000


class SignalPlot:
    """A live plot of the tracker's raw signal, which also measures data loss."""

    def __init__(self) -> None:
        theme = current_theme()
        self.widget: Any = plot(bottom=_("seconds"), legend=True)
        self.widget.setXRange(-_SHOWN_MS / 1000, 0)
        self._curves = [
            self.widget.plot(pen=ink, name=name)
            for ink, name in ((theme.accent, "x"), (theme.second, "y"))
        ]
        self.recent: deque[Sample] = deque(maxlen=8000)

    @property
    def loss(self) -> float:
        return (
            sum(not sample.usable for sample in self.recent) / len(self.recent)
            if self.recent
            else 1.0
        )

    def redraw(self, now_ms: float) -> None:
        while self.recent and not self.recent[0].t_ms > now_ms - _SHOWN_MS:
            self.recent.popleft()
        rows = np.array(
            [s[:3] if s.usable else (s.t_ms, np.nan, np.nan) for s in self.recent]
        ).reshape(-1, 3)
        rows = rows if np.isfinite(rows[:, 1]).any() else rows[:0]
        for axis, curve in enumerate(self._curves, start=1):
            curve.setData((rows[:, 0] - now_ms) / 1000, rows[:, axis], connect="finite")


def draw_errors(widget: Any, points: Sequence[PointResult], screen: Screen) -> None:
    """Each target, and a line to where gaze landed. Squares are the validation's points."""
    theme, (width, height) = current_theme(), screen.box[2:]
    widget.clear()
    widget.plot([0, width, width, 0, 0], [0, 0, height, height, 0], pen=theme.edge)
    for (x, y), gaze, error_deg, is_check, is_bad in points:
        ink = theme.bad if is_bad else theme.good
        symbol = "s" if is_check else "o"
        widget.plot([x], [y], symbol=symbol, symbolSize=13, symbolPen=ink, symbolBrush=None)
        if gaze:
            line = {"pen": ink, "symbolSize": [0, 6], "symbolPen": None, "symbolBrush": ink}
            widget.plot([x, gaze[0]], [y, gaze[1]], symbol="o", **line)
        if is_check or is_bad:
            text = _("not seen") if error_deg is None else f"{error_deg:.2f}°"
            widget.addItem(text_item(text, x, y, ink, anchor=(0.5, -0.3)))
    widget.setRange(xRange=(0, width), yRange=(0, height), padding=0.04)
