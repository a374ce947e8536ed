"""Comparing two versions of a file.

Both are redacted whole before they are compared, never the other way round: a hunk may show only
the middle of a secret, where nothing marks it as one.
"""

import time
from collections.abc import Iterator, Sequence, Set
from difflib import Match, SequenceMatcher
from itertools import groupby, zip_longest
from typing import NamedTuple

from ctxd.context.quotes import Span

PATIENCE = 0.25  # seconds


class Hunk(NamedTuple):
    first: int  # of the lines that changed, in the new version
    last: int
    rows: list[str]  # as `git diff` prints them


class _Matcher(SequenceMatcher[str]):
    """Out of patience, it calls the rest changed: coarse, but still true."""

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new)
        self._deadline = time.monotonic() + PATIENCE

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        if time.monotonic() > self._deadline:
            return Match(alo, blo, 0)
        return super().find_longest_match(alo, ahi, blo, bhi)


def hunks(
    old: Sequence[str], new: Sequence[str], old_above: int = 0, new_above: int = 0
) -> Iterator[Hunk]:
    """For two stretches of a file, say how many lines lie above each."""
    for group in _Matcher(old, new).get_grouped_opcodes():
        (_, old_from, _, new_from, _), (_, _, old_to, _, new_to) = group[0], group[-1]
        removed = _range(old_above + old_from, old_above + old_to)
        rows = [f"@@ -{removed} +{_range(new_above + new_from, new_above + new_to)} @@"]
        for tag, a, b, c, d in group:
            if tag == "equal":
                rows += [f" {line}" for line in new[c:d]]
            else:
                rows += [f"-{line}" for line in old[a:b]] + [f"+{line}" for line in new[c:d]]
        changes = [change for change in group if change[0] != "equal"]
        first = max(1, min(changes[0][3] + 1, changes[0][4]))
        yield Hunk(new_above + first, new_above + max(first, changes[-1][4]), rows)


def hunks_outside(
    old: Sequence[str], new: Sequence[str], old_taken: Set[int], new_taken: Set[int]
) -> Iterator[tuple[Hunk, int]]:
    """Without context, blank lines, or the lines at some indexes. Each with its first old line."""
    was = [n for n, line in enumerate(old) if n not in old_taken and line.strip()]
    now = [n for n, line in enumerate(new) if n not in new_taken and line.strip()]
    for tag, a, b, c, d in _Matcher([old[n] for n in was], [new[n] for n in now]).get_opcodes():
        for removed, added in (
            zip_longest(_runs(was[a:b]), _runs(now[c:d])) if tag != "equal" else ()
        ):
            removed = removed or range(*[was[a - 1] + 1 if a else 0] * 2)
            added = added or range(*[now[c - 1] + 1 if c else 0] * 2)
            rows = [
                f"@@ -{_range(removed.start, removed.stop)} +{_range(added.start, added.stop)} @@"
            ]
            rows += [f"-{old[n]}" for n in removed] + [f"+{new[n]}" for n in added]
            first = max(1, added.start + bool(added))
            yield Hunk(first, max(first, added.stop), rows), removed.start + 1


def _runs(numbers: Sequence[int]) -> Iterator[range]:
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        found = [number for _, number in run]
        yield range(found[0], found[-1] + 1)


def lines_before(old: Sequence[str], new: Sequence[str], span: Span) -> Span | None:
    """Where lines of the new version were in the old one; None if they are all new."""
    first, last = span
    if list(old[first - 1 : last]) == list(new[first - 1 : last]):
        return span
    kept = [
        (a + max(first - b, 1), a + min(last - b, size))
        for a, b, size in _Matcher(old, new).get_matching_blocks()
        if any(map(str.strip, new[max(b, first - 1) : min(b + size, last)]))
    ]
    return (kept[0][0], kept[-1][1]) if kept else None


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"
