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
from pathlib import Path

import pytest
from gazer import Gazer
from hypothesis import given
from hypothesis import strategies as st
from traces import QWERTY, decode, fixations_on

from yarbus import Decoder, Lexicon, YarbusError, load_model, load_trials
from yarbus.app.formats.profile import Profile
from yarbus.app.formats.recording import Recording
from yarbus.app.formats.recording.records import Word
from yarbus.app.formats.setup import View
from yarbus.app.formats.tracker import CALIBRATION, SCREEN
from yarbus.app.tracking.sources import SOURCE
from yarbus.app.typing.keeper import Keeper, load_setup
from yarbus.app.typing.replaying import Replay
from yarbus.stimuli.scene import Action, Page, Verb
from yarbus.stimuli.screen import Box, Screen

STORED = Path(__file__).parents[1] / "stored" / "1"


def open_profile(name="Zoë", source="lsl", view=None):
    profile = Profile(name)
    return Keeper(load_setup(profile, source, "px", view or View(), load_model()), profile)


def begin(record="yes"):
    keeper = open_profile()
    assert keeper.session.page is Page.LAYOUTS and not keeper.is_recording
    keeper.session.press(Action(Verb.LAYOUT, "qwerty"))
    keeper.session.press(Action(Verb.RECORD, record))
    keeper.keep()
    return keeper, Gazer(session=keeper.session)


def test_every_change_is_saved_at_once_in_private_files(home):
    keeper, gazer = begin()
    gazer.write("water")
    gazer.session.press(Action(Verb.CHARACTER, "é"))
    keeper.keep()
    again = open_profile()
    before, after = keeper.session.snapshot(), again.session.snapshot()
    assert replace(after, seed=before.seed, shuffle=before.shuffle) == before
    assert (after.draft.text, after.draft.spelling, after.page) == ("Water", "é", Page.LETTERS)
    assert all(stat.S_IMODE(path.stat().st_mode) & 0o077 == 0 for path in home.rglob("*"))
    keeper.close()
    again.close()


def test_nothing_is_recorded_without_consent():
    keeper, gazer = begin("no")
    gazer.write("water")
    keeper.close()
    assert Profile("Zoë").recordings() == []


def test_keys_moves_and_new_settings_replay_exactly():
    keeper, gazer = begin()
    gazer.offset = (25, -20)
    gazer.write("water")
    keeper.session.move(Box(900, 500, 1500, 900))
    now = keeper.session.snapshot()
    keeper.restart(replace(now, settings=replace(now.settings, layout="random")))
    gazer.session = keeper.session
    gazer.trace("please")
    gazer.session.press(Action(Verb.END))
    keeper.close()
    recording, again = Recording(keeper.recorder.path), []
    *_, session = Replay(recording, listener=again.append)
    assert session.editor.draft.text == "Water please"
    assert [i for i in again if isinstance(i, Word)] == [
        i for i in recording if isinstance(i, Word)
    ]


def test_recordings_are_capped_and_can_be_deleted():
    keeper, _ = begin()
    keeper.close()
    with keeper.recorder.path.open("ab") as file:
        file.truncate(1001 * 2**20)
    keeper = open_profile()
    assert "size limit" in keeper.problems[0] and not keeper.is_recording
    keeper.delete_recordings()
    keeper.keep()
    assert keeper.is_recording and keeper.profile.recordings() == [keeper.recorder.path]
    keeper.close()


def test_on_a_full_disk_typing_goes_on_and_nothing_saved_is_harmed():
    keeper, gazer = begin()
    gazer.write("more")
    keeper.keep()
    limits, handler = (
        resource.getrlimit(resource.RLIMIT_FSIZE),
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN),
    )
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, limits[1]))
    try:
        gazer.write("water")
        keeper.keep()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    draft = keeper.profile.folder / "draft.json"
    assert (gazer.text, json.loads(draft.read_text())["text"]) == ("More water", "More")
    assert (
        "draft cannot be saved" in keeper.problems[0]
        and "Recording has stopped" in keeper.problems[-1]
    )
    keeper.close()
    assert json.loads(draft.read_text())["text"] == "More water"


def test_a_folder_that_cannot_be_written_does_not_stop_typing(home):
    home.write_text("a file, where the folder should be")
    keeper, gazer = begin()
    gazer.write("water")
    keeper.close()
    assert gazer.text == "Water" and keeper.problems


def test_random_kills_lose_nothing():
    script = Path(__file__).parents[2] / "benchmarks" / "kills.py"
    result = subprocess.run([sys.executable, script, "8"], capture_output=True, text=True)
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


def test_format_1_opens_whole(stored, yarbus):
    profile = Profile("Zoë")
    setup = load_setup(profile, "iscan", "raw", View(), load_model())
    assert (setup.draft.text, setup.settings.theme, setup.words.added) == (
        "Hi Oksanka",
        "dark",
        ("Oksanka",),
    )
    assert setup.calibration == CALIBRATION.read(stored / "calibration-iscan.json")
    assert setup.adaptation.looks > 0 and profile.load(SCREEN) and profile.problems == []
    assert profile.load(SOURCE).options["port"] == "COM3"
    assert load_model(STORED / "model.json").similar["o"]
    assert yarbus("replay", STORED / "recording.jsonl", "--headless").stdout.endswith("\nhi\n")
    assert [trial.word for trial in load_trials(STORED / "recording.jsonl")] == ["hi"]


@pytest.mark.parametrize(
    "damage", [b"", b'{"format": "yarbus-se', b"[" * 100_000, b"\xff"], ids=len
)
def test_a_damaged_profile_is_set_aside_and_reported(stored, damage):
    for path in stored.glob("*.json"):
        path.write_bytes(damage)
    keeper = open_profile(source="iscan")
    assert len(keeper.problems) == 5
    assert [path.read_bytes() for path in stored.glob("*.damaged-*")] == [damage] * 5


def test_files_from_a_newer_version_are_refused_in_words_and_left_alone(stored, refused, tmp_path):
    newer = (stored / "draft.json").read_text().replace('"version": 1', '"version": 2')
    (stored / "draft.json").write_text(newer)
    keeper = open_profile()
    keeper.session.press(Action(Verb.MARK, "?"))
    keeper.close()
    assert "newer Yarbus" in keeper.problems[0] and (stored / "draft.json").read_text() == newer
    (tmp_path / "r.jsonl").write_text('{"format":"yarbus-recording","version":2}\n')
    assert "newer Yarbus" in refused("replay", tmp_path / "r.jsonl", "--headless")


def test_a_stale_calibration_is_reported_stretched_and_not_saved(stored):
    before, screen = (stored / "calibration-iscan.json").read_bytes(), Screen(960, 540, scale=2)
    profile = Profile("Zoë")
    keeper = Keeper(
        load_setup(profile, "iscan", "raw", View(screen, screen.box), load_model()), profile
    )
    keeper.close()
    assert "screen has changed" in keeper.problems[0]
    assert keeper.session.calibration.to_x[1] == json.loads(before)["to_x"][1] / 2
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
