"""Plays a recording, a trial folder or a gaze file, and lists past sessions."""

from collections.abc import Collection, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QMouseEvent, QShortcut
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QSlider,
    QStyle,
    QVBoxLayout,
    QWidget,
)

from ....drivers.source import clock_ms
from ....models.gaze.fixations import IvtSettings
from ....models.words.model import Model
from ....stimuli.errors import YarbusError
from ...analysis.gaze import GazeFileOptions
from ...analysis.player.playback import Analysis, Playback
from ...analysis.player.stretches import TaskChoices
from ...analysis.tasks.colours import STATE_INKS
from ...analysis.words.recorded import DecodingChoices
from ...formats.profile import Profile, profile_names
from ...formats.recording import is_recording
from ..application import (
    application,
    ask_for_file,
    button,
    every_frame,
    fit_to_screen,
    label,
    row,
    run,
    tint,
)
from ..theme import current_theme
from .choices import ChoicesForm
from .views import WORD_INKS, ScanPath, Traces

_SPEEDS = (0.25, 0.5, 1, 2, 4, 8)
_LONGEST_SLIDER_MS = 2**31 - 1


class _SeekBar(QSlider):
    """A slider that jumps to a click. Qt's own would move by a few milliseconds."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            x = round(event.position().x())
            self.setValue(QStyle.sliderValueFromPosition(0, self.maximum(), x, self.width()))


class Player(QWidget):
    """The window that plays recorded gaze, with its fixations and its posterior."""

    def __init__(
        self, choices: DecodingChoices | None = None, tasks: TaskChoices | None = None
    ) -> None:
        super().__init__()
        self.playback: Playback | None = None
        self.analysis: Analysis | None = None
        self.t_ms, self.index, self._step = 0.0, -1, "Word"
        self._ticked_ms = clock_ms()
        self.scan_path, self.traces, self.form = (
            ScanPath(),
            Traces(),
            ChoicesForm(choices or DecodingChoices(), tasks or TaskChoices()),
        )
        self.heading, self.text, self.message = label(size=1.3, bold=True), label(), label()
        self.original, self.again, self.clock = label(), label(), label()
        self.original_title, self.again_title = label("At the time", bold=True), label(bold=True)
        self.clock.setWordWrap(False)
        self.sessions, self.heat, self.speed = (
            QListWidget(),
            QCheckBox("Heat map of the whole file"),
            QComboBox(),
        )
        self.slider = _SeekBar(Qt.Orientation.Horizontal)
        self.play = button("Play", self.toggle, primary=True)
        self.back = button("", lambda: self.step_word(-1))
        self.onward = button("", lambda: self.step_word(1))
        self.key = {state: label() for state in WORD_INKS | STATE_INKS}
        self.speed.addItems([f"{speed}×" for speed in _SPEEDS])
        self.speed.setCurrentIndex(_SPEEDS.index(1))
        past = [(path, name) for name in profile_names() for path in Profile(name).recordings()]
        past.sort(key=lambda pair: pair[0].name, reverse=True)
        self.sessions.addItems(
            [
                f"{path.stem[:10]} {path.stem[11:16].replace('-', ':')}  {name}"
                for path, name in past
            ]
        )
        self.sessions.currentRowChanged.connect(lambda at: self.open(past[at][0]))
        self.slider.valueChanged.connect(self.seek)
        self.heat.toggled.connect(self._redo)
        self.form.changed.connect(self._redo)
        self.form.failed.connect(self._complain)
        for key, action in {
            "Space": self.toggle,
            "Left": lambda: self.step_fixation(-1),
            "Right": lambda: self.step_fixation(1),
            "PgUp": lambda: self.step_word(-1),
            "PgDown": lambda: self.step_word(1),
        }.items():
            QShortcut(key, self, action)
        self._timer = every_frame(self, self._tick)
        self._timer.setInterval(30)
        self._timer.stop()
        self._lay_out()
        self._name_things(has_pictures=False)
        self.heading.setText("Open a file, or choose a past session")

    def open(self, path: Path) -> None:
        try:
            self.show_playback(Playback(path, GazeFileOptions()), path.name)
        except (YarbusError, OSError) as error:
            self._complain(str(error))

    def show_playback(self, playback: Playback, name: str) -> None:
        self.playback, self.index = playback, -1
        self.setWindowTitle(f"Yarbus – {name}")
        has_pictures = any(stretch.scene for stretch in playback.stretches)
        self._step = (
            "Trial"
            if any(stretch.scene or stretch.items for stretch in playback.stretches)
            else "Word"
        )
        self._name_things(has_pictures)
        self.slider.setRange(0, min(int(playback.duration_ms) + 1, _LONGEST_SLIDER_MS))
        first = next((at for at, stretch in enumerate(playback.stretches) if stretch.title), 0)
        self.seek(playback.span_ms(first)[1])

    def seek(self, t_ms: float) -> None:
        if self.playback is None:
            return
        self.t_ms = min(max(t_ms, 0), self.playback.duration_ms)
        if (index := self.playback.index_at(self.t_ms)) != self.index:
            self.index = index
            self._redo()
        self.slider.blockSignals(True)
        self.slider.setValue(min(round(self.t_ms), _LONGEST_SLIDER_MS))
        self.slider.blockSignals(False)
        self.clock.setText(f"{_minutes(self.t_ms)} of {_minutes(self.playback.duration_ms)}")
        self.scan_path.seek(self.t_ms)
        self.traces.seek(self.t_ms)
        self._show_ranking()

    def toggle(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
        elif self.playback:
            self.seek(0 if self.t_ms >= self.playback.duration_ms else self.t_ms)
            self._ticked_ms = clock_ms()
            self._timer.start()
        self.play.setText("Pause" if self._timer.isActive() else "Play")

    def step_fixation(self, by: int) -> None:
        while self.playback and self.analysis:
            ends = [f.end_ms for f in self.analysis.fixations if (f.end_ms - self.t_ms) * by > 0]
            if ends or not 0 <= self.index + by < len(self.playback.stretches):
                self.seek((min if by > 0 else max)(ends, default=self.t_ms))
                return
            self.seek(self.playback.span_ms(self.index + by)[by < 0])
            if self.analysis and any(f.end_ms == self.t_ms for f in self.analysis.fixations):
                return

    def step_word(self, by: int) -> None:
        if self.playback:
            stretches = self.playback.stretches
            ahead = range(self.index + by, len(stretches) if by > 0 else -1, by)
            index = next(
                (at for at in ahead if stretches[at].title), ahead[0] if ahead else self.index
            )
            self.seek(self.playback.span_ms(index)[1])

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()

    def _tick(self) -> None:
        elapsed_ms, self._ticked_ms = min(clock_ms() - self._ticked_ms, 200), clock_ms()
        self.seek(self.t_ms + elapsed_ms * _SPEEDS[self.speed.currentIndex()])
        if self.playback and self.t_ms >= self.playback.duration_ms:
            self.toggle()

    def _redo(self) -> None:
        if self.playback is None:
            return
        stretch = self.playback.stretches[self.index]
        self.message.clear()
        try:
            self.analysis = analysis = self.playback.analyse(
                self.index, self.form.choices, self.form.tasks
            )
        except YarbusError as error:
            self.analysis = None
            self._complain(str(error))
            return
        self.scan_path.show(
            stretch, analysis, self.playback.all_gaze() if self.heat.isChecked() else None
        )
        self.traces.show(analysis)
        if stretch.scene:
            self._show_key({state for _, state in analysis.attention})
        self.heading.setText(
            ": ".join(filter(None, (stretch.title, stretch.word)))
            or f"No {self._step.lower()} is under way"
        )
        self.text.setText(stretch.text[-70:] and f"Text so far: {stretch.text[-70:]}")
        self.original.setText(_ranking(stretch.original) or "none")
        for widget in (self.original_title, self.original):  # a study folder has no answers
            widget.setVisible(not stretch.fixations)
        self.seek(self.t_ms)

    def _show_ranking(self) -> None:
        """A word's is that of its whole trace. A task's follows the playhead, as it may change."""
        if self.playback is None or (analysis := self.analysis) is None:
            return
        count = len(analysis.fixations)
        if self.playback.stretches[self.index].scene:
            count = sum(fixation.end_ms <= self.t_ms for fixation in analysis.fixations)
        history = analysis.history.items() if count else ()
        self.again.setText(_ranking((name, its[:count][-1]) for name, its in history) or "none")

    def _name_things(self, has_pictures: bool) -> None:
        self.back.setText(f"« {self._step}")
        self.onward.setText(f"{self._step} »")
        self.again_title.setText("So far" if has_pictures else "Now")
        self.form.changing.setVisible(has_pictures)
        self._show_key(() if has_pictures else WORD_INKS)

    def _show_key(self, states: Collection[str]) -> None:
        for state, key in self.key.items():
            tint(key, f"● {state}", (WORD_INKS | STATE_INKS)[state])
            key.setVisible(state in states)

    def _complain(self, message: str) -> None:
        tint(self.message, message, current_theme().bad)
        self.message.setText(message)

    def _lay_out(self) -> None:
        side, results, legend = QVBoxLayout(), QGridLayout(), QHBoxLayout()
        opening = (
            button("Open file…", lambda: ask_for_file(self, self.open)),
            button("Folder…", lambda: ask_for_file(self, self.open, folder=True)),
        )
        side.addLayout(row(*opening))
        side.addWidget(label("Past sessions", bold=True))
        side.addWidget(self.sessions, 1)
        side.addWidget(label("Decode again with", bold=True))
        side.addWidget(self.form)
        for column, (title, ranking) in enumerate(
            ((self.original_title, self.original), (self.again_title, self.again))
        ):
            ranking.setAlignment(Qt.AlignmentFlag.AlignTop)
            ranking.setFixedHeight(5 * ranking.fontMetrics().lineSpacing() + 4)
            results.addWidget(title, 0, column)
            results.addWidget(ranking, 1, column)
        side.addLayout(results)
        for key in self.key.values():
            key.setWordWrap(False)
            legend.addWidget(key)
        legend.addStretch()
        legend.addWidget(self.heat)
        plots = QGridLayout()
        plots.addWidget(self.scan_path.widget, 0, 0, len(self.traces.widgets), 1)
        for at, widget in enumerate(self.traces.widgets):
            plots.addWidget(widget, at, 1)
        plots.setColumnStretch(0, 5)
        plots.setColumnStretch(1, 4)
        main = QVBoxLayout()
        main.addLayout(row(self.heading, self.text))
        main.addWidget(self.message)
        main.addLayout(plots, 1)
        main.addLayout(legend)
        main.addWidget(self.slider)
        steps = [
            self.back,
            button("‹ Fixation", lambda: self.step_fixation(-1)),
            self.play,
            button("Fixation ›", lambda: self.step_fixation(1)),
            self.onward,
        ]
        main.addLayout(row(*steps, self.speed, None, self.clock))
        whole = QHBoxLayout(self)
        whole.addLayout(side, 1)
        whole.addLayout(main, 4)
        self.setWindowTitle("Yarbus – player")
        fit_to_screen(self, 1500, 860)


def _ranking(words: Iterable[tuple[str, float]]) -> str:
    return "\n".join(
        f"{word}  {chance:.0%}" for word, chance in sorted(words, key=lambda pair: -pair[1])[:5]
    )


def _minutes(t_ms: float) -> str:
    t_ms = round(t_ms, -2)  # first, or 59.97 s would read 0:60.0
    return f"{t_ms // 60_000:.0f}:{t_ms % 60_000 / 1000:04.1f}"


def run_player(
    path: Path | None,
    missing: GazeFileOptions,
    px_per_deg: float | None,
    layout: str | None,
    seed: int,
    model: Model | None,
    ivt: IvtSettings | None,
    tasks: TaskChoices,
) -> None:
    playback = path and Playback(path, missing, px_per_deg, layout, seed)
    application()
    # A gaze file has already been mapped by the calibration.
    calibration = missing.calibration if path and is_recording(path) else None
    player = Player(DecodingChoices(model, None, ivt, calibration), tasks)
    if path and playback:
        player.show_playback(playback, path.name)
        player.toggle()
    run(player)
