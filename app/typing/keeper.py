"""Keeps a typist's words safe: saves every change to their profile, and runs the recording."""

import contextlib
import secrets
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from ...drivers.live.mouse import MouseSource
from ...models.gaze.adaptation import Adaptation
from ...models.gaze.calibration import Calibration
from ...models.gaze.fixations import POINTER
from ...models.language.personal import PersonalWords
from ...models.model import Model
from ...stimuli.errors import YarbusError
from ...stimuli.gaze import Sample, Tick
from ...stimuli.scene import Action, Page
from ...stimuli.screen import Screen
from ..formats.draft import DRAFT, Draft
from ..formats.profile import Profile
from ..formats.recording import Recorder
from ..formats.recording.records import Acted, Header, Record
from ..formats.settings import SETTINGS, Settings
from ..formats.setup import Setup, View
from ..formats.storage import Document
from ..formats.tracker import ADAPTATION, CALIBRATION
from .session import Listener, Session

WORDS = Document("dictionary", PersonalWords)


def calibration_for(
    profile: Profile, source: str, units: str, screen: Screen
) -> Calibration | None:
    """The saved one. A stale one is stretched to fit, since a poor aim is better than none."""
    saved = profile.load(CALIBRATION, source)
    direct = Calibration.for_units(units, source, screen)
    if saved and saved.is_stale_for(screen):
        profile.report("The screen has changed since the calibration. Please recalibrate.", False)
        return direct or saved.stretched_to(screen)
    return saved or direct


def load_setup(
    profile: Profile, source: str, units: str, view: View, model: Model, layout: str | None = None
) -> Setup:
    """Where this person left off. A new typist is asked for a layout, then about recording."""
    saved = profile.load(SETTINGS)
    settings = saved or Settings()
    page = Page.CONSENT if settings.record is None else Page.WORDS
    return Setup(
        source,
        model,
        POINTER if source == MouseSource.name else model.usual_ivt,
        calibration_for(profile, source, units, view.screen),
        view=view,
        settings=replace(settings, layout=layout or settings.layout),
        words=profile.load(WORDS) or PersonalWords(),
        adaptation=profile.load(ADAPTATION, source) or Adaptation(),
        draft=profile.load(DRAFT) or Draft(),
        page=page if saved or layout else Page.LAYOUTS,
        seed=secrets.randbits(32),
    )


class Keeper:
    """Owns the session. Call `keep` once a frame."""

    def __init__(
        self,
        setup: Setup,
        profile: Profile | None,
        record_to: Path | None = None,
        listener: Listener | None = None,
    ) -> None:
        """`record_to` records there whatever the settings say."""
        self.profile = profile
        self.recorder = record_to and Recorder(record_to, self._header(setup))
        self._record_to = record_to
        self._listener = listener
        self._actions: list[Action] = []
        self._wants_recording = False
        self._saved = self._documents(setup)
        self._saved[SETTINGS] = None if setup.page is Page.WORDS else setup.settings
        self.restart(setup)

    @property
    def is_recording(self) -> bool:
        return bool(self.recorder and not self.recorder.problem)

    @property
    def problems(self) -> list[str]:
        recording = [self.recorder.problem] if self.recorder and self.recorder.problem else []
        return [*(self.profile.problems if self.profile else ()), *recording]

    def restart(self, setup: Setup) -> None:
        """Carry on from `setup`. Changed settings take the same path as those read at start-up."""
        if not self._record_to and bool(setup.settings.record) != self._wants_recording:
            self._wants_recording = not self._wants_recording
            self._stop_recording()
            self.recorder = self._new_recorder(setup) if self._wants_recording else None
        self.session = Session(setup, self._listen)
        self._save()

    def keep(self, flush: bool = True) -> list[Action]:
        """Write what has changed. Returns what has been done since the last call."""
        actions, self._actions = self._actions, []
        if actions:
            self._save()
        if not self._record_to and bool(self.session.settings.record) != self._wants_recording:
            self.restart(self.session.snapshot())
        if self.recorder and flush:
            self.recorder.flush()
        return actions

    def delete_recordings(self) -> None:
        """All of the profile's, the one under way included. Recording then starts afresh."""
        if not self._record_to:
            self._stop_recording()
            self.recorder, self._wants_recording = None, False
        if self.profile and not self.profile.read_only:
            for path in self.profile.recordings():
                try:
                    path.unlink()
                except OSError as error:
                    self.profile.report(f"A recording cannot be deleted: {error.strerror}.")

    def close(self) -> None:
        self._save()
        self._stop_recording()

    def _listen(self, item: Sample | Tick | Record) -> None:
        if self.recorder:
            self.recorder.write(item)
        if self._listener:
            self._listener(item)
        if isinstance(item, Acted):
            self._actions.append(item.action)

    def _documents(self, setup: Setup) -> dict[Document[Any], object]:
        return {
            DRAFT: setup.draft,
            SETTINGS: setup.settings,
            WORDS: setup.words,
            CALIBRATION: setup.calibration,
            ADAPTATION: setup.adaptation,
        }

    def _save(self) -> None:
        now = self.session.snapshot()
        for document, value in self._documents(now).items():
            if document is CALIBRATION and not self.session.is_recalibrated:
                continue  # one that was merely stretched must not replace the real one
            if self.profile and value is not None and value != self._saved[document]:
                of = now.source if document in (CALIBRATION, ADAPTATION) else ""
                if self.profile.save(document, value, of):
                    self._saved[document] = value

    def _header(self, setup: Setup) -> Header:
        return Header(setup.source, setup.view.screen, self.profile.name if self.profile else "")

    def _new_recorder(self, setup: Setup) -> Recorder | None:
        profile = self.profile
        if profile is None:
            return None
        try:
            used_bytes = sum(path.stat().st_size for path in profile.recordings())
            room_bytes = setup.settings.recording_cap_mb * 2**20 - used_bytes
            name = f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{secrets.token_hex(2)}.jsonl"
            return Recorder(profile.recordings_folder / name, self._header(setup), room_bytes)
        except (OSError, YarbusError) as error:
            profile.report(f"This session is not being recorded: {error}.")
            return None

    def _stop_recording(self) -> None:
        if self.recorder:
            with contextlib.suppress(OSError):
                self.recorder.close()
