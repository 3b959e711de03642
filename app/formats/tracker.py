"""What is kept of a person's tracker and screen."""

from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...stimuli.screen import Screen
from .storage import Document

CALIBRATION = Document("calibration", Calibration)
ADAPTATION = Document("self-calibration", Adaptation)
SCREEN = Document("screen", Screen)
