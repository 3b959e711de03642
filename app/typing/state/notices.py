"""News for the typist, which takes the place of the hint for a few seconds."""

from ...tracking.monitor import GazeMonitor

NOTICE_MS = 6_000


class Notices:
    """Owns the latest notice, and lets it lapse."""

    def __init__(self, clock: GazeMonitor) -> None:
        self._clock, self._notice, self._until_ms = clock, "", 0.0

    @property
    def current(self) -> str:
        return self._notice if self._clock.elapsed_ms < self._until_ms else ""

    def tell(self, notice: str) -> None:
        self._notice, self._until_ms = notice, self._clock.elapsed_ms + NOTICE_MS
