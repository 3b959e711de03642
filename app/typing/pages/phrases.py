"""Ready phrases: their categories, those of one category, and those found by a word."""

from ....stimuli.errors import YarbusError
from ....stimuli.view import Action, Control, PageId
from ...locale import N_, _
from ...text.phrases import find_phrases, phrase_book, with_phrase, without_phrase
from ..controls import Button, back, opens
from ..state import TypingState
from ..writing import Aside
from .page import HOME, Go, Page
from .talk import Saying


class Categories(Page):
    id = PageId.PHRASES
    hint = N_("Choose a kind of phrase, or find one by a word of it.")

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Phrases"), cls.id, "message-text-outline")

    def body(self) -> list[Control]:
        book = phrase_book(self.state.settings)
        return self.grid([opens(name, f"{Category.id}:{name}") for name in book])

    def bar(self) -> list[Button]:
        return [back(), Button(_("Find"), "find", icon="magnify")]

    def do_find(self, _value: str) -> Go:
        title = _("Trace a word of the phrase")
        self.state.put_aside(Aside(title, _("Find"), Found.id, one_word=True))
        return HOME


class Found(Saying):
    id = "found"
    hint = N_("Rest on a phrase to say it.")
    parent = PageId.PHRASES

    def open(self) -> None:
        if not self.phrases():
            self.state.tell(_("No phrase has “{word}” in it.").format(word=self.value))

    def phrases(self) -> list[str]:
        return find_phrases(self.state.settings, self.value)

    def body(self) -> list[Control]:
        return self.sayings(self.phrases())


class Category(Saying):
    id = "category"
    parent = PageId.PHRASES

    _removing = False

    def refresh(self) -> None:
        self.hint = N_("Rest on the phrase to remove.") if self._removing else Found.hint
        if not phrase_book(self.state.settings).get(self.value):
            self.hint = N_("Write the phrase first, then come back here.")

    def body(self) -> list[Control]:
        controls = self.sayings(phrase_book(self.state.settings).get(self.value, []))
        return [
            its._replace(action=Action("remove", its.action.value), style="urgent")
            if self._removing and its.guarded
            else its
            for its in controls
        ]

    def bar(self) -> list[Button]:
        style = "on" if self._removing else "plain"
        return [
            back(),
            Button(_("Add my text"), "add", icon="plus"),
            Button(_("Remove one"), "removing", style=style, icon="minus"),
        ]

    def question(self, action: Action) -> tuple[str, str]:
        return (_("Yes, remove"), action.value) if self._removing else super().question(action)

    def do_add(self, _value: str) -> None:
        """What is new in the text; or else the last thing said."""
        state = self.state
        phrase = " ".join((state.writer.unsaid or next(iter(state.said.lines), "")).split())
        if not phrase:
            raise YarbusError(_("Write the phrase first, then come back here."))
        state.change(**with_phrase(state.settings, phrase, self.value))
        state.tell(_("Added: {text}").format(text=phrase))

    def do_removing(self, _value: str) -> None:
        self._removing = not self._removing

    def do_remove(self, phrase: str) -> None:
        self._removing = False
        self.state.change(**without_phrase(self.state.settings, phrase))
        self.state.tell(_("Removed: {text}").format(text=phrase))
