"""The keys that are traced, the words on the one under the eyes, and the bars around them."""

from collections.abc import Iterator

from ....stimuli.regions import BEST_SLOT
from ....stimuli.screen import Box
from ....stimuli.view import TypingView
from ...locale import _
from ..canvas import Tile
from ..theme import Theme
from .looks import inset, key_tile

_WIDEST_FLAG = 1.5
"""In key widths. Any wider, and it would cover the letters on either side."""
_LETTER_WIDTH = 0.64


def key_tiles(view: TypingView, theme: Theme, text_size: float) -> Iterator[Tile]:
    assert view.keyboard
    box = view.regions.row_slot(BEST_SLOT)
    if not any(control.box == box for control in view.controls):
        text = _("your word appears here")
        yield Tile(inset(box), "", theme.edge, text, theme.muted, box.height / 6)
    yield from _bars(view, theme)
    fixated = view.keyboard.keys.get(view.looked_at)
    for box, label in view.key_labels:
        key = key_tile(box, label, theme, text_size)
        if box == fixated:
            key = key._replace(fill=theme.wash(theme.accent), edge=theme.accent, ink=theme.accent)
        yield key._replace(text="") if box == fixated and _is_flagged(view) else key
    if fixated and _is_flagged(view):
        yield from _suggestion(view, fixated, theme, text_size)
    elif fixated and not view.keep_bar:
        for word, top, ink in (
            (view.completion, 0.04, theme.second),
            (view.guess, 0.68, theme.accent),
        ):
            place = fixated.part(0.03, top, 0.97, top + 0.28)
            yield Tile(place, text=word, ink=ink, size_px=0.19 * fixated.height, bold=True)


def bar_has_hint(view: TypingView) -> bool:
    """The bar below the keys lies where the hint would be, so it shows that too."""
    bar = view.space_bar
    return bool(view.keep_bar and bar and bar.bottom > view.regions.hint.top)


def _is_flagged(view: TypingView) -> bool:
    return bool(view.keep_bar and view.completion)


def _suggestion(view: TypingView, key: Box, theme: Theme, text_size: float) -> Iterator[Tile]:
    """Where the eyes already are, and in the colour of the bar that takes it."""
    size_px = 0.27 * min(key.width, key.height) * text_size
    wanted_px = size_px * (_LETTER_WIDTH * len(view.completion) + 0.8)
    width = min(max(wanted_px, inset(key).width), _WIDEST_FLAG * key.width)
    room = view.regions.viewport
    x = min(max(key.x, room.left + width / 2), room.right - width / 2)
    letters = dict(view.key_labels)[key]
    yield Tile(key.part(0, 0.03, 1, 0.33), text=letters, ink=theme.accent, size_px=0.8 * size_px)
    flag = Box(x, key.y + 0.05 * key.height, width, 0.44 * key.height)
    yield Tile(flag, theme.second, "", view.completion, theme.on_accent, size_px, bold=True)


def _bars(view: TypingView, theme: Theme) -> Iterator[Tile]:
    keep, take = view.keep_bar, view.space_bar
    if keep and take:
        is_open = any(not is_settled for _word, is_settled in view.tail[-1:])
        kept = _("Keep “{word}”").format(word=view.guess) if is_open else ""
        taken = view.completion and _("Take “{word}”").format(word=view.completion)
        idle = view.hint if bar_has_hint(view) else _("glance here to take the suggestion")
        yield _bar(keep, kept, _("glance here to keep the word as traced"), theme.accent, theme)
        lower = _bar(take, taken, idle, theme.second, theme)
        if view.notice and bar_has_hint(view):  # in plain ink, since it is not a word to take
            size_px = 0.36 * take.height
            lower = lower._replace(text=view.notice, ink=theme.text, size_px=size_px, bold=True)
        yield lower
    elif take:
        yield key_tile(take, _("space"), theme, 0.7)._replace(ink=theme.muted)


def _bar(box: Box, word: str, idle: str, colour: str, theme: Theme) -> Tile:
    edge = colour if word else theme.outline(colour)
    size_px = box.height * (0.5 if word else 0.32)
    return Tile(
        inset(box), theme.wash(colour), edge, word or idle, colour, size_px, bold=bool(word)
    )
