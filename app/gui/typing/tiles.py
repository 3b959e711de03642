"""The typing screen as tiles."""

from collections.abc import Iterator, Sequence

from ....models.language.script import script_for
from ....stimuli.gaze import Sample
from ....stimuli.screen import Box
from ....stimuli.view import TypingView
from ...formats.settings import Settings
from ...locale import _
from ..canvas import Tile, dot, target_tiles
from ..passage import Passage, Run
from ..theme import Theme
from .key_tiles import bar_has_hint, key_tiles
from .looks import card, control_tile, inset

_LONG_TEXT = 200
"""From this many characters on, smaller type gives the text more lines."""
_IN_VIEW = 800
"""Characters on either side of the cursor. It starts in strides, so that lines seldom move."""


def view_tiles(view: TypingView, settings: Settings, theme: Theme, problem: str) -> list[Tile]:
    regions = view.regions
    if view.target:
        dots = target_tiles(view.target, regions.px_per_deg, theme.accent, theme.on_accent)
        return [_hint(view, theme), *dots] if view.calling else dots
    unit = regions.viewport.height / 100 * settings.text_size
    tiles = [*_text(view, settings, theme, unit, problem), *_middle(view, theme, unit)]
    if view.keyboard:
        tiles += key_tiles(view, theme, settings.text_size)
        if regions.chart:
            tiles.append(card(regions.chart.grown(4), theme))
    tiles += (
        control_tile(control, view, theme, settings.text_size)
        for control in view.controls
        if control.style != "area"
    )
    if view.zoom and view.dwelling and view.dwelling.style == "area":
        size_px = regions.px_per_deg * (2 - 1.7 * view.progress)
        tiles += (dot(*view.dwell_point, size_px + 3 * at, edge=theme.bad) for at in range(2))
    if view.spot:
        tiles += [dot(*view.spot, 22, theme.panel), dot(*view.spot, 14, theme.bad)]
    return [*tiles, _hint(view, theme)]


def hint_box(view: TypingView) -> Box:
    """Its usual place, or the foot of the window if controls cover that."""
    hint, viewport = view.regions.hint, view.regions.viewport
    if view.is_centred:
        hint = view.regions.centred(hint)
    covered = any(
        control.box.contains(*hint[:2]) and control.style != "area" for control in view.controls
    )
    return viewport.part(0, 0.925, 1, 1) if covered else hint


def trail_tiles(trail: Sequence[Sample], viewport: Box, theme: Theme) -> list[Tile]:
    unit = viewport.height / 100
    marks = [dot(sample.x, sample.y, 0.6 * unit, theme.second) for sample in trail]
    return marks + [dot(sample.x, sample.y, 3.4 * unit, edge=theme.second) for sample in trail[-1:]]


def _hint(view: TypingView, theme: Theme) -> Tile:
    box = hint_box(view)
    size_px = 0.6 * box.height
    if view.calling:
        if view.space_bar and bar_has_hint(view):  # or it would cut the bar's words in half
            box = Box.from_edges(box.left, min(box.top, view.space_bar.top), box.right, box.bottom)
        text = (_("Calling for attention: please come") + f"   {view.notice}").strip()
        return Tile(box, theme.bad, "", text, theme.on_accent, size_px, bold=True)
    if bar_has_hint(view):
        return Tile(box)
    if view.notice:
        return Tile(box, text=view.hint, ink=theme.text, size_px=size_px, bold=True)
    return Tile(box, text=view.hint, ink=theme.muted, size_px=0.85 * size_px)


