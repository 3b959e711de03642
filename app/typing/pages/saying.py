"""What the pages with whole things to say have in common: the buttons, and their guards."""

from collections.abc import Sequence

from ....stimuli.view import Action, Control, Verb
from ...formats.boards import BoardButton
from ...locale import _
from ..controls import Button
from .page import HOME, Go, Page

BOARD = "category"
"""The id of the page that shows a board, as recordings have always had it."""
SAYING_VERBS = (Verb.SAY, Verb.PLAY)
_WORDLESS = "♪"


class SayingPage(Page):
    """A page with whole things to say. Idle gaze would dwell on one, so each asks first."""

    def button_for(self, button: BoardButton, trail: Sequence[str] = ()) -> Button:
        """`trail` is the boards that have led here, for Back to retrace."""
        shown = Button((button.label or button.says)[:120], Verb.SAY, button.text, "text")
        shown = shown._replace(picture=button.picture, colour=button.colour, icon=button.icon)
        if button.link:
            before = trail[: trail.index(button.link)] if button.link in trail else trail
            address = f"{BOARD}:{'/'.join((*before, button.link))}"
            return shown._replace(
                verb=Verb.OPEN,
                value=address,
                style="urgent" if button.urgent else "plain",
                icon=button.icon or "folder-outline",
            )
        if button.sound:
            value = f"{button.sound}:{button.text or _WORDLESS}"
            shown = shown._replace(label=shown.label or _WORDLESS, verb=Verb.PLAY, value=value)
        if button.text in self.state.boards.book.urgent:
            shown = shown._replace(style="urgent")
        return shown._replace(steady=True, guarded=not self.state.settings.speak_at_once)

    def sayings(self, lines: Sequence[str], most: tuple[int, int] = (4, 4)) -> list[Control]:
        return self.grid([self.button_for(BoardButton(line)) for line in lines], most=most)

    def question(self, action: Action) -> tuple[str, str]:
        return _("Yes, say it"), words_of(action)

    def after_saying(self) -> Go:
        return HOME

    def do_say(self, text: str) -> Go:
        self.state.conversation.say(text)
        return self.after_saying()

    def do_play(self, value: str) -> Go:
        sound, _colon, text = value.partition(":")
        self.state.conversation.say(text, sound)
        return self.after_saying()


def words_of(action: Action) -> str:
    return action.value.partition(":")[2] if action.verb == Verb.PLAY else action.value
