"""The settings in force, and those that are kept: they differ while a change is on trial."""

from collections.abc import Mapping
from typing import Any

from ...formats.settings import Settings


class Preferences:
    """Owns the settings. One that is changed by gaze is tried first, in case it locks gaze out."""

    def __init__(self, settings: Settings) -> None:
        settings.check()
        self.in_force = self.kept = settings

    @property
    def is_on_trial(self) -> bool:
        return self.in_force != self.kept

    def change(self, changes: Mapping[str, Any], keep: bool) -> None:
        """Raises `YarbusError`, and changes nothing, if a value is not allowed."""
        in_force = self.in_force.changed(changes)
        self.in_force, self.kept = in_force, self.kept.changed(changes) if keep else self.kept

    def keep(self) -> None:
        self.kept = self.in_force

    def revert(self) -> None:
        self.in_force = self.kept
