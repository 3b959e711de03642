"""Banked messages and pronunciations, and what reaches a real sound server."""

import stat
import subprocess
import sys
import tempfile
import threading
import time
import wave
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from desktop import loudspeaker, wait_for

from yarbus import YarbusError
from yarbus.app.formats.profile import Profile
from yarbus.app.gui.output import sound
from yarbus.app.gui.output.outputs import Outputs
from yarbus.app.gui.output.voice_bank import VoiceBank
from yarbus.app.gui.typing.own_voice_page import OwnVoicePage
from yarbus.app.text.spoken import pronounced, words_of_file
from yarbus.app.typing.effects import Announce, Speak


def write_tone(path, pitch_hz=700, seconds=0.4):
    samples = 12_000 * np.sin(2 * np.pi * pitch_hz * np.arange(int(8000 * seconds)) / 8000)
    with wave.open(str(path), "wb") as file:
        file.setparams((2, 2, 8000, 0, "NONE", ""))
        file.writeframes(samples.repeat(2).astype("<i2").tobytes())
    return path


def pitch_hz(samples, rate_hz):
    return np.abs(np.fft.rfft(samples)).argmax() * rate_hz / len(samples)


@pytest.fixture
def outputs(qapp):
    posted = []
    outputs = Outputs(posted.append)
    outputs.posted, outputs.speech.bank = posted, VoiceBank(Profile())
    outputs.speech.system = Mock(has_failed=False)
    yield outputs
    outputs.close()


@pytest.fixture
def server(monkeypatch):
    with tempfile.TemporaryDirectory() as folder, loudspeaker(Path(folder)) as (address, heard):
        monkeypatch.setenv("PULSE_SERVER", address)
        yield heard


def synthesised(outputs):
    return [call.args[0] for call in outputs.speech.system.say.call_args_list]


def test_a_message_is_recorded_in_the_dialog_and_played_for_its_whole_phrase(
    outputs, server, qtbot, tmp_path
):
    page = OwnVoicePage(outputs.speech.bank, outputs)
    qtbot.addWidget(page)
    page.words.setText("I love you.")
    page.record.click()
    time.sleep(0.3)
    subprocess.run(["paplay", write_tone(tmp_path / "tone.wav", 700, 0.8)], check=True)
    page.record.click()
    qtbot.waitUntil(lambda: page.messages.count() == 1)
    wait_for(lambda: np.abs(server()[-3000:]).max() < 100)
    before = len(server())
    outputs.carry_out(Speak("i LOVE you!"))
    wait_for(lambda: (np.abs(server()[before:]) > 5000).sum() > 2000)
    assert pitch_hz(server()[before:], 16_000) == pytest.approx(700, abs=10)
    outputs.carry_out(Announce("Next"))  # which must not cut it short
    outputs.carry_out(Speak("I love you too"))
    assert synthesised(outputs) == ["I love you too"]


def test_a_folder_is_imported_whole_and_privately_and_what_is_left_out_is_named(tmp_path):
    folder = tmp_path / "banked"
    (folder / "family").mkdir(parents=True)
    kept = write_tone(folder / "01 - Don’t_worry.WAV").read_bytes()
    write_tone(folder / "family" / "Good night.wav")
    for name in ("dont worry.wav", "broken.mp3", "memo.m4a", "notes.txt", "._hidden.wav"):
        (folder / name).write_bytes(b"no sound")
    count, left_out = VoiceBank(Profile()).add_folder(folder)
    assert count == 2 and [line.split(":")[0] for line in left_out] == [
        *("broken.mp3", "dont worry.wav", "memo.m4a")
    ]
    bank = VoiceBank(Profile())
    path = bank.recording_of("Don't worry!")
    assert path.read_bytes() == kept and stat.S_IMODE(path.stat().st_mode) == 0o600
    bank.remove("Good night")  # the same sound, so the same file
    assert path.exists() and bank.recording_of("Good night") is None
    bank.remove("Don’t worry")
    assert not path.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_whose_name_is_in_another_encoding_costs_only_itself(tmp_path):
    for name in ("Th\udce9.wav", "Tea.wav"):
        write_tone(tmp_path / name)
    found = VoiceBank(Profile()).add_folder(tmp_path)
    assert found == (1, ["Th?.wav: Its name is garbled. Rename it."])


def test_a_second_window_cannot_change_the_messages(tmp_path):
    profile = Profile()
    profile.read_only = True
    with pytest.raises(YarbusError, match="cannot change"):
        VoiceBank(profile).add("Hello", write_tone(tmp_path / "a.wav").read_bytes())


def test_a_message_that_is_lost_is_spoken_by_the_voice_with_its_pronunciations(
    outputs, qtbot, tmp_path
):
    bank = outputs.speech.bank
    bank.add("Hi Siobhan", write_tone(tmp_path / "a.wav").read_bytes())
    bank.pronounce("SIOBHAN", "x")
    bank.pronounce("siobhan", "Shivawn")
    bank.recording_of("Hi Siobhan").unlink()
    outputs.carry_out(Speak("Hi, Siobhan"))
    qtbot.waitUntil(lambda: synthesised(outputs) == ["Hi, Shivawn"])
    assert "not played" in outputs.posted[0].notice


def test_only_whole_words_are_respelled_and_the_longest_name_wins():
    listed = {"Ann": r"A\1n", "Ann Lee": "Anlee", "C++": "see"}
    assert pronounced("ann's Anna, ANN LEE c++", listed) == r"A\1n's Anna, Anlee see"


@pytest.mark.parametrize(
    ("stem", "words"),
    [
        ("003 Hello", "Hello"),
        ("12. Hello", "Hello"),
        ("2 sugars please", "2 sugars please"),
        ("Hello.WAV", "Hello"),
        ("Hello (2)", "Hello"),
        ("Room (2) is cold", "Room (2) is cold"),
    ],
)
def test_only_what_orders_files_or_tells_them_apart_is_dropped(stem, words):
    assert words_of_file(stem) == words


def test_a_dummy_output_counts_as_no_loudspeaker(server):
    sound.check_loudspeaker()
    subprocess.run(["pactl", "load-module", "module-always-sink"], check=True, capture_output=True)
    subprocess.run(["pactl", "unload-module", "module-null-sink"], check=True)
    assert b"auto_null" in subprocess.check_output(["pactl", "list", "short", "sinks"])
    with pytest.raises(YarbusError, match="no loudspeaker"):
        sound.check_loudspeaker()


def test_a_server_that_dies_during_the_alarm_is_noticed(server):
    def chunks():
        yield sound.alarm()[:20_000]
        subprocess.run(["pactl", "exit"], check=True)
        yield sound.alarm()[:20_000]

    with pytest.raises(YarbusError, match="stopped before"):
        sound.play(chunks(), sound.ALARM_RATE_HZ, 1, threading.Event())


def test_enter_adds_a_pronunciation(outputs, qtbot):
    page = OwnVoicePage(outputs.speech.bank, outputs)
    page.written.setText("Siobhan")
    qtbot.keyClicks(page.said, "Shivawn\r")
    qtbot.waitUntil(lambda: page.names.count() == 1)
    assert outputs.speech.bank.voice.pronunciations == {"Siobhan": "Shivawn"}
