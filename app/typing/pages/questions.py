"""What a new typist is asked."""

from dataclasses import replace

from ....stimuli.layouts import LAYOUTS
from ....stimuli.view import Control, PageId, TypingView
from ...formats.settings import NATIVE
from ...locale import N_, _
from ..controls import Button
from .page import HOME, Go, Page

_READING = 2.5


class QuestionPage(Page):
    """A question with a few large answers."""

    is_question = True
    pauses_by_itself = has_replies = False

    def answers(self) -> list[Button]:
        raise NotImplementedError

    def bar(self) -> list[Button]:
        return []

    def body(self) -> list[Control]:
        """Slow and steady, so that reading an answer does not give it."""
        regions, answers = self.state.regions, self.answers()
        page = regions.centred(regions.page) if regions.edition > 1 else regions.page
        area = page.part(0.02, 0.6, 0.98, 0.98)
        return [
            self.place(
                answer._replace(slowness=_READING, steady=True), area.cell(at, 0, len(answers), 1)
            )
            for at, answer in enumerate(answers)
        ]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), is_centred=self.state.regions.edition > 1)


class LayoutsPage(QuestionPage):
    """Asks which keyboard layout to use."""

    id = PageId.LAYOUTS
    title = N_("Which keyboard would you like?")
    hint = N_("Rest your eyes on one. Settings can change it later.")

    def answers(self) -> list[Button]:
        usual = _(LAYOUTS[self.state.script.layout].title)
        return [
            Button(usual, "layout", NATIVE, "best", _("the fastest")),
            Button(_("Alphabetical"), "layout", "alphabetical"),
            Button(_("Very large"), "layout", "large", caption=_("for poor tracking")),
            Button(_("Shuffled"), "layout", "random", caption=_("for research")),
        ]

    def do_layout(self, layout: str) -> Go:
        state = self.state
        state.change(layout=layout)
        state.mode.ask(PageId.CONSENT if state.settings.record is None else "")
        return state.mode.take_put_off() or HOME


class ConsentPage(QuestionPage):
    """Asks whether sessions may be recorded."""

    id = PageId.CONSENT
    title = N_("May Yarbus record your sessions?")
    hint = N_(
        "It holds your gaze, your text, and the words learned from you. It stays on this computer."
    )

    def answers(self) -> list[Button]:
        return [
            Button(_("Do not record"), "record", "no", caption=_("the text is still saved")),
            Button(_("Record my sessions"), "record", "yes", caption=_("to replay later")),
        ]

    def do_record(self, answer: str) -> Go:
        self.state.change(record=answer == "yes")
        self.state.mode.ask("")
        return self.state.mode.take_put_off() or HOME
