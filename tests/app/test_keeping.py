"""Nobody loses their words."""

import contextlib
import json
import re
import resource
import shutil
import signal
import stat
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from gazer import Gazer
from hypothesis import given
from hypothesis import strategies as st
from traces import QWERTY, decode, fixations_on

from yarbus import Decoder, Lexicon, YarbusError, load_model
from yarbus.app.analysis.words.replaying import rerun
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.progress import PROGRESS
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import ControlsShown, Edited, Predicted, WindowMoved, Word
from yarbus.app.formats.settings import SETTINGS
from yarbus.app.formats.setup import Placement
from yarbus.app.formats.tracker import ADAPTATION, CALIBRATION, SCREEN
from yarbus.app.formats.writings import DRAFT, WORDS, Draft
from yarbus.app.tracking.sources import SOURCE
from yarbus.app.typing.resuming import connection, load_setup
from yarbus.models.language.prior import NeuralPrediction
from yarbus.stimuli.screen import Box, Screen
from yarbus.stimuli.view import PageId, Verb

STORED = Path(__file__).parents[1] / "stored" / "1"


def open_profile(name="Zoë", source="lsl", view=None):
    profile = Profile(name)
    connected = connection(profile, source, "px", view or Placement(), load_model())
    return Gazer(load_setup(profile, connected, load_model()), profile)


def begin(record="yes"):
    gazer = open_profile()
    assert gazer.page == PageId.LAYOUTS and not gazer.runner.archive.is_recording
    gazer.press("layout", "qwerty")
    gazer.press("record", record)
    return gazer, gazer.runner.archive


def test_every_change_is_saved_at_once_in_private_files(home):
    gazer, archive = begin()
    gazer.press(Verb.RECENTRE)
    gazer.offset = (40, 40)
    gazer.follow_dots()
    gazer.go("Keep", "Keep", "No")
    gazer.press(Verb.OPEN, "named:../My letter")
    gazer.look_away()
    gazer.write("water")
    gazer.go("More", "Documents", "Export", "Spell", "t")
    again = open_profile()
    before, after = gazer.session.snapshot(), again.session.snapshot()
    assert replace(after, seed=before.seed, shuffle=before.shuffle) == before
    assert (after.draft, after.page) == (Draft("Water", "t", "../My letter"), PageId.LETTERS)
    assert after.calibration.to_x[0] == pytest.approx(-40, abs=2) and after.said.lines == ("No",)
    assert [path.read_text() for path in archive.profile.folder.glob("exported/*")] == ["Water\n"]
    ((day, tally),) = archive.profile.load(PROGRESS).days.items()
    assert (day, tally.words, tally.characters, tally.first_guess) == (str(date.today()), 1, 6, 1)
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in home.rglob("*"))
    gazer.runner.close()
    again.runner.close()


def test_nothing_is_recorded_without_consent():
    gazer, archive = begin("no")
    gazer.write("water")
    assert Profile("Zoë").recordings() == []
    gazer.change(record=True)
    gazer.change(record=False)
    gazer.write("secret")
    gazer.runner.close()
    assert [b"secret" in path.read_bytes() for path in archive.profile.recordings()] == [False]


def test_a_recording_holds_all_that_it_takes_to_run_the_session_again(yarbus):
    gazer, archive = begin()
    gazer.offset = (25, -20)
    gazer.write("water")
    gazer.handle(WindowMoved(Box(900, 500, 1500, 900)))
    gazer.handle(Predicted(gazer.state.next_word.request, NeuralPrediction("pleas", (5,))))
    gazer.change(layout="random")
    gazer.trace("please")
    gazer.press(Verb.END)
    gazer.write("now")
    gazer.go("Edit", "Water", "Delete word")
    gazer.runner.close()
    recording = Recording(archive.recorder.path)
    again = [effect for _, effects in rerun(recording) for effect in effects]
    for kind in (Word, Edited, ControlsShown):
        assert [i for i in again if isinstance(i, kind)] == [
            i for i in recording if isinstance(i, kind)
        ]
    for how in ([], ["--again"]):
        assert yarbus("replay", recording.path, "--headless", *how).stdout.endswith(
            "\nPlease now\n"
        )
    listed = [
        label for i in recording if isinstance(i, ControlsShown) for _, label, *_ in i.controls
    ]
    assert {"Delete word", "Water", "now"} <= set(listed)


