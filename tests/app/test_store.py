"""Stored files outlast damage, a failing disk and kills."""

import contextlib
import errno
import json
import os
import stat
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from gazer import setup_for
from hypothesis import given, settings
from hypothesis import strategies as st

from yarbus import YarbusError
from yarbus.app import locale
from yarbus.app.formats import problems
from yarbus.app.formats.documents import DocumentFiles
from yarbus.app.formats.exports import export_text
from yarbus.app.formats.folders import new_folder
from yarbus.app.formats.partial import partial_path
from yarbus.app.formats.profile import Profile, profile_names
from yarbus.app.formats.settings import SETTINGS, Settings
from yarbus.app.formats.storage import Stored, file_name
from yarbus.app.formats.store import Store
from yarbus.app.formats.writings import DRAFT, SHELF, Draft, Shelf
from yarbus.app.typing import archive as archive_module
from yarbus.app.typing.archive import Archive
from yarbus.app.typing.effects import Export, Save

SWITCH = Settings(switch_selects=True)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs flock and file modes")


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def disk(monkeypatch):
    """Files whose names begin with `full` cannot be written, nor those with `unreadable` read."""
    disk = SimpleNamespace(full=(), unreadable=(), writes_left=-1)
    rename, read = Path.replace, Stored.read_fields

    def failing_rename(path, target):
        disk.writes_left -= 1
        if disk.writes_left == 0:
            raise Killed
        if target.name.startswith(disk.full):
            raise OSError(errno.ENOSPC, "No space left on device")
        return rename(path, target)

    def failing_read(stored, path, lenient=False):
        if path.name.startswith(disk.unreadable):
            raise OSError(errno.EIO, "Input/output error")
        return read(stored, path, lenient)

    monkeypatch.setattr(Path, "replace", failing_rename)
    monkeypatch.setattr(Stored, "read_fields", failing_read)
    monkeypatch.setattr(os, "fsync", lambda _: None)
    monkeypatch.setattr(archive_module, "RETRY_S", 0)
    locale.use_language("en")
    return disk


def names(folder):
    return sorted(path.name.split("-")[0] for path in folder.iterdir())


def opened():
    """The profile, a function that saves changes to it, and its archive."""
    profile = Profile()
    draft, shelf = profile.documents.load()
    setup = replace(setup_for(), draft=draft, shelf=shelf)
    archive = Archive(setup, profile, None, lambda job: job())
    return profile, lambda **changes: archive.save(Save(replace(setup, **changes), False)), archive


def texts(files=None):
    draft, shelf = (files or Profile().documents).load()
    return shelf.texts | {draft.name: draft.text}


@pytest.mark.parametrize(
    ("harm", "is_set_aside"),
    [
        (lambda data: b"", False),
        (lambda data: data[:50], True),
        (lambda data: b"\xff" + data[1:], False),
        (lambda data: data.replace(b"true", b"trve", 1), False),
        (lambda data: data.replace(b"switch_selects", b"switch_selectz"), False),
        (lambda data: data.replace(b"450", b"150"), False),
        (None, False),
    ],
)
def test_the_backup_stands_in_for_a_damaged_or_missing_file(tmp_path, harm, is_set_aside):
    Store(tmp_path).save(SETTINGS, SWITCH)
    path = tmp_path / "settings.json"
    path.write_bytes(harm(path.read_bytes())) if harm else path.unlink()
    store = Store(tmp_path)
    assert store.load(SETTINGS) == SWITCH == SETTINGS.read(path)
    assert store.problems == ["The file of settings was damaged, so its backup is used."]
    assert names(tmp_path) == ["settings.bak", *["settings.damaged"] * is_set_aside, path.name]


def test_an_edit_by_hand_is_no_damage_and_gets_a_backup(tmp_path):
    Store(tmp_path).save(SETTINGS, SWITCH)
    fields = {"format": "yarbus-settings", "version": 1, "theme": "dark"}
    (tmp_path / "settings.json").write_text(json.dumps(fields))
    store = Store(tmp_path)
    assert (store.load(SETTINGS), store.problems) == (Settings(theme="dark"), [])
    store.retry()
    assert SETTINGS.read(tmp_path / "settings.bak").theme == "dark" and not store.needs_retry


def test_with_no_backup_a_bad_byte_in_a_text_costs_one_character(tmp_path):
    data = SHELF.encode(Shelf({"a": "one", "b": "two"}))
    (tmp_path / "documents.json").write_bytes(data.replace(b"ne", b"\xff\x00"))
    assert Store(tmp_path).load(SHELF).texts == {"a": "o\ufffd\0", "b": "two"}
    assert names(tmp_path) == ["documents.bak", "documents.damaged", "documents.json"]


def test_a_store_that_is_read_only_mends_nothing(tmp_path):
    Store(tmp_path).save(SETTINGS, SWITCH)
    (tmp_path / "settings.json").write_bytes(b"")
    store = Store(tmp_path)
    store.read_only = True
    assert store.load(SETTINGS) == SWITCH and not store.save(SETTINGS, Settings())
    assert (tmp_path / "settings.json").read_bytes() == b"" and not store.needs_retry


