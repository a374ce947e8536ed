"""Numbers as people write them, and whether a column of text can become numbers with no loss."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from itertools import filterfalse
from typing import NamedTuple

MISSING = frozenset(r"- -- – — NA N/A n/a #N/A NaN nan NULL null None \N".split())  # noqa: SIM905

_SPACES = " \u00a0\u202f"
_CODES = "USD|EUR|GBP|JPY|CNY|INR|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|RUB|TRY"
_UNIT = re.compile(rf"(?:US|[ACR])?\$|[€£¥₹₩₽₺₪%]|{_CODES}|kr\.?|zł|Kč")
_FULL_WIDTH = dict(zip("０１２３４５６７８９．，－＋％", "0123456789.,-+%", strict=True))
_TO_ASCII = str.maketrans(_FULL_WIDTH)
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
        rf"{before}{number}-",  # as SAP writes it
        rf"{before}\({before}{number}{after}\){after}",  # a negative amount, in accounts
    )
    common = rf"-?\d++(?:[{decimal_mark}]\d++)?"  # tried first, for speed
    pattern = re.compile(f"{common}| *(?:{'|'.join(forms)}) *", re.ASCII)
    return Notation(pattern, decimal_mark, grouping)


POINT = _notation(".", ",")
COMMA = _notation(",", ".")

_PLAIN = re.compile(r"[-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,3})?", re.ASCII)
_PADDED = re.compile(r"^[^\d.,\n]*0\d", re.MULTILINE)
_PHONE = re.compile(r"^\+[\d ]{8,}$", re.MULTILINE)
_DOTTED_ID = re.compile(rf"{_OCTET}(?:\.(?!0\d){_OCTET}){{2,}}")  # an address or a version
_FRACTIONS = {mark: re.compile(rf"[{mark}](\d+)") for mark in ".,"}
_DIGITS = frozenset("0123456789\n")
_PLAIN_MARKS = _DIGITS | set("+-.eE")


def is_number(text: str) -> bool:
    text = text.translate(_TO_ASCII)
    return bool(POINT.pattern.fullmatch(text) or COMMA.pattern.fullmatch(text))


def read_number(value: object, decimal_mark: str = ".") -> int | float | None:
    """Also SQL's `number()`."""
    if not isinstance(value, str):
        return value if isinstance(value, int | float) else None
    notation, value = COMMA if decimal_mark == "," else POINT, value.translate(_TO_ASCII)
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
    return Decimal(f"-{text[:-1]}" if text.endswith("-") else text)


def _changes(notation: Notation, units: Iterable[str]) -> list[tuple[str, str]]:
    """The replacements, in order, that leave a number as SQL and Python write it."""
    dropped = [(old, "") for old in (*units, *notation.grouping, ")")]
    return [*dropped, (notation.decimal_mark, "."), ("−", "-"), ("(", "-")]


class Numerals:
    """What the texts of one column have shown so far, a batch at a time."""

    def __init__(self) -> None:
        self.notations = [POINT, COMMA]  # those that every text fits
        self.missing: set[str] = set()
        self.units: set[str] = set()
        self.misfit = ""  # the first text that fitted none
        self.prefers_comma = False  # as the decimal mark, where both would fit
        self._full_width: set[str] = set()
        self._marks: set[str] = set()  # the characters seen
        self._scales: dict[str, set[int]] = {".": set(), ",": set()}  # the lengths of fractions
        self._traits: set[str] = set()

    def observe(self, distinct: Collection[str]) -> None:
        if not self.notations:
            return
        texts = [text for text in distinct if text not in MISSING]
        self.missing |= MISSING.intersection(distinct)
        if not all(map(str.isascii, texts)):
            self._full_width |= _FULL_WIDTH.keys() & "".join(texts)
            texts = [text.translate(_TO_ASCII) for text in texts]
        fitting = [n for n in self.notations if all(map(n.pattern.fullmatch, texts))]
        if not fitting:
            misfits = (list(filterfalse(n.pattern.fullmatch, texts)) for n in self.notations)
            self.misfit = min(misfits, key=len)[0]
        self.notations = fitting
        if fitting and texts:
            self._note_traits(texts)

    def has(self, mark: str) -> bool:
        return mark in self._marks

    def _note_traits(self, texts: list[str]) -> None:
        joined = "\n".join(texts)
        marks = set(joined)
        self._marks |= marks
        found: dict[str, object] = {
            "minus last": "-" in marks and "-\n" in f"{joined}\n",
            "padded": _PADDED.search(joined),
            "phone": "+" in marks and _PHONE.search(joined),
        }
        if not marks <= _DIGITS:
            units = [] if marks <= _PLAIN_MARKS else _UNIT.findall(joined)
            self.units.update(units)
            bare = _UNIT.sub("", joined) if units else joined
            found["exponent"] = "e" in bare or "E" in bare
            for mark in marks & {".", ","}:
                fractions = set(_FRACTIONS[mark].findall(bare))
                self._scales[mark].update(map(len, fractions))
                found[f"zero after {mark}"] = any(f[-1] == "0" and f != "0" for f in fractions)
            if POINT not in self.notations:
                dotted = [text for text in texts if "." in text]
                found["not an address"] = not all(map(_DOTTED_ID.fullmatch, dotted))
        long = [text for text in texts if len(text) > 15 or "e" in text or "E" in text]
        with suppress(ValueError):  # most were written from a float, which is quick to check
            long = [text for text in long if repr(float(text)) != text]
        exact = [_exact(text, self.notations[0]) for text in long]
        found["too long for a float"] = not all(map(fits_a_float, exact))
        found["too long for an integer"] = any(abs(number) >= 2**63 for number in exact)
        self._traits.update(trait for trait, is_found in found.items() if is_found)

    @property
    def are_numbers(self) -> bool:
        return bool(self.notations and self._marks)

    @property
    def are_plain(self) -> bool:
        is_odd = self._full_width or "minus last" in self._traits or self.notation is not POINT
        return not is_odd and self._marks <= _PLAIN_MARKS

    @property
    def certain_mark(self) -> str:
        """The decimal mark, if the texts have fractions that only one notation reads."""
        is_certain = len(self.notations) == 1 and not self.are_whole
        return self.notation.decimal_mark if is_certain else ""

    @property
    def notation(self) -> Notation:
        is_open = len(self.notations) > 1 and self._marks & {".", ","}
        return COMMA if is_open and self.prefers_comma else self.notations[0]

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
        if "minus last" in self._traits:
            readings.append("a - at the end was read as a minus")
        if "(" in marks:
            readings.append("parentheses were read as a minus")
        if self.missing:
            readings.append(f"{', '.join(map(repr, sorted(self.missing)))} was read as NULL")
        return readings

    def sql(self, value: str) -> str:
        """An expression that leaves `value` as SQL writes a number."""
        for old in sorted(self._full_width):
            value = f"replace({value}, '{old}', '{_FULL_WIDTH[old]}')"
        for old, new in _changes(self.notation, self.units):
            if set(old) <= self._marks and old != new:
                value = f"replace({value}, {literal(old)}, '{new}')"
        if "minus last" in self._traits:
            value = f"iif(rtrim({value}) LIKE '%-', '-' || {value}, {value})"  # CAST stops at it
        return value


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
