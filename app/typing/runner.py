"""Carries out a session's effects, all but those that take a window."""

from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from ...stimuli.gaze import Sample, Tick
from ..formats.profile import Profile
from ..formats.recording.records import Closed, Event, NoticePosted, Record
from ..formats.setup import Setup
from ..locale import _
from .archive import Archive, OnDisk
from .effects import Count, Effect, Export, Failed, ForCamera, Output, Predict, Save
from .predictor import Predictor
from .session import Session

Listener = Callable[[Record | Output | ForCamera], None]


def raise_faults(item: Record | Output | ForCamera) -> None:
    """The listener for where no one is kept from speaking by a traceback."""
    if isinstance(item, Failed):
        raise item.error


class Runner:
    """Drives a session, records it and saves it. One thread calls `handle`; any may `post`."""

    def __init__(
        self,
        setup: Setup,
        profile: Profile | None = None,
        record_to: Path | None = None,
        listener: Listener = raise_faults,
        on_disk: OnDisk = lambda job: job(),
        predictor: type[Predictor] = Predictor,
    ) -> None:
        """`listener` gets all that is recorded, but for gaze, and all that a window must do."""
        self.session = Session(setup)
        self.archive = Archive(setup, profile, record_to, on_disk)
        self.predictor = predictor(self.post)
        self._listener = listener
        self._posted: deque[Event] = deque()
        self._carry_out([*self.session.begin_recording(), self.session.saving()])

    def post(self, event: Event) -> None:
        """It is handled after the next event, or at the next `catch_up`."""
        self._posted.append(event)

    def handle(self, event: Sample | Tick | Event) -> None:
        self._handle(event)
        self.catch_up()

    def catch_up(self) -> bool:
        """True if anything had been posted."""
        had_any = bool(self._posted)
        while self._posted:
            self._handle(self._posted.popleft())
        return had_any

    def flush(self) -> None:
        """Hand the recording so far to the system. A live session does this every frame."""
        if self.archive.recorder:
            self.archive.recorder.flush()

    def delete_recordings(self) -> None:
        """Recording then starts afresh."""
        self.archive.delete_recordings()
        self._follow_consent(self.session.snapshot())

    def close(self) -> None:
        self.handle(Closed())
        self.archive.save(self.session.saving())
        self.archive.stop_recording()

    def _handle(self, event: Sample | Tick | Event) -> None:
        if self.archive.recorder:
            self.archive.recorder.write(event)
        self._carry_out(self.session.handle(event))

    def _carry_out(self, effects: Iterable[Effect]) -> None:
        archive, save = self.archive, None
        for effect in effects:
            match effect:
                case Save():
                    save = effect
                case Count():
                    archive.count(effect.tally)
                case Export():
                    archive.export(effect, self._tell_exported)
                case Predict():
                    self.predictor.ask(effect)
                case _:
                    if archive.recorder and isinstance(effect, Record):
                        archive.recorder.write(effect)
                    self._listener(effect)
        if save:
            archive.save(save)
            self._follow_consent(save.setup)

    def _follow_consent(self, setup: Setup) -> None:
        if self.archive.follow_consent(setup):
            self._carry_out(self.session.begin_recording())

    def _tell_exported(self, path: Path) -> None:
        self.post(NoticePosted(_("Saved as {path}").format(path=path)))
