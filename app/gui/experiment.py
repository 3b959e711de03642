"""The participant's screen in an experiment, and the experimenter's view of the posterior."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QGuiApplication, QImageReader, QKeyEvent, QPixmap, QScreen
from PySide6.QtWidgets import QVBoxLayout, QWidget

from ...drivers.simulated.eye import Condition
from ...models.tasks.scene_model import SceneModel
from ...models.words.model import Model
from ...stimuli.display import Item
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import MARK_DEG, Phase, Slide
from ...stimuli.screen import Box, Screen
from ...stimuli.view import Bar
from ..formats.profile import Profile
from ..formats.tracker import SCREEN
from ..studies.design import Design
from ..studies.publishing import Publish
from ..studies.run import ERASE, GO, RECALIBRATE, Apparatus
from ..studies.sitting import Sitting
from ..tracking.camera import MappedCamera
from ..tracking.feeds import Feed, LiveFeed, PacedFeed
from ..tracking.sources import SourceChoice
from .application import application, every_frame, label, run
from .canvas import Canvas, Tile, target_tiles
from .chart import Chart
from .screens import Pointer, cover, describe, find_monitor

_INKS = {"red": "#ff0000", "green": "#00ff00", "blue": "#0000ff"}
_KEYS = {
    Qt.Key.Key_Space: GO,
    Qt.Key.Key_Return: GO,
    Qt.Key.Key_Enter: GO,
    Qt.Key.Key_R: RECALIBRATE,
    Qt.Key.Key_Backspace: ERASE,
}


def upright(path: Path) -> QPixmap:
    """Turned as its EXIF says, which is how the researcher saw it when drawing areas."""
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    return QPixmap.fromImageReader(reader)


def slide_tiles(slide: Slide, screen: Screen) -> Iterator[Tile]:
    deg, box = screen.px_per_deg, screen.box
    yield Tile(box.part(0.1, 0.25, 0.9, 0.75), text=slide.text, ink="#ffffff", size_px=0.9 * deg)
    yield Tile(box.part(0.05, 0.86, 0.95, 0.97), text=slide.hint, ink="#e0e0e0", size_px=0.6 * deg)
    if slide.mark:
        yield Tile(Box(*slide.mark, MARK_DEG * deg, MARK_DEG * deg), "#ffffff", shape="square")
    if slide.target:
        yield from target_tiles(slide.target, deg, "#ffffff", "#000000")
    for item in slide.items:
        yield _item_tile(item, slide.pitch_px, slide.on_keys)


def _item_tile(item: Item, pitch_px: float, on_key: bool) -> Tile:
    cell = Box(item.x, item.y, 0.94 * pitch_px, 0.94 * pitch_px)
    if on_key:
        return Tile(
            cell, "#d8d8d8", "", item.shape.upper(), "#000000", 0.55 * pitch_px, shape="square"
        )
    ink, long, short = _INKS[item.colour], 0.6 * pitch_px, 0.14 * pitch_px
    if item.shape == "a":
        return Tile(cell.grown(0.2 * pitch_px), text="A", ink=ink, size_px=0.8 * pitch_px)
    size = (long, short) if item.shape == "horizontal" else (short, long)
    return Tile(Box(item.x, item.y, *size), ink, shape="square")


class ExperimentWindow(Canvas):
    """Shows a participant the slides of an experiment, and passes on gaze and key presses."""

    def __init__(
        self, sitting: Sitting, feed: Feed, monitor: QScreen, show_posterior: bool | None
    ) -> None:
        super().__init__()
        self.sitting, self.feed = sitting, feed
        self.panel, self.chart, self._progress = QWidget(), Chart("Posterior"), label()
        column = QVBoxLayout(self.panel)
        column.addWidget(self.chart, 1)
        column.addWidget(self._progress)
        self.panel.setWindowTitle("Yarbus – experimenter")
        self.panel.setAutoFillBackground(True)
        self.panel.setAttribute(Qt.WidgetAttribute.WA_ShowWithoutActivating)
        width, height = monitor.size().width() // 5, monitor.size().height() // 2
        others = [screen for screen in QGuiApplication.screens() if screen is not monitor]
        if others:
            self.panel.move(others[0].availableGeometry().topLeft())
        else:
            self.panel.setParent(self)
        self.panel.resize(width, height)
        self.panel.setVisible(bool(others) if show_posterior is None else show_posterior)
        self._unpainted, self._loaded = False, QPixmap()
        self._phase: Phase | None = None
        self._posterior_ms = 0.0
        self.painted.connect(self._note_onset)
        self.setWindowTitle("Yarbus")
        if not SourceChoice(sitting.apparatus.source).is_pointer:
            self.setCursor(Qt.CursorShape.BlankCursor)
        self._timer = every_frame(self, self.step)
        cover(self, monitor)

    def step(self) -> None:
        session, recorder = self.sitting.run, self.sitting.recorder
        for item in self.feed.poll():
            session.feed(item)
        recorder.flush()
        slide = session.slide
        if trouble := recorder.problem or (
            self.feed.status.message if slide.phase is not Phase.STIMULUS else ""
        ):
            slide = replace(slide, hint=trouble)
        if slide.phase is not self._phase:
            self._phase, self._unpainted = slide.phase, True
            self._show_picture(slide)
        screen, background = self.sitting.apparatus.screen, session.paradigm.background
        self.show_tiles(list(slide_tiles(slide, screen)), screen.box, background)
        if self.panel.isVisible() and abs(self.feed.now_ms() - self._posterior_ms) > 50:
            self._posterior_ms = self.feed.now_ms()
            self._progress.setText(f"{session.finished} of {session.total} trials done. {trouble}")
            if slide.phase is Phase.STIMULUS:
                self.chart.show_bars([Bar(name, chance, 0) for name, chance in session.posterior()])
        if isinstance(self.feed, PacedFeed) and self.feed.finished:
            self.close()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        now_ms = self.feed.now_ms()
        key = _KEYS.get(Qt.Key(event.key()), event.text() if event.text().isdecimal() else "")
        if event.key() == Qt.Key.Key_Escape:
            self.close()
        elif event.key() == Qt.Key.Key_P:
            self.panel.setVisible(not self.panel.isVisible())
        elif key and not event.isAutoRepeat() and not self.sitting.recorder.problem:
            self.step()
            self.sitting.run.press(key, now_ms)
            self.step()

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.feed.close()
        self.sitting.recorder.close()
        self.panel.close()

    def _show_picture(self, slide: Slide) -> None:
        """It is loaded while the mark is up, so that loading does not delay its onset."""
        trial = self.sitting.run.trial
        if slide.phase is Phase.MARK and (coming := trial.slide(Phase.STIMULUS).picture):
            self._loaded = upright(self.sitting.recorder.path.parent / "pictures" / coming[0])
        if self.picture or slide.picture:
            self.picture = slide.picture and (self._loaded, slide.picture[1])
            self.update()

    def _note_onset(self) -> None:
        if self._unpainted and not isinstance(self.feed, PacedFeed):
            self._unpainted = False
            self.sitting.run.painted(self.feed.now_ms())


def run_experiment(
    folder: Path,
    design: Design,
    model: Model | SceneModel,
    choice: SourceChoice,
    profile: Profile,
    sizes_cm: tuple[float | None, float | None],
    condition: Condition,
    show_posterior: bool | None,
    watchers: Sequence[Publish] = (),
    span_s: float | None = None,
) -> Sitting:
    application()
    measured = profile.load(SCREEN)
    monitor = find_monitor(measured)
    screen, (width_cm, distance_cm) = describe(monitor, measured), sizes_cm
    if not (measured or distance_cm or choice.is_simulated or choice.is_pointer):
        raise YarbusError(
            "Sizes in degrees need --width-cm and --distance-cm, or `yarbus calibrate` first."
        )
    screen = replace(
        screen, width_cm=width_cm or screen.width_cm, distance_cm=distance_cm or screen.distance_cm
    )
    pointer = Pointer(monitor)
    source = None if choice.is_simulated else choice.open(pointer.position)
    sitting = Sitting(folder, design, Apparatus(choice.name, screen, model, span_s), watchers)
    if isinstance(source, MappedCamera):
        sitting.run.teach = source.teach
    feed = LiveFeed(source) if source else PacedFeed(sitting.simulate(condition))
    run(ExperimentWindow(sitting, feed, monitor, show_posterior))
    if sitting.recorder.problem:
        raise YarbusError(sitting.recorder.problem)
    return sitting
