"""What is kept of a person's tracker and screen."""

from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...models.gaze.regression import GazeMap
from ...stimuli.screen import Screen
from .storage import Stored

CALIBRATION = Stored("calibration", Calibration)
ADAPTATION = Stored("self-calibration", Adaptation)
GAZE_MAP = Stored("gaze-map", GazeMap)
SCREEN = Stored("screen", Screen)
