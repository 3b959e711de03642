"""Two minutes of copying words, which teach the method and fit the model to the person."""

import random
from dataclasses import replace

from ....stimuli.view import Action, Control, PageId, TypingView, Verb
from ...locale import _
from ..controls import Button, opens
from ..state import TypingState
from .page import Go, Page
from .words import WordsPage

_DURATION_MS = 120_000
_COMMON = 1500
_EASY_WORDS = 3


class PracticePage(WordsPage):
    """The keyboard with a prompt to copy. It leaves the text alone."""

    id = PageId.PRACTICE
    is_home, needs_gaze = False, True
    life_ms = _DURATION_MS

    def __init__(self, state: TypingState, value: str = "") -> None:
        super().__init__(state, value)
        self._prompts = state.entry.prompts(_common_words(state))
        self._tried = self._right = 0

    @classmethod
    def menu(cls, state: TypingState) -> Button:
        return opens(_("Practice"), cls.id, "school-outline", _("two minutes"))

    @property
    def prompt(self) -> str:
        return self._prompts[self._tried % len(self._prompts)]

    @property
    def age_ms(self) -> float:
        return self.state.clock.elapsed_ms - self._opened_ms

    def body(self) -> list[Control]:
        return []

    def bar(self) -> list[Button]:
        cancel = Button(_("Cancel"), Verb.CANCEL, icon="restart")
        return [cancel, Button(_("Stop practice"), Verb.BACK, icon="arrow-left")]

    def buttons(self) -> dict[int, Button]:
        return {slot: b for slot, b in super().buttons().items() if b.verb == Verb.PICK}

    def view(self, controls: tuple[Control, ...]) -> TypingView:
        return replace(super().view(controls), prompt=self.prompt)

    def offers(self, action: Action) -> bool:
        """Nothing here changes the text."""
        return hasattr(Page, f"do_{action.verb}") or action.verb in (
            Verb.PICK,
            Verb.END,
            Verb.CANCEL,
        )

    def act(self, action: Action) -> Go:
        return Page.act(self, action)

    def open(self) -> None:
        self.state.entry.finish()
        self.state.mode.set_practising(True)

    def close(self) -> None:
        self.state.entry.cancel()
        self.state.mode.set_practising(False)
        summary = _("Practice is over: {right} of {tried} were read right.")
        self.state.tell(summary.format(right=self._right, tried=self._tried))

    def do_end(self, _value: str) -> None:
        if self.state.entry.trace.keep_bar and self.state.entry.guess().completion:
            self.state.entry.end()
        else:
            self.do_pick("")

    def do_pick(self, word: str) -> None:
        prompt = self.prompt
        if ":" in word:  # a word of a sentence is being changed
            self.state.entry.pick(word)
        elif read := self.state.entry.practise(prompt):
            right = prompt in (read, word)
            self._tried, self._right = self._tried + 1, self._right + right
            wrong = _("That read as “{word}”. Stop on every letter.").format(word=read)
            self.state.tell(_("Right. Now this one.") if right else wrong)


def _common_words(state: TypingState) -> list[str]:
    """Shuffled, with a few short ones first."""
    lexicon, keys = state.writer.vocabulary.lexicon, state.layout.keyboard.keys.keys()
    words = [
        word
        for word in lexicon.words[:_COMMON]
        if 3 <= len(word) <= 6 and set(word) <= keys and not lexicon.is_offensive(word)
    ]
    random.Random(state.layout.shuffle).shuffle(words)
    return sorted(words[:20], key=len)[:_EASY_WORDS] + words[20:]
