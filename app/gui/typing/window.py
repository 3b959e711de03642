"""Shows a typing session, and takes its mouse, keys and switch."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QRegion
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from ....stimuli.screen import Box
from ....stimuli.view import Action, TypingView
from ...formats.recording.records import Pressed
from ...locale import N_, _
from ...typing.effects import Failed
from ...typing.live import Frame, LiveSession
from ..application import button, every_frame, fit_to_screen, label, tint
from ..canvas import Canvas, Tile
from ..chart import Chart
from ..faults import FAULTS
from ..output.outputs import Outputs
from ..screens import monitor_of, rect
from ..theme import current_theme
from .keys import Keys
from .switch import SwitchKeys
from .tiles import hint_box, trail_tiles, view_tiles

_LOST_MS = 500
_LEAST_SHARE = 0.0051
"""Any less would read 0%."""
_FAULT_SHOWN_MS = 60_000


class TypingWindow(QWidget):
    """The window that paints a `LiveSession` and carries out its outputs."""

    closed = Signal()

    def __init__(self, live: LiveSession, title: str) -> None:
        super().__init__()
        self.live, self.source_title = live, title
        self.frame: Frame = live.frame
        self.outputs = Outputs(live.post)
        self.canvas, self.chart = Canvas(), Chart(*_chart_texts(), least=_LEAST_SHARE)
        self._buttons: dict[str, QPushButton] = {}
        self.chart.setParent(self.canvas)
        self.status, self.recording = label(), label()
        self.recording.setWordWrap(False)
        self.strip = QHBoxLayout()
        self.strip.setContentsMargins(12, 4, 8, 0)
        self.strip.addWidget(self.status, 1)
        self.strip.addWidget(self.recording)
        self.strip.addSpacing(12)
        self.strip.setSpacing(6)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self.strip)
        column.addWidget(self.canvas, 1)
        self.add_button(N_("Full screen"), self.toggle_full_screen)
        self.status.setFixedHeight(2 * self.status.fontMetrics().height() + 2)
        self.setWindowTitle("Yarbus")
        self.setMinimumSize(640, 400)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        fit_to_screen(self, 1600, 940)
        self._keys, self._fault, self._is_drawn = Keys(), "", False
        self.switch = SwitchKeys(live, self)
        self.canvas.clicked.connect(self._click)
        FAULTS.shown_by = self._show_fault
        self.outputs.watch_for_calls(lambda: live.frame.view.calling)
        self._timer = every_frame(self, self.step)

    @property
    def problem(self) -> str:
        """The most pressing of what has gone wrong."""
        return " ".join([self._fault, *self.live.runner.archive.problems[-2:]]).strip()

    def add_button(self, text: str, action: Callable[[], object]) -> None:
        widget = self._buttons[text] = button(_(text), action)
        widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        widget.setProperty("quiet", True)
        self.strip.insertWidget(3, widget)

    def retranslate(self) -> None:
        self.chart.set_texts(*_chart_texts())
        for text, widget in self._buttons.items():
            widget.setText(_(text))

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def step(self) -> None:
        """Show the newest frame, and do what the session has asked."""
        # Read first, so that a click is never made before the frame that uncovers its place.
        effects = [self.live.outputs.popleft() for _count in range(len(self.live.outputs))]
        before, self.frame = self.frame, self.live.frame
        self.outputs.speech.use(self.frame.settings)
        for effect in effects:
            if isinstance(effect, Failed):
                FAULTS.report(effect.error)
            else:
                self.outputs.carry_out(effect, monitor_of(self))
        if self.frame is not before or not self._is_drawn:
            self._is_drawn = True
            self.follow(before)
            self._draw()
            self._show_status()

    def follow(self, before: Frame) -> None:
        """The frame has changed."""
        view = self.frame.view
        if view.is_urgent and (self.isMinimized() or not before.view.is_urgent):
            self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
            self.raise_()
        if view.zoom != before.view.zoom:
            self._enlarge(view.zoom)
        if view.is_overlay:
            self._cover_only(view)
        elif before.view.is_overlay:
            self.clearMask()
            self.canvas.update()  # what was masked has not been painted meanwhile

    def press(self, action: Action) -> None:
        self.live.post(Pressed(self.live.feed.now_ms(), action))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and self.switch.takes(event):
            return True
        # Tab would otherwise never reach `keyPressEvent`.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self._key(event)
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.live.close()
        self.outputs.close()
        FAULTS.shown_by = None
        self.closed.emit()

    def _key(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_F11 and not event.isAutoRepeat():
            self.toggle_full_screen()
        elif isinstance(meant := self._keys.read(event, self.live.frame.view), Action):
            self.press(meant)
        elif meant:
            self.live.post(meant)

    def _click(self, x: float, y: float) -> None:
        self.setFocus()
        self.switch.forget_carer()
        for control in self.frame.view.controls:
            if control.box.contains(x, y) and control.style != "area":
                self.press(control.when_pressed)
                return

    def _enlarge(self, zoom: tuple[Box, Box] | None) -> None:
        """The screen is copied while the other program still shows through."""
        self.canvas.picture = None
        if zoom:
            part = rect(zoom[0]).toRect()
            pixmap = monitor_of(self).grabWindow(0, part.x(), part.y(), part.width(), part.height())
            self.canvas.picture = (pixmap, zoom[1])
        self.canvas.update()

    def _cover_only(self, view: TypingView) -> None:
        region, to_widget = QRegion(), self.canvas.to_widget
        for box in (hint_box(view), *(c.box for c in view.controls if c.style != "area")):
            region += to_widget.mapRect(rect(box)).toAlignedRect().translated(self.canvas.pos())
        if region != self.mask():
            self.setMask(region)
            self.canvas.update()

    def _draw(self) -> None:
        view, settings, theme = self.frame.view, self.frame.settings, current_theme()
        regions = view.regions
        self.chart.show_bars(view.bars)
        tiles = view_tiles(view, settings, theme, self.problem)
        if focused := self._keys.focused(view):
            tiles += (Tile(focused.box.grown(-at), edge=theme.second) for at in (1, 2, 3))
        if settings.show_trail and not view.target:
            tiles += trail_tiles(self.frame.trail, regions.viewport, theme)
        self.canvas.show_tiles(tiles, regions.viewport, theme.background)
        self.chart.setVisible(bool(regions.chart and view.keyboard))
        if regions.chart:
            inside = rect(regions.chart.grown(-6))  # clear of its card's round corners
            self.chart.setGeometry(self.canvas.to_widget.mapRect(inside).toRect())

    def _show_status(self) -> None:
        status, frame, theme = self.live.feed.status, self.frame, current_theme()
        title = _(self.source_title)
        source = title + (f", {status.rate_hz:.0f} Hz" if status.rate_hz else "")
        message = status.message and _(status.message)
        if status.state == "trouble":
            text, ink = message, theme.bad
        elif status.state == "connecting":
            text, ink = f"{title}: " + _("connecting…"), theme.muted
        elif frame.is_frozen:
            text = _("The tracker sends the same reading over and over. Check its program.")
            ink = theme.bad
        elif frame.lost_ms > _LOST_MS:
            text, ink = f"{source}: " + _("eye not seen"), theme.warning
        elif message:
            text, ink = f"{source}: {message}", theme.warning
        else:
            text, ink = source, theme.good
        if frame.is_deaf:
            text, ink = _("The switch cannot reach Yarbus. Click on this window."), theme.bad
        if (share := self.live.runner.predictor.download) is not None:
            bar = "█" * round(10 * share) + "░" * (10 - round(10 * share))
            text += "    " + _("Downloading the language model") + f" {bar} {share:.0%}"
        if self.outputs.sound_problem and status.state != "trouble":  # there is room for one
            text, ink = f"{text}    {self.outputs.sound_problem}", theme.bad
        tint(self.status, f"●  {text}", ink)
        if self.live.runner.archive.is_recording:
            tint(self.recording, "●  " + _("Recording"), theme.bad)
        else:
            tint(self.recording, "○  " + _("Not recording"), theme.muted)

    def _show_fault(self, message: str) -> None:
        self._fault = message
        QTimer.singleShot(_FAULT_SHOWN_MS, self, lambda: setattr(self, "_fault", ""))


def _chart_texts() -> tuple[str, tuple[str, str]]:
    return _("Likeliest words"), ("■ " + _("if it ends now"), "■ " + _("if it goes on"))
