"""From fixations on a keyboard to a posterior over every word of a lexicon."""

import functools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ...stimuli import arguments
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.keyboard import Keyboard
from ...stimuli.screen import check_scale
from ..gaze.adaptation import Adaptation
from ..hmm.forward import Forward, State
from ..hmm.topology import Array
from ..hmm.tree import Indices, Loop, Tree
from ..language.lexicon import Lexicon, normalise
from .builtin import resolve_model
from .keyboard_model import Attention, KeyboardModel, paths_on, wanted_keys
from .model import Model
from .offsets import MOST_FIXATIONS, OffsetScorer
from .posterior import Posterior, RescoredPosterior

_RESCORED_TEMPERING = 0.9
"""A poor tracker has faults that are not modelled, so its gaze is trusted less."""
_TEACHING_WORDS = 5
_LEAST_TEACHING_PROBABILITY = 0.05
_MOST_TEACHING_FIXATIONS = 150


class Typeable(NamedTuple):
    """The words of a lexicon that some set of keys can type."""

    words: list[str]
    numbers: dict[str, int]
    places: Indices
    tree: Tree
    any_letters: Loop
    wanted: Array


@functools.lru_cache(maxsize=2)
def typeable(lexicon: Lexicon, keys: tuple[str, ...], by_letter: bool) -> Typeable:
    paths, letters = paths_on(lexicon.words, keys), sorted("".join(keys))
    places = np.flatnonzero([bool(path) for path in paths])
    if not len(places):
        raise YarbusError("This layout cannot type any word of the lexicon.")
    paths = list(filter(None, paths))
    if by_letter:
        tree = Tree.of_words(paths, letters)
    else:
        sets, codes = np.unique(["".join(sorted(set(path))) for path in paths], return_inverse=True)
        tree = Tree.flat(sets.tolist(), codes)
    places = places[tree.sort_ends()]
    words = [lexicon.words[at] for at in places.tolist()]
    index = {word: at for at, word in enumerate(words)}
    return Typeable(words, index, places, tree, Loop(letters), wanted_keys(tree.symbols, letters))


def _weights(prior: Any, lexicon: Lexicon) -> Array:
    """In the lexicon's order; or by word, when a word that is left out has none."""
    if (by_word := arguments.by_name(prior)) is not None:
        by_word = {normalise(str(word)): weight for word, weight in by_word.items()}
        prior = [by_word.get(word, 0) for word in lexicon.words]
    if isinstance(prior, np.ndarray) and prior.dtype == float:
        return prior
    return np.array(
        [arguments.number(weight, "A weight") for weight in arguments.listed(prior, "The prior")]
    )


class _Provisional(NamedTuple):
    """A step taken for the fixation in progress: what was observed, and the states after it."""

    observed: list[Fixation]
    states: list[State]


