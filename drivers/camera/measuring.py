"""Measures one frame: the features of open eyes, and what is wrong with the view."""

import math
from typing import NamedTuple

import numpy as np

from ...stimuli.gaze import Sample
from .crops import Image, Points
from .features import between_eyes, eye_patches, gaze_features, iris_positions
from .landmarks import EyeLandmarks, Face
from .source import CameraProblem, Measurement, Preview

_SHUT = 0.14
"""The eyes' height over their width. Looking at the foot of a screen took it down to 0.18."""
_EYE_CONTRAST = (0.11, 1.5)
"""A patch's SD over its mean. Beyond these it shows skin, or something dark, and no eye."""
_HIDDEN_CONTRAST = 0.4
"""As a share of the other eye's."""
_DARK_LEVEL, _GLARE_LEVEL, _BACKLIT_SHARE = 50, 200, 0.4
_FAR_PX = 45
"""Between the eyes. An iris is then about 8 pixels wide."""


class Inspection(NamedTuple):
    """All that is made of one frame."""

    measurement: Measurement
    problem: CameraProblem | None
    preview: Preview


def inspect(t_ms: float, frame: Image, face: Face | None) -> Inspection:
    """Poor light or distance is reported, and gaze goes on. A blink is lost, and is no problem."""
    lost = Measurement.lost(t_ms)
    if face is None:
        is_dark = np.percentile(frame[::8, ::8], 95) < _DARK_LEVEL
        problem = CameraProblem.DARK if is_dark else CameraProblem.NO_FACE
        return Inspection(lost, problem, Preview(frame))
    if face.has_rival:
        return Inspection(lost, CameraProblem.SECOND_FACE, Preview(frame))
    patches, problem = eye_patches(frame, face), _poor_view(frame, face)
    low, high = sorted(patch.std() / (patch.mean() + 5) for patch in patches)
    if low < _HIDDEN_CONTRAST * high or not _are_eyes_inside(frame, face):
        return Inspection(lost, CameraProblem.EYE_HIDDEN, Preview(frame))
    shows_eyes = _EYE_CONTRAST[0] < high < _EYE_CONTRAST[1]
    if not shows_eyes or np.mean([_openness(eye) for eye in face.eyes]) < _SHUT:
        return Inspection(lost, problem, Preview(frame))
    sample = Sample(t_ms, *iris_positions(face).mean(0).tolist())
    outlines = tuple(outline for eye in face.eyes for outline in _outlines(eye))
    features = gaze_features(frame, face, patches)
    return Inspection(Measurement(sample, features), problem, Preview(frame, outlines))


def _openness(eye: EyeLandmarks) -> float:
    lids = eye.lids[:, :2]
    return math.dist(lids[12], lids[4]) / max(math.dist(lids[0], lids[8]), 1e-9)


def _are_eyes_inside(frame: Image, face: Face) -> bool:
    lids = np.vstack([eye.lids[:, :2] for eye in face.eyes])
    return bool(((lids >= 0) & (lids < frame.shape[1::-1])).all())


def _poor_view(frame: Image, face: Face) -> CameraProblem | None:
    columns, rows = np.clip(face.mesh[:, :2], 0, np.array(frame.shape[1::-1]) - 1).astype(int).T
    # The face's highlights, which depend less on the colour of the skin than its mean does.
    level = np.percentile(frame[rows, columns].max(1), 90)
    behind = np.percentile(frame[::16, ::16].mean(2), 80)
    if behind > _GLARE_LEVEL and level < _BACKLIT_SHARE * behind:
        return CameraProblem.BACKLIT
    if level < _DARK_LEVEL:
        return CameraProblem.DARK
    return CameraProblem.FAR if between_eyes(face).width < _FAR_PX else None


def _outlines(eye: EyeLandmarks) -> tuple[Points, Points]:
    centre, turns = eye.iris[0, :2], np.linspace(0, 2 * np.pi, 20, endpoint=False)
    radius = np.linalg.norm(eye.iris[1:, :2] - centre, axis=1).mean()
    iris = centre + radius * np.column_stack([np.cos(turns), np.sin(turns)])
    return np.vstack([eye.lids[:9, :2], eye.lids[:8:-1, :2]]), iris
