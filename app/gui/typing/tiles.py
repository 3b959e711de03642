"""The typing screen as tiles."""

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


def view_tiles(view: TypingView, settings: Settings, theme: Theme, problem: str) -> list[Tile]:
    regions = view.regions
    if view.target:
        dots = target_tiles(view.target, regions.px_per_deg, theme.accent, theme.on_accent)
        return [_hint(view, theme), *dots] if view.calling else dots
    unit = regions.viewport.height / 100 * settings.text_size
    tiles = [*_text(view, settings, theme, unit, problem), *_middle(view, theme, unit)]
    if view.keyboard:
        tiles += _keys(view, theme, settings.text_size)
    tiles += (
        _control(control, view, theme, unit) for control in view.controls if control.style != "area"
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
        text = (_("Calling for attention: please come") + f"   {view.notice}").strip()
        return Tile(box, theme.bad, "", text, theme.on_accent, size_px, bold=True)
    return Tile(box, text=view.hint, ink=theme.muted, size_px=size_px)


def _text(
    view: TypingView, settings: Settings, theme: Theme, unit: float, problem: str
) -> Iterator[Tile]:
    """A warning, or a label, takes its room from the text, so that no key moves."""
    if not view.shows_text:
        return
    box = view.regions.text
    if view.said:
        box, beside = box.part(0, 0, 0.7, 1), _inset(box.part(0.7, 0, 1, 1))
        said = f"“{view.said[-120:]}”"
        yield Tile(beside, theme.good, "", said, theme.on_accent, 7 * unit, bold=True)
    elif note := problem or view.text_label:
        box, beside = box.part(0, 0, 0.7, 1), box.part(0.7, 0, 1, 1)
        ink = theme.bad if problem else theme.muted
        yield Tile(_inset(beside), theme.panel, ink, note[:400], ink, 2.5 * unit)
    passage = _passage(view, theme)._replace(
        right_to_left=script_for(settings.language).right_to_left
    )
    yield Tile(_inset(box), theme.panel, theme.edge, size_px=3.8 * unit, passage=passage)


def _passage(view: TypingView, theme: Theme) -> Passage:
    tail = [Run(f" {word}", theme.accent, italic=not settled) for word, settled in view.tail]
    if view.prompt:
        asked = (Run(_("Practise:") + "  ", theme.muted), Run(view.prompt + "\n", theme.text))
        return Passage((*asked, *tail), (), theme.panel)
    text, (start, stop) = view.text, view.selection
    first = max(0, start // _IN_VIEW - 1) * _IN_VIEW
    said = min(max(view.spoken, first), start)
    before = [Run(text[first:said], theme.muted), Run(text[said:start], theme.text)]
    before.append(Run(text[start:stop], theme.on_accent, theme.accent))
    if view.spelling:
        before += [
            Run(" " * bool(stop), theme.text),
            Run(view.spelling, theme.accent, underline=True),
        ]
    return Passage((*before, *tail), (Run(text[stop : stop + _IN_VIEW], theme.text),), theme.accent)


def _middle(view: TypingView, theme: Theme, unit: float) -> Iterator[Tile]:
    regions = view.regions
    page, ink = regions.page, theme.text
    if view.title:
        box = page.part(0.05, 0.3, 0.95, 0.56)
        yield Tile(box, text=view.title, ink=ink, size_px=5.5 * unit, bold=True)
    if view.large_text and view.shows_text:
        box = page.part(0.02, 0.31, 0.98, 0.69)
        yield Tile(box, text=_ends(view.large_text), ink=ink, size_px=7 * unit)
    elif view.large_text:
        box = _inset(Box.from_edges(page.left, regions.text.top, page.right, page.bottom))
        yield Tile(box, theme.panel, theme.edge, _ends(view.large_text), ink, 16 * unit, bold=True)


def _ends(text: str) -> str:
    return text if len(text) <= 600 else f"{text[:300]} … {text[-300:]}"


def _keys(view: TypingView, theme: Theme, text_size: float) -> Iterator[Tile]:
    assert view.keyboard
    box = view.regions.row_slot(BEST_SLOT)
    if not any(control.box == box for control in view.controls):
        yield Tile(
            _inset(box), "", theme.edge, _("your word appears here"), theme.muted, box.height / 6
        )
    if (keep := view.keep_bar) and (take := view.space_bar):
        words = (
            view.guess or _("glance here to keep the word as traced"),
            _("glance here to take the suggestion"),
        )
        for box, text in zip((keep, take), words, strict=True):
            yield Tile(_inset(box), theme.key, theme.edge, text, theme.muted, box.height / 4)
    elif bar := view.space_bar:
        yield Tile(_inset(bar), theme.key, theme.edge, _("space"), theme.muted, bar.height / 4)
    fixated = view.keyboard.keys.get(view.looked_at)
    for key, label in view.key_labels:
        size_px = min(0.36 * key.height, 0.36 * key.width) * text_size
        edge, ink = (theme.accent,) * 2 if key == fixated else (theme.edge, theme.text)
        yield Tile(_inset(key), theme.key, edge, label, ink, size_px)
        if key == fixated:
            guess = "" if view.keep_bar else view.guess
            words = ((guess, 0.7, theme.accent), (view.completion, 0.04, theme.second))
            for word, top, ink in words:
                place = key.part(0.01, top, 0.99, top + 0.26)
                yield Tile(place, text=word, ink=ink, size_px=0.17 * key.height, bold=True)


def _control(control: Control, view: TypingView, theme: Theme, unit: float) -> Tile:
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
    box, viewport = control.box, view.regions.viewport
    if box.height > 0.15 * viewport.height and box.width > 0.14 * viewport.width:
        size = max(size, 3.6)
    dwelt_on = view.dwelling is not None and view.dwelling.box == box
    caption, ring = control.caption, theme.on_accent if control.style == "best" else theme.accent
    if view.held and view.held.box == box:
        fill, caption = theme.background, _("look away, then back")
        ink = theme.accent if control.style == "best" else ink
    elif dwelt_on and not view.progress:  # a blink or a switch would choose it
        edge, fill = theme.accent, fill if control.style == "best" else theme.edge
    return Tile(
        _inset(box),
        fill,
        edge,
        control.label,
        ink,
        unit * size,
        caption,
        view.progress if dwelt_on else 0.0,
        ring,
        bold=control.style in ("best", "likely", "urgent"),
        icon=control.icon,
    )


def _inset(box: Box) -> Box:
    return box.grown(-min(5, 0.035 * box.height))
