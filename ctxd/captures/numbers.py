"""Numbers as people write them, and whether a column of text can become numbers with no loss."""

import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

MISSING = frozenset(r"- -- – — NA N/A n/a #N/A NaN nan NULL null None \N".split())  # noqa: SIM905

_SPACES = " \u00a0\u202f"
_CODES = "USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|RUB|TRY"
_UNIT = re.compile(rf"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪%]|{_CODES}|kr\.?|zł|Kč")
_OCTET = r"(?:25[0-5]|2[0-4]\d|1?\d?\d)"


class Notation(NamedTuple):
    pattern: re.Pattern[str]
    decimal_mark: str
    grouping: str


def _notation(decimal_mark: str, grouping: str) -> Notation:
    grouping += _SPACES + "'’"
    # In threes, or as in India.
    group = f"[{grouping}]"
    whole = rf"\d++|[1-9]\d?\d?(?:{group}\d{{3}})++|[1-9]\d?(?:{group}\d\d)+{group}\d{{3}}"
    # An exponent needs its sign or a fraction, or else a hash such as 1234e56 would be a number.
    fraction = rf"[{decimal_mark}]\d++(?:[eE][-+]?\d{{1,3}})?"
    number = rf"(?:(?:{whole})(?:{fraction}|[eE][-+]\d{{1,3}})?|{fraction})"
    before, after = (
        rf"(?:(?:{_UNIT.pattern})[{_SPACES}]?)?",
        rf"(?:[{_SPACES}]?(?:{_UNIT.pattern}))?",
    )
    forms = (
        rf"[-−+]?{before}{number}{after}",
        rf"{before}[-−+]{number}",
        rf"{before}\({before}{number}{after}\){after}",  # a negative amount, in accounts
    )
    return Notation(re.compile(f" *(?:{'|'.join(forms)}) *", re.ASCII), decimal_mark, grouping)


POINT = _notation(".", ",")
COMMA = _notation(",", ".")

_PLAIN = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_PADDED = re.compile(r"^[^\d.,\n]*0\d", re.MULTILINE)
_PHONE = re.compile(r"^\+[\d ]{8,}$", re.MULTILINE)
_DOTTED_ID = re.compile(rf"{_OCTET}(?:\.(?!0\d){_OCTET}){{2,}}")  # an address or a version
_LONG = re.compile(r"^(?:.{16,}|.*[eE].?\d{3}.*)$", re.MULTILINE)
_FRACTIONS = {mark: re.compile(rf"[{mark}](\d+)") for mark in ".,"}
_DIGITS = frozenset("0123456789\n")


def is_number(text: str) -> bool:
    return bool(POINT.pattern.fullmatch(text) or COMMA.pattern.fullmatch(text))


def read_number(value: object, decimal_mark: str = ".") -> int | float | None:
    """Also SQL's `number()`."""
    if not isinstance(value, str):
        return value if isinstance(value, int | float) else None
    notation = COMMA if decimal_mark == "," else POINT
    if not notation.pattern.fullmatch(value):
        return None
    exact = _exact(value, notation)
    is_whole = exact.as_tuple().exponent == 0 and abs(exact) < 2**63
    return int(exact) if is_whole else float(exact)


def compare_numerals(left: str, right: str) -> int:
    """The collation `numerals`: by value, then by spelling, and words after all numbers."""
    first, second = _sort_key(left), _sort_key(right)
    return (first > second) - (first < second)


@lru_cache(maxsize=4096)
def _sort_key(text: str) -> tuple[bool, Decimal | int, str]:
    return (False, Decimal(text), text) if _PLAIN.fullmatch(text) else (True, 0, text)


def fits_a_float(exact: Decimal) -> bool:
    return Decimal(repr(float(exact))) == exact


def _exact(text: str, notation: Notation) -> Decimal:
    for old, new in _changes(notation, _UNIT.findall(text)):
        text = text.replace(old, new)
    return Decimal(text)


def _changes(notation: Notation, units: Iterable[str]) -> list[tuple[str, str]]:
    """The replacements, in order, that leave a number as SQL and Python write it."""
    dropped = [(old, "") for old in (*units, *notation.grouping, ")")]
    return [*dropped, (notation.decimal_mark, "."), ("−", "-"), ("(", "-")]


