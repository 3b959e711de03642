"""The exact limits and contents of what is stored."""

import errno
import io
import math
from dataclasses import replace

import pytest
from gazer import setup_for

from yarbus import YarbusError, load_model
from yarbus.app.formats import storage
from yarbus.app.formats.model_files import is_model_file, load_scene_model, save_model
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.progress import Progress, Tally
from yarbus.app.formats.recording import Recorder, Recording, is_recording, reader, writer
from yarbus.app.formats.recording.records import Acted, Corrected, Edited, Header, Started, Word
from yarbus.app.formats.recording.version_1 import OldEdit, migrate
from yarbus.app.formats.settings import DECLARED, Settings
from yarbus.app.formats.storage import NewerFormatError, Stored, file_name
from yarbus.app.formats.writings import Draft
from yarbus.stimuli.gaze import Sample, Tick
from yarbus.stimuli.screen import Screen
from yarbus.stimuli.view import Action

HEADER = Header("mouse", Screen(), started="then")
DWELLS = (350, 450, 600, 700, 900, 1200, 1600, 2200, 3000)
NUMBERS = {
    "keyboard_size": (1, (0.6, 0.8, 0.9, 1)),
    "text_size": (1, (0.7, 0.85, 1, 1.25, 1.5)),
    "auto_pause_s": (45, (20, 45, 90, 180, 300)),
    "end_dwell_ms": (450, DWELLS),
    "letter_dwell_ms": (700, DWELLS),
    "control_dwell_ms": (900, (500, *DWELLS[2:])),
    "speech_rate": (1, (0.5, 0.7, 0.85, 1, 1.2, 1.5, 2)),
    "volume": (1, (0.2, 0.4, 0.6, 0.8, 1)),
    "recording_cap_mb": (1000, (10, 1_000_000)),
}


@pytest.mark.parametrize("name", NUMBERS)
def test_a_number_has_its_default_steps_and_bounds(name):
    default, steps = NUMBERS[name]
    assert (getattr(Settings(), name), DECLARED[name].steps) == (default, steps)
    least = 0.01 if isinstance(steps[0], float) else 1
    for bound, beyond in ((steps[0], -least), (steps[-1], least)):
        assert getattr(Settings().changed({name: bound}), name) == bound
        with pytest.raises(YarbusError, match=f"must be {steps[0]} to {steps[-1]}"):
            Settings().changed({name: bound + beyond})


def test_what_is_on_by_default_and_what_takes_any_text():
    assert {name for name in DECLARED if getattr(Settings(), name) is True} == {
        *("show_chart", "predict", "auto_capitals", "self_calibrate", "rest_selects", "nod_calls"),
        "hold_calls",
    }
    assert [n for n, setting in DECLARED.items() if setting.is_open] == ["language_model", "voice"]
    assert [n for n, setting in DECLARED.items() if not setting.by_gaze] == ["recording_cap_mb"]
    assert [n for n, s in DECLARED.items() if s.is_heard] == ["voice", "speech_rate", "volume"]
    assert list(DECLARED["predict"].options()) == [True, False]
    assert DECLARED["volume"].options()[1.0] == "1"


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("phrases", ["a"] * 2000, ["a"] * 2001),
        ("phrases", ["a" * 500], ["a" * 501]),
        ("theme", "dark", "pink"),
        ("predict", False, "no"),
    ],
    ids=["count", "length", "choice", "kind"],
)
def test_a_setting_past_its_limit_is_refused(name, good, bad):
    Settings().changed({name: good})
    with pytest.raises(YarbusError):
        Settings().changed({name: bad})


def test_file_names_are_harmless_and_of_1_to_40_characters():
    given = (" Zoë ", "../a", "nul", "COM1", "null", "a", "a" * 40)
    expected = ["Zoë", "%2E%2E%2Fa", "%6Eul", "%43OM1", "null", "a", "a" * 40]
    assert list(map(file_name, given)) == expected
    for name in (" ", "a" * 41):
        with pytest.raises(YarbusError):
            file_name(name)


def test_a_stored_file_is_checked_for_kind_version_and_size(tmp_path, monkeypatch):
    path, stored = tmp_path / "file", Stored("tally", Tally, 2)
    stored.write(path, Tally(3))
    assert replace(stored, version=3).read(path) == Tally(3)
    with pytest.raises(NewerFormatError):
        replace(stored, version=1).read(path)
    with pytest.raises(YarbusError, match="its format is 'yarbus-tally'"):
        replace(stored, kind="other").read(path)
    assert storage.MAX_DOCUMENT_BYTES == reader.MAX_LINE_BYTES == 33_554_432
    monkeypatch.setattr(storage, "MAX_DOCUMENT_BYTES", path.stat().st_size)
    assert stored.read(path) == Tally(3)
    monkeypatch.setattr(storage, "MAX_DOCUMENT_BYTES", path.stat().st_size - 1)
    with pytest.raises(YarbusError, match="is over"):
        stored.read(path)


def test_tallies_add_up_by_day():
    tally = Tally(1, 2, 3, 4, 5, 6, 7)
    progress = Progress().adding("2026-01-01", tally).adding("2026-01-02", tally)
    days = progress.adding("2026-01-01", tally).days
    assert days == {"2026-01-01": Tally(2, 4, 6, 8, 10, 12, 14), "2026-01-02": tally}
    with pytest.raises(ValueError):
        Progress({"soon": tally})


