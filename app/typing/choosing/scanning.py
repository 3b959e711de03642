"""Scanning: groups of controls light up in turn, then the controls of the group that is chosen."""

import copy
from dataclasses import replace
from typing import Self

from ....stimuli.gaze import Sample
from ....stimuli.view import Control, PageId, Scan, TypingView
from ...formats.settings import Settings
from ...locale import _
from ...tracking.monitor import GazeMonitor
from .groups import Groups, scan_groups
from .targets import Targets

_PASSES = 3
"""After this many with no press, the light goes out."""
_STEPPED_REST_MS = 30_000
_NAMED = 3
"""A group is announced by this many of its controls."""


class Scanner:
    """Owns the light, and moves it by the clock or by a switch. A press starts it when it rests."""

    def __init__(self) -> None:
        self.is_resting = True
        self.is_frozen = False
        """The switch is down, so the light waits on what it was pressed for."""
        self.moves = 0
        """How often the light has moved."""
        self._groups: Groups = ()
        self._group, self._item = 0, -1
        """`_item` is -1 while the whole group is lit."""
        self._passes, self._lit_ms, self._seen_ms = 0, 0.0, 0.0

    @property
    def lit(self) -> tuple[Control, ...]:
        if self.is_resting or not self._groups:
            return ()
        group = self._groups[self._group]
        return group if self._item < 0 else (group[self._item],)

    @property
    def announcement(self) -> str:
        return ", ".join(control.label for control in self.lit[:_NAMED])

    def renew(self, targets: Targets, monitor: GazeMonitor, acted: Control | None = None) -> None:
        """The light stays where it is if only labels have changed."""
        before = self._groups
        self._groups = scan_groups((*targets.controls, *targets.row()), targets.scanned_last)
        self._seen_ms = monitor.elapsed_ms
        if acted or _places(before) != _places(self._groups):
            self._light(0, -1, passes=0)

    def see(self, targets: Targets, monitor: GazeMonitor, gaze: Sample | None) -> None:
        step_ms, self._seen_ms = monitor.elapsed_ms - self._seen_ms, monitor.elapsed_ms
        if self.is_resting or self.is_frozen:
            return
        settings = targets.settings
        self._lit_ms += step_ms
        if settings.two_switches:
            self.is_resting = self._lit_ms > _STEPPED_REST_MS
        elif (late_ms := self._lit_ms - settings.scan_step_ms) >= 0:
            self.step()
            self._lit_ms = min(late_ms, settings.scan_step_ms / 4)
            self.is_resting = self._passes >= _PASSES

    def start(self) -> None:
        self.is_resting = False
        self._light(0, -1, passes=0)

    def rest(self) -> None:
        self.is_resting = True

    def step(self) -> None:
        """Past a group's last control the groups begin again, which undoes a wrong choice."""
        group, item = self._group, self._item
        if item < 0:
            wraps = group + 1 >= len(self._groups)
            self._light(0 if wraps else group + 1, -1, self._passes + wraps)
        elif item + 1 < len(self._groups[group]):
            self._light(group, item + 1, 0)
        else:
            self._light(0, -1, 0)

    def choose(self) -> Control | None:
        """The control that is lit; or, if a group of several is, go into it."""
        lit = self.lit
        if len(lit) > 1:
            self._light(self._group, 0, 0)
            return None
        self._light(0, -1, 0)
        return lit[0] if lit else None

    def show(self, view: TypingView, settings: Settings) -> TypingView:
        if self.is_resting:
            hint = _("Press the switch to start scanning.")
        elif view.title and view.page not in (PageId.PAUSED, PageId.WAKING):  # theirs say to rest
            hint = view.hint
        elif settings.two_switches:
            hint = _("One switch moves the light, and the other chooses.")
        else:
            hint = _("Press the switch when your choice lights up.")
        scan = Scan(self._groups, self.lit, self._item >= 0 and not self.is_resting)
        is_urgent = view.is_urgent or not self.is_resting
        return replace(view, scan=scan, hint=view.notice or hint, is_urgent=is_urgent)

    def fork(self) -> Self:
        return copy.copy(self)

    def _light(self, group: int, item: int, passes: int) -> None:
        self._group, self._item, self._passes, self._lit_ms = group, item, passes, 0.0
        self.moves += 1


def _places(groups: Groups) -> list[list[object]]:
    return [[control.box for control in group] for group in groups]
