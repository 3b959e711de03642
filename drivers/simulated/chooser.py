"""A simulated person choosing controls. They see only the scene, and act only by gaze."""

from collections.abc import Callable, Iterable, Iterator

from ...stimuli.gaze import Sample
from ...stimuli.view import Action, Control, TypingView, Verb
from .eye import Eye
from .search import approach

REACTION_MS = 150.0
"""From seeing that a control has acted to the next saccade."""
READING_MS = 225.0
"""For each word read: the mean fixation in silent reading (Rayner 1998)."""
_WATCH_MS = 35.0
_ASTRAY_MS = 300.0
_MOST_SHEETS = 8


class SimulatedChooser:
    """A simulated person who finds a control on the screen and dwells on it."""

    def __init__(self, eye: Eye, see: Callable[[], TypingView]) -> None:
        self.eye, self.see = eye, see

    def find(self, action: Action) -> Control | None:
        return next((control for control in self.see().controls if control.action == action), None)

    def read_until(self, controls: Iterable[Control], wanted: Control | None) -> Iterator[Sample]:
        """One after another, with a fixation on each.

        The one wanted is read as its dwell begins.
        """
        for control in controls:
            if control == wanted:
                return
            yield from self.eye.fixate(*control.box[:2], READING_MS * len(control.label.split()))

    def choose(self, action: Action) -> Iterator[Sample]:
        """Dwell on a control until it acts, or until it is plain that gaze is offset."""
        for part in ("bar", "body"):
            for _ in range(_MOST_SHEETS):
                in_body = action.verb in (Verb.CHARACTER, Verb.SAY)
                sheet = self.find(Action(Verb.NEXT, part))
                if self.find(action) is None and sheet and in_body == (part == "body"):
                    yield from self._dwell_on(sheet)
        if control := self.find(action):
            yield from self._dwell_on(control)
        else:
            yield from self.eye.hold(REACTION_MS)

    def _dwell_on(self, control: Control) -> Iterator[Sample]:
        eye, box = self.eye, control.box
        for _ in range(4):
            held = self.see().held
            if held and held.box == box:  # it says to look away and back
                away_y = (
                    box.y + (1.5 if box.y < self.see().regions.viewport.y else -1.5) * box.height
                )
                yield from eye.fixate(box.x, away_y, eye.duration_ms(on_target=False))
        yield from approach(eye, box.x, box.y)
        yield from eye.fixate(box.x, box.y, _WATCH_MS)
        began, astray_ms = False, 0.0
        while astray_ms < _ASTRAY_MS:
            dwelling = self.see().dwelling
            if dwelling and dwelling.box == box:
                began = True
            elif began:
                break
            else:
                astray_ms += _WATCH_MS
            yield from eye.hold(_WATCH_MS)
        yield from eye.hold(REACTION_MS)
