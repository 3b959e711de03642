"""Clicking and scrolling in other programs. A place takes a dwell, then a finer one, enlarged."""

from dataclasses import replace
from typing import cast

from ....stimuli.screen import Box
from ....stimuli.view import Control, TypingView
from ...locale import N_, _
from ..controls import Button, back, opens
from ..effects import Point, PointerAction
from ..state import TypingState
from .page import Go, Page

_CLICKS = {
    "click": (N_("Click"), "cursor-default-click-outline"),
    "double": (N_("Double click"), "gesture-double-tap"),
    "right": (N_("Right click"), "menu"),
}
_ZOOMED_SDS = 5
"""The part that is enlarged reaches this many times the gaze's error above and below the dwell."""


class PointingPage(Page):
    """Its value is where the last click was, which is where it scrolls."""

    id = "pointing"
    hint = N_("To click, rest on Click, then on the place.")
    needs_gaze = True
    shows_text = pauses_by_itself = has_replies = False

    @classmethod
    def menu(cls, state: TypingState) -> Button | None:
        listed = opens(_("Pointer"), cls.id, "cursor-default-click-outline", _("click and scroll"))
        return listed._replace(guarded=True) if state.settings.send_keys else None

    def bar(self) -> list[Button]:
        keys = opens(_("Keys"), "sending", "keyboard-outline")._replace(guarded=True)
        return [
            back(),
            opens(_("Click"), AimingPage.id, "cursor-default-click-outline"),
            Button(_("Scroll up"), "scroll", "up", icon="chevron-double-up", steady=True),
            Button(_("Scroll down"), "scroll", "down", icon="chevron-double-down", steady=True),
            keys,
        ]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), is_overlay=True)

    def do_scroll(self, way: str) -> None:
        place = self.value.split(",") if self.value else self.state.gaze.placement.screen.box[:2]
        self.state.emit(Point("up" if way == "up" else "down", *map(float, place)))


class AimingPage(PointingPage):
    """Waits for a dwell anywhere on the screen, which it then enlarges."""

    id = "aiming"
    hint = N_("Rest on the place. It will be enlarged.")
    parent = PointingPage.id
    life_ms = 10_000

    @classmethod
    def menu(cls, state: TypingState) -> None:
        return None

    @property
    def area(self) -> Box:
        return self.state.gaze.placement.screen.box

    def bar(self) -> list[Button]:
        return [back()]

    def body(self) -> list[Control]:
        here = Button("", "here", style="area", slowness=1.3, steady=True)
        return [self.place(here, self.area)]

    def readable(self) -> list[Box]:
        return []

    def do_here(self, _value: str) -> Go:
        return ZoomedPage(self.state)


class ZoomedPage(AimingPage, by_address=False):
    """Shows a part of the screen enlarged, to choose the exact spot and the kind of click."""

    id = "zoomed"
    hint = N_("Rest on the very spot, then on the kind of click.")

    def __init__(self, state: TypingState) -> None:
        super().__init__(state)
        self._spot: tuple[float, float] | None = None
        screen, shown = state.gaze.placement.screen.box, self.area
        height = min(
            2 * _ZOOMED_SDS * state.gaze.error_deg * state.gaze.px_per_deg, shown.height / 2
        )
        width = height * shown.width / shown.height
        x, y = state.chooser.chosen_at
        self._part = Box(
            min(max(x, screen.left + width / 2), screen.right - width / 2),
            min(max(y, screen.top + height / 2), screen.bottom - height / 2),
            width,
            height,
        )

    @property
    def area(self) -> Box:
        regions = self.state.regions
        page = regions.page
        return Box.from_edges(page.left, regions.text.top, page.right, page.bottom)

    def bar(self) -> list[Button]:
        """Any dwell picks a spot, so only one of these can show that a click is meant."""
        clicks = [
            Button(_(text), "click", how, icon=icon, steady=True)
            for how, (text, icon) in _CLICKS.items()
        ]
        return [back(), *(clicks if self._spot else ())]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        zoom = (self._part, self.area)
        return replace(super().view(controls), is_overlay=False, zoom=zoom, spot=self._spot)

    def do_here(self, _value: str) -> None:
        self._spot = self.state.chooser.chosen_at

    def do_click(self, how: str) -> Go:
        if not (self._spot and how in _CLICKS):
            return None
        part, shown = self._part, self.area
        x = part.x + (self._spot[0] - shown.x) * part.width / shown.width
        y = part.y + (self._spot[1] - shown.y) * part.height / shown.height
        self.state.writer.outbox.seal()
        self.state.emit(Point(cast(PointerAction, how), x, y))
        return f"{PointingPage.id}:{x},{y}"

    @property
    def age_ms(self) -> float:
        """From when it opened, or a reader's dwells would keep it for ever."""
        return (self.state.clock.elapsed_ms - self._opened_ms) / 2
