"""Our emissions for typing: the paper's three states, made to fit real people.

Tails are heavy, durations count, and a look depends on the one before it.
"""

import numpy as np

from ..hmm.topology import Array
from .family import Family, Observations, Sought, Values, duration_density, heavy_tailed, mix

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
_KEY_SD = 0.5
_SPOTTING_RANGE = 2.7
_NEARBY_ODDS = 3.5
_USUALLY_FOUND = 0.25


def _log_density(values: Values, looks: Observations, sought: Sought) -> Array:
    x, y = looks.xy[..., 0], looks.xy[..., 1]
    from_x, from_y = looks.previous_xy[..., 0], looks.previous_xy[..., 1]
    keys_x, keys_y = sought.objects_xy[..., 0], sought.objects_xy[..., 1]
    key_x, key_y = mix(sought.target, keys_x), mix(sought.target, keys_y)
    sd_x, sd_y = values["sd_x"], values["sd_y"]
    lasts = {
        kind: duration_density(looks.log_duration, values[f"{kind}_ms"], values[f"{kind}_log_sd"])
        for kind in _KINDS
    }

    target = heavy_tailed(x - key_x, y - key_y, sd_x, sd_y) * lasts["target"]

    # Another look at the same key shares the tracker's error with the one before.
    pull, scale = values["again_pull"], values["again_sd"]
    aim_x, aim_y = from_x + pull * (key_x - from_x), from_y + pull * (key_y - from_y)
    again = heavy_tailed(x - aim_x, y - aim_y, scale * sd_x, scale * sd_y) * lasts["again"]

    on_keys = heavy_tailed(x[..., None] - keys_x, y[..., None] - keys_y, sd_x, sd_y)
    similar = mix(sought.similar, on_keys) * lasts["off"]

    near = heavy_tailed(x - from_x, y - from_y, values["near_sd_x"], values["near_sd_y"])
    near_share = values["near_share"] * looks.has_previous
    aimless = (near_share * near + (1 - near_share) / sought.area) * lasts["off"]

    way = _on_the_way(values, x - from_x, y - from_y, key_x - from_x, key_y - from_y)
    way_share = values["way_share"] * looks.has_previous
    dissimilar = way_share * way * lasts["way"] + (1 - way_share) * aimless

    # As in the paper's complement: a look at the key itself has seldom failed to find it.
    missed_by = ((x - key_x) ** 2 + (y - key_y) ** 2) / (2 * _KEY_SD**2)
    dissimilar = dissimilar * (1 - values["noticing"] * np.exp(-missed_by))

    # A key near the last look is found sooner than a far one.
    distance = ((from_x - key_x) ** 2 + (from_y - key_y) ** 2) / _SPOTTING_RANGE**2
    odds = 1 + values["spotting"] * looks.has_previous * (_NEARBY_ODDS * np.exp(-distance) - 1)
    total = _USUALLY_FOUND * odds + 1 - _USUALLY_FOUND
    target, similar, dissimilar = target * odds / total, similar / total, dissimilar / total

    rows = np.broadcast_arrays(target, again, similar, dissimilar, aimless)
    return np.log(np.stack(rows) + 1e-300)


def _on_the_way(values: Values, dx: Array, dy: Array, goal_x: Array, goal_y: Array) -> Array:
    """A saccade towards the key that falls short of it, or wide."""
    goal_x = goal_x + 1e-9  # a goal that has been reached still needs a direction
    distance = np.sqrt(goal_x**2 + goal_y**2)
    along = (dx * goal_x + dy * goal_y) / distance - values["way_reach"] * distance
    across = (dx * goal_y - dy * goal_x) / distance
    sd_along = values["way_sd"] + values["way_along"] * distance
    return heavy_tailed(along, across, sd_along, values["way_sd"] + values["way_across"] * distance)


_STATES = ("target", "again", "similar", "dissimilar", "after")
TYPING = Family(_STATES, _log_density, _BOUNDS, _SET)
