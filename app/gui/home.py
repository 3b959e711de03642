"""What `yarbus` opens: the ways in."""

import contextlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QComboBox, QGridLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from ... import __version__
from ...drivers.live.webcam import WebcamSource
from ...models.words.builtin import builtin_model
from ...stimuli.errors import YarbusError
from ...stimuli.view import Action, PageId, Verb
from ..formats.profile import Profile, profile_names
from ..formats.settings import Settings
from ..locale import N_, _, use_language
from ..tracking.sources import SOURCE, SourceChoice
from ..typing.demo import DEMO_TEXT, plain_setup
from .application import application, button, fit_to_screen, label, row, run, tint
from .language import language_of
from .theme import current_theme

if TYPE_CHECKING:
    from .typing.live import LiveWindow


_DEMO, _TYPE = N_("Watch a demo"), N_("Type")


class Home(QWidget):
    """The first window, with a button for each way in. It follows the profile's language."""

    def __init__(self) -> None:
        super().__init__()
        self.opened: QWidget | None = None
        self.name, self.message = QComboBox(editable=True), label()
        self.name.addItems(list(dict.fromkeys([Profile().name, *profile_names()])))
        self.name.setMinimumContentsLength(18)
        self._texts: list[tuple[QLabel | QPushButton, str]] = []
        who = self._label(N_("Who is typing? A new name makes a new profile."))
        about = self._label(N_("Type by glancing at the letters, without resting on each."), 1.15)
        column = QVBoxLayout(self)
        column.setContentsMargins(36, 28, 36, 20)
        column.addWidget(label("Yarbus", 2.4, bold=True))
        column.addWidget(about)
        column.addSpacing(16)
        column.addLayout(self._ways())
        column.addSpacing(16)
        column.addLayout(row(who, self.name))
        column.addStretch()
        column.addWidget(self.message)
        self.name.currentIndexChanged.connect(self._translate)
        self._translate()
        self.setWindowTitle("Yarbus")
        fit_to_screen(self, 800, 640)

    def _ways(self) -> QGridLayout:
        ways: dict[Callable[[], QWidget], tuple[str, str]] = {
            self._demo: (_DEMO, N_("A simulated typist writes a few words.")),
            self._mouse: (
                N_("Try with the mouse"),
                N_("Pause on each letter, as your eyes would."),
            ),
            self._webcam: (
                N_("Use a webcam"),
                N_("Type with your eyes, through an ordinary camera."),
            ),
            self._wizard: (
                N_("Connect a tracker"),
                N_("Choose your tracker and calibrate it, step by step."),
            ),
            self._type: (_TYPE, N_("Carry on with your tracker and your last text.")),
            self._speed: (
                N_("Measure my speed"),
                N_("Ten minutes, to find the way of typing that suits you."),
            ),
            self._player: (N_("Open a recording"), N_("Play a past session, or a file of gaze.")),
        }
        grid, self.buttons = QGridLayout(), dict[str, QPushButton]()
        grid.setSpacing(14)
        grid.setColumnStretch(1, 1)
        first_choice = _TYPE if Profile().load(SOURCE) else _DEMO
        for at, (make, (title, about)) in enumerate(ways.items()):
            self.buttons[title] = way = button(
                title, lambda make=make: self._open(make), title == first_choice
            )
            self._texts.append((way, title))
            way.setMinimumHeight(round(2.4 * way.fontMetrics().height()))
            grid.addWidget(way, at, 0)
            grid.addWidget(self._label(about), at, 1)
        return grid

    def _label(self, text: str, size: float = 1.0) -> QLabel:
        self._texts.append((widget := label(size=size), text))
        return widget

    def _translate(self) -> None:
        with contextlib.suppress(YarbusError):  # a name that cannot be used is told of on opening
            use_language(language_of(self._profile()))
        for widget, text in self._texts:
            widget.setText(_(text))
        version = _("Version {number}. Nothing you type leaves this computer.")
        tint(self.message, version.format(number=__version__), current_theme().muted)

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
        choice, changes = choice or last or SourceChoice(), {"language": language_of(profile)}
        window = LiveWindow(profile, choice, builtin_model("default"), changes=changes)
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
