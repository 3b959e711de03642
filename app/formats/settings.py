"""What a typist can set. Each is declared once, for storage, checking, the dialog and gaze.

Every number is bounded, so no setting can lock them out.
"""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec

from ...models.language.lexicon import LANGUAGES
from ...models.language.script import script_for
from ...stimuli.errors import YarbusError
from ...stimuli.layouts import LAYOUTS
from ..locale import N_, _
from .storage import Stored

NATIVE = "native"
MAX_PHRASES = 2000
MAX_PHRASE_LENGTH = 500
VOICES: dict[str, str] = {}
"""Those that the window has found on this computer, with their titles."""

KEYBOARD, TYPING, CHOOSING = N_("Keyboard"), N_("Typing"), N_("Choosing")
SWITCH, VOICE, COMPUTER = N_("Switch"), N_("Voice"), N_("Computer")


class Setting(NamedTuple):
    """How one field of `Settings` is shown, and which values it may take."""

    group: str
    title: str
    steps: tuple[float, ...] = ()
    """A number's values by gaze. The first and last are its bounds."""
    choices: Callable[[], Mapping[str, str]] | None = None
    """Its values, with their titles."""
    is_open: bool = False
    """It takes other text besides its choices."""
    by_gaze: bool = True

    @property
    def is_heard(self) -> bool:
        return self.group == VOICE and bool(self.steps or self.choices)

    def options(self) -> dict[Any, str]:
        """The values to offer, with their titles."""
        if self.choices:
            return {value: _(title) for value, title in self.choices().items()}
        return {n: f"{n:g}" for n in self.steps} or {True: _("On"), False: _("Off")}


def _setting(default: Any, *declared: Any, **more: Any) -> Any:
    return dataclasses.field(default=default, metadata={"setting": Setting(*declared, **more)})


def _layouts() -> dict[str, str]:
    listed = sorted(LAYOUTS.items(), key=lambda named: bool(named[1].rows))  # any language's first
    return {NATIVE: N_("The language's usual one")} | {
        name: layout.title for name, layout in listed
    }


def _languages() -> dict[str, str]:
    return {code: script_for(code).name for code in LANGUAGES}


_THEMES = {"light": N_("Light"), "dark": N_("Dark"), "contrast": N_("High contrast")}
_ENTRIES = {"words": N_("Word by word"), "sentences": N_("Whole sentences")}
_PRIORS = {"ngram": N_("Built in"), "neural": N_("Neural (needs a download)")}
_SCANNING = {"lost": N_("When the eye is lost"), "always": N_("Always"), "never": N_("Never")}
_SCAN_STEPS_MS = (300, 400, 500, 600, 800, 1000, 1300, 1600, 2000, 3000, 5000)
_DWELLS_MS = (350, 450, 600, 700, 900, 1200, 1600, 2200, 3000)


