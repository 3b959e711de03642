"""Our emissions for visual search: fixations on targets last longer than those on distractors."""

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

_KINDS = ("target", "off")
_BOUNDS = {
    "sd_x": (0.05, 5.0),
    "sd_y": (0.05, 5.0),
    "stray_share": (0.001, 0.9),
    **{f"{kind}_ms": (30.0, 2000.0) for kind in _KINDS},
    **{f"{kind}_log_sd": (0.2, 2.0) for kind in _KINDS},
}
_SET = {"offset_sd": (0.0, 2.0)}  # of the tracker's unknown offset, which inference sums over


def _log_density(values: Values, observations: Observations, sought: Sought) -> Array:
    dx, dy = (observations.xy[..., None, axis] - sought.objects_xy[..., axis] for axis in (0, 1))
    on_objects, stray = heavy_tailed(dx, dy, values["sd_x"], values["sd_y"]), values["stray_share"]
    target, off = (
        ((1 - stray) * mix(weights, on_objects) + stray / sought.area)
        * duration_density(
            observations.log_duration, values[f"{kind}_ms"], values[f"{kind}_log_sd"]
        )
        for kind, weights in zip(_KINDS, (sought.target, sought.similar), strict=True)
    )
    return np.log(np.stack([target, off]))


SEARCH = Family(("target", "off-target"), _log_density, _BOUNDS, _SET)
