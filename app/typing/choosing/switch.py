"""From a switch's contacts closing and opening to the presses and holds that were meant."""

import math
from enum import Enum, auto

from ...formats.settings import Settings

_BOUNCE_MS = 60.0
"""Contacts that open for less than this have not been let go."""
_SETTLE_MS = 1000.0
"""A key that is down already begins to repeat within this long of reaching the window."""
_STUCK_MS = 20_000.0
"""Twice the longest hold. A switch that is down for so long has jammed, or is being lain on."""


class Signal(Enum):
    """What a switch has just done."""

    PRESSED = auto()
    """It has been down for the minimum press."""
    RELEASED = auto()
    """A press has ended, too soon to be a hold."""
    HELD = auto()
    STUCK = auto()
    """It is ignored until it has been let go."""


class SwitchReader:
    """Applies the minimum press, the lock-out and the hold. It follows one switch at a time."""

    def __init__(self) -> None:
        self.number = 0
        """Of the switch that was last pressed: 0, or 1 for the second."""
        self.is_down = False
        """It stays so until the contacts have been open for longer than a bounce."""
        self._down_ms = self._accepted_ms = -math.inf
        self._opened_ms, self._reached_ms = math.inf, 0.0
        self._is_locked_out = self._is_counted = self._has_held = self._is_stuck = False

    @property
    def is_pressed(self) -> bool:
        """It is down, and not stuck."""
        return self.is_down and not self._is_stuck

    def restart(self, now_ms: float) -> None:
        """Keys have begun or ceased to reach the window, so a release may never be heard of."""
        self.is_down, self._reached_ms = False, now_ms

    def move(self, number: int, is_down: bool, now_ms: float, settings: Settings) -> list[Signal]:
        signals = self.wait(now_ms, settings)
        if is_down and (not self.is_down or (self._is_stuck and number != self.number)):
            self.number, self.is_down, self._down_ms = number, True, now_ms
            self._is_locked_out = now_ms - self._accepted_ms < settings.lock_out_ms
            self._is_counted = self._has_held = self._is_stuck = False
        if number == self.number:
            self._opened_ms = math.inf if is_down else min(now_ms, self._opened_ms)
        return signals + self.wait(now_ms, settings)

    def wait(self, now_ms: float, settings: Settings) -> list[Signal]:
        """What the switch has come to mean by staying as it is until now."""
        if not self.is_down:
            return []
        signals, down_for_ms = [], min(now_ms, self._opened_ms) - self._down_ms
        if not (self._is_counted or self._is_locked_out) and down_for_ms >= settings.min_press_ms:
            self._is_counted = True
            signals.append(Signal.PRESSED)
        if settings.hold_calls and not self._has_held and down_for_ms >= 1000 * settings.hold_s:
            self._has_held = True
            if self._down_ms - self._reached_ms > _SETTLE_MS:
                signals.append(Signal.HELD)
        if not self._is_stuck and down_for_ms >= _STUCK_MS:
            self._is_stuck = self._has_held = True
            signals.append(Signal.STUCK)
        if now_ms - self._opened_ms > _BOUNCE_MS:
            self.is_down = False
            if self._is_counted:
                self._accepted_ms = self._opened_ms
                signals += [] if self._has_held else [Signal.RELEASED]
        return signals
