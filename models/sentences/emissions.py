"""The gaze side of sentence decoding: which words may end at each fixation, and how likely.

It also scores the fixation as one between words, or on the space bar.
"""

import math
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Fixation
from ...stimuli.screen import Box
from ..hmm.beam import Beam, Emissions, Tokens
from ..hmm.emissions import Observations, duration_density, heavy_tailed
from ..hmm.forward import Forward, State, scaled_emissions
from ..hmm.topology import Array
from ..words.decoder import Typeable
from ..words.keyboard_model import KeyboardModel
from .lattice import Column


class SentenceParameters(NamedTuple):
    """The weights and beam widths of sentence decoding.

    They were chosen on development participants and sentences, not on those that are reported.
    """

    fresh_start: float = 0.9
    """The chance that a word begins as a single word does, with no regard to the last fixation."""
    gap: float = 0.06
    """The weight of each fixation between words."""
    pause: float = 0.1
    """The share of fixations between words that fall anywhere, for any time."""
    gaze_weight: float = 1.2
    """Multiplies the inverse temperature: gaze counts for more against uncertain n-grams."""
    away_in_word: float = 0.3
    """How much less likely a look away from the keys is within a word than between two."""
    token_width: float = 14.0
    most_tokens: int = 600
    most_words: int = 80
    node_width: float = 14.0
    most_nodes: int = 14
    most_sources: int = 20
    most_edges: int = 50


_AWAY_KEYS = 0.75
_PAUSE_MS, _SPACE_MS, _ANY_LOG_SD = 400.0, 200.0, 0.9
_SPACE_SD = 0.3
_GLIMPSE_SHARE = 0.1
_LOG_STRAY_SPACE = math.log(0.1)
"""The share of aimless fixations that fall on the space bar."""
_MOST_LOG_RATIO = 5.0
"""Keeps the longest word's likelihood from overflowing."""


class BeamState(NamedTuple):
    """The word spotter's state. It is immutable, so a provisional step can be thrown away."""

    tokens: Tokens
    any_letters: State
    previous: Fixation | None = None
    """The last fixation, unless it was away from the keys."""
    leader: int = 0
    """The fixation at which the likeliest word under way began."""


