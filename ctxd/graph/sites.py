"""How likely a line is to run when its function does, from the conditions that stand before it."""

import math
from bisect import bisect_left
from typing import NamedTuple

from ctxd.languages.facts import Landmarks
from ctxd.resolve import Definition

# Costs, as in `reach`
IN_BRANCH = 0.45  # for each one around it
DEEPEST = 3  # branches that count
AFTER_EXITS = 0.4  # by the logarithm of how many come before it
IN_FAILURE = 1.3  # it catches or raises


class Site(NamedTuple):
    cost: float = 0
    conditions: tuple[int, ...] = ()  # the first lines of the branches around it
    is_failure: bool = False


class Sites:
    """The lines of one function."""

    def __init__(self, function: Definition) -> None:
        marks = function.table.host.detail.landmarks or Landmarks()
        ends = dict(sorted(zip(marks.extents[::2], marks.extents[1::2], strict=True)))
        first = function.symbol.line

        def spans(starts: list[int]) -> list[tuple[int, int]]:
            return sorted({(start, ends.get(start, start)) for start in starts if start > first})

        self._branches, self._failures = spans(marks.branches), spans(marks.catches + marks.raises)
        self._exits = sorted(end for _, end in spans(marks.returns + marks.raises))

    def at(self, line: int) -> Site:
        conditions = tuple(start for start, end in self._branches if start < line <= end)
        is_failure = any(start <= line <= end for start, end in self._failures)
        cost = (
            IN_BRANCH * min(len(conditions), DEEPEST)
            + AFTER_EXITS * math.log1p(bisect_left(self._exits, line))
            + IN_FAILURE * is_failure
        )
        return Site(cost, conditions, is_failure)