def test_the_last_profile_opens_and_its_newest_recording_comes_first():
    assert Profile().name == "default"
    Profile(" Ann ").remember()
    (folder := Profile().recordings_folder).mkdir(parents=True)
    for name in ("1.jsonl", "2.jsonl", "3.txt"):
        (folder / name).touch()
    assert [path.name for path in Profile("Ann").recordings()] == ["2.jsonl", "1.jsonl"]


def test_a_saved_model_keeps_those_before_it(tmp_path):
    path, model = tmp_path / "m.json", load_model()
    path.touch()
    assert is_model_file(path)
    kept = [save_model(path, model) for _ in range(3)]
    assert kept == [None, tmp_path / "m.old1.json", tmp_path / "m.old2.json"]
    assert load_model(kept[2]) == load_model(path) == model and is_model_file(path)
    path.write_text("notes")
    assert not is_model_file(path)
    assert load_scene_model("AREAS") is load_scene_model(None)
    for load, name, words in ((load_scene_model, "scene", "Train"), (load_model, "no", "neither")):
        with pytest.raises(YarbusError, match=words):
            load(name)


def test_a_recorder_writes_at_the_60th_item_and_syncs_at_a_word(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr("os.fsync", synced.append)
    recorder = Recorder(path := tmp_path / "r", HEADER)
    for count in range(1, 61):
        recorder.write(Tick(count))
        assert path.read_bytes().count(b"\n") == (61 if count == 60 else 1)
    assert not synced
    recorder.write(Word(0, 1, "a"))
    assert len(synced) == 1
    recorder.write(Sample(61, math.nan, 2, False, (3,)))
    recorder.close()
    *_, tick, word, sample = Recording(path)
    assert (tick, word, len(synced)) == (Tick(60), Word(0, 1, "a"), 2)
    assert math.isnan(sample.x) and sample[2:] == (2, False, (3,))
    assert list(Recording(path).records()) == [word]
    assert is_recording(path) and not is_recording(tmp_path)
    with pytest.raises(YarbusError, match="left alone"):
        Recorder(path, HEADER)


def test_a_recording_may_fill_its_room_exactly(tmp_path):
    Recorder(tmp_path / "a", HEADER).close()
    size = (tmp_path / "a").stat().st_size
    for name, room, fits in (("b", size, True), ("c", size - 1, False)):
        recorder = Recorder(tmp_path / name, HEADER, lambda room=room: room)
        recorder.close()
        assert (not recorder.problem, recorder.path.exists()) == (fits, fits)


@pytest.mark.parametrize(("backlog_bytes", "kept"), [(10, 3), (9, 0)])
def test_a_recording_catches_up_when_the_disk_has_room_again(
    tmp_path, monkeypatch, backlog_bytes, kept
):
    class File(io.FileIO):
        is_full = False

        def write(self, data):
            if self.is_full:
                raise OSError(errno.ENOSPC, "Full")
            return super().write(bytes(data[:3]))

    monkeypatch.setattr(io, "FileIO", File)
    monkeypatch.setattr(writer, "MAX_BACKLOG_BYTES", backlog_bytes)
    recorder, File.is_full = Recorder(tmp_path / "r", HEADER), True
    for t_ms in (10, 11):
        recorder.write(Tick(t_ms))
        recorder.flush()
    assert "Full" in recorder.problem
    File.is_full = False
    recorder.write(Tick(12))
    recorder.close()
    assert (len(list(Recording(recorder.path))), bool(recorder.problem)) == (kept, not kept)


def migrated(*steps, draft=""):
    """Each step is a verb, its value, and what it kept of the text and added."""
    items = [Started(replace(setup_for(), draft=Draft(draft)), "", "")]
    for verb, value, keep, add in steps:
        items += [Word(0, 0, value)] * (verb == "end")
        items += [Corrected("wrong"), OldEdit(0, keep, add), Acted(0, Action(verb, value))]
    return [
        (item.start, item.stop, item.text, item.word)
        if isinstance(item, Edited)
        else (item.word, item.number)
        for item in migrate(items)
        if isinstance(item, Edited | Corrected)
    ]


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([("pick", "want", 5, "nt")], [(3, 8, "want", 2), ("want", 2)]),
        ([("capital", "", 3, "Water")], [(3, 8, "Water", 2)]),
        ([("mark", ".", 99, ".")], [(8, 8, ".", 0)]),
        (
            [("clear", "", -1, ""), ("undo", "", 0, "my water")],
            [(0, 8, "", 0), (0, 0, "my water", 0)],
        ),
        (
            [("delete_word", "", 2, ""), ("undo", "", 2, " water")],
            [(2, 8, "", 0), ("", 2), (2, 2, " water", 2), ("water", 2)],
        ),
    ],
)
def test_version_1_edits_get_their_words_and_corrections(steps, expected):
    written = [("end", "my", 0, "my"), ("end", "water", 2, " water")]
    assert migrated(*written, *steps) == [(0, 0, "my", 1), (2, 2, " water", 2), *expected]


def test_version_1_edits_begin_from_the_draft_and_a_last_one_is_kept():
    assert migrated(("end", "there", 2, " there"), draft="Hi") == [(2, 2, " there", 1)]
    assert list(migrate([OldEdit(5, 0, "a")])) == [Edited(5, 0, 0, "a", 0)]
