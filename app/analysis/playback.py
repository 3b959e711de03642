"""What the player shows. Gaze is cut into stretches, and each is decoded only when it is seen."""

import bisect
import functools
import itertools
import math
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...models.builtin import builtin_model
from ...models.decoding.keyboard_model import Attention
from ...models.decoding.scenes import SceneInference
from ...models.decoding.tasks import TaskInference
from ...models.decoding.words import Decoder
from ...models.emissions.areas import NEAR, OTHER, SOUGHT, TOWARD
from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import IvtSettings, detect_fixations
from ...models.hmm.topology import Array
from ...models.language.lexicon import Lexicon
from ...models.language.personal import PersonalWords, Vocabulary
from ...models.language.prior import Context
from ...models.model import Model
from ...stimuli.display import Item
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import targets_by_task
from ...stimuli.gaze import Fixation, Sample
from ...stimuli.keyboard import Keyboard, make_keyboard
from ...stimuli.regions import Regions
from ...stimuli.screen import Box
from ...stimuli.study import Area, Study
from ..formats.recording import Recording, is_recording
from ..formats.recording.records import (
    Calibrated,
    Changed,
    Note,
    Searched,
    Shown,
    Started,
    Word,
    text_after,
)
from ..studies.folders import is_study, load_study
from ..studies.pictures import Viewed, viewed
from .decoding import ASSUMED_PX_PER_DEG
from .gaze import Missing, in_pixels
from .loading import iter_trials

_LONGEST_STRETCH_MS = 30_000
_LONGEST_STEP_MS = 2000.0
"""A longer gap, or a clock that jumps, takes this long to play."""
_FOLLOWED_WORDS = 5
_SCENE_STATES = {SOUGHT: "target", NEAR: "again", TOWARD: "again", OTHER: "off-target"}


class Choices(NamedTuple):
    """What to decode with. None keeps what was used at the time."""

    model: Model | None = None
    lexicon: Lexicon | None = None
    ivt: IvtSettings | None = None
    calibration: Calibration | None = None


class Scene(NamedTuple):
    """A researcher's picture, as it lay under the gaze."""

    path: Path | None
    box: Box | None
    """None: at its own size, from the origin."""
    areas: Sequence[Area]


@dataclass
class Stretch:
    """The samples from `start` to `stop`: one word or trial, or the gaze between two."""

    start: int
    stop: int
    px_per_deg: float
    keyboard: Keyboard | None = None
    area: Box | None = None
    items: tuple[Item, ...] = ()
    title: str = ""
    word: str = ""
    original: tuple[tuple[str, float], ...] = ()
    adaptation: Adaptation | None = None
    text: str = ""
    then: Choices = field(default_factory=Choices)
    prior: Callable[[], tuple[Lexicon, Array]] | None = None
    """The person's own words, and their chances after the text before this one."""
    scene: Scene | None = None
    fixations: list[Fixation] = field(default_factory=list[Fixation])
    """A study's own, which are not detected again."""


class Analysis(NamedTuple):
    t_ms: Array
    xy: Array
    speed_deg_s: Array
    fixations: list[Fixation]
    attention: list[Attention]
    history: dict[str, list[float]]
    """The leading words' probabilities after each fixation."""


