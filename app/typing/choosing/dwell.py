"""Choosing a control by dwelling on it. It goes by tracked time, so any rate behaves alike."""

import copy
import math
from dataclasses import dataclass

from ....stimuli.view import Control

Point = tuple[float, float]

_SLIP_MS = 250.0
"""Gaze may slip off a control for this long, and the dwell goes on."""
_SLIP_COST = 0.5
"""Of the time away, so that glancing to and fro between two controls chooses neither."""
_BLINK_MS = 400.0
"""A loss of the eye this long costs a dwell nothing. After it, the dwell drains away."""
_RELEASE_MS = 150.0


@dataclass
class _Dwell:
    control: Control
    point: Point
    held_ms: float = 0.0
    away_ms: float = 0.0


@dataclass
class _Hold:
    """A control that cannot be dwelt on until the eyes have left it."""

    control: Control
    point: Point
    has_acted: bool
    away_ms: float = 0.0


class DwellTimer:
    """Times dwells on controls.

    One stare acts once, and a control that comes up under the eyes does not act unasked.
    """

    def __init__(self) -> None:
        self.steady_px = 1.0
        """A steady dwell stays within this of its own middle."""
        self.point: Point | None = None
        """Where the eyes were last dwelling; None if they have not been seen."""
        self._dwells: list[_Dwell] = []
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

    def advance(
        self, control: Control | None, point: Point, step_ms: float, weight: float
    ) -> Control | None:
        """Take `step_ms` of gaze at `control`. Returns it if its dwell is complete."""
        self._drained_ms = 0.0
        if self._is_held(control, point, step_ms):
            control = None
        dwell = next(
            (d for d in self._dwells if self._goes_on(d, control, point)),
            None,
        )
        for other in self._dwells:
            if other is not dwell:
                other.away_ms += step_ms
                other.held_ms -= _SLIP_COST * step_ms
        self._dwells = [
            d for d in self._dwells if d is dwell or (d.away_ms <= _SLIP_MS and d.held_ms > 0)
        ]
        if control is None:
            self.point = point
            return None
        if dwell is None:
            # The eyes came at some time since the sample before.
            self._dwells.append(dwell := _Dwell(control, point, weight * step_ms / 2))
        else:
            step_ms *= weight
            dwell.control, dwell.held_ms, dwell.away_ms = control, dwell.held_ms + step_ms, 0.0
            share, (x, y) = step_ms / (dwell.held_ms or 1), dwell.point
            dwell.point = (x + share * (point[0] - x), y + share * (point[1] - y))
        self.point = dwell.point
        return control if dwell.held_ms >= control.dwell_ms else None

    def lose(self, lost_ms: float) -> None:
        """The eye has not been seen for `lost_ms`."""
        drain_ms = max(0.0, 2 * (min(lost_ms, 1e6) - _BLINK_MS) - self._drained_ms)
        self._drained_ms += drain_ms
        for dwell in self._dwells:
            dwell.held_ms -= drain_ms
        self._dwells = [d for d in self._dwells if d.held_ms > 0]

    def renew(self, under_eyes: Control | None, acted: Control | None = None) -> None:
        """The controls have changed. A dwell goes on only if its control is still there."""
        self._dwells = [
            d for d in self._dwells if _same(d.control, under_eyes) and not _same(d.control, acted)
        ]
        if self._dwells or under_eyes is None or self.point is None:
            self._hold = None
        elif not (self._hold and _same(self._hold.control, under_eyes)):
            has_acted = acted is not None and acted.box == under_eyes.box and acted.style != "area"
            self._hold = _Hold(under_eyes, self.point, has_acted)

    def fork(self) -> "DwellTimer":
        """A copy that goes on from here by itself."""
        other = copy.copy(self)
        other._dwells, other._hold = list(map(copy.copy, self._dwells)), copy.copy(self._hold)
        return other

    @property
    def _leader(self) -> _Dwell | None:
        return max(self._dwells, key=lambda d: d.held_ms, default=None)

    def _goes_on(self, dwell: _Dwell, control: Control | None, point: Point) -> bool:
        steady = not dwell.control.steady or math.dist(dwell.point, point) <= self.steady_px
        return _same(dwell.control, control) and steady

    def _is_held(self, control: Control | None, point: Point, step_ms: float) -> bool:
        hold = self._hold
        if hold is None:
            return False
        # A fixation on another part of a new control is one made on purpose.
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
