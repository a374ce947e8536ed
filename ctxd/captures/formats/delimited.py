"""Lines of delimited text into cells, and back."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, NamedTuple

_QUOTED = r'"((?:[^"]|"")*+)"'
_OWN_CELL = re.compile(rf"(?:{_QUOTED}|([^,]*)),")


class Row(NamedTuple):
    line: int
    text: str
    cells: list[str]


def as_text(cells: Iterable[Any], delimiter: str = ",") -> str:
    needs_quotes = _needs_quotes(delimiter).search
    texts = ("" if cell is None else str(cell) for cell in cells)
    return delimiter.join(_quoted(text) if needs_quotes(text) else text for text in texts)


def cells_of(text: str) -> list[str]:
    """Undoes `as_text`, also for a cell too long for the csv module."""
    return [quoted.replace('""', '"') or bare for quoted, bare in _OWN_CELL.findall(f"{text},")]


def rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    """A quote that does not pair up is part of its cell. The lines it swallowed are read again."""
    source, again = iter(lines), deque[str]()
    taken: list[str] = []

    def take() -> Iterator[str]:
        while (line := again.popleft() if again else next(source, None)) is not None:
            taken.append(line)
            yield line + "\n"

    number = 1
    while True:
        reader = csv.reader(take(), delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if len(taken) > 1 and delimiter == "\t" and _are_rows(taken, len(cells)):
                    break
                text, bare = "\n".join(taken), [cell.strip() for cell in cells]
                # Only the text shows whether a space is inside quotes, and so part of the value.
                needs_care = bare != cells and '"' in text
                yield Row(number, text, _split(text, delimiter) if needs_care else bare)
                number += len(taken)
                taken.clear()
            else:
                return
        except csv.Error:
            pass
        yield Row(number, taken[0], _split(taken[0], delimiter))
        number += 1
        again.extendleft(reversed(taken[1:]))
        taken.clear()


def is_padded(row: Row, delimiter: str) -> bool:
    """Whether a cell has lost spaces at its ends. Inside quotes they stay."""
    if '"' not in row.text:
        return len(row.text) >= sum(map(len, row.cells)) + len(row.cells)
    return any(bare != bare.strip() for _, bare in _cell(delimiter).findall(row.text + delimiter))


def _are_rows(lines: list[str], width: int) -> bool:
    """Most programs write TSV without quoting, so two stray quotes can look like one long cell."""
    return width > 1 and all(line.count("\t") == width - 1 for line in lines)


def _split(text: str, delimiter: str) -> list[str]:
    found = _cell(delimiter).findall(text + delimiter)
    return [quoted.replace('""', '"') or bare.strip() for quoted, bare in found]


@cache
def _cell(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf"(?: *+{_QUOTED} *+|([^{delimiter}]*+))[{delimiter}]")


@cache
def _needs_quotes(delimiter: str) -> re.Pattern[str]:
    return re.compile(f'["\n{delimiter}]')


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
