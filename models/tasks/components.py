"""Spatial components: a mixture of Student's t densities over a picture, fitted by EM."""

import numpy as np

from ..hmm.emissions import heavy_tailed
from ..hmm.topology import Array

_ITERATIONS = 10


def component_density(xy: Array, components: Array) -> Array:
    """(fixations, ...) for `components` of (..., 4): x, y and their SDs."""
    x, y, sd_x, sd_y = np.moveaxis(components, -1, 0)
    dx, dy = np.subtract.outer(xy[:, 0], x), np.subtract.outer(xy[:, 1], y)
    return heavy_tailed(dx, dy, sd_x, sd_y) + 1e-300


def find_components(xy: Array, count: int, least_sd: float) -> tuple[Array, Array]:
    """Components that all tasks share, by EM, and their responsibilities for each fixation."""
    centres = xy[np.random.default_rng(0).choice(len(xy), count, replace=False)]
    sds = np.tile(np.maximum(xy.std(0) / count**0.5, least_sd), (count, 1))
    components, shares = np.hstack([centres, sds]), np.ones((len(xy), count))
    for _ in range(_ITERATIONS):
        shares = component_density(xy, components) * (shares.sum(0) + 1e-3)
        shares /= shares.sum(1, keepdims=True)
        components = adapted(xy, shares, components, 0.5, least_sd)
    return components, shares


def adapted(
    xy: Array, shares: Array, components: Array, relevance: float, least_sd: float
) -> Array:
    """MAP adaptation to these fixations: halfway, once a component has `relevance` of them."""
    offsets = xy[:, None] - components[:, :2]
    # Student's t counts a far fixation for less.
    weights = shares * 6 / (4 + ((offsets / components[:, 2:]) ** 2).sum(-1))
    moved = np.einsum("np,npa->pa", weights, offsets) / (weights.sum(0)[:, None] + relevance)
    squares = np.einsum("np,npa->pa", weights, (offsets - moved) ** 2)
    variances = (squares + relevance * components[:, 2:] ** 2) / (
        shares.sum(0)[:, None] + relevance
    )
    return np.hstack([components[:, :2] + moved, np.maximum(np.sqrt(variances), least_sd)])
