"""Our emissions for typing: the paper's three states, made to fit real people.

Tails are heavy, durations count, and a fixation depends on the one before it.
"""

import numpy as np

from ...hmm.emissions import (
    Family,
    Observations,
    Sought,
    Values,
    duration_density,
    heavy_tailed,
    mix,
)
from ...hmm.topology import Array

_SD = (0.05, 8.0)
_SHARE = (0.001, 0.999)
_KINDS = ("target", "again", "way", "off")
_BOUNDS = {
    "sd_x": _SD,
    "sd_y": _SD,
    "again_pull": (0.01, 1.0),
    "again_sd": (0.3, 2.0),
    "way_reach": (0.2, 1.2),
    "way_along": (0.02, 1.0),
    "way_across": (0.02, 1.0),
    "way_sd": _SD,
    "way_share": _SHARE,
    "near_sd_x": _SD,
    "near_sd_y": _SD,
    "near_share": _SHARE,
    **{f"{kind}_ms": (30.0, 2000.0) for kind in _KINDS},
    **{f"{kind}_log_sd": (0.2, 2.0) for kind in _KINDS},
}
# These two reweigh the densities, so likelihood cannot fit them. They are set, from 0 (off) to 1.
_SET = {"noticing": (0.0, 0.99), "spotting": (0.0, 0.99)}
_FIRST_KINDS = ("first", "first_off")
"""A trace's first fixation, on its key or off it, has lost its beginning."""
# Models of version 1 have none of these, and go without what they describe.
_OPTIONAL = {
    **{f"{kind}_ms": (20.0, 2000.0) for kind in _FIRST_KINDS},
    **{f"{kind}_log_sd": (0.2, 2.0) for kind in _FIRST_KINDS},
    **{f"{kind}_glimpse": _SHARE for kind in (*_KINDS, *_FIRST_KINDS)},
    "glimpse_sd": (0.5, 4.0),
    "edge_sd": (0.5, 3.0),
    "target_reach": (0.7, 1.1),
    "flight_reach": (0.05, 1.2),
    "flight_along": (0.02, 1.0),
    "flight_across": (0.01, 1.0),
    "flight_share": _SHARE,
}
_USUAL_OUTNESS = 0.3
_KEY_SD = 0.5
_SPOTTING_RANGE = 2.7
_NEARBY_ODDS = 3.5
_USUALLY_FOUND = 0.25


