"""Piper and the choice of voice, each against a stand-in."""

import json
import subprocess
import sys
import threading
from unittest.mock import MagicMock, Mock, call

import pytest

from yarbus import YarbusError
from yarbus.app.formats.settings import VOICES, Settings
from yarbus.app.gui.output import piper, speech


@pytest.fixture
def voice(tmp_path, monkeypatch):
    """A Piper voice whose process runs `voice.script`, and whose sound goes to `voice.heard`."""
    (tmp_path / "v.onnx").touch()
    config = {"audio": {"sample_rate": 16_000}, "espeak": {"voice": "en-us"}}
    (tmp_path / "v.onnx.json").write_text(json.dumps(config))
    monkeypatch.setattr(piper, "is_installed", lambda: True)
    made, start = piper.PiperVoice(str(tmp_path)), subprocess.Popen
    made.started, made.heard = [], []

    def start_script(command, **how):
        script = f"import os, sys, time; {made.script}"
        made.started.append((command, start([sys.executable, "-S", "-c", script], **how)))
        return made.started[-1][1]

    monkeypatch.setattr(subprocess, "Popen", start_script)
    monkeypatch.setattr(
        piper, "play", lambda chunks, *how: made.heard.append((b"".join(chunks), *how[:2]))
    )
    yield made
    made.close()
    for _, process in made.started:
        process.wait(20)


def test_piper_gets_one_line_and_the_next_is_started_ahead(voice, tmp_path):
    voice.script = "os.write(1, sys.stdin.buffer.read())"
    voice.prepare(1)
    voice.say("Zoë\n [[a", 2, 0.4, threading.Event())
    assert (voice.heard, voice.language) == ([("Zoë [ [a\n".encode(), 16_000, 0.4)], "en")
    options = ["--model", tmp_path / "v.onnx", "--output-raw", "--length-scale"]
    expected = [[*options, scale] for scale in ("1.0", "0.5", "0.5")]
    assert [command[6:] for command, _ in voice.started] == expected


def test_telemetry_is_off_in_both_ways_before_piper_starts(tmp_path, monkeypatch):
    (tmp_path / "v.onnx").touch()
    config = {"audio": {"sample_rate": 16_000}, "espeak": {"voice": "en-us"}}
    (tmp_path / "v.onnx.json").write_text(json.dumps(config))
    (tmp_path / "onnxruntime.py").write_text(
        "import os\nprint(os.environ['ORT_DISABLE_TELEMETRY'])\n"
        "def disable_telemetry_events(): print('off')"
    )
    (tmp_path / "piper.py").write_text("import sys\nprint(__name__, sys.argv[1])")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(piper, "is_installed", lambda: True)
    heard = bytearray()
    monkeypatch.setattr(piper, "play", lambda chunks, *_: heard.extend(b"".join(chunks)))
    voice = piper.PiperVoice(str(tmp_path))
    voice.close()  # so that no next process is started
    voice.say("Yes", 1, 1, threading.Event())
    assert heard.split() == [b"1", b"off", b"__main__", b"--model"]


def test_espeak_can_reach_its_data_by_a_path_that_is_ascii(voice, tmp_path, monkeypatch):
    package = tmp_path / "Zoë" / "piper"
    (package / "espeak-ng-data").mkdir(parents=True)
    (package / "__init__.py").touch()
    (package / "espeak-ng-data" / "phontab").write_bytes(b"found")
    monkeypatch.syspath_prepend(package.parent)
    path = "os.environ['ESPEAK_DATA_PATH'].encode('ascii') + b'/espeak-ng-data/phontab'"
    voice.script = f"os.write(1, open({path}, 'rb').read())"
    voice.say("Help", 1, 1, threading.Event())
    assert voice.heard[0][0] == b"found"
    monkeypatch.chdir(tmp_path)
    relative = piper.PiperVoice("v.onnx")
    relative.prepare(1)
    relative.close()
    assert tmp_path / "v.onnx" in voice.started[-1][0]


@pytest.mark.parametrize(
    ("script", "text"),
    [
        ("pass", "Help"),
        ("os.write(1, b'ab')", "Help"),
        ("os.close(1)", "Help"),
        ("pass", "a. " * 10**5),
    ],
    ids=["silent", "stalls", "never ends", "never reads"],
)
def test_a_piper_that_hangs_is_given_up_and_ended(voice, monkeypatch, script, text):
    monkeypatch.setattr(piper, "PATIENCE_S", 0.05)
    voice.script = f"{script}; time.sleep(600)"
    with pytest.raises(piper.VoiceHungError):
        voice.say(text, 1, 1, threading.Event())
    assert voice.started[0][1].wait(20)


