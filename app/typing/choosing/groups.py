"""The order in which a page's controls are scanned."""

import itertools
from collections.abc import Iterable

from ....stimuli.screen import Box
from ....stimuli.view import Action, Control, Verb

Groups = tuple[tuple[Control, ...], ...]
_RANKS = {Action(Verb.CALL): 0, Action(Verb.CALL, "stop"): 2}
"""Call comes before the replies, and Stop calling after, so that stray presses end no call."""


def scan_groups(controls: Iterable[Control], last: Box) -> Groups:
    """Call and the quick replies, then each row from the top, then what lies in `last`."""
    urgent, rows, aside = list[Control](), list[Control](), list[Control]()
    for control in sorted(controls, key=lambda control: (round(control.box.y), control.box.x)):
        if control.action.verb in (Verb.CALL, Verb.REPLY):
            urgent.append(control)
        elif control.style != "area":
            (aside if last.contains(*control.box[:2]) else rows).append(control)
    urgent.sort(key=lambda control: _RANKS.get(control.action, 1))
    by_row = (tuple(row) for _y, row in itertools.groupby(rows, lambda c: round(c.box.y)))
    return tuple(group for group in (tuple(urgent), *by_row, tuple(aside)) if group)
