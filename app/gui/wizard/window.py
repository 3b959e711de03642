"""The calibration wizard's window: the screen, the tracker, then calibration and validation."""

import functools
import itertools
import random
from collections.abc import Callable, Iterator

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QShortcut
from PySide6.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from ....drivers.simulated.eye import Eye
from ....drivers.simulated.tracker import STEADY, follow_dot, in_raw_units
from ....models.gaze.calibration import Calibration
from ....models.language.script import script_for
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample
from ....stimuli.keyboard import make_keyboard
from ....stimuli.layouts import LAYOUTS
from ....stimuli.regions import Regions
from ...formats.profile import Profile
from ...formats.settings import NATIVE, SETTINGS, Settings
from ...formats.tracker import ADAPTATION, CALIBRATION, SCREEN
from ...locale import N_, _, use_language
from ...tracking.calibrating import POINT_COUNTS, CalibrationRun, Result
from ...tracking.feeds import Feed, LiveFeed, NoFeed, PacedFeed, preview_of, teach
from ...tracking.lessons import EndTrial
from ...tracking.sources import SOURCE, SourceChoice
from ..application import application, button, every_frame, fit_to_screen, label, row, run, tint
from ..canvas import Canvas, target_tiles
from ..language import language_of
from ..plotting import screen_plot
from ..screens import Pointer, cover
from ..theme import current_theme
from .forms import ScreenForm, SourceForm
from .plots import SignalPlot, draw_errors
from .preview import CameraPreview

_STEPS = (
    (N_("Step 1 of 3: the screen"), N_("A tape measure is close enough.")),
    (
        N_("Step 2 of 3: the tracker"),
        N_("When the two lines move with their eyes, choose Calibrate. They then follow a dot."),
    ),
    (
        N_("Step 3 of 3: the result"),
        N_("Squares were not used in the fit, so they show the true error. Red points are bad."),
    ),
)
_SCREEN, _TRACKER, _RESULT = range(3)
_CAMERA_ADVICE = N_(
    "Put the camera by the screen, facing them. When both eyes are outlined, choose Calibrate. "
    "They then follow a dot, with the head at rest. No picture is stored or sent."
)

OpenTyping = Callable[[Profile, SourceChoice], QWidget]
"""Opens the window in which to type with a tracker that has just been set up."""


