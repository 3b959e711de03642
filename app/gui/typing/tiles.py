"""A typing scene as tiles."""

from collections.abc import Iterator, Sequence

from ....stimuli.gaze import Sample
from ....stimuli.regions import BEST_SLOT, Regions
from ....stimuli.scene import Control, Page, Scene, Verb
from ....stimuli.screen import Box
from ..canvas import Tile, dot, target_tiles
from ..theme import Theme

_TITLES = {
    Page.LAYOUTS: "Which keyboard would you like?",
    Page.CONSENT: "May Yarbus record your sessions?",
    Page.PAUSED: "Paused",
    Page.WAKING: "Paused",
    Page.ASKING: "Are you sure?",
    Page.CONFIRMING: "Can you reach Keep?",
}


def scene_tiles(
    scene: Scene, frame: Regions, theme: Theme, text_size: float, px_per_deg: float
) -> list[Tile]:
    if scene.target:
        return target_tiles(scene.target, px_per_deg, theme.accent, theme.on_accent)
    unit = frame.viewport.height / 100
    tiles = []
    if scene.page is not Page.RESCUE:
        text = (
            f"Practise:  {scene.prompt}"
            if scene.prompt
            else f"{scene.text} {scene.spelling}".strip() + "▏"
        )
        tiles.append(
            Tile(
                frame.text,
                theme.panel,
                theme.edge,
                text,
                theme.text,
                5 * unit * text_size,
                shape="line",
            )
        )
    if title := _TITLES.get(scene.page):
        tiles.append(
            Tile(
                frame.page.part(0.05, 0.27, 0.95, 0.55),
                text=title,
                ink=theme.text,
                size_px=5.5 * unit,
                bold=True,
            )
        )
    if scene.keyboard:
        tiles += _keys(scene, frame, theme, text_size)
    tiles += (_control(control, scene, theme, unit * text_size) for control in scene.controls)
    if scene.calling:
        call = Tile(
            frame.hint,
            theme.bad,
            "",
            "Calling for attention: please come",
            theme.on_accent,
            2.8 * unit,
            bold=True,
        )
        return [*tiles, call]
    return [*tiles, Tile(frame.hint, text=scene.hint, ink=theme.muted, size_px=2.3 * unit)]


def with_problem(tiles: list[Tile], problem: str, frame: Regions, theme: Theme) -> list[Tile]:
    """The warning takes its room from the text, so that no key moves in the middle of a word."""
    text, warning = frame.text.part(0, 0, 0.6, 1), frame.text.part(0.605, 0, 1, 1)
    kept = [tile._replace(box=text) if tile.box == frame.text else tile for tile in tiles]
    return [*kept, Tile(warning, theme.panel, theme.bad, problem, theme.bad, warning.height / 4)]


def trail_tiles(trail: Sequence[Sample], viewport: Box, theme: Theme) -> list[Tile]:
    unit = viewport.height / 100
    marks = [dot(sample.x, sample.y, 0.6 * unit, theme.second) for sample in trail]
    return marks + [dot(sample.x, sample.y, 3.4 * unit, edge=theme.second) for sample in trail[-1:]]


def _keys(scene: Scene, frame: Regions, theme: Theme, text_size: float) -> Iterator[Tile]:
    assert scene.keyboard
    if not any(control.action.verb is Verb.PICK for control in scene.controls):
        box = frame.row_slot(BEST_SLOT)
        yield Tile(
            _inset(box), "", theme.edge, "your word appears here", theme.muted, box.height / 5
        )
    for letter, key in scene.keyboard.keys.items():
        tile = Tile(
            _inset(key),
            theme.key,
            theme.edge,
            letter.upper(),
            theme.text,
            0.36 * key.height * text_size,
        )
        if letter == scene.looked_at:
            tile = tile._replace(edge=theme.accent, ink=theme.accent)
        yield tile
        if letter == scene.looked_at:
            words = ((scene.guess, 0.7, theme.accent), (scene.completion, 0.04, theme.second))
            for word, top, ink in words:
                place = key.part(0.03, top, 0.97, top + 0.26)
                yield Tile(place, text=word, ink=ink, size_px=0.17 * key.height, bold=True)


def _control(control: Control, scene: Scene, theme: Theme, unit: float) -> Tile:
    fill, edge, ink, size = {
        "plain": (theme.panel, theme.edge, theme.text, 2.6),
        "best": (theme.accent, theme.accent, theme.on_accent, 4.6),
        "word": (theme.panel, theme.accent, theme.text, 3.6),
        "likely": (theme.panel, theme.second, theme.second, 3.6),
        "completion": (theme.panel, theme.second, theme.text, 3.6),
        "letter": (theme.key, theme.edge, theme.text, 5.5),
        "urgent": (theme.panel, theme.bad, theme.bad, 2.8),
        "on": (theme.panel, theme.good, theme.good, 3.2),
    }[control.look]
    is_large = control.box.height > 15 * unit and control.look != "letter"
    dwelt_on = scene.dwelling is not None and scene.dwelling.box == control.box
    return Tile(
        _inset(control.box),
        fill,
        edge,
        control.label,
        ink,
        unit * (4.2 if is_large else size),
        control.caption,
        scene.progress if dwelt_on else 0.0,
        theme.on_accent if control.look == "best" else theme.accent,
        bold=control.look in ("best", "likely", "urgent"),
    )


def _inset(box: Box) -> Box:
    return box.grown(-min(5, 0.035 * box.height))
