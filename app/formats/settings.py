"""What a typist can set. Every number is bounded, so no setting can lock them out."""

from dataclasses import dataclass

from ...models.language.lexicon import LANGUAGES
from ...stimuli.errors import YarbusError
from ...stimuli.keyboard import LAYOUTS
from .storage import Document

THEME_NAMES = ("light", "dark", "contrast")
MAX_PHRASES = 20
MAX_PHRASE_LENGTH = 500

BOUNDS = {
    "keyboard_size": (0.6, 1.0),
    "text_size": (0.7, 1.5),
    "end_dwell_ms": (350, 3000),
    "letter_dwell_ms": (350, 3000),
    "control_dwell_ms": (500, 3000),
    "auto_pause_s": (20, 300),
    "recording_cap_mb": (10, 1_000_000),
}


@dataclass(frozen=True)
class Settings:
    layout: str = "random"
    language: str = "en"
    keyboard_size: float = 1.0
    text_size: float = 1.0
    theme: str = "light"
    show_chart: bool = True
    show_trail: bool = False
    end_dwell_ms: int = 450
    letter_dwell_ms: int = 700
    control_dwell_ms: int = 900
    auto_pause_s: int = 45
    auto_capitals: bool = True
    self_calibrate: bool = True
    send_keys: bool = False
    full_screen: bool = False
    record: bool | None = None
    """None until the person has been asked."""
    recording_cap_mb: int = 1000
    phrases: tuple[str, ...] = (
        "Yes.",
        "No.",
        "Thank you.",
        "Please wait, I am typing.",
        "I am in pain.",
        "I need suction.",
        "Please move me.",
        "I need the toilet.",
        "I am thirsty.",
        "The eye tracker needs adjusting.",
    )

    def __post_init__(self) -> None:
        for name, (low, high) in BOUNDS.items():
            if not low <= getattr(self, name) <= high:
                raise YarbusError(f"{name} must be {low} to {high}, not {getattr(self, name)}.")
        for name, choices in (("layout", LAYOUTS), ("theme", THEME_NAMES), ("language", LANGUAGES)):
            if getattr(self, name) not in choices:
                raise YarbusError(f"The {name} must be one of {', '.join(choices)}.")
        if len(self.phrases) > MAX_PHRASES:
            raise YarbusError(f"There is room for {MAX_PHRASES} phrases.")
        if any(len(phrase) > MAX_PHRASE_LENGTH for phrase in self.phrases):
            raise YarbusError(f"A phrase can have {MAX_PHRASE_LENGTH} characters at most.")


SETTINGS = Document("settings", Settings)
