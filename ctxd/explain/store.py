"""What explaining leaves behind in one project: conversations, the use of modes, and consents.

This is the user's data, not a cache: a change to a table or to `Conversation` needs a migration.
"""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import apsw
import msgspec

from ctxd.explain.conversation import Conversation
from ctxd.storage.database import CannotWrite, explained, open_database

MIGRATIONS = (
    """
    CREATE TABLE conversations (id TEXT PRIMARY KEY, updated REAL NOT NULL, json BLOB NOT NULL);
    CREATE TABLE uses (id TEXT PRIMARY KEY, mode TEXT NOT NULL, variant TEXT NOT NULL, rating TEXT);
    CREATE TABLE dwell (mode TEXT PRIMARY KEY, seconds REAL NOT NULL);
    CREATE TABLE grants (name TEXT PRIMARY KEY, value TEXT);
    """,
)


class ConversationStore:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._opened = ExitStack()

    def close(self) -> None:
        with self._lock:
            self._opened.close()

    def conversation(self, id: str) -> Conversation | None:
        with suppress(CannotWrite):  # the question can still be answered, and `save` will say why
            return next(self._conversations("WHERE id = ?", id), None)
        return None

    def conversations(self) -> Iterator[Conversation]:
        return self._conversations("ORDER BY updated DESC")

    def save(self, conversation: Conversation) -> None:
        row = conversation.id, conversation.updated, msgspec.json.encode(conversation)
        self._sql("REPLACE INTO conversations VALUES (?, ?, ?)", *row)

    def delete(self, id: str) -> None:
        self._sql("DELETE FROM conversations WHERE id = ?", id)
        self._sql("PRAGMA wal_checkpoint(TRUNCATE)")  # the log holds earlier versions of it

    def count_use(self, id: str, mode: str, variant: str) -> None:
        self._sql("INSERT INTO uses VALUES (?, ?, ?, NULL)", id, mode, variant)

    def rate(self, id: str | None, rating: str | None) -> bool:
        which = "coalesce(?, (SELECT id FROM uses ORDER BY rowid DESC LIMIT 1))"
        update = f"UPDATE uses SET rating = ? WHERE id = {which} RETURNING id"
        return bool(self._sql(update, rating, id))

    def uses(self) -> list[tuple[str, str, int, int, int]]:
        """Mode, variant, uses, thumbs up and thumbs down."""
        return self._sql(
            "SELECT mode, variant, count(*), sum(rating IS 'up'), sum(rating IS 'down')"
            " FROM uses GROUP BY mode, variant"
        )

    def add_dwell(self, mode: str, seconds: float) -> None:
        add = "ON CONFLICT DO UPDATE SET seconds = seconds + excluded.seconds"
        self._sql(f"INSERT INTO dwell VALUES (?, ?) {add}", mode, seconds)

    def dwell(self) -> dict[str, float]:
        return dict(self._sql("SELECT mode, seconds FROM dwell"))

    def grant(self, name: str, value: str | None) -> None:
        self._sql("REPLACE INTO grants VALUES (?, ?)", name, value)

    def granted(self, name: str) -> str | None:
        rows = self._sql("SELECT value FROM grants WHERE name = ?", name)
        return rows[0][0] if rows else None

    def _conversations(self, clause: str, *values: str) -> Iterator[Conversation]:
        for (json,) in self._sql(f"SELECT json FROM conversations {clause}", *values):
            yield msgspec.json.decode(json, type=Conversation)

    def _sql(self, statement: str, *values: Any) -> list[Any]:
        with self._lock, explained(self._file):
            return list(self._db.execute(statement, values))

    @cached_property
    def _db(self) -> apsw.Connection:
        """Opened at first use, so that a damaged file fails only the requests that need it."""
        with ExitStack() as opening:
            db = opening.enter_context(open_database(self._file, MIGRATIONS))
            db.pragma("journal_mode", "wal")
            db.pragma("synchronous", "normal")
            db.pragma("secure_delete", True)
            self._opened = opening.pop_all()
        return db
