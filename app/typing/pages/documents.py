"""Named texts. The one that is open is saved at every change, as the draft."""

from dataclasses import replace

from ....stimuli.view import Action, Control
from ...formats.writings import Draft, Shelf
from ...locale import N_, _
from ..controls import Button, back, opens
from ..effects import Export
from ..state import TypingState
from ..writing import Aside
from .page import HOME, Go, Page

MAX_DOCUMENTS = 500
_MAX_NAME = 40
_PREVIEW = 40


class Documents(Page):
    id = "documents"
    hint = N_("Rest on a document to open it.")

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Documents"), cls.id, "file-document-multiple-outline")

    def open(self) -> Go:
        if not self.state.setup.has_shelf:
            self.state.tell(_("The file of documents cannot be used, so this text stays open."))
            return HOME
        self.state.entry.finish()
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
                    " ".join(text[:_PREVIEW].split()),
                    steady=True,
                )
                for name, text in _texts(self.state).items()
            ],
            most=(4, 3),
        )

    def bar(self) -> list[Button]:
        named = [
            Button(_("Rename"), "name", Renamed.id, icon="rename-outline"),
            Button(_("Delete it"), "discard", icon="delete-outline", guarded=True),
        ]
        return [
            back(),
            Button(_("New"), "name", Named.id, icon="file-plus-outline"),
            Button(_("Export"), "export", icon="export-variant"),
            *(named if self.state.writer.name else ()),
        ]

    def question(self, action: Action) -> tuple[str, str]:
        return _("Yes, delete for good"), self.state.writer.name

    def do_document(self, name: str) -> Go:
        self.state.put_aside(None)
        _switch(self.state, _texts(self.state), name)
        return HOME

    def do_name(self, then: str) -> Go:
        self.state.put_aside(Aside(_("The document's name"), _("Done"), then))
        return HOME

    def do_export(self, _value: str) -> Go:
        draft = self.state.writer.draft
        self.state.emit(Export(draft.name or _("Conversation"), draft.text))
        return HOME

    def do_discard(self, _value: str) -> None:
        texts, name = _texts(self.state), self.state.writer.name
        if name:
            del texts[name]
            _switch(self.state, texts, "")


class Named(Page):
    """A step, not a screen: it makes the document whose name has just been written."""

    id = "named"

    def open(self) -> Go:
        texts = _texts(self.state)
        if len(texts) > MAX_DOCUMENTS:
            self.state.tell(_("There is no room for another document. Delete one first."))
        else:
            _switch(self.state, texts, self._free_name(texts))
        return HOME

    def _free_name(self, texts: dict[str, str]) -> str:
        stem = " ".join(self.value.split())[: _MAX_NAME - 4].strip() or _("Document")
        names = (f"{stem} {n}" if n > 1 else stem for n in range(1, len(texts) + 2))
        return next(name for name in names if name not in texts)


class Renamed(Named):
    id = "renamed"

    def open(self) -> Go:
        state, texts = self.state, _texts(self.state)
        if old := state.writer.name:
            text = texts.pop(old)
            state.writer.name = self._free_name(texts)
            state.shelf = replace(state.shelf, texts={state.writer.name: text} | texts)
        return HOME


def _texts(state: TypingState) -> dict[str, str]:
    draft = state.writer.draft
    text = f"{draft.text} {draft.spelling}".strip(" ")
    return {"": ""} | state.shelf.texts | {draft.name: text}


def _switch(state: TypingState, texts: dict[str, str], name: str) -> None:
    writer, unsaid = state.writer, state.shelf.unsaid
    if not writer.name:
        unsaid = max(0, len(texts[""]) - writer.spoken)
    text = texts.pop(name, "")
    state.shelf = Shelf({name: text} | texts, unsaid)
    if name != writer.name:
        state.open(Draft(text, name=name, spoken=0 if name else len(text) - unsaid))
