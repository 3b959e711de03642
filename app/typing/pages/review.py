"""A traced sentence with every word's alternatives below it. One dwell changes any of them."""

import math

from ....stimuli.view import Control, Verb
from ...locale import N_, _
from ..controls import Button, back
from ..entry.sentences import REVIEW
from .page import HOME, Go, Page


class ReviewPage(Page):
    """Changes or removes any word of a sentence that has not yet been accepted."""

    id = REVIEW
    hint = N_("Below each word is what else it could be. Rest on the right one.")

    def body(self) -> list[Control]:
        area, columns = self.state.regions.page, self._columns
        words, rows = self.state.entry.review(), int(area.height / self.state.regions.target_px)
        first = self._sheets["body"] % (math.ceil(len(words) / columns) or 1) * columns
        return [
            self.place(button._replace(steady=True), area.cell(column, row, columns, rows))
            for column, buttons in enumerate(words[first : first + columns])
            for row, button in enumerate(buttons[:rows])
        ]

    def bar(self) -> list[Button]:
        more = Button(_("Next"), Verb.NEXT, "body", icon="chevron-right")
        return [back(), *[more] * (len(self.state.entry.review()) > self._columns)]

    def do_pick(self, value: str) -> Go:
        self.state.entry.pick(value)
        return HOME

    @property
    def _columns(self) -> int:
        regions = self.state.regions
        return max(2, int(regions.page.width / (1.8 * regions.target_px)))
