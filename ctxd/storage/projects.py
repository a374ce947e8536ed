"""`projects.db`: which data folder belongs to which project.

A data folder is never moved or deleted, so a wrong match loses nothing, and `adopt` mends it.
Release 0.1 named each folder after its project's path alone: one that is not listed here yet
belongs to the project at that path.
"""

import os
import secrets
from contextlib import AbstractContextManager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import apsw

from ctxd import paths
from ctxd.errors import NotFound
from ctxd.storage import identity
from ctxd.storage.database import CannotWrite, open_database
from ctxd.storage.identity import FolderId

MIGRATIONS = (
    """
    CREATE TABLE projects(
        id INTEGER PRIMARY KEY,
        folder TEXT NOT NULL,
        root BLOB NOT NULL,
        inode TEXT NOT NULL,
        born INTEGER NOT NULL,
        witnesses TEXT NOT NULL,
        origin TEXT NOT NULL
    );
    """,
)


class _Record(NamedTuple):
    id: int | None
    folder: str
    root: bytes
    inode: str
    born: int
    witnesses: str
    origin: str

    def shares(self, witnesses: set[str]) -> bool:
        return not witnesses.isdisjoint(self.witnesses.split())


def data_dir(root: Path) -> Path:
    """Holds the project's notes, captures and conversations."""
    home = paths.private_dir(paths.data_home())
    return paths.private_dir(home / _folder_of(home, root, identity.folder_id(root)))


def left_behind(root: Path) -> list[Path]:
    """The paths of projects that are gone, or were replaced by this one, and left notes."""
    own, home = data_dir(root).name, paths.data_home()
    with _registry(home) as db:
        last_seen = {record.folder: Path(os.fsdecode(record.root)) for record in _records(db)[::-1]}
    return sorted(
        path
        for folder, path in last_seen.items()
        if folder != own and (path == root or not path.exists())
        if (home / folder / "memory.db").exists()
    )


def adopt(root: Path, old_root: Path) -> None:
    """Trade data with the project that was at `old_root`. Doing it again trades back."""
    own, home = data_dir(root).name, paths.data_home()
    with _registry(home) as db, db:
        records = _records(db)
        there = (r.folder for r in records if r.root == os.fsencode(old_root) and r.folder != own)
        folder = next(there, None) or _unlisted(home, old_root, records)
        if not folder:
            raise NotFound(
                f"ctxd keeps nothing for a project at {old_root}.",
                "Give the whole path that the project had. `ctxd doctor` lists those it knows.",
            )
        if not any(record.folder == folder for record in records):
            _save(db, _Record(None, folder, os.fsencode(old_root), "", 0, "", ""))
        db.execute(
            "UPDATE projects SET folder = iif(folder = ?1, ?2, ?1) WHERE folder IN (?1, ?2)",
            (own, folder),
        )
    _folder_of.cache_clear()


@lru_cache(maxsize=8)
def _folder_of(home: Path, root: Path, folder_id: FolderId) -> str:
    witnesses = " ".join(sorted(identity.witnesses(root)))
    now = _Record(None, "", os.fsencode(root), *folder_id, witnesses, identity.origin(root))
    with suppress(CannotWrite), _registry(home) as db:
        now = _matched(now, records := _records(db))
        if now not in records:
            with db:  # again under the lock, so that two first commands agree
                now = _matched(now._replace(id=None), _records(db))
                _save(db, now)
    # On a full or read-only disk, what is there can still be read.
    return now.folder or paths.project_key(root)


def _matched(now: _Record, records: list[_Record]) -> _Record:
    """`now` with its folder, and with the id of the record that it replaces."""
    witnesses = set(now.witnesses.split())
    for old in records:  # the very same folder, renamed or not
        is_familiar = old.root == now.root or old.shares(witnesses)
        is_proven = old.born == now.born if old.born and now.born else is_familiar
        if old.inode == now.inode and is_proven:
            return now._replace(id=old.id, folder=old.folder)
    for old in records:  # restored or cloned again in its place; the original may yet turn up
        if old.root == now.root and (old.shares(witnesses) or "" != old.origin == now.origin):
            return now._replace(folder=old.folder)
    for old in records:  # moved to another disk, and not just copied
        if old.shares(witnesses) and not old.shares(
            identity.witnesses(Path(os.fsdecode(old.root)))
        ):
            return now._replace(id=old.id, folder=old.folder)
    key = paths.project_key(Path(os.fsdecode(now.root)))
    is_taken = any(old.folder == key for old in records)
    return now._replace(folder=f"{key}-{secrets.token_hex(4)}" if is_taken else key)


def _unlisted(home: Path, root: Path, records: list[_Record]) -> str:
    key = paths.project_key(root)
    return key if (home / key).is_dir() and all(old.folder != key for old in records) else ""


def _registry(home: Path) -> AbstractContextManager[apsw.Connection]:
    return open_database(home / "projects.db", MIGRATIONS)


def _records(db: apsw.Connection) -> list[_Record]:
    """The latest first."""
    return [_Record(*row) for row in db.execute("SELECT * FROM projects ORDER BY id DESC")]


def _save(db: apsw.Connection, record: _Record) -> None:
    db.execute("REPLACE INTO projects VALUES (?, ?, ?, ?, ?, ?, ?)", record)
