"""Maps a camera's features to the screen, and learns from lessons about recent frames."""

from collections import deque

import numpy as np

from ...drivers.camera.source import Measurement
from ...models.gaze.refitting import LabelledFixation, label_fixations, refit
from ...models.gaze.regression import GazeMap, fit_gaze_map
from ...models.hmm.topology import Array
from ...stimuli.gaze import Sample
from .lessons import BeginCalibration, CameraLesson, EndTrial, Label, Learn, TryFit, TryShift

_HELD_FRAMES = 5400
"""Three minutes at 30 Hz, which is time to finish a sentence. They are held only in memory."""
_HELD_CHOICES = 50


class GazeMapper:
    """Owns a camera's map: the one that is kept, what typing has taught it, and any on trial."""

    def __init__(self, kept: GazeMap | None = None) -> None:
        self._frames: deque[tuple[float, Array]] = deque(maxlen=_HELD_FRAMES)
        self._on_trial: GazeMap | None = None
        self._start_from(kept)

    def map(self, measurement: Measurement) -> Sample:
        """In fractions of the screen; or as measured, while there is no map."""
        sample, features = measurement
        if features is None:
            return sample
        self._frames.append((sample.t_ms, features))
        if self.kept and self.kept.matrix.shape != features.shape:  # made for other features
            self._start_from(None)
        gaze_map = self._on_trial or self.kept
        return Sample(sample.t_ms, *gaze_map.apply(features).tolist()) if gaze_map else sample

    def teach(self, lesson: CameraLesson) -> None:
        match lesson:
            case BeginCalibration():
                self._on_trial = None
            case TryFit():
                seen = [(label, self._during(label)) for label in lesson.labels]
                self._on_trial = fit_gaze_map(
                    [frames for _, frames in seen if len(frames)],
                    [label.targets[0][:2] for label, frames in seen if len(frames)],
                )
            case TryShift():
                if self.kept and len(frames := self._during(lesson.label)):
                    gaze = np.median(self.kept.apply(frames), 0)
                    self._on_trial = self.kept.shifted(lesson.label.targets[0][:2] - gaze)
            case EndTrial():
                if lesson.keep and self._on_trial:
                    self._start_from(self._on_trial)
                self._on_trial = None
            case Learn():
                self._learn(lesson)

    def _start_from(self, base: GazeMap | None) -> None:
        self.kept = self._base = base
        self._choices: dict[str, list[LabelledFixation]] = {}

    def _during(self, label: Label) -> Array:
        return np.array([row for t_ms, row in self._frames if label[0] <= t_ms <= label[1]])

    def _learn(self, lesson: Learn) -> None:
        """Always from the base again, so that a withdrawn lesson leaves no trace."""
        if not (self._base and self.kept) or self._on_trial:
            return
        label, choices = lesson.label, self._choices
        if fixations := label and label_fixations(self.kept, self._during(label), label.targets):
            choices[lesson.name] = fixations
        elif not choices.pop(lesson.name, None):
            return
        if len(choices) > _HELD_CHOICES:
            del choices[next(iter(choices))]
        self.kept = refit(self._base, list(choices.values()))
