"""The simulated typist at the real session."""

import math
import random
import string
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace

from ...drivers.simulated.eye import FORAGING, Condition, Eye
from ...drivers.simulated.switch_user import SwitchUser
from ...drivers.simulated.typist import Style, Typist
from ...drivers.simulated.webcam import LAPTOP, Webcam, WebcamEye
from ...models.gaze.calibration import Calibration
from ...models.language.script import script_for
from ...models.words.model import Model
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample
from ...stimuli.regions import EDITION
from ...stimuli.screen import Screen
from ...stimuli.view import TypingView
from ..formats.recording.records import Event, SwitchMoved
from ..formats.settings import Settings
from ..formats.setup import Placement, Setup
from ..tracking.sources import SIMULATED
from .runner import Runner

DEMO_TEXT = "bring more water"
MAX_DEMO_CHARACTERS = 100_000
_MEAN_OVER_RMS = 0.886
"""Of the length of a normal error in two dimensions."""


def tidy(text: str, language: str = "en") -> str:
    """`text` with single spaces, and none beside a line break, if the keyboard can write it."""
    text, script = unicodedata.normalize("NFC", text), script_for(language)
    spaced = (
        "".join(" " if c.isspace() and c not in script.more_marks else c for c in line)
        for line in text.splitlines()
    )
    text = "\n".join(" ".join(filter(None, line.split(" "))) for line in spaced).strip("\n")
    letters = script.alphabet + script.more_letters
    keys = letters + script.upper(letters) + script.marks + script.more_marks + string.digits
    if strays := set(text) - set(keys + "’ \n"):
        raise YarbusError(f"The keyboard has no key for {min(strays)!r}.")
    if not 0 < len(text) <= MAX_DEMO_CHARACTERS:
        raise YarbusError(f"The text needs 1 to {MAX_DEMO_CHARACTERS:,} characters.")
    return text


def plain_setup(
    model: Model,
    settings: Settings,
    seed: int = 0,
    screen: Screen | None = None,
    webcam: Webcam | None = None,
) -> Setup:
    """A session that owes nothing to any profile or monitor, for gaze in screen pixels."""
    screen = screen or (LAPTOP if webcam else Screen())
    calibration, view = Calibration(SIMULATED, screen), Placement(screen, screen.box)
    if webcam:
        accuracy_deg = _MEAN_OVER_RMS * math.hypot(*webcam.error_deg)
        calibration = replace(calibration, accuracy_deg=accuracy_deg, error_xy_deg=webcam.error_deg)
    return Setup(
        SIMULATED,
        model,
        model.usual_ivt,
        calibration,
        view=view,
        settings=settings,
        seed=seed,
        edition=EDITION,
    )


def simulated_gaze(
    text: str,
    setup: Setup,
    see: Callable[[], TypingView],
    style: Style = "whole words",
    condition: Condition = FORAGING,
    webcam: Webcam | None = None,
) -> Iterator[Sample]:
    screen = setup.view.screen
    rng, start = random.Random(setup.seed), (screen.box.x, 0)
    if webcam:
        eye = WebcamEye(condition, webcam, screen, rng, start)
    else:
        eye = Eye(condition, screen.px_per_deg, rng, start)
    return Typist(eye, see, style).type(text)


def switch_user(
    setup: Setup, see: Callable[[], TypingView], handle: Callable[[Event], None]
) -> SwitchUser:
    """`handle` gets their presses at once, between two of their samples."""
    return SwitchUser(see, lambda *moved: handle(SwitchMoved(*moved)), random.Random(setup.seed))


def simulated_input(text: str, runner: Runner, webcam: Webcam | None = None) -> Iterator[Sample]:
    """A switch user's if the session has a switch set up, and otherwise a gaze typist's."""
    setup, see = runner.session.snapshot(), runner.session.view
    if setup.settings.switch_selects:
        return switch_user(setup, see, runner.handle).type(text)
    return simulated_gaze(text, setup, see, webcam=webcam)
