"""What the pages that write have in common: the edits, and speaking the result."""

from ....stimuli.view import Action, Control, PageId, Verb
from ...locale import _
from ..controls import Button, opens
from .page import HOME, Go
from .saying import SAYING_VERBS, SayingPage


class WritingPage(SayingPage):
    """A page on which the text can be changed and spoken."""

    def beside_text(self) -> list[Control]:
        writer, area = self.state.writer, self.state.regions.beside_text
        first = opens(_("Edit"), PageId.EDIT, "pencil-outline")
        second = Button(_("Speak"), Verb.SPEAK, icon="account-voice", guarded=True)
        if self.state.settings.speak_at_once:
            second = second._replace(guarded=False, steady=True)
        if aside := writer.aside:
            first = Button(_("Leave"), Verb.LEAVE, caption=_("to the text"), icon="arrow-left")
            first = first._replace(
                guarded=bool(writer.document.with_spelling or self.state.entry.unaccepted)
            )
            if aside.purpose:
                second = Button(_(aside.finish), "finish", icon="check")
        return [self.place(b, area.cell(at, 0, 2, 1)) for at, b in enumerate((first, second))]

    def pinned(self) -> tuple[list[Control], list[Button]]:
        """The person's pinned buttons: those at the side, and those that must go in the bar."""
        state, places = self.state, self.state.regions.pinned
        is_own = not (state.study.is_running or state.mode.is_practising)
        buttons = [self.button_for(its) for its in state.boards.book.pinned if is_own]
        buttons = [button._replace(steady=True) for button in buttons]
        return list(map(self.place, buttons, places)), buttons[len(places) :]

    def after_saying(self) -> Go:
        return None

    def deleting(self) -> list[Button]:
        return [
            Button(_("Delete word"), Verb.DELETE_WORD, icon="backspace-outline"),
            Button(_("Undo"), Verb.UNDO, icon="undo"),
        ]

    def question(self, action: Action) -> tuple[str, str]:
        if action.verb in SAYING_VERBS:
            return super().question(action)
        self.finish()
        return _("Yes, drop it") if action.verb == Verb.LEAVE else _("Yes, speak"), self._to_say()

    def finish(self) -> None:
        """Write what is half written."""
        self.state.writer.finish_spelling()

    def do_speak(self, _value: str) -> Go:
        self.finish()
        state, writer = self.state, self.state.writer
        if text := self._to_say():
            state.conversation.say(text)
            writer.mark_said()
        else:
            state.tell(_("There is nothing to say yet."))
        writer.end_aside()
        return HOME

    def do_finish(self, _value: str) -> Go:
        self.finish()
        aside = self.state.writer.aside
        return (
            f"{aside.purpose}:{self.state.writer.end_aside()}" if aside and aside.purpose else None
        )

    def do_leave(self, _value: str) -> Go:
        self.state.writer.end_aside()
        return HOME

    def do_delete_word(self, _value: str) -> Go:
        self.state.writer.editor.delete()

    def do_undo(self, _value: str) -> Go:
        self.state.writer.document.undo()

    def do_redo(self, _value: str) -> Go:
        self.state.writer.document.redo()

    def do_mark(self, mark: str) -> Go:
        writer = self.state.writer
        self.finish()
        writer.editor.insert(mark, writer.number())

    def do_capital(self, _value: str) -> Go:
        self.state.writer.editor.toggle_capital()
        return HOME

    def do_join(self, _value: str) -> Go:
        self.state.writer.editor.toggle_space()
        return HOME

    def _to_say(self) -> str:
        """What is new; with nothing new, the same again."""
        state = self.state
        again = "" if state.writer.aside else state.conversation.last_said
        return state.writer.unsaid or again
