"""The paper's emissions: Gaussians on the objects sought, and their normalised complement."""

import math

import numpy as np

from ...hmm.emissions import Family, Observations, Sought, Values, mix
from ...hmm.topology import Array

_SPREAD = {"sd_x": (0.05, 5.0), "sd_y": (0.05, 5.0)}
_TINY = 1e-300


def _sd(values: Values) -> Array:
    return np.array([values["sd_x"], values["sd_y"]])


def _kernels(sd: Array, observations: Observations, sought: Sought) -> tuple[Array, Array]:
    """Unit-height Gaussians on the objects, as the log of the largest and shares of that."""
    x, y = (observations.xy[..., None, at] - sought.objects_xy[..., at] for at in (0, 1))
    logs = -0.5 * ((x / sd[0]) ** 2 + (y / sd[1]) ** 2)
    peak = logs.max(-1)
    return peak, np.exp(logs - peak[..., None])


def _log_mixture(sd: Array, kernels: tuple[Array, Array], weights: Array) -> Array:
    peak, shares = kernels
    return peak + np.log(mix(weights, shares) + _TINY) - math.log(2 * math.pi * sd.prod())


def _log_complement(
    sd: Array, kernels: tuple[Array, Array], sought: Sought, chosen: Array
) -> Array:
    """A ceiling less the Gaussians on the `chosen` objects, scaled to sum to 1 over the region."""
    from scipy.special import ndtr

    xy, region = sought.objects_xy / sd, sought.region[..., None, :]
    # A point is at least half their distance from one of any two objects, so the Gaussians'
    # sum never passes this ceiling. For objects far apart it is just their height.
    apart = ((xy[..., :, None, :] - xy[..., None, :, :]) ** 2).sum(-1)
    reach = np.exp(-apart / 8)
    near = chosen @ reach[0] if len(reach) == 1 else mix(chosen[..., None, :], reach)
    ceiling = (near * chosen).max(-1)
    inside = (ndtr(region[..., 2:] / sd - xy) - ndtr(region[..., :2] / sd - xy)).prod(-1)
    volume = ceiling * sought.area - 2 * math.pi * sd.prod() * mix(chosen, inside)
    height = ceiling - np.exp(kernels[0]) * mix(chosen, kernels[1])
    return np.log(np.maximum(height, 1e-12) / volume)


def _single(values: Values, observations: Observations, sought: Sought) -> Array:
    sd = _sd(values)
    return _log_mixture(sd, _kernels(sd, observations, sought), sought.target)[None]


def _double(values: Values, observations: Observations, sought: Sought) -> Array:
    sd = _sd(values)
    kernels = _kernels(sd, observations, sought)
    off = _log_complement(sd, kernels, sought, np.sign(sought.target))
    return np.stack([_log_mixture(sd, kernels, sought.target), off])


def _triple(values: Values, observations: Observations, sought: Sought) -> Array:
    sd = _sd(values)
    kernels = _kernels(sd, observations, sought)
    on = [_log_mixture(sd, kernels, weights) for weights in (sought.target, sought.similar)]
    off = _log_complement(sd, kernels, sought, np.sign(sought.target + sought.similar))
    return np.stack([*on, off])


def _nearest(_: Values, observations: Observations, sought: Sought) -> Array:
    """Overt attention: the fixation belongs to the nearest object, whose weight is its saliency."""
    distances = ((observations.xy[..., None, :] - sought.objects_xy) ** 2).sum(-1)
    nearest = np.arange(distances.shape[-1]) == distances.argmin(-1)[..., None]
    return np.log(mix(sought.target, nearest.astype(float)))[None]


TOP_DOWN = Family(("target",), _nearest, {})
SINGLE_STATE = Family(("target",), _single, _SPREAD)
DOUBLE_STATE = Family(("target", "off-target"), _double, _SPREAD)
TRI_STATE = Family(("target", "similar", "dissimilar"), _triple, _SPREAD)
