"""A typing scene as tiles."""

from collections.abc import Iterator, Sequence

from ....models.language.script import script_for
from ....stimuli.gaze import Sample
from ....stimuli.regions import BEST_SLOT
from ....stimuli.screen import Box
from ....stimuli.view import Control, TypingView
from ...formats.settings import Settings
from ...locale import _
from ..canvas import Tile, dot, target_tiles
from ..passage import Passage, Run
from ..theme import Theme

_IN_VIEW = 400
"""Characters on either side of the cursor. It starts in strides, so that lines seldom move."""


def scene_tiles(scene: TypingView, settings: Settings, theme: Theme, problem: str) -> list[Tile]:
    regions = scene.regions
    if scene.target:
        dots = target_tiles(scene.target, regions.px_per_deg, theme.accent, theme.on_accent)
        return [_hint(scene, theme), *dots] if scene.calling else dots
    unit = regions.viewport.height / 100 * settings.text_size
    tiles = [*_text(scene, settings, theme, unit, problem), *_middle(scene, theme, unit)]
    if scene.keyboard:
        tiles += _keys(scene, theme, settings.text_size)
    tiles += (_control(its, scene, theme, unit) for its in scene.controls if its.style != "area")
    if scene.zoom and scene.dwelling and scene.dwelling.style == "area":
        size_px = regions.px_per_deg * (2 - 1.7 * scene.progress)
        tiles += (dot(*scene.rest_point, size_px + 3 * at, edge=theme.bad) for at in range(2))
    if scene.spot:
        tiles += [dot(*scene.spot, 22, theme.panel), dot(*scene.spot, 14, theme.bad)]
    return [*tiles, _hint(scene, theme)]


def hint_box(scene: TypingView) -> Box:
    """Its usual place, or the foot of the window if controls cover that."""
    hint, view = scene.regions.hint, scene.regions.viewport
    covered = any(its.box.contains(*hint[:2]) and its.style != "area" for its in scene.controls)
    return view.part(0, 0.925, 1, 1) if covered else hint


def trail_tiles(trail: Sequence[Sample], viewport: Box, theme: Theme) -> list[Tile]:
    unit = viewport.height / 100
    marks = [dot(sample.x, sample.y, 0.6 * unit, theme.second) for sample in trail]
    return marks + [dot(sample.x, sample.y, 3.4 * unit, edge=theme.second) for sample in trail[-1:]]


def _hint(scene: TypingView, theme: Theme) -> Tile:
    box = hint_box(scene)
    size_px = 0.6 * box.height
    if scene.calling:
        text = f"{_('Calling for attention: please come')}   {scene.notice}".strip()
        return Tile(box, theme.bad, "", text, theme.on_accent, size_px, bold=True)
    return Tile(box, text=scene.hint, ink=theme.muted, size_px=size_px)


def _text(
    scene: TypingView, settings: Settings, theme: Theme, unit: float, problem: str
) -> Iterator[Tile]:
    """A warning, or a label, takes its room from the text, so that no key moves."""
    if not scene.shows_text:
        return
    box = scene.regions.text
    if scene.said:
        box, beside = box.part(0, 0, 0.7, 1), _inset(box.part(0.7, 0, 1, 1))
        said = f"“{scene.said[-120:]}”"
        yield Tile(beside, theme.good, "", said, theme.on_accent, 7 * unit, bold=True)
    elif note := problem or scene.text_label:
        box, beside = box.part(0, 0, 0.7, 1), box.part(0.7, 0, 1, 1)
        ink = theme.bad if problem else theme.muted
        yield Tile(_inset(beside), theme.panel, ink, note[:400], ink, 2.5 * unit)
    passage = _passage(scene, theme)._replace(
        right_to_left=script_for(settings.language).right_to_left
    )
    yield Tile(_inset(box), theme.panel, theme.edge, size_px=3.8 * unit, passage=passage)


