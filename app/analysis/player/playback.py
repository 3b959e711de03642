"""Loads a recording, trial folder, study or gaze file onto one timeline for the player.

Gaze is cut into stretches, and each is decoded only when it is shown.
"""

import bisect
import functools
import itertools
import math
from array import array
from pathlib import Path
from typing import Any

import numpy as np

from ....models.gaze.calibration import Calibration
from ....models.gaze.fixations import detect_fixations
from ....models.hmm.topology import Array
from ....models.language.lexicon import Lexicon
from ....models.words.builtin import builtin_model
from ....models.words.keyboard_model import Attention
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Fixation, Sample
from ....stimuli.keyboard import make_keyboard
from ....stimuli.regions import Regions
from ....stimuli.screen import Box
from ....stimuli.study import Study
from ....stimuli.trial import Trial
from ...formats.recording import Recording, is_recording
from ...formats.recording.records import (
    Calibrated,
    Note,
    Record,
    Searched,
    Shown,
    Word,
    text_after,
)
from ...studies.folders import is_study, load_study
from ...studies.pictures import Viewed, recorded_tasks, viewed
from ..gaze import GazeFileOptions, in_pixels
from ..loading import iter_trials
from ..words.decoding import ASSUMED_PX_PER_DEG, TrialFixations
from ..words.recorded import LONGEST_LEAD_IN_MS, DecodingChoices, RecordedLanguage, RecordedSettings
from .stretches import (
    Analysis,
    Scene,
    Stretch,
    TaskChoices,
    decode_word,
    infer_count,
    infer_scene,
)

_OUR_TIME, _FILE_TIME = 0, 1
_LONGEST_STRETCH_MS = 30_000
_LONGEST_STEP_MS = 2000.0
"""A longer gap, or a clock that jumps, takes this long to play."""
_LONGEST_STEP_IN_TRIAL_MS = 600_000.0
"""A study's trial keeps its own times, or its posterior and spans would not be those of `infer`."""


