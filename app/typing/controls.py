"""Controls before they have a place, and the placing of them."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...stimuli.screen import Box
from ...stimuli.view import Action, Control, ControlStyle, Verb
from ..locale import _


class Button(NamedTuple):
    """A `Control` that has no place yet."""

    label: str
    verb: str
    value: str = ""
    style: ControlStyle = "plain"
    caption: str = ""
    icon: str = ""
    slowness: float = 1.0
    """Its dwell time, as a multiple of the usual one."""
    steady: bool = False
    guarded: bool = False
    vital: bool = False
    shift_px: tuple[float, float] | None = None
    """Where corrected gaze lands, from the control, if it is the one that is meant."""
    picture: str = ""
    colour: str = ""

    def at(self, box: Box, usual_ms: float) -> Control:
        shift = self.shift_px
        return Control(
            Action(self.verb, self.value),
            self.label,
            box,
            usual_ms * self.slowness,
            style=self.style,
            caption=self.caption,
            icon=self.icon,
            steady=self.steady,
            guarded=self.guarded,
            vital=self.vital,
            reach=shift and box._replace(x=box.x + shift[0], y=box.y + shift[1]),
            picture=self.picture,
            colour=self.colour,
        )


def opens(label: str, page: str, icon: str = "", caption: str = "") -> Button:
    """`page` is a page's id, and after a colon its value."""
    return Button(label, Verb.OPEN, page, caption=caption, icon=icon)


def back() -> Button:
    return Button(_("Back"), Verb.BACK, icon="arrow-left")


def one_sheet(choices: Sequence[Button], room: int, sheet: int, part: str) -> list[Button | None]:
    """As many as there is `room` for. If that is not all, the last place leads to the rest."""
    if len(choices) <= room:
        return list(choices)
    sheets = math.ceil(len(choices) / (room - 1))
    at = sheet % sheets
    shown: list[Button | None] = [*choices[at * (room - 1) :][: room - 1]]
    more = Button(_("Next"), Verb.NEXT, part, caption=f"{at + 1} / {sheets}", icon="chevron-right")
    return [*shown, *[None] * (room - 1 - len(shown)), more]