def _passage(scene: TypingView, theme: Theme) -> Passage:
    tail = [Run(f" {word}", theme.accent, italic=not settled) for word, settled in scene.tail]
    if scene.prompt:
        asked = (Run(_("Practise:") + "  ", theme.muted), Run(scene.prompt + "\n", theme.text))
        return Passage((*asked, *tail), (), theme.panel)
    text, (start, stop) = scene.text, scene.selection
    first = max(0, start // _IN_VIEW - 1) * _IN_VIEW
    said = min(max(scene.spoken, first), start)
    before = [Run(text[first:said], theme.muted), Run(text[said:start], theme.text)]
    before.append(Run(text[start:stop], theme.on_accent, theme.accent))
    if scene.spelling:
        before += [
            Run(" " * bool(stop), theme.text),
            Run(scene.spelling, theme.accent, underline=True),
        ]
    return Passage((*before, *tail), (Run(text[stop : stop + _IN_VIEW], theme.text),), theme.accent)


def _middle(scene: TypingView, theme: Theme, unit: float) -> Iterator[Tile]:
    regions = scene.regions
    page, ink = regions.page, theme.text
    if scene.title:
        box = page.part(0.05, 0.3, 0.95, 0.56)
        yield Tile(box, text=scene.title, ink=ink, size_px=5.5 * unit, bold=True)
    if scene.large_text and scene.shows_text:
        box = page.part(0.02, 0.31, 0.98, 0.69)
        yield Tile(box, text=_ends(scene.large_text), ink=ink, size_px=7 * unit)
    elif scene.large_text:
        box = _inset(Box.from_edges(page.left, regions.text.top, page.right, page.bottom))
        yield Tile(box, theme.panel, theme.edge, _ends(scene.large_text), ink, 16 * unit, bold=True)


def _ends(text: str) -> str:
    return text if len(text) <= 600 else f"{text[:300]} … {text[-300:]}"


def _keys(scene: TypingView, theme: Theme, text_size: float) -> Iterator[Tile]:
    assert scene.keyboard
    box = scene.regions.row_slot(BEST_SLOT)
    if not any(control.box == box for control in scene.controls):
        yield Tile(
            _inset(box), "", theme.edge, _("your word appears here"), theme.muted, box.height / 6
        )
    if bar := scene.space_bar:
        yield Tile(_inset(bar), theme.key, theme.edge, _("space"), theme.muted, bar.height / 4)
    looked_at = scene.keyboard.keys.get(scene.looked_at)
    for key, label in scene.key_labels:
        size_px = min(0.36 * key.height, 0.36 * key.width) * text_size
        edge, ink = (theme.accent,) * 2 if key == looked_at else (theme.edge, theme.text)
        yield Tile(_inset(key), theme.key, edge, label, ink, size_px)
        if key == looked_at:
            words = ((scene.guess, 0.7, theme.accent), (scene.completion, 0.04, theme.second))
            for word, top, ink in words:
                place = key.part(0.01, top, 0.99, top + 0.26)
                yield Tile(place, text=word, ink=ink, size_px=0.17 * key.height, bold=True)


def _control(control: Control, scene: TypingView, theme: Theme, unit: float) -> Tile:
    fill, edge, ink, size = {
        "plain": (theme.panel, theme.edge, theme.text, 2.4),
        "best": (theme.accent, theme.accent, theme.on_accent, 4.4),
        "word": (theme.panel, theme.accent, theme.text, 3.6),
        "likely": (theme.panel, theme.second, theme.second, 3.6),
        "completion": (theme.panel, theme.second, theme.text, 3.6),
        "letter": (theme.key, theme.edge, theme.text, 5.5),
        "urgent": (theme.panel, theme.bad, theme.bad, 3.0),
        "on": (theme.panel, theme.good, theme.good, 3.0),
        "text": (theme.panel, theme.edge, theme.text, 3.8),
    }[control.style]
    box, view = control.box, scene.regions.viewport
    if box.height > 0.15 * view.height and box.width > 0.14 * view.width:
        size = max(size, 3.6)
    dwelt_on = scene.dwelling is not None and scene.dwelling.box == box
    caption, ring = control.caption, theme.on_accent if control.style == "best" else theme.accent
    if scene.held and scene.held.box == box:
        fill, caption = theme.background, _("look away, then back")
        ink = theme.accent if control.style == "best" else ink
    elif dwelt_on and not scene.progress:  # a blink or a switch would choose it
        edge, fill = theme.accent, fill if control.style == "best" else theme.edge
    return Tile(
        _inset(box),
        fill,
        edge,
        control.label,
        ink,
        unit * size,
        caption,
        scene.progress if dwelt_on else 0.0,
        ring,
        bold=control.style in ("best", "likely", "urgent"),
        icon=control.icon,
    )


def _inset(box: Box) -> Box:
    return box.grown(-min(5, 0.035 * box.height))
