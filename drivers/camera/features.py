"""The features that gaze is regressed on: edges round the eyes, irises, lids, and head pose."""

import cv2
import numpy as np

from .crops import Crop, Image, Points
from .landmarks import EYE_CORNERS, Face

_PATCH_WIDTH = 0.6
"""Of the distance between the eyes, which is steadier than an eye's own width."""
_PATCH_PX, _CELLS = (40, 24), (8, 5)
_LIGHT_BLUR_PX, _CELL_BLUR_PX = 6.0, 2.0
_LUMA = np.array([0.299, 0.587, 0.114])
_FOREHEAD, _CHIN = 10, 152
_UPPER_LID, _LOWER_LID = slice(11, 14), slice(3, 6)

# How much each kind of feature may count, across and down. All but the last were chosen by
# cross-validation (docs/results/webcam-results.md). The last is by geometry: gaze moves as far
# as the head does.
_EDGES, _IRISES, _LIDS, _HEAD_TURN, _HEAD_PLACE = (2, 2), (5, 26), (0, 14), (12, 12), (1, 1)


def between_eyes(face: Face) -> Crop:
    """From the middle of one eye to the middle of the other."""
    left, right = _eye_centres(face)
    return Crop.along(left, right, 1)


def eye_patches(frame: Image, face: Face) -> list[Points]:
    """Each eye, level and in grey."""
    line = between_eyes(face)
    crops = (Crop(centre, _PATCH_WIDTH * line.width, line.angle) for centre in _eye_centres(face))
    return [crop.cut(frame, *_PATCH_PX).astype(np.float64) @ _LUMA for crop in crops]


def iris_positions(face: Face) -> Points:
    """Eyes × (across, down), from the middle of each eye, in distances between the eyes."""
    return _level(face, np.array([eye.iris.mean(0) for eye in face.eyes]))


def gaze_features(frame: Image, face: Face, patches: list[Points]) -> Points:
    """A row for each axis of the screen, scaled so that one ridge penalty suits all of a row."""
    line, mesh, irises = between_eyes(face), face.mesh, iris_positions(face)
    edges = np.concatenate([_edge_histogram(patch) for patch in patches])
    lids = np.concatenate(
        [
            _level(face, np.array([eye.lids[lid].mean(0) for eye in face.eyes]))[:, 1]
            for lid in (_UPPER_LID, _LOWER_LID)
        ]
    )
    axes = np.array(
        [mesh[EYE_CORNERS[1][1]] - mesh[EYE_CORNERS[0][0]], mesh[_CHIN] - mesh[_FOREHEAD]]
    )
    turn = axes[:, 2] / np.linalg.norm(axes, axis=1)
    size = np.array(frame.shape[1::-1])
    place = np.append((line.centre - size / 2) / line.width, np.log(line.width / size[0]))
    return np.array(
        [
            np.concatenate(
                [
                    _EDGES[axis] * edges,
                    _IRISES[axis] * irises[:, axis],
                    _LIDS[axis] * lids,
                    _HEAD_TURN[axis] * turn,
                    _HEAD_PLACE[axis] * place,
                ]
            )
            for axis in (0, 1)
        ]
    )


def _eye_centres(face: Face) -> Points:
    """Between the corners. Two networks give them, and their mean is steadier than either."""
    by_lids = np.array([eye.lids[[0, 8], :2].mean(0) for eye in face.eyes])
    return (face.mesh[np.array(EYE_CORNERS), :2].mean(1) + by_lids) / 2


def _level(face: Face, points: Points) -> Points:
    line = between_eyes(face)
    cos, sin = np.cos(line.angle), np.sin(line.angle)
    return (points[:, :2] - _eye_centres(face)) @ np.array([[cos, -sin], [sin, cos]]) / line.width


def _edge_histogram(patch: Points) -> Points:
    """The strength of edges in four directions, cell by cell. The light is evened out first."""
    even = patch / (cv2.GaussianBlur(patch, (0, 0), _LIGHT_BLUR_PX) + 2.0)
    across, down = cv2.Sobel(even, cv2.CV_64F, 1, 0), cv2.Sobel(even, cv2.CV_64F, 0, 1)
    edges = np.maximum(np.dstack([across, down, -across, -down]), 0)
    blurred = cv2.GaussianBlur(edges, (0, 0), _CELL_BLUR_PX)
    cells = np.asarray(cv2.resize(blurred, _CELLS, interpolation=cv2.INTER_AREA), float).ravel()
    return cells / max(float(np.linalg.norm(cells)), 1e-9)
