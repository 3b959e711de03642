"""Recordings: JSON Lines, a versioned header first, then everything as it happened."""

from .reader import Recording, is_recording
from .writer import Recorder

__all__ = ["Recorder", "Recording", "is_recording"]
