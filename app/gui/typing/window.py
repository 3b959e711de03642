"""Shows a typing session, and takes its mouse, keys and switch."""

from collections import deque
from collections.abc import Iterable

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from ....drivers.source import clock_ms
from ....stimuli.gaze import Sample
from ....stimuli.scene import Action, Control, Page, Scene, Verb
from ...tracking.feeds import Feed, PacedFeed
from ...typing.keeper import Keeper
from ..application import application, every_frame, fit_to_screen, label, run, tint
from ..canvas import Canvas, Tile
from ..chart import Chart
from ..faults import FAULTS
from ..screens import rect
from ..theme import current_theme
from .announcer import Announcer
from .tiles import scene_tiles, trail_tiles, with_problem

_TRAIL_SAMPLES = 24
_IDLE_MS = 100
_LOST_MS = 500
_FAULT_SHOWN_MS = 60_000


class TypingWindow(QWidget):
    closed = Signal()

    def __init__(self, keeper: Keeper, feed: Feed, title: str) -> None:
        super().__init__()
        self.keeper, self.feed = keeper, feed
        self.announcer = Announcer(lambda notice: self.keeper.session.say(notice))
        self.canvas, self.chart = (
            Canvas(),
            Chart("Likeliest words", ("■ if it ends now", "■ if it goes on")),
        )
        self.chart.setParent(self.canvas)
        self.status, self.recording = label(), label()
        self.recording.setWordWrap(False)
        self.source_title = title
        self._strip = QHBoxLayout()
        self._strip.setContentsMargins(12, 4, 8, 0)
        self._strip.addWidget(self.status, 1)
        self._strip.addWidget(self.recording)
        self._strip.addSpacing(12)
        self._strip.setSpacing(6)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._strip)
        column.addWidget(self.canvas, 1)
        self.add_button("Full screen", self.toggle_full_screen)
        self.status.setFixedHeight(2 * self.status.fontMetrics().height() + 2)
        self.setWindowTitle("Yarbus")
        self.setMinimumSize(640, 400)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        fit_to_screen(self, 1600, 940)
        self._trail: deque[Sample] = deque(maxlen=_TRAIL_SAMPLES)
        self._scene: Scene = keeper.session.scene()
        self._focused: Control | None = None
        self._fault = ""
        self.canvas.clicked.connect(self._click)
        FAULTS.shown_by = self._show_fault
        self._drawn_ms = 0.0
        self._timer = every_frame(self, lambda: self.step(only_if_new=True))

    @property
    def problem(self) -> str:
        """The newest of what has gone wrong."""
        return " ".join([*self.keeper.problems, self._fault][-3:]).strip()

    def add_button(self, text: str, action: object) -> None:
        button = QPushButton(text)
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        button.clicked.connect(action)
        self._strip.insertWidget(3, button)

    def toggle_full_screen(self) -> None:
        self.setWindowState(self.windowState() ^ Qt.WindowState.WindowFullScreen)

    def step(self, only_if_new: bool = False) -> None:
        """Take the gaze that has come, then show the result."""
        try:
            is_new = not only_if_new or clock_ms() - self._drawn_ms > _IDLE_MS
            for item in self.feed.poll():
                is_new = True
                self.keeper.session.feed(item)
                if gaze := self.keeper.session.gaze:
                    self._trail.append(gaze)
            if not is_new:
                return
            self._announce()
            self._scene = self.keeper.session.scene()
        except Exception as error:  # lose the word under way, not the person's voice
            FAULTS.report(error)
            self.keeper.restart(self.keeper.session.snapshot())
        self._drawn_ms = clock_ms()
        self._draw()
        self._show_status()

    def press(self, action: Action) -> None:
        self.keeper.session.press(action)
        self.step()

    def event(self, event: QEvent) -> bool:
        # Tab would otherwise never reach `keyPressEvent`.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            self._key(event)
            return True
        return super().event(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.announcer.keep_calling(False)
        FAULTS.shown_by = None
        self.closed.emit()

    def _key(self, event: QKeyEvent) -> None:
        key, keys, scene = event.key(), Qt.Key, self._scene
        words = sorted(
            (c for c in scene.controls if c.action.verb is Verb.PICK), key=lambda c: c.box.x
        )
        if key in (keys.Key_Tab, keys.Key_Right, keys.Key_Backtab, keys.Key_Left):
            self._move_focus(1 if key in (keys.Key_Tab, keys.Key_Right) else -1)
        elif event.isAutoRepeat():
            return  # a held switch acts once
        elif key == keys.Key_F11:
            self.toggle_full_screen()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self.press(Action(Verb.UNDO))
        elif key in (keys.Key_Return, keys.Key_Enter) and self._focused in scene.controls:
            assert self._focused
            self.press(self._focused.action)
        elif key in (keys.Key_Space, keys.Key_Return, keys.Key_Enter):
            spelling = any(control.action.verb is Verb.DONE for control in scene.controls)
            self.press(Action(Verb.DONE if spelling else Verb.END))
        elif key == keys.Key_Backspace:
            self.press(Action(Verb.BACKSPACE if scene.spelling else Verb.DELETE_WORD))
        elif key == keys.Key_Escape:
            self.press(Action(Verb.CANCEL if scene.page is Page.WORDS else Verb.BACK))
        elif 0 <= key - keys.Key_1 < len(words):
            self.press(words[key - keys.Key_1].action)

    def _move_focus(self, by: int) -> None:
        controls = sorted(self._scene.controls, key=lambda c: (round(c.box.y), c.box.x))
        if controls:
            at = next(
                (at + by for at, its in enumerate(controls) if its == self._focused), min(by, 0)
            )
            self._focused = controls[at % len(controls)]

    def _click(self, x: float, y: float) -> None:
        for control in self._scene.controls:
            if control.box.contains(x, y):
                self.press(control.action)
                return

    def _announce(self) -> None:
        for action in self.keeper.keep():
            self.announcer.language = self.keeper.session.settings.language
            self.announcer.act(action, self.keeper.session.editor.draft.text)
        self.announcer.keep_calling(self.keeper.session.calling)

    def _draw(self) -> None:
        session, scene, theme = self.keeper.session, self._scene, current_theme()
        frame, settings = session.frame, session.settings
        self.chart.show_bars(scene.bars)
        tiles = scene_tiles(
            scene, frame, theme, settings.text_size, session.setup.view.screen.px_per_deg
        )
        if self._focused in scene.controls and self._focused:
            tiles += (Tile(self._focused.box.grown(-at), edge=theme.second) for at in (1, 2, 3))
        if settings.show_trail and session.gaze and not scene.target:
            tiles += trail_tiles(list(self._trail), frame.viewport, theme)
        if self.problem and not scene.target:
            tiles = with_problem(tiles, self.problem, frame, theme)
        self.canvas.show_tiles(tiles, frame.viewport, theme.background)
        to_widget = self.canvas.to_widget
        self.chart.setVisible(frame.has_chart and scene.keyboard is not None)
        self.chart.setGeometry(to_widget.mapRect(rect(frame.chart)).toRect())

    def _show_status(self) -> None:
        status, signal, theme = self.feed.status, self.keeper.session.signal, current_theme()
        rate = f", {status.rate_hz:.0f} Hz" if status.rate_hz else ""
        if status.state == "trouble":
            text, ink = status.message, theme.bad
        elif status.state == "connecting":
            text, ink = f"{self.source_title}: connecting…", theme.muted
        elif signal.frozen:
            text, ink = (
                "The tracker sends the same reading over and over. Check its program.",
                theme.bad,
            )
        elif signal.lost_ms > _LOST_MS:
            text, ink = f"{self.source_title}{rate}: eye not seen", theme.warning
        else:
            text, ink = f"{self.source_title}{rate}", theme.good
        tint(self.status, f"●  {text}", ink)
        on = self.keeper.is_recording
        tint(
            self.recording,
            "●  Recording" if on else "○  Not recording",
            theme.bad if on else theme.muted,
        )

    def _show_fault(self, message: str) -> None:
        self._fault = message
        QTimer.singleShot(_FAULT_SHOWN_MS, self, lambda: setattr(self, "_fault", ""))


def demo_window(keeper: Keeper, gaze: Iterable[Sample], speed: float, stay: bool) -> TypingWindow:
    feed = PacedFeed(gaze, speed)
    window = TypingWindow(keeper, feed, "Simulated typist")
    watch = QTimer(window, interval=1500)
    watch.timeout.connect(lambda: feed.finished and not stay and window.close())
    watch.start()
    return window


def run_demo(keeper: Keeper, gaze: Iterable[Sample], speed: float, stay: bool) -> None:
    application()
    run(demo_window(keeper, gaze, speed, stay))