class WordSpotter:
    """Proposes, by beam search, the words that may end at each fixation of a sentence."""

    def __init__(
        self,
        on_keyboard: KeyboardModel,
        words: Typeable,
        prior: Array,
        space: Box | None,
        settings: SentenceParameters,
        has_upper_bar: bool = False,
    ) -> None:
        """`prior` is over the whole lexicon, and guides the pruning.

        With `has_upper_bar`, the space bar's mirror image above the keys ends a word too.
        """
        self.on_keyboard, self._words, self._settings = on_keyboard, words, settings
        self.inverse_temperature = on_keyboard.model.sharpness * settings.gaze_weight
        topology = on_keyboard.topology
        self._log_prior = np.log(prior[words.places])
        self._beam = Beam(
            words.tree,
            topology,
            prior[words.places],
            self.inverse_temperature,
            settings.token_width,
        )
        self._loop = Forward(words.any_letters, topology)
        self._sought = on_keyboard.seek(words.wanted)
        letters = words.tree.symbols
        self._entry = np.array([topology.of(letter).entry for letter in letters])
        self._first, self._late = (
            np.array([topology.opening(letter, is_late) for letter in letters])
            for is_late in (False, True)
        )
        keys, pitch_px = on_keyboard.keyboard.box, on_keyboard.keyboard.pitch_px
        self._space = space or Box(keys.x, keys.bottom + 0.75 * pitch_px, keys.width, pitch_px)
        self._has_bar = space is not None
        self._bars = [self._space]
        if has_upper_bar:
            self._bars.append(self._space._replace(y=2 * keys.y - self._space.y))
        self._near = [box.grown(_AWAY_KEYS * pitch_px) for box in (keys, *self._bars)]
        self.start = BeamState(self._beam.start, self._loop.start)

    def step(
        self, progress: BeamState, fixation: Fixation, now: int, scores: Array
    ) -> tuple[BeamState, Column]:
        """`scores` is the log weight of a word starting at each recent fixation, up to `now`."""
        if not self._has_bar and fixation.y > self._space.y:  # anywhere below the keys will do
            fixation = fixation._replace(y=self._space.y)
        if len(self._bars) > 1 and not self._has_bar and fixation.y < self._bars[1].y:
            fixation = fixation._replace(y=self._bars[1].y)
        if not any(box.contains(fixation.x, fixation.y) for box in self._near):
            return self._away(progress)
        settings, inverse_temperature = self._settings, self.inverse_temperature
        observation = self.on_keyboard.observe_after(progress.previous, fixation)
        alone = self.on_keyboard.observe([fixation])
        table = self.on_keyboard.log_emissions(observation, self._sought)
        gap, space = self._between(observation, table)
        loop = self._loop.step(progress.any_letters, table)
        any_letters = loop.log_evidence - progress.any_letters.log_evidence
        if space + _LOG_STRAY_SPACE > any_letters:
            loop, any_letters = progress.any_letters, space + _LOG_STRAY_SPACE
        # Every reading has this fixation once, so a common divisor changes none of their ranks.
        unit = max(any_letters, float(table.max()) - _MOST_LOG_RATIO)
        emissions = self._emissions(table, alone, unit)
        tokens, leader = self._beam.step(
            progress.tokens, now, emissions, scores, settings.most_tokens
        )
        starts, words, log_likelihoods = self._beam.ended(tokens)
        weights = inverse_temperature * log_likelihoods
        guesses = weights + self._log_prior[words]
        ranks = scores[starts - now - 1] + guesses
        best = np.argsort(-ranks, kind="stable")[: settings.most_words]
        best = best[ranks[best] > -math.inf]
        rest = (inverse_temperature * (log_density - unit) for log_density in (gap, space))
        places = self._words.places[words[best]]
        column = Column(starts[best], places, weights[best], guesses[best], *rest)
        return BeamState(tokens, loop, fixation, leader), column

    def _away(self, progress: BeamState) -> tuple[BeamState, Column]:
        """A fixation on the text or a control is no letter, and the word may go on after it."""
        tokens, none = progress.tokens, self._beam.start.nodes
        if progress.previous:
            tokens = tokens._replace(alpha=tokens.alpha * self._settings.away_in_word)
        column = Column(none, none, np.zeros(0), np.zeros(0), 0.0, -math.inf)
        return progress._replace(tokens=tokens, previous=None), column

    def _emissions(self, table: Array, alone: Observations, unit: float) -> Emissions:
        on_keyboard, fresh = self.on_keyboard, self._settings.fresh_start
        topology = on_keyboard.topology
        later, first, late = (
            np.moveaxis(scaled_emissions(logs[: topology.size], unit), 0, -1)
            for logs in (
                table,
                on_keyboard.log_emissions(alone, self._sought),
                on_keyboard.log_emissions_late(alone, self._sought),
            )
        )
        # Otherwise a word's first letter is reached as any other letter is.
        onwards = (1 - fresh) * self._entry * later
        first = fresh * (1 - topology.skip_first) * self._first * first
        late = fresh * topology.skip_first * self._late * late
        skip = topology.skip
        return Emissions(later, first + (1 - skip) * onwards, late + skip * onwards)

    def _between(self, observation: Observations, table: Array) -> tuple[float, float]:
        """The log densities of a fixation between words, and of one at the space bar."""
        settings, on_keyboard = self._settings, self.on_keyboard
        pause, space = 1.0, 1.0
        if on_keyboard.is_timed:
            pause = duration_density(observation.log_duration, _PAUSE_MS, _ANY_LOG_SD).item()
            space = duration_density(observation.log_duration, _SPACE_MS, _ANY_LOG_SD).item()
            if observation.is_glimpse.item():
                pause = space = _GLIMPSE_SHARE
        aimless = float(np.exp(table[-1]).mean())
        gap = (1 - settings.pause) * aimless + settings.pause * pause / self._sought.area.item()
        seen_y = observation.xy[0, 1] * on_keyboard.unit_px
        bar = min(self._bars, key=lambda box: abs(box.y - seen_y))
        x, y, width, height = np.array(bar) / on_keyboard.unit_px
        dx, dy = (on_keyboard.corrected(observation, self._sought).xy[0] - (x, y)).tolist()
        # Flat along the middle of the bar, and falling off around that as around a key.
        flat_x, flat_y = max(width - height, 0), height / 2
        outside = np.maximum(np.abs([dx, dy]) - (flat_x / 2, flat_y / 2), 0)
        rim = math.sqrt(2 * math.pi) * _SPACE_SD
        density = heavy_tailed(outside[0], outside[1], _SPACE_SD, _SPACE_SD) * rim**2
        space *= float(density) / ((flat_x + rim) * (flat_y + rim))
        return math.log(settings.gap * gap), math.log(space + 1e-300)