class Numerals:
    """What the texts of one column have shown so far, a batch at a time."""

    def __init__(self, prefers_comma: bool) -> None:
        self.notations = [POINT, COMMA]  # those that every text fits
        self.missing: set[str] = set()
        self.units: set[str] = set()
        self.misfit = ""  # the first text that fitted none
        self._prefers_comma = prefers_comma
        self._marks: set[str] = set()  # the characters seen
        self._scales: dict[str, set[int]] = {".": set(), ",": set()}  # the lengths of fractions
        self._traits: set[str] = set()

    def observe(self, distinct: Collection[str]) -> None:
        if not self.notations:
            return
        texts = [text for text in distinct if text not in MISSING]
        self.missing |= MISSING.intersection(distinct)
        fitting = [n for n in self.notations if all(map(n.pattern.fullmatch, texts))]
        if not fitting:
            misfits = (list(filterfalse(n.pattern.fullmatch, texts)) for n in self.notations)
            self.misfit = min(misfits, key=len)[0]
        self.notations = fitting
        if fitting and texts:
            self._note_traits(texts)

    def _note_traits(self, texts: list[str]) -> None:
        joined = "\n".join(texts)
        marks = set(joined)
        self._marks |= marks
        found: dict[str, object] = {
            "padded": _PADDED.search(joined),
            "phone": "+" in marks and _PHONE.search(joined),
        }
        if not marks <= _DIGITS:
            self.units.update(_UNIT.findall(joined))
            bare = _UNIT.sub("", joined)
            found["exponent"] = "e" in bare or "E" in bare
            for mark in marks & {".", ","}:
                fractions = set(_FRACTIONS[mark].findall(bare))
                self._scales[mark].update(map(len, fractions))
                found[f"zero after {mark}"] = any(f[-1] == "0" and f != "0" for f in fractions)
            if POINT not in self.notations:
                dotted = [text for text in texts if "." in text]
                found["not an address"] = not all(map(_DOTTED_ID.fullmatch, dotted))
        long = [_exact(text, self.notation) for text in _LONG.findall(joined)]
        found["too long for a float"] = not all(map(fits_a_float, long))
        found["too long for an integer"] = any(abs(number) >= 2**63 for number in long)
        self._traits.update(trait for trait, is_found in found.items() if is_found)

    @property
    def are_numbers(self) -> bool:
        return bool(self.notations and self._marks)

    @property
    def are_plain(self) -> bool:
        return POINT in self.notations and self._marks <= _DIGITS | set("+-.eE")

    @property
    def notation(self) -> Notation:
        is_open = len(self.notations) > 1 and "," in self._marks
        return COMMA if is_open and self._prefers_comma else self.notations[0]

    @property
    def are_whole(self) -> bool:
        return not (self._scales[self.notation.decimal_mark] or "exponent" in self._traits)

    @property
    def scale(self) -> int:
        """The number of decimals, if all fractions have the same."""
        scales = self._scales[self.notation.decimal_mark]
        return min(scales) if len(scales) == 1 and "exponent" not in self._traits else 0

    @property
    def loss(self) -> str:
        """What would be lost if they became numbers."""
        traits, marks = self._traits, self._marks
        if len(self.units) > 1:
            return f"its units ({', '.join(sorted(self.units))})"
        if "padded" in traits:
            return "its leading zeros"
        if "phone" in traits and not marks & {"-", "−"}:
            return "its + signs"
        if f"too long for {'an integer' if self.are_whole else 'a float'}" in traits:
            return "all its digits"
        if marks <= _DIGITS | {"."}:  # nothing shows that they are amounts
            if POINT not in self.notations and "not an address" not in traits:
                return "its dots"
            if self.notation is POINT and "zero after ." in traits and not self.scale:
                return "3.10 apart from 3.1"
        if "(" in marks and marks <= _DIGITS | set("() "):
            return "its parentheses"
        return ""

    @property
    def readings(self) -> list[str]:
        """How they were read, where a reader of the numbers alone could not tell."""
        notation, marks = self.notation, self._marks
        grouping = sorted(marks & {",", ".", " "} - {notation.decimal_mark})
        readings = [f"{unit} was left off" for unit in self.units]
        if len(self.notations) > 1 and marks & {".", ","}:
            readings.append(f"{notation.decimal_mark!r} was read as the decimal mark")
        elif grouping and self.are_whole and not self.units:
            readings.append(f"{grouping[-1]!r} was read as grouping digits")
        if "(" in marks:
            readings.append("parentheses were read as a minus")
        if self.missing:
            readings.append(f"{', '.join(map(repr, sorted(self.missing)))} was read as NULL")
        return readings

    def sql(self, value: str) -> str:
        """An expression that leaves `value` as SQL writes a number."""
        for old, new in _changes(self.notation, self.units):
            if set(old) <= self._marks and old != new:
                value = f"replace({value}, {literal(old)}, '{new}')"
        return value


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
