"""The seam between pages and the way in which their controls are chosen."""

from typing import Protocol, Self

from ....stimuli.gaze import Sample
from ....stimuli.view import Control, TypingView
from ...formats.settings import Settings
from ...tracking.monitor import GazeMonitor
from .targets import Targets


class Access(Protocol):
    """A way of choosing among a page's controls: by gaze, or by scanning with a switch."""

    def renew(self, targets: Targets, monitor: GazeMonitor, acted: Control | None = None) -> None:
        """The page has changed, or what is on it. `acted` is the control that changed it."""
        ...

    def see(self, targets: Targets, monitor: GazeMonitor, gaze: Sample | None) -> Control | None:
        """Take the latest sample, or a tick. Returns the control that it has chosen, if any."""
        ...

    def show(self, view: TypingView, settings: Settings) -> TypingView:
        """`view` with the choice in progress."""
        ...

    def fork(self) -> Self:
        """A copy that goes on from here by itself."""
        ...
