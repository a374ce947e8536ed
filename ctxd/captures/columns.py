"""The columns of `records`: their names, their types and their commonest values.

A column's type is known only after its last value. So values are stored as they came, and the
`records` view converts them. Text becomes a number only if every value of the column is one, in a
single notation, and nothing is lost: "007" stays text, and so does the whole of its column.
"""

import re
from collections import Counter
from collections.abc import Callable
from typing import Any

import msgspec

from ctxd.captures.formats.table import add_unique_name
from ctxd.captures.numbers import COMMA, POINT, Numerals, is_number, literal
from ctxd.captures.text import sql_name

MAX_COLUMNS = 500
MAX_COUNTED_VALUES = 1000
MAX_COLLATED_VALUES = 300_000  # the collation is in Python: sorting more could outlast a query

_LOCAL_DATE = re.compile(
    r"(?:(?:\d\d?[./ -](?:\d\d?|[^\W\d]{3,9}\.?)[./ -]|[A-Z][a-z]{2,8}\.? \d\d?,? )\d{4}"
    r"|\d\d?[/-](?:\d\d?|[^\W\d]{3})[/-]\d\d|\d\d\.\d\d\.\d\d"
    r"|(?:[A-Z][a-z]{2} )?[A-Z][a-z]{2} [ \d]?\d \d\d:\d\d"
    r"|\d{4}[/-](?:\d[/-]\d\d?|\d\d[/-]\d))\b(?!\.\d).*"
)
_VERSION_NAME = re.compile(r"(?:^|[\W_])(?:ver|release)s?$|version", re.IGNORECASE)
_SCALARS = frozenset((str, int, float, bool, type(None)))