@posix_only
def test_what_is_deleted_leaves_every_file_and_all_are_private():
    profile, save, _ = opened()
    save(draft=Draft("secret", name="diary"), shelf=Shelf({"diary": "secret", "": ""}))
    save(draft=Draft(), shelf=Shelf({"": ""}))
    paths = list(profile.folder.iterdir())
    assert not any(b"secret" in path.read_bytes() for path in paths)
    assert {stat.S_IMODE(path.stat().st_mode) for path in paths} == {0o600}
    assert stat.S_IMODE(profile.folder.stat().st_mode) == 0o700


def test_a_damaged_draft_on_a_full_disk_warns_and_is_saved_once_there_is_room(disk):
    Profile().folder.mkdir(parents=True)
    (Profile().folder / "draft.json").write_text("{")
    disk.full = ""
    profile, save, archive = opened()
    save(draft=Draft("Hello"), settings=SWITCH)
    archive.retry()
    assert archive.problems[1:] == [
        f"The {kind} cannot be saved: No space left on device." for kind in ("draft", "settings")
    ]
    disk.full = ()
    archive.retry()
    assert len(archive.problems) == 1 and not profile.needs_retry
    assert (Profile().load(DRAFT), Profile().load(SETTINGS)) == (Draft("Hello"), SWITCH)


@pytest.mark.parametrize("full", ["documents", "documents.bak", "draft", "draft.bak"])
def test_one_file_that_fails_holds_up_no_text_and_is_tried_again(disk, full):
    profile, save, archive = opened()
    disk.full = full
    save(draft=Draft("two", name="b"), shelf=Shelf({"b": "", "": "one"}))
    assert texts() == {"": "one", "b": "two"} and len(archive.problems) == 1
    disk.full = ()
    archive.retry()
    assert archive.problems == [] and SHELF.read(profile.folder / "documents.bak").texts[""]
    assert not json.loads((profile.folder / "draft.bak").read_bytes())["carried"]
    assert not list(profile.folder.glob("unsaved*"))


@pytest.mark.parametrize(
    ("unreadable", "written", "expected"),
    [
        ("draft.json", "old and new", {"": "old and new"}),
        ("draft", "new", {"": "old", "Conversation (2)": "new"}),
        ("documents", "old and new", {"": "old and new"}),
    ],
)
def test_words_written_while_a_file_was_unreadable_come_back_once(
    disk, unreadable, written, expected
):
    opened()[1](draft=Draft("old"), shelf=Shelf({"": "old", "a": "kept"}))
    disk.unreadable = unreadable
    _, save, archive = opened()
    save(draft=Draft(written))
    assert archive.problems[0].endswith("left as it is: Input/output error.")
    disk.unreadable = ()
    for _start in range(2):
        assert texts() == expected | {"a": "kept"}
        opened()[1]()
    assert not list(Profile().folder.glob("unsaved*"))


def test_saving_resumes_when_an_unreadable_file_proves_to_be_as_its_backup(disk, tmp_path):
    Store(tmp_path).save(SETTINGS, SWITCH)
    store, disk.unreadable = Store(tmp_path), "settings.json"
    assert store.load(SETTINGS) == SWITCH and not store.save(SETTINGS, Settings())
    disk.unreadable = ()
    store.retry()
    assert (Store(tmp_path).load(SETTINGS), store.problems) == (Settings(), [])


def test_beside_the_files_of_a_newer_release_the_text_carries_on():
    folder = Profile().folder
    folder.mkdir(parents=True)
    for kind in ("draft", "documents"):
        (folder / f"{kind}.json").write_text(f'{{"format":"yarbus-{kind}","version":9}}')
    for text in ("One", "One two"):
        opened()[1](draft=Draft(text))
        assert texts() == {"": text}
    assert names(folder) == [
        "documents.json",
        "draft.json",
        "settings.bak",
        "settings.json",
        "unsaved",
    ]


NAMES = st.sampled_from(["", "a", "b"])
STEPS = st.tuples(
    st.lists(st.tuples(st.sampled_from(["open", "rename", "delete"]), NAMES), max_size=2),
    st.sampled_from([(), (), "documents", "documents.bak", "draft.bak", ""]),
    st.integers(-3, 6),
)


@settings(max_examples=60)
@given(st.lists(STEPS, max_size=6))
def test_after_any_failures_and_kills_the_texts_are_as_before_a_save_or_after(
    disk, tmp_path, steps
):
    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    files, draft, shelf, before = DocumentFiles(Store(folder)), Draft(), Shelf(), {"": ""}
    for number, (actions, disk.full, disk.writes_left) in enumerate(steps):
        for verb, name in actions:
            now = {"": ""} | shelf.texts | {draft.name: draft.text}
            if verb == "rename" and draft.name and name not in now:
                now[name] = now.pop(draft.name)
            elif verb == "delete" and draft.name:
                del now[draft.name]
            draft = Draft(now.pop(name, ""), name=name)
            shelf = Shelf({name: draft.text} | now)
        draft = replace(draft, text=f"{draft.text}{number}")
        after, is_killed = shelf.texts | {draft.name: draft.text}, True
        with contextlib.suppress(Killed):
            files.save(draft, shelf)
            is_killed = False
        is_full, disk.full, disk.writes_left = disk.full == "", (), -1
        found = texts(DocumentFiles(Store(folder)))
        assert found == after or (found == before and (is_killed or is_full))
        before = found
        if is_killed:
            files = DocumentFiles(Store(folder))
            draft, shelf = files.load()


