"""The graph's database: a cache of a cache, which workers write and requests read.

Invariant: `files` mirrors the index at one revision, and every batch holds for that revision. Files
are resolved in batches, since neighbours need much the same of other files; a batch's files stand
or fall together.
"""

from contextlib import closing, suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import apsw
import msgspec

from ctxd.index import store
from ctxd.index.jobs import digest_of

FILE_NAME = "graph.db"
NO_CODE = 0  # the batch of a file that has no links
BUSY_MILLISECONDS = 60_000

_SCHEMA = """
CREATE TABLE meta(edition BLOB, origin BLOB, revision INTEGER, last_id INTEGER, files INTEGER);
CREATE TABLE files(
    id INTEGER PRIMARY KEY,  -- as in the index, where each edit gives a new one
    path TEXT UNIQUE,
    batch INTEGER,  -- NULL while it waits to be resolved
    size INTEGER
);
CREATE INDEX files_by_batch ON files(batch);
CREATE TABLE names(id INTEGER PRIMARY KEY, tokens BLOB);
CREATE TABLE links(id INTEGER PRIMARY KEY, fingerprint BLOB, by_name BLOB);
CREATE TABLE batches(
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    is_whole INTEGER,  -- if not, requests resolve its files themselves, and so learn why
    files_read BLOB,
    lookups BLOB,
    libraries BLOB  -- see `Libraries.evidence`
);
CREATE TABLE popularity(path TEXT PRIMARY KEY, users BLOB);
"""


class Mirrored(NamedTuple):
    """The state of the index that the graph describes."""

    origin: bytes
    revision: int
    last_id: int
    files: int


def mirrored(db: apsw.Connection) -> Mirrored:
    return Mirrored(*db.execute("SELECT origin, revision, last_id, files FROM meta").get)


def changed_since(then: Mirrored, graph: apsw.Connection, index: apsw.Connection) -> set[str]:
    """The paths that the index has added, changed or removed. It must be in a transaction."""
    newer = index.execute("SELECT path FROM files WHERE id > ?", (then.last_id,))
    changed = {path for (path,) in newer}
    added = sum(
        graph.execute("SELECT 1 FROM files WHERE path = ?", (path,)).get is None for path in changed
    )
    if index.execute("SELECT count(*) FROM files").get != then.files + added:
        changed |= _paths(graph) - _paths(index)
    return changed


def _paths(db: apsw.Connection) -> set[str]:
    joined = db.execute("SELECT group_concat(path, char(10)) FROM files").get
    return set(joined.split("\n") if joined else ())


def connect(file: Path) -> apsw.Connection:
    db = apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READWRITE)
    db.set_busy_timeout(BUSY_MILLISECONDS)
    db.transaction_mode = "IMMEDIATE"
    db.execute("PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON").fetchall()
    return db


def is_for(file: Path, origin: bytes) -> bool:
    """Whether there is a graph of this very index, made by this very code."""
    with suppress(apsw.Error), closing(connect(file)) as db:
        return bool(db.execute("SELECT edition, origin FROM meta").get == (edition(), origin))
    return False


def create(file: Path, origin: bytes) -> None:
    store.destroy(file)
    file.touch(mode=0o600)
    with closing(connect(file)) as db:
        db.execute("PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = WAL").fetchall()
        with db:
            db.execute(_SCHEMA)
            db.execute("INSERT INTO meta VALUES (?, ?, -1, 0, 0)", (edition(), origin))


@cache
def edition() -> bytes:
    """Changes with the code that makes links."""
    return digest_of(
        msgspec.msgpack.encode(store.edition_of("graph", "frameworks", "libraries", "resolve"))
    )
