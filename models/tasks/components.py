"""Spatial components: a mixture of Student's t densities over a picture, fitted by EM."""

import numpy as np

from ..hmm.topology import Array

_ITERATIONS = 10


def component_density(xy: Array, components: Array) -> Array:
    """(fixations, ...) for `components` of (..., 4): x, y and their SDs."""
    base = _student_base(xy, components.reshape(-1, 4))
    density = base * base
    density *= base
    np.divide(1 / (2 * np.pi * components[..., 2:].prod(-1).ravel()), density, out=density)
    density += 1e-300
    return density.reshape(len(xy), *components.shape[:-1])


def _student_base(xy: Array, components: Array) -> Array:
    """(fixations, components): 1 plus a quarter of the squared distance in SDs.

    Training spends most of its time here, so the square is expanded into one matrix product.
    """
    centres, precisions = components[:, :2], components[:, 2:] ** -2 / 4
    constant = 1 + (precisions * centres**2).sum(1)
    terms = np.column_stack([precisions, -2 * precisions * centres, constant])
    return np.column_stack([xy**2, xy, np.ones(len(xy))]) @ terms.T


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
    weights = 1.5 * shares / _student_base(xy, components)  # a far fixation counts for less
    mass, sums, squares = weights.sum(0)[:, None], weights.T @ xy, weights.T @ xy**2
    centres = (sums + relevance * components[:, :2]) / (mass + relevance)
    scatter = np.maximum(squares - 2 * centres * sums + mass * centres**2, 0)
    variances = (scatter + relevance * components[:, 2:] ** 2) / (
        shares.sum(0)[:, None] + relevance
    )
    return np.hstack([centres, np.maximum(np.sqrt(variances), least_sd)])