def _text(
    view: TypingView, settings: Settings, theme: Theme, unit: float, problem: str
) -> Iterator[Tile]:
    """What is said or heard, or a warning, takes its room from the text, so that no key moves."""
    if not view.shows_text:
        return
    box = view.text_box or view.regions.text
    if note := _note(view, theme, unit, problem):
        if view.text_box:
            box, beside = box.part(0, 0, 1, 0.85), box.part(0, 0.85, 1, 1)
        else:
            box, beside = box.part(0, 0, 0.7, 1), box.part(0.7, 0, 1, 1)
        yield note._replace(box=inset(beside))
    passage = _passage(view, theme)._replace(
        right_to_left=script_for(settings.language).right_to_left
    )
    is_long = len(view.text) > _LONG_TEXT and not (view.text_box or view.prompt)
    tab_px = 0.024 * view.regions.viewport.height if view.text_label else 0.0
    below_tab = Box.from_edges(box.left, box.top + tab_px / 2, box.right, box.bottom)
    yield card(below_tab, theme)._replace(size_px=(2.7 if is_long else 3.7) * unit, passage=passage)
    if label := view.text_label[:60]:
        width = min(0.42 * tab_px * len(label) + 1.5 * tab_px, 0.9 * box.width)
        tab = Box(box.right - tab_px - width / 2, box.top + tab_px / 2, width, tab_px)
        yield Tile(tab, theme.muted, "", label, theme.on_accent, 0.64 * tab_px, bold=True)


def _note(view: TypingView, theme: Theme, unit: float, problem: str) -> Tile | None:
    box = view.regions.text
    if view.said:
        said = f"“{view.said[-120:]}”"
        return Tile(box, theme.good, "", said, theme.on_accent, 5 * unit, bold=True)
    if problem:
        return Tile(box, theme.wash(theme.bad), theme.bad, problem[:400], theme.bad, 2.5 * unit)
    if view.heard:
        edge = theme.outline(theme.edge)
        return Tile(box, theme.control, edge, view.heard[:400], theme.text, 2.8 * unit)
    return None


def _passage(view: TypingView, theme: Theme) -> Passage:
    tail = [Run(f" {word}", theme.accent, italic=not settled) for word, settled in view.tail]
    if view.prompt:
        asked = (Run(_("Practise:") + "  ", theme.muted), Run(view.prompt + "\n", theme.text))
        return Passage((*asked, *tail), (), theme.panel)
    if view.heading:
        runs = (Run(view.heading + "\n", theme.accent), Run(view.text, theme.text))
        return Passage(runs, (), theme.panel, shrinks=True)
    text, (start, stop) = view.text, view.selection
    first = max(0, start // _IN_VIEW - 1) * _IN_VIEW
    said = min(max(view.spoken, first), start)
    before = [Run(text[first:said], theme.muted), Run(text[said:start], theme.text)]
    before.append(Run(text[start:stop], theme.on_accent, theme.accent))
    if view.presented:
        before.insert(0, Run(view.presented + "\n", theme.second))
    if view.spelling:
        before += [
            Run(" " * bool(stop), theme.text),
            Run(view.spelling, theme.accent, underline=True),
        ]
    after = (Run(text[stop : stop + _IN_VIEW], theme.text),)
    return Passage((*before, *tail), after, theme.accent, shrinks=bool(view.presented))


def _middle(view: TypingView, theme: Theme, unit: float) -> Iterator[Tile]:
    regions = view.regions
    page, ink = regions.page, theme.text
    if view.title:
        box = (regions.centred(page) if view.is_centred else page).part(0.05, 0.3, 0.95, 0.56)
        yield Tile(box, text=view.title, ink=ink, size_px=5.5 * unit, bold=True)
    if view.large_text and view.shows_text:
        box = page.part(0, 0.31, 1, 0.69)
        yield card(box, theme)._replace(text=_ends(view.large_text), size_px=7 * unit, bold=True)
    elif view.large_text:
        box = Box.from_edges(page.left, regions.text.top, page.right, page.bottom)
        yield card(box, theme)._replace(text=_ends(view.large_text), size_px=16 * unit, bold=True)


def _ends(text: str) -> str:
    return text if len(text) <= 600 else f"{text[:300]} … {text[-300:]}"
