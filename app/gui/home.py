"""What `yarbus` opens: the ways in."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QGridLayout, QVBoxLayout, QWidget

from ... import __version__
from ...drivers.live.webcam import WebcamSource
from ...models.words.builtin import builtin_model
from ...stimuli.errors import YarbusError
from ...stimuli.view import Action, PageId, Verb
from ..formats.profile import Profile, profile_names
from ..formats.settings import Settings
from ..tracking.sources import SOURCE, SourceChoice
from ..typing.demo import DEMO_TEXT, plain_setup
from .application import application, button, fit_to_screen, label, row, run, tint
from .theme import current_theme

if TYPE_CHECKING:
    from .typing.live import LiveWindow


class Home(QWidget):
    """The first window, with a button for each way in."""

    def __init__(self) -> None:
        super().__init__()
        self.opened: QWidget | None = None
        self.name, self.message = QComboBox(editable=True), label()
        self.name.addItems(list(dict.fromkeys([Profile().name, *profile_names()])))
        self.name.setMinimumContentsLength(18)
        ways: list[tuple[str, str, Callable[[], QWidget]]] = [
            ("Watch a demo", "A simulated typist writes a few words.", self._demo),
            ("Try with the mouse", "Pause on each letter, as your eyes would.", self._mouse),
            ("Use a webcam", "Type with your eyes, through an ordinary camera.", self._webcam),
            (
                "Connect a tracker",
                "Choose your tracker and calibrate it, step by step.",
                self._wizard,
            ),
            ("Type", "Carry on with your tracker and your last text.", self._type),
            (
                "Measure my speed",
                "Ten minutes, to find the way of typing that suits you.",
                self._speed,
            ),
            ("Open a recording", "Play a past session, or a file of gaze.", self._player),
        ]
        grid, self.buttons = QGridLayout(), {}
        grid.setSpacing(14)
        grid.setColumnStretch(1, 1)
        first_choice = "Type" if Profile().load(SOURCE) else "Watch a demo"
        for at, (title, about, make) in enumerate(ways):
            self.buttons[title] = way = button(
                title, lambda make=make: self._open(make), title == first_choice
            )
            way.setMinimumHeight(3 * way.fontMetrics().height())
            grid.addWidget(way, at, 0)
            grid.addWidget(label(about), at, 1)
        who = label("Who is typing? A new name makes a new profile.")
        column = QVBoxLayout(self)
        column.setContentsMargins(36, 28, 36, 20)
        column.addWidget(label("Yarbus", 2.4, bold=True))
        column.addWidget(label("Type by glancing at the letters, without resting on each.", 1.15))
        column.addSpacing(16)
        column.addLayout(grid)
        column.addSpacing(16)
        column.addLayout(row(who, self.name))
        column.addStretch()
        column.addWidget(self.message)
        tint(
            self.message,
            f"Version {__version__}. Nothing you type leaves this computer.",
            current_theme().muted,
        )
        self.setWindowTitle("Yarbus")
        fit_to_screen(self, 760, 710)

    def _open(self, make: Callable[[], QWidget]) -> None:
        if self.opened:
            self.opened.close()
        try:
            self.opened = make()
            self.opened.show()
        except (YarbusError, OSError) as error:
            tint(self.message, str(error), current_theme().bad)

    def _profile(self) -> Profile:
        return Profile(self.name.currentText())

    def _demo(self) -> QWidget:
        from .typing.demo import demo_window

        settings = Settings(show_trail=True, auto_capitals=False)
        return demo_window(plain_setup(builtin_model("default"), settings), DEMO_TEXT)

    def _mouse(self) -> QWidget:
        return self._type(SourceChoice())

    def _type(self, choice: SourceChoice | None = None) -> "LiveWindow":
        from .typing.live import LiveWindow

        profile = self._profile()
        last = profile.load(SOURCE)
        window = LiveWindow(profile, choice or last or SourceChoice(), builtin_model("default"))
        if last:
            profile.save(SOURCE, last)  # a carer's try with the mouse must not unset the tracker
        return window

    def _speed(self) -> QWidget:
        window = self._type()
        window.press(Action(Verb.OPEN, PageId.SPEED))
        return window

    def _webcam(self) -> QWidget:
        last = self._profile().load(SOURCE)
        return self._wizard(last if last and last.has_features else SourceChoice(WebcamSource.name))

    def _wizard(self, choice: SourceChoice | None = None) -> QWidget:
        from .typing.live import open_typing
        from .wizard.window import Wizard

        profile = self._profile()
        choice = choice or profile.load(SOURCE) or SourceChoice()
        return Wizard(profile, choice, open_typing=open_typing)

    def _player(self) -> QWidget:
        from .player.window import Player

        return Player()


def run_home() -> None:
    application()
    run(Home())
