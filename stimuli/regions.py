"""How the typing screen is divided. Every page shares it, so controls never move."""

from dataclasses import dataclass

from .keyboard import Keyboard
from .screen import Box

BAR_SLOTS = 12
BEST_SLOT = 3
_ROW_EDGES = (0.0, 0.125, 0.25, 0.375, 0.61, 0.74, 0.87, 1.0)


@dataclass(frozen=True)
class Regions:
    """From the top: text, candidate words, keyboard with the chart beside it, hint, controls."""

    viewport: Box
    has_chart: bool = True
    keyboard_size: float = 1.0

    @property
    def text(self) -> Box:
        return self.viewport.part(0.006, 0.01, 0.994, 0.115)

    @property
    def page(self) -> Box:
        """Everything between the text and the hint."""
        return self.viewport.part(0.003, 0.122, 0.997, 0.838)

    @property
    def keyboard(self) -> Box:
        area = self.viewport.part(0.006, 0.252, 0.79 if self.has_chart else 0.994, 0.84)
        return area._replace(
            width=area.width * self.keyboard_size, height=area.height * self.keyboard_size
        )

    @property
    def chart(self) -> Box:
        return self.viewport.part(0.8, 0.245, 0.994, 0.835)

    @property
    def hint(self) -> Box:
        return self.viewport.part(0.006, 0.842, 0.994, 0.88)

    def letter_area(self, keyboard: Keyboard) -> Box:
        """Where a look counts as typing: the keys and a margin, but nothing else that is shown."""
        near = keyboard.box.grown(keyboard.pitch_px / 2)
        return Box.from_edges(
            near.left,
            max(near.top, self.row_slot(0).bottom),
            min(near.right, self.chart.left) if self.has_chart else near.right,
            min(near.bottom, self.hint.top),
        )

    def row_slot(self, slot: int) -> Box:
        """A place for a candidate word. The widest is for the best one."""
        row = self.viewport.part(0.003, 0.12, 0.997, 0.235)
        return row.part(_ROW_EDGES[slot], 0, _ROW_EDGES[slot + 1], 1)

    def bar_slot(self, slot: int, span: int = 1) -> Box:
        bar = self.viewport.part(0.003, 0.882, 0.997, 0.997)
        return bar.part(slot / BAR_SLOTS, 0, (slot + span) / BAR_SLOTS, 1)
