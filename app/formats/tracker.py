"""What is kept of a person's tracker and screen."""

from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...stimuli.screen import Screen
from .storage import Stored

CALIBRATION = Stored("calibration", Calibration)
ADAPTATION = Stored("self-calibration", Adaptation)
SCREEN = Stored("screen", Screen)
