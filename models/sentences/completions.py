"""Which words the trace under way may become, and which one of them to suggest."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from ..hmm.topology import Array
from ..words.decoder import Typeable
from .lattice import History, Node, log_sum
from .search import SearchState

_STARTS, _SOURCES, _WORDS = 2, 2, 12
_READ_MS = 250.0
"""A person who traces on later than this has had time to read the suggestion."""
_WIDTH = 6.0
"""Starts and histories that are this many nats behind the best are not followed up."""


class Completion(NamedTuple):
    """A word that the fixations since `source` may be the start of, or the whole of."""

    word: str
    probability: float
    source: Node
    traced: str
    """The keys of it that have most likely been looked at."""
    keys_left: int


class Completions(NamedTuple):
    """The likeliest words under way, best first, and the log weight of all of them together."""

    words: tuple[Completion, ...] = ()
    log_weight: float = -math.inf

    def find(self, word: str) -> Completion | None:
        return next((found for found in self.words if found.word == word), None)


class Completer(NamedTuple):
    """Weighs every word that passes through the beam's tokens by the lattice and the language."""

    words: Typeable
    prior_after: Callable[[History], Array]
    """In the order of `words`."""
    inverse_temperature: float

    def after(self, search: SearchState, spacing: float, wanted: str = "") -> Completions:
        """`wanted` is listed too, however unlikely it has become."""
        tokens, tree = search.progress.tokens, self.words.tree
        masses = tokens.alpha.sum(1)
        found: list[tuple[float, Node, Array, Array]] = []
        for start, sources in self._starts(search):
            mass = np.zeros(tree.size)
            mass[tokens.nodes[tokens.starts == start]] = masses[tokens.starts == start]
            likelihoods = tree.along_paths(mass)
            alive = np.flatnonzero(likelihoods)
            likelihoods[alive] **= self.inverse_temperature
            for source in sources:
                score = source.score + (0 if source.spaced else math.log1p(-spacing))
                found.append((score, source, likelihoods * self.prior_after(source.history), mass))
        total = log_sum([score + math.log(w.sum()) for score, _, w, _ in found if w.any()])
        if total == -math.inf:
            return Completions()
        shares = [weights * math.exp(min(score - total, 700)) for score, _, weights, _ in found]
        chances = np.sum(shares, axis=0)
        alive = np.flatnonzero(chances)
        leaders = alive[np.argpartition(-chances[alive], min(_WORDS, len(alive)) - 1)[:_WORDS]]
        best = sorted(leaders.tolist(), key=lambda at: -chances[at])
        if (extra := self.words.numbers.get(wanted)) is not None and extra not in best:
            best += [extra] * bool(chances[extra])
        listed = []
        for at in best:
            _, source, _, mass = found[int(np.argmax([share[at] for share in shares]))]
            listed.append(self._completion(at, float(chances[at]), source, mass))
        return Completions(tuple(listed), total)

    def _starts(self, search: SearchState) -> list[tuple[int, list[Node]]]:
        """The likeliest fixations at which the word began, each with what came before it."""
        tokens, ranks = search.progress.tokens, {}
        for start in set(tokens.starts.tolist()):
            if sources := search.nodes.get(start):
                mass = float(tokens.alpha[tokens.starts == start].sum(1).max())
                if mass > 0:
                    ranks[start] = sources[0].score + self.inverse_temperature * math.log(mass)
        # The beam's own leader allows for how common the words are, which these ranks do not.
        order = sorted(ranks, key=lambda start: (start != search.progress.leader, -ranks[start]))
        return [
            (start, [n for n in nodes[:_SOURCES] if n.score > nodes[0].score - _WIDTH])
            for start in order[:_STARTS]
            for nodes in [search.nodes[start]]
            if ranks[start] > ranks[order[0]] - _WIDTH
        ]

    def _completion(self, at: int, chance: float, source: Node, mass: Array) -> Completion:
        tree, path = self.words.tree, [int(self.words.tree.ends[at])]
        while (parent := int(tree.parents[path[-1]])) != tree.size:
            path.append(parent)
        left = int(mass[path].argmax())
        traced = "".join(tree.symbols[code] for code in tree.codes[path[left:][::-1]])
        return Completion(self.words.words[at], chance, source, traced, left)


class SuggestionRule(NamedTuple):
    """How the one suggestion is chosen. It was tuned on other sentences than are reported."""

    hold_ms: float = 350.0
    """A suggestion stays this long, so that it is still there when it has been read."""
    margin: float = 1.5
    """After that it gives way only to one that saves this many times as much."""
    passed_over: float = 0.1
    """The weight of a word that was on show, and that the person traced on past."""
    letter_worth: float = 1.0
    """What each of the next two keys that a word would save adds to its worth, from 1."""
    least_probability: float = 0.15
    """A word that is less likely than this costs more time to read than it saves."""
    least_fixation_ms: float = 80.0
    """A fixation says too little to act on until it has lasted this long."""
    take_odds: float = 3.0
    """The prior odds that the next fixation takes a right suggestion, against tracing on."""


class Suggestion(NamedTuple):
    """The suggestion on show, and its history within the word under way. It is immutable."""

    word: str = ""
    since: Fixation | None = None
    """The fixation during which it came up, as that stood at the time."""
    passed: frozenset[str] = frozenset()

    def after(
        self,
        completions: Completions,
        fixation: Fixation,
        key_px: float,
        rule: SuggestionRule,
        may_suggest: Callable[[str], bool],
    ) -> "Suggestion":
        """The one to show, now that `fixation` has lasted so long."""
        since, passed = self.since, self.passed
        if since and fixation.end_ms - since.end_ms < rule.hold_ms:
            return self
        if since and fixation.start_ms - since.end_ms >= _READ_MS:
            passed |= {self.word} if math.dist(since[2:], fixation[2:]) > key_px / 2 else set()

        def worth(found: Completion) -> float:
            saving = 1 + rule.letter_worth * min(found.keys_left, 2)
            weight = rule.passed_over if found.word in passed else 1
            return found.probability * saving * weight * rule.margin ** (found.word == self.word)

        allowed = [found for found in completions.words if may_suggest(found.word)]
        best = max(allowed, key=worth, default=None)
        others = 1 - sum(
            f.probability * (1 - rule.passed_over) for f in allowed if f.word in passed
        )
        if best is None or best.probability < rule.least_probability * others:
            return Suggestion(passed=passed)
        return Suggestion(best.word, since if best.word == self.word else fixation, passed)
