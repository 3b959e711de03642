"""Gives the choosing to gaze or to scanning, and a switch's presses to whichever has it."""

import copy
from dataclasses import replace
from typing import Self

from ....stimuli.gaze import Sample
from ....stimuli.screen import Box
from ....stimuli.view import Action, Control, TypingView, Verb
from ...formats.recording.records import SwitchMoved
from ...formats.settings import Settings
from ...locale import _
from ...tracking.monitor import GazeMonitor
from .access import Access
from .chooser import ENDS_THE_WORD, LONG_BLINK_MS, Chooser
from .presence import Presence
from .scanning import Scanner
from .switch import Signal, SwitchReader
from .targets import Targets

_CALL = Control(Action(Verb.CALL), "", Box(0, 0, 0, 0), 0, "area")
_AHEAD_MS = 200.0
"""A press is timed by its own clock reading, if that is at most this far past the last sample."""
_OPEN_MS = 300.0
"""A blink needs eyes that were open before it. Closed eyes are often seen for a sample or two."""


class Handover:
    """The `Access` of a session. Scanning takes over from gaze that is lost, and hands it back."""

    def __init__(self, gaze: Chooser) -> None:
        self.gaze, self.scanner = gaze, Scanner()
        self.is_scanning = False
        self._switch, self._presence = SwitchReader(), Presence()
        self._has_started_scan = False
        """The press under way has started the scan, so its release chooses nothing."""
        self._open_ms, self._has_focus = 0.0, True

    @property
    def needs_switch(self) -> bool:
        """There is no gaze to choose with."""
        return self.is_scanning or self._presence.is_lost

    @property
    def is_cut_off(self) -> bool:
        """There is no gaze, and another program gets the switch's key."""
        return self.needs_switch and not self._has_focus

    def set_focus(self, has_focus: bool, monitor: GazeMonitor) -> None:
        self._has_focus = has_focus
        self.gaze.set_focus(has_focus)
        self._switch.restart(monitor.elapsed_ms)

    def renew(self, targets: Targets, monitor: GazeMonitor, acted: Control | None = None) -> None:
        if targets.needs_gaze:
            self._stop_scanning()
        self.gaze.renew(targets, monitor, acted)
        if self.is_scanning:
            self.scanner.renew(targets, monitor, acted)

    def see(self, targets: Targets, monitor: GazeMonitor, gaze: Sample | None) -> Control | None:
        settings = targets.settings
        self._presence.see(gaze, monitor.elapsed_ms, monitor.may_keep_still)
        self._hand_over(targets, monitor)
        blinked = self._see_blink(monitor) and _blink_is_switch(settings)
        signals = self._switch.wait(monitor.elapsed_ms, settings)
        if chosen := self._follow(signals, targets, monitor):
            return chosen
        if blinked:
            return self._blink(targets, monitor)
        if not self.is_scanning:
            return self.gaze.see(targets, monitor, gaze)
        is_blinking = _blink_is_switch(settings) and 0 < monitor.lost_ms <= LONG_BLINK_MS[1]
        self.scanner.is_frozen = self._switch.is_pressed or is_blinking
        self.scanner.see(targets, monitor, gaze)
        return self._dwell_on_call(targets, monitor, gaze)

    def move_switch(
        self, moved: SwitchMoved, targets: Targets, monitor: GazeMonitor
    ) -> Control | None:
        """Returns the control that it has chosen, if any."""
        now_ms = monitor.elapsed_ms + min(max(0.0, moved.t_ms - monitor.t_ms), _AHEAD_MS)
        signals = self._switch.move(moved.number, moved.is_down, now_ms, targets.settings)
        return self._follow(signals, targets, monitor)

    def show(self, view: TypingView, settings: Settings) -> TypingView:
        access: Access = self.scanner if self.is_scanning else self.gaze
        shown = access.show(view, settings)
        if self.needs_switch and _may_scan(settings) and not (self.is_scanning or view.notice):
            return replace(shown, hint=_("Press the switch to start scanning."))
        return shown

    def fork(self) -> Self:
        other = copy.copy(self)
        other.gaze, other.scanner = self.gaze.fork(), self.scanner.fork()
        other._switch, other._presence = copy.copy(self._switch), copy.copy(self._presence)
        return other

    def _hand_over(self, targets: Targets, monitor: GazeMonitor) -> None:
        settings = targets.settings
        if _always_scans(settings):
            if not (self.is_scanning or targets.needs_gaze):
                self._begin_scanning(targets, monitor)
        elif self._presence.has_returned or not _may_scan(settings):
            self._stop_scanning()

    def _begin_scanning(self, targets: Targets, monitor: GazeMonitor) -> None:
        self.is_scanning = True
        self._presence.doubt()
        self.scanner.renew(targets, monitor)

    def _stop_scanning(self) -> None:
        self.is_scanning = False
        self.scanner.rest()

    def _follow(
        self, signals: list[Signal], targets: Targets, monitor: GazeMonitor
    ) -> Control | None:
        """Gaze moves on, so it chooses at the press. Scanning waits, since a hold only calls."""
        chosen = None
        for signal in signals:
            if signal is Signal.HELD:
                chosen = _CALL
            elif signal is Signal.STUCK:  # while the light is on, gaze and nods cannot call
                self.scanner.rest()
            elif signal is Signal.PRESSED:
                self._has_started_scan = self._start_scan(targets, monitor)
                if not self.is_scanning:
                    chosen = self.gaze.switched(targets.settings) or ENDS_THE_WORD
            elif self.is_scanning and not self._has_started_scan:
                if targets.settings.two_switches and self._switch.number == 0:
                    self.scanner.step()
                else:
                    chosen = self.scanner.choose()
        return chosen

    def _blink(self, targets: Targets, monitor: GazeMonitor) -> Control | None:
        return None if self._start_scan(targets, monitor) else self.scanner.choose()

    def _start_scan(self, targets: Targets, monitor: GazeMonitor) -> bool:
        """True if it was needed, and not yet running."""
        settings = targets.settings
        is_needed = _always_scans(settings) or (_may_scan(settings) and self.needs_switch)
        if not (is_needed and self.scanner.is_resting):
            return False
        self._begin_scanning(targets, monitor)
        self.scanner.start()
        return True

    def _see_blink(self, monitor: GazeMonitor) -> bool:
        """True at the sample that shows the eye open again after a long blink."""
        if not monitor.tracked_step_ms:
            return False
        open_ms, is_gap = self._open_ms, monitor.gap_ms > _OPEN_MS
        self._open_ms = 0.0 if is_gap else open_ms + monitor.tracked_step_ms
        return open_ms >= _OPEN_MS and LONG_BLINK_MS[0] <= monitor.gap_ms <= LONG_BLINK_MS[1]

    def _dwell_on_call(
        self, targets: Targets, monitor: GazeMonitor, gaze: Sample | None
    ) -> Control | None:
        """In case the switch has slipped; but not while the eyes are following the light."""
        by_dwell = targets._replace(settings=replace(targets.settings, blink_selects=False))
        chosen = self.gaze.see(by_dwell, monitor, gaze)
        is_call = chosen and chosen.action == _CALL.action
        return chosen if is_call and self.scanner.is_resting else None


def _may_scan(settings: Settings) -> bool:
    return settings.switch_selects and settings.scanning != "never"


def _always_scans(settings: Settings) -> bool:
    return settings.scanning == "always" and (settings.switch_selects or settings.blink_selects)


def _blink_is_switch(settings: Settings) -> bool:
    return settings.scanning == "always" and settings.blink_selects
