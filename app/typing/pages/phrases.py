"""Ready phrases: their categories, those of one category, and those found by a word."""

from itertools import chain, repeat

from ....stimuli.errors import YarbusError
from ....stimuli.view import Action, Control, PageId, Verb
from ...locale import N_, _
from ...text.phrases import find_phrases, phrase_book, with_phrase, without_phrase
from ..asides import FINDING
from ..controls import Button, back, opens
from ..state import TypingState
from .page import HOME, Go, Page
from .talk import SayingPage

_ICONS = (
    *(
        "star-outline",
        "alert",
        "lungs",
        "bed-outline",
        "pill",
        "shower-head",
        "silverware-fork-knife",
    ),
    *("forum-outline", "account-multiple-outline", "emoticon-outline", "home-outline"),
    *("calendar-outline", "monitor"),
)
"""For the person's own, and then the categories, which have one order in every language."""


class CategoriesPage(Page):
    """Lists the categories of ready phrases."""

    id = PageId.PHRASES
    hint = N_("Choose a kind of phrase, or find one by a word of it.")

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Phrases"), cls.id, "message-text-outline")

    def body(self) -> list[Control]:
        book = phrase_book(self.state.settings)
        buttons = [
            opens(name, f"{CategoryPage.id}:{name}", icon)
            for name, icon in zip(book, chain(_ICONS, repeat("")), strict=False)
        ]
        return self.grid([b._replace(style="urgent") if b.icon == "alert" else b for b in buttons])

    def bar(self) -> list[Button]:
        return [
            back(),
            Button(_("Find"), "find", icon="magnify"),
            opens(_("Learned"), LearnedPage.id, "school-outline"),
        ]

    def do_find(self, _value: str) -> Go:
        self.state.finish_tracing()
        self.state.documents.begin_aside(FINDING)
        return HOME


class FoundPage(SayingPage):
    """The phrases that contain the word which is its value."""

    id = FINDING.purpose
    hint = N_("Rest on a phrase to say it.")
    parent = PageId.PHRASES

    def open(self) -> None:
        if not self.phrases():
            self.state.tell(_("No phrase has “{word}” in it.").format(word=self.value))

    def phrases(self) -> list[str]:
        return find_phrases(self.state.settings, self.value)

    def body(self) -> list[Control]:
        return self.sayings(self.phrases())


class LearnedPage(Page):
    """The sentences learned from the person's writing, to dismiss those that are wrong."""

    id = "learned"
    hint = N_("These sentences may be suggested as you write. Rest on one to forget it.")
    parent = PageId.PHRASES

    def body(self) -> list[Control]:
        return self.grid(
            [
                Button(sentence[:120], "forget", sentence, steady=True, guarded=True)
                for sentence in self.state.writer.vocabulary.sentences
            ],
            most=(4, 4),
        )

    def question(self, action: Action) -> tuple[str, str]:
        return _("Yes, forget it"), action.value

    def do_forget(self, sentence: str) -> None:
        self.state.writer.vocabulary.forget_sentence(sentence)
        self.state.tell(_("Removed: {text}").format(text=sentence))


class CategoryPage(SayingPage):
    """The phrases of the category which is its value, to say, add to or remove."""

    id = "category"
    parent = PageId.PHRASES

    _removing = False

    def refresh(self) -> None:
        self.hint = N_("Rest on the phrase to remove.") if self._removing else FoundPage.hint
        if not phrase_book(self.state.settings).get(self.value):
            self.hint = N_("Write the phrase first, then come back here.")

    def body(self) -> list[Control]:
        controls = self.sayings(phrase_book(self.state.settings).get(self.value, []))
        return [
            control._replace(
                action=Action("remove", control.action.value),
                style="urgent",
                icon="minus",
                guarded=True,
            )
            if self._removing and control.action.verb == Verb.SAY
            else control
            for control in controls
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
        phrase = " ".join((state.writer.unsaid or state.conversation.last_said).split())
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
