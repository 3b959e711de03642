"""From the tracker's raw samples to calibrated gaze and fixations."""

import copy

from ....models.gaze.calibration import Calibration
from ....models.gaze.scatter import ScatterMeter
from ....models.gaze.switching import SwitchingDetector
from ....stimuli.gaze import Fixation, Sample, Tick
from ....stimuli.regions import USUAL_ERROR_DEG
from ....stimuli.screen import Box
from ...formats.recording.records import Calibrated, Connected
from ...formats.setup import Placement, Setup
from ...tracking.lessons import EndTrial, Teach
from ...tracking.monitor import GazeMonitor
from ...tracking.sources import SourceChoice
from ..choosing.drift import SelfCalibration
from ..effects import Emit


class GazeInput:
    """Owns the tracker's connection, its calibration, and the latest gaze."""

    def __init__(self, setup: Setup, emit: Emit) -> None:
        self._emit, self._model_adapts = emit, setup.model.traits.by_keyboard
        self.monitor = GazeMonitor(may_keep_still=setup.is_pointer)
        self.self_calibration = SelfCalibration(setup.adaptation)
        self.sample: Sample | None = None
        """The latest, in screen pixels; None while the eye is not seen."""
        self._use(setup)

    @property
    def px_per_deg(self) -> float:
        return self.placement.screen.px_per_deg

    @property
    def error_deg(self) -> float:
        """The calibration's measured accuracy, but no better than a usual tracker's."""
        return max(USUAL_ERROR_DEG, (self.calibration and self.calibration.accuracy_deg) or 0)

    @property
    def error_xy_deg(self) -> tuple[float, float]:
        """Along each axis: as validated, or else as typing has shown it of a poor tracker."""
        errors = self.self_calibration.adaptation.errors
        measured = self.calibration and self.calibration.error_xy_deg
        return measured or (errors.error_deg if errors and not self.is_pointer else (0.0, 0.0))

    @property
    def eye_sample(self) -> Sample | None:
        """The latest sample, unless it is a pointer's, whose path has no saccades to read."""
        return None if self.is_pointer else self.sample

    def see(self, raw: Sample | Tick) -> bool:
        """Make `sample` of it. True if the tracker saw the eye, calibrated or not."""
        trusted, calibration = self.monitor.update(raw), self.on_trial or self.calibration
        sample = calibration.apply(trusted) if calibration and trusted else None
        self.sample = sample if sample and sample.usable else None
        if self.eye_sample and self._model_adapts:
            self.meter.add(self.eye_sample)
        return trusted is not None

    def detect(self) -> tuple[list[Fixation], Fixation | None]:
        """After `see`: the fixations that the sample ended, and the one in progress."""
        ended = self.detector.update(self.sample or Tick(self.monitor.t_ms))
        return ended, self.detector.current

    def restart_detector(self) -> None:
        self.detector = SwitchingDetector(self.px_per_deg, self.ivt, self.meter)

    def follow_tracker(self) -> None:
        """Between words: tell self-calibration how poor the tracker is now."""
        known = self.self_calibration
        known.adaptation = known.adaptation.for_tracker(self.meter)

    def connect(self, connected: Connected) -> None:
        self._use(connected)
        self.self_calibration.restart(connected.adaptation)
        self.record_calibration()

    def move(self, viewport: Box) -> None:
        self.placement = Placement(self.placement.screen, viewport)

    def try_calibration(self, calibration: Calibration | None) -> None:
        """Use it for now, without keeping it. None goes back to the one that is kept."""
        self.on_trial = calibration
        self.record_calibration()

    def end_camera_trial(self, keep: bool) -> None:
        if self.teach:
            self.teach(EndTrial(keep))

    def keep_calibration(self) -> None:
        self.end_camera_trial(keep=True)
        self.calibration, self.is_recalibrated = self.on_trial, True
        self.self_calibration.restart(self.self_calibration.adaptation.recalibrated())
        self.try_calibration(None)

    def record_calibration(self) -> None:
        self._emit(Calibrated(self.on_trial or self.calibration))

    def fork(self) -> "GazeInput":
        """A copy for another thread. Call its `restart_detector` before its `detect`."""
        other = copy.copy(self)
        other.monitor, other.meter = self.monitor.fork(), self.meter.fork()
        return other

    def _use(self, tracker: Setup | Connected) -> None:
        self.source, self.channel_names = tracker.source, tracker.channel_names
        self.is_pointer = self.monitor.may_keep_still = tracker.is_pointer
        self.ivt, self.placement, self.calibration = tracker.ivt, tracker.view, tracker.calibration
        self.teach: Teach | None = self._emit if SourceChoice(self.source).has_features else None
        """For a camera, which maps its own gaze to the screen."""
        self.on_trial: Calibration | None = None
        """A new calibration, which is used until the person has confirmed it or failed to."""
        self.is_recalibrated = False
        """The calibration was made in this session, rather than loaded or stretched to fit."""
        self.meter = ScatterMeter(self.px_per_deg)
        self.restart_detector()
