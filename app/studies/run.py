"""One participant's experiment as a state machine. Time comes from the samples and key presses."""

import json
import math
import statistics
from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import FixationDetector
from ...models.tasks.scene_model import SceneModel
from ...models.words.model import Model
from ...stimuli.experiment import Phase, Slide
from ...stimuli.gaze import Fixation, Sample, Tick
from ...stimuli.screen import Box, Screen
from ..formats.recording.records import Calibrated, Note, Record
from ..tracking.calibrating import CalibrationRun
from ..tracking.lessons import Teach
from .design import Design, Step
from .paradigms import PARADIGMS, RunningTrial
from .pictures import PictureTrial

GO, RECALIBRATE, ERASE = "go", "r", "erase"
MOST_DRIFT_DEG = 1.0

_DRIFT_WINDOW_MS = 300.0
_STEADY_MS = 500.0
_STEADY_GIVE_UP_MS = 3000.0
_KEY_DEG = 1.34
_INSET = (0.86, 0.84)


class Apparatus(NamedTuple):
    """What an experiment runs with: the gaze source, the screen and the live model."""

    source: str
    screen: Screen
    model: Model | SceneModel
    span_s: float | None = None
    """On a picture, the task may change about this often."""


class ExperimentRun:
    """An experiment in progress. `feed` it raw gaze, `press` keys, and show its `slide`."""

    def __init__(
        self,
        design: Design,
        apparatus: Apparatus,
        listener: Callable[[Sample | Tick | Record], None],
        done: int = 0,
        calibration: Calibration | None = None,
    ) -> None:
        """`done` trials are skipped, with the practice. Only a pointer brings its `calibration`."""
        self.design = design
        self.phase = Phase.MESSAGE
        self.calibration = calibration
        self.gaze: Sample | None = None
        self._apparatus, self._listener = apparatus, listener
        steps = design.steps()
        self.total = steps[-1].number
        self.finished = done
        self._steps = deque(step for step in steps if not done or step.number > done)
        self._detector = FixationDetector(apparatus.screen.px_per_deg, apparatus.model.usual_ivt)
        self._recent: deque[Sample] = deque(maxlen=1000)
        self._t_ms = self._since_ms = 0.0
        self._calibrating: CalibrationRun | None = None
        self.teach: Teach | None = None
        """Set it for a camera, which fits its own map."""
        self._hint = ""
        self.paradigm = PARADIGMS[design.experiment]
        self.trial = self._new_trial((self._steps or steps)[0])
        self.watchers: list[Callable[[str], None]] = []
        """Each is told the posterior, in JSON, after every fixation and at a trial's end."""
        self._fixation_count = 0
        self._message = self.paradigm.instructions(design)
        self._after_message = self._begin_trial if calibration else self._calibrate
        listener(Calibrated(calibration))
        if not self._steps:
            self.phase = Phase.DONE

    @property
    def slide(self) -> Slide:
        phase, centre = self.phase, self._apparatus.screen.box[:2]
        match phase:
            case Phase.MESSAGE:
                return Slide(phase, self._message, self._hint or "Press Space to go on.")
            case Phase.CALIBRATION:
                return Slide(phase, target=self._calibrating and self._calibrating.target)
            case Phase.MARK:
                hint = self._hint or "Look at the mark, and press Space."
                return Slide(phase, hint=hint, mark=(centre[0], centre[1]))
            case Phase.STEADY:
                return Slide(phase, mark=(centre[0], centre[1]))
            case Phase.DONE:
                return Slide(phase, "That is all. Thank you!", "Press Esc to close.")
        return self.trial.slide(phase)

    def feed(self, raw: Sample | Tick) -> None:
        self._listener(raw)
        self._t_ms = raw.t_ms if math.isfinite(raw.t_ms) else self._t_ms
        if self._calibrating and self.phase is Phase.CALIBRATION:
            self._calibrating.feed(raw)
            if result := self._calibrating.result:
                self._judge(result.message, result.calibration, result.is_usable)
            return
        gaze = self.calibration.apply(raw) if self.calibration and isinstance(raw, Sample) else None
        self.gaze = gaze if gaze and gaze.usable else None
        if self.gaze:
            self._recent.append(self.gaze)
        if self.phase is Phase.STIMULUS:
            self._count(self._detector.update(self.gaze or Tick(self._t_ms)))
            if 0 < self.trial.limit_ms <= self._t_ms - self._since_ms:
                self._count(self._detector.flush())
                self._advance(self._t_ms)
        elif self.phase is Phase.STEADY:
            waited_ms = self._t_ms - self._since_ms
            settled = waited_ms >= _STEADY_MS and self._drift_deg() <= MOST_DRIFT_DEG
            if settled or abs(waited_ms) > _STEADY_GIVE_UP_MS:
                self._note("drift", self._t_ms, deg=self._drift_deg())
                self._enter(Phase.STIMULUS, self._t_ms)

    def press(self, key: str, t_ms: float) -> None:
        """`t_ms` is on the samples' clock."""
        self._note("key", t_ms, key=key)
        phase = self.phase
        if key == RECALIBRATE and phase in (Phase.MESSAGE, Phase.MARK):
            self._calibrate()
        elif phase is Phase.QUESTION:
            if self.trial.respond(key, self._looking_at()):
                self._finish_trial(t_ms)
        elif key != GO:
            return
        elif phase is Phase.MESSAGE:
            self._after_message()
        elif phase is Phase.MARK:
            self._check_drift(t_ms)
        elif phase in (Phase.PROMPT, Phase.STIMULUS):
            self._count(self._detector.flush())
            self._advance(t_ms)

    def painted(self, t_ms: float) -> None:
        """A window has just drawn the current slide for the first time: its true onset."""
        self._note("painted", t_ms, phase=self.phase.value)
        if self.phase is Phase.STIMULUS:
            self.trial.start_ms = t_ms + self.design.tracker_delay_ms

    def posterior(self) -> list[tuple[str, float]]:
        return self.trial.posterior(self._detector.current)

    def _new_trial(self, step: Step) -> RunningTrial:
        _, screen, model, span_s = self._apparatus
        if isinstance(model, SceneModel) and span_s:
            return PictureTrial(self.design, step, screen, model, span_s)
        return self.paradigm.trial(self.design, step, screen, model)

    def _begin_trial(self) -> None:
        self.trial = self._new_trial(self._steps[0])
        self._enter(self.trial.PHASES[0], self._t_ms)

    def _advance(self, t_ms: float) -> None:
        if self.phase is Phase.STIMULUS:
            self.trial.end_ms = t_ms + self.design.tracker_delay_ms
            self._publish(t_ms, final=True)
        if later := self.trial.PHASES[self.trial.PHASES.index(self.phase) + 1 :]:
            self._enter(later[0], t_ms)
        else:
            self._finish_trial(t_ms)

    def _count(self, fixations: Iterable[Fixation]) -> None:
        for fixation in fixations:
            self.trial.update(fixation)
            self._fixation_count += 1
            self._publish(fixation.end_ms, final=False)

    def _publish(self, t_ms: float, final: bool) -> None:
        for watcher in self.watchers:
            tasks = sorted(self.trial.posterior(), key=lambda pair: -pair[1])
            ids = {"participant": self.design.participant, "trial": str(self.trial.step.number)}
            now = {"t_ms": t_ms, "fixations": self._fixation_count, "final": final, "tasks": tasks}
            watcher(json.dumps(ids | now))

    def _enter(self, phase: Phase, t_ms: float) -> None:
        # A sample shows where the eyes were a little earlier, so the trial's samples lie later.
        if phase is Phase.STIMULUS:
            self.trial.start_ms = t_ms + self.design.tracker_delay_ms
            self._fixation_count = 0
        self.phase, self._since_ms, self._hint = phase, t_ms, ""
        self._note("onset", t_ms, phase=phase.value, trial=self.trial.step.number)

    def _finish_trial(self, t_ms: float) -> None:
        for record in self.trial.records():
            self._listener(record)
        number = self._steps.popleft().number
        self.finished = max(0, number)
        if not self._steps:
            self._enter(Phase.DONE, t_ms)
        elif number <= 0:
            verdict = "That was right." if self.trial.correct else "That was not right."
            then = "Another practice trial follows." if number else "Now the experiment begins."
            self._tell(f"{verdict}\n{then}", self._begin_trial)
        else:
            self._begin_trial()

    def _tell(self, message: str, then: Callable[[], None], hint: str = "") -> None:
        self._enter(Phase.MESSAGE, self._t_ms)
        self._message, self._after_message, self._hint = message, then, hint

    def _check_drift(self, t_ms: float) -> None:
        drift_deg = self._drift_deg()
        self._note("drift", t_ms, deg=drift_deg)
        if drift_deg <= MOST_DRIFT_DEG:
            self._advance(t_ms)
        else:
            seen = f"Gaze is {drift_deg:.1f}° off" if drift_deg < math.inf else "No gaze is seen"
            self._hint = f"{seen}. Look at the mark and press Space, or press R to recalibrate."

    def _drift_deg(self) -> float:
        at, screen = self._looking_at(), self._apparatus.screen
        return math.dist(at, screen.box[:2]) / screen.px_per_deg if at else math.inf

    def _looking_at(self) -> tuple[float, float] | None:
        latest = [s for s in self._recent if 0 <= self._t_ms - s.t_ms <= _DRIFT_WINDOW_MS]
        if not latest:
            return None
        return statistics.median(s.x for s in latest), statistics.median(s.y for s in latest)

    def _calibrate(self) -> None:
        source, screen = self._apparatus[:2]
        points, area = self.paradigm.calibration_points, screen.box
        if spans := self.paradigm.calibration_deg:
            width, height = (d * screen.px_per_deg / k for d, k in zip(spans, _INSET, strict=True))
            area = Box(screen.box.x, screen.box.y, width, height)
        self._calibrating = CalibrationRun(
            screen, source, area, points, _KEY_DEG * screen.px_per_deg, teach=self.teach
        )
        self._enter(Phase.CALIBRATION, self._t_ms)

    def _redo_points(self) -> None:
        if self._calibrating:
            self._calibrating.redo_bad_points()
        self._enter(Phase.CALIBRATION, self._t_ms)

    def _judge(self, message: str, calibration: Calibration | None, is_usable: bool) -> None:
        self._note("validation", self._t_ms, message=message, accepted=is_usable)
        if is_usable:
            self.calibration = calibration
            self._listener(Calibrated(calibration))
            self._tell(message, self._begin_trial, "Press Space to go on, or R to calibrate again.")
        else:
            self._tell(
                message, self._redo_points, "Press Space to redo the bad points, or R for all."
            )

    def _note(self, name: str, t_ms: float, **details: object) -> None:
        self._listener(Note(t_ms, name, details))
