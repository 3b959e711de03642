"""The home page while scanning: letters in a grid, with the commonest the fewest steps away."""

import functools
import math
from collections import Counter

from ....models.language.lexicon import Lexicon
from ....stimuli.view import Control, PageId, Verb
from ...locale import _
from ...text.spacing import marks_at_hand
from ..controls import Button, opens
from .spelling import LettersPage

_SUGGESTIONS = 5
_COUNTED_WORDS = 5000
_BACKSPACE_RANK = 9
_GRID_SHAPE = 1.1


class LetterGridPage(LettersPage, by_address=False):
    """Stands in for both the traced keyboard and Spell, which need gaze or take many steps."""

    is_home = True

    @property
    def has_keyboard(self) -> bool:
        return False

    def keys(self) -> list[Control]:
        regions, cells = self.state.regions, self.cells()
        columns = math.ceil(math.sqrt(_GRID_SHAPE * len(cells)))
        rows = math.ceil(len(cells) / columns)
        places = sorted(((at % columns, at // columns) for at in range(len(cells))), key=self.rank)
        row = regions.row._replace(x=regions.page.x, width=regions.page.width)
        return [
            *(
                self.place(button, row.cell(at, 0, _SUGGESTIONS, 1))
                for at, button in enumerate(self.suggestions())
            ),
            *(
                self.place(button, regions.below_row.cell(*place, columns, rows))
                for button, place in zip(cells, places, strict=True)
            ),
            *self.pinned()[0],
        ]

    def rank(self, place: tuple[int, int]) -> tuple[int, int]:
        """Of a column and row: the steps that it takes to get there, then the row."""
        return sum(place), place[1]

    def cells(self) -> list[Button]:
        """The likeliest first."""
        state = self.state
        cells = self.buttons(_by_frequency(state.settings.language, state.script.alphabet))
        cells.insert(_BACKSPACE_RANK, Button(_("Backspace"), Verb.BACKSPACE))
        marks = marks_at_hand(state.script, state.writer.document.before)
        return [
            Button(_("Space"), Verb.SPACE),
            *cells,
            *(Button(mark, Verb.MARK, mark, "letter") for mark in marks[::2]),
        ]

    def suggestions(self) -> list[Button]:
        """Next words, or completions of what is being spelled; the likeliest first."""
        state, writer = self.state, self.state.writer
        if not state.settings.predict:
            return []
        state.next_word.update()
        prefix, context = state.script.lower(writer.document.spelling), state.next_word.context
        if prefix:
            words = writer.vocabulary.completions(context, prefix, _SUGGESTIONS, len(prefix) > 1)
        else:
            words = writer.vocabulary.next_words(context, _SUGGESTIONS)
        return [
            Button(writer.editor.shown(word), Verb.PREDICTED, word, "completion")
            for word, _chance in words
        ]

    def bar(self) -> list[Button]:
        spelling = {(button.verb, button.value): button for button in super().bar()}
        kept = [(Verb.UNDO, ""), (Verb.DELETE_WORD, ""), (Verb.SHIFT, "")]
        kept += [(Verb.OPEN, PageId.SYMBOLS), (Verb.OPEN, PageId.ACCENTS)]
        to_end = Button(_("To end"), "to_end", style="on", icon="page-last")
        return [
            opens(_("Talk"), PageId.TALK, "forum-outline"),
            *(spelling[key] for key in kept),
            opens(_("More"), PageId.MORE, "dots-horizontal"),
            *([] if self.state.writer.document.is_at_end else [to_end]),
            *self.pinned()[1],
        ]

    def do_to_end(self, _value: str) -> None:
        self.finish()
        self.state.writer.document.to_end()


@functools.cache
def _by_frequency(language: str, alphabet: str) -> str:
    lexicon, counts = Lexicon.for_language(language), Counter[str]()
    for word, share in zip(lexicon.words[:_COUNTED_WORDS], lexicon.prior, strict=False):
        for letter in word:
            counts[letter] += share
    return "".join(sorted(alphabet, key=lambda letter: -counts[letter]))