def _log_density(values: Values, observations: Observations, sought: Sought) -> Array:
    x, y = observations.xy[..., 0], observations.xy[..., 1]
    from_x, from_y = observations.previous_xy[..., 0], observations.previous_xy[..., 1]
    keys_x, keys_y = sought.objects_xy[..., 0], sought.objects_xy[..., 1]
    key_x, key_y = mix(sought.target, keys_x), mix(sought.target, keys_y)
    sd_x, sd_y = values["sd_x"], values["sd_y"]
    lasts = _durations(values, observations)

    # A poor tracker's scatter averages out only over a long fixation.
    if "sample_ms" in values:
        samples = 1 + np.exp(observations.log_duration) / values["sample_ms"]
        sd_x = np.sqrt(sd_x**2 + values["scatter_x"] ** 2 / samples)
        sd_y = np.sqrt(sd_y**2 + values["scatter_y"] ** 2 / samples)

    # Fixations fall a little short of their key, and scatter more at the edges and when glimpsed.
    short = (1 - values.get("target_reach", 1.0)) * observations.has_previous
    wide = 1 + observations.is_glimpse * (values.get("glimpse_sd", 1.0) - 1)
    wide = wide * values.get("edge_sd", 1.0) ** (_outness(key_x, key_y, sought) - _USUAL_OUTNESS)
    mean_x, mean_y = key_x + short * (from_x - key_x), key_y + short * (from_y - key_y)
    target = heavy_tailed(x - mean_x, y - mean_y, wide * sd_x, wide * sd_y) * lasts["target"]

    # Another fixation on the same key shares the tracker's error with the one before.
    pull, scale = values["again_pull"], values["again_sd"]
    mean_x, mean_y = from_x + pull * (key_x - from_x), from_y + pull * (key_y - from_y)
    again = heavy_tailed(x - mean_x, y - mean_y, scale * sd_x, scale * sd_y) * lasts["again"]

    by_key = (np.expand_dims(sd, -1) for sd in (sd_x, sd_y))
    on_keys = heavy_tailed(x[..., None] - keys_x, y[..., None] - keys_y, *by_key)
    similar = mix(sought.similar, on_keys) * lasts["off"]

    near = heavy_tailed(x - from_x, y - from_y, values["near_sd_x"], values["near_sd_y"])
    near_share = values["near_share"] * observations.has_previous
    aimless = (near_share * near + (1 - near_share) / sought.area) * lasts["off"]

    saccade = x - from_x, y - from_y, key_x - from_x, key_y - from_y
    way = _on_the_way(values, "way", *saccade)
    way_share = values["way_share"] * observations.has_previous
    dissimilar = way_share * way * lasts["way"] + (1 - way_share) * aimless

    # A trace that begins after its first letter often begins between that key and the next.
    if "flight_share" in values and observations.missed.any():
        flight, share = (
            _on_the_way(values, "flight", *saccade),
            values["flight_share"] * observations.missed,
        )
        dissimilar = share * flight * lasts["off"] + (1 - share) * dissimilar

    # As in the paper's complement: a fixation on the key itself has seldom failed to find it.
    missed_by = ((x - key_x) ** 2 + (y - key_y) ** 2) / (2 * _KEY_SD**2)
    dissimilar = dissimilar * (1 - values["noticing"] * np.exp(-missed_by))

    # A key near the last fixation is found sooner than a far one.
    distance = ((from_x - key_x) ** 2 + (from_y - key_y) ** 2) / _SPOTTING_RANGE**2
    odds = 1 + values["spotting"] * observations.has_previous * (
        _NEARBY_ODDS * np.exp(-distance) - 1
    )
    total = _USUALLY_FOUND * odds + 1 - _USUALLY_FOUND
    target, similar, dissimilar = target * odds / total, similar / total, dissimilar / total

    rows = np.broadcast_arrays(target, again, similar, dissimilar, aimless)
    return np.log(np.stack(rows) + 1e-300)


def _durations(values: Values, observations: Observations) -> dict[str, Array]:
    def density(kind: str) -> Array:
        lasts = duration_density(
            observations.log_duration, values[f"{kind}_ms"], values[f"{kind}_log_sd"]
        )
        share = values.get(f"{kind}_glimpse")
        return np.where(observations.is_glimpse, share, (1 - share) * lasts) if share else lasts

    lasts = {kind: density(kind) for kind in _KINDS}
    if "first_ms" in values:
        for kind, first in zip(("target", "off"), _FIRST_KINDS, strict=True):
            lasts[kind] = np.where(observations.has_previous, lasts[kind], density(first))
    return lasts


def _outness(x: Array, y: Array, sought: Sought) -> Array:
    """0 in the middle of the region, and 1 in the middle of each of its sides."""
    left, top, right, bottom = (sought.region[..., side] for side in range(4))
    across, down = (2 * x - left - right) / (right - left), (2 * y - top - bottom) / (bottom - top)
    return across**2 + down**2


def _on_the_way(
    values: Values, kind: str, dx: Array, dy: Array, goal_x: Array, goal_y: Array
) -> Array:
    """A saccade towards the key that falls short of it, or wide."""
    goal_x = goal_x + 1e-9  # a goal that has been reached still needs a direction
    distance = np.sqrt(goal_x**2 + goal_y**2)
    along = (dx * goal_x + dy * goal_y) / distance - values[f"{kind}_reach"] * distance
    across = (dx * goal_y - dy * goal_x) / distance
    sd_along = values["way_sd"] + values[f"{kind}_along"] * distance
    sd_across = values["way_sd"] + values[f"{kind}_across"] * distance
    return heavy_tailed(along, across, sd_along, sd_across)


_STATES = ("target", "again", "similar", "dissimilar", "after")
TYPING = Family(_STATES, _log_density, _BOUNDS, _SET, _OPTIONAL)
