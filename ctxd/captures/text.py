"""Fitting text into a budget of bytes. Every cut is marked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import apsw

CUT = "…"
_SOME = ", in part"


class Section(NamedTuple):
    title: str  # empty for none
    items: Sequence[str]
    share: float  # of the budget, before any section gets more
    is_essential: bool = False  # gets its share before the others do


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def clip(text: str, max_bytes: int) -> str:
    data = text[: max_bytes + 1].encode(errors="replace")
    if len(data) <= max_bytes:
        return text
    return data[: max_bytes - size(CUT)].decode(errors="ignore") + CUT


def one_line(text: str, max_bytes: int) -> str:
    return clip(" ".join(text[: max_bytes * 4].split()), max_bytes)


def verbatim(line: str, max_bytes: int) -> str:
    """But for a ruler's length."""
    return clip(re.sub(r"([-=_~⎯ ])\1{3,}", r"\1\1\1", line.strip()), max_bytes)


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def readable_size(byte_count: int) -> str:
    for unit, factor in (("MB", 1_000_000), ("KB", 1000)):
        if abs(byte_count) >= factor:
            return f"{byte_count / factor:,.1f} {unit}"
    return f"{byte_count} B"


def sql_name(name: str) -> str:
    """The name as a query must spell it."""
    is_bare = re.fullmatch(r"[^\W\d]\w*", name) and name.upper() not in apsw.keywords
    return name if is_bare else '"' + name.replace('"', '""') + '"'


def fit(opening: str, sections: Sequence[Section], closing: str, max_bytes: int) -> str:
    """Each section gets its share; what is left then goes round, one item each, in order."""
    room = budget = max_bytes - size(opening) - size(closing) - 1
    shown = [0] * len(sections)

    def take(index: int, allowance: float) -> int:
        title, items, *_ = sections[index]
        if shown[index] == len(items):
            return 0
        cost = size(items[shown[index]]) + 1
        cost += size(f"{title}{_SOME}:\n") if title and not shown[index] else 0
        if cost > allowance:
            return 0
        shown[index] += 1
        return cost

    for index in sorted(range(len(sections)), key=lambda at: not sections[at].is_essential):
        allowance = budget * sections[index].share
        while cost := take(index, min(allowance, room)):
            allowance -= cost
            room -= cost
    before = None
    while room != before:
        before = room
        for index in range(len(sections)):
            room -= take(index, room)

    lines = [opening]
    for (title, items, *_), count in zip(sections, shown, strict=True):
        if title and count:
            lines.append(f"{title}{_SOME if count < len(items) else ''}:")
        lines += items[:count]
    return "\n".join([*lines, closing])
