"""What every page has. Its method `do_VERB(value)` does an action, and returns where to go."""

import math
from collections.abc import Iterable, Sequence
from typing import ClassVar

from ....stimuli.gaze import Fixation, Sample, Tick
from ....stimuli.screen import Box
from ....stimuli.view import Action, Control, PageId, TypingView, Verb
from ...locale import N_, _
from ..controls import Button, back, one_sheet, opens
from ..state import TypingState

HOME = "home"
PAGES: dict[str, type["Page"]] = {}
REPLIES = (
    (N_("Yes"), "check"),
    (N_("No"), "close"),
    (N_("Please wait"), "timer-sand"),
    (N_("Thank you"), "heart-outline"),
)

_CALL_MS, _STOP_CALL_MS = 2200, 4000
"""Someone who is waiting for help keeps looking back at it."""
_REPLY_SLOWNESS = 1.3
_CELL_SHAPE = 1.6
_MOST_CELLS = (5, 4)


class Page:
    """One screen of the keyboard: its controls, and what each of them does."""

    id: ClassVar[str] = ""
    hint: str = N_("Rest on a choice, or on Back.")
    title: str = ""
    parent: str = HOME
    """Where Back leads, and where it goes when its time is up."""
    life_ms: float = math.inf
    """How long it stays after the last action."""
    while_paused = False
    pauses_by_itself = True
    is_home = is_pause = is_question = calibrates = mends_calibration = decodes = False
    needs_gaze = False
    """It is left when scanning begins, and not listed while that goes on."""
    shows_text = True
    has_replies = True
    """Not where their Yes could be taken for the answer to a question."""

    def __init_subclass__(cls, by_address: bool = True) -> None:
        """One that needs more than a value to open is made by the page that leads to it."""
        if by_address and "id" in vars(cls):
            PAGES[cls.id] = cls

    def __init__(self, state: TypingState, value: str = "") -> None:
        self.state, self.value = state, value
        self._opened_ms = state.clock.elapsed_ms
        self._sheets = {"body": 0, "bar": 0}

    @classmethod
    def menu(cls, state: TypingState) -> Button | None:
        """How it is listed under More, if it is."""
        return None

    # What is on it

    def body(self) -> Iterable[Control]:
        return ()

    def bar(self) -> list[Button]:
        return [back()]

    def row(self) -> Iterable[Control]:
        """Controls above the keys that change with gaze, not just with actions."""
        return ()

    def controls(self) -> Iterable[Control]:
        regions = self.state.regions
        pause = opens(_("Pause"), PageId.PAUSED, "pause")
        shown = one_sheet(self.bar(), regions.bar_slots - 1, self._sheets["bar"], "bar")
        bar = [self.place(b, regions.bar_slot(at)) for at, b in enumerate(shown) if b]
        last = self.place(pause, regions.bar_slot(regions.bar_slots - 1))
        return (*self.body(), *bar, last, *self.replies(), self.call())

    def replies(self, slowness: float = _REPLY_SLOWNESS) -> list[Control]:
        boxes = self.state.regions.replies(self.has_keyboard) if self.has_replies else ()
        return [
            self.place(
                Button(_(text), Verb.REPLY, text, icon=icon, slowness=slowness, steady=True), box
            )
            for (text, icon), box in zip(REPLIES, boxes, strict=False)
        ]

    def lacking(self, controls: Iterable[Control]) -> list[Control]:
        """Yes and No, if `controls` have no quick replies. Scanning has them on every page."""
        if any(control.action.verb == Verb.REPLY for control in controls):
            return []
        labels, boxes = (_("Say yes"), _("Say no")), self.state.regions.replies(False)
        return [
            self.place(Button(label, Verb.REPLY, text, icon=icon), box)
            for label, (text, icon), box in zip(labels, REPLIES, boxes, strict=False)
        ]

    def call(self) -> Control:
        state = self.state
        label, value = (_("Stop calling"), "stop") if state.mode.is_calling else (_("Call"), "")
        button = Button(label, Verb.CALL, value, "urgent", icon="bell-ring", vital=True)
        dwell_ms = _STOP_CALL_MS if state.mode.is_calling else _CALL_MS
        control = button.at(state.regions.call, max(dwell_ms, state.settings.control_dwell_ms))
        return control._replace(reach=None if state.gaze.is_pointer else state.regions.call_reach)

    def readable(self) -> list[Box]:
        regions = self.state.regions
        return [regions.text, regions.hint] if self.shows_text else [regions.hint]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        state, writer = self.state, self.state.writer
        document, partner = writer.document, state.conversation.partner
        heard = partner and _("They said: {text}").format(text=partner)
        return TypingView(
            self.id,
            state.regions,
            (*self.row(), *controls),
            state.notices.current or _(self.hint),
            state.notices.current,
            state.conversation.just_said,
            _(self.title),
            text=document.text,
            shows_text=self.shows_text,
            text_label=_(writer.aside.title) if writer.aside else writer.name,
            heard=heard,
            selection=document.selection,
            spoken=0 if writer.aside else writer.spoken,
            spelling=document.spelling,
            tail=state.entry.tail(),
            calling=state.mode.is_calling,
        )

    def place(self, button: Button, box: Box) -> Control:
        return button.at(box, self.state.settings.control_dwell_ms)

    def grid(
        self,
        buttons: Sequence[Button],
        area: Box | None = None,
        most: tuple[int, int] = _MOST_CELLS,
        shape: float = _CELL_SHAPE,
    ) -> list[Control]:
        """No cell is smaller than the accuracy allows; what does not fit goes on another sheet."""
        area, least_px = area or self.state.regions.page, self.state.regions.target_px
        width_px = max(shape * least_px, min(self.state.regions.least_width_px, area.width / 4))
        columns = min(most[0], max(2, int(area.width / width_px)))
        rows = min(most[1], max(2, int(area.height / least_px)))
        shown = one_sheet(buttons, columns * rows, self._sheets["body"], "body")
        rows = min(rows, max(2, math.ceil(len(shown) / columns)))
        return [
            self.place(button, area.cell(at % columns, at // columns, columns, rows))
            for at, button in enumerate(shown)
            if button
        ]

    # Its life

    def open(self) -> "Go":
        """It has become the page that is shown. A page that is only a step says where next."""

    def refresh(self) -> None:
        """After that, and after anything that may change what is on it."""

    def expire(self) -> "Go":
        """Its time is up."""
        return self.parent

    def close(self) -> None:
        """Another takes its place."""

    def see(self, raw: Sample | Tick, ended: list[Fixation], current: Fixation | None) -> "Go":
        return None

    @property
    def age_ms(self) -> float:
        return self.state.clock.elapsed_ms - max(self._opened_ms, self.state.mode.acted_ms)

    @property
    def is_looked_over(self) -> bool:
        """Time spent here counts towards pausing."""
        return True

    @property
    def has_keyboard(self) -> bool:
        """Its keys, and their chart, leave less room for the quick replies."""
        return self.decodes

    @property
    def is_aimless(self) -> bool:
        return False

    # What it does

    def offers(self, action: Action) -> bool:
        return hasattr(self, f"do_{action.verb}")

    def act(self, action: Action) -> "Go":
        return getattr(self, f"do_{action.verb}")(action.value)

    def question(self, action: Action) -> tuple[str, str]:
        """For a guarded action: the label that agrees to it, and the text that it is about."""
        return _("Yes"), ""

    def do_open(self, address: str) -> "Go":
        return address

    def do_back(self, _value: str) -> "Go":
        return self.parent

    def do_next(self, part: str) -> None:
        self._sheets[part] = self._sheets.get(part, 0) + 1

    def do_call(self, stop: str) -> None:
        self.state.mode.set_calling(not stop)

    def do_nod(self, _value: str) -> "Go":
        return PageId.RESCUE

    def do_long_nod(self, _value: str) -> "Go":
        if self.state.settings.nod_calls:
            self.state.mode.set_calling(True)
        return PageId.RESCUE

    def do_reply(self, text: str) -> "Go":
        self.state.conversation.say(_(text))

    def do_recentre(self, _value: str) -> "Go":
        return f"{PageId.CALIBRATING}:quick"

    def do_recalibrate(self, _value: str) -> "Go":
        return PageId.CALIBRATING


Go = Page | str | None
"""A page, or its address; None to stay."""
