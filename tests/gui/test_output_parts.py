"""Sound, Piper and other programs, each against a stand-in."""

import contextlib
import ctypes
import json
import struct
import subprocess
import sys
import threading
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock, call

import miniaudio
import numpy as np
import pytest
from PySide6.QtCore import QRect

from yarbus import YarbusError
from yarbus.app import locale
from yarbus.app.formats.recording.records import Delivered, NoticePosted
from yarbus.app.formats.settings import VOICES, Settings
from yarbus.app.gui.output import desktop, piper, sound, speech, windows_text
from yarbus.app.gui.output import outputs as outputs_module
from yarbus.app.typing.effects import Point, Send, SendKey, TryAlarm


@pytest.fixture(autouse=True)
def in_english():
    locale.use_language("en")


def test_the_alarm_is_three_rising_beeps_twice():
    beeps = np.frombuffer(sound.alarm(), "<i2").reshape(6, 4410)
    assert (5 * np.abs(np.fft.rfft(beeps)).argmax(axis=1)).tolist() == [520, 660, 880] * 2
    assert not beeps[:, 3528:].any() and not beeps[:, 0].any()
    for at, fade in ((100, 100 / 220.5), (1000, 1), (3428, 100 / 220.5)):
        phase = 2 * np.pi * 520 * at / 22_050
        wave = np.sin(phase) + np.sin(3 * phase) / 3 + np.sin(5 * phase) / 5
        assert beeps[0, at] == pytest.approx(30_000 * fade * wave, abs=1)


def test_samples_reach_an_audible_device_whole_and_at_their_volume(monkeypatch):
    opened, heard = MagicMock(), []
    monkeypatch.setattr(miniaudio, "PlaybackDevice", opened)
    monkeypatch.setattr(miniaudio, "Devices", Mock())

    def wait(_seconds):
        source = opened.return_value.start.call_args.args[0]
        heard.append(np.frombuffer(source.send(2), "<i2").tolist())

    data = np.array([100, -200, 300], "<i2").tobytes()
    sound.play([data[:3], data[3:]], 8000, 0.5, SimpleNamespace(is_set=lambda: False, wait=wait))
    assert heard == [[50, -100], [150, 0], [0, 0], [0, 0]]
    how = opened.call_args.kwargs
    assert (how["nchannels"], how["sample_rate"], how["buffersize_msec"]) == (1, 8000, 60)
    assert set(miniaudio.Backend) - set(how["backends"]) == {miniaudio.Backend.NULL}
    never_drains = Mock(**{"is_set.return_value": False, "wait.return_value": False})
    with pytest.raises(YarbusError, match="stopped before"):
        sound.play([bytes(16_400)], 8000, 1, never_drains)
    assert never_drains.wait.call_args_list == [call(0.05)] * 61
    opened.side_effect = miniaudio.MiniaudioError
    with pytest.raises(YarbusError, match="no loudspeaker"):
        sound.play([], 8000, 1, never_drains)


@pytest.fixture
def xdotool(monkeypatch):
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.setattr(subprocess, "run", run := Mock())
    return run


def test_xdotool_gets_these_commands_and_time_limits(xdotool):
    keys = desktop.open_desktop()
    keys.write(2, "Zoë")
    keys.write(0, "")
    for pressed in ("enter", "esc", "backspace", "space", "alt+left", "ctrl+c"):
        keys.press(pressed.split("+"))
    for action in ("click", "double", "right", "up", "down"):
        keys.point(action, -1, 2)
    pressed = ("Return", "Escape", "BackSpace", "space", "alt+Left", "ctrl+c")
    assert [
        (" ".join(run.args[0]), run.kwargs["input"].decode(), run.kwargs["timeout"])
        for run in xdotool.call_args_list
        if run.kwargs["check"] and run.kwargs["capture_output"]
    ] == [
        ("xdotool key --repeat 2 BackSpace", "", 5.1),
        ("xdotool type --clearmodifiers --delay 25 --file -", "Zo", 5.1),
        ("xdotool type --clearmodifiers --delay 250 --file -", "ë", 5.5),
        *((f"xdotool key {key}", "", 5) for key in pressed),
        *(
            (f"xdotool mousemove -- -1 2 click --repeat {times} --delay 60 {button}", "", 5)
            for times, button in ((1, 1), (2, 1), (1, 3), (5, 4), (5, 5))
        ),
    ]


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (FileNotFoundError(), "install xdotool"),
        (subprocess.TimeoutExpired("", 5), "does not answer"),
        (subprocess.CalledProcessError(1, "", stderr=b" " + b"x" * 101), ": x{100}$"),
    ],
)
def test_an_xdotool_that_is_missing_hangs_or_fails_is_told_of(xdotool, error, words):
    xdotool.side_effect = error
    with pytest.raises(YarbusError, match=words):
        desktop.open_desktop().press(["a"])


