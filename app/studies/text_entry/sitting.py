"""A participant's next sitting, worked out from the recordings in the study's folder."""

import itertools
import random
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import msgspec

from ....drivers.simulated.eye import Condition, Eye
from ....drivers.simulated.transcriber import Transcriber
from ....models.language.script import script_for
from ....stimuli.errors import YarbusError
from ....stimuli.gaze import Sample
from ....stimuli.view import TypingView
from ...formats.recording import Recording, is_recording
from ...formats.recording.records import Note, Started
from ...formats.settings import NATIVE, Settings
from ...formats.setup import Setup
from ...formats.storage import file_name
from ...formats.text_entry import NOTE, TASK, Schedule, Transcription
from ...typing.methods import usual_dwell_ms
from ...typing.runner import Runner
from .design import PhraseDesign


def transcriptions(recording: Recording) -> Iterator[Transcription]:
    for record in recording.records():
        if isinstance(record, Note) and record.name == NOTE:
            try:
                yield msgspec.convert(record.details, Transcription)
            except msgspec.ValidationError as error:
                raise YarbusError(f"A phrase in {recording.path} is damaged: {error}.") from None


class PhraseSitting:
    """One visit, which begins after the participant's last finished phrase."""

    def __init__(
        self, folder: Path, design: PhraseDesign, participant: str, dwell_ms: int | None = None
    ) -> None:
        """`dwell_ms` is the baseline's, until the participant changes it."""
        stem = f"{file_name(participant, folder)}_phrases"
        paths = (folder / f"{stem}_{number:02}.jsonl" for number in itertools.count(1))
        self.path = next(path for path in paths if not path.exists())
        self.design, self.settings = design, Settings(NATIVE, design.language)
        recordings = _recordings(folder)
        own = [recording for recording in recordings if recording.header.participant == participant]
        row = _row(participant, own, recordings, design)
        done = sorted(itertools.chain(*map(transcriptions, own)), key=lambda t: t.prompt.trial)
        self.done = done[-1].prompt.trial if done else 0
        if self.done >= design.trials:
            raise YarbusError(
                f"{participant} has finished this study, in {folder}. Raise --sittings for more."
            )
        sitting = self.done // design.per_sitting + 1
        prompts = design.prompts(participant, row)[self.done : sitting * design.per_sitting]
        dwells_ms = {str(m): usual_dwell_ms(m, self.settings) for m in design.methods}
        dwells_ms |= {"dwell": dwell_ms} if dwell_ms else {}
        dwells_ms |= {result.prompt.method: result.dwell_ms for result in done}
        options = design.options() | {"row": str(row)}
        self.schedule = Schedule(tuple(prompts), participant, sitting, dwells_ms, design=options)
        self._seed = random.Random(f"{design.seed} {participant} {self.done}").getrandbits(32)

    def setup(self, tracker: Setup) -> Setup:
        """`tracker` gives the source, the screen and the model."""
        return replace(tracker, settings=self.settings, study=self.schedule, seed=self._seed)

    def simulated_gaze(
        self, setup: Setup, see: Callable[[], TypingView], condition: Condition
    ) -> Iterator[Sample]:
        screen = setup.view.screen
        eye = Eye(condition, screen.px_per_deg, random.Random(self._seed), (screen.box.x, 0))
        return Transcriber(eye, see, script_for(self.design.language).lower).take_part()

    def simulate(self, tracker: Setup, condition: Condition) -> Runner:
        runner = Runner(setup := self.setup(tracker), record_to=self.path)
        try:
            for sample in self.simulated_gaze(setup, runner.session.view, condition):
                runner.handle(sample)
        finally:
            runner.close()
        return runner


def _recordings(folder: Path) -> list[Recording]:
    found = (Recording(path) for path in sorted(folder.glob("*.jsonl")) if is_recording(path))
    return [recording for recording in found if recording.header.task == TASK]


def _row(
    participant: str, own: list[Recording], every: list[Recording], design: PhraseDesign
) -> int:
    """Of the Latin square: the one that they began with, their ID's number, or their arrival's."""
    for recording in own:
        started = next(recording.records(), None)
        if isinstance(started, Started) and (study := started.setup.study):
            changed = [
                _as_begun(name, study)
                for name, value in design.options().items()
                if study.design.get(name) != value
            ]
            if changed:
                raise YarbusError(
                    f"{recording.path} was begun with {' '.join(changed)}. "
                    "Resume with the same options, or choose another participant ID."
                )
            return int(study.design["row"])
    if number := re.search(r"\d+$", participant):
        return int(number[0]) - 1
    return len({recording.header.participant for recording in every} - {participant})


def _as_begun(option: str, study: Schedule) -> str:
    """The phrases' file is not recorded, so one of them has to say which it was."""
    if option == "phrases" and study.prompts:
        return f"--phrases (the set that has {study.prompts[0].text!r})"
    return f"--{option} {study.design.get(option)}"
