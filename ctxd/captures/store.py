"""`memory.db`: a project's notes, the list of its captures, and what they saved.

It lies apart from the index, which is a cache. Any process may open it; each change is one
transaction that is on the disk before it is acknowledged.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from ctxd.index.terms import TOKENIZER
from ctxd.storage.database import open_database

MIGRATIONS = (
    f"""
    CREATE TABLE entries(
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        kind TEXT NOT NULL,
        conversation TEXT NOT NULL,
        text TEXT NOT NULL,
        time REAL NOT NULL
    );
    CREATE INDEX entries_by_kind ON entries(kind, conversation);
    CREATE VIRTUAL TABLE entry_words USING fts5(text, tokenize='{TOKENIZER}');
    INSERT INTO entry_words(entry_words, rank) VALUES ('secure-delete', 1);
    CREATE TRIGGER forget_words AFTER DELETE ON entries BEGIN
        DELETE FROM entry_words WHERE rowid = old.id;
    END;
    CREATE TABLE captures(
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        entry INTEGER REFERENCES entries,
        digest TEXT NOT NULL,
        disk_bytes INTEGER NOT NULL,
        used REAL NOT NULL
    );
    CREATE TABLE usage(
        action TEXT PRIMARY KEY,
        calls INTEGER NOT NULL,
        raw_bytes INTEGER NOT NULL,
        request_bytes INTEGER NOT NULL,
        reply_bytes INTEGER NOT NULL
    );
    """,
)


@contextmanager
def open_store(folder: Path) -> Iterator[apsw.Connection]:
    with open_database(folder / "memory.db", MIGRATIONS) as db:
        # With the default rollback journal, this leaves no trace of what a user deletes.
        db.pragma("secure_delete", True)
        yield db
