"""Judges Call on its own while the session's thread is held up by something slow."""

from ...stimuli.gaze import Sample, Tick
from ...stimuli.view import Action, Control, TypingView, Verb
from ..formats.recording.records import Event, Pressed, Switched, SwitchMoved
from .choosing.handover import Handover
from .choosing.nod import Nodding
from .choosing.targets import Targets
from .state.gaze import GazeInput

CALL = Action(Verb.CALL)


class CallWatch:
    """A copy of the session's dwell timer and nod detector, at the page that is on show.

    It reads the input that the session has yet to reach, by the same rules, and acts on nothing
    but Call. It shares no changing data with the session, so any thread may use it.
    """

    def __init__(
        self, gaze: GazeInput, access: Handover, nodding: Nodding, targets: Targets
    ) -> None:
        self._gaze, self._access, self._nodding = gaze.fork(), access.fork(), nodding.fork()
        self._targets = targets._replace(row=tuple)
        self._has_begun = False

    def calls(self, event: Sample | Tick | Event) -> bool:
        """Whether this event, the next in order, makes a call."""
        if isinstance(event, Pressed):
            return event.action == CALL
        if isinstance(event, Switched):
            return _is_call(self._access.gaze.switched(self._targets.settings))
        if isinstance(event, SwitchMoved):
            return _is_call(self._access.move_switch(event, self._targets, self._gaze.monitor))
        return isinstance(event, Sample | Tick) and self._see(event)

    def show(self, view: TypingView) -> TypingView:
        """`view` with the light of a scan, or the progress of a dwell on Call, if there is one."""
        shown = self._access.show(view, self._targets.settings)
        return shown if shown.scan or _is_call(shown.dwelling) else view

    def _see(self, raw: Sample | Tick) -> bool:
        gaze, targets = self._gaze, self._targets
        if not self._has_begun:
            self._has_begun = True
            gaze.restart_detector()
        if raw.t_ms <= gaze.monitor.t_ms:  # it has been seen already
            return False
        gaze.see(raw)
        chosen = self._access.see(targets, gaze.monitor, gaze.sample)
        nod = self._nodding.see(*gaze.detect(), gaze.placement.viewport)
        nod_calls = targets.settings.nod_calls and not self._access.scanner.lit
        return _is_call(chosen) or (nod == "long_nod" and nod_calls)


def _is_call(control: Control | None) -> bool:
    return control is not None and control.action == CALL
