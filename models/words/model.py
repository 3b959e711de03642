"""The kinds of typing and search model, their traits, and the parameters of one."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...stimuli.display import Item
from ...stimuli.errors import YarbusError
from ...stimuli.keyboard import Keyboard
from ..gaze.fixations import ADAPTIVE, PAPER, IvtSettings
from ..hmm.emissions import Family, Sought
from ..hmm.topology import Array, Topology
from . import saliency
from .emissions import paper
from .emissions.search import SEARCH
from .emissions.typing import TYPING


class Traits(NamedTuple):
    """What sets one kind of model apart, so that nothing has to compare names."""

    family: Family
    by_letter: bool = False
    """A word is a chain of letters, rather than one set of them."""
    is_from_paper: bool = False
    """It keeps the paper's fixed threshold, and does not self-calibrate."""
    types: bool = True
    """It can decode typing."""
    is_trained: bool = False
    """It ships with fitted parameters, in a JSON file of its name."""
    by_keyboard: bool = False
    """It has numbers for each kind of keyboard, in a unit that allows for the keys' size."""
    by_saliency: bool = False
    """It weighs objects by their appearance."""
    learns_similar: bool = False
    """Training finds which letters draw fixations meant for another."""
    fixates_distractors: bool = False
    """Off target, gaze goes to the objects that are not sought."""

    @property
    def has_transitions(self) -> bool:
        """Attention moves between states, rather than staying on target."""
        return len(self.family.states) > 1

    @property
    def has_similar(self) -> bool:
        """It has a state for letters that resemble the one sought."""
        return "similar" in self.family.states


TRAITS = {
    "top-down": Traits(paper.TOP_DOWN, is_from_paper=True, by_saliency=True),
    "sshmm": Traits(paper.SINGLE_STATE, is_from_paper=True),
    "dswhmm": Traits(paper.DOUBLE_STATE, is_from_paper=True),
    "dschmm": Traits(paper.DOUBLE_STATE, by_letter=True, is_from_paper=True),
    "tshmm": Traits(paper.TRI_STATE, by_letter=True, is_from_paper=True, learns_similar=True),
    "default": Traits(TYPING, by_letter=True, is_trained=True, by_keyboard=True),
    "search": Traits(SEARCH, types=False, is_trained=True, fixates_distractors=True),
}
MODEL_NAMES = tuple(name for name, traits in TRAITS.items() if traits.types)
"""The models that decode typing. `TRAITS` names those of search too."""
ANY = "any"


@dataclass(frozen=True)
class Parameters:
    """One HMM's transition probabilities and emission parameters."""

    topology: Topology
    emission: dict[str, float]


@dataclass(frozen=True)
class Model:
    """The parameters of a typing or search model. Get one from `load_model` or `train`."""

    name: str
    parameters: dict[str, Parameters]
    """By kind of keyboard (see `Keyboard.kind`); `any` serves the rest."""
    similar: dict[str, str] = field(default_factory=dict[str, str])
    """For each letter, those that draw fixations meant for it."""
    sharpness: float = 1.0
    """The inverse temperature: the likelihood's exponent, which calibrates the posterior."""
    trained_on: str = ""

    def __post_init__(self) -> None:
        if self.name not in TRAITS or ANY not in self.parameters:
            raise YarbusError(f"A model needs a name from {list(TRAITS)}, and parameters.any.")
        if not 0.1 <= self.sharpness <= 2:
            raise YarbusError("A model's sharpness must be 0.1 to 2.")
        for parameters in self.parameters.values():
            if parameters.topology.size + bool(parameters.topology.linger) != len(
                self.family.states
            ):
                raise YarbusError(f"{self.name} has the states {', '.join(self.family.states)}.")
            if any(parameters.topology.moves.leave) != self.by_letter:
                raise YarbusError(f"The chances of leaving a letter do not suit {self.name}.")
            bounds = {**self.family.fitted_bounds(parameters.emission), **self.family.set_bounds}
            for name, (low, high) in bounds.items():
                if not low <= parameters.emission.get(name, math.nan) <= high:
                    raise YarbusError(f"The model's {name} must be {low} to {high}.")

    @property
    def traits(self) -> Traits:
        return TRAITS[self.name]

    @property
    def usual_ivt(self) -> IvtSettings:
        """The paper's models keep its fixed threshold, so that published results do not move."""
        return PAPER if self.is_from_paper else ADAPTIVE

    @property
    def family(self) -> Family:
        return self.traits.family

    @property
    def by_letter(self) -> bool:
        return self.traits.by_letter

    @property
    def is_from_paper(self) -> bool:
        return self.traits.is_from_paper

    def kind(self, keyboard: Keyboard) -> str:
        return keyboard.kind if self.traits.by_keyboard else ANY

    def parameters_for(self, kind: str) -> Parameters:
        return self.parameters.get(kind, self.parameters[ANY])

    def unit_px(self, pitch_px: float, px_per_deg: float) -> float:
        """The unit of lengths. Real scatter grows with the keys, but more slowly than they do."""
        return math.sqrt(pitch_px * px_per_deg) if self.traits.by_keyboard else pitch_px

    def seek(self, items: Sequence[Item], wanted: Array, pitch_px: float, unit_px: float) -> Sought:
        """`wanted` is (symbols, items): 1 where the symbol seeks the item, else 0."""
        xy = np.array([item[:2] for item in items], float)
        region = np.hstack([xy.min(0) - pitch_px, xy.max(0) + pitch_px])
        target, similar = _shares(wanted), 1 - wanted
        if self.traits.by_saliency and len({item.appearance for item in items}) == len(items):
            # On a keyboard a word's map is the mean of its letters' maps.
            target = target @ saliency.top_down(items, np.eye(len(items)))
        elif self.traits.by_saliency:
            target = saliency.top_down(items, wanted)
        elif self.similar:
            shapes = "".join(item.shape for item in items)
            similar = wanted @ _alike(shapes, tuple(self.similar.get(s, "") for s in shapes))
        elif not self.traits.fixates_distractors:
            return Sought(xy[None] / unit_px, target, target, region[None] / unit_px)
        return Sought(xy[None] / unit_px, target, _shares(similar), region[None] / unit_px)


@functools.lru_cache(maxsize=8)
def _alike(letters: str, similar: tuple[str, ...]) -> Array:
    return np.array([[letter in alike for letter in letters] for alike in similar], float)


def _shares(weights: Array) -> Array:
    """Rows that sum to 1. An empty row is shared evenly."""
    weights = weights + (weights.sum(1, keepdims=True) == 0)
    return weights / weights.sum(1, keepdims=True)
