"""The menu: a few things to do with the text, and every page that asks to be listed."""

from ....models.language.script import script_for
from ....stimuli.view import Action, Control, PageId, Verb
from ...locale import _
from ..controls import Button
from ..effects import Copy
from .page import HOME, PAGES, Go, Page


class MorePage(Page):
    """The menu of all that is not on the keyboard's own page."""

    id = PageId.MORE

    def body(self) -> list[Control]:
        state, other = self.state, self.state.settings.other_language
        listed = [
            page.menu(state)
            for _name, page in sorted(PAGES.items())
            if not (page.needs_gaze and state.access.is_scanning)
        ]
        buttons = [
            Button(_("Clear"), Verb.CLEAR, "", "plain", _("Undo brings it back"), "eraser"),
            Button(_("Copy"), "copy", caption=_("to the clipboard"), icon="content-copy"),
            Button(_("Re-centre"), Verb.RECENTRE, caption=_("one dot"), icon="crosshairs"),
            Button(_("Recalibrate"), Verb.RECALIBRATE, caption=_("half a minute"), icon="target"),
        ]
        buttons[0] = buttons[0]._replace(guarded=True)
        if other and other != state.settings.language:
            buttons.insert(0, Button(script_for(other).name, "other_language", icon="translate"))
        return self.grid([*buttons, *filter(None, listed)], most=(4, 3))

    def question(self, action: Action) -> tuple[str, str]:
        if action.verb == Verb.CLEAR:
            return _("Yes, clear"), self.state.writer.document.text
        return super().question(action)

    def do_clear(self, _value: str) -> Go:
        self.state.writer.editor.clear()
        return HOME

    def do_copy(self, _value: str) -> Go:
        self.state.emit(Copy(self.state.writer.document.text))
        self.state.tell(_("The text is on the clipboard."))
        return HOME

    def do_other_language(self, _value: str) -> Go:
        settings = self.state.settings
        self.state.change(language=settings.other_language, other_language=settings.language)
        return HOME