def test_recordings_are_capped_and_can_be_deleted():
    gazer, archive = begin()
    gazer.runner.close()
    with archive.recorder.path.open("ab") as file:
        file.truncate(1001 * 2**20)
    runner = open_profile().runner
    archive = runner.archive
    assert "size limit" in archive.problems[0] and not archive.is_recording
    runner.delete_recordings()
    assert archive.is_recording and archive.profile.recordings() == [archive.recorder.path]
    runner.close()


def test_on_a_full_disk_typing_goes_on_and_nothing_saved_is_harmed():
    gazer, archive = begin()
    gazer.write("more")
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        gazer.write("water")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    draft = archive.profile.folder / "draft.json"
    assert (gazer.text, json.loads(draft.read_text())["text"]) == ("More water", "More")
    assert "draft cannot be saved" in archive.problems[1]
    assert "Recording has stopped" in archive.problems[0]
    gazer.runner.close()
    assert json.loads(draft.read_text())["text"] == "More water"


def test_a_document_that_cannot_be_shelved_stays_in_the_draft():
    gazer, archive = begin("no")
    gazer.write("precious")
    (archive.profile.folder / "documents.json").mkdir()
    gazer.press(Verb.OPEN, "named:Other")
    gazer.write("more")
    gazer.runner.close()
    (archive.profile.folder / "documents.json").rmdir()
    again = open_profile()
    assert (again.text, again.session.snapshot().shelf.texts[""]) == ("More", "Precious")


def test_a_folder_that_cannot_be_written_does_not_stop_typing(home):
    home.write_text("a file, where the folder should be")
    gazer, archive = begin()
    gazer.write("water")
    gazer.runner.close()
    assert gazer.text == "Water" and archive.problems


def test_random_kills_lose_nothing():
    command = [sys.executable, "-m", "benchmarks.session.kills", "8"]
    result = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert result.stdout.startswith("8 kills, 0 faults"), result.stdout + result.stderr


@given(st.floats(0, 1))
def test_a_recording_cut_anywhere_is_read_up_to_the_cut(recording, tmp_path, caplog, share):
    data = recording.read_bytes()
    header = data.index(b"\n") + 1
    cut = data[: header + int(share * (len(data) - header))]
    (tmp_path / "cut.jsonl").write_bytes(cut)
    caplog.clear()
    items, whole = list(Recording(tmp_path / "cut.jsonl")), list(Recording(recording))
    assert items == whole[: len(items)]
    assert len(items) == cut.count(b"\n") - 1 + (data[len(cut) :][:1] == b"\n")
    assert ("cut short" in caplog.text) == (b"\n" not in data[len(cut) - 1 : len(cut) + 1])


@pytest.fixture
def stored(home):
    shutil.copytree(STORED / "profile", home / "profiles" / "Zoë")
    return home / "profiles" / "Zoë"


@pytest.mark.parametrize("folder", ["profile", "golden/profile"])
def test_every_value_of_a_version_1_profile_is_loaded(home, folder):
    shutil.copytree(STORED / folder, home / "profiles" / "Zoë")
    profile, kinds = (
        Profile("Zoë"),
        (CALIBRATION, ADAPTATION, SCREEN, SOURCE, SETTINGS, DRAFT, WORDS),
    )
    for path in (STORED / folder).iterdir():
        old = json.loads(path.read_bytes())
        stored = next(kind for kind in kinds if old["format"] == f"yarbus-{kind.kind}")
        value = profile.load(stored, path.stem.removeprefix(stored.kind)[1:])
        assert old.items() <= json.loads(stored.encode(value)).items(), path.name
    assert profile.problems == []


