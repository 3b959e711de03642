"""Letters, digits and marks, by a dwell on each."""

import string
import unicodedata

from ....stimuli.keyboard import Keyboard, make_keyboard
from ....stimuli.layouts import LAYOUTS
from ....stimuli.screen import Box
from ....stimuli.view import Control, PageId, Verb
from ...locale import N_, _
from ..controls import Button, opens
from .page import HOME, Go
from .writing import WritingPage

_COMPLETION_SLOTS = (3, 2, 4, 1, 5)
_DIGITS = "1234567890"
_MOST_KEYS = (11, 6)
_UNSEEN = {"\u00a0": "⍽", "\u202f": "␣", "\u200c": "¦"}
"""No-break spaces, and the half space of Persian."""


def _visible(character: str) -> str:
    return (
        "◌" + character if unicodedata.combining(character) else _UNSEEN.get(character, character)
    )


def _apart(letters: str) -> str:
    """Arabic letters would join, and read as a word."""
    return (" " if unicodedata.bidirectional(letters[0]) == "AL" else "").join(letters)


class SpellingPage(WritingPage):
    """A page of characters, each of which is chosen by a dwell."""

    def body(self) -> list[Control]:
        dwell_ms = self.state.settings.letter_dwell_ms
        keys = [
            key._replace(dwell_ms=dwell_ms) if key.action.verb == Verb.CHARACTER else key
            for key in self.keys()
        ]
        return [*keys, *self.beside_text()]

    def keys(self) -> list[Control]:
        return self.grid(self.buttons(self.characters()), most=_MOST_KEYS, shape=0.9)

    def characters(self) -> str:
        raise NotImplementedError

    def buttons(self, characters: str) -> list[Button]:
        script, capitals = self.state.script, self.state.writer.editor.next_is_capital
        return [
            Button(_visible(script.upper(c) if capitals else c), Verb.CHARACTER, c, "letter")
            for c in characters
        ]

    def bar(self) -> list[Button]:
        script, shifted = self.state.script, self.state.writer.editor.next_is_capital
        pages = {
            PageId.LETTERS: _apart(script.alphabet[:3]),
            PageId.SYMBOLS: "123",
            PageId.ACCENTS: _apart(script.more_letters[:3]),
        }
        done = Button(_("Done"), Verb.DONE, style="best", icon="check")
        backspace = Button(_("Backspace"), Verb.BACKSPACE, icon="backspace-outline")
        undo = Button(_("Undo"), Verb.UNDO, icon="undo")
        is_coarse = self.state.regions.is_coarse  # a miss of Backspace must not end the word
        return [
            *((backspace, undo, done) if is_coarse else (done, backspace, undo)),
            Button(_("Space"), Verb.SPACE, icon="keyboard-space"),
            Button(_("Shift"), Verb.SHIFT, "", "on" if shifted else "plain", icon="arrow-up-bold"),
            *(opens(label, page) for page, label in pages.items()),
            Button(_("Delete word"), Verb.DELETE_WORD, icon="close"),
        ]

    def do_character(self, character: str) -> Go:
        self.state.writer.editor.spell(character)

    def do_backspace(self, _value: str) -> None:
        self.state.writer.editor.backspace()

    def do_shift(self, _value: str) -> None:
        editor = self.state.writer.editor
        editor.shifted = not editor.shifted

    def do_space(self, _value: str) -> None:
        if spelling := self.state.writer.document.spelling:
            self.state.tallies.count([spelling])
        self.finish()

    def do_done(self, _value: str) -> Go:
        self.do_space("")
        aside = self.state.writer.aside
        return self.do_finish("") if aside and aside.one_word else HOME

    def do_end(self, _value: str) -> Go:
        return self.do_done("")

    def do_back(self, _value: str) -> Go:
        return self.do_done("")


class LettersPage(SpellingPage):
    """The language's letters, with completions of what is being spelled."""

    id = PageId.LETTERS
    hint = N_("Rest on each letter. Done adds the word to your text and your dictionary.")

    def characters(self) -> str:
        return self.state.script.alphabet

    def keys(self) -> list[Control]:
        if self.state.regions.is_large:
            return super().keys()
        keys = self._keyboard().keys
        placed = map(self.place, self.buttons("".join(keys)), keys.values())
        return [*placed, *(self._completions() or self._digits())]

    @property
    def has_keyboard(self) -> bool:
        return self.state.regions.is_coarse and not self.state.regions.is_large

    def do_predicted(self, word: str) -> Go:
        writer = self.state.writer
        shown = writer.editor.shown(word)
        capital = writer.document.spelling[:1].isupper()
        with writer.document.changing():
            writer.document.spelling = self.state.script.capitalise(shown) if capital else shown
            return self.do_done("")

    def _keyboard(self) -> Keyboard:
        """The one that is traced. Searching a shuffled one at every letter would be slow."""
        layout, regions = self.state.layout, self.state.regions
        if regions.edition > 1 and not layout.keyboard.is_shuffled:
            return layout.keyboard
        name = layout.name if LAYOUTS[layout.name].rows else "alphabetical"
        area = regions.keyboard if regions.is_coarse or regions.edition > 1 else regions.below_row
        alphabet = self.state.script.alphabet
        return make_keyboard(name, area, alphabet=alphabet, key_shape=regions.key_shape)

    def _digits(self) -> list[Control]:
        """In the row of completions, while it has none."""
        regions = self.state.regions
        row = Box.from_edges(
            regions.page.left, regions.row.top, regions.page.right, regions.row.bottom
        )
        if regions.edition == 1 or row.width < len(_DIGITS) * regions.least_width_px:
            return []
        return [
            self.place(button._replace(steady=True), row.cell(at, 0, len(_DIGITS), 1))
            for at, button in enumerate(self.buttons(_DIGITS))
        ]

    def _completions(self) -> list[Control]:
        state, writer = self.state, self.state.writer
        prefix = state.script.lower(writer.document.spelling)
        if not (prefix and state.settings.predict):
            return []
        state.next_word.update()
        names = len(prefix) > 1 and state.regions.edition > 1  # one letter says too little
        words = writer.vocabulary.completions(
            state.next_word.context, prefix, len(_COMPLETION_SLOTS), names
        )
        slots = [slot for slot in _COMPLETION_SLOTS if slot in state.regions.row_slots]
        return [
            self.place(
                Button(writer.editor.shown(word), Verb.PREDICTED, word, "completion", steady=True),
                state.regions.row_slot(slot),
            )
            for slot, (word, _chance) in zip(slots, words, strict=False)
        ]


class SymbolsPage(SpellingPage):
    """Digits and punctuation marks."""

    id = PageId.SYMBOLS
    hint = N_("Rest on each digit or mark, then on Done.")

    def characters(self) -> str:
        script = self.state.script
        return "".join(dict.fromkeys(string.digits + script.marks + script.more_marks + "’"))


class AccentsPage(SpellingPage):
    """Accented letters, and any that the layout lacks."""

    id = PageId.ACCENTS
    hint = N_("Rest on a letter.")

    def characters(self) -> str:
        """With any letter of the alphabet that the layout has no key for."""
        script, keys = self.state.script, "".join(LAYOUTS[self.state.layout.name].rows)
        lacking = [letter for letter in script.alphabet if keys and letter not in keys]
        return "".join(dict.fromkeys([*lacking, *script.more_letters]))

    def do_character(self, character: str) -> Go:
        super().do_character(character)
        return PageId.LETTERS
