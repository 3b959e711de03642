"""For a therapist: rate, errors and accuracy, day by day. It shows nothing that was written."""

from collections.abc import Callable
from datetime import date, datetime
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from ...formats.profile import Profile
from ...formats.progress import PROGRESS, Progress, Tally
from ...locale import N_, _
from ..application import FRAME_MS, label
from ..plotting import plot
from ..theme import current_theme

_DAY_S = 86_400
MEASURES: dict[str, Callable[[Tally], tuple[float, float]]] = {
    N_("Words a minute"): lambda day: (day.characters / 5, day.typing_ms / 60_000),
    N_("Corrections in 100 words"): lambda day: (100 * day.corrections, day.words),
    N_("First guess taken (%)"): lambda day: (100 * day.first_guess, day.traced),
    N_("Aim is off by (°)"): lambda day: (day.aim_deg, day.traced),
}
"""Each is a ratio."""


class ProgressPage(QWidget):
    """The tab of Settings that plots each of `MEASURES` by day."""

    def __init__(self, profile: Profile) -> None:
        super().__init__()
        self._profile, self.summary = profile, label()
        self.plots: dict[str, Any] = {}
        self._grid = QGridLayout(self)
        self._grid.addWidget(self.summary, 0, 0, 1, 2)

    def showEvent(self, event: QShowEvent) -> None:
        self._build()

    def _build(self) -> None:
        """A plot at each turn of the event loop, since all at once would hold up a call."""
        at = len(self.plots)
        if at == len(MEASURES):
            self._draw()
            return
        title = list(MEASURES)[at]
        widget = self.plots[title] = plot()
        widget.setTitle(_(title), color=current_theme().text)
        self._grid.addWidget(widget, 1 + at // 2, at % 2)
        QTimer.singleShot(FRAME_MS, self, self._build)

    def _draw(self) -> None:
        days = dict(sorted((self._profile.load(PROGRESS) or Progress()).days.items()))
        words = sum(day.words for day in days.values())
        summary = _("Days of use: {days}. Words: {words}. No text is kept for this page.")
        self.summary.setText(summary.format(days=len(days), words=words))
        ink, times = current_theme().accent, {day: _seconds(day) for day in days}
        for title, measure in MEASURES.items():
            ratios = {times[day]: measure(tally) for day, tally in days.items()}
            points = {at: top / bottom for at, (top, bottom) in ratios.items() if bottom > 0}
            widget, today = self.plots[title], _seconds(date.today().isoformat())
            widget.clear()
            widget.plot(
                list(points),
                list(points.values()),
                pen=pg.mkPen(ink, width=2),
                symbol="o",
                symbolBrush=ink,
            )
            first = min([*points, today - 6 * _DAY_S])
            ticks = [first + share * (today - first) for share in (0, 0.5, 1)]
            widget.getAxis("bottom").setTicks([[(at, str(date.fromtimestamp(at))) for at in ticks]])
            widget.setXRange(first, today, padding=0.17)
            widget.setYRange(0, 1.15 * max([*points.values(), 1]))


def _seconds(day: str) -> float:
    return datetime.fromisoformat(day).timestamp()
