"""How the typing screen is divided. Every page shares it, so controls never move."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from .keyboard import Keyboard
from .screen import Box

BEST_SLOT = 3
USUAL_ERROR_DEG = 0.6
EDITION = 2
"""Of the pages. Recorded gaze is played again at the edition that it was looking at."""
_ROW_EDGES = (0.0, 0.13, 0.26, 0.39, 0.61, 0.74, 0.87, 1.0)
_LARGE_ROW = {2: (0.0, 0.3), BEST_SLOT: (0.3, 0.7), 4: (0.7, 1.0)}
_NARROW_ROW = {
    1: (0, 0.18),
    2: (0.18, 0.36),
    BEST_SLOT: (0.36, 0.64),
    4: (0.64, 0.82),
    5: (0.82, 1),
}
_HINT, _COARSE_TEXT, _LEAST_CHART = 0.04, 0.13, 0.17
_COARSE_DEG, _COARSE_WIDTH = 0.9, 0.019
"""Gaze is coarse if it is off by both of these; the second is a quarter of a usual key."""
_SLOT_ERRORS = 2.8
"""In coarse gaze, a control is at least this many errors wide."""
_KEY_SHAPES = (1.1, 1.6)
_CALL_REACH_DEG = 3.4
"""Call has nothing else this near its centre, so that gaze that is far off still finds it."""


@dataclass(frozen=True)
class Regions:
    """The parts of the typing screen, sized for the window and the tracker's accuracy.

    From the top: text, suggestions, keys, hint and bar. At the side: replies, chart and Call.
    For coarse gaze the suggestions come first, and the keys take the whole width.
    """

    viewport: Box
    px_per_deg: float = 38.0
    error_deg: float = USUAL_ERROR_DEG
    """How far off gaze was measured to be. Controls grow with it."""
    wants_chart: bool = True
    keyboard_size: float = 1.0
    is_large: bool = False
    """Few, very large targets."""
    error_xy_deg: tuple[float, float] = (0.0, 0.0)
    """The RMS error along each axis, if that is known."""
    edition: int = EDITION
    pins: int = 0
    """How many of the person's own buttons want a place at the side."""

    @cached_property
    def is_coarse(self) -> bool:
        """Gaze is too far off for the usual keys, so they take the chart's and replies' room."""
        least_deg = max(_COARSE_DEG, _COARSE_WIDTH * self.viewport.width / self.px_per_deg)
        return max(self.error_xy_deg) >= least_deg

    @cached_property
    def key_shape(self) -> float:
        """The most height that a key may have, over its width."""
        across, down = self.error_xy_deg
        # Rows are few, and told apart by nothing else, so even an equal error earns them more.
        return (
            min(max(1.3 * down / (across or 1), _KEY_SHAPES[0]), _KEY_SHAPES[1])
            if self.is_coarse
            else 1.0
        )

    @cached_property
    def target_px(self) -> float:
        """The least height of a control."""
        height = self.viewport.height
        error_deg = self.error_xy_deg[1] if self.is_coarse else self.error_deg
        wanted_px = (1.7 + 1.2 * error_deg) * self.px_per_deg
        if self.is_coarse:  # the keys need the height as much
            return min(max(wanted_px, 0.11 * height), 0.16 * height)
        return 0.19 * height if self.is_large else min(max(wanted_px, 0.11 * height), 0.17 * height)

    @cached_property
    def least_width_px(self) -> float:
        """The least width of a control for coarse gaze."""
        return _SLOT_ERRORS * self.error_xy_deg[0] * self.px_per_deg if self.is_coarse else 0.0

    @cached_property
    def text(self) -> Box:
        view = self.viewport
        if self.is_coarse:  # it keeps the suggestions from the keys
            return self._left_of_side(self.row.bottom, self.row.bottom + _COARSE_TEXT * view.height)
        height = max(self.target_px, 0.165 * view.height)
        return Box.from_edges(view.left, view.top, self._side_x, view.top + height)

    @cached_property
    def beside_text(self) -> Box:
        return self._at_side(
            self.viewport.top, self.row.bottom if self.is_coarse else self.text.bottom
        )

    @cached_property
    def row(self) -> Box:
        if self.is_coarse:
            return self._left_of_side(self.viewport.top, self.viewport.top + self.target_px)
        view, top = self.viewport, self.text.bottom
        return Box.from_edges(view.left, top, view.right, top + self.target_px)

    @cached_property
    def page(self) -> Box:
        """Everything between the text and the hint, left of the side."""
        return self._left_of_side(self.text.bottom, self.hint.top)

    @cached_property
    def below_row(self) -> Box:
        return self._left_of_side(max(self.row.bottom, self.text.bottom), self.hint.top)

    @cached_property
    def keyboard(self) -> Box:
        # The hint keeps the keys from the bar, and as much keeps them from the row.
        room, margin = self._for_keys, 0.008 * self.viewport.height
        top = room.top + margin + (0 if self.is_coarse else self.hint.height)
        area = Box.from_edges(room.left + margin, top, room.right - margin, room.bottom)
        size = self.keyboard_size
        return area._replace(width=area.width * size, height=area.height * size)

    @cached_property
    def hint(self) -> Box:
        return self._left_of_side(self.bar.top - _HINT * self.viewport.height, self.bar.top)

    def centred(self, box: Box) -> Box:
        """`box`, widened over the side, for a page that has no replies there."""
        return box._replace(x=self.viewport.x, width=2 * (self.viewport.x - box.left))

    @cached_property
    def bar(self) -> Box:
        return self._left_of_side(self.viewport.bottom - self.target_px, self.viewport.bottom)

    @cached_property
    def call(self) -> Box:
        return self._at_side(self.bar.top, self.bar.bottom)

    @cached_property
    def call_reach(self) -> Box:
        reach_px = min(_CALL_REACH_DEG * self.px_per_deg, 0.24 * self.viewport.height)
        call = self.call
        if self.is_coarse:  # the keys are just above it, but there is nothing beyond its corner
            return Box.from_edges(call.left, self.hint.top, call.x + reach_px, call.y + reach_px)
        return call._replace(
            width=max(call.width, 2 * reach_px), height=max(call.height, 2 * reach_px)
        )

    def replies(self, beside_keys: bool) -> list[Box]:
        """Places for quick replies: four where there is room, else three, or two large ones."""
        room = self._at_side(self.row.bottom, self._pins_top)
        if self.is_coarse and beside_keys:
            return []
        if self.is_large or self.is_coarse:
            return [room.cell(0, at, 1, 2) for at in range(2)]
        chart = self.chart if beside_keys else None
        rows = 2 if (chart.top if chart else self._pins_top) - room.top >= 2 * self.target_px else 1
        columns = 3 if rows == 1 and self.edition > 1 else 2
        room = self._at_side(room.top, room.top + rows * self.target_px)
        return [
            room.cell(at % columns, at // columns, columns, rows) for at in range(columns * rows)
        ]

    @cached_property
    def pinned(self) -> list[Box]:
        """Places above Call, two to a row. There may be fewer than `pins`."""
        room, rows = self._at_side(self._pins_top, self.call_reach.top), self._pin_rows
        columns = min(self.pins, 2)
        places = range(min(self.pins, columns * rows))
        return [room.cell(at % columns, at // columns, columns, rows) for at in places]

    @cached_property
    def chart(self) -> Box | None:
        """None if it is not wanted, or there is no room for it."""
        if self.is_large or self.is_coarse or not self.wants_chart:
            return None
        for replies in (2, 1) if self.edition > 1 else (1,):
            room = self._at_side(self.row.bottom + replies * self.target_px, self._pins_top)
            if room.height >= _LEAST_CHART * self.viewport.height:
                return room.grown(-4)
        return None

    @property
    def bar_slots(self) -> int:
        if self.is_large:
            return 5
        return min(max(int(self.bar.width / (self.least_width_px or 1)), 5), 10)

    @property
    def row_slots(self) -> tuple[int, ...]:
        return tuple(self._row_edges)

    def row_slot(self, slot: int) -> Box:
        """A place for a suggestion. The widest is for the best one."""
        left, right = self._row_edges[slot]
        return self.row.part(left, 0, right, 1)

    def bar_slot(self, slot: int, span: int = 1) -> Box:
        return self.bar.part(slot / self.bar_slots, 0, (slot + span) / self.bar_slots, 1)

    def letter_area(self, keyboard: Keyboard) -> Box:
        """Where a fixation counts as typing: the keys and a margin, but nothing else on show."""
        near, room = keyboard.box.grown(keyboard.pitch_px / 2), self._for_keys
        if self.is_coarse:  # it may land anywhere that is nearer to the keys than to a control
            return Box.from_edges(
                near.left - keyboard.pitch_px / 2,
                self.text.y,
                near.right + keyboard.pitch_px / 2,
                self.bar.top,
            )
        # Where the keys reach down to the hint, low gaze at them cannot be told from gaze at it.
        is_tight = self.hint.top - keyboard.box.bottom < 0.5 * self.px_per_deg
        return Box.from_edges(
            near.left,
            max(near.top, room.top),
            min(near.right, room.right),
            min(near.bottom, self.bar.top if is_tight else room.bottom),
        )

    @cached_property
    def _for_keys(self) -> Box:
        room, right = self.below_row, self.viewport.right
        return Box.from_edges(room.left, room.top, right, room.bottom) if self.is_coarse else room

    @cached_property
    def _row_edges(self) -> Mapping[int, tuple[float, float]]:
        if self.is_large:
            return _LARGE_ROW
        fits = _ROW_EDGES[1] * self.row.width >= self.least_width_px
        return dict(enumerate(itertools.pairwise(_ROW_EDGES))) if fits else _NARROW_ROW

    @cached_property
    def _pin_rows(self) -> int:
        """The replies always keep a row."""
        if self.is_large or self.is_coarse:
            return 0
        rows = int((self.call_reach.top - self.row.bottom) / self.target_px)
        return max(min(math.ceil(self.pins / 2), rows - 1), 0)

    @cached_property
    def _pins_top(self) -> float:
        return self.call_reach.top - self._pin_rows * self.target_px

    @cached_property
    def _side_x(self) -> float:
        view = self.viewport
        wanted_px = 2 * _CALL_REACH_DEG * self.px_per_deg
        return view.right - min(max(wanted_px, 0.19 * view.width), 0.24 * view.width)

    def _left_of_side(self, top: float, bottom: float) -> Box:
        return Box.from_edges(self.viewport.left, top, self._side_x, bottom)

    def _at_side(self, top: float, bottom: float) -> Box:
        return Box.from_edges(self._side_x, top, self.viewport.right, bottom)
