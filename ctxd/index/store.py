"""The database, and its one writer.

Invariant: a file's stamp, text, facts and search rows change in one transaction. A reader sees the
old file or the new one, never a mix, and a crash leaves nothing to repair.

It is a cache. One that is damaged, or was made by other code or under another policy, is deleted
whole, which is also what removes text that a new redaction pattern would hide.
"""

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import apsw
import msgspec

import ctxd
from ctxd.index import names, passages
from ctxd.index.jobs import Content, Outcome, Policy, digest_of
from ctxd.index.readers import Readers
from ctxd.paths import private_dir
from ctxd.workspace.files import UNKNOWN

FILE_NAME = "project_context.db"
WAL_BYTES = 16 << 20  # past this the writer waits for readers,
MAX_WAL_BYTES = 64 << 20  # and past this it cuts them off
STEP_PAGES = 200
DAMAGE = (apsw.CorruptError, apsw.NotADBError)

SCHEMA = f"""
CREATE TABLE meta(key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files(
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, language TEXT, stamp INTEGER,
    digest BLOB, redactions BLOB, unparsed TEXT, reading BLOB
);
CREATE TABLE contents(id INTEGER PRIMARY KEY, names BLOB, facts BLOB, text BLOB);
CREATE TABLE skipped(path TEXT PRIMARY KEY, stamp INTEGER, reason TEXT) WITHOUT ROWID;
CREATE TABLE charsets(folder TEXT PRIMARY KEY, said TEXT) WITHOUT ROWID;
{names.SCHEMA}
{passages.SCHEMA}
"""
_SETTINGS = """
PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
PRAGMA secure_delete = ON; PRAGMA wal_autocheckpoint = 0; PRAGMA temp_store = MEMORY;
"""
_WAIT_FOR_READERS_MS = 250

Steps = Iterator[bool]  # slow work, cut up so that an edit can pass between the parts


