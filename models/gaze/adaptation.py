"""Self-calibration: one person's gaze offset, gain, scatter and fixation durations.

They are learned from the words that the person types, and correct the typing model for them.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...stimuli.errors import YarbusError
from ..hmm.emissions import Observations, Values
from ..hmm.topology import Array, Topology
from .error_field import ErrorField
from .scatter import ScatterMeter

MEMORY = 0.94
"""Each word keeps this share of the evidence before it, so drift is followed."""
_SLOW_MEMORY = 0.98
_STIFFNESS = np.array([3.0, 3.0, 3.0])
"""The ridge prior, in fixations, towards no offset, and no gain or shear along each axis."""
_HABIT = 15.0
"""The prior weight, in fixations, of the model's own scatter and durations."""
_START_HABIT = 4.0
"""The prior weight, in words, of how other people's traces begin."""
_SEEKING_FIRST = 0.3
_LIMITS = np.array([[1.5], [0.8], [0.8]])
"""No run of wrong words can move gaze further than this, in the model's units."""
_SPREAD_LIMITS = (0.5, 2.0)
_POOR_SPREAD = 1.8
"""Fixations this much further from their keys than the model's come from a poor tracker."""
_TIMING_LIMIT = math.log(3)


@dataclass(frozen=True)
class Adaptation:
    """What self-calibration has learned of one person, as running sums over fixations on keys.

    x and y run from -1 to 1 across the keyboard. Profiles and recordings store these fields by
    name.
    """

    places: tuple[float, ...] = (0.0,) * 9
    """The 3 x 3 products of the regressors (1, x, y)."""
    misses: tuple[float, ...] = (0.0,) * 6
    """The 3 x 2 products of (1, x, y) with the gaze error."""
    looks: float = 0.0
    """The count of fixations, with older ones counting for less."""
    scatter: tuple[float, float] = (0.0, 0.0)
    """Summed squared errors along x and y, in units of the model's variance."""
    slowness: float = 0.0
    """The summed log of each fixation's duration over the model's median."""
    spacing: float = 0.2
    """In whole sentences, the share of their words that they end at the space bar."""
    starts: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Their traces that began on the first letter, in search of it, and after it."""
    errors: ErrorField | None = None
    """Only while the tracker is poor. It then takes the place of the offset, gain and scatter."""

    def __post_init__(self) -> None:
        numbers = (
            *self.places,
            *self.misses,
            *self.scatter,
            *self.starts,
            self.looks,
            self.slowness,
        )
        sound = (len(self.places), len(self.misses)) == (9, 6) and all(
            abs(n) < 1e9 for n in numbers
        )
        if not (sound and 0 < self.spacing < 1) or min(self.looks, *self.scatter, *self.starts) < 0:
            raise YarbusError("The self-calibration's numbers are out of range.")

    @cached_property
    def correction(self) -> Array:
        """(3, 2): the gaze error expected at (1, x, y)."""
        places = np.reshape(self.places, (3, 3)) + np.diag(_STIFFNESS)
        fitted = np.linalg.lstsq(places, np.reshape(self.misses, (3, 2)))[0]
        return np.clip(fitted, -_LIMITS, _LIMITS)

    @property
    def spread(self) -> Array:
        """Their scatter over the model's, along each axis."""
        ratio = (np.array(self.scatter) + _HABIT) / (self.looks + _HABIT)
        return np.clip(np.sqrt(ratio), *_SPREAD_LIMITS)

    @property
    def timing(self) -> float:
        """The log of their durations over the model's."""
        return min(max(self.slowness / (self.looks + _HABIT), -_TIMING_LIMIT), _TIMING_LIMIT)

    def recalibrated(self) -> "Adaptation":
        """Their spread and timing, without the offset and gain."""
        fresh = replace(self, places=Adaptation.places, misses=Adaptation.misses)
        if not self.errors:
            return fresh
        # It may be a better tracker now, so it has to show again that it is inaccurate.
        return replace(fresh, scatter=(self.looks, self.looks), errors=self.unlearned().errors)

    def unlearned(self) -> "Adaptation":
        """Only what was measured of the tracker, and nothing that words have taught."""
        errors = self.errors
        measured = errors and ErrorField(errors.scatter_deg, errors.step_ms, errors.is_noisy)
        return Adaptation(errors=measured)

    def for_tracker(self, meter: ScatterMeter) -> "Adaptation":
        """With an error field if the tracker is poor: by `meter`, or by the words so far."""
        if not meter.step_ms:
            return self
        if not (meter.is_poor or math.sqrt(self.spread.prod()) >= _POOR_SPREAD):
            return replace(self, errors=None) if self.errors else self
        known = self.errors or ErrorField()
        scatter_deg, step_ms, is_noisy = meter.scatter_deg, meter.step_ms, meter.is_poor
        if (known.scatter_deg, known.step_ms, known.is_noisy) == (scatter_deg, step_ms, is_noisy):
            return self
        errors = replace(known, scatter_deg=scatter_deg, step_ms=step_ms, is_noisy=is_noisy)
        return replace(self, errors=errors)

    def correct(self, observations: Observations, region: Array) -> Observations:
        return observations._replace(
            xy=observations.xy - _regressors(observations.xy, region) @ self.correction,
            previous_xy=observations.previous_xy
            - _regressors(observations.previous_xy, region) @ self.correction,
        )

    def adjust(self, values: Values) -> Values:
        """A model's emission values, as they are for this person."""
        adjusted = self.timed(values)
        for name, ratio in zip(("sd_x", "sd_y"), self.spread, strict=True):
            if name in values:
                adjusted[name] *= float(ratio)
        return adjusted

    def timed(self, values: Values) -> dict[str, float]:
        """A model's emission values, with this person's durations."""
        adjusted = dict(values)
        if "target_ms" in values:
            adjusted["target_ms"] *= math.exp(self.timing)
        return adjusted

    def retimed(self, observations: Observations, weights: Array, values: Values) -> "Adaptation":
        """As `updated`, but it learns only their durations, and leaves their spread as it is."""
        looks = _SLOW_MEMORY * self.looks + float(weights.sum())
        slowness = weights @ (observations.log_duration - math.log(values["target_ms"]))
        x, y = np.maximum(self.spread**2 * (looks + _HABIT) - _HABIT, 0).tolist()
        slowness = _SLOW_MEMORY * self.slowness + float(slowness)
        return replace(self, looks=looks, scatter=(x, y), slowness=slowness)

    def opened(self, topology: Topology) -> Topology:
        """`topology`, with traces beginning as this person's do."""
        # In the recordings that were fitted, the first letter was found before the trace began.
        first = (1 - _SEEKING_FIRST) * np.array(topology.first or topology.moves.entry)
        first += _SEEKING_FIRST * np.array(topology.moves.entry)
        usual = np.array([first[0], first[1:].sum(), 0]) * (1 - topology.skip_first)
        usual[2] = topology.skip_first
        on_key, seeking, late = (self.starts + _START_HABIT * usual).tolist()
        first[0], first[1:] = on_key, first[1:] * seeking / (first[1:].sum() or 1)
        shares = tuple((first / first.sum()).tolist())
        return replace(topology, first=shares, skip_first=late / (on_key + seeking + late))

    def started(self, chances: Array) -> "Adaptation":
        """After a trace that began in each of the ways of `starts` with these `chances`."""
        on_key, seeking, late = (_SLOW_MEMORY * np.array(self.starts) + chances).tolist()
        return replace(self, starts=(on_key, seeking, late))

    def updated(
        self,
        observations: Observations,
        keys_xy: Array,
        weights: Array,
        region: Array,
        values: Values,
    ) -> "Adaptation":
        """After a word whose uncorrected `observations` were of `keys_xy`, with these `weights`."""
        sd = np.array([values.get("sd_x", 0.5), values.get("sd_y", 0.5)])
        errors = ((self.correct(observations, region).xy - keys_xy) / sd) ** 2
        # As Student's t would: a fixation far from its key says little about the offset.
        robust_weights = weights * 6 / (4 + (errors / self.spread**2).sum(1))
        places = _regressors(observations.xy, region)
        weighted = places.T * robust_weights
        usual = (
            math.log(values["target_ms"]) if "target_ms" in values else observations.log_duration
        )

        def remember(old: object, new: Array, memory: float = MEMORY) -> tuple[float, ...]:
            return tuple((memory * np.array(old) + new.ravel()).tolist())

        scatter_x, scatter_y = remember(self.scatter, robust_weights @ errors, _SLOW_MEMORY)
        return Adaptation(
            remember(self.places, weighted @ places),
            remember(self.misses, weighted @ (observations.xy - keys_xy)),
            _SLOW_MEMORY * self.looks + float(weights.sum()),
            (scatter_x, scatter_y),
            _SLOW_MEMORY * self.slowness + float(weights @ (observations.log_duration - usual)),
            self.spacing,
            self.starts,
            self.errors,
        )


def _regressors(xy: Array, region: Array) -> Array:
    low, high = region[0, :2], region[0, 2:]
    across = np.clip((2 * xy - low - high) / (high - low), -1, 1)
    return np.concatenate([np.ones_like(across[..., :1]), across], -1)
