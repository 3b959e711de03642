"""Voices, the alarm, and other programs."""

import json
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from desktop import loudspeaker, running, wait_for, x_desktop

from yarbus import YarbusError
from yarbus.app.formats.recording.records import Delivered
from yarbus.app.formats.settings import VOICES, Settings
from yarbus.app.gui.output.desktop import open_desktop
from yarbus.app.gui.output.outputs import Outputs
from yarbus.app.gui.output.system_voice import SystemVoice
from yarbus.app.typing.effects import Copy, Send, Speak


@pytest.fixture
def outputs(qapp):
    pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)
    posted = []
    outputs = Outputs(posted.append, "mock")
    outputs.posted = posted
    yield outputs
    outputs.close()
    VOICES.clear()


def test_text_is_spoken_as_set_stopped_and_copied(outputs, qapp):
    outputs.speech.use(Settings(voice="system:"))
    outputs.speech.list_voices()
    name = [name for name in VOICES if name.startswith("system:")][-1]
    outputs.speech.use(Settings(voice=name, speech_rate=2.0, volume=0.4))
    outputs.carry_out(Speak("Café <b>"))
    outputs.carry_out(Copy("Café <b>"))
    speech = outputs.speech.system.speech
    assert (VOICES[name], 1, 0.4) == (speech.voice().name(), speech.rate(), speech.volume())
    assert outputs.speech.is_speaking and qapp.clipboard().text() == "Café <b>"
    outputs.carry_out(Speak(""))
    assert not outputs.speech.is_speaking and outputs.posted == []


def test_a_sample_waits_for_the_voice_that_is_on_trial(outputs, monkeypatch, qtbot):
    ready, said = threading.Event(), []
    monkeypatch.setattr(outputs.speech, "_load", lambda *_: ready.wait(10))
    monkeypatch.setattr(outputs.speech, "say", said.append)
    outputs.carry_out(Speak("Hello", Settings(voice="another")))
    qtbot.wait(20)
    assert not said
    ready.set()
    qtbot.waitUntil(lambda: said == ["Hello"])


def test_an_engine_that_reads_xml_gets_text_as_text(outputs, monkeypatch):
    monkeypatch.setattr("yarbus.app.gui.output.system_voice._READS_XML", ["mock"])
    said = []
    outputs.carry_out(Speak("a"))
    outputs.speech.system.speech.say = said.append
    outputs.carry_out(Speak("a <b> & c"))
    assert said == ["a &lt;b&gt; &amp; c"]


@pytest.mark.parametrize(
    ("settings", "notice"),
    [({"language": "tr"}, "for this language"), ({"voice": "/no"}, "not used")],
)
def test_a_voice_that_is_missing_is_told_of_and_another_speaks(outputs, settings, notice):
    outputs.speech.use(Settings(**settings))
    outputs.carry_out(Speak("Hello"))
    assert notice in wait_for(lambda: outputs.posted)[0].notice and outputs.speech.is_speaking


def test_with_no_voice_the_call_still_sounds_its_alarm(outputs, monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6.QtTextToSpeech", None)
    with tempfile.TemporaryDirectory() as folder, loudspeaker(Path(folder)) as (server, heard):
        monkeypatch.setenv("PULSE_SERVER", server)
        outputs.keep_calling(True)
        wait_for(lambda: (np.abs(heard()) > 15_000).sum() > 5000)
        outputs.keep_calling(False)
        samples = heard()
    loudest_hz = np.abs(np.fft.rfft(samples)).argmax() * 16_000 / len(samples)
    assert min(abs(loudest_hz - pitch_hz) for pitch_hz in (520, 660, 880)) < 10
    outputs.carry_out(Speak("Hello"))
    assert "no voice" in outputs.posted[-1].notice


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland is Linux's")
def test_under_wayland_nothing_counts_as_sent(outputs, monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-0")
    monkeypatch.setattr("PySide6.QtWidgets.QApplication.activeWindow", lambda: None)
    outputs.carry_out(Send(0, "hello"))
    assert outputs.posted[0] == Delivered(0, "") and "Wayland" in outputs.posted[1].notice


def test_gaze_clicks_in_a_real_xterm_and_text_and_keys_arrive_there(tmp_path):
    script, got = Path(__file__).parents[1] / "support" / "other_programs.py", tmp_path / "got"
    options = (
        "-u8",
        "-bg",
        "#123456",
        "-geometry",
        "100x30+0+0",
        "-e",
        "sh",
        "-c",
        f"cat > '{got}'",
    )
    with x_desktop() as env, running("xterm", *options, env=env):
        wait_for(got.exists)
        with running("xterm", "-geometry", "20x5+900+0", env=env):  # this one takes the focus
            result = subprocess.run(
                [sys.executable, script], env=env, capture_output=True, text=True
            )
            assert result.returncode == 0, result.stderr
            assert wait_for(got.read_text) == "Zoë <\t\x1b[D\n"
    seen = json.loads(result.stdout)
    assert seen["colour"] == "#123456" and seen["pointer"].startswith(
        ("x:200 y:200", "x:201 y:200")
    )


def test_the_systems_voice_follows_the_language_and_lists_none_for_one_that_it_lacks(qapp):
    pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)
    voice = SystemVoice("mock")
    assert voice.say("Hei", Settings(language="fi")) and voice.speech.locale().name()[:2] == "fi"
    assert voice.names("tr") == [] and voice.speech.locale().name()[:2] == "fi"


def test_the_systems_voices_of_every_country_are_listed_and_can_speak(qapp):
    pytest.importorskip("PySide6.QtTextToSpeech", exc_type=ImportError)
    voice, countries = SystemVoice("mock"), set()
    for name in voice.names("en"):
        voice.say("Hello", Settings(voice=f"system:{name}"))
        assert voice.speech.voice().name() == name
        countries.add(voice.speech.locale().name())
    assert countries == {"en_GB", "en_US"}


@pytest.mark.parametrize(
    ("working", "used"), [({"", "flite"}, ""), ({"mock", "flite"}, "flite"), ({"mock"}, None)]
)
def test_the_first_engine_that_works_and_is_audible_is_used(monkeypatch, working, used):
    def engine(name):
        state = SimpleNamespace(name="Ready" if name in working else "Error")
        return SimpleNamespace(engine=lambda: name, state=lambda: state)

    engine.availableEngines = lambda: ["mock", "speechd", "flite"]
    monkeypatch.setitem(
        sys.modules, "PySide6.QtTextToSpeech", SimpleNamespace(QTextToSpeech=engine)
    )
    if used is None:
        with pytest.raises(YarbusError, match="install speech-dispatcher"):
            SystemVoice()
    else:
        assert SystemVoice().speech.engine() == used


def test_line_breaks_and_capitals_reach_a_real_xterm_whatever_caps_lock(tmp_path, monkeypatch):
    got, text = tmp_path / "got", "Über Éa\n\nжЖ ü\n"
    with x_desktop() as env, running("xterm", "-u8", "-e", "sh", "-c", f"cat > '{got}'", env=env):
        wait_for(got.exists)
        for name in ("DISPLAY", "LC_ALL"):
            monkeypatch.setenv(name, env[name])
        monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
        wait_for(lambda: not subprocess.run(["xdotool", "getactivewindow"]).returncode)
        subprocess.run(["xdotool", "key", "Caps_Lock"], check=True)
        open_desktop().write(0, text)
        wait_for(lambda: got.read_text().count("\n") == 3)
    assert got.read_text() == text
