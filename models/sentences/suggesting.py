"""Keeps one suggestion on show during a trace, and judges whether a glance at the bar takes it."""

import functools
import math
from collections.abc import Callable, Sequence

import numpy as np

from ..words.decoder import Typeable
from .completions import Completer, Completion, Completions, Suggestion, SuggestionRule
from .emissions import WordSpotter
from .lattice import HISTORY_WORDS, Language, log_sum
from .readings import AlignedWord, Alternative, SentenceWord
from .search import SearchState

_ALTERNATIVES = 8
_SURELY_A_BAR = 1.5
"""In nats, against any letter. The word under way may make one letter far likelier than that."""
_LEAST_BELIEF = 0.2
"""However unlikely a suggestion is, the person may have seen that it is right."""


class Suggester:
    """The suggestion for the word under way, as a `SentenceDecoder` follows its fixations."""

    rule = SuggestionRule()

    def __init__(
        self,
        words: Typeable,
        spotter: WordSpotter,
        language: Language,
        may_suggest: Callable[[str], bool],
    ) -> None:
        self._prior_after = functools.lru_cache(maxsize=4)(
            lambda history: np.exp(language(history, words.places))
        )
        self._completer = Completer(words, self._prior_after, spotter.inverse_temperature)
        self._keyboard, self._may_suggest = spotter.on_keyboard.keyboard, may_suggest
        self.reset()

    @property
    def word(self) -> str:
        return self._shown.word

    def reset(self) -> None:
        """The word under way has ended."""
        self._shown, self.completions = Suggestion(), Completions()
        self._before = Completions()
        """The words under way before the fixation in progress."""
        self._followed_ms: float | None = None
        """The start of the fixation in progress, if the suggestion has been following it."""
        self._cached: list[tuple[SearchState, str, Completions]] = []

    def forget_priors(self) -> None:
        self._prior_after.cache_clear()
        self._cached = []

    def follow(self, search: SearchState, spacing: float) -> None:
        """The newest fixation of `search` is still going on."""
        fixation = search.steps[-1].fixation
        self._followed_ms = fixation.start_ms
        if fixation.duration_ms >= self.rule.least_fixation_ms and not self._ends_a_word(search):
            self._choose(search, spacing)

    def finish(self, search: SearchState, spacing: float) -> None:
        """That fixation has ended. If it was followed, what the eyes left behind stays on show."""
        is_followed = search.steps[-1].fixation.start_ms == self._followed_ms
        if not (is_followed or self._ends_a_word(search)):
            self._choose(search, spacing)
        self._before = self._completions(search, spacing) if self.word else Completions()

    def is_taken(self, search: SearchState, spacing: float) -> bool:
        """Whether the newest fixation is likelier a glance at the bar than a part of the trace."""
        step = search.steps[-1]
        if not self.word or step.fixation.y <= self._keyboard.box.y or self._is_new(search):
            return False
        shown = self._before.find(self.word)
        belief = max(shown.probability if shown else 0.0, _LEAST_BELIEF)
        taking = self._before.log_weight + math.log(belief * self.rule.take_odds)
        return taking + step.column.space > self._completions(search, spacing).log_weight

    def is_kept(self, search: SearchState, spacing: float) -> bool:
        """Whether the newest fixation is a glance at a bar that ends the word as it was traced."""
        if search.steps[-1].column.space <= 0:
            return False
        ended = log_sum([node.score for node in search.ends if node.spaced])
        return ended > self._completions(search, spacing).log_weight

    def completion(self, search: SearchState, spacing: float) -> Completion | None:
        """The suggestion, as a reading of the fixations of `search`."""
        if not self.word:
            return None
        found = self._completions(search, spacing)
        if own := found.find(self.word):
            return own
        # The beam has dropped it since it came up. It is still what the person saw.
        return next(
            (other._replace(word=self.word, probability=0.0) for other in found.words), None
        )

    def aligned(
        self, found: Completion, search: SearchState, as_traced: Sequence[SentenceWord]
    ) -> AlignedWord:
        """The suggestion as a word of the sentence. Its first alternative is the trace itself."""
        source, others = found.source, self._completions(search, 0.0)
        rivals = {word.text: word.probability for word in as_traced}
        if not rivals and found.keys_left:  # the letters so far are no word
            rivals = {found.traced: 0.0}
        rivals |= {rival.word: rival.probability for rival in others.words}
        rivals.pop(found.word, None)
        listed = tuple(rivals.items())[:_ALTERNATIVES]
        times = search.fixation_at(source.at).start_ms, search.steps[-1].fixation.end_ms
        return AlignedWord(
            SentenceWord(found.word, *times, True, 1.0, listed),
            tuple(
                Alternative(word, source.at, search.taken) for word in (found.word, *dict(listed))
            ),
            source.spaced,
            (*source.history, found.word)[-HISTORY_WORDS:],
            others.log_weight,
            found.traced if found.keys_left else "",
        )

    def _ends_a_word(self, search: SearchState) -> bool:
        """Whether the newest fixation is on a bar, rather than on any letter."""
        fixation, column = search.steps[-1]
        is_below = fixation.y > self._keyboard.box.bottom
        return column.space > (_SURELY_A_BAR if self.word and not is_below else 0.0)

    def _is_new(self, search: SearchState) -> bool:
        """The suggestion came up during the newest fixation, which therefore cannot take it."""
        since = self._shown.since
        return since is None or since.start_ms >= search.steps[-1].fixation.start_ms

    def _choose(self, search: SearchState, spacing: float) -> None:
        self.completions = self._completions(search, spacing)
        self._shown = self._shown.after(
            self.completions,
            search.steps[-1].fixation,
            self._keyboard.pitch_px,
            self.rule,
            self._may_suggest,
        )

    def _completions(self, search: SearchState, spacing: float) -> Completions:
        for known, word, completions in self._cached:
            if known.progress is search.progress and (
                word == self.word or completions.find(self.word)
            ):
                return completions
        completions = self._completer.after(search, spacing, self.word)
        self._cached = [*self._cached[-3:], (search, self.word, completions)]
        return completions
