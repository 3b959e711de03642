"""Messages in the person's own voice, and how the synthetic voice should say their names."""

import dataclasses
from dataclasses import dataclass

from .storage import Stored


@dataclass(frozen=True)
class OwnVoice:
    """It is no part of the settings, so no recording of a session holds it."""

    messages: dict[str, str] = dataclasses.field(default_factory=dict[str, str])
    """For the words of each message, its file in the profile's `messages` folder."""
    pronunciations: dict[str, str] = dataclasses.field(default_factory=dict[str, str])
    """For a word as it is written, a spelling that the voice says rightly."""


OWN_VOICE = Stored("own-voice", OwnVoice, in_parts=True)
