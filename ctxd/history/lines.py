"""Following lines back through the stored log, as `git log -L` does."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import apsw
from msgspec import msgpack

from ctxd.history import store
from ctxd.history.store import Version
from ctxd.index import documents
from ctxd.index.jobs import Policy
from ctxd.workspace.git import Commit, Lines, Repository
from ctxd.workspace.git.edits import UNCHANGED, Hunk, Parent, short


class _CannotTell(Exception):
    """The lines lead out of what is stored."""


class _Place(NamedTuple):
    """Lines of a version. They count from 0, and the end is one past the last."""

    path: str
    blob: int
    start: int
    end: int

    @property
    def lines(self) -> Lines:
        return Lines(self.path, self.start + 1, self.end)


def log(
    file: Path,
    repository: Repository,
    policy: Policy,
    lines: Lines,
    count: int,
    text: Sequence[str] | None = None,
) -> list[Commit] | None:
    """The newest commits to some committed lines, redacted; None if that is not stored.

    With a `text`, only if that is the committed one.
    """
    with (
        suppress(apsw.Error, _CannotTell, *documents.DAMAGE),
        closing(apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READONLY)) as db,
        db,
    ):
        row = db.execute(
            "SELECT head, dropped, blob FROM meta, committed"
            " WHERE edition = ? AND stamp = ? AND path = ?",
            (store.edition(repository, policy), repr(repository.stamp()), lines.path),
        ).get
        if row and (text is None or _blob_of(text, row[0]) == row[2]):
            walk = _Walk(db, msgpack.decode(row[1], type=set[int]))
            commits = walk.back(_Place(lines.path, row[2], lines.first - 1, lines.last))
            return [commit for _, commit in zip(range(count), commits, strict=False)]
    return None


def _blob_of(text: Sequence[str], head: str) -> int:
    data = ("\n".join(text) + "\n").encode(errors="replace")
    hashing = hashlib.sha256 if len(head) == 64 else hashlib.sha1
    return short(hashing(b"blob %d\0" % len(data) + data).hexdigest())


class _Walk:
    def __init__(self, db: apsw.Connection, dropped: set[int]) -> None:
        self._db = db
        self._dropped = dropped
        self._versions: dict[str, list[Version]] = {}
        self._waiting: dict[tuple[int, str], tuple[Version, _Place]] = {}

    def back(self, place: _Place) -> Iterator[Commit]:
        self._follow(place, before=float("inf"))
        while self._waiting:
            version, place = self._waiting.pop(max(self._waiting))
            steps = [_step(place, parent) for parent in store.parents_of(version.parents)]
            # Lines that a merge took whole from one side have no history on the other.
            steps = [step for step in steps if not step[1]][:1] or steps
            (before, touched), *merged = steps
            if touched and not merged:
                yield self._commit(version.number, before, place, touched)
            for earlier, _ in steps:
                if earlier:
                    self._follow(earlier, before=version.number)

    def _follow(self, place: _Place, before: float) -> None:
        if place.path not in self._versions:
            self._versions[place.path] = store.versions(self._db, place.path)
        for version in self._versions[place.path]:
            is_earlier = version.number < before and version.number not in self._dropped
            if is_earlier and version.blob in (place.blob, UNCHANGED):
                _, other = self._waiting.get((version.number, place.path), (version, place))
                if other != place:
                    start, end = min(place.start, other.start), max(place.end, other.end)
                    place = place._replace(start=start, end=end)
                self._waiting[version.number, place.path] = version, place
                return
        raise _CannotTell

    def _commit(
        self, number: int, before: _Place | None, after: _Place, touched: list[Hunk]
    ) -> Commit:
        query = "SELECT lower(hex(id)), author, date, message, size FROM commits WHERE number = ?"
        commit, author, date, message, size = self._db.execute(query, (number,)).get
        is_cosmetic = before is not None and all(hunk.is_cosmetic for hunk in touched)
        sides = before.lines if before else None, after.lines
        return Commit(commit, author, date, message, *sides, is_cosmetic, size)


def _step(place: _Place, parent: Parent) -> tuple[_Place | None, list[Hunk]]:
    """Where some lines were in a parent, if they were, and the hunks that changed them."""
    start, end, touched = place.start, place.end, []
    for hunk in parent.hunks:
        if hunk.start >= place.end:
            break
        if hunk.end <= place.start:
            start = place.start + hunk.old_end - hunk.end
        else:
            touched.append(hunk)
            start = hunk.old_start if hunk.start <= place.start else start
        end = max(place.end, hunk.end) + hunk.old_end - hunk.end
    is_there = parent.path and start < end
    return _Place(parent.path, parent.blob or place.blob, start, end) if is_there else None, touched
