"""The alarm's sound, and how a session's effects reach the outputs, against stand-ins."""

import threading
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock, call

import miniaudio
import numpy as np
import pytest
from PySide6.QtCore import QRect

from yarbus import YarbusError
from yarbus.app.formats.recording.records import Delivered, NoticePosted
from yarbus.app.gui.output import outputs as outputs_module
from yarbus.app.gui.output import sound
from yarbus.app.typing.effects import Point, Send, SendKey, TryAlarm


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
