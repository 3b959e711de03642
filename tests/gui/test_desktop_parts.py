"""Keys and clicks for other programs, against a stand-in for each desktop."""

import contextlib
import ctypes
import struct
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock, Mock, call

import pytest

from yarbus import YarbusError
from yarbus.app.gui.output import desktop, windows_text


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
