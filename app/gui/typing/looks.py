"""How keys and controls look, in each style and state.

Keys are raised, and controls are flat. Blue is the word as traced, orange a longer word, green
what is on, and red what is urgent.
"""

from typing import NamedTuple

from ....stimuli.screen import Box
from ....stimuli.view import Control, ControlStyle, Scan, TypingView, Verb
from ...locale import _
from ..canvas import Tile
from ..theme import Theme


class _Look(NamedTuple):
    fill: str
    edge: str
    ink: str
    size: float
    """In hundredths of the window's height."""
    bold: bool = False


def inset(box: Box) -> Box:
    """What is painted of a box. Gaze counts in the gaps between them too."""
    return box.grown(-min(5, 0.04 * box.height))


def card(box: Box, theme: Theme) -> Tile:
    """A surface for what is only to be read."""
    return Tile(inset(box), theme.panel, theme.outline(theme.edge), ink=theme.text)


def key_tile(box: Box, label: str, theme: Theme, text_size: float) -> Tile:
    size_px = 0.36 * min(box.height, box.width) * text_size
    edge = theme.outline(theme.edge)
    return Tile(inset(box), theme.key, edge, label, theme.text, size_px, shadow=theme.shadow)


def control_tile(control: Control, view: TypingView, theme: Theme, text_size: float) -> Tile:
    box, viewport = control.box, view.regions.viewport
    fill, edge, ink, size, bold = _look(control.style, theme)
    if box.height > 0.15 * viewport.height and box.width > 0.14 * viewport.width:
        size = max(size, 3.3)
    size_px = size * viewport.height / 100 * text_size
    tile = Tile(inset(box), fill, edge, control.label, ink, size_px, bold=bold)
    if control.action.verb == Verb.CHARACTER:
        tile = key_tile(box, control.label, theme, text_size)
    elif control.action.verb == Verb.CALL:
        tile = tile._replace(edge=theme.bad)
    tile = tile._replace(caption=control.caption, icon=control.icon, picture=control.picture)
    if control.colour and control.style != "urgent":
        # While scanning, an edge marks the group that was chosen.
        edge = edge if view.scan else theme.outline(edge) or control.colour
        tile = tile._replace(fill=theme.tinted(control.colour), edge=edge)
    is_solid = control.style == "best"
    if view.scan:
        return _scanned(tile, control, view.scan, theme)
    if view.held and view.held.box == box:
        ink = theme.accent if is_solid else ink
        caption = _("look away, then back")
        return tile._replace(fill=theme.background, edge=theme.edge, ink=ink, caption=caption)
    if not (view.dwelling and view.dwelling.box == box):
        return tile
    if not (view.progress or is_solid):  # a blink or a switch would choose it
        tile = tile._replace(fill=theme.wash(theme.accent, 2))
    ring = theme.on_accent if is_solid else theme.accent
    return tile._replace(edge=theme.accent, progress=view.progress, progress_ink=ring)


def _scanned(tile: Tile, control: Control, scan: Scan, theme: Theme) -> Tile:
    """Only what is lit is solid, so that nothing else can be taken for the light."""
    if control in scan.lit:
        fill = theme.bad if control.action.verb == Verb.CALL else theme.accent
        return tile._replace(fill=fill, edge=fill, ink=theme.on_accent)
    if control.style == "best":
        tile = tile._replace(fill=theme.control, ink=theme.accent)
    in_group = scan.is_inside and any(control in g and scan.lit[0] in g for g in scan.groups)
    return tile._replace(edge=theme.accent, fill=theme.wash(theme.accent, 2)) if in_group else tile


def _look(style: ControlStyle, theme: Theme) -> _Look:
    def washed(colour: str, ink: str, size: float, bold: bool = False) -> _Look:
        return _Look(theme.wash(colour), theme.outline(colour), ink, size, bold)

    edge = theme.outline(theme.edge)
    return {
        "plain": _Look(theme.control, edge, theme.text, 2.2),
        "letter": _Look(theme.control, edge, theme.text, 5.5, True),
        "text": _Look(theme.panel, edge, theme.text, 3.4),
        "best": _Look(theme.accent, theme.accent, theme.on_accent, 4.2, True),
        "word": washed(theme.accent, theme.text, 3.6),
        "completion": washed(theme.second, theme.text, 3.6),
        "likely": washed(theme.second, theme.second, 3.6, True)._replace(edge=theme.second),
        "urgent": washed(theme.bad, theme.bad, 3.0, True),
        "on": washed(theme.good, theme.good, 2.8, True),
    }[style]