def test_warnings_are_translated_when_shown_and_news_goes_after_two_minutes(monkeypatch):
    clock, warnings = SimpleNamespace(monotonic=lambda: 0), problems.Problems()
    monkeypatch.setattr(problems, "time", clock)
    warnings.add(1, "The {kind} cannot be saved: {cause}.", kind="draft", cause="{x}")
    warnings.add(2, "News", False)
    locale.use_language("es")
    clock.monotonic = lambda: 119.9
    assert warnings.lines() == ["News", "No se puede guardar (borrador): {x}."]
    locale.use_language("en")
    clock.monotonic = lambda: 120
    assert warnings.lines() == ["The draft cannot be saved: {x}."]


@pytest.mark.parametrize("left", [b"", b"\xff\0", b"1\npython\nanother-host\n"])
def test_only_a_lock_that_is_held_counts(left):
    first, second, third = Profile(), Profile(), Profile()
    first.folder.mkdir(parents=True)
    (first.folder / "in-use.lock").write_bytes(left)
    first.claim()
    second.claim()
    second.release()
    first.release()
    assert names(first.folder) == [] or sys.platform == "win32"
    third.claim()
    third.release()
    assert [profile.read_only for profile in (first, second, third)] == [False, True, False]


def test_the_lock_of_an_earlier_release_is_respected():
    from PySide6.QtCore import QLockFile

    profile = Profile()
    profile.folder.mkdir(parents=True)
    earlier = QLockFile(str(profile.folder / "in-use.lock"))
    assert earlier.tryLock(0)
    profile.claim()
    earlier.unlock()
    assert profile.read_only


@posix_only
def test_partial_files_are_swept_unless_they_are_being_written(tmp_path):
    folder = Profile().folder
    (folder / "exported" / ".yarbus-1.part").mkdir(parents=True)
    (folder / ".abcdefgh.part").touch()
    with partial_path(folder) as live:
        opened()
        assert list(folder.rglob("*.part")) == [live]
    out = tmp_path / "results" / "out"
    for path in (out / ".yarbus-1.part", out.parent / ".yarbus-2.part", out.parent / ".not.part"):
        path.mkdir(parents=True)
    with new_folder(out) as partial:
        (partial / "table").touch()
        assert not (out / "table").exists()
    assert (names(out), names(out.parent)) == (["table"], [".not.part", "out"])
    with pytest.raises(YarbusError, match="left alone"), new_folder(out):
        pass


def test_an_export_writes_over_no_other(tmp_path):
    titles = ["Note", "note", "Note", "a b/c", "x" * 41, "x" * 42, " ", "😀" * 40]
    paths = [export_text(tmp_path, title, str(at)) for at, title in enumerate(titles)]
    assert [path.read_text() for path in paths] == [f"{at}\n" for at in range(8)]
    assert [path.stem for path in paths] == [
        *("Note", "note (2)", "Note (3)", "a b%2Fc", "x" * 40, "x" * 40 + " (2)", "_", "😀" * 40)
    ]
    assert export_text(tmp_path, "Note", "2") == paths[2]


def test_an_export_that_fails_warns_and_is_tried_again(disk):
    archive, told, disk.full = opened()[2], [], "Conv"
    archive.export(Export("", "talk"), told.append)
    archive.export(Export("Conversation", "letter"), told.append)
    assert archive.problems == ["The text cannot be exported: No space left on device."]
    disk.full = ()
    archive.retry()
    assert [path.name for path in told] == ["Conversation.txt", "Conversation (2).txt"]
    assert archive.problems == []


def test_long_names_fit_and_the_folders_of_earlier_releases_still_open(home):
    assert file_name("😀" * 16 + "a" * 8) == "%F0%9F%98%80" * 16 + "a" * 8
    assert file_name("😀" * 16 + "a" * 6 + "/") == "😀" * 16 + "a" * 6 + "%2F"
    (old := home / "profiles" / ("%F0%9F%98%80" * 21)).mkdir(parents=True)
    assert Profile("😀" * 21).folder == old and Profile("😀" * 40).save(SETTINGS, SWITCH)
    assert profile_names() == ["😀" * 21, "😀" * 40]
    (home / f"{old.name[:204]}_easy_01.jsonl").touch()
    assert file_name("😀" * 17, home) == old.name[:204]


def test_recordings_are_begun_and_deleted_only_on_the_disks_thread():
    jobs, profile, setup = [], Profile(), setup_for(record=True)
    archive = Archive(setup, profile, None, jobs.append)
    assert archive.follow_consent(setup) and not profile.folder.exists()
    archive.delete_recordings()
    archive.follow_consent(setup)
    archive.stop_recording()
    for job in jobs:
        job()
    assert profile.recordings() == [archive.recorder.path]
