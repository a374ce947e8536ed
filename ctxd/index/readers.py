"""Read connections, lent to one request at a time."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw

MAX_IDLE = 2
STALLED_SECONDS = 10.0  # a request that is still at work on a busy machine takes less


class Readers:
    def __init__(self, file: Path) -> None:
        self._file = file
        self._lock = threading.Lock()
        self._idle: list[apsw.Connection] = []
        self._lent: dict[apsw.Connection, float] = {}
        self._closed = False

    @contextmanager
    def reading(self) -> Iterator[apsw.Connection]:
        """One read transaction."""
        db = self._lend()
        try:
            db.execute("BEGIN; SELECT 1 FROM meta LIMIT 1").fetchall()
            yield db
        finally:
            self._take_back(db)

    def evict_stalled(self) -> None:
        """Their requests fail at their next use of the database."""
        long_ago = time.monotonic() - STALLED_SECONDS
        with self._lock:
            stalled = [db for db, since in self._lent.items() if since < long_ago]
        for db in stalled:
            with suppress(apsw.Error):
                db.interrupt()
                db.close(force=True)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close(force=True)

    def _lend(self) -> apsw.Connection:
        with self._lock:
            db = self._idle.pop() if self._idle else self._connect()
            self._lent[db] = time.monotonic()
        return db

    def _connect(self) -> apsw.Connection:
        if self._closed:
            raise apsw.CantOpenError
        db = apsw.Connection(str(self._file), flags=apsw.SQLITE_OPEN_READONLY)
        db.set_busy_timeout(2000)
        return db

    def _take_back(self, db: apsw.Connection) -> None:
        with self._lock:
            del self._lent[db]
            if not self._closed and len(self._idle) < MAX_IDLE and _end_transaction(db):
                self._idle.append(db)
                return
        db.close(force=True)


def _end_transaction(db: apsw.Connection) -> bool:
    """False if the connection is closed, or a query left half read still pins the log."""
    try:
        db.execute("ROLLBACK")
        return db.txn_state() == apsw.SQLITE_TXN_NONE
    except apsw.Error:
        return False
