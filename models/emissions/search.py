"""Our emissions for any search: the next object is chosen from those near the last look."""

import numpy as np

from ..hmm.topology import Array
from .family import Family, Looks, Sought, Values, duration_density, heavy_tailed, mix

_KINDS = ("target", "off")
_BOUNDS = {
    "sd_x": (0.05, 5.0),
    "sd_y": (0.05, 5.0),
    "reach": (0.2, 20.0),
    "stay_share": (0.001, 0.9),
    "stay_sd": (0.05, 2.0),
    "stray_share": (0.001, 0.9),
    **{f"{kind}_ms": (30.0, 2000.0) for kind in _KINDS},
    **{f"{kind}_log_sd": (0.2, 2.0) for kind in _KINDS},
}


def _log_density(values: Values, looks: Looks, sought: Sought) -> Array:
    objects_x, objects_y = sought.objects_xy[..., 0], sought.objects_xy[..., 1]
    x, y = looks.xy[..., :1], looks.xy[..., 1:]
    from_x, from_y = looks.previous_xy[..., :1], looks.previous_xy[..., 1:]
    on_objects = heavy_tailed(x - objects_x, y - objects_y, values["sd_x"], values["sd_y"])
    reach = values["reach"]
    nearness = heavy_tailed(from_x - objects_x, from_y - objects_y, reach, reach)
    nearness = np.where(looks.has_previous[..., None], nearness, 1.0)
    stay = heavy_tailed(x - from_x, y - from_y, values["stay_sd"], values["stay_sd"])[..., 0]
    stay_share, stray_share = values["stay_share"] * looks.has_previous, values["stray_share"]
    rows = []
    for kind, weights in zip(_KINDS, (sought.target, sought.similar), strict=True):
        chosen = mix(weights, nearness * on_objects) / mix(weights, nearness)
        moved = (1 - stray_share) * chosen + stray_share / sought.area
        lasts = duration_density(looks.log_duration, values[f"{kind}_ms"], values[f"{kind}_log_sd"])
        rows.append((stay_share * stay + (1 - stay_share) * moved) * lasts)
    return np.log(np.stack(rows))


SEARCH = Family(("target", "off-target"), _log_density, _BOUNDS)
