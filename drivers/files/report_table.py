"""Opens a fixation report: finds its heading, and gives each role its column."""

import itertools
import logging
import re
import unicodedata

from ...stimuli.errors import YarbusError
from .containers import table_text
from .gaze_file import Request
from .numbers import is_missing
from .report_headings import (
    ANY_TABLE,
    EVENT_KINDS,
    IDENTITY,
    MAKERS,
    ROW_CLOCKS,
    SURE_KINDS,
    Maker,
    bare,
    candidates,
    matching,
    places,
    unit_of,
)
from .table import Heading, Table, column_name, find_heading, first_row, numbered_heading
from .text import lines

FIXATION = re.compile(
    r"(?:e?fix(?:ation|a)?s?|visual intake)(?:[ _](l|r|b|left|right|ivt|idt))?\.?"
)
"""A kind of event, perhaps with its eye."""
_OTHER_MOVEMENT = re.compile(r"(e?sacc?(ade)?s?|blink)([ _][lrb])?")
_MEASURES = ("x", "y", "duration", "start", "end")
_TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average|median|summe|gesamt):?", re.IGNORECASE)
_log = logging.getLogger(__name__)
_PROPERTY = re.compile(r'[#" ]*([\w ]{1,40}?):?"?[\t,;]+"?([^\t,;"]+)"?[\t,; ]*')


class NotAReport(YarbusError):
    """It lacks the headings of a table of fixations, but may be a table of samples."""


class ReportTable:
    """A report's cells by role, such as `duration` or `participant`."""

    def __init__(self, request: Request) -> None:
        self.path, given = request.path, request.columns or {}
        text = table_text(self.path, request.sheet)
        numeric = (given[role] for role in _MEASURES if role in given)
        heading = ("x" in given and numbered_heading(text, self.path, numeric)) or find_heading(
            text, self.path, lambda names: _fits(names, request)
        )
        if not heading:
            raise _lack(text, request)
        self.maker = _maker(heading) or ANY_TABLE
        options = candidates(self.maker, heading.names)
        if "x" not in given:
            if not (pairs := places(self.maker, heading)):
                raise YarbusError(f"{self.path} has x and y in different units.")
            options["x"], options["y"] = map(list, zip(*pairs, strict=True))
        elif heading.place(given["x"], self.path) not in matching(self.maker.x, heading.names):
            # What is known of the maker's own x does not hold for another column.
            self.maker = self.maker._replace(fractions=False, y_up=False, scene="")
            options |= {role: [] for role in ("left", "top", "width", "height")}
        if "end" in given and "duration" not in given:
            options["duration"] = []
        options |= {role: [heading.place(name, self.path)] for role, name in given.items()}
        names = heading.distinct().names
        wanted = {names[0], *(names[at] for found in options.values() for at in found)}
        self.table = Table(text, self.path, heading.distinct(), wanted, lenient=True)
        self._drop_totals(names[0])
        headings = list(zip(heading.names, heading.units, strict=True))
        self.names: dict[str, str] = {}
        self.units: dict[str, str] = {}
        for role in sorted(options, key=lambda role: role != "kind"):
            for at in options[role]:
                cells = self.table.columns.get(names[at], ())
                if role in given or self._serves(role, names[at], set(cells)):
                    self.names[role], self.units[role] = names[at], unit_of(heading, at)
                    if role in _MEASURES and headings.count(headings[at]) > 1:
                        raise YarbusError(f"{self.path} has two columns called {names[at]}.")
                    break
            if role == "kind" and "kind" in self:
                kinds = self.cells("kind")
                plain = {
                    k: unicodedata.normalize("NFKC", k).lower().rstrip(".") for k in set(kinds)
                }
                kinds[:] = map(plain.__getitem__, kinds)
            if role == "kind" and "kind" in self and options["trial"]:
                # SMI's other events have their own columns, and no trial needs them for its end.
                kinds = enumerate(self.cells("kind"))
                self.table.keep([row for row, kind in kinds if FIXATION.fullmatch(kind)])
        for role in ("x", "y"):
            if role not in self and self.table.line_numbers:
                empty = names[options[role][0]].strip()
                raise YarbusError(f"{self.path} has no fixations: its column {empty} is empty.")
        if "kind" not in self:
            self._tell_of_unknown_kinds([names[at] for at in matching(EVENT_KINDS, heading.names)])
        self.events = [names[at] for at in options["event"] if names[at] != self.names.get("kind")]
        self.is_scene = bool(matching(self.maker.scene, heading.names)) and not options["valid"]
        self.has_row_clock = bool(matching(ROW_CLOCKS, [self.names.get("start", "")]))
        self.properties = _properties(text, request, heading)
        """What the lines above the heading say, by role."""

    def __contains__(self, role: str) -> bool:
        return role in self.names

    def cells(self, role: str) -> list[str]:
        if role in self:
            return self.table.columns[self.names[role]]
        return [""] * len(self.table.line_numbers)

    def _drop_totals(self, name: str) -> None:
        """A spreadsheet's sums below the table would pass for one more person's fixation."""
        cells = self.table.columns.get(name, [])
        end = len(cells)
        while end and _TOTAL.fullmatch(cells[end - 1]) and cells.count(cells[end - 1]) == 1:
            end -= 1
            _log.warning("The row %r at the end of %s is left out.", cells[end], self.path)
        self.table.keep(range(end))

    def _tell_of_unknown_kinds(self, names: list[str]) -> None:
        for name in names:
            if len(kinds := {cell.lower() for cell in self.table.columns[name] if cell}) > 1:
                _log.warning(
                    "In %s, %s has %s. None is a known name for a fixation, so every row is taken "
                    "as one. Remove any rows that are not.",
                    self.path,
                    name,
                    ", ".join(sorted(kinds))[:80],
                )

    def _serves(self, role: str, name: str, cells: set[str]) -> bool:
        if role == "kind":
            kinds = {cell.lower() for cell in cells if cell}
            fixations = set(filter(FIXATION.fullmatch, kinds))
            is_sure = matching(SURE_KINDS, [name]) or kinds == fixations
            has_others = any(map(_OTHER_MOVEMENT.fullmatch, kinds))
            # A column of clicks may tell of a blink, and of no fixation.
            return bool((fixations and is_sure) or (has_others and (fixations or is_sure)))
        return name != self.names.get("kind") and not all(map(is_missing, cells))


