"""The units and origin of a table's places, whether they are samples or fixations."""

import logging

import numpy as np

from ...stimuli.errors import YarbusError
from ...stimuli.screen import Screen
from .gaze_file import Array, Request
from .signs import DEGREES_REACH, FRACTIONS_REACH, reach

SHARES = {"fraction": 1.0, "percent": 0.01}
_log = logging.getLogger(__name__)


def guess_coordinates(request: Request, xy: Array, is_centred: bool = False) -> str:
    """Gaze that stays within a pixel or two of the origin is not in pixels."""
    is_around_zero = np.mean(xy < 0) > 0.25
    if reach(xy) <= (30 if is_centred else FRACTIONS_REACH):
        if is_centred or is_around_zero:
            advice = "Give its units: --coordinates height, norm, centre-px or fraction"
            raise YarbusError(f"The gaze in {request.path} does not look like pixels. {advice}.")
        return "fraction"
    if not is_centred and reach(xy) <= DEGREES_REACH:
        _log.warning(
            "The gaze in %s stays near 0, 0, so it may not be in pixels. If it is in degrees, "
            "give --px-per-deg 1; if in pixels, --coordinates px.",
            request.path,
        )
    elif not is_centred and is_around_zero:
        _log.warning(
            "Much of the gaze in %s is negative. If it is from the screen's centre with y up, "
            "give --coordinates centre-px; if from the top left, --coordinates px.",
            request.path,
        )
    return "px"


def placing(
    request: Request, own_origin: tuple[float, float], coordinates: str, screen: Screen | None
) -> tuple[Array, Array]:
    """The scale and shift that put the origin at the top left, with y down."""
    is_centred = coordinates in ("centre-px", "height", "norm")
    origin = np.array((0.5, 0.5) if is_centred else own_origin)
    signs = np.array([-1.0 if origin[0] == 1 else 1.0, -1.0 if origin[1] else 1.0])
    if coordinates in SHARES or not origin.any():
        return signs * SHARES.get(coordinates, 1.0), origin
    if screen is None:
        fault = "does not measure from the screen's top left"
        raise YarbusError(f"{request.path} {fault}. Give the screen's size: --screen 1920x1080.")
    size = np.array([screen.width_px, screen.height_px], float)
    return signs * {"height": size[1], "norm": size / 2}.get(coordinates, 1.0), origin * size
