"""The interface of a source that measures features of the eyes in pictures."""

import math
from abc import abstractmethod
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...stimuli.gaze import Sample
from ..source import Source


class CameraProblem(Enum):
    """What is wrong with the camera, or with its view of the face."""

    UNPLUGGED = auto()
    REFUSED = auto()
    BUSY = auto()
    UNAVAILABLE = auto()
    """One of those three, on a system that does not say which."""
    NO_FACE = auto()
    SECOND_FACE = auto()
    EYE_HIDDEN = auto()
    DARK = auto()
    BACKLIT = auto()
    FAR = auto()


class Measurement(NamedTuple):
    """What one frame shows of the eyes."""

    sample: Sample
    """The irises' position between the eyes' corners, which is no position on the screen."""
    features: NDArray[np.float64] | None = None
    """A row for each axis of the screen; None while the eyes are lost. Never stored."""

    @classmethod
    def lost(cls, t_ms: float) -> "Measurement":
        return cls(Sample(t_ms, math.nan, math.nan, False))


class Preview(NamedTuple):
    """The latest frame, for showing and nothing else."""

    frame: NDArray[np.uint8]
    """Rows × columns × RGB."""
    outlines: tuple[NDArray[np.float64], ...] = ()
    """Closed curves round the eyes and irises, as points × (x, y) in the frame's pixels."""


class FeatureSource(Source):
    """A camera. Its features travel beside the samples, so that no recording can hold them."""

    has_features = True
    problem: CameraProblem | None = None
    preview: Preview | None = None

    @abstractmethod
    def measure(self) -> list[Measurement]:
        """As `read`, with each sample's features."""

    def read(self) -> list[Sample]:
        return [measurement.sample for measurement in self.measure()]

    @property
    def device(self) -> str:
        """Names the camera in a profile, since one camera's map does not fit another."""
        return self.name

    def rewind(self) -> None:
        """A calibration begins, so a video that stands in for the camera starts again."""
