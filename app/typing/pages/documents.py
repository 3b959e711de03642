"""The list of documents. The one that is open is saved at every change, as the draft."""

import textwrap

from ....stimuli.errors import YarbusError
from ....stimuli.view import Action, Control, Verb
from ...locale import N_, _
from ..asides import ASIDES, NAMING, RENAMING
from ..controls import Button, back, opens
from ..effects import Export
from ..state import TypingState
from .page import HOME, Go, Page

_PREVIEW = 40


class DocumentsPage(Page):
    """Opens, creates, renames, exports and deletes documents."""

    id = "documents"
    hint = N_("Rest on a document to open it.")

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Documents"), cls.id, "file-document-multiple-outline")

    def open(self) -> Go:
        if not self.state.documents.can_shelve:
            self.state.tell(_("The file of documents cannot be used, so this text stays open."))
            return HOME
        self.state.finish_tracing()
        return None

    def body(self) -> list[Control]:
        opened = self.state.writer.name
        return self.grid(
            [
                Button(
                    name or _("Conversation"),
                    "document",
                    name,
                    "on" if name == opened else "plain",
                    textwrap.shorten(text[: 2 * _PREVIEW], _PREVIEW, placeholder="…"),
                    steady=True,
                )
                for name, text in self.state.documents.texts.items()
            ],
            most=(4, 3),
        )

    def bar(self) -> list[Button]:
        named = [
            Button(_("Rename"), "name", RENAMING.purpose, icon="rename-outline"),
            Button(_("Delete it"), Verb.DISCARD, icon="delete-outline", guarded=True),
        ]
        return [
            back(),
            Button(_("New"), "name", NAMING.purpose, icon="file-plus-outline"),
            Button(_("Export"), "export", icon="export-variant"),
            *(named if self.state.writer.name else ()),
        ]

    def question(self, action: Action) -> tuple[str, str]:
        return _("Yes, delete for good"), self.state.writer.name

    def do_document(self, name: str) -> Go:
        self.state.documents.open(name)
        return HOME

    def do_name(self, purpose: str) -> Go:
        if purpose == NAMING.purpose and self.state.documents.is_full:
            raise YarbusError(_("There is no room for another document. Delete one first."))
        self.state.documents.begin_aside(ASIDES[purpose])
        return HOME

    def do_export(self, _value: str) -> Go:
        writer = self.state.writer
        self.state.emit(Export(writer.name, writer.main.with_spelling))
        return HOME

    def do_discard(self, _value: str) -> None:
        self.state.documents.discard()


class NamedPage(Page):
    """A step, not a screen: it makes the document whose name has just been written."""

    id = NAMING.purpose

    def open(self) -> Go:
        self.state.documents.create(self.value)
        return HOME


class RenamedPage(Page):
    """A step, not a screen: it gives the open document the name that has just been written."""

    id = RENAMING.purpose

    def open(self) -> Go:
        self.state.documents.rename(self.value)
        return HOME