def _maker(heading: Heading) -> Maker | None:
    fitting = (m for m in MAKERS if places(m, heading) and matching(m.sign, heading.names))
    return next(fitting, None)


def _unitless(names: list[str]) -> Heading:
    return Heading(0, ",", names, [""] * len(names))


def _fits(names: list[str], request: Request) -> bool:
    given = request.columns or {}
    if len(names) < 3 or (not any("x" in name for name in names) and "x" not in given):
        return False
    maker = _maker(_unitless(names))
    if not (column_name(given["x"]) in names if "x" in given else maker):
        return False
    found = candidates(maker or ANY_TABLE, names)
    has = {role for role, columns in found.items() if columns} | given.keys()
    # Rows that are samples show how long a numbered fixation lasts.
    is_numbered = {"number", "start"} <= has and maker not in (None, ANY_TABLE)
    return "duration" in has or "end" in has or is_numbered


def _lack(text: str, request: Request) -> YarbusError:
    path, given = request.path, request.columns or {}
    if not text.strip():
        return YarbusError(f"{path} is empty.")
    placed = find_heading(text, path, lambda names: bool(_maker(_unitless(names))))
    names, are_numbers = (placed.names, False) if placed else first_row(text, path)
    if are_numbers:
        advice = (
            "Number its columns from 1, as in --columns x=1,y=2,duration=3 (or t=3, for samples)"
        )
        return NotAReport(f"{path} has no row of headings. {advice}.")
    if not names or text.lstrip().startswith(("{", "[{")):
        return YarbusError(f"{path} is not a table. Export a fixation report from its program.")
    if "x" in given and column_name(given["x"]) not in names:
        lacking, advice = f"column {given['x']}", "x=NAME,y=NAME"
    elif placed or "x" in given:
        lacking, advice = "heading for a fixation's duration or end", "duration=NAME or end=NAME"
    else:
        lacking, advice = "headings for a fixation's place", "x=NAME,y=NAME,duration=NAME"
    return NotAReport(
        f"{path} has no {lacking} among {', '.join(names)[:300]}. "
        f"If it is there by another name, give --columns {advice}."
    )


def _properties(text: str, request: Request, heading: Heading) -> dict[str, str]:
    above = itertools.islice(lines(text, request.path), max(heading.line - 1, 0))
    pairs = [found for line in above if (found := _PROPERTY.fullmatch(line[:300]))]
    names = [bare(column_name(pair[1])) for pair in pairs]
    found = {role: matching(IDENTITY[role], names) for role in ("participant", "stimulus")}
    return {role: pairs[places[0]][2].strip() for role, places in found.items() if places}
