"""Keys and clicks for other programs. Each call blocks, and raises if nothing can arrive."""

import itertools
import os
import subprocess
import sys
import time
from typing import Any, Protocol

from ....stimuli.errors import YarbusError
from ...locale import _
from ...typing.effects import PointerAction
from .windows_text import type_characters

_SCROLL_STEPS = 5
_MOVE_S = 0.1
_KEY_MS, _BORROWED_KEY_MS = 25, 250
"""A character with no key borrows one. A busy program that reads it too late gets nothing."""
_PATIENCE_S = 5
"""Beyond twice the time that its keys should take, after which xdotool counts as hung."""


class Desktop(Protocol):
    """The keyboard and pointer that other programs see."""

    def focus(self) -> str:
        """Tells apart the windows that may have the keyboard; empty if it cannot."""
        ...

    def write(self, erase: int, text: str) -> None: ...

    def press(self, keys: list[str]) -> None:
        """Modifiers, then one key. None is held afterwards."""

    def point(self, action: PointerAction, x: int, y: int) -> None: ...


def open_desktop() -> Desktop:
    if sys.platform in ("win32", "darwin"):
        return _Pynput()
    if os.environ.get("WAYLAND_DISPLAY"):
        # Through XWayland only some programs would get it, and we could not tell which.
        raise YarbusError(_("Nothing was sent: Wayland does not allow it. Log in with X11."))
    return _Xdotool()


class _Xdotool:
    """By XTEST, which is as real keys. Programs such as xterm ignore keys that are merely sent."""

    def focus(self) -> str:
        return self._run("getwindowfocus", "-f").decode()

    def write(self, erase: int, text: str) -> None:
        if erase:
            self._run("key", "--repeat", erase, "BackSpace", takes_ms=erase * _KEY_MS)
        # Text goes on its input, where no list of processes shows it.
        for (is_ascii, is_keyed), run in itertools.groupby(text, _kind):
            part, delay_ms = "".join(run), _KEY_MS if is_ascii else _BORROWED_KEY_MS
            options = f"--clearmodifiers --delay {delay_ms}"  # Caps Lock, above all
            words = ("type", *options.split(), "--file", "-")
            if is_keyed:
                keys = ("Return" if is_ascii else f"shift+U{ord(c):04X}" for c in part)
                words, script = ("-",), "".join(f"key {options} {key}\n" for key in keys)
            else:
                script = part
            self._run(*words, text=script, takes_ms=len(part) * delay_ms)

    def press(self, keys: list[str]) -> None:
        names = {"enter": "Return", "esc": "Escape", "backspace": "BackSpace", "space": "space"}
        *held, key = keys
        self._run("key", "+".join([*held, names.get(key, key.title() if key[1:] else key)]))

    def point(self, action: PointerAction, x: int, y: int) -> None:
        button, times = {"click": (1, 1), "double": (1, 2), "right": (3, 1)}.get(
            action, (4 if action == "up" else 5, _SCROLL_STEPS)
        )
        self._run("mousemove", "--", x, y, "click", "--repeat", times, "--delay", 60, button)

    def _run(self, *words: object, text: str = "", takes_ms: int = 0) -> bytes:
        command, limit_s = ["xdotool", *map(str, words)], _PATIENCE_S + 2 * takes_ms / 1000
        try:
            return subprocess.run(
                command, input=text.encode(), capture_output=True, check=True, timeout=limit_s
            ).stdout
        except subprocess.TimeoutExpired:
            raise YarbusError(_("It could not all be sent: xdotool does not answer.")) from None
        except FileNotFoundError:
            raise YarbusError(_("Nothing was sent: install xdotool.")) from None
        except subprocess.CalledProcessError as error:
            cause = error.stderr.decode(errors="replace").strip()[:100]
            raise YarbusError(_("It could not all be sent: {cause}").format(cause=cause)) from None


def _kind(character: str) -> tuple[bool, bool]:
    """Whether it is ASCII, and whether `xdotool type` would drop it or lose its case."""
    is_ascii = character.isascii()
    return is_ascii, character == "\n" or (character.isupper() and not is_ascii)


class _Pynput:
    def __init__(self) -> None:
        try:
            from pynput import keyboard, mouse  # pyright: ignore[reportMissingModuleSource]
        except ImportError:
            raise YarbusError(_("Nothing was sent: install Yarbus with [keys].")) from None
        if sys.platform == "darwin":
            import HIServices  # pyright: ignore[reportMissingImports]

            if not HIServices.AXIsProcessTrusted():  # without this, events vanish in silence
                raise YarbusError(
                    _("Nothing was sent: allow Yarbus under Privacy & Security, Accessibility.")
                )
        self._keyboard: Any = keyboard
        self._mouse: Any = mouse

    def focus(self) -> str:
        return ""

    def write(self, erase: int, text: str) -> None:
        keys = self._keyboard.Controller()
        for _count in range(erase):
            keys.tap(self._keyboard.Key.backspace)
        for is_key, run in itertools.groupby(text, lambda character: character in "\n\t"):
            is_by_character = sys.platform == "win32" and not is_key
            (type_characters if is_by_character else keys.type)("".join(run))

    def press(self, keys: list[str]) -> None:
        if sys.platform == "darwin":
            keys = ["cmd" if key in ("ctrl", "alt") else key for key in keys]
        *held, key = (self._keyboard.Key[name] if name[1:] else name for name in keys)
        controller = self._keyboard.Controller()
        with controller.pressed(*held):
            controller.tap(key)

    def point(self, action: PointerAction, x: int, y: int) -> None:
        pointer, buttons = self._mouse.Controller(), self._mouse.Button
        pointer.position = (x, y)
        time.sleep(_MOVE_S)  # on macOS a click goes to where the system last saw the pointer
        if action in ("up", "down"):
            pointer.scroll(0, _SCROLL_STEPS if action == "up" else -_SCROLL_STEPS)
        else:
            pointer.click(
                buttons.right if action == "right" else buttons.left, 1 + (action == "double")
            )
