"""The pause. Only Call and the quick replies work, and going on takes two dwells far apart."""

from ....stimuli.view import Control, PageId, Verb
from ...locale import N_, _
from ..controls import Button, opens
from .page import HOME, Go, Page

_WAKE_MS = 1500
_REPLY_SLOWNESS = 2.6


class PausedPage(Page):
    """Ignores gaze, but for Resume, Call and the quick replies."""

    id = PageId.PAUSED
    title = N_("Paused")
    hint = N_("Nothing is typed. To go on, rest on Resume.")
    is_pause = while_paused = True

    def open(self) -> None:
        self.state.mode.set_paused(True)

    def controls(self) -> list[Control]:
        return [self.resume(), *self.replies(_REPLY_SLOWNESS), self.call()]

    def resume(self) -> Control:
        resume = opens(_("Resume"), PageId.WAKING, "play")._replace(style="best", vital=True)
        regions = self.state.regions
        return resume.at(regions.bar_slot(0, regions.bar_slots * 3 // 10 or 1), _WAKE_MS)


class WakingPage(PausedPage):
    """The second step of resuming, far from the first."""

    id = PageId.WAKING
    hint = N_("Now rest on Yes, resume.")
    life_ms = 4_000

    def resume(self) -> Control:
        yes = Button(_("Yes, resume"), Verb.CONFIRM, style="best", icon="play", vital=True)
        regions = self.state.regions
        return self.place(yes, regions.page.part(0.62, 0, 0.92, 0.5 if regions.is_coarse else 0.27))

    def do_confirm(self, _value: str) -> Go:
        self.state.mode.set_paused(False)
        return HOME
