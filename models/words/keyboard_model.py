"""A typing model applied to one keyboard and one person.

It gives the emissions of fixations, aligns them to a known word, and self-calibrates from that.
"""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.keyboard import Keyboard
from ..gaze.adaptation import Adaptation
from ..gaze.glimpses import glimpse
from ..hmm.chain import Chain
from ..hmm.emissions import Observations, Sought
from ..hmm.topology import Array
from ..language.lexicon import key_paths, normalise
from .model import Model
from .training import TrainingExample


class Attention(NamedTuple):
    """The hidden state behind one fixation: the letter sought, and the state's name."""

    sought: str
    """The letter; for a model of whole words, all their letters; empty after the word."""
    state: str


def paths_on(words: Sequence[str], keys: Sequence[str]) -> list[str]:
    """`keys` has the letters on each. One fixation serves letters that follow each other on one."""
    paths = key_paths(words, set("".join(keys)))
    if shared := {ord(letter): key[0] for key in keys for letter in key[1:]}:
        paths = ["".join(k for k, _ in itertools.groupby(path.translate(shared))) for path in paths]
    return paths


def wanted_keys(symbols: Sequence[str], letters: Sequence[str]) -> Array:
    return np.array([[letter in symbol for letter in letters] for symbol in symbols], float)


class KeyboardModel:
    """A model's emissions and transitions on one keyboard, corrected for one person."""

    def __init__(
        self,
        model: Model,
        keyboard: Keyboard,
        px_per_deg: float,
        adaptation: Adaptation | None = None,
    ) -> None:
        self.model = model
        self.keyboard = keyboard
        self._adaptation = adaptation or Adaptation()
        parameters = model.parameters_for(model.kind(keyboard))
        self.topology = parameters.topology
        if self.topology.late:
            self.topology = self._adaptation.opened(self.topology)
        self._usual = parameters.emission
        self._values = self._adaptation.adjust(parameters.emission)
        self.unit_px = model.unit_px(keyboard.pitch_px, px_per_deg)
        self._px_per_deg = px_per_deg
        self.is_timed = "target_ms" in self._values
        """Its densities are over durations as well as places."""

    def seek(self, wanted: Array) -> Sought:
        return self.model.seek(self.keyboard.items, wanted, self.keyboard.pitch_px, self.unit_px)

    def observe(self, fixations: Sequence[Fixation]) -> Observations:
        return Observations.of(fixations, self.unit_px)

    def observe_after(self, previous: Fixation | None, fixation: Fixation) -> Observations:
        return self.observe([previous, fixation] if previous else [fixation]).pick(slice(-1, None))

    def with_glimpses(
        self,
        fixations: Sequence[Fixation],
        samples: Sequence[Sample],
        previous: Fixation | None = None,
    ) -> list[Fixation]:
        """`fixations`, with the glimpses before them if the model has numbers for those."""
        if not (samples and "glimpse_sd" in self._values):
            return list(fixations)
        area, observed = self.keyboard.box.grown(self.keyboard.pitch_px / 2), []
        for before, fixation in zip([previous, *fixations], fixations, strict=False):
            observed += filter(None, [glimpse(before, fixation, samples, area, self._px_per_deg)])
            observed.append(fixation)
        return observed

    def corrected(self, observations: Observations, sought: Sought) -> Observations:
        return self._adaptation.correct(observations, sought.region)

    def log_emissions(self, observations: Observations, sought: Sought) -> Array:
        return self.model.family.log_density(
            self._values, self.corrected(observations, sought), sought
        )

    def log_emissions_late(self, first_observation: Observations, sought: Sought) -> Array:
        """(states, letter missed, letter sought), if the trace began after its first letter."""
        late = self.corrected(first_observation, sought).after_missing(sought.target_xy[:, None])
        table = self.model.family.log_density(self._values, late, sought)
        count = len(sought.target)
        return np.broadcast_to(table.reshape(len(table), -1, count), (len(table), count, count))

    def example(self, fixations: Sequence[Fixation], word: str) -> TrainingExample:
        """The trace beside its word, corrected as far as this person is known."""
        (keys,) = paths_on([normalise(word)], tuple(self.keyboard.groups.values()))
        if not keys:
            raise YarbusError(f"The layout {self.keyboard.name} cannot type {word!r}.")
        path = keys if self.model.by_letter else ["".join(dict.fromkeys(keys))]
        sought = self.seek(wanted_keys(path, sorted(self.keyboard.keys)))
        observations = self.corrected(self.observe(fixations), sought)
        return TrainingExample(observations, sought, path, self.model.kind(self.keyboard))

    def attention(self, fixations: Sequence[Fixation], word: str) -> list[Attention]:
        if not fixations:
            return []
        example = self.example(fixations, word)
        chain, log_emissions = self._chain(example)
        names = self.model.family.states[: self.topology.size]
        states = [Attention(str(symbol), name) for symbol in example.path for name in names]
        states.append(Attention("", "after"))
        return [states[at] for at in chain.viterbi(log_emissions)]

    def learn(self, fixations: Sequence[Fixation], words: list[tuple[str, float]]) -> Adaptation:
        """The adaptation after a trace that was each of `words` with its probability."""
        if not self.model.by_letter:
            return self._adaptation
        letters = sorted(self.keyboard.keys)
        on_key = np.zeros((len(fixations), len(letters)))
        sought, starts = None, np.zeros(3)
        for word, probability in words:
            example = self.example(fixations, word)
            chain, log_emissions = self._chain(example)
            if smoothed := chain.smooth(log_emissions):
                sought = example.sought
                on_target = smoothed.states[:, : -1 : self.topology.size]
                on_key += probability * on_target @ sought.target
                ways = np.split(smoothed.states[0], [1, self.topology.size])
                starts += [probability * way.sum() for way in ways]
        if sought is None:
            return self._adaptation
        observations = self.observe(fixations)
        if (
            "glimpse_sd" in self._values
        ):  # a glimpse says little of the offset, and nothing of timing
            on_key *= 1 - observations.is_glimpse[:, None]
        fixation, key = np.nonzero(on_key > 0.01)
        observations, keys_xy = observations.pick(fixation), sought.objects_xy[0, key]
        weights = on_key[fixation, key]
        learned = self._adaptation.updated(
            observations, keys_xy, weights, sought.region, self._usual
        )
        return learned.started(starts) if self.topology.late else learned

    def _chain(self, example: TrainingExample) -> tuple[Chain, Array]:
        chain = Chain(self.topology, example.path)
        table = self.model.family.log_density(self._values, example.pairs(), example.sought)
        return chain, chain.spread(table)
