"""The simulated typist at the real session."""

import random
import string
import unicodedata
from collections.abc import Callable, Iterator

from ...drivers.simulated.eye import FORAGING, Eye
from ...drivers.simulated.typist import Style, Typist
from ...models.gaze.calibration import Calibration
from ...models.model import Model
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.scene import Scene
from ...stimuli.screen import Screen
from ..formats.settings import Settings
from ..formats.setup import Setup, View
from ..tracking.sources import SIMULATED
from .pages import ACCENTS, SYMBOLS

DEMO_TEXT = "bring more water"
MAX_DEMO_CHARACTERS = 100_000


def tidy(text: str) -> str:
    """`text` as the keyboard would write it."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("’", "'").split())
    for mark in ".,?!:;)%":
        text = text.replace(f" {mark}", mark)
    if strays := set(text.lower()) - set(string.ascii_lowercase + SYMBOLS + ACCENTS + " "):
        raise YarbusError(f"The keyboard has no key for {min(strays)!r}.")
    if not 0 < len(text) <= MAX_DEMO_CHARACTERS:
        raise YarbusError(f"The text needs 1 to {MAX_DEMO_CHARACTERS:,} characters.")
    return text.replace("( ", "(")


def plain_setup(
    model: Model, settings: Settings, seed: int = 0, screen: Screen | None = None
) -> Setup:
    """A session that owes nothing to any profile or monitor, for gaze in screen pixels."""
    screen = screen or Screen()
    calibration, view = Calibration(SIMULATED, screen), View(screen, screen.box)
    return Setup(
        SIMULATED, model, model.usual_ivt, calibration, view=view, settings=settings, seed=seed
    )


def simulated_gaze(
    text: str,
    setup: Setup,
    see: Callable[[], Scene],
    style: Style = "whole words",
) -> Iterator[Sample]:
    screen = setup.view.screen
    eye = Eye(FORAGING, screen.px_per_deg, random.Random(setup.seed), (screen.box.x, 0))
    return Typist(eye, see, style).type(text)
