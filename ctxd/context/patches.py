"""A file's diff, divided among its definitions."""

from collections.abc import Iterator
from typing import NamedTuple

from ctxd.context.hunks import Hunk, hunks, hunks_outside
from ctxd.resolve import Definition
from ctxd.survey.changes import Change, ChangedFile


class Patch(NamedTuple):
    path: str
    change: Change | None  # None for a file's top level, or a file that is not code
    hunks: list[Hunk]

    @property
    def name(self) -> str:
        definition = self.change and (self.change.new or self.change.old)
        return definition.symbol.qualified_name if definition else ""

    @property
    def rows(self) -> list[str]:
        return [row for hunk in self.hunks for row in hunk.rows]

    @property
    def span(self) -> tuple[int, int]:
        """Its lines in the new version; (0, 0) for a definition that is removed."""
        is_removed = self.change is not None and self.change.new is None
        return (0, 0) if is_removed else (self.hunks[0].first, self.hunks[-1].last)


def patches(file: ChangedFile) -> list[Patch]:
    """A function is compared with its old self, wherever that stood."""
    old, new = file.old_lines, file.new_lines
    whole = [change for change in file.changes if _is_compared_whole(change)]
    found = []
    for change in whole:
        was, now = _extent(change.old), _extent(change.new)
        compared = hunks(old[was.start : was.stop], new[now.start : now.stop], was.start, now.start)
        found.append(Patch(file.path, change, list(compared)))
    if not file.changes:
        found.append(Patch(file.path, None, list(hunks(old, new))))
    else:
        found += _rest(file, whole)
    return [patch for patch in found if patch.hunks]


def _rest(file: ChangedFile, whole: list[Change]) -> Iterator[Patch]:
    """The changes to types' own lines and to the top level."""
    old_taken = {line for change in whole for line in _extent(change.old)}
    new_taken = {line for change in whole for line in _extent(change.new)}
    holders = [change for change in file.changes if change not in whole]
    held: dict[Change | None, list[Hunk]] = {}
    for hunk, old_line in hunks_outside(file.old_lines, file.new_lines, old_taken, new_taken):
        adds = hunk.rows[-1].startswith("+")
        around = [
            (len(extent), number)
            for number, change in enumerate(holders)
            if (hunk.first if adds else old_line) - 1
            in (extent := _extent(change.new if adds else change.old))
        ]
        held.setdefault(holders[min(around)[1]] if around else None, []).append(hunk)
    return (Patch(file.path, change, found) for change, found in held.items())


def _is_compared_whole(change: Change) -> bool:
    return all(d is None or d.is_callable or not any(d.file.inside(d)) for d in change)


def _extent(definition: Definition | None) -> range:
    """Counted from 0."""
    symbol = definition and definition.symbol
    return range(symbol.start_line - 1, symbol.end_line) if symbol else range(0)
