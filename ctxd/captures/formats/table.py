"""CSV and its kin, as people save them.

Cells stay text here. What a column holds is known only after its last row: see `columns`.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from ctxd.captures.formats import delimited
from ctxd.captures.formats.delimited import Row
from ctxd.captures.numbers import MISSING, is_number, read_number
from ctxd.captures.records import Record, unparsed
from ctxd.captures.text import counted

DELIMITERS = "\t;,|"  # in order of preference: commas also occur inside others' cells

_VALUE = re.compile(r"[-+$€£]?\d[\d\s.,:/TZ%+-]*|(?=.*\d)[0-9a-f-]{7,}+|[^\s@]+@\S+")
_TOTAL = re.compile(r"(?:grand |sub-?)?(?:totals?|sum):?", re.IGNORECASE)
_SUMMED_ROWS = 1000  # held to check a row of totals


class Layout(NamedTuple):
    delimiter: str
    names: list[str]
    first_line: int  # of the header, or of the first row
    header: list[str] | None
    agreement: float  # the share of the sampled rows that fit
    units_line: int  # of a row of units under the header; 0 for none


def find_layout(lines: list[str], *, declared: bool) -> Layout | None:
    """How the first lines are laid out, if they are a table, or are `declared` to be one."""
    layouts = [layout for d in DELIMITERS if (layout := _layout(lines[:300], d))]
    if declared:
        wide = [lay for lay in layouts if len(lay.names) > 1 and lay.agreement >= 0.5]
        if not wide and sum(bool(line.strip()) for line in lines) == 1:  # a header alone
            wide = [lay for lay in layouts if len(lay.names) > 1]
        plausible = wide or [lay for lay in layouts if lay.delimiter == ","]
    else:
        plausible = [layout for layout in layouts if _is_convincing(layout)]
    return max(
        plausible,
        key=lambda lay: (round(lay.agreement, 1), bool(lay.header), -lay.first_line),
        default=None,
    )


def _is_convincing(layout: Layout) -> bool:
    if layout.header is None:
        return len(layout.names) > 2 and layout.agreement > 0.97
    terse = all(len(name) <= 60 for name in layout.header)
    return len(layout.names) > 1 and layout.agreement > 0.8 and layout.first_line <= 12 and terse


def _layout(lines: list[str], delimiter: str) -> Layout | None:
    rows = [row for row in delimited.rows(lines, delimiter) if any(row.cells)]
    if not rows:
        return None
    width = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    # Title rows are shorter, or padded with empty cells.
    full = (i for i, row in enumerate(rows) if _is_full(row.cells, width))
    start = next((i for i in full if len(rows[i].cells) >= width - 1), 0)
    first, body = rows[start], rows[start + 1 :]
    header = first.cells if _is_header(first.cells, [row.cells for row in body]) else None
    names = unique_names(header or [""] * width)
    while header and not header[len(names) - 1] and not _is_used(len(names) - 1, body):
        names.pop()
    fitting = sum(_fits(row.cells, len(names)) for row in body)
    agreement = fitting / max(len(body), 2)
    return Layout(
        delimiter, names, first.line, header, agreement, _units_line(body) if header else 0
    )


def _is_full(cells: list[str], width: int) -> bool:
    """pandas and R leave the first column, their index, without a name."""
    return sum(map(bool, cells)) > width / 2 or (len(cells) == width and all(cells[1:] or [""]))


def _is_used(column: int, rows: list[Row]) -> bool:
    return any(any(row.cells[column : column + 1]) for row in rows)


def _is_header(cells: list[str], body: list[list[str]]) -> bool:
    """Names are not numbers, dates or hashes, unless they head columns of another look (years)."""
    values = [cell for cell in cells if _VALUE.fullmatch(cell)]
    years = all(re.fullmatch(r"(?:19|20)\d\d(?:-\d\d){0,2}", cell) for cell in values)
    if values and not (years and len(values) > 1 and cells[0] not in values):
        return False
    others = [row for row in body if row != cells]  # files that were joined repeat their header
    if any(_heads_numbers(cell, column, others) for column, cell in enumerate(cells)):
        return True
    repeats = sum(any(c and c == n for c, n in zip(row, cells, strict=False)) for row in others)
    return repeats <= len(body) / 10


def _heads_numbers(cell: str, column: int, rows: list[list[str]]) -> bool:
    if not cell or cell in MISSING or is_number(cell):
        return False
    below = [row[column] for row in rows if any(row[column : column + 1])]
    return len(below) > 1 and all(text in MISSING or is_number(text) for text in below)


def _units_line(body: list[Row]) -> int:
    """Of a first row that has only a short word over columns of numbers, such as kg or $."""
    rest = [row.cells for row in body[1:]]
    filled = [
        (column, cell)
        for row in body[:1]
        for column, cell in enumerate(row.cells)
        if cell not in ("", "-")
    ]
    are_units = all(len(cell) <= 12 and _heads_numbers(cell, at, rest) for at, cell in filled)
    return body[0].line if filled and are_units else 0


def _fits(cells: list[str], width: int) -> bool:
    """Some programs drop empty cells at the end of a row, and some add them."""
    return len(cells) > width / 2 and not any(cells[width:])


def unique_names(names: Iterable[str]) -> list[str]:
    taken: dict[str, str] = {}
    for position, name in enumerate(names, 1):
        add_unique_name(taken, name, position)
    return list(taken.values())


def add_unique_name(taken: dict[str, str], name: str, position: int) -> str:
    """A name that SQL, which ignores case, can tell from those `taken` (kept by lower case)."""
    unique = name = " ".join(name.replace("\0", " ").split()) or f"column{position}"
    copy = 1
    while unique.lower() in taken:
        copy += 1
        unique = f"{name}_{copy}"
    taken[unique.lower()] = unique
    return unique


def read_table(lines: Iterable[str], layout: Layout, notes: list[str]) -> Iterator[Record]:
    width, short, empty, padded = len(layout.names), 0, 0, 0
    totals = _Totals()
    for row in delimited.rows(lines, layout.delimiter):
        line, text, cells = row
        if not any(cells):
            empty += bool(text.strip(" ")) and line > layout.first_line
            continue
        if line == layout.first_line and layout.header:
            continue
        is_heading = line < layout.first_line or line == layout.units_line or cells == layout.header
        if is_heading or not _fits(cells, width) or totals.is_total(line, cells[:width]):
            yield unparsed(line, text)
            continue
        padded += delimited.is_padded(row, layout.delimiter)
        if len(cells) < width:
            short += 1
            cells += [""] * (width - len(cells))
        fields = dict(zip(layout.names, cells, strict=False))
        yield Record(line, delimited.as_text(cells[:width]), fields)
    if short:
        notes.append(f"Too few cells in {counted(short, 'row')}: the last columns are NULL there.")
    if padded:
        notes.append(f"Spaces around unquoted cells were trimmed in {counted(padded, 'row')}.")
    if empty:
        notes.append(f"Left out: {counted(empty, 'row')} with only empty cells.")
    if totals.doubtful_line:
        notes.append(f"Line {totals.doubtful_line} may be a row of totals; it counts as a record.")


def read_as_written(lines: Iterable[str], layout: Layout) -> Iterator[Record]:
    """Every line, with its text unchanged. Cells past the last column have names too."""
    for line, text, cells in delimited.rows(lines, layout.delimiter):
        if len(cells) < min(2, len(layout.names)) or line < layout.first_line + bool(layout.header):
            yield unparsed(line, text)
        else:
            extra = [""] * (len(cells) - len(layout.names))
            names = unique_names([*layout.names, *extra]) if extra else layout.names
            yield Record(line, text, dict(zip(names, cells, strict=False)))


class _Totals:
    """Tells a row of totals, which would double every SUM, from that of a firm named Total."""

    def __init__(self) -> None:
        self.doubtful_line = 0
        self._rows: list[list[str]] = []
        self._last_total = 0  # how many of the rows came before it

    def is_total(self, line: int, cells: list[str]) -> bool:
        if _TOTAL.fullmatch(cells[0] or next(filter(None, cells), "")) and _are_figures(cells):
            if not all(cells) or self._adds_up(cells):
                self._last_total = len(self._rows)
                return True
            self.doubtful_line = self.doubtful_line or line
        if len(self._rows) < _SUMMED_ROWS:
            self._rows.append(cells)
        return False

    def _adds_up(self, cells: list[str]) -> bool:
        for column, mark, start in product(range(len(cells)), ".,", {0, self._last_total}):
            if total := read_number(cells[column], mark):
                above = (row[column] for row in self._rows[start:] if column < len(row))
                added = sum(read_number(cell, mark) or 0 for cell in above)
                is_partial = len(self._rows) == _SUMMED_ROWS and 0 < added < total
                if is_partial or math.isclose(added, total, rel_tol=0.001):  # cells are rounded
                    return True
        return False


def _are_figures(cells: list[str]) -> bool:
    """All but the label."""
    return all(map(is_number, list(filter(None, cells))[1:]))
