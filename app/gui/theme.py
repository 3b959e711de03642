"""Colours and the look of ordinary widgets."""

from dataclasses import dataclass

from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication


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


THEMES = {
    "light": Theme(
        "#eef1f5", "#ffffff", "#ffffff", "#c5cdd8", "#17202b", "#566373",
        "#1a62c9", "#ffffff", "#c9731a", "#1d7f45", "#96600a", "#c22f2f",
    ),
    "dark": Theme(
        "#12161d", "#1b212b", "#283140", "#3d495c", "#eef2f7", "#9eabbc",
        "#62a8ff", "#0b1420", "#f2ae5e", "#5fcf8b", "#f0c04f", "#ff7d76",
    ),
    "contrast": Theme(
        "#000000", "#000000", "#000000", "#ffffff", "#ffffff", "#ffffff",
        "#ffe600", "#000000", "#00e5ff", "#3dff7a", "#ffe600", "#ff6b6b",
    ),
}  # fmt: skip

_current = THEMES["light"]


def current_theme() -> Theme:
    return _current


def apply_theme(name: str) -> None:
    """Restyle every window. A button with the property `primary` stands out."""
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
    app.setStyleSheet(f"""
        QPushButton {{ background: {theme.key}; color: {theme.text}; padding: 7px 16px;
                       border: 1px solid {theme.edge}; border-radius: 6px; }}
        QPushButton:hover, QPushButton:focus {{ border-color: {theme.accent}; }}
        QPushButton[primary="true"] {{ background: {theme.accent}; color: {theme.on_accent}; }}
        QPushButton:disabled {{ background: {theme.background}; color: {theme.muted}; }}
    """)
