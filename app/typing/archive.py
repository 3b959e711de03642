"""Keeps a typist's words safe: every change goes to their profile, and to the recording."""

import secrets
import threading
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any

from ...stimuli.errors import YarbusError
from ...stimuli.view import PageId
from ..formats.profile import Profile
from ..formats.progress import PROGRESS, Progress, Tally
from ..formats.recording import Recorder
from ..formats.recording.records import Header
from ..formats.settings import SETTINGS
from ..formats.setup import Setup
from ..formats.storage import Stored, file_name, replacing
from ..formats.tracker import ADAPTATION, CALIBRATION
from ..formats.writings import DRAFT, SAID, SHELF, WORDS
from .effects import Export, Save

OnDisk = Callable[[Callable[[], None]], object]
"""Runs jobs in the order given: at once, or on a thread of their own."""

_File = tuple[Stored[Any], str]


class Archive:
    """It never raises for the disk's sake. Trouble becomes a line in `problems`."""

    def __init__(
        self, setup: Setup, profile: Profile | None, record_to: Path | None, on_disk: OnDisk
    ) -> None:
        """`record_to` records there whatever the settings say."""
        self.profile, self._on_disk, self._is_forced = profile, on_disk, bool(record_to)
        self.recorder = record_to and Recorder(record_to, self._header(setup), on_disk=on_disk)
        self._wanted = False
        self._saved = _files(Save(setup, is_recalibrated=False))
        if setup.page == PageId.WORDS:  # what the command line changed is kept too
            del self._saved[SETTINGS, ""]
        self._newest: Save | None = None
        self._progress = self._saved[PROGRESS, ""] = (
            profile and profile.load(PROGRESS)
        ) or Progress()

    @property
    def is_recording(self) -> bool:
        return bool(self.recorder and not self.recorder.problem)

    @property
    def problems(self) -> list[str]:
        recording = [self.recorder.problem] if self.recorder and self.recorder.problem else []
        return [*(self.profile.problems if self.profile else ()), *recording]

    def save(self, save: Save) -> None:
        if self.profile:
            self._newest = save
            self._on_disk(partial(self._write, self.profile, save))

    def count(self, tally: Tally) -> None:
        self._progress = self._progress.adding(date.today().isoformat(), tally)

    def export(self, export: Export, tell: Callable[[Path], object]) -> None:
        if self.profile:
            self._on_disk(partial(_export, self.profile, export, tell))

    def follow_consent(self, setup: Setup) -> bool:
        """Start or stop recording, as the settings now say. True if it has just started."""
        if self._is_forced or bool(setup.settings.record) == self._wanted:
            return False
        self._wanted = not self._wanted
        self.stop_recording()
        self.recorder = self._new_recorder(setup) if self._wanted else None
        return self.recorder is not None

    def delete_recordings(self) -> None:
        """All of the profile's, the one under way included."""
        if not self._is_forced:
            self.stop_recording()
            self.recorder, self._wanted = None, False
        profile, closed = self.profile, threading.Event()
        self._on_disk(closed.set)
        closed.wait(5)
        for path in profile.recordings() if profile and not profile.read_only else ():
            try:
                path.unlink()
            except OSError as error:
                assert profile
                profile.report(f"A recording cannot be deleted: {error.strerror}.")

    def stop_recording(self) -> None:
        if self.recorder:
            self.recorder.close()

    def _write(self, profile: Profile, save: Save) -> None:
        if save is not self._newest:  # a slow disk has fallen behind
            return
        keeps_draft = False
        for (stored, of), value in (_files(save) | {(PROGRESS, ""): self._progress}).items():
            if value is None or value == self._saved.get((stored, of)):
                continue
            if stored is DRAFT and keeps_draft:
                continue
            if profile.save(stored, value, of):
                self._saved[stored, of] = value
            elif stored is SHELF and save.setup.draft.name != self._saved[DRAFT, ""].name:
                keeps_draft = True  # on disk, it is still the only copy of the last document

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
            path = profile.recordings_folder / name
            return Recorder(path, self._header(setup), room_bytes, self._on_disk)
        except (OSError, YarbusError) as error:
            profile.report(f"This session is not being recorded: {error}.")
            return None


def _files(save: Save) -> dict[_File, Any]:
    """In the order of writing: the shelf takes a document before the draft lets go of it."""
    setup = save.setup
    return {
        (SHELF, ""): setup.shelf,
        (DRAFT, ""): setup.draft,
        (SETTINGS, ""): setup.settings,
        (WORDS, ""): setup.words,
        (SAID, ""): setup.said,
        # One that was merely stretched to a new screen must not replace the real one.
        (CALIBRATION, setup.source): setup.calibration if save.is_recalibrated else None,
        (ADAPTATION, setup.source): setup.adaptation,
    }


def _export(profile: Profile, export: Export, tell: Callable[[Path], object]) -> None:
    path = profile.folder / "exported" / f"{file_name(export.name[:40]).replace('%20', ' ')}.txt"
    try:
        with replacing(path) as file:
            file.write(export.text.encode() + b"\n")
        tell(path)
    except OSError as error:
        profile.report(f"The text cannot be exported: {error.strerror}.", False)