class Decoder:
    """Decodes fixations on a keyboard into a posterior over the words of a lexicon.

    Call `update` with each fixation, `posterior` at any time, and `end_word` between words.
    """

    def __init__(
        self,
        lexicon: Lexicon,
        keyboard: Keyboard,
        px_per_deg: float,
        model: Model | str | None = None,
        *,
        adapt: bool | None = None,
        adaptation: Adaptation | None = None,
    ) -> None:
        """`adapt` turns self-calibration on or off. It is on for all but the paper's models."""
        px_per_deg = check_scale(arguments.number(px_per_deg, "px_per_deg"))
        self.lexicon = arguments.of_type(lexicon, Lexicon, "lexicon")
        self.model = resolve_model(model, "default")
        if not self.model.traits.types:
            raise YarbusError("The search model infers tasks. It cannot decode typing.")
        self.adapt = not self.model.is_from_paper if adapt is None else adapt
        self.adaptation = adaptation or Adaptation()
        """What has been learned of this person. A change counts from the next word."""
        self._px_per_deg = px_per_deg
        self.start_word(arguments.of_type(keyboard, Keyboard, "keyboard"))

    @property
    def untypeable(self) -> list[str]:
        """The words that are left out, since the keyboard lacks one of their letters."""
        if len(self._words.words) == len(self.lexicon.words):
            return []
        return [word for word in self.lexicon.words if word not in self._words.numbers]

    def start_word(self, keyboard: Keyboard | None = None, prior: Any = None) -> None:
        """Drop the word so far. `prior` has a weight for each word of the lexicon."""
        if keyboard is not None:
            self.keyboard = arguments.of_type(keyboard, Keyboard, "keyboard")
        model, keys = self.model, tuple(sorted(self.keyboard.groups.values()))
        known = self.adaptation if self.adapt else self.adaptation.unlearned()
        self._words = words = typeable(self.lexicon, keys, model.by_letter)
        self._on_keyboard = KeyboardModel(model, self.keyboard, self._px_per_deg, known)
        self._sought = self._on_keyboard.seek(words.wanted)
        is_poor = self._on_keyboard.errors is not None
        self._offsets = OffsetScorer(self._on_keyboard, self._sought) if is_poor else None
        topology = self._on_keyboard.topology
        trees = [words.tree, words.any_letters] if model.by_letter else [words.tree]
        self._passes = [Forward(tree, topology) for tree in trees]
        self._states = [forward.start for forward in self._passes]
        self._fixations: list[Fixation] = []
        self._provisional: _Provisional | None = None
        self.set_prior(prior)

    def set_prior(self, prior: Any) -> None:
        """Change the prior, and keep the word so far. None is the lexicon's own."""
        weights = self.lexicon.prior if prior is None else _weights(prior, self.lexicon)
        if weights.shape != self.lexicon.prior.shape or not 0 <= weights.min() < math.inf:
            raise YarbusError("A prior needs a weight of 0 or more for each word of the lexicon.")
        weights = weights[self._words.places]
        if not 0 < (total := weights.sum()) < math.inf:
            raise YarbusError("The prior leaves no word that this layout can type.")
        self._prior = weights / total
        self._posteriors: dict[Fixation | None, Posterior] = {}

    def update(self, fixation: Fixation, samples: Sequence[Sample] = ()) -> None:
        """Count a fixation. One whose numbers are NaN, infinite or absurd is ignored.

        `samples`, the word's gaze in order of time, adds what happened on the way to it.
        """
        if (fixation := arguments.fixation(fixation)).usable:
            observed, self._states = self._step(fixation, samples)
            self._provisional, self._posteriors = None, {}
            self._fixations = [*self._fixations[-_MOST_TEACHING_FIXATIONS:], *observed]

    def posterior(
        self, pending: Fixation | None = None, samples: Sequence[Sample] = ()
    ) -> Posterior:
        """`pending` is a fixation in progress. It counts in this result only.

        Asking again with the same `pending`, or with none, costs nothing.
        """
        pending = arguments.pending(pending)
        if pending not in self._posteriors:
            if pending:
                self._posteriors = {
                    key: posterior for key, posterior in self._posteriors.items() if not key
                }
            observed, states = self._step(pending, samples) if pending else ([], self._states)
            posterior, trace = self._summarise(states), [*self._fixations, *observed]
            if self._offsets and 0 < len(trace) <= MOST_FIXATIONS:
                likelihoods = functools.partial(self._offsets.likelihoods, trace)
                tempering = _RESCORED_TEMPERING * self.model.sharpness
                posterior = RescoredPosterior(posterior, likelihoods, tempering)
            self._posteriors[pending] = posterior
        return self._posteriors[pending]

    def end_word(self, word: str | None = None) -> None:
        """Self-calibrate on the word just traced, and start the next."""
        self.adaptation = self.learned(
            None if word is None else arguments.of_type(word, str, "word")
        )
        self.start_word()

    def learned(self, word: str | None = None) -> Adaptation:
        """What `adaptation` would be if the word ended now.

        Without `word`, it goes by the likeliest words, each as far as it is sure of it.
        """
        if not (self.adapt and 0 < len(self._fixations) <= _MOST_TEACHING_FIXATIONS):
            return self.adaptation
        posterior = self.posterior()
        guesses = [(word, 1.0)] if word else posterior.top(_TEACHING_WORDS)
        confidence = 1.0 if word else 1 - posterior.no_word
        sure = [(w, p * confidence) for w, p in guesses if p >= _LEAST_TEACHING_PROBABILITY]
        return self._on_keyboard.learn(self._fixations, sure)

    def learned_so_far(self, word: str | None = None) -> Adaptation:
        """As `learned`, but the trace may be only the start of `word`, or of the likeliest."""
        if not (self.adapt and 0 < len(self._fixations) <= _MOST_TEACHING_FIXATIONS):
            return self.adaptation
        guesses = [(word, 1.0)] if word else self.posterior().top_typing(_TEACHING_WORDS)
        return self._on_keyboard.learn(self._fixations, guesses, may_go_on=True)

    def attention(self, fixations: Sequence[Fixation], word: str) -> list[Attention]:
        """By Viterbi: the letter sought, and the state, at each fixation if `word` was meant."""
        return self._on_keyboard.attention(
            arguments.fixations(fixations), arguments.of_type(word, str, "word")
        )

    def _step(self, fixation: Fixation, samples: Sequence[Sample]) -> _Provisional:
        states, previous = self._states, self._fixations[-1] if self._fixations else None
        observed = self._on_keyboard.with_glimpses(
            [fixation], arguments.sample_list(samples), previous
        )
        if not (self._provisional and self._provisional.observed == observed):
            for seen in observed:
                states, previous = self._advance(states, previous, seen), seen
            self._provisional = _Provisional(observed, states)
        return self._provisional

    def _advance(
        self, states: list[State], previous: Fixation | None, fixation: Fixation
    ) -> list[State]:
        seen = self._on_keyboard.observe_after(previous, fixation)
        table = self._on_keyboard.log_emissions(seen, self._sought)
        if self.model.by_letter and not previous:
            late = self._on_keyboard.log_emissions_late(seen, self._sought)
            return [forward.open(table, late) for forward in self._passes]
        return [f.step(state, table) for f, state in zip(self._passes, states, strict=True)]

    def _summarise(self, states: list[State]) -> Posterior:
        log_any_letters = states[1].log_evidence if len(states) > 1 else -math.inf
        words, inverse_temperature = self._words, self.model.sharpness
        return Posterior(
            words.words,
            words.numbers,
            self._prior,
            self._passes[0],
            states[0],
            inverse_temperature,
            log_any_letters,
        )
