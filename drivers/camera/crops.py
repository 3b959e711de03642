"""Turned rectangles cut from a frame, and the way back from their pixels to the frame's."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]
"""Rows × columns × RGB, or grey."""
Points = NDArray[np.float64]


class Crop(NamedTuple):
    """A part of a frame: its centre and width in the frame's pixels, and its turn in radians."""

    centre: Points
    width: float
    angle: float
    is_mirrored: bool = False

    @classmethod
    def along(cls, left: Points, right: Points, widths: float, is_mirrored: bool = False) -> "Crop":
        """Level with two points, midway between them, and `widths` times as wide."""
        dx, dy = (right - left)[:2]
        centre = (left + right)[:2] / 2
        return cls(centre, max(widths * math.hypot(dx, dy), 1.0), math.atan2(dy, dx), is_mirrored)

    def cut(self, frame: Image, columns: int, rows: int) -> Image:
        # Sampling finely and then averaging keeps a large face from aliasing.
        fine = min(max(round(self.width / columns), 1), 4)
        patch = cv2.warpAffine(
            frame,
            self._to_frame(fine * columns, fine * rows),
            (fine * columns, fine * rows),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.asarray(
            cv2.resize(patch, (columns, rows), interpolation=cv2.INTER_AREA), np.uint8
        )

    def to_frame(self, points: Points, size: int) -> Points:
        """Points × (x, y, depth), from the pixels of a square cut."""
        matrix = self._to_frame(size, size)
        flat = (points[:, :2] - 0.5) @ matrix[:, :2].T + matrix[:, 2]
        return np.column_stack([flat, points[:, 2] * self.width / size])

    def _to_frame(self, columns: int, rows: int) -> Points:
        cos, sin = math.cos(self.angle), math.sin(self.angle)
        linear = np.array([[cos, -sin], [sin, cos]]) * self.width / columns
        linear[:, 0] *= -1 if self.is_mirrored else 1
        return np.column_stack([linear, self.centre - linear @ [(columns - 1) / 2, (rows - 1) / 2]])
