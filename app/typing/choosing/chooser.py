"""From gaze, blinks and a switch to the control that was chosen."""

import copy
import math
from dataclasses import replace

from ....stimuli.gaze import Sample
from ....stimuli.screen import Box
from ....stimuli.view import Action, Control, TypingView, Verb
from ...formats.settings import Settings
from ...tracking.monitor import GazeMonitor
from .dwell import DwellTimer, Point
from .targets import Targets

_STEADY_SDS = 1.7
"""Of the gaze's error: about a degree for a good tracker."""
_SMOOTHING_MS, _JUMP_DEG = 80.0, 2.5
"""Noise is averaged over this long, but not across a saccade."""
_NOISY_SMOOTHING_MS, _JUMP_SCATTERS = 130.0, 3.0
"""The same for a poor tracker, whose noise alone would pass for a saccade."""
LONG_BLINK_MS = (600.0, 2000.0)
_UNSEEN_MS = 2000.0
"""After this long, the eyes may be anywhere."""
ENDS_THE_WORD = Control(Action(Verb.END), "", Box(0, 0, 0, 0), 0)


class Chooser:
    """Owns the dwell in progress, and decides when a dwell, blink or switch chooses a control."""

    def __init__(self) -> None:
        self.is_on_control = False
        """The eyes were on a control when they were last seen."""
        self.chosen_at: Point = (0.0, 0.0)
        """Where the eyes were when the last control was chosen."""
        self._switch_reaches, self._is_hidden = True, False
        self._dwell = DwellTimer()
        self._uncorrected: Point | None = None
        self._smooth: Point = (-1e6, -1e6)
        self._before_loss: Control | None = None

    @property
    def uncorrected(self) -> Point | None:
        """Where the eyes are dwelling, before drift correction."""
        return self._uncorrected

    def set_focus(self, has_focus: bool) -> None:
        """A switch sends a key, which reaches the window only while that has the focus."""
        self._switch_reaches = has_focus

    def set_hidden(self, is_hidden: bool) -> None:
        self._is_hidden = is_hidden

    def renew(self, targets: Targets, monitor: GazeMonitor, acted: Control | None = None) -> None:
        """The page has changed, or what is on it."""
        dwell, under_eyes = self._dwell, None
        if monitor.lost_ms > _UNSEEN_MS:
            self._uncorrected = None
        if self._uncorrected:
            # The drift correction may have changed with the page.
            dwell.point = targets.corrected(self._uncorrected)
            under_eyes = targets.at(dwell.point, dwell.control)
        dwell.renew(under_eyes, acted)

    def see(self, targets: Targets, monitor: GazeMonitor, gaze: Sample | None) -> Control | None:
        """Take the latest sample. Returns the control that it has chosen, if any."""
        dwell, settings = self._dwell, targets.settings
        if gaze is None or self._is_hidden:
            dwell.lose(float("inf") if self._is_hidden else monitor.lost_ms)
            return None
        dwell.lose(monitor.gap_ms)
        raw = self._smoothed(gaze, monitor.gap_ms, targets)
        point, is_first = targets.corrected(raw), self._uncorrected is None
        control = targets.at(point, dwell.control)
        dwell.steady_px = _STEADY_SDS * max(targets.error_px, targets.scatter_px)
        if is_first:  # wherever the eyes happen to be, they have not chosen it
            dwell.point = point
            dwell.renew(control)
        low_ms, high_ms = LONG_BLINK_MS
        blinked = settings.blink_selects and not is_first and low_ms <= monitor.gap_ms <= high_ms
        if blinked and self._is_repeat(self._before_loss):
            return None
        if blinked and (self._before_loss or targets.has_trace):
            return self._before_loss or ENDS_THE_WORD
        weight = targets.dwell_rate(point, control) if control else 1.0
        chosen = dwell.advance(control, point, monitor.tracked_step_ms, weight)
        self._before_loss = dwell.control or dwell.held
        self.is_on_control = dwell.control is not None
        x, y = dwell.point or point
        self._uncorrected = (raw[0] + x - point[0], raw[1] + y - point[1])
        if chosen and (self._dwell_selects(settings) or chosen.vital):
            self.chosen_at = (x, y)
            return chosen
        return None

    def switched(self, settings: Settings) -> Control | None:
        """The control that a switch chooses now."""
        dwell = self._dwell
        self.chosen_at = dwell.point or self.chosen_at
        control = dwell.control or dwell.held
        return control if settings.switch_selects and not self._is_repeat(control) else None

    def control_for(self, action: Action) -> Control | None:
        """The one being dwelt on, if a click or key has just done what it does."""
        control = self._dwell.control or self._dwell.held
        return control if control and control.action == action else None

    def show(self, view: TypingView, settings: Settings) -> TypingView:
        """`view` with the dwell in progress."""
        dwell, selects = self._dwell, self._dwell_selects(settings)
        control = dwell.control
        return replace(
            view,
            dwelling=control,
            progress=dwell.progress if control and (selects or control.vital) else 0.0,
            dwell_point=dwell.point or view.dwell_point,
            held=dwell.held if selects else None,
        )

    def fork(self) -> "Chooser":
        """A copy that goes on from here by itself."""
        other = copy.copy(self)
        other._dwell = self._dwell.fork()
        return other

    def _dwell_selects(self, settings: Settings) -> bool:
        """Dwell cannot be turned off with nothing in its place."""
        has_switch = settings.switch_selects and self._switch_reaches
        return settings.rest_selects or not (settings.blink_selects or has_switch)

    def _is_repeat(self, control: Control | None) -> bool:
        """A blink or a bouncing switch must not stop the call that it has just made."""
        return bool(control and control.vital and control == self._dwell.held)

    def _smoothed(self, gaze: Sample, step_ms: float, targets: Targets) -> Point:
        x, y = self._smooth
        share = 1 - math.exp(
            -step_ms / (_NOISY_SMOOTHING_MS if targets.scatter_px else _SMOOTHING_MS)
        )
        jump_px = max(_JUMP_DEG * targets.px_per_deg, _JUMP_SCATTERS * targets.scatter_px)
        if math.dist((x, y), gaze[1:3]) > jump_px:
            share = 1.0
        self._smooth = (x + share * (gaze.x - x), y + share * (gaze.y - y))
        return self._smooth