class Playback:
    """Its clock starts at 0 and never jumps."""

    def __init__(
        self,
        path: Path,
        missing: Missing,
        px_per_deg: float | None = None,
        layout: str | None = None,
        seed: int = 0,
    ) -> None:
        self.stretches: list[Stretch] = []
        self._vocabularies: dict[tuple[str, int], Vocabulary] = {}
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
        self._starts_ms = [float(self._table[its.start, 0]) for its in self.stretches]

    @property
    def duration_ms(self) -> float:
        return self._clock_ms

    def index_at(self, t_ms: float) -> int:
        return max(0, bisect.bisect_right(self._starts_ms, t_ms) - 1)

    def span_ms(self, index: int) -> tuple[float, float]:
        return self._starts_ms[index], float(self._table[self.stretches[index].stop - 1, 0])

    def all_gaze(self) -> Array:
        return self._table[:, 2:4]

    def analyse(self, index: int, choices: Choices) -> Analysis:
        stretch = self.stretches[index]
        rows = self._table[stretch.start : stretch.stop]
        samples = [Sample(*row) for row in rows[:, [0, 2, 3]].tolist()]
        if choices.calibration:
            samples = [
                choices.calibration.apply(Sample(*row)) for row in rows[:, [0, 4, 5]].tolist()
            ]
        model = choices.model or stretch.then.model or builtin_model("default")
        ivt = choices.ivt or (None if choices.model else stretch.then.ivt) or model.usual_ivt
        fixations = list(detect_fixations(samples, stretch.px_per_deg, ivt))
        fixations = stretch.fixations or fixations
        if stretch.area and stretch.word:
            fixations = [its for its in fixations if stretch.area.contains(its.x, its.y)]
        xy = np.array([sample[1:3] for sample in samples])
        steps_deg = np.hypot(*np.diff(xy, axis=0, prepend=np.nan).T) / stretch.px_per_deg
        speed = 1000 * steps_deg / np.maximum(np.diff(rows[:, 0], prepend=np.nan), 0.1)
        attention, history = [Attention("", "")] * len(fixations), {}
        if fixations and stretch.scene and stretch.scene.areas:
            attention, history = _infer_scene(stretch.scene, stretch.px_per_deg, fixations)
        elif fixations and stretch.items:
            attention, history = _infer(stretch, fixations, model)
        elif fixations and stretch.keyboard and stretch.title:
            attention, history = _decode(stretch, stretch.keyboard, fixations, model, choices)
        return Analysis(rows[:, 0], xy, speed, fixations, attention, history)

    @property
    def _count(self) -> int:
        return len(self._columns) // 6

    def _add(self, gaze: Sample, raw: Sample) -> None:
        step_ms = gaze.t_ms - self._last_ms
        step_ms = min(step_ms, _LONGEST_STEP_MS) if step_ms >= 0 else 17.0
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
        calibration, keyboard, area, then = None, None, None, Choices()
        own, language = PersonalWords(), ""
        for item in recording:
            text = text_after(text, item)
            match item:
                case Sample():
                    self._add(
                        calibration.apply(item) if calibration else item._replace(valid=False), item
                    )
                case Calibrated():
                    calibration = item.calibration
                case Started():
                    own, language = item.setup.words, item.setup.settings.language
                    then = Choices(item.setup.model, None, item.setup.ivt)
                case Changed() if item.settings.get("language"):
                    language = str(item.settings["language"])
                case Note() if its := viewed(item):
                    self._add_viewed(its, its.path(recording), px_per_deg)
                case Shown():
                    keyboard, area, px_per_deg = item.keyboard, item.area, item.px_per_deg
                case Word() | Searched():
                    if not len(inside := self._between(item.start_ms, item.end_ms)):
                        continue
                    start, words = int(inside[0]), words + 1
                    self._fill(start, px_per_deg, keyboard=keyboard, text=text[-200:])
                    stretch = Stretch(
                        start, int(inside[-1]) + 1, px_per_deg, keyboard, area, then=then
                    )
                    stretch.title, stretch.original, stretch.text = (
                        f"Word {words}",
                        item.top,
                        text[-200:],
                    )
                    if isinstance(item, Word):
                        stretch.word, stretch.adaptation = item.word, item.adaptation
                        if language:
                            stretch.prior = functools.partial(
                                self._prior, language, own, text[-1000:]
                            )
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

    def _prior(self, language: str, own: PersonalWords, text: str) -> tuple[Lexicon, Array]:
        if (key := (language, id(own))) not in self._vocabularies:
            self._vocabularies = {key: Vocabulary(Lexicon.for_language(language), own)}
        return self._vocabularies[key].lexicon, self._vocabularies[key].prior_after(Context(text))

    def _add_viewed(self, its: Viewed, path: Path, px_per_deg: float) -> None:
        if len(inside := self._between(its.start_ms, its.end_ms)):
            self._fill(int(inside[0]), px_per_deg)
            stretch = Stretch(int(inside[0]), int(inside[-1]) + 1, px_per_deg, word=its.task)
            stretch.title, stretch.original = f"Trial {its.trial}", its.top
            stretch.scene = Scene(path, its.box, its.areas_on_screen())
            self.stretches.append(stretch)

    def _read_study(self, study: Study) -> None:
        """It has fixations alone, so each stands as two samples."""
        for trial in (trial for trial in study.trials if trial.fixations):
            scale, title = (
                study.px_per_deg or ASSUMED_PX_PER_DEG,
                f"{trial.participant}, trial {trial.trial}",
            )
            stretch = Stretch(self._count, self._count, scale, title=title, word=trial.task)
            for its in trial.fixations:
                times = []
                for sample in (Sample(t_ms, its.x, its.y) for t_ms in its[:2]):
                    self._add(sample, sample)
                    times.append(self._clock_ms)
                stretch.fixations.append(Fixation(times[0], times[1], its.x, its.y))
            stretch.stop, areas = self._count, study.areas.get(trial.stimulus, ())
            stretch.scene = Scene(study.pictures.get(trial.stimulus), None, areas)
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
        self, path: Path, missing: Missing, px_per_deg: float | None, layout: str | None, seed: int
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