class IndexStore:
    def __init__(self, folder: Path, policy: Policy) -> None:
        self.file = private_dir(folder) / FILE_NAME
        self.policy = policy
        edition = digest_of(msgspec.msgpack.encode([code_edition(), policy]))
        self._db = _open_existing(self.file, edition) or _create(self.file, edition)
        self._inode = self.file.stat().st_ino
        self._has_new_content = False
        self._patient_until = 0
        self.readers = Readers(self.file)
        self.version = version_of(self._db)
        self.built = bool(_get(self._db, "built"))
        self.updated_at = float(_get(self._db, "updated_at") or 0)

    def close(self) -> None:
        self.readers.close()
        with suppress(apsw.Error):
            self._db.close()

    @property
    def is_in_place(self) -> bool:
        """False once someone has deleted or replaced the file."""
        try:
            return self.file.stat().st_ino == self._inode
        except OSError:
            return False

    @property
    def has_changes(self) -> bool:
        return self._db.in_transaction

    def size(self) -> int:
        return _size(self.file) + _size(f"{self.file}-wal")

    def known(self) -> Iterator[tuple[str, int, str, str]]:
        """Each file's path and stamp, why it is skipped, and why it is not parsed."""
        yield from self._db.execute(
            "SELECT path, stamp, '', unparsed FROM files"
            " UNION ALL SELECT path, stamp, reason, '' FROM skipped"
        )

    def digest(self, path: str) -> bytes:
        """Of a text that need not be parsed again if it is found unchanged."""
        query = "SELECT digest FROM files WHERE path = ? AND reading IS NULL"
        return self._db.execute(query, (path,)).get or b""

    def charsets(self) -> dict[str, str]:
        """For each folder whose .editorconfig states encodings, what it said."""
        return dict(self._db.execute("SELECT folder, said FROM charsets"))

    def restate_charsets(self, folder: str, said: str) -> None:
        """The files below the folder lose their stamps, so that they are read again."""
        self._write("REPLACE INTO charsets VALUES (?, ?)", folder, said)
        for table in ("files", "skipped"):
            below = "?2 = '' OR instr(path, ?2 || '/') = 1"
            self._write(f"UPDATE {table} SET stamp = ?1 WHERE {below}", UNKNOWN, folder)

    def remove(self, paths: Sequence[str]) -> None:
        for path in paths:
            self._write("DELETE FROM skipped WHERE path = ?", path)
            if file_id := self._db.execute("SELECT id FROM files WHERE path = ?", (path,)).get:
                self._write("DELETE FROM files WHERE id = ?", file_id)
                self._write("DELETE FROM contents WHERE id = ?", file_id)
                self._write("DELETE FROM names WHERE rowid = ?", file_id)
                passages.delete(self._db, file_id)
                self._has_new_content = True

    def put(self, path: str, outcome: Outcome) -> None:
        """Unless only its stamp is new, the path must have been removed first."""
        if outcome.content:
            self._insert(path, outcome, outcome.content)
        elif outcome.skipped:
            self._write(
                "INSERT INTO skipped VALUES (?, ?, ?)", path, outcome.stamp, outcome.skipped
            )
        else:
            self._write("UPDATE files SET stamp = ? WHERE path = ?", outcome.stamp, path)
            return
        self._has_new_content = True

    def commit_if_large(self) -> None:
        if _size(f"{self.file}-wal") > WAL_BYTES:
            self.commit()

    def mark_built(self) -> None:
        """From now on `tidy` does the merging: in a large index it would slow each edit down."""
        self._write("REPLACE INTO meta VALUES ('built', 1)")
        for table in self._full_text_tables():
            self._write(f"INSERT INTO {table}({table}, rank) VALUES ('automerge', 0)")
        self.commit()
        self.built = True

    def commit(self) -> None:
        if not self.has_changes:
            return
        if self._has_new_content:
            self.updated_at, self._has_new_content = time.time(), False
            self._write("REPLACE INTO meta VALUES ('updated_at', ?)", self.updated_at)
            self._write("UPDATE meta SET value = value + 1 WHERE key = 'revision'")
        self._db.execute("COMMIT")
        self.version = version_of(self._db)
        self._bound_wal()

    def roll_back(self) -> None:
        with suppress(apsw.Error):  # SQLite may have done so itself
            self._db.execute("ROLLBACK")

    def compact(self) -> Steps:
        """Rewrite the full-text tables whole. It speeds search, and wipes removed files' words."""
        for table in self._full_text_tables():
            if self._merge(table, -STEP_PAGES):  # a negative number starts a merge of everything
                yield True
        yield from self.tidy()
        self._checkpoint(_WAIT_FOR_READERS_MS)

    def tidy(self) -> Steps:
        """Do the merging that edits have put off, and give space back."""
        for table in self._full_text_tables():
            while self._merge(table, STEP_PAGES):
                yield True
        while self._db.pragma("freelist_count") * 10 > self._db.pragma("page_count"):
            self._db.execute(f"PRAGMA incremental_vacuum({STEP_PAGES})").fetchall()
            self._bound_wal()
            yield True
        self._checkpoint(0)
        self._db.release_memory()

    def _full_text_tables(self) -> list[str]:
        query = "SELECT name FROM sqlite_schema WHERE sql LIKE '%USING fts5(%'"
        return [str(name) for (name,) in self._db.execute(query)]

    def _merge(self, table: str, pages: int) -> bool:
        """Whether there was anything to do."""
        before = self._db.total_changes()
        self._write(f"INSERT INTO {table}({table}, rank) VALUES ('merge', ?)", pages)
        has_worked = self._db.total_changes() - before > 1
        self.commit()
        return has_worked

    def _insert(self, path: str, outcome: Outcome, content: Content) -> None:
        redactions = msgspec.msgpack.encode(content.redactions) if content.redactions else None
        row = (path, content.language, outcome.stamp, outcome.digest, redactions, content.unparsed)
        reading = msgspec.msgpack.encode(content.reading) if content.reading else None
        self._write("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row, reading)
        file_id = self._db.last_insert_rowid()
        packed = content.packed_names, content.facts, content.text
        self._write("INSERT INTO contents VALUES (?, ?, ?, ?)", file_id, *packed)
        self._write("INSERT INTO names(rowid, tokens) VALUES (?, ?)", file_id, content.names)
        passages.insert(self._db, file_id, content.passages)

    def _write(self, statement: str, *values: str | bytes | float | None) -> None:
        if not self._db.in_transaction:
            self._db.execute("BEGIN IMMEDIATE")
        self._db.execute(statement, values)

    def _bound_wal(self) -> None:
        """A reader pins the log for as long as its request lasts, which a client may drag out."""
        size = _size(f"{self.file}-wal")
        if size < WAL_BYTES:
            self._patient_until = 0
        elif size >= self._patient_until and not self._checkpoint(_WAIT_FOR_READERS_MS):
            self._patient_until = MAX_WAL_BYTES
            if size >= MAX_WAL_BYTES:
                self.readers.evict_stalled()
                self._checkpoint(_WAIT_FOR_READERS_MS)

    def _checkpoint(self, wait_ms: int) -> bool:
        self._db.set_busy_timeout(wait_ms)
        busy, _, _ = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").get
        self._db.set_busy_timeout(_WAIT_FOR_READERS_MS)
        return not busy


class Version(NamedTuple):
    origin: bytes  # tells this database from any that it replaced
    revision: int  # counts the commits that added, changed or removed a file


def version_of(db: apsw.Connection) -> Version:
    meta = dict(db.execute("SELECT key, value FROM meta WHERE key IN ('origin', 'revision')"))
    return Version(meta.get("origin", b""), meta.get("revision", 0))


def stored_digest(db: apsw.Connection, path: str) -> bytes:
    return db.execute("SELECT digest FROM files WHERE path = ?", (path,)).get or b""


def empty_database() -> apsw.Connection:
    db = apsw.Connection(":memory:")
    db.execute(SCHEMA)
    return db


def destroy(file: Path) -> None:
    for suffix in ("", "-wal", "-shm", "-journal"):
        Path(f"{file}{suffix}").unlink(missing_ok=True)


def _open_existing(file: Path, edition: bytes) -> apsw.Connection | None:
    with suppress(*DAMAGE, apsw.SQLError, apsw.CantOpenError, apsw.ReadOnlyError):
        db = _connect(file)
        if _get(db, "edition") == edition:
            return db
        db.close()
    return None


def _create(file: Path, edition: bytes) -> apsw.Connection:
    destroy(file)
    file.touch(mode=0o600)  # SQLite gives its other files the same mode
    db = _connect(file)
    with db:
        db.execute(SCHEMA)
        meta = {"edition": edition, "origin": os.urandom(8), "revision": 0}
        db.executemany("INSERT INTO meta VALUES (?, ?)", meta.items())
    return db


def _connect(file: Path) -> apsw.Connection:
    db = apsw.Connection(str(file), flags=apsw.SQLITE_OPEN_READWRITE)
    db.set_busy_timeout(_WAIT_FOR_READERS_MS)
    db.execute(_SETTINGS).fetchall()
    return db


def _get(db: apsw.Connection, key: str) -> bytes | float | None:
    value: bytes | float | None = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).get
    return value


def _size(file: Path | str) -> int:
    try:
        return os.stat(file).st_size
    except OSError:
        return 0


@cache
def code_edition() -> list[object]:
    """The code that shapes the index can change under one version number, as in a git install."""
    return edition_of("index", "languages", "redact", "workspace")


def edition_of(*packages: str) -> list[object]:
    parts = (Path(ctxd.__file__).parent / package for package in packages)
    sources = sorted(f for part in parts for f in part.rglob("*.*") if f.suffix != ".pyc")
    return [ctxd.__version__, *((s.st_size, s.st_mtime) for s in map(Path.stat, sources))]
