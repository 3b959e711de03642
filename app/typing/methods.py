"""The methods that a text-entry study compares, as settings of the one keyboard."""

from typing import Any

from ...stimuli.layouts import LAYOUTS
from ..formats.settings import DECLARED, NATIVE, Settings
from ..formats.text_entry import Method
from ..locale import N_

TITLES: dict[Method, str] = {
    "dwell": N_("Letter by letter"),
    "words": N_("Word by word"),
    "sentences": N_("Whole sentences"),
    "random": N_("Shuffled keys"),
}
INSTRUCTIONS: dict[Method, str] = {
    "dwell": N_("Rest on each letter and on Space, or on a word above the keys."),
    "words": N_("Stop briefly on each letter, then rest on the word above the keys."),
    "sentences": N_("Trace on from word to word. When yours shows, glance below the keys."),
    "random": N_("The keys move at every word. Find each letter, then rest on the word."),
}
BASELINE_DWELLS_MS = (200, 250, 300, 350, 400, 450, 500, 600, 700, 900, 1200, 1600, 2200, 3000)
"""They go below what Settings allows, since practised dwell typists do."""


def dwell_steps_ms(method: Method) -> tuple[int, ...]:
    usual = DECLARED["end_dwell_ms"].steps
    return BASELINE_DWELLS_MS if method == "dwell" else tuple(map(int, usual))


def usual_dwell_ms(method: Method, settings: Settings) -> int:
    return settings.letter_dwell_ms if method == "dwell" else settings.end_dwell_ms


def method_settings(method: Method, own: Settings) -> dict[str, Any]:
    """The changes that make someone's own settings type by `method`."""
    is_shuffled = own.layout in LAYOUTS and LAYOUTS[own.layout].is_shuffled
    layout = "random" if method == "random" else NATIVE if is_shuffled else own.layout
    if method == "sentences":
        return {"layout": layout, "entry": "sentences", "finish_early": True}
    return {"layout": layout, "entry": "words"}


def trial_settings(method: Method, dwell_ms: int, own: Settings) -> dict[str, Any]:
    """For one phrase: every method predicts, and none adds a capital or a mark."""
    alike = {"predict": True, "auto_capitals": False, "final_marks": False}
    dwell = {} if method == "dwell" else {"end_dwell_ms": dwell_ms}
    return method_settings(method, own) | alike | dwell