class Playback:
    """Gaze on a timeline that starts at 0 and never jumps, cut into words or trials."""

    def __init__(
        self,
        path: Path,
        missing: GazeFileOptions,
        px_per_deg: float | None = None,
        layout: str | None = None,
        seed: int = 0,
    ) -> None:
        self.stretches: list[Stretch] = []
        self._records: list[Record] = []
        """Those that bear on the prior. `_written` has followed the first `_followed`."""
        self._written, self._followed = RecordedLanguage(), 0
        self._columns = array("d")  # our time, the file's, x, y, raw x, raw y
        self._clock_ms = self._last_ms = math.nan
        if is_recording(path):
            self._read_recording(Recording(path))
        elif is_study(path):
            self._read_study(load_study(path, px_per_deg))
        elif path.is_dir():
            self._read_trials(path, px_per_deg)
        else:
            self._read_gaze(path, missing, px_per_deg, layout, seed)
        if not self.stretches:
            raise YarbusError(f"{path} holds no gaze to play.")
        self._table = np.frombuffer(self._columns).reshape(-1, 6)
        self._starts_ms = [float(self._table[stretch.start, 0]) for stretch in self.stretches]

    @property
    def duration_ms(self) -> float:
        return self._clock_ms

    def index_at(self, t_ms: float) -> int:
        return max(0, bisect.bisect_right(self._starts_ms, t_ms) - 1)

    def span_ms(self, index: int) -> tuple[float, float]:
        return self._starts_ms[index], float(self._table[self.stretches[index].stop - 1, 0])

    def all_gaze(self) -> Array:
        return self._table[:, 2:4]

    def analyse(
        self, index: int, choices: DecodingChoices, tasks: TaskChoices | None = None
    ) -> Analysis:
        tasks = tasks or TaskChoices()
        stretch = self.stretches[index]
        rows = self._table[stretch.start : stretch.stop]
        samples = _samples(rows, _OUR_TIME, choices.calibration)
        word = stretch.recorded and stretch.recorded.under(choices)
        model = word.model if word else choices.model or builtin_model("default")
        trace = None
        if word:
            lead_in = np.searchsorted(self._table[:, 0], rows[0, 0] - LONGEST_LEAD_IN_MS)
            gaze = _samples(self._table[lead_in : stretch.stop], _FILE_TIME, choices.calibration)
            trace = word.trace(gaze)
            times = np.interp([f[:2] for f in trace.fixations], rows[:, 1], rows[:, 0]).tolist()
            fixations = [
                Fixation(start, end, f.x, f.y)
                for (start, end), f in zip(times, trace.fixations, strict=True)
            ]
        else:
            ivt = choices.ivt or model.usual_ivt
            fixations = stretch.fixations or list(
                detect_fixations(samples, stretch.px_per_deg, ivt)
            )
            if stretch.keyboard and stretch.title:
                trial = Trial("", stretch.title, stretch.keyboard, samples)
                trace = TrialFixations(trial, fixations, stretch.px_per_deg)
        xy = np.array([sample[1:3] for sample in samples])
        steps_deg = np.hypot(*np.diff(xy, axis=0, prepend=np.nan).T) / stretch.px_per_deg
        speed = 1000 * steps_deg / np.maximum(np.diff(rows[:, 0], prepend=np.nan), 0.1)
        if stretch.fixations:  # a study's own, with no samples to give a speed
            speed[:] = np.nan
        attention, history = [Attention("", "")] * len(fixations), {}
        if fixations and stretch.items:
            attention, history = infer_count(stretch, fixations, model)
        elif fixations and trace:
            attention, history = decode_word(stretch, trace, model, choices)
        analysis = Analysis(rows[:, 0], xy, speed, fixations, attention, history)
        if fixations and stretch.scene and (stretch.scene.areas or tasks.model.tasks):
            return infer_scene(stretch, analysis, tasks)
        return analysis

    @property
    def _count(self) -> int:
        return len(self._columns) // 6

    def _add(self, gaze: Sample, raw: Sample, longest_ms: float = _LONGEST_STEP_MS) -> None:
        step_ms = gaze.t_ms - self._last_ms
        step_ms = min(step_ms, longest_ms) if step_ms >= 0 else 17.0
        self._clock_ms = self._clock_ms + step_ms if self._columns else 0.0
        self._last_ms, lost = gaze.t_ms, (math.nan, math.nan)
        self._columns.extend((self._clock_ms, gaze.t_ms))
        self._columns.extend(
            (gaze[1:3] if gaze.usable else lost) + (raw[1:3] if raw.usable else lost)
        )

    def _fill(self, stop: int, px_per_deg: float, **shown: object) -> None:
        """Cover the samples before `stop` that belong to no word."""
        start = self.stretches[-1].stop if self.stretches else 0
        times = self._columns[6 * start : 6 * stop : 6]
        for _, run in itertools.groupby(times, lambda t: (t - times[0]) // _LONGEST_STRETCH_MS):
            begin, start = start, start + len(list(run))
            self.stretches.append(Stretch(begin, start, px_per_deg, **shown))  # pyright: ignore[reportArgumentType]

    def _read_recording(self, recording: Recording) -> None:
        px_per_deg, text, words = recording.header.screen.px_per_deg, "", 0
        calibration, keyboard, tasks, settings = None, None, None, RecordedSettings()
        for item in recording:
            text, recorded = text_after(text, item), settings.follow(item)
            if isinstance(item, RecordedLanguage.READS):
                self._records.append(item)
            match item:
                case Sample():
                    self._add(
                        calibration.apply(item) if calibration else item._replace(valid=False), item
                    )
                case Calibrated():
                    calibration = item.calibration
                case Note() if viewing := viewed(item):
                    tasks = recorded_tasks(recording) if tasks is None else tasks
                    self._add_viewed(viewing, viewing.path(recording), px_per_deg, tasks)
                case Shown():
                    keyboard, px_per_deg = item.keyboard, item.px_per_deg
                case Word() | Searched():
                    if not len(inside := self._between(item.start_ms, item.end_ms)):
                        continue
                    start, words = int(inside[0]), words + 1
                    self._fill(start, px_per_deg, keyboard=keyboard, text=text[-200:])
                    stretch = Stretch(
                        start, int(inside[-1]) + 1, px_per_deg, keyboard, recorded=recorded
                    )
                    stretch.title, stretch.original, stretch.text = (
                        f"Word {words}",
                        item.top,
                        text[-200:],
                    )
                    if isinstance(item, Word):
                        stretch.word = item.word
                        if recorded:
                            stretch.prior = functools.partial(self._prior, item, len(self._records))
                    else:
                        stretch.word, stretch.items = item.task, item.items
                    if "trial" in item.details:
                        practice = item.details.get("practice") == "1"
                        stretch.title = "Practice" if practice else f"Trial {item.details['trial']}"
                    self.stretches.append(stretch)
        self._fill(self._count, px_per_deg, keyboard=keyboard, text=text[-200:])

    def _between(self, start_ms: float, end_ms: float) -> Any:
        """The samples of that time, on the file's clock, that are in no stretch yet."""
        floor = self.stretches[-1].stop if self.stretches else 0
        times = np.array(self._columns[6 * floor + 1 :: 6])
        return floor + np.flatnonzero((times >= start_ms) & (times <= end_ms))

    def _prior(self, word: Word, count: int) -> tuple[Lexicon, Array]:
        """As it was after `count` records. Learning cannot be wound back, so that starts again."""
        if count < self._followed:
            self._written, self._followed = RecordedLanguage(), 0
        for record in self._records[self._followed : count]:
            self._written.follow(record)
        self._followed, vocabulary = count, self._written.vocabulary
        return vocabulary.lexicon, vocabulary.prior_after(self._written.context(word))

    def _add_viewed(self, viewing: Viewed, path: Path, px_per_deg: float, tasks: list[str]) -> None:
        if len(inside := self._between(viewing.start_ms, viewing.end_ms)):
            self._fill(int(inside[0]), px_per_deg)
            stretch = Stretch(int(inside[0]), int(inside[-1]) + 1, px_per_deg, word=viewing.task)
            stretch.title, stretch.original = f"Trial {viewing.trial}", viewing.top
            stretch.scene = Scene(
                path,
                viewing.box,
                viewing.areas_on_screen(),
                tasks,
                viewing.picture.file,
                viewing.zoom,
            )
            self.stretches.append(stretch)

    def _read_study(self, study: Study) -> None:
        """It has fixations alone, so each stands as two samples."""
        for trial in (trial for trial in study.trials if trial.fixations):
            scale, title = (
                study.px_per_deg or ASSUMED_PX_PER_DEG,
                f"{trial.participant}, trial {trial.trial}",
            )
            stretch = Stretch(self._count, self._count, scale, title=title, word=trial.task)
            longest_ms = _LONGEST_STEP_MS
            for fixation in trial.fixations:
                times = []
                for sample in (Sample(t_ms, fixation.x, fixation.y) for t_ms in fixation[:2]):
                    self._add(sample, sample, longest_ms)
                    times.append(self._clock_ms)
                    longest_ms = _LONGEST_STEP_IN_TRIAL_MS
                stretch.fixations.append(Fixation(times[0], times[1], fixation.x, fixation.y))
            stretch.stop, areas = self._count, study.areas.get(trial.stimulus, ())
            stretch.scene = Scene(
                study.pictures.get(trial.stimulus), None, areas, study.tasks, trial.stimulus
            )
            self.stretches.append(stretch)

    def _read_trials(self, folder: Path, px_per_deg: float | None) -> None:
        for trial in iter_trials(folder):
            start = self._count
            for sample in trial.samples:
                self._add(sample, sample)
            if trial.samples:
                scale = px_per_deg or trial.px_per_deg or ASSUMED_PX_PER_DEG
                title = f"{trial.participant}, trial {trial.trial}"
                self.stretches.append(
                    Stretch(start, self._count, scale, trial.keyboard, title=title, word=trial.word)
                )

    def _read_gaze(
        self,
        path: Path,
        missing: GazeFileOptions,
        px_per_deg: float | None,
        layout: str | None,
        seed: int,
    ) -> None:
        gaze = in_pixels(path, missing)
        for sample in gaze.samples:
            self._add(sample, sample)
        area = Regions(
            gaze.screen.box if gaze.screen else Box.from_edges(0, 0, 1920, 1080)
        ).keyboard
        keyboard = layout and make_keyboard(layout, area, seed)
        scale = px_per_deg or gaze.px_per_deg or ASSUMED_PX_PER_DEG
        self._fill(self._count, scale, keyboard=keyboard, title="Gaze" if keyboard else "")


def _samples(rows: Array, clock: int, calibration: Calibration | None) -> list[Sample]:
    """In screen pixels: as they were, or by another `calibration` of the raw gaze."""
    if calibration:
        return [calibration.apply(Sample(*row)) for row in rows[:, [clock, 4, 5]].tolist()]
    return [Sample(*row) for row in rows[:, [clock, 2, 3]].tolist()]
