"""A study's folder: a recording for each sitting, from which an interrupted one is resumed."""

import functools
import random
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import msgspec

from ...drivers.simulated.eye import Condition, Eye
from ...drivers.simulated.participant import Participant
from ...drivers.simulated.tracker import in_raw_units
from ...models.gaze.calibration import Calibration
from ...models.tasks.scene_model import SceneModel
from ...models.words.builtin import builtin_model
from ...stimuli.errors import YarbusError
from ...stimuli.experiment import PAPER_SCREEN
from ...stimuli.gaze import Sample
from ..formats.recording import Recorder, Recording
from ..formats.recording.records import Header, Note, Searched, Word
from ..formats.storage import file_name
from ..tracking.sources import SIMULATED, SourceChoice
from .design import LIVE_MODELS, REPETITIONS, Design
from .pictures import viewed
from .publishing import Publish
from .run import Apparatus, ExperimentRun


class Sitting:
    """One recorded visit of a participant, which resumes after their last finished trial."""

    def __init__(
        self, folder: Path, design: Design, apparatus: Apparatus, watchers: Sequence[Publish] = ()
    ) -> None:
        stem = f"{file_name(design.participant, folder)}_{design.experiment}"
        number, self.done = 1, 0
        while (path := folder / f"{stem}_{number:02}.jsonl").exists():
            self.done = max(self.done, _finished_trials(path, design))
            number += 1
        if self.done >= design.steps()[-1].number:
            raise YarbusError(f"{design.participant} has finished this experiment, in {folder}.")
        header = Header(
            apparatus.source,
            apparatus.screen,
            design.participant,
            f"experiment-{design.experiment}",
        )
        self.recorder = Recorder(path, header)
        if self.recorder.problem:
            raise YarbusError(self.recorder.problem)
        self.recorder.write(Note(0, "design", msgspec.to_builtins(design)))
        model = apparatus.model  # a scene model's numbers run to megabytes
        about = {"trained_on": model.trained_on} if isinstance(model, SceneModel) else model
        changing = {"span_s": apparatus.span_s} if apparatus.span_s else {}
        self.recorder.write(Note(0, "model", msgspec.to_builtins(about) | changing))
        is_pointer = SourceChoice(apparatus.source).is_pointer
        pointer = Calibration(apparatus.source, apparatus.screen) if is_pointer else None
        self.run = ExperimentRun(design, apparatus, self.recorder.write, self.done, pointer)
        self.run.watchers += watchers
        self.apparatus = apparatus

    def simulate(self, condition: Condition) -> Iterator[Sample]:
        """A simulated participant's raw gaze. They press the keys themselves."""
        run, screen = self.run, self.apparatus.screen
        rng = random.Random(run.design.draw("eye", self.done))
        eye = Eye(condition, screen.px_per_deg, rng, (screen.box.x, screen.box.y))
        person = Participant(eye, lambda: run.slide, lambda key: run.press(key, eye.t_ms - 1))
        return (in_raw_units(sample, screen) for sample in person.take_part())


def _finished_trials(path: Path, design: Design) -> int:
    done = 0
    for item in Recording(path) if path.stat().st_size else ():
        if isinstance(item, Word | Searched) and item.details.get("trial", "").isdecimal():
            done = int(item.details["trial"])
        elif viewing := viewed(item):
            done = viewing.trial
        elif isinstance(item, Note) and item.name == "design":
            now = msgspec.json.decode(msgspec.json.encode(design))
            if changed := [name for name in now if item.details.get(name) != now[name]]:
                raise YarbusError(
                    f"{path} was begun with another {changed[0]}: "
                    f"{item.details.get(changed[0])!s:.200}. "
                    "Resume with the same settings, or choose another participant ID."
                )
    return done


def simulate_sitting(
    folder: Path,
    design: Design,
    apparatus: Apparatus,
    condition: Condition,
    watchers: Sequence[Publish] = (),
) -> Sitting:
    sitting = Sitting(folder, design, apparatus, watchers)
    try:
        for sample in sitting.simulate(condition):
            sitting.run.feed(sample)
    finally:
        sitting.recorder.close()
    if sitting.recorder.problem:
        raise YarbusError(sitting.recorder.problem)
    return sitting


def simulate_paper(folder: Path, condition: Condition, seed: int) -> list[Callable[[], Sitting]]:
    """Six people in both experiments: 1,080 counts, and 156 words of which about 145 are kept."""
    return [
        functools.partial(
            simulate_sitting,
            folder,
            Design(experiment, f"s{person + 1}", seed, REPETITIONS[experiment]),
            Apparatus(SIMULATED, PAPER_SCREEN, builtin_model(LIVE_MODELS[experiment])),
            condition,
        )
        for experiment in REPETITIONS
        for person in range(6)
    ]