@dataclass(frozen=True)
class Settings:
    """One person's preferences."""

    layout: str = _setting("random", KEYBOARD, N_("Layout"), choices=_layouts)
    language: str = _setting("en", KEYBOARD, N_("Language"), choices=_languages)
    other_language: str = _setting(
        "", KEYBOARD, N_("Second language"), choices=lambda: {"": N_("None")} | _languages()
    )
    keyboard_size: float = _setting(1.0, KEYBOARD, N_("Size of the keys"), (0.6, 0.8, 0.9, 1.0))
    text_size: float = _setting(1.0, KEYBOARD, N_("Size of the text"), (0.7, 0.85, 1.0, 1.25, 1.5))
    theme: str = _setting("light", KEYBOARD, N_("Colours"), choices=_THEMES.copy)
    show_chart: bool = _setting(True, KEYBOARD, N_("Show the chart"))
    show_trail: bool = _setting(False, KEYBOARD, N_("Show where gaze lands"))
    full_screen: bool = _setting(False, KEYBOARD, N_("Fill the screen"))

    entry: str = _setting("words", TYPING, N_("Tracing"), choices=_ENTRIES.copy)
    finish_early: bool | None = _setting(None, TYPING, N_("In sentences, finish words early"))
    final_marks: bool | None = _setting(None, TYPING, N_("In sentences, add the final mark"))
    """Both are None, which is off, in what was stored before they existed."""
    predict: bool = _setting(True, TYPING, N_("Offer next words"))
    language_model: str = _setting(
        "ngram", TYPING, N_("Language model"), choices=_PRIORS.copy, is_open=True
    )
    auto_capitals: bool = _setting(True, TYPING, N_("Begin sentences with a capital"))
    self_calibrate: bool = _setting(True, TYPING, N_("Learn my aim as I type"))
    auto_pause_s: int = _setting(
        45, TYPING, N_("Pause after aimless looking (s)"), (20, 45, 90, 180, 300)
    )

    end_dwell_ms: int = _setting(450, CHOOSING, N_("Rest to end a word (ms)"), _DWELLS_MS)
    letter_dwell_ms: int = _setting(700, CHOOSING, N_("Rest to spell a letter (ms)"), _DWELLS_MS)
    control_dwell_ms: int = _setting(
        900, CHOOSING, N_("Rest on a button (ms)"), (500, *_DWELLS_MS[2:])
    )
    rest_selects: bool = _setting(True, CHOOSING, N_("A rest chooses"))
    blink_selects: bool = _setting(False, CHOOSING, N_("A long blink chooses"))
    switch_selects: bool = _setting(False, SWITCH, N_("A switch chooses"))
    nod_calls: bool = _setting(True, CHOOSING, N_("Nodding calls for help"))

    scanning: str = _setting("lost", SWITCH, N_("Scan with the switch"), choices=_SCANNING.copy)
    scan_step_ms: int = _setting(1000, SWITCH, N_("Time on each choice (ms)"), _SCAN_STEPS_MS)
    two_switches: bool = _setting(False, SWITCH, N_("Two switches: Space moves, Enter chooses"))
    min_press_ms: int = _setting(0, SWITCH, N_("Shortest press (ms)"), (0, 50, 100, 200, 400, 800))
    lock_out_ms: int = _setting(
        200, SWITCH, N_("Lock-out after a press (ms)"), (100, 200, 400, 700, 1000, 2000)
    )
    hold_calls: bool = _setting(True, SWITCH, N_("Holding the switch calls"))
    hold_s: float = _setting(3.0, SWITCH, N_("Hold to call (s)"), (1.5, 2.0, 3.0, 4.0, 6.0, 10.0))
    scan_aloud: bool = _setting(False, SWITCH, N_("Say each choice aloud"))

    voice: str = _setting(
        "", VOICE, N_("Voice"), choices=lambda: {"": N_("Automatic")} | VOICES, is_open=True
    )
    speech_rate: float = _setting(1.0, VOICE, N_("Speed"), (0.5, 0.7, 0.85, 1.0, 1.2, 1.5, 2.0))
    volume: float = _setting(1.0, VOICE, N_("Volume"), (0.2, 0.4, 0.6, 0.8, 1.0))
    speak_sentences: bool = _setting(False, VOICE, N_("Speak each sentence as it ends"))
    speak_at_once: bool = _setting(False, VOICE, N_("Speak without asking first"))

    send_keys: bool = _setting(False, COMPUTER, N_("Type and click in other programs"))
    start_at_login: bool = _setting(False, COMPUTER, N_("Start at login"))
    record: bool | None = _setting(None, COMPUTER, N_("Record my sessions"))
    """None until the person has been asked."""
    recording_cap_mb: int = _setting(
        1000, COMPUTER, N_("Stop recording at (MB)"), (10, 1_000_000), by_gaze=False
    )

    phrases: tuple[str, ...] = ()
    """The person's own, as earlier releases kept them. These three are moved to the boards."""
    filed_phrases: dict[str, str] = dataclasses.field(default_factory=dict[str, str])
    """The category of those that have one."""
    hidden_phrases: tuple[str, ...] = ()
    """Built-in ones that they have removed."""

    def check(self) -> None:
        for name, setting in DECLARED.items():
            value, steps = getattr(self, name), setting.steps
            if steps and not steps[0] <= value <= steps[-1]:
                raise YarbusError(f"{name} must be {steps[0]} to {steps[-1]}, not {value}.")
            if setting.choices and not (setting.is_open or value in setting.choices()):
                raise YarbusError(f"{name} must be one of {', '.join(setting.choices())}.")
        if len(self.phrases) > MAX_PHRASES:
            raise YarbusError(f"There is room for {MAX_PHRASES} phrases.")
        if any(len(phrase) > MAX_PHRASE_LENGTH for phrase in self.phrases):
            raise YarbusError(f"A phrase can have {MAX_PHRASE_LENGTH} characters at most.")

    def changed(self, changes: Mapping[str, Any]) -> "Settings":
        """With these values, or `YarbusError`."""
        try:
            settings = msgspec.convert(msgspec.to_builtins(self) | dict(changes), Settings)
        except msgspec.ValidationError as error:
            raise YarbusError(f"That setting is of the wrong kind: {error}.") from None
        settings.check()
        return settings


DECLARED: dict[str, Setting] = {
    field.name: field.metadata["setting"]
    for field in dataclasses.fields(Settings)
    if field.metadata
}
SETTINGS = Stored("settings", Settings, check=Settings.check, in_parts=True)
