"""Keeps a typist's words safe: every change goes to their profile, and to the recording."""

import contextlib
import secrets
import time
from collections.abc import Callable
from datetime import date, datetime
from functools import partial
from pathlib import Path
from typing import Any

from ...stimuli.errors import YarbusError
from ...stimuli.view import PageId
from ..formats.boards import BOARDS, Boards, board_media
from ..formats.exports import export_text
from ..formats.problems import cause_of
from ..formats.profile import Profile
from ..formats.progress import PROGRESS, Progress, Tally
from ..formats.recording import Recorder
from ..formats.recording.records import Header
from ..formats.settings import SETTINGS
from ..formats.setup import Setup
from ..formats.storage import Stored
from ..formats.text_entry import TASK
from ..formats.tracker import ADAPTATION, CALIBRATION
from ..formats.writings import SAID, WORDS
from ..locale import N_, _
from .effects import Export, Save

OnDisk = Callable[[Callable[[], None]], object]
"""Runs jobs in the order given: at once, or on a thread of their own."""

RETRY_S = 2.0
_File = tuple[Stored[Any], str]


class Archive:
    """Saves a session to a profile and a recording, touching the disk only through `on_disk`.

    It never raises for the disk's sake. Trouble becomes a line in `problems`.
    """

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
        self._exports: list[tuple[Export, Callable[[Path], object]]] = []
        self._are_texts_saved, self._is_retrying = True, False
        self._retry_at_s = 0.0
        if profile:
            on_disk(profile.sweep)
            on_disk(profile.retry)

    @property
    def is_recording(self) -> bool:
        return bool(self.recorder and not self.recorder.problem)

    @property
    def problems(self) -> list[str]:
        recording = [self.recorder.problem] if self.recorder and self.recorder.problem else []
        return [*recording, *(self.profile.problems if self.profile else ())]

    def save(self, save: Save) -> None:
        if self.profile:
            self._newest = save
            self._on_disk(partial(self._write, self.profile, save))

    def retry(self) -> None:
        """Try again whatever could not be saved. It is cheap, so call it at every turn."""
        profile = self.profile
        if not profile or self._is_retrying or time.monotonic() < self._retry_at_s:
            return
        if profile.needs_retry or self._exports or not self._are_texts_saved:
            self._is_retrying, self._retry_at_s = True, time.monotonic() + RETRY_S
            self._on_disk(partial(self._write_again, profile))

    def count(self, tally: Tally) -> None:
        self._progress = self._progress.adding(date.today().isoformat(), tally)

    def export(self, export: Export, tell: Callable[[Path], object]) -> None:
        if self.profile:
            self._on_disk(partial(self._export, self.profile, (export, tell)))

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
        if self.profile and not self.profile.read_only:
            self._on_disk(partial(_delete_recordings, self.profile))

    def stop_recording(self) -> None:
        """It is also how a session ends, so what could not be saved gets a last try."""
        if self.recorder:
            self.recorder.close()
        self._retry_at_s = 0.0
        self.retry()

    def _write(self, profile: Profile, save: Save) -> None:
        if save is not self._newest:  # a slow disk has fallen behind
            return
        self._are_texts_saved = profile.documents.save(save.setup.draft, save.setup.shelf)
        for (stored, of), value in (_files(save) | {(PROGRESS, ""): self._progress}).items():
            if value is not None and value != self._saved.get((stored, of)):
                before, self._saved[stored, of] = self._saved.get((stored, of)), value
                if profile.save(stored, value, of) and isinstance(before, Boards):
                    _delete_media(profile, before.media() - save.setup.boards.media())

    def _write_again(self, profile: Profile) -> None:
        self._is_retrying = False
        if self._newest:
            self._write(profile, self._newest)
        profile.retry()
        self._export(profile)

    def _export(self, profile: Profile, *more: tuple[Export, Callable[[Path], object]]) -> None:
        self._exports += more
        for export, tell in self._exports.copy():
            title = export.name or _("Conversation")
            try:
                path = export_text(profile.exports_folder, title, export.text)
            except OSError as error:
                message = N_("The text cannot be exported: {cause}.")
                profile.warnings.add(Export, message, cause=cause_of(error))
            else:
                self._exports.remove((export, tell))
                tell(path)
        if not self._exports:
            profile.warnings.withdraw(Export)

    def _header(self, setup: Setup) -> Header:
        if setup.study:
            return Header(setup.source, setup.view.screen, setup.study.participant, TASK)
        return Header(setup.source, setup.view.screen, self.profile.name if self.profile else "")

    def _new_recorder(self, setup: Setup) -> Recorder | None:
        profile = self.profile
        if profile is None:
            return None
        cap_bytes = setup.settings.recording_cap_mb * 2**20

        def room_bytes() -> int:
            return cap_bytes - sum(path.stat().st_size for path in profile.recordings())

        name = f"{datetime.now():%Y-%m-%d_%H-%M-%S}_{secrets.token_hex(2)}.jsonl"
        path = profile.recordings_folder / name
        return Recorder(path, self._header(setup), room_bytes, self._on_disk)


def _files(save: Save) -> dict[_File, Any]:
    """All but the draft and the documents, which `DocumentFiles` saves together."""
    setup = save.setup
    return {
        (SETTINGS, ""): setup.settings,
        (WORDS, ""): setup.words,
        (SAID, ""): setup.said,
        (BOARDS, ""): setup.boards,
        # One that was merely stretched to a new screen must not replace the real one.
        (CALIBRATION, setup.source): setup.calibration if save.is_recalibrated else None,
        (ADAPTATION, setup.source): setup.adaptation,
    }


def _delete_media(profile: Profile, names: set[str]) -> None:
    """A photograph that no button has any more is not kept."""
    for name in names:
        with contextlib.suppress(YarbusError, OSError):  # Yarbus's own drawings are no files
            board_media(profile).path(name).unlink()


def _delete_recordings(profile: Profile) -> None:
    for path in profile.recordings():
        try:
            path.unlink()
        except OSError as error:
            message = N_("A recording cannot be deleted: {cause}.")
            profile.report(message, False, cause=cause_of(error))
