"""The map from a tracker's units to the screen, and its robust fit."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.screen import Screen
from ..hmm.topology import Array

AFFINE_TERMS, QUADRATIC_TERMS = 3, 6

_LEAST_WIDTH = 0.05
"""Points narrower than this share of their length lie on a line."""
_OUTLIER_DEG = 1.0
_CURVE_LIMIT = 2.5
"""Beyond this many SDs of the calibrated area, a curve would fold back, so it stops bending."""


@dataclass(frozen=True)
class Calibration:
    """A polynomial from a tracker's units to screen pixels, with its accuracy and precision.

    x = `to_x` · (1, u, v, u², uv, v²), where (u, v) = (raw - `centre`) / `scale`.
    """

    source: str
    screen: Screen
    to_x: tuple[float, ...] = (0.0, 1.0, 0.0)
    to_y: tuple[float, ...] = (0.0, 0.0, 1.0)
    centre: tuple[float, float] = (0.0, 0.0)
    scale: tuple[float, float] = (1.0, 1.0)
    accuracy_deg: float | None = None
    """This and the next two are from its validation; None if it had none."""
    precision_deg: float | None = None
    loss: float | None = None
    error_xy_deg: tuple[float, float] | None = None
    """The validation's RMS error along each axis, which the layout follows."""

    def __post_init__(self) -> None:
        numbers = (*self.to_x, *self.to_y, *self.centre, *self.scale)
        if len(self.to_x) != len(self.to_y) or len(self.to_x) not in (
            AFFINE_TERMS,
            QUADRATIC_TERMS,
        ):
            raise YarbusError("A calibration has 3 or 6 coefficients for each axis.")
        if not all(abs(number) < 1e12 for number in numbers) or min(self.scale) < 1e-12:
            raise YarbusError("The calibration's numbers are out of range.")

    @classmethod
    def for_units(cls, units: str, source: str, screen: Screen) -> "Calibration | None":
        """For a source that already speaks of the screen; None for raw units."""
        per_unit = {
            "px": (1.0, 1.0),
            "device_px": (1 / screen.scale, 1 / screen.scale),
            "fraction": (float(screen.width_px), float(screen.height_px)),
        }.get(units)
        return per_unit and cls(source, screen, (0.0, per_unit[0], 0.0), (0.0, 0.0, per_unit[1]))

    def apply(self, raw: Sample) -> Sample:
        if not raw.usable:
            return Sample(raw.t_ms, math.nan, math.nan, False)
        u, v = (raw.x - self.centre[0]) / self.scale[0], (raw.y - self.centre[1]) / self.scale[1]
        to_x, to_y = self.to_x, self.to_y
        x, y = to_x[0] + to_x[1] * u + to_x[2] * v, to_y[0] + to_y[1] * u + to_y[2] * v
        if len(to_x) == QUADRATIC_TERMS:
            u, v = (min(max(value, -_CURVE_LIMIT), _CURVE_LIMIT) for value in (u, v))
            x += to_x[3] * u * u + to_x[4] * u * v + to_x[5] * v * v
            y += to_y[3] * u * u + to_y[4] * u * v + to_y[5] * v * v
        return Sample(raw.t_ms, x, y)

    def shifted(self, dx_px: float, dy_px: float) -> "Calibration":
        to_x, to_y = self.to_x, self.to_y
        return replace(self, to_x=(to_x[0] + dx_px, *to_x[1:]), to_y=(to_y[0] + dy_px, *to_y[1:]))

    def is_stale_for(self, screen: Screen) -> bool:
        """Made for another monitor, resolution or scaling."""
        mine = self.screen
        same_size = (mine.width_px, mine.height_px) == (screen.width_px, screen.height_px)
        return not (same_size and mine.name == screen.name and mine.scale == screen.scale)

    def stretched_to(self, screen: Screen) -> "Calibration":
        """The best guess for a changed screen: the same share of its width and height."""
        across, down = (
            screen.width_px / self.screen.width_px,
            screen.height_px / self.screen.height_px,
        )
        to_x, to_y = (
            tuple(c * k for c in cs) for cs, k in ((self.to_x, across), (self.to_y, down))
        )
        return replace(self, screen=screen, to_x=to_x, to_y=to_y)


def fit_calibration(
    raw: Sequence[tuple[float, float]],
    targets: Sequence[tuple[float, float]],
    terms: int,
    source: str,
    screen: Screen,
) -> tuple[Calibration, list[int]] | None:
    """The fit, and the points that it left out. None if the points cannot fix it.

    A point is left out when the others agree without it: the person looked away.
    """
    if len(raw) <= terms + (terms == QUADRATIC_TERMS):
        return None
    points, goals = np.array(raw, float), np.array(targets, float)
    centre = np.median(points, 0)
    scale = np.maximum(np.percentile(np.abs(points - centre), 75, axis=0), 1e-9)
    u, v = ((points - centre) / scale).T
    bent_u, bent_v = np.clip([u, v], -_CURVE_LIMIT, _CURVE_LIMIT)
    design = np.stack([np.ones_like(u), u, v, bent_u**2, bent_u * bent_v, bent_v**2], 1)[:, :terms]
    spare = min(3, len(raw) // 4, len(raw) - terms - 1)
    best = None
    for count in range(spare + 1):
        for left_out in itertools.combinations(range(len(raw)), count):
            kept = np.delete(np.arange(len(raw)), left_out)
            if is_flat(design[kept, 1:3]) or is_flat(goals[kept]):
                continue
            fitted, _, rank, _ = np.linalg.lstsq(design[kept], goals[kept], rcond=1e-3)
            errors_deg = (design[kept] @ fitted - goals[kept]) / screen.px_per_deg
            cost = float((errors_deg**2).sum()) + count * _OUTLIER_DEG**2
            if rank == terms and (best is None or cost < best[0]):
                best = (cost, fitted, list(left_out))
    if best is None:
        return None
    to_x, to_y = map(tuple, best[1].T.tolist())
    (centre_x, centre_y), (scale_x, scale_y) = centre.tolist(), scale.tolist()
    return Calibration(source, screen, to_x, to_y, (centre_x, centre_y), (scale_x, scale_y)), best[
        2
    ]


def is_flat(points: Array) -> bool:
    length, width = np.linalg.svd(points - points.mean(0), compute_uv=False)
    return not width > _LEAST_WIDTH * length
