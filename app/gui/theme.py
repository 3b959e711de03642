"""Colours and the look of ordinary widgets."""

import functools
from collections.abc import Iterable
from dataclasses import dataclass
from weakref import WeakSet

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QPushButton
from shiboken6 import isValid


@dataclass(frozen=True)
class Theme:
    """The colours of the interface, by what each is used for."""

    background: str
    panel: str
    key: str
    edge: str
    text: str
    muted: str
    accent: str
    on_accent: str
    second: str
    good: str
    warning: str
    bad: str
    control: str
    shadow: str
    """Under a key. A theme that has none outlines every shape instead."""

    def wash(self, colour: str, strength: float = 1.0) -> str:
        """A surface with a little of `colour` in it, on which that colour can still be read."""
        return _washed(self.panel, colour, 0.14 * strength)

    def tinted(self, colour: str) -> str:
        """A surface with as much of any `colour` in it as leaves text readable."""
        return _mixed(self.panel, bytes.fromhex(colour[1:]), 0.3)

    def outline(self, colour: str) -> str:
        return "" if self.shadow else colour


@functools.cache
def _washed(base: str, colour: str, share: float) -> str:
    """With `colour` at its brightest, since a dark one would turn muddy."""
    ink = bytes.fromhex(colour[1:])
    return _mixed(base, [255 * part / max(ink) for part in ink], share)


def _mixed(base: str, parts: Iterable[float], share: float) -> str:
    pairs = zip(bytes.fromhex(base[1:]), parts, strict=True)
    return "#" + bytes(round(a + share * (b - a)) for a, b in pairs).hex()


THEMES = {
    "light": Theme(
        "#f0f2f6", "#ffffff", "#ffffff", "#c5cdd8", "#17202b", "#525f70",
        "#1859bd", "#ffffff", "#a34e00", "#17703c", "#8a5807", "#b92626", "#dde2ea", "#c3cad6",
    ),
    "dark": Theme(
        "#0f1319", "#1b212b", "#343f51", "#3d495c", "#eef2f7", "#a3b0c1",
        "#72b1ff", "#0b1420", "#f2ae5e", "#5fcf8b", "#f0c04f", "#ff8a84", "#222a36", "#05070a",
    ),
    "contrast": Theme(
        "#000000", "#000000", "#000000", "#ffffff", "#ffffff", "#ffffff",
        "#ffe600", "#000000", "#00e5ff", "#3dff7a", "#ffe600", "#ff6b6b", "#000000", "",
    ),
}  # fmt: skip

_current = THEMES["light"]
_buttons = WeakSet[QPushButton]()


def current_theme() -> Theme:
    return _current


def apply_theme(name: str) -> None:
    """Restyle every window."""
    global _current
    theme = _current = THEMES[name]
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.key), QColor(theme.background))
    for colour, roles in {
        theme.text: (role.WindowText, role.Text, role.ButtonText, role.ToolTipText),
        theme.panel: (role.Base, role.ToolTipBase),
        theme.background: (role.AlternateBase,),
        theme.muted: (role.PlaceholderText,),
        theme.accent: (role.Highlight, role.Link, role.Accent),
        theme.on_accent: (role.HighlightedText,),
    }.items():
        for each in roles:
            palette.setColor(each, QColor(colour))
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    app.setPalette(palette)
    # One by one: a style sheet for the whole application holds the GIL so long that Call waits.
    for button in [*filter(isValid, _buttons)]:
        style_button(button)


def style_button(button: QPushButton) -> None:
    """Colours `button` now and at each change of theme. Its property `primary` highlights it."""
    theme = _current
    _buttons.add(button)
    button.setStyleSheet(f"""
        QPushButton {{ background: {theme.key}; color: {theme.text}; padding: 7px 16px;
                       border: 1px solid {theme.edge}; border-radius: 6px; }}
        QPushButton[quiet="true"] {{ background: transparent; color: {theme.muted};
                                     border-color: {theme.outline(theme.edge) or "transparent"}; }}
        QPushButton:hover, QPushButton:focus, QPushButton[quiet="true"]:hover {{
            border-color: {theme.accent}; }}
        QPushButton[primary="true"] {{ background: {theme.accent}; color: {theme.on_accent}; }}
        QPushButton:disabled {{ background: {theme.background}; color: {theme.muted}; }}
    """)