@pytest.mark.parametrize(("platform", "held"), [("win32", "CTRL"), ("darwin", "CMD")])
def test_pynput_gets_these_keys_and_clicks(monkeypatch, platform, held):
    pynput, services = MagicMock(), Mock()
    pynput.keyboard.Key.__getitem__.side_effect = str.upper
    monkeypatch.setattr(desktop, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setitem(sys.modules, "pynput", pynput)
    monkeypatch.setitem(sys.modules, "HIServices", services)
    other = desktop.open_desktop()
    keys, pointer = pynput.keyboard.Controller(), pynput.mouse.Controller()
    monkeypatch.setattr(desktop, "type_characters", keys.by_character)
    other.write(2, "é\n")
    other.press(["ctrl", "c"])
    other.press(["up"])
    erase, buttons = call.tap(pynput.keyboard.Key.backspace), pynput.mouse.Button
    assert keys.method_calls == [
        *(erase, erase, (call.by_character if platform == "win32" else call.type)("é")),
        call.type("\n"),
        *(call.pressed(held), call.tap("c"), call.pressed(), call.tap("UP")),
    ]
    for action in ("click", "double", "right", "up", "down"):
        other.point(action, 1, 2)
    assert pointer.position == (1, 2) and pointer.method_calls == [
        *(call.click(buttons.left, 1), call.click(buttons.left, 2), call.click(buttons.right, 1)),
        *(call.scroll(0, 5), call.scroll(0, -5)),
    ]
    services.AXIsProcessTrusted.return_value = False
    refusal = pytest.raises(YarbusError, match="Accessibility")
    with refusal if platform == "darwin" else contextlib.nullcontext():
        desktop.open_desktop()
    monkeypatch.setitem(sys.modules, "pynput", None)
    with pytest.raises(YarbusError, match="keys"):
        desktop.open_desktop()


def test_windows_gets_characters_and_not_keys_which_caps_lock_would_change(monkeypatch):
    sent = []

    def send(count, inputs, size):
        sent.extend(struct.iter_unpack("<I4xHHI24x", bytes(inputs)))  # a 64-bit INPUT
        return count * (size == 40)

    monkeypatch.setattr(windows_text, "ctypes", library := Mock(sizeof=ctypes.sizeof))
    library.WinDLL().SendInput = send
    windows_text.type_characters("a😀")
    assert sent == [(1, 0, unit, flags) for unit in (97, 0xD83D, 0xDE00) for flags in (4, 6)]
    library.WinDLL().SendInput = Mock(return_value=0)
    library.FormatError.return_value = "Access is denied."
    with pytest.raises(YarbusError, match="not all be sent: Access is denied"):
        windows_text.type_characters("a")


@pytest.fixture
def outputs(qapp, monkeypatch):
    posted = []
    made = outputs_module.Outputs(posted.append)
    made.posted, made.desktop, made.speech = posted, Mock(), Mock(is_saying=False)
    monkeypatch.setattr(outputs_module, "open_desktop", lambda: made.desktop)
    monkeypatch.setattr(outputs_module, "_UNCOVER_S", 0)
    monkeypatch.setattr(outputs_module, "_ALARM_MS", 0)
    monkeypatch.setattr(outputs_module, "QApplication", Mock(activeWindow=lambda: None))
    monkeypatch.setattr(sound, "play", Mock())
    monkeypatch.setattr(sound, "check_loudspeaker", sound.play)
    yield made
    made.close()


def test_every_send_is_answered_and_clicks_are_in_device_pixels(outputs, qtbot, monkeypatch):
    monkeypatch.setattr(outputs_module, "sys", SimpleNamespace(platform="linux"))
    outputs.desktop.point.side_effect = YarbusError("No pointer")
    monitor = Mock(geometry=lambda: QRect(100, 50, 9, 9), devicePixelRatio=lambda: 2)
    outputs.desktop.focus = lambda: "1"
    for effect in (Send(0, "a"), Send(1, "b"), SendKey("ctrl+c"), Point("right", 10.3, 20)):
        outputs.carry_out(effect, monitor)
    qtbot.waitUntil(lambda: len(outputs.posted) == 3)
    assert outputs.posted == [Delivered(0, "a"), Delivered(1, "b"), NoticePosted("No pointer")]
    keys = [call.write(0, "a"), call.write(1, "b"), call.press(["ctrl", "c"])]
    assert outputs.desktop.method_calls == [*keys, call.point("right", 121, 90)]
    outputs_module.QApplication.activeWindow = lambda: "ours"
    outputs.carry_out(SendKey("a"))
    assert "other program first" in outputs.posted[3].notice


def test_nothing_is_erased_in_another_window_and_no_enter_follows(outputs, qtbot):
    may_go_on, windows = threading.Event(), iter("12")
    outputs.desktop.focus = lambda: may_go_on.wait(20) and next(windows)
    for effect in (Send(0, "a"), Send(1, "b"), SendKey("enter")):
        outputs.carry_out(effect)
    may_go_on.set()
    outputs._sender.submit(int).result()
    assert outputs.posted[1] == Delivered(0, "", broke_off=True)
    assert "Another window" in outputs.posted[2].notice
    assert outputs.desktop.method_calls == [call.write(0, "a")]


def test_a_call_rings_once_at_full_volume_asks_for_help_and_stops(outputs, qtbot):
    outputs.keep_calling(True)
    outputs.keep_calling(True)
    qtbot.waitUntil(lambda: outputs.speech.say.called and sound.play.called)
    outputs.speech.say.assert_called_once_with("I need help. Please come.")
    ((*how, silence),) = (played.args for played in sound.play.call_args_list)
    assert how == [[sound.alarm()], 22_050, 1] and not silence.is_set()
    assert outputs._calling.isActive() and outputs._calling.interval() == 5000
    outputs.speech.is_saying = True
    outputs._calling.timeout.emit()
    qtbot.waitUntil(lambda: sound.play.call_count == 2)
    qtbot.wait(1)
    outputs.keep_calling(False)
    assert sound.play.call_args.args[-1].is_set() and not outputs._calling.isActive()
    assert outputs.speech.say.call_count == 1


def test_a_missing_loudspeaker_shows_at_a_check_and_is_told_of_at_an_alarm(outputs, qtbot):
    sound.play.side_effect = YarbusError("None")
    outputs.check_sound()
    qtbot.waitUntil(lambda: outputs.sound_problem == "None")
    outputs.carry_out(TryAlarm())
    qtbot.waitUntil(lambda: len(outputs.posted) == 1)
    sound.play.side_effect = None
    outputs.check_sound()
    qtbot.waitUntil(lambda: outputs.sound_problem == "")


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