Decoded = tuple[list[Attention], dict[str, list[float]]]


def _decode(
    stretch: Stretch, keyboard: Keyboard, fixations: list[Fixation], model: Model, choices: Choices
) -> Decoded:
    lexicon, prior = choices.lexicon, None
    if stretch.prior and not lexicon:
        lexicon, prior = stretch.prior()
    lexicon = lexicon or Lexicon.for_language()
    known = None if choices.calibration else stretch.adaptation
    decoder = Decoder(lexicon, keyboard, stretch.px_per_deg, model, adaptation=known)
    if prior is not None:
        decoder.set_prior(prior)
    chances, posterior = [], decoder.posterior()
    for fixation in fixations:
        decoder.update(fixation)
        posterior = decoder.posterior()
        chances.append(dict(posterior.top(40)))
    words = list(chances[-1])[:_FOLLOWED_WORDS]
    word = stretch.word if posterior.typing_probability(stretch.word) else words[0]
    return decoder.attention(fixations, word), {
        w: [its.get(w, 0) for its in chances] for w in words
    }


def _infer(stretch: Stretch, fixations: list[Fixation], model: Model) -> Decoded:
    model = builtin_model("search") if model.by_letter else model
    inference = TaskInference(stretch.items, targets_by_task(stretch.items), model)
    chances = [inference.posterior()]
    for fixation in fixations[1:]:  # the first is still on the mark
        inference.update(fixation)
        chances.append(inference.posterior())
    tasks = sorted(chances[-1], key=lambda task: -chances[-1][task])
    attention = [Attention("", state) for state in inference.attention(fixations, tasks[0])]
    return attention, {task: [its[task] for its in chances] for task in tasks[:_FOLLOWED_WORDS]}


def _infer_scene(scene: Scene, px_per_deg: float, fixations: list[Fixation]) -> Decoded:
    inference = SceneInference(scene.areas, px_per_deg=px_per_deg)
    course = inference.course(fixations, range(1, len(fixations) + 1))
    order = np.argsort(-course[-1], kind="stable")[:_FOLLOWED_WORDS]
    states = inference.attention(fixations, inference.tasks[order[0]])
    attention = [Attention("", _SCENE_STATES.get(its.name, "after")) for its in states]
    return attention, {inference.tasks[at]: course[:, at].tolist() for at in order}
