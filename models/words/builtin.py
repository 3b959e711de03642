"""The models that come with Yarbus, and the numbers that training starts from."""

import functools
from pathlib import Path

import msgspec

from ...stimuli.errors import YarbusError
from ..hmm.topology import Moves, Topology
from .model import ANY, MODEL_NAMES, TRAITS, Model, Parameters
from .saliency import similar_by_shape

_PAPER_SD = 0.5
"""In keys. The spread is all that the paper's emissions have to fit."""
_ONE_STATE = Moves((1,), ((1,),), (0,))
# The paper's Table 1. It gives no chance of leaving a letter, so those two rows are ours.
_PAPER = {
    "top-down": _ONE_STATE,
    "sshmm": _ONE_STATE,
    "dswhmm": Moves((0.05, 0.95), ((0.67, 0.33), (0.29, 0.71)), (0, 0)),
    "dschmm": Moves((0.2, 0.8), ((0.5, 0.05), (0.29, 0.71)), (0.45, 0)),
    "tshmm": Moves(
        (0.2, 0.15, 0.65), ((0.5, 0.01, 0.04), (0.29, 0.13, 0.58), (0.29, 0.13, 0.58)), (0.45, 0, 0)
    ),
}

_FOUND, _SEARCHING = (0, 0.25, 0.005, 0.02), (0.5, 0, 0.03, 0.47)
_KNOWN_LAYOUT = Parameters(
    Topology(
        Moves(_SEARCHING, (_FOUND, _FOUND, _SEARCHING, _SEARCHING), (0.725, 0.725, 0, 0)),
        first=(0.7, 0, 0.01, 0.29), skip=0.03, skip_first=0.07, linger=0.2,
        late=(0.5, 0, 0.01, 0.49),
    ),
    {
        "sd_x": 0.35, "sd_y": 0.45, "again_pull": 0.5, "again_sd": 1.0,
        "way_reach": 0.8, "way_along": 0.15, "way_across": 0.08, "way_sd": 0.4, "way_share": 0.5,
        "near_sd_x": 1.5, "near_sd_y": 1.2, "near_share": 0.8, "noticing": 0.6, "spotting": 0.6,
        "target_ms": 350.0, "again_ms": 250.0, "way_ms": 120.0, "off_ms": 170.0,
        "target_log_sd": 0.5, "again_log_sd": 0.6, "way_log_sd": 0.5, "off_log_sd": 0.6,
        "first_ms": 250.0, "first_off_ms": 100.0, "first_log_sd": 0.7, "first_off_log_sd": 0.6,
        "first_glimpse": 0.1, "first_off_glimpse": 0.3, "glimpse_sd": 1.5,
        "target_glimpse": 0.03, "again_glimpse": 0.03, "way_glimpse": 0.03, "off_glimpse": 0.03,
        "flight_share": 0.8, "flight_reach": 0.5, "flight_along": 0.25, "flight_across": 0.08,
        "target_reach": 1.0, "edge_sd": 1.0,
    },
)  # fmt: skip

# Nobody has published gaze on a shuffled keyboard. The search follows the paper's Table 1, and
# the durations are the medians of Bhat's foraging data.
_STAYING, _HUNTING = (0, 0.4, 0.002, 0.008), (0.25, 0, 0.08, 0.67)
_SHUFFLED = Parameters(
    Topology(
        Moves(_HUNTING, (_STAYING, _STAYING, _HUNTING, _HUNTING), (0.59, 0.59, 0, 0)),
        first=(0.05, 0, 0.08, 0.87), skip=0.005, skip_first=0.005, linger=0.05,
    ),
    _KNOWN_LAYOUT.emission | {
        "sd_x": 0.27, "sd_y": 0.3, "again_pull": 0.8, "way_share": 0.1,
        "near_sd_x": 1.1, "near_sd_y": 1.1, "noticing": 0.9, "spotting": 0.85,
        "target_ms": 316.0, "again_ms": 316.0, "way_ms": 202.0, "off_ms": 202.0,
        "target_log_sd": 0.45, "again_log_sd": 0.45, "way_log_sd": 0.45, "off_log_sd": 0.45,
        "first_ms": 316.0, "first_off_ms": 202.0,
    },
)  # fmt: skip

_SEARCH = Parameters(
    Topology(Moves((0.5, 0.5), ((0.7, 0.3), (0.6, 0.4)), (0, 0))),
    {
        "sd_x": 0.3, "sd_y": 0.3, "stray_share": 0.05, "offset_sd": 0.29,
        "target_ms": 300.0, "off_ms": 200.0, "target_log_sd": 0.6, "off_log_sd": 0.6,
    },
)  # fmt: skip
_OURS = {
    "default": {"qwerty": _KNOWN_LAYOUT, "ordered": _KNOWN_LAYOUT, ANY: _SHUFFLED},
    "search": {ANY: _SEARCH},
}


def untrained_model(name: str) -> Model:
    """Numbers that owe nothing to anyone's typing, so cross-validation from them is clean."""
    if name not in TRAITS:
        raise YarbusError(f"There is no model {name!r}. Choose from {', '.join(MODEL_NAMES)}.")
    traits = TRAITS[name]
    if traits.is_from_paper:
        emission = dict.fromkeys(traits.family.bounds, _PAPER_SD)
        parameters = {ANY: Parameters(Topology(_PAPER[name]), emission)}
    else:
        parameters = dict(_OURS[name])
    return Model(name, parameters, similar_by_shape() if traits.has_similar else {})


@functools.cache
def builtin_model(name: str) -> Model:
    """`default` and `search` come trained; the paper's come as it gives them."""
    if name in TRAITS and TRAITS[name].is_trained:
        stored = Path(__file__).with_name(f"{name}.json").read_bytes()
        return msgspec.json.decode(stored, type=Model)
    return untrained_model(name)


def resolve_model(model: Model | str | None, usual: str) -> Model:
    """What a caller gave: a model, a built-in one's name, or nothing."""
    if isinstance(model, Model):
        return model
    name = usual if model is None else model
    if not (isinstance(name, str) and name.lower() in TRAITS):
        names = ", ".join(TRAITS)
        raise YarbusError(f"The model must be one of {names}, or come from load_model(FILE).")
    return builtin_model(name.lower())
