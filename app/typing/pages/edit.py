"""The text in large type. A dwell on a word puts the cursor there."""

from ....stimuli.screen import Box
from ....stimuli.view import Control, PageId, Verb
from ...locale import N_, _
from ...text.spacing import pieces
from ..controls import Button, back, opens
from .page import HOME, Go
from .writing import WritingPage

_LETTER_WIDTH = 0.19
"""Of a line's height."""
_LEAST_WIDTH = 0.9
_BLOCK = 2000
"""A long text is wrapped in blocks of about this many characters, and only those in view."""

Line = list[tuple[int, int, float]]
"""Each piece's start, stop and width."""


class EditPage(WritingPage):
    """Shows each word as a control, to select one or to put the cursor beside it."""

    id = PageId.EDIT
    hint = N_("Rest on the word to change.")
    shows_text = False

    _scrolled = 0
    """Lines back from the end."""

    def body(self) -> list[Control]:
        text, area, rows = self.state.writer.document.text, self._area, self._rows
        lines, height = self._lines(max(self._scrolled, 0) + rows), area.height / rows
        self._scrolled = min(max(self._scrolled, 0), max(0, len(lines) - rows))
        stop, controls = len(lines) - self._scrolled, []
        for row, line in enumerate(lines[max(0, stop - rows) : stop]):
            x, top = 0.0, area.top + row * height
            for start, end, width in line:
                left = area.right - x - width if self.state.script.right_to_left else area.left + x
                label, value = text[start:end].replace("\n", "↵"), f"{start}:{end}"
                word = Button(label, Verb.SELECT, value, "text", steady=True)
                box = Box.from_edges(left, top, left + width, top + height)
                controls.append(self.place(word, box))
                x += width
        return controls

    def bar(self) -> list[Button]:
        scrolling = [
            Button(_("Earlier"), "scroll", "up", icon="chevron-up"),
            Button(_("Later"), "scroll", "down", icon="chevron-down"),
        ]
        return [
            back(),
            Button(_("New line"), Verb.MARK, "\n", icon="keyboard-return"),
            Button(_("Undo"), Verb.UNDO, icon="undo"),
            Button(_("Redo"), Verb.REDO, icon="redo"),
            Button(_("Capital"), Verb.CAPITAL, icon="format-letter-case"),
            Button(_("Join"), Verb.JOIN, icon="arrow-collapse-horizontal"),
            *(scrolling if len(self._lines(self._rows + 1)) > self._rows else ()),
            opens(_("Sentences"), PageId.ARRANGING, "text-long"),
        ]

    def do_select(self, value: str) -> Go:
        document = self.state.writer.document
        start, stop = (min(max(int(at), 0), len(document.text)) for at in value.split(":"))
        document.selection = (start, max(start, stop))
        return HOME

    def do_scroll(self, way: str) -> None:
        self._scrolled += (self._rows - 1) * (1 if way == "up" else -1)

    def do_mark(self, mark: str) -> Go:
        super().do_mark(mark)
        return HOME

    @property
    def _area(self) -> Box:
        regions = self.state.regions
        return Box.from_edges(
            regions.page.left, regions.text.top, regions.page.right, regions.page.bottom
        )

    @property
    def _rows(self) -> int:
        return max(2, int(self._area.height / self.state.regions.target_px))

    def _lines(self, least: int) -> list[Line]:
        """The last lines of the text: `least` or more, unless it has fewer."""
        text, lines = self.state.writer.document.text, list[Line]()
        stop = len(text)
        while len(lines) < least and stop > 0:
            # Blocks begin at fixed places, so that lines do not move as the text is scrolled.
            edge = (stop - 1) // _BLOCK * _BLOCK
            start = (text.rfind(" ", max(0, edge - _BLOCK // 2), edge) + 1) or edge
            lines[:0], stop = self._wrapped(text, start, stop), start
        return lines

    def _wrapped(self, text: str, first: int, last: int) -> list[Line]:
        area = self._area
        height, lines, used = area.height / self._rows, [Line()], 0.0
        for start, stop in pieces(text, first, last):
            width = height * max(_LEAST_WIDTH, _LETTER_WIDTH * (stop - start + 2))
            width = min(width, area.width)
            if used + width > area.width:
                used = 0.0
                lines.append(Line())
            lines[-1].append((start, stop, width))
            used = area.width if text[start] == "\n" else used + width
        return lines