class Column:
    """With `untyped`, its format has no types of its own, so that text may be numbers."""

    def __init__(self, name: str, position: int, untyped: bool) -> None:
        self.name = name
        self.stored_as = f"c{position}"
        self.filled = 0
        self.counts: Counter[Any] | None = Counter()  # None once there are too many values
        self.members: list[str] = []  # of the first object in it
        self.is_nested = False
        self._untyped = untyped
        self._types: set[type] = set()
        self.numerals = Numerals()
        self._first: list[str] = []  # a few of its texts
        self._has_wide_integer = False  # one that a float would round

    def storable(self, values: list[Any]) -> list[Any]:
        types = set(map(type, values))
        if not types <= _SCALARS:
            self.is_nested = True
            self.members = self.members or list(next((v for v in values if type(v) is dict), ()))
        widest = max(abs(v) for v in values if type(v) is int) if int in types else 0
        self._has_wide_integer = self._has_wide_integer or widest > 2**53
        if not types <= _SCALARS or widest >= 2**63:
            return [_as_scalar(value) for value in values]
        if self._untyped and "" in values:
            return [None if value == "" else value for value in values]
        return values

    def observe(self, values: list[Any]) -> None:
        counted = Counter(values)
        self.filled += len(values) - counted.pop(None, 0)
        self._types.update(set(map(type, values)) - {type(None)})
        if self._types == {str}:
            self._first = self._first or list(counted)[:50]
            self.numerals.observe(counted)
        if self.counts is not None:
            self.counts.update(counted)
            long_text = any(type(value) is str and len(value) > 300 for value in counted)
            if len(self.counts) > MAX_COUNTED_VALUES or long_text:
                self.counts = None

    @property
    def _holds_numerals(self) -> bool:
        return self._types == {str} and self.numerals.are_numbers

    @property
    def _loss(self) -> str:
        if not self._untyped:
            return "the strings that the file had"
        is_version = _VERSION_NAME.search(self.name) and not self.numerals.are_whole
        return self.numerals.loss or ("its versions as written" if is_version else "")

    @property
    def _is_converted(self) -> bool:
        return self._holds_numerals and not self._loss

    @property
    def _sorts_by_value(self) -> bool:
        is_kept = self._holds_numerals and self._loss and self.numerals.are_plain
        return bool(is_kept) and self.filled <= MAX_COLLATED_VALUES

    @property
    def type(self) -> str:
        if self._is_converted:
            return "INTEGER" if self.numerals.are_whole else "REAL"
        if self._types <= {str}:
            return "TEXT"
        if self._types <= {int, bool}:
            return "INTEGER"
        if self._types <= {int, float}:
            return "NUMERIC" if self._has_wide_integer else "REAL"
        return ""

    @property
    def decimals(self) -> int:
        """How many the file showed, if it was always the same number."""
        return self.numerals.scale if self._is_converted else 0

    @property
    def caveat(self) -> str:
        """What would otherwise make a value, a sum or an order mislead."""
        if self._is_converted:
            readings = self.numerals.readings
            return f"In {self.name}, {'; '.join(readings)}." if readings else ""
        if str in self._types and self._types & {int, float}:
            return f"{self.name} mixes numbers and text, which sorts above them: use typeof()."
        if self._types != {str}:
            return ""
        if self._holds_numerals:
            order = "; it sorts by value, but = compares spellings" * self._sorts_by_value
            return f"{self.name} is text, to keep {self._loss}{order}. {self._remedy}"
        if dates := self._mostly(_LOCAL_DATE.fullmatch):
            return f"{self.name} is text: dates like {dates[0][:30]} do not sort by time."
        if self._mostly(is_number):
            misfit = self.numerals.misfit[:40]
            because = f", because of {misfit!r}" if misfit else ""
            return f"{self.name} is text, not numbers{because}. {self._remedy}"
        return ""

    @property
    def _remedy(self) -> str:
        point, comma = (len(self._matching(n.pattern.fullmatch)) for n in (POINT, COMMA))
        mark = ", ','" if comma > point else ""
        return f"For its numbers, use number({sql_name(self.name)}{mark})."

    def _matching(self, test: Callable[[str], object]) -> list[str]:
        return [text for text in self._first if test(text)]

    def _mostly(self, test: Callable[[str], object]) -> list[str]:
        matching = self._matching(test)
        return matching if len(matching) * 2 >= len(self._first) else []

    def sql(self) -> str:
        value = self.stored_as
        if self._is_converted:
            value = self.numerals.sql(value)
            if missing := ", ".join(map(literal, sorted(self.numerals.missing))):
                value = f"iif({self.stored_as} IN ({missing}), NULL, {value})"
        # The cast gives the column an affinity, so that both 500 and '500' find the status 500.
        value = f"CAST({value} AS {self.type})" if self.type else value
        if self._sorts_by_value:
            value += " COLLATE numerals"
        elif self.name.lower() == "level":  # tools disagree on whether it is ERROR or error
            value += " COLLATE NOCASE"
        return f"{value} AS {sql_name(self.name)}"


class Columns:
    """By field. Fields beyond MAX_COLUMNS stay in their record's text alone."""

    def __init__(self, reserved: tuple[str, ...], untyped: bool, delimiter: str) -> None:
        self.by_field: dict[str, Column] = {}
        self.overflowed = False
        self._taken = {name: name for name in reserved}
        self._untyped, self._delimiter = untyped, delimiter

    def admit(self, field: str, on_new: Callable[[Column], object]) -> Column | None:
        if field not in self.by_field and len(self.by_field) < MAX_COLUMNS:
            position = len(self.by_field) + 1
            name = add_unique_name(self._taken, field, position)
            self.by_field[field] = Column(name, position, self._untyped)
            on_new(self.by_field[field])
        self.overflowed = self.overflowed or field not in self.by_field
        return self.by_field.get(field)

    def settle_decimal_mark(self) -> None:
        """1.200 reads either way. Other columns decide, or else the delimiter does."""
        numerals = [column.numerals for column in self.by_field.values()]
        certain = {each.certain_mark for each in numerals} - {""}
        for each in numerals:
            # Semicolons part the cells where a comma is the decimal mark.
            by_delimiter = self._delimiter == ";" and each.has(",")
            each.prefers_comma = certain == {","} if len(certain) == 1 else by_delimiter


def _as_scalar(value: Any) -> Any:
    overflows = type(value) is int and abs(value) >= 2**63
    plain = type(value) in _SCALARS and not overflows
    return value if plain else msgspec.json.encode(value).decode()
