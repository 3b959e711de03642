"""Boards of things to say: the first, any other, and the buttons that are found by a word."""

import math

from ....stimuli.errors import YarbusError
from ....stimuli.view import Action, Control, PageId
from ...formats.boards import Board
from ...locale import N_, _
from ...text.boards.editing import with_phrase, without_phrase
from ...text.boards.ready import FIRST, MINE
from ..asides import FINDING
from ..controls import Button, back, opens
from ..state import TypingState
from .page import HOME, Go, Page
from .saying import BOARD, SAYING_VERBS, SayingPage, words_of

_LEAST_SHAPE = 1.2
_LEAST_GRID = (3, 2)
"""No button is larger than a place in this, or the Yes that confirms it could lie inside it."""


class BoardPage(SayingPage):
    """A board, to say, add to or remove from. Its value is the ids of those that led to it, too."""

    id = BOARD
    most_cells = (4, 4)

    _removing = False

    def __init__(self, state: TypingState, value: str = "") -> None:
        super().__init__(state, value)
        *before, name = value.split("/")
        self.board_id = state.boards.book.id_of(name or MINE)
        self._trail = (*before, self.board_id)
        self.parent = f"{BOARD}:{'/'.join(before)}" if before else PageId.PHRASES

    @property
    def board(self) -> Board:
        """A carer may delete it while it is open."""
        return self.state.boards.book.shown.get(self.board_id) or Board("")

    def open(self) -> Go:
        return PageId.PHRASES if self.board_id == FIRST else None

    def refresh(self) -> None:
        self.hint = N_("Rest on the phrase to remove.") if self._removing else FoundPage.hint
        if not self.board.buttons:
            self.hint = N_("Write the phrase first, then come back here.")

    def body(self) -> list[Control]:
        """In their own places if gaze is accurate enough; or else in order, on several sheets."""
        board, regions = self.board, self.state.regions
        cells = [cell and self._button(self.button_for(cell, self._trail)) for cell in board.cells]
        area, columns = regions.page, board.columns
        rows = math.ceil(len(cells) / (columns or 1))
        width_px = max(_LEAST_SHAPE * regions.target_px, regions.least_width_px)
        if not (0 < columns * width_px <= area.width and rows * regions.target_px <= area.height):
            return self.grid([cell for cell in cells if cell], most=self.most_cells)
        area = area._replace(
            width=area.width * min(columns / _LEAST_GRID[0], 1),
            height=area.height * min(rows / _LEAST_GRID[1], 1),
        )
        return [
            self.place(cell, area.cell(at % columns, at // columns, columns, rows))
            for at, cell in enumerate(cells)
            if cell
        ]

    def bar(self) -> list[Button]:
        style = "on" if self._removing else "plain"
        is_deep = len(self._trail) > 1 or self.board.stays_open
        return [
            back(),
            *([opens(_("Keyboard"), HOME, "keyboard-outline")] if is_deep else ()),
            Button(_("Add my text"), "add", icon="plus"),
            Button(_("Remove one"), "removing", style=style, icon="minus"),
        ]

    def question(self, action: Action) -> tuple[str, str]:
        return (_("Yes, remove"), action.value) if self._removing else super().question(action)

    def after_saying(self) -> Go:
        return None if self.board.stays_open else HOME

    def do_add(self, _value: str) -> None:
        """What is new in the text; or else the last thing said."""
        state, book = self.state, self.state.boards.book
        phrase = " ".join((state.writer.unsaid or state.conversation.last_said).split())
        if not phrase:
            raise YarbusError(_("Write the phrase first, then come back here."))
        board_id = self.board_id if self.board_id in book.stored else MINE
        state.change_boards(with_phrase(book, board_id, phrase))
        state.tell(_("Added: {text}").format(text=phrase))

    def do_removing(self, _value: str) -> None:
        self._removing = not self._removing

    def do_remove(self, phrase: str) -> None:
        self._removing, book = False, self.state.boards.book
        if self.board_id in book.stored:
            self.state.change_boards(without_phrase(book, self.board_id, phrase))
        self.state.tell(_("Removed: {text}").format(text=phrase))

    def _button(self, button: Button) -> Button:
        if not (self._removing and button.verb in SAYING_VERBS):
            return button
        words = words_of(Action(button.verb, button.value))
        return button._replace(
            verb="remove", value=words, style="urgent", icon="minus", guarded=True
        )


class FirstBoardPage(BoardPage):
    """The board that leads to the others."""

    id = PageId.PHRASES
    hint = N_("Choose a kind of phrase, or find one by a word of it.")
    most_cells = (5, 4)

    def __init__(self, state: TypingState, value: str = "") -> None:
        super().__init__(state, FIRST)
        self._trail, self.parent = (), HOME

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Phrases"), cls.id, "message-text-outline")

    def open(self) -> None:
        pass

    def refresh(self) -> None:
        pass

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
    """The buttons that have the word which is its value."""

    id = FINDING.purpose
    hint = N_("Rest on a phrase to say it.")
    parent = PageId.PHRASES

    def open(self) -> None:
        if not self.state.boards.book.find(self.value):
            self.state.tell(_("No phrase has “{word}” in it.").format(word=self.value))

    def body(self) -> list[Control]:
        found = self.state.boards.book.find(self.value)
        return self.grid([self.button_for(button) for button in found], most=(4, 4))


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