class Wizard(QWidget):
    """The window that leads from a plugged-in tracker to a validated calibration."""

    closed = Signal()
    opening = Signal(object)
    """Just before it opens this choice of source."""
    saw = Signal(object)

    def __init__(
        self,
        profile: Profile,
        choice: SourceChoice,
        points: int = 9,
        open_typing: OpenTyping | None = None,
    ) -> None:
        super().__init__()
        self.profile = profile
        use_language(language_of(profile))
        self.run: CalibrationRun | None = None
        self.feed: Feed = NoFeed("")
        self.typing: QWidget | None = None
        self._open_typing = open_typing
        self.screen_form, self.source_form = ScreenForm(profile.load(SCREEN)), SourceForm(choice)
        self._pointer = Pointer(self.screen_form.monitor, self)
        self.signal, self.errors, self.dots = SignalPlot(), screen_plot(), Canvas()
        self.preview = CameraPreview()
        self.dots.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint)
        self.dots.setCursor(Qt.CursorShape.BlankCursor)
        QShortcut(Qt.Key.Key_Escape, self.dots, self.dots.close)
        self._title, self._advice = label(size=1.6, bold=True), label()
        self.status, self.verdict, self.figures = label(), label(size=1.15, bold=True), label()
        self.points = QComboBox()
        self.points.addItems([_("{count} points").format(count=count) for count in POINT_COUNTS])
        self.points.setCurrentIndex(POINT_COUNTS.index(points))
        self.back = button(_("Back"), lambda: self._show_step(self.pages.currentIndex() - 1))
        self.skip = button(_("Use without calibrating"), lambda: self._finish(None))
        self.recentre = button(_("Re-centre only"), lambda: self._calibrate(self._saved()))
        self.redo = button(_("Redo the bad points"), self._redo)
        self.next = button(_("Next"), self._advance, primary=True)
        self.pages = QStackedWidget()
        self._lay_out()
        self._reopening = QTimer(self, singleShot=True, interval=500)
        self._reopening.timeout.connect(self._open_source)
        self.source_form.changed.connect(self._reopening.start)
        self._timers = [
            every_frame(self, self.step),
            every_frame(self, self._show_signal),
            self._reopening,
        ]
        self._timers[1].setInterval(100)
        self._show_step(_SCREEN)

    def step(self) -> None:
        running = self.run if self.dots.isVisible() else None
        if self.property("covers_screen") and not (running or (self.run and self.run.result)):
            teach(self.feed, EndTrial(keep=False))  # the dots were closed part of the way through
        self.setProperty("covers_screen", running is not None)
        for item in self.feed.poll():
            self.saw.emit(item)
            if isinstance(item, Sample):
                self.signal.recent.append(item)
            if running:
                running.feed(item)
        self.preview.show_preview(
            preview_of(self.feed) if self.preview.isVisible() and not running else None
        )
        if running and running.target:
            screen = self.screen_form.measured
            self.dots.show_tiles(
                target_tiles(running.target, screen.px_per_deg, "#ffffff", "#000000"),
                screen.box,
                "#5a5f66",
            )
        elif running and running.result:
            self.dots.close()
            self._show_result(running.result)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter presses the button that has the focus, or else Next."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif not (event.isAutoRepeat() or self.dots.isVisible()):
            if self._reopening.isActive() and self.pages.currentIndex() == _TRACKER:
                self._open_source()  # it ends the typing of an option
            else:
                focused = self.focusWidget()
                (focused if isinstance(focused, QPushButton) else self.next).click()

    def closeEvent(self, event: QCloseEvent) -> None:
        for timer in self._timers:
            timer.stop()
        self.dots.close()
        self.setProperty("covers_screen", False)
        self.feed.close()
        self.closed.emit()

    def _lay_out(self) -> None:
        tracker, result = QWidget(), QWidget()
        sides, column = QHBoxLayout(), QVBoxLayout(tracker)
        sides.addWidget(self.source_form, 1)
        sides.addWidget(self.signal.widget, 1)
        sides.addWidget(self.preview, 2)
        column.addLayout(sides, 1)
        column.addWidget(self.status)
        column = QVBoxLayout(result)
        for widget in (self.verdict, self.figures, self.errors):
            column.addWidget(widget)
        for page in (self.screen_form, tracker, result):
            self.pages.addWidget(page)
        column = QVBoxLayout(self)
        column.setContentsMargins(24, 20, 24, 20)
        for widget in (self._title, self._advice):
            column.addWidget(widget)
        column.addWidget(self.pages, 1)
        column.addLayout(
            row(self.back, None, self.skip, self.recentre, self.points, self.redo, self.next)
        )
        self.setWindowTitle(_("Set up tracker") + f" – {self.profile.name}")
        fit_to_screen(self, 1000, 640)

    def _show_step(self, step: int) -> None:
        self.pages.setCurrentIndex(step)
        self._title.setText(_(_STEPS[step][0]))
        self._advice.setText(_(_STEPS[step][1]))
        self.next.setText(
            (_("Next"), _("Calibrate"), _("Save and type") if self._open_typing else _("Save"))[
                step
            ]
        )
        self.next.setEnabled(True)
        self.back.setVisible(step != _SCREEN)
        self.redo.setVisible(step == _RESULT)
        for widget in (self.points, self.skip, self.recentre):
            widget.setVisible(step == _TRACKER)
        self.pages.setFocus()  # or it would pass from a disabled Next to Back, and Enter with it
        if step == _TRACKER:
            self._open_source()

    def _advance(self) -> None:
        step = self.pages.currentIndex()
        if step == _SCREEN:
            self._show_step(_TRACKER)
        elif step == _TRACKER:
            self._calibrate(None)
        elif self.run and self.run.result:
            self._finish(self.run.result.calibration)

    def _open_source(self) -> None:
        self._reopening.stop()
        self.feed.close()
        self.signal.recent.clear()
        self._pointer.monitor, choice = self.screen_form.monitor, self.source_form.choice
        self.opening.emit(choice)
        try:
            simulated = choice.is_simulated
            self.feed = (
                PacedFeed(self._simulate(), units="raw")
                if simulated
                else LiveFeed(choice.open(self._pointer.position, self.profile))
            )
        except (YarbusError, OSError) as error:
            self.feed = NoFeed(str(error).replace(" with --port", ""))
        is_camera = choice.has_features
        self.preview.setVisible(is_camera)
        self.signal.widget.setVisible(not is_camera)
        self._advice.setText(_(_CAMERA_ADVICE if is_camera else _STEPS[_TRACKER][1]))
        self.skip.setVisible(self.feed.units != "raw" and not is_camera)
        self.recentre.setVisible(self._saved() is not None)
        self._show_signal()

    def _simulate(self) -> Iterator[Sample]:
        screen = self.screen_form.measured
        eye = Eye(STEADY, screen.px_per_deg, random.Random(0))

        def dot() -> tuple[float, ...]:
            target = self.run.target if self.run and self.dots.isVisible() else None
            return target or screen.box.cell(eye.t_ms // 700 % 3, eye.t_ms // 1100 % 2, 3, 2)

        return map(in_raw_units, follow_dot(eye, dot), itertools.repeat(screen))

    def _show_signal(self) -> None:
        if self.pages.currentIndex() != _TRACKER or self.dots.isVisible():
            return
        self.signal.redraw(self.feed.now_ms())
        status, theme, loss = self.feed.status, current_theme(), self.signal.loss
        if status.state == "streaming":
            rate = _("Samples arrive at {rate} Hz.") if status.rate_hz else _("Samples arrive.")
            text = f"{rate} " + _("The eye is lost in {share} of them.")
            text = text.format(rate=round(status.rate_hz or 0), share=f"{loss:.0%}")
            is_good = loss < 0.25 and not status.message
            tint(
                self.status,
                " ".join([_(status.message), text]).strip(),
                theme.good if is_good else theme.warning,
            )
        else:
            tint(
                self.status,
                _(status.message) or _("Connecting…"),
                theme.bad if status.state == "trouble" else theme.muted,
            )
        for widget in (self.next, self.recentre):
            widget.setEnabled(status.state == "streaming")

    def _saved(self) -> Calibration | None:
        choice = self.source_form.choice
        if choice.has_features and self.feed.units == "raw":  # the camera has no map
            return None
        saved = self.profile.load(CALIBRATION, choice.name)
        return None if saved is None or saved.is_stale_for(self.screen_form.measured) else saved

    def _calibrate(self, base: Calibration | None) -> None:
        screen = self.screen_form.measured
        settings = self.profile.load(SETTINGS) or Settings(NATIVE, language_of(self.profile))
        regions = Regions(screen.box, screen.px_per_deg, keyboard_size=settings.keyboard_size)
        script = script_for(settings.language)
        layout = settings.layout if settings.layout in LAYOUTS else script.layout
        key_px = make_keyboard(layout, regions.keyboard, alphabet=script.alphabet).pitch_px
        points = POINT_COUNTS[self.points.currentIndex()]
        choice = self.source_form.choice
        to_camera = functools.partial(teach, self.feed) if choice.has_features else None
        self.run = CalibrationRun(screen, choice.name, screen.box, points, key_px, base, to_camera)
        cover(self.dots, self.screen_form.monitor)

    def _redo(self) -> None:
        if self.run:
            self.run.redo_bad_points()
            cover(self.dots, self.screen_form.monitor)

    def _show_result(self, result: Result) -> None:
        self._show_step(_RESULT)
        theme, fit = current_theme(), result.calibration
        tint(
            self.verdict,
            result.message,
            {"good": theme.good, "fair": theme.warning}.get(result.verdict, theme.bad),
        )
        self.figures.clear()
        is_camera = self.source_form.choice.has_features
        if not result.points:
            self._advice.clear()
        if fit and result.points:
            order = _("affine") if len(fit.to_x) == 3 else _("second order")
            order = _("eyes and head") if is_camera else order
            figures = (
                _("Accuracy {degrees}°").format(degrees=f"{fit.accuracy_deg:.2f}"),
                _("Precision {degrees}° RMS").format(degrees=f"{fit.precision_deg:.2f}"),
                _("Data loss {share}").format(share=f"{fit.loss:.0%}"),
                _("Fit: {kind}").format(kind=order),
            )
            self.figures.setText("     ".join(figures))
        draw_errors(self.errors, result.points, self.screen_form.measured)
        self.redo.setText(
            _("Redo the bad points")
            if any(p.is_bad for p in result.points) and not is_camera
            else _("Do it again")
        )
        # A poor one is better than none at all, but never replaces one that works.
        may_replace = self.run is not None and self.run.may_replace
        self.next.setEnabled(may_replace or (fit is not None and self._saved() is None))
        if not self.next.isEnabled():  # a keyboard behind this window needs its old map, for Call
            teach(self.feed, EndTrial(keep=False))

    def _finish(self, calibration: Calibration | None) -> None:
        profile, choice, screen = self.profile, self.source_form.choice, self.screen_form.measured
        calibration = calibration or Calibration.for_units(self.feed.units, choice.name, screen)
        saved = (
            calibration
            and profile.save(CALIBRATION, calibration, choice.name)
            and profile.save(SCREEN, screen)
        )
        if not saved:
            for widget in (self.verdict, self._advice):
                tint(widget, " ".join(profile.problems), current_theme().bad)
            return
        if learned := profile.load(ADAPTATION, choice.name):
            profile.save(ADAPTATION, learned.recalibrated(), choice.name)
        profile.remember()
        teach(self.feed, EndTrial(keep=True))
        self.feed.close()
        if not choice.is_simulated:
            profile.save(SOURCE, choice.to_remember())
            if self._open_typing:
                self.typing = self._open_typing(profile, choice)
        self.close()


def run_wizard(
    profile: Profile, choice: SourceChoice, points: int, open_typing: OpenTyping
) -> None:
    application()
    run(Wizard(profile, choice, points, open_typing))
