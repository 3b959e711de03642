"""Types on Windows by character. pynput types by key, which Caps Lock and dead keys change."""

import ctypes
from ctypes import c_int32, c_size_t, c_uint16, c_uint32

from ....stimuli.errors import YarbusError
from ...locale import _

_KEYBOARD, _KEY_UP, _UNICODE = 1, 2, 4


class _Key(ctypes.Structure):
    """KEYBDINPUT, padded to the size of the union that holds it."""

    _fields_ = (
        *(("key", c_uint16), ("unit", c_uint16), ("flags", c_uint32), ("time", c_uint32)),
        *(("extra", c_size_t), ("padding", c_int32 * 2)),
    )


class _Input(ctypes.Structure):
    _fields_ = (("kind", c_uint32), ("key", _Key))


def type_characters(text: str) -> None:
    """Raises `YarbusError` if Windows refuses any."""
    user32 = ctypes.WinDLL("user32", use_last_error=True)  # pyright: ignore
    for unit in memoryview(text.encode("utf-16-le")).cast("H"):
        down, up = (_Input(_KEYBOARD, _Key(0, unit, _UNICODE | flag)) for flag in (0, _KEY_UP))
        if user32.SendInput(2, (_Input * 2)(down, up), ctypes.sizeof(_Input)) != 2:
            cause = ctypes.FormatError(ctypes.get_last_error())  # pyright: ignore
            raise YarbusError(_("It could not all be sent: {cause}").format(cause=cause))
