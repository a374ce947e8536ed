"""From the text of a whole log to which lines each commit changed. No code is kept."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from msgspec import Struct

from ctxd.workspace.formatting import is_cosmetic

LOG_FORMAT = "%x00%H%x00%an%x00%as%x00%B%x00"
UNCHANGED = 0  # stands for the blob of a file that was only renamed

_BLOBS = re.compile(rb"^index ([\w,]+)\.\.(\w+)", re.MULTILINE)
_PATHS = re.compile(rb"^--- (?:a/(.*?)|/dev/null)\t?\n\+\+\+ b/(.*?)\t?$", re.MULTILINE)
_RENAME = re.compile(rb"^rename from (.*)\nrename to (.*)$", re.MULTILINE)
_RANGE = re.compile(rb"[-+](\d+)(?:,(\d+))?")
_LAYOUT = b" \t\r\n,;'\"+-"


class Hunk(Struct, array_like=True, omit_defaults=True, gc=False):
    """Lines count from 0, and an end is one past the last."""

    old_start: int
    old_end: int
    start: int
    end: int
    is_cosmetic: bool = False


class Parent(Struct, array_like=True, gc=False):
    path: str  # empty for a new file
    blob: int
    hunks: list[Hunk]


class Edit(NamedTuple):
    """How one version of a file came about. That of a merge has several parents."""

    path: str
    blob: int
    parents: list[Parent]


class Revision(NamedTuple):
    id: str
    author: str
    date: str
    message: str
    edits: list[Edit | None]  # None for what has no lines to follow, such as a deletion


def short(blob: str | bytes) -> int:
    return int(blob[:15], 16)


def revisions(log: Iterator[bytes]) -> Iterator[Revision]:
    """`log` is the lines of `git log -c -U0 --full-index` in LOG_FORMAT."""
    revision: Revision | None = None
    rows: list[bytes] = []
    for line in log:
        if not line.startswith((b"\0", b"diff --")):
            rows.append(line)
            continue
        if revision and rows[0].startswith(b"diff --"):
            revision.edits.append(_edit(b"".join(rows)))
        rows = [line]
        if line[0] == 0:
            yield from filter(None, [revision])
            marks = line.count(0)
            while marks < LOG_FORMAT.count("%x00"):
                rows.append(next(log, b"\0"))
                marks += rows[-1].count(0)
            commit, author, date, message = b"".join(rows).decode(errors="replace").split("\0")[1:5]
            revision = Revision(commit, author, date, message.strip(), [])
    if revision:
        if rows[0].startswith(b"diff --"):
            revision.edits.append(_edit(b"".join(rows)))
        yield revision


def _edit(patch: bytes) -> Edit | None:
    head, *hunks = patch.split(b"\n@@")
    blobs, paths = _BLOBS.search(head), _PATHS.search(head) or _RENAME.search(head)
    if not paths or (blobs and not hunks):
        return None
    old, new = ((path or b"").decode(errors="replace") for path in paths.groups())
    if not blobs:
        return Edit(new, UNCHANGED, [Parent(old, UNCHANGED, [])])
    parents = [short(blob) for blob in blobs[1].split(b",")]
    if len(parents) == 1:
        return Edit(new, short(blobs[2]), [Parent(old, parents[0], _plain(new, hunks))])
    merged = [
        Parent(old if blob else "", blob, _against(side, len(parents), hunks))
        for side, blob in enumerate(parents)
    ]
    return Edit(new, short(blobs[2]), merged)


def _plain(path: str, hunks: list[bytes]) -> list[Hunk]:
    found, sides = [], []
    for hunk in hunks:
        head, _, rows = hunk.partition(b"\n")
        ends = []
        for first, count in _RANGE.findall(head)[:2]:
            size = int(count or 1)
            ends += [int(first) - bool(size), int(first) - bool(size) + size]
        removed, _, added = (b"\n" + rows).partition(b"\n+")
        sides.append((removed, added and b"\n+" + added))
        whole = Hunk(ends[0], ends[1], ends[2], ends[3], _is_cosmetic(path, *sides[-1]))
        converts = removed and added and (b"\r" in removed) != (b"\r" in added)
        found += _beyond_line_ends(whole, rows) if converts else [whole]
    # Where a formatter has moved a bracket, only the hunks together show it.
    if len(found) > 1 and _is_cosmetic(path, *map(b"".join, zip(*sides, strict=True))):
        for one in found:
            one.is_cosmetic = True
    return found


def _beyond_line_ends(hunk: Hunk, rows: bytes) -> list[Hunk]:
    """Converting line ends rewrites every line, and would give them all one history."""
    is_same = hunk.is_cosmetic
    old, new = (
        [row[1:].rstrip(b"\r") for row in rows.split(b"\n") if row.startswith(sign)]
        for sign in (b"-", b"+")
    )
    return [
        Hunk(hunk.old_start + a, hunk.old_start + b, hunk.start + c, hunk.start + d, is_same)
        for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def _is_cosmetic(path: str, removed: bytes, added: bytes) -> bool:
    may_be = removed.translate(None, _LAYOUT) == added.translate(None, _LAYOUT)  # far quicker
    return may_be and is_cosmetic(path, "\n@@" + (removed + added).decode(errors="replace"))


def _against(side: int, sides: int, hunks: list[bytes]) -> list[Hunk]:
    """One parent's hunks, from a merge's. Its rows begin with a mark for each parent."""
    found: list[Hunk] = []
    for hunk in hunks:
        head, *rows = hunk.removesuffix(b"\n").split(b"\n")
        starts = [int(first) - 1 for first, _ in _RANGE.findall(head)]
        old, new = starts[side], starts[sides]
        for marks in (row[:sides] for row in rows if not row.startswith(b"\\")):
            mark, is_kept = marks[side : side + 1], b"-" not in marks
            is_old = mark == b"-" or (is_kept and mark == b" ")
            if is_old != is_kept:
                if not found or (found[-1].old_end, found[-1].end) != (old, new):
                    found.append(Hunk(old, old, new, new))
                found[-1].old_end, found[-1].end = old + is_old, new + is_kept
            old, new = old + is_old, new + is_kept
    return found