def test_stop_ends_a_piper_that_hangs(voice, monkeypatch):
    monkeypatch.setattr(piper, "PATIENCE_S", 600)
    voice.script, stop = "time.sleep(600)", threading.Event()
    threading.Timer(0.05, stop.set).start()
    voice.say("Help", 1, 1, stop)
    assert voice.started[0][1].wait(20)


@pytest.mark.parametrize("script", ["pass", "os.write(1, b'ab'); sys.exit(1)"])
def test_a_piper_that_fails_or_gives_no_sound_raises(voice, script):
    voice.script = script
    with pytest.raises(YarbusError, match="cannot speak"):
        voice.say("Help", 1, 1, threading.Event())


def test_a_voice_is_fetched_by_its_name_and_needs_its_description(voice, monkeypatch, tmp_path):
    monkeypatch.setattr(piper.hub, "fetch", fetch := Mock(return_value=tmp_path / "v.onnx"))
    piper.PiperVoice("en_GB-cori-high", print)
    hub, file = "rhasspy/piper-voices", "en/en_GB/cori/high/en_GB-cori-high.onnx"
    assert fetch.call_args_list == [call(hub, f"{file}.json"), call(hub, file, print)]
    (tmp_path / "v.onnx.json").write_text("{}")
    for name, words in (("v.onnx", "not a Piper voice"), ("none", "neither")):
        with pytest.raises(YarbusError, match=words):
            piper.PiperVoice(str(tmp_path / name))


@pytest.fixture
def speaker(qapp, monkeypatch):
    told, natural, system = [], Mock(language="en"), MagicMock(has_failed=False)
    monkeypatch.setattr(piper, "PiperVoice", Mock(return_value=natural))
    monkeypatch.setattr(piper, "downloaded_for", lambda _: None)
    monkeypatch.setattr(speech, "SystemVoice", lambda _: system)
    made = speech.Speech(told.append)
    yield made, natural, system, told
    made.close()
    VOICES.clear()


@pytest.mark.parametrize(("error", "tries"), [(piper.VoiceHungError, 1), (YarbusError, 2)])
def test_the_systems_voice_takes_over_and_no_one_waits_twice(speaker, qtbot, error, tries):
    made, natural, system, told = speaker
    natural.say.side_effect = error("Hung.")
    made.sample("One", settings := Settings(voice="v", speech_rate=2, volume=0.4))
    qtbot.waitUntil(lambda: system.say.called)
    made.say("Two")
    qtbot.waitUntil(lambda: system.say.call_count == 2)
    assert system.say.call_args_list == [call("One", settings), call("Two", settings)]
    assert natural.say.call_args_list[0].args[:3] == ("One", 2, 0.4)
    assert told == ["Hung. The computer's own voice speaks instead."] * tries


def test_stop_counts_at_once_even_if_the_voice_is_stuck(speaker, qtbot):
    (made, natural, _, told), is_free = speaker, threading.Event()
    natural.say.side_effect = lambda *_: is_free.wait(20)
    made.sample("One", Settings(voice="v"))
    qtbot.waitUntil(lambda: natural.say.called and made.is_speaking)
    made.say("")
    assert natural.say.call_args.args[3].is_set() and not made.is_speaking and not told
    is_free.set()


def test_a_voice_that_never_loads_is_told_of_and_the_sample_is_still_said(speaker, qtbot):
    (made, natural, system, told), is_free = speaker, threading.Event()

    def load(_name, progress):
        for done_bytes in (0, 9, 25):
            progress(done_bytes, 100)
        is_free.wait(20)
        return natural

    piper.PiperVoice.side_effect = load
    made.sample("One", Settings(voice="v"))
    qtbot.waitUntil(lambda: len(told) == 2)
    assert made._load_timer.isActive() and made._load_timer.interval() == 15_000
    made._load_timer.start(0)
    qtbot.waitUntil(lambda: system.say.called)
    assert told[:2] == [f"Downloading the voice: {n}%" for n in (0, 20)] and "not ready" in told[2]
    is_free.set()
    qtbot.waitUntil(lambda: natural.prepare.called)


def test_the_voices_of_the_language_are_listed(speaker, monkeypatch):
    made, _, system, _ = speaker
    monkeypatch.setattr(piper, "is_installed", lambda: True)
    system.names.return_value = list(map(str, range(30)))
    made.use(Settings(language="nb"))
    made.list_voices()
    natural = {"no_NO-talesyntese-medium": "Talesyntese (NO, Piper)"}
    assert natural | {f"system:{n}": str(n) for n in range(20)} == VOICES
