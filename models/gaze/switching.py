"""Detects fixations by I-VT while the tracker is good, and by change points while it is poor."""

from ...stimuli.gaze import Fixation, Sample, Tick
from .change_points import ChangePointDetector
from .fixations import FixationDetector, IvtSettings
from .scatter import ScatterMeter


class SwitchingDetector:
    """Online fixation detection by whichever method suits the gaze that `meter` has seen."""

    def __init__(self, px_per_deg: float, settings: IvtSettings, meter: ScatterMeter) -> None:
        """Whoever owns `meter` keeps it up to date."""
        self._meter = meter
        self._good = FixationDetector(px_per_deg, settings)
        self._poor = ChangePointDetector(px_per_deg, meter)
        self._in_use = self._suitable()

    @property
    def current(self) -> Fixation | None:
        return self._in_use.current

    def update(self, item: Sample | Tick) -> list[Fixation]:
        """The fixations that `item` ends."""
        before, self._in_use = self._in_use, self._suitable()
        ended = [] if before is self._in_use else before.flush()
        return ended + self._in_use.update(item)

    def _suitable(self) -> FixationDetector | ChangePointDetector:
        return self._poor if self._meter.is_poor else self._good