def test_a_version_1_profile_carries_on(stored):
    gazer = open_profile(source="iscan")
    assert (gazer.text, gazer.state.settings.theme) == ("Hi Oksanka", "dark")
    assert gazer.state.writer.vocabulary.display("oksanka") == "Oksanka"
    gazer.press(Verb.OPEN, "category:Mine")
    assert gazer.labelled("I need suction.")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_setting_phrase_or_word_costs_only_itself(stored, encoding):
    harm = {
        "settings": {"layout": "later", "end_dwell_ms": "soon", "new": 1, "phrases": ["Mine.", 7]},
        "dictionary": {"added": ["Oksanka", "no word"], "counts": {"hi": 2, "bad": -1}},
    }
    for name, fields in harm.items():
        path = stored / f"{name}.json"
        path.write_text(json.dumps(json.loads(path.read_text()) | fields), encoding)
    gazer = open_profile(source="iscan")
    setup, problems = gazer.session.snapshot(), gazer.runner.archive.problems
    assert (setup.settings.theme, setup.settings.phrases) == ("dark", ("Mine.",))
    assert (setup.words.added, setup.words.counts) == (("Oksanka",), {"hi": 2})
    assert "layout, end_dwell_ms, phrases" in problems[0] and len(problems) == 2
    assert len(list(stored.glob("*.damaged-*"))) == 2
    assert open_profile(source="iscan").runner.archive.problems == []


@pytest.mark.parametrize(
    "damage", [b"", b'{"format": "yarbus-se', b"[" * 100_000, b"\xff"], ids=len
)
def test_a_damaged_profile_is_set_aside_and_reported(stored, damage):
    for path in stored.glob("*.json"):
        path.write_bytes(damage)
    assert len(open_profile(source="iscan").runner.archive.problems) == 5
    assert [path.read_bytes() for path in stored.glob("*.damaged-*")] == [damage] * 5


def test_files_from_a_newer_version_are_refused_in_words_and_left_alone(stored, refused, tmp_path):
    newer = (stored / "draft.json").read_text().replace('"version": 1', '"version": 2')
    (stored / "draft.json").write_text(newer)
    gazer = open_profile()
    gazer.press(Verb.MARK, "?")
    gazer.runner.close()
    assert "newer Yarbus" in gazer.runner.archive.problems[0]
    assert (stored / "draft.json").read_text() == newer
    (tmp_path / "r.jsonl").write_text('{"format":"yarbus-recording","version":3}\n')
    assert "newer Yarbus" in refused("replay", tmp_path / "r.jsonl", "--headless")


def test_a_stale_calibration_is_reported_stretched_and_not_saved(stored):
    before, screen = (stored / "calibration-iscan.json").read_bytes(), Screen(960, 540, scale=2)
    profile = Profile("Zoë")
    connected = connection(profile, "iscan", "raw", Placement(screen, screen.box), load_model())
    Gazer(load_setup(profile, connected, load_model()), profile).runner.close()
    assert "screen has changed" in profile.problems[0]
    assert connected.calibration.to_x[1] == json.loads(before)["to_x"][1] / 2
    assert (stored / "calibration-iscan.json").read_bytes() == before


def damaged(text, draw):
    """`text` with one of its JSON values changed."""
    spans = [
        m.span(1)
        for m in re.finditer(r'[:\[,]\s*(-?\d[\d.e-]*|"[^"]*"(?!:)|true|null|\[\])', text[:9000])
    ]
    start, stop = draw(st.sampled_from(spans))
    value = draw(
        st.sampled_from(["0", "-1", "1e308", "1e-320", "7", '""', '"x"', "null", "[]", "{}"])
    )
    return text[:start] + value + text[stop:]


@given(st.data())
def test_a_damaged_model_is_refused_or_still_gives_probabilities(tmp_path, data):
    (tmp_path / "m.json").write_text(damaged((STORED / "model.json").read_text(), data.draw))
    with contextlib.suppress(YarbusError):
        decoder = Decoder(
            Lexicon(["we", "ew"], [1, 1]), QWERTY, 40, load_model(tmp_path / "m.json")
        )
        assert decode(decoder, fixations_on("we")).probabilities.sum() == pytest.approx(1)


@given(st.data())
def test_a_damaged_recording_gives_a_result_or_one_line(yarbus, tmp_path, data):
    (tmp_path / "r.jsonl").write_text(damaged((STORED / "recording.jsonl").read_text(), data.draw))
    result = yarbus(
        *data.draw(st.sampled_from([("replay", "--headless"), ("decode",)])), tmp_path / "r.jsonl"
    )
    assert result.exit_code == 0 or result.stderr.splitlines()[-1].startswith("Error: ")
    assert "NaN" not in result.stdout and "nan%" not in result.stdout
