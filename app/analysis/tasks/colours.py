"""The colour of each method, state and task, which is the same in every figure and the player."""

import zlib
from collections.abc import Sequence

from ....models.tasks.areas import NEAR, OTHER, SOUGHT, TOWARD
from ....models.tasks.movement import MOVEMENT_STATES
from .baselines import BASELINES
from .evaluation import MODELS

# Okabe and Ito's colours, which colour-blind readers can tell apart, with a few darker ones.
_GREEN, _SKY, _ORANGE, _RED, _GREY = "#009e73", "#56b4e9", "#e69f00", "#d55e00", "#8b94a1"
_METHOD_INKS = dict(
    zip(
        (*MODELS, *BASELINES),
        (_RED, "#0072b2", _SKY, _GREY, "#000000", _GREEN, "#cc79a7", "#882255", _ORANGE, "#999933"),
        strict=True,
    )
)
_OWN_METHOD_INKS = ("#332288", "#44aa99", "#aa4499", "#117733", "#661100", "#6699cc")

ON_SOUGHT, NEAR_SOUGHT, ON_OTHER = "on what is sought", "near it, or on the way", "on another area"
ELSEWHERE, AT_PLACE = "elsewhere, or by the last fixation", "at a learned place"
STATE_INKS = {ON_SOUGHT: _GREEN, NEAR_SOUGHT: _SKY, ON_OTHER: _RED, ELSEWHERE: _GREY}
STATE_INKS |= {AT_PLACE: _ORANGE}
STATE_INKS |= dict(zip(MOVEMENT_STATES, (_GREEN, _SKY, _RED, _GREY, _ORANGE), strict=True))
"""A trial has states of areas, or of movement, but never both."""
_AREA_STATES = {SOUGHT: ON_SOUGHT, NEAR: NEAR_SOUGHT, TOWARD: NEAR_SOUGHT, OTHER: ON_OTHER}

HYPOTHESIS_INKS = (
    *("#3b5bdb", "#e377c2", "#8c6d31", "#9d4edd"),
    *("#a3b800", "#b0174f", "#1b6b7a", "#c9a68f"),
)
"""For tasks and words. None is like the colour of a state."""


def method_ink(name: str) -> str:
    """A researcher's own baseline gets its colour from its name."""
    chosen = zlib.crc32(name.encode(errors="replace")) % len(_OWN_METHOD_INKS)
    return _METHOD_INKS.get(name, _OWN_METHOD_INKS[chosen])


def state_label(name: str) -> str:
    """The key of `STATE_INKS` for a state that `attention` gave."""
    if name in MOVEMENT_STATES:
        return name
    if name.startswith("place "):
        return AT_PLACE
    return _AREA_STATES.get(name.partition(":")[0], ELSEWHERE)


def hypothesis_inks(shown: Sequence[str], every: Sequence[str] = ()) -> dict[str, str]:
    """If there are colours for `every` task, each keeps its own. Else the first `shown` get one."""
    names = sorted(every) if 0 < len(every) <= len(HYPOTHESIS_INKS) else dict.fromkeys(shown)
    return dict(zip(names, HYPOTHESIS_INKS, strict=False))
