"""A text-entry study in the real typing window, with nobody's profile."""

import threading
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QScreen

from ....drivers.simulated.eye import Condition
from ....models.gaze.calibration import Calibration
from ....models.gaze.fixations import POINTER
from ....models.words.model import Model
from ....stimuli.errors import YarbusError
from ....stimuli.regions import EDITION
from ....stimuli.screen import Screen
from ...formats.recording.records import VisibilityChanged, WindowMoved
from ...formats.setup import Placement, Setup
from ...studies.text_entry.sitting import PhraseSitting
from ...tracking.feeds import LiveFeed, PacedFeed
from ...tracking.sources import SourceChoice
from ...typing.demo import plain_setup
from ...typing.live import LiveSession
from ...typing.runner import Runner
from ..application import application, run
from ..canvas import load_icons
from ..screens import Pointer, describe, find_monitor, send_to, viewport
from .awake import stay_awake
from .window import TypingWindow

_WATCH_MS = 200


class StudyWindow(TypingWindow):
    """The typing window of a participant. Gaze that needs calibrating is calibrated first."""

    def __init__(
        self,
        sitting: PhraseSitting,
        choice: SourceChoice,
        model: Model,
        monitor: QScreen,
        screen: Screen,
    ) -> None:
        self._pointer = Pointer(monitor)
        feed = LiveFeed(choice.open(self._pointer.position))
        tracker = Setup(
            choice.name,
            model,
            POINTER if choice.is_pointer else model.usual_ivt,
            Calibration.for_units(feed.units, choice.name, screen),
            feed.channel_names,
            Placement(screen, screen.box),
            is_pointer=choice.is_pointer,
            edition=EDITION,
        )
        try:
            live = LiveSession(sitting.setup(tracker), record_to=sitting.path)
        except BaseException:
            feed.close()
            raise
        super().__init__(live, choice.name.capitalize())
        self._pointer.setParent(self)
        self._area, self._is_hidden = screen.box, False
        self.setWindowTitle(f"Yarbus – {sitting.schedule.participant}")
        watching = QTimer(self, interval=_WATCH_MS)
        watching.timeout.connect(self._follow_screen)
        watching.start()
        load_icons()
        send_to(self, monitor)
        self.showFullScreen()
        has_closed = threading.Event()
        self.closed.connect(has_closed.set)
        stay_awake(has_closed)
        self.outputs.check_sound()
        live.feed = feed

    def _follow_screen(self) -> None:
        area = viewport(self.canvas, self._pointer.monitor)
        if self.isMinimized() != self._is_hidden:
            self._is_hidden = self.isMinimized()
            self.live.post(VisibilityChanged(self._is_hidden))
        if area != self._area and not self._is_hidden and min(area[2:]) >= 50:
            self._area = area
            self.live.post(WindowMoved(area))


def _simulated_window(sitting: PhraseSitting, model: Model, condition: Condition) -> TypingWindow:
    setup = sitting.setup(plain_setup(model, sitting.settings))
    live = LiveSession(setup, record_to=sitting.path)
    window = TypingWindow(live, "Simulated typist")
    live.feed = feed = PacedFeed(sitting.simulated_gaze(setup, live.runner.session.view, condition))
    watching = QTimer(window, interval=1500)
    watching.timeout.connect(lambda: feed.finished and window.close())
    watching.start()
    return window


def run_phrase_study(
    sitting: PhraseSitting,
    choice: SourceChoice,
    model: Model,
    measured: Screen | None,
    sizes_cm: tuple[float | None, float | None],
    condition: Condition,
) -> Runner:
    """`measured` is the screen as it was last set up, and `sizes_cm` its width and distance."""
    application()
    monitor, (width_cm, distance_cm) = find_monitor(measured), sizes_cm
    if not (measured or distance_cm or choice.is_simulated or choice.is_pointer):
        raise YarbusError(
            "Sizes in degrees need --width-cm and --distance-cm, or `yarbus calibrate` first."
        )
    screen = describe(monitor, measured)
    screen = replace(
        screen, width_cm=width_cm or screen.width_cm, distance_cm=distance_cm or screen.distance_cm
    )
    if choice.is_simulated:
        window = _simulated_window(sitting, model, condition)
    else:
        window = StudyWindow(sitting, choice, model, monitor, screen)
    run(window)
    window.live.close()
    return window.live.runner
