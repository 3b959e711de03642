"""Keeping up in a conversation: short replies, saying it again, and what has been said."""

from dataclasses import replace

from ....stimuli.view import Control, PageId, TypingView
from ...locale import N_, _
from ..asides import SAYING
from ..controls import Button, back, opens
from ..effects import Speak
from .page import HOME, Go, Page
from .saying import SayingPage

_SHORT_REPLIES = (
    N_("Please wait"),
    N_("Thank you"),
    N_("I don't know"),
    N_("Maybe"),
    N_("Sorry"),
    N_("That's not what I meant"),
    N_("Please say that again"),
    N_("I'm all right"),
    N_("Hello"),
    N_("Goodbye"),
    N_("Ha ha!"),
    N_("I have something to say"),
)


class TalkPage(SayingPage):
    """Short replies, and the controls for speech."""

    id = PageId.TALK
    life_ms = 20_000

    def body(self) -> list[Control]:
        return self.sayings([_(text) for text in _SHORT_REPLIES], most=(4, 3))

    def bar(self) -> list[Button]:
        return [
            back(),
            Button(_("Stop"), "hush", icon="volume-off"),
            Button(_("Repeat"), "repeat", icon="repeat", slowness=1.35, steady=True),
            opens(_("Phrases"), PageId.PHRASES, "message-text-outline"),
            Button(_("Aside"), "aside", icon="comment-plus-outline"),
            opens(_("History"), HistoryPage.id, "history"),
            opens(_("Show"), ShowPage.id, "format-size"),
            opens(_("One by one"), PageId.BY_SENTENCE, "step-forward"),
        ]

    def do_hush(self, _value: str) -> Go:
        self.state.emit(Speak(""))
        return HOME

    def do_repeat(self, _value: str) -> Go:
        for line in self.state.conversation.said.lines[:1]:
            self.state.conversation.say(line)
        return HOME

    def do_aside(self, _value: str) -> Go:
        self.state.finish_tracing()
        self.state.documents.begin_aside(SAYING)
        return HOME


class HistoryPage(SayingPage):
    """What was said before, to say it again."""

    id = "history"
    hint = N_("What you have said, the newest first. Rest on one to say it again.")
    parent = PageId.TALK

    def body(self) -> list[Control]:
        return self.sayings(self.state.conversation.said.lines)


class ShowPage(Page):
    """The latest text in large type, for the other person to read."""

    id = "show"
    hint = N_("In large type, for the other person to read.")
    shows_text = pauses_by_itself = False

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        state = self.state
        text = state.writer.unsaid or state.conversation.last_said
        return replace(super().view(controls), large_text=text)
