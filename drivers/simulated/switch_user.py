"""A simulated person with no gaze at all, who types by scanning with one switch."""

import random
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ...stimuli.gaze import Sample
from ...stimuli.view import Action, Control, Scan, TypingView, Verb
from .chooser import READING_MS
from .scan_plan import ScanPlan, with_verb

_STEP_MS = 1000 / 60
_LETTING_GO_MS = 100.0
_PATIENCE = 40
"""Choices without progress after which they give up."""
_MOST_WAIT_MS = 60_000


class SwitchTiming(NamedTuple):
    """A person's timing errors. These are assumed, and not fitted to anyone."""

    reaction_ms: float = 500.0
    """From the light's arrival to the press. A late press chooses whatever is lit next."""
    reaction_sd_ms: float = 170.0
    least_reaction_ms: float = 150.0
    press_ms: float = 150.0
    missed: float = 0.03
    """The chance of letting the light go by."""
    early: float = 0.02
    """The chance of pressing at the place before the one wanted."""


USUAL_TIMING = SwitchTiming()


class SwitchUser:
    """Watches the light and presses. Their samples show no eye, and only make time pass."""

    def __init__(
        self,
        see: Callable[[], TypingView],
        move_switch: Callable[[float, bool], None],
        rng: random.Random,
        timing: SwitchTiming = USUAL_TIMING,
    ) -> None:
        """`move_switch` gets the time, and whether the contacts have closed."""
        self._see, self._move_switch, self._rng, self._timing = see, move_switch, rng, timing
        self.t_ms, self.presses = 0.0, 0

    def wait(self, duration_ms: float) -> Iterator[Sample]:
        for _ in range(max(1, round(duration_ms / _STEP_MS))):
            self.t_ms = round(self.t_ms + _STEP_MS, 3)
            yield Sample(self.t_ms, 0.0, 0.0, False)

    def press(self, hold_ms: float | None = None) -> Iterator[Sample]:
        """After their reaction time."""
        timing = self._timing
        reaction_ms = self._rng.gauss(timing.reaction_ms, timing.reaction_sd_ms)
        yield from self.wait(max(reaction_ms, timing.least_reaction_ms))
        self.presses += 1
        self._move_switch(self.t_ms, True)
        yield from self.wait(hold_ms or timing.press_ms)
        self._move_switch(self.t_ms, False)
        yield from self.wait(_LETTING_GO_MS)

    def choose(self, action: Action) -> Iterator[Sample]:
        """Until some control has been chosen, which by mistake may be another one."""
        began_ms = self.t_ms
        while self.t_ms - began_ms < _MOST_WAIT_MS:
            scan = self._see().scan
            if not (scan and scan.lit):
                yield from self.press()
                continue
            if not any(control.action == action for group in scan.groups for control in group):
                return
            if self._would_press(scan, action):
                yield from self.press()
                after = self._see().scan
                if not (after and after.is_inside):
                    return
                continue
            while (now := self._see().scan) and now.lit == scan.lit:
                yield from self.wait(_STEP_MS)
                if self.t_ms - began_ms > _MOST_WAIT_MS:
                    return

    def type(self, goal: str) -> Iterator[Sample]:
        """It ends when the text is `goal`, or they give up."""
        plan, best, stuck, read = ScanPlan(goal), (0, 0), 0, list[Control]()
        yield from self.wait(1000)
        while stuck < _PATIENCE:
            view = self._see()
            if view.text == goal and not (view.spelling or view.calling):
                return
            if not view.scan:
                yield from self.press()
            else:
                wanted, offered = plan.next_action(view), with_verb(view, Verb.PREDICTED)
                if offered != read:  # while the light moves on, so they may miss their row
                    read, actions = offered, [control.action for control in offered]
                    count = actions.index(wanted) + 1 if wanted in actions else len(actions)
                    yield from self.wait(READING_MS * count)
                yield from self.choose(wanted)
            done = plan.progress(self._see())
            best, stuck = (done, 0) if done > best else (best, stuck + 1)

    def _would_press(self, scan: Scan, action: Action) -> bool:
        if any(control.action == action for control in scan.lit):
            return self._rng.random() >= self._timing.missed
        group = next(group for group in scan.groups if scan.lit[0] in group)
        places: list[tuple[Control, ...]] = list(scan.groups)
        if scan.is_inside:
            places = [(control,) for control in group]
        following = places[places.index(scan.lit) + 1 :][:1]
        is_next = any(control.action == action for place in following for control in place)
        return is_next and self._rng.random() < self._timing.early
