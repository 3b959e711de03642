"""A typing model applied to one keyboard and one person.

It gives the emissions of fixations, aligns them to a known word, and self-calibrates from that.
"""

import itertools
from collections.abc import Sequence
from dataclasses import replace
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
from . import poor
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
        self.errors = self._adaptation.errors if model.traits.by_keyboard else None
        """What is known of the tracker's error, if it is a poor one."""
        self._deg_per_unit = self.unit_px / px_per_deg
        if self.errors:
            self.topology = poor.topology(self.topology)
            timed = self._adaptation.timed(parameters.emission)
            self._sharp = poor.values(timed, self.errors, self._deg_per_unit)
            keys = [Fixation(0, 1000, *key[:2]) for key in keyboard.groups]
            variances = np.diagonal(self.error_covariance(keys, 0), axis1=1, axis2=2).mean(1)
            self._values = poor.widened(self._sharp, variances)
        self.is_timed = "target_ms" in self._values
        """Its densities are over durations as well as places."""

    def seek(self, wanted: Array) -> Sought:
        return self.model.seek(self.keyboard.items, wanted, self.keyboard.pitch_px, self.unit_px)

    def observe(self, fixations: Sequence[Fixation]) -> Observations:
        if self.errors:
            fixations = [poor.lengthened(fixation, self.errors) for fixation in fixations]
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
        if not self.errors:
            return self._adaptation.correct(observations, sought.region)
        both = np.stack([observations.xy, observations.previous_xy])
        xy, previous_xy = (
            both - self.errors.mean_deg(both * self._deg_per_unit) / self._deg_per_unit
        )
        return observations._replace(xy=xy, previous_xy=previous_xy)

    def error_covariance(self, fixations: Sequence[Fixation], start_ms: float) -> Array:
        """(axes, fixations, fixations), in the model's unit, for a word begun at `start_ms`."""
        assert self.errors
        return self.errors.covariance(self._points(fixations, start_ms)) / self._deg_per_unit**2

    def log_emissions_by_offset(
        self, seen: Observations, sought: Sought, offsets: Array, spacing: Array
    ) -> tuple[Array, Array | None]:
        """Of one fixation, if gaze is off by each of `offsets`, which lie `spacing` apart.

        (states, offsets, letters); and for a trace's first, (states, missed, offsets, letters).
        """
        seen, offsets = self.corrected(seen, sought), offsets[:, None]
        seen = seen._replace(xy=seen.xy - offsets, previous_xy=seen.previous_xy - offsets)
        values, density = poor.widened(self._sharp, spacing**2 / 12), self.model.family.log_density
        if seen.has_previous[0]:
            return density(values, seen, sought), None
        late = seen.after_missing(sought.target_xy[:, None, None])
        return density(values, seen, sought), density(values, late, sought)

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

    def learn(
        self, fixations: Sequence[Fixation], words: list[tuple[str, float]], may_go_on: bool = False
    ) -> Adaptation:
        """The adaptation after a trace that was each of `words` with its probability.

        If `may_go_on`, the trace may be only the start of the word.
        """
        if not self.model.by_letter:
            return self._adaptation
        letters = sorted(self.keyboard.keys)
        on_key = np.zeros((len(fixations), len(letters)))
        sought, starts = None, np.zeros(3)
        for word, probability in words:
            example = self.example(fixations, word)
            chain, log_emissions = self._chain(example, may_go_on)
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
        if self.errors:
            return self._learn_errors(fixations, on_key, sought.objects_xy[0]).started(starts)
        observations, keys_xy = observations.pick(fixation), sought.objects_xy[0, key]
        weights = on_key[fixation, key]
        learned = self._adaptation.updated(
            observations, keys_xy, weights, sought.region, self._usual
        )
        return learned.started(starts) if self.topology.late else learned

    def _learn_errors(
        self, fixations: Sequence[Fixation], on_key: Array, keys_xy: Array
    ) -> Adaptation:
        assert self.errors
        observations, points = self.observe(fixations), self._points(fixations, fixations[0][0])
        rows = poor.residuals(observations, on_key, keys_xy, self._sharp) * self._deg_per_unit
        weights = on_key.sum(1)
        errors = self.errors.updated(np.hstack([points, rows])[weights >= poor.LEAST_WEIGHT])
        return replace(self._adaptation.retimed(observations, weights, self._usual), errors=errors)

    def _points(self, fixations: Sequence[Fixation], start_ms: float) -> Array:
        """As the error field takes them: seconds since `start_ms`, and degrees."""
        table = np.array(fixations, float)
        t_s = (table[:, :2].mean(1) - start_ms) / 1000
        return np.column_stack([t_s, table[:, 2:] / self._px_per_deg])

    def _chain(self, example: TrainingExample, may_go_on: bool = False) -> tuple[Chain, Array]:
        chain = Chain(self.topology, example.path, may_go_on)
        table = self.model.family.log_density(self._values, example.pairs(), example.sought)
        return chain, chain.spread(table)
