"""The guard: what cannot be taken back is shown, and chosen once more, somewhere else."""

import math
from dataclasses import replace

from ....stimuli.screen import Box
from ....stimuli.view import Action, Control, PageId, TypingView
from ...locale import N_, _
from ..controls import Button
from .page import HOME, Go, Page

_READING_MS = 50
"""For each character of what is shown."""
_NEAR = 0.45
"""Of the way from the usual place of Yes to its second."""


class AskingPage(Page, by_address=False):
    """Asks for a confirmation. Idle gaze can dwell on any one control, but not two far apart."""

    id = PageId.ASKING
    hint = N_("Rest on Yes to go ahead. Otherwise nothing happens.")
    has_replies = False
    life_ms = 6_000

    def __init__(self, origin: Page, control: Control) -> None:
        super().__init__(origin.state)
        self._origin, self._control = origin, control
        self._yes, about = origin.question(control.action)
        self._about = about or control.label
        self.life_ms += _READING_MS * min(len(self._about), 600)
        self.state.tell("")

    def body(self) -> list[Control]:
        yes = Button(self._yes, *self._control.action, "best", icon="check", steady=True)
        yes = yes._replace(picture=self._control.picture)  # for someone who does not read
        return [self.place(yes, self._place_of_yes())]

    def _place_of_yes(self) -> Box:
        """The lower left, or the opposite corner for a control that is near that."""
        regions = self.state.regions
        area, asked_at = regions.page, self._control.box[:2]
        corners = [area.part(x, y, x + 0.3, y + 0.3) for x in (0, 0.7) for y in (0, 0.7)]
        usual, second = corners[1:3]
        if regions.is_coarse:  # below, it could be taken for Back
            usual, second = (area.part(x, 0, x + 0.3, 0.45) for x in (0, 0.7))
        elif regions.edition == 1:
            return max(corners, key=lambda corner: math.dist(corner[:2], asked_at))
        is_near = math.dist(usual[:2], asked_at) < _NEAR * math.dist(usual[:2], second[:2])
        return second if is_near else usual

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), large_text=self._about)

    def offers(self, action: Action) -> bool:
        return action == self._control.action or super().offers(action)

    def act(self, action: Action) -> Go:
        if action == self._control.action:
            return self._origin.act(action) or self._origin
        return super().act(action)

    def expire(self) -> Go:
        self.state.tell(_("That was not confirmed, so nothing was done."))
        return HOME

    def do_back(self, _value: str) -> Go:
        return self._origin
