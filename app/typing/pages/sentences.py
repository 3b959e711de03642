"""The text over the whole page, with one sentence marked: to say it, move it or delete it."""

from dataclasses import replace

from ....stimuli.screen import Box
from ....stimuli.view import Control, PageId, TypingView, Verb
from ...locale import N_, _
from ...text import sentences
from ...text.sentences import Extent, sentence_before, sentence_from
from ..controls import Button, back
from ..effects import Speak
from .page import Page


class SentencePage(Page):
    """Steps through the text by sentence. No part of it is a control, so it can be read at ease."""

    _marked: Extent = (0, 0)

    def open(self) -> None:
        self.state.finish_tracing()
        self.do_last("")

    def bar(self) -> list[Button]:
        return [
            back(),
            Button(_("Earlier"), "earlier", icon="chevron-left"),
            Button(_("Later"), "later", icon="chevron-right"),
            *self.tools(),
            Button(_("First"), "first", icon="page-first"),
            Button(_("Last"), "last", icon="page-last"),
        ]

    def tools(self) -> list[Button]:
        raise NotImplementedError

    def readable(self) -> list[Box]:
        return [self._area, self.state.regions.hint]

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        view = super().view(controls)
        return replace(view, text_box=self._area, selection=self._marked, spelling="")

    def do_earlier(self, _value: str) -> None:
        self._mark(self._earlier)

    def do_later(self, _value: str) -> None:
        self._mark(self._later)

    def do_first(self, _value: str) -> None:
        self._marked = sentence_from(self.state.script, self._text, 0)

    def do_last(self, _value: str) -> None:
        self._marked = sentence_before(self.state.script, self._text, len(self._text))

    def _mark(self, sentence: Extent | None) -> None:
        self._marked = sentence or self._marked

    @property
    def _text(self) -> str:
        return self.state.writer.document.text

    @property
    def _earlier(self) -> Extent | None:
        start, stop = sentence_before(self.state.script, self._text, self._marked[0])
        return (start, stop) if start < stop <= self._marked[0] else None

    @property
    def _later(self) -> Extent | None:
        start, stop = sentence_from(self.state.script, self._text, self._marked[1])
        return (start, stop) if start < stop else None

    @property
    def _area(self) -> Box:
        page = self.state.regions.page
        return Box.from_edges(page.left, self.state.regions.viewport.top, page.right, page.bottom)


class BySentencePage(SentencePage):
    """Says one sentence at each dwell, so that the next can wait for its moment."""

    id = PageId.BY_SENTENCE
    hint = N_("Say it speaks the marked sentence, and marks the next.")

    def open(self) -> None:
        super().open()
        writer = self.state.writer
        start, stop = sentence_from(
            self.state.script, self._text, 0 if writer.aside else writer.spoken
        )
        if start < stop:
            self._marked = (start, stop)
        else:  # all of it has been said, so it is to be told again
            self.do_first("")

    def body(self) -> list[Control]:
        say = Button(_("Say it"), Verb.SAY, style="best", icon="account-voice", steady=True)
        start, stop = self._marked
        return [self.place(say, self.state.regions.beside_text)] if start < stop else []

    def tools(self) -> list[Button]:
        return [Button(_("Stop"), "hush", icon="volume-off")]

    def do_say(self, _value: str) -> None:
        start, stop = self._marked
        if start < stop:
            self.state.conversation.say(self._text[start:stop])
            self.state.writer.mark_said(stop)
            self._marked = sentence_from(self.state.script, self._text, stop)

    def do_hush(self, _value: str) -> None:
        self.state.emit(Speak(""))


class ArrangingPage(SentencePage):
    """Moves and deletes whole sentences."""

    id = PageId.ARRANGING
    hint = N_("Mark a sentence with Earlier and Later. Then move it, or delete it.")

    def tools(self) -> list[Button]:
        return [
            Button(_("Move up"), "move_up", icon="arrow-up"),
            Button(_("Move down"), "move_down", icon="arrow-down"),
            Button(_("Delete"), "delete", icon="delete-outline", slowness=1.35, steady=True),
            Button(_("Undo"), Verb.UNDO, icon="undo"),
        ]

    def do_move_up(self, _value: str) -> None:
        start, stop = self._marked
        if earlier := self._earlier:
            sentences.swap(self.state.writer.document, earlier, self._marked)
            self._marked = (earlier[0], earlier[0] + stop - start)

    def do_move_down(self, _value: str) -> None:
        start, stop = self._marked
        if later := self._later:
            sentences.swap(self.state.writer.document, self._marked, later)
            self._marked = (later[1] - (stop - start), later[1])

    def do_delete(self, _value: str) -> None:
        sentences.delete(self.state.writer.document, self._marked)
        self._mark_near(self._marked[0])

    def do_undo(self, _value: str) -> None:
        self.state.writer.document.undo()
        self._mark_near(self._marked[0])

    def _mark_near(self, at: int) -> None:
        self._marked = sentence_before(self.state.script, self._text, at + 1)
