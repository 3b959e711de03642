"""Choosing a control by resting on it. It goes by tracked time, so any rate behaves alike."""

import math
from dataclasses import dataclass

from ....stimuli.view import Control

Point = tuple[float, float]

_SLIP_MS = 250.0
"""Gaze may slip off a control for this long, and the rest goes on."""
_SLIP_COST = 0.5
"""Of the time away, so that looking to and fro between two controls chooses neither."""
_BLINK_MS = 400.0
"""A loss of the eye this long costs a rest nothing. After it, the rest drains away."""
_RELEASE_MS = 150.0


@dataclass
class _Dwell:
    control: Control
    point: Point
    held_ms: float = 0.0
    away_ms: float = 0.0


@dataclass
class _Hold:
    control: Control
    point: Point
    has_acted: bool
    away_ms: float = 0.0


class DwellTimer:
    """One stare acts once, and a control that comes up under the eyes does not act unasked."""

    def __init__(self) -> None:
        self.steady_px = 1.0
        """A steady rest stays within this of its own middle."""
        self.point: Point | None = None
        """Where the eyes were last resting; None if they have not been seen."""
        self._rests: list[_Dwell] = []
        self._hold: _Hold | None = None
        self._drained_ms = 0.0

    @property
    def control(self) -> Control | None:
        leader = self._leader
        return leader and leader.control

    @property
    def progress(self) -> float:
        leader = self._leader
        return min(1.0, leader.held_ms / leader.control.dwell_ms) if leader else 0.0

    @property
    def held(self) -> Control | None:
        return self._hold and self._hold.control

    def look(
        self, control: Control | None, point: Point, step_ms: float, weight: float
    ) -> Control | None:
        """Take `step_ms` of gaze at `control`. Returns it if its rest is complete."""
        self._drained_ms = 0.0
        if self._is_held(control, point, step_ms):
            control = None
        rest = next((its for its in self._rests if self._goes_on(its, control, point)), None)
        for other in self._rests:
            if other is not rest:
                other.away_ms += step_ms
                other.held_ms -= _SLIP_COST * step_ms
        self._rests = [
            its
            for its in self._rests
            if its is rest or (its.away_ms <= _SLIP_MS and its.held_ms > 0)
        ]
        if control is None:
            self.point = point
            return None
        if rest is None:
            # The eyes came at some time since the sample before.
            self._rests.append(rest := _Dwell(control, point, weight * step_ms / 2))
        else:
            step_ms *= weight
            rest.control, rest.held_ms, rest.away_ms = control, rest.held_ms + step_ms, 0.0
            share, (x, y) = step_ms / (rest.held_ms or 1), rest.point
            rest.point = (x + share * (point[0] - x), y + share * (point[1] - y))
        self.point = rest.point
        return control if rest.held_ms >= control.dwell_ms else None

    def lose(self, lost_ms: float) -> None:
        """The eye has not been seen for `lost_ms`."""
        drain_ms = max(0.0, 2 * (min(lost_ms, 1e6) - _BLINK_MS) - self._drained_ms)
        self._drained_ms += drain_ms
        for rest in self._rests:
            rest.held_ms -= drain_ms
        self._rests = [its for its in self._rests if its.held_ms > 0]

    def renew(self, under_eyes: Control | None, acted: Control | None = None) -> None:
        """The controls have changed. A rest goes on only if its control is still there."""
        self._rests = [
            its
            for its in self._rests
            if _same(its.control, under_eyes) and not _same(its.control, acted)
        ]
        if self._rests or under_eyes is None or self.point is None:
            self._hold = None
        elif not (self._hold and _same(self._hold.control, under_eyes)):
            has_acted = acted is not None and acted.box == under_eyes.box and acted.style != "area"
            self._hold = _Hold(under_eyes, self.point, has_acted)

    @property
    def _leader(self) -> _Dwell | None:
        return max(self._rests, key=lambda its: its.held_ms, default=None)

    def _goes_on(self, rest: _Dwell, control: Control | None, point: Point) -> bool:
        steady = not rest.control.steady or math.dist(rest.point, point) <= self.steady_px
        return _same(rest.control, control) and steady

    def _is_held(self, control: Control | None, point: Point, step_ms: float) -> bool:
        hold = self._hold
        if hold is None:
            return False
        # A look at another part of a new control is a look at it on purpose.
        stays = hold.has_acted or math.dist(hold.point, point) <= 2 * self.steady_px
        if control and control.box == hold.control.box and stays:
            hold.control, hold.away_ms = control, 0.0
            return True
        hold.away_ms += step_ms
        if hold.away_ms >= _RELEASE_MS:
            self._hold = None
        return False


def _same(a: Control, b: Control | None) -> bool:
    return b is not None and (a.action, a.box) == (b.action, b.box)
