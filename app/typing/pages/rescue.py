"""After a nod: controls that each take a quarter of all gaze, for a calibration that is far off."""

from dataclasses import replace

from ....stimuli.screen import Box
from ....stimuli.view import Control, PageId, TypingView, Verb
from ...locale import N_, _
from ..controls import Button, back
from .page import Page


class RescuePage(Page):
    """Offers Call and recalibration as targets that gaze can hit however far off it is."""

    id = PageId.RESCUE
    hint = N_("If the aim is off, re-centre or recalibrate. To call for help, nod on.")
    life_ms = 30_000
    while_paused = mends_calibration = needs_gaze = True
    shows_text = pauses_by_itself = False

    def controls(self) -> list[Control]:
        """Gaze that is far off lands on one anyway. So all are slow, and none stops a call."""
        state, call = self.state, self.call()
        buttons = [
            Button(_("Re-centre"), Verb.RECENTRE, caption=_("one dot"), icon="crosshairs"),
            Button(_("Recalibrate"), Verb.RECALIBRATE, caption=_("half a minute"), icon="target"),
            back(),
        ]
        if not state.mode.is_calling:
            buttons.append(Button(call.label, *call.action, call.style, icon=call.icon))
        area = state.regions.viewport.part(0, 0, 1, 0.92)
        world = area if state.gaze.is_pointer else area.grown(max(area[2:]))
        return [
            button._replace(vital=True, steady=True)
            .at(area.cell(at % 2, at // 2, 2, 2), call.dwell_ms)
            ._replace(reach=world.cell(at % 2, at // 2, 2, 2))
            for at, button in enumerate(buttons)
        ]

    def readable(self) -> list[Box]:
        return []

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), is_urgent=True)
