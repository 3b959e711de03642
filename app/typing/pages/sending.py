"""Text and keys for another program: the one that has the focus."""

from ....stimuli.errors import YarbusError
from ....stimuli.view import Action, Control
from ...locale import N_, _
from ..controls import Button, back, opens
from ..effects import Send, SendKey
from ..state import TypingState
from .page import Page
from .pointing import PointingPage

_AGAIN = "again"
_KEYS = {
    "enter": (N_("Enter"), "keyboard-return"),
    "tab": (N_("Tab"), "keyboard-tab"),
    "space": (N_("Space"), "keyboard-space"),
    "backspace": (N_("Backspace"), "backspace-outline"),
    "left": (N_("Left"), "arrow-left"),
    "up": (N_("Up"), "arrow-up"),
    "down": (N_("Down"), "arrow-down"),
    "right": (N_("Right"), "arrow-right"),
    "esc": (N_("Escape"), "keyboard-esc"),
    "ctrl+a": (N_("Select all"), "select-all"),
    "ctrl+c": (N_("Copy"), "content-copy"),
    "ctrl+v": (N_("Paste"), "content-paste"),
    "ctrl+z": (N_("Undo"), "undo"),
    "ctrl+s": (N_("Save"), "content-save-outline"),
    "ctrl+f": (N_("Find"), "magnify"),
    "alt+tab": (N_("Next window"), "window-restore"),
    "page_up": (N_("Page up"), "chevron-double-up"),
    "page_down": (N_("Page down"), "chevron-double-down"),
    "shift+tab": (N_("Tab back"), "keyboard-tab-reverse"),
}


class SendingPage(Page):
    """Types the text, or presses a key, in another program."""

    id = "sending"
    hint = N_("These go to the other program.")
    life_ms = 12_000
    needs_gaze = True  # the switch's key would go to the other program

    @classmethod
    def menu(cls, state: TypingState) -> Button | None:
        listed = opens(_("Send"), cls.id, "send-outline", _("to another program"))
        return listed._replace(guarded=True) if state.settings.send_keys else None

    def body(self) -> list[Control]:
        text = Button(_("Send the text"), "send", "", "on", icon="send-outline", guarded=True)
        writer = self.state.writer
        if writer.main.text and not (any(writer.unsent) or writer.outbox.is_busy):
            text = text._replace(label=_("Send it all again"), value=_AGAIN, style="plain")
        keys = [
            Button(_(label), "key", key, icon=icon, steady=True)
            for key, (label, icon) in _KEYS.items()
        ]
        return self.grid([text, *keys], shape=1.2)

    def bar(self) -> list[Button]:
        return [back(), opens(_("Pointer"), PointingPage.id, "cursor-default-click-outline")]

    def question(self, action: Action) -> tuple[str, str]:
        writer = self.state.writer
        erase, text = (0, writer.main.text) if action.value == _AGAIN else writer.unsent
        return _("Yes, send"), "⌫" * min(erase, 20) + text

    def do_send(self, value: str) -> None:
        writer = self.state.writer
        if writer.outbox.is_busy:
            raise YarbusError(_("The last text is still being sent."))
        if value == _AGAIN:
            writer.outbox.forget(writer.name)
        erase, text = writer.unsent
        if erase or text:
            writer.outbox.begin(writer.name, writer.main.text)
            self.state.emit(Send(erase, text))
        else:
            self.state.tell(_("There is nothing new to send."))

    def do_key(self, key: str) -> None:
        if key in _KEYS:
            self.state.writer.outbox.seal()
            self.state.emit(SendKey(key))
            self.state.tell(_("Sent: {text}").format(text=_(_KEYS[key][0])))
