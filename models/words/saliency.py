"""Letters' and bars' appearance: top-down saliency for the baseline, and similar shapes."""

import functools
import string
from collections.abc import Sequence

import numpy as np

from ...stimuli.display import Item
from ..hmm.topology import Array

Appearance = tuple[str, str]

_TILE_PX = 48
_BARS = {"horizontal": (6, 20, 41, 27), "vertical": (20, 6, 27, 41)}
_COLOURS = {"red": (1, 0, 0), "green": (0, 1, 0), "blue": (0, 0, 1)}
_FLOOR = 0.02
"""No object is so dull that it is never looked at."""


def _render(shape: str) -> Array:
    from PIL import Image, ImageDraw, ImageFont

    tile = Image.new("L", (_TILE_PX, _TILE_PX))
    draw, centre = ImageDraw.Draw(tile), (_TILE_PX / 2, _TILE_PX / 2)
    if shape in _BARS:
        draw.rectangle(_BARS[shape], fill=255)
    else:
        draw.text(centre, shape.upper(), fill=255, font=ImageFont.load_default(40), anchor="mm")
    return np.asarray(tile) / 255


@functools.cache
def _features(appearance: Appearance) -> Array:
    """Its response in the red, green, blue and intensity maps, and at four orientations."""
    from scipy.ndimage import gaussian_filter

    ink = _render(appearance[0])
    rgb = np.array(_COLOURS.get(appearance[1], (1, 1, 1)), float)
    opponent = np.maximum(rgb - (rgb.sum() - rgb) / 2, 0) * ink.mean()
    dy, dx = np.gradient(gaussian_filter(ink, 1.5))
    energy, angle = dx**2 + dy**2, np.arctan2(dy, dx)
    tuned = [(energy * np.cos(angle - n * np.pi / 4) ** 16).mean() for n in range(4)]
    return np.array([*opponent, rgb.mean() * ink.mean(), *tuned])


@functools.lru_cache(maxsize=1024)
def _fit(kinds: tuple[Appearance, ...], wanted: tuple[bool, ...]) -> Array:
    """Each kind's saliency, under the map weights that come nearest to marking just `wanted`."""
    from scipy.optimize import minimize

    maps = np.array([_features(kind) for kind in kinds])
    maps /= np.maximum(maps.max(0), 1e-12)

    def saliency(free: Array) -> Array:
        return maps @ np.append(free, 1 - free.sum())  # the weights sum to 1

    def misfit(free: Array) -> float:
        return float(((saliency(free) - wanted) ** 2).sum())

    start = np.full(maps.shape[1] - 1, 1 / maps.shape[1])
    options = {"initial_simplex": np.vstack([start, start + np.eye(len(start))]), "fatol": 1e-3}
    fitted = saliency(minimize(misfit, start, method="Nelder-Mead", options=options).x)
    return np.maximum(fitted, _FLOOR * max(fitted.max(), _FLOOR))


def top_down(items: Sequence[Item], targets: Array) -> Array:
    """For each row of `targets` (weights on `items`), the saliency of each item, summing to 1."""
    kinds = tuple(sorted({item.appearance for item in items}))
    which = [kinds.index(item.appearance) for item in items]
    rows = []
    for weights in targets:
        sought = {which[at] for at in np.flatnonzero(weights)}
        rows.append(_fit(kinds, tuple(at in sought for at in range(len(kinds))))[which])
    return np.array(rows) / np.sum(rows, 1, keepdims=True)


@functools.cache
def similar_by_shape() -> dict[str, str]:
    """For each letter, the two whose blurred capitals correlate best with its own."""
    from scipy.ndimage import gaussian_filter

    letters = string.ascii_lowercase
    blurred = [gaussian_filter(_render(letter), 2).ravel() for letter in letters]
    likeness = np.atleast_2d(np.corrcoef(blurred))
    return {
        letter: "".join(letters[at] for at in np.argsort(-row, kind="stable")[1:3])
        for letter, row in zip(letters, likeness, strict=True)
    }
