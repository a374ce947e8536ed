"""Where captures are kept, and for how long.

A capture is written under a temporary name and gets its id when complete, so a crash never leaves
half of one. An id is never given out twice.
"""

import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import apsw

from ctxd import paths
from ctxd.captures import journal
from ctxd.captures.capture import Capture, open_capture
from ctxd.captures.store import open_store
from ctxd.captures.text import one_line
from ctxd.config import Captures
from ctxd.errors import NotFound

_DAY = 86_400


class CaptureStore:
    def __init__(self, folder: Path, retention: Captures) -> None:
        self._folder = folder
        self._files = paths.private_dir(folder / "captures")
        self._retention = retention

    @contextmanager
    def draft(self) -> Iterator[Path]:
        file = self._files / f"draft-{secrets.token_hex(8)}"
        try:
            yield file
        finally:
            file.unlink(missing_ok=True)

    def keep(
        self, draft: Path, summary: str, conversation: str, digest: Callable[[str], str]
    ) -> tuple[str, str]:
        """The new capture's id, and the digest that was made for that id."""
        with open_store(self._folder) as db, db:
            entry = journal.add(db, "capture", summary, conversation)
            insert = "INSERT INTO captures(entry, digest, disk_bytes, used) VALUES (?, '', ?, ?)"
            db.execute(insert, (entry, draft.stat().st_size, time.time()))
            number = db.last_insert_rowid()
            text = digest(f"c{number}")
            db.execute("UPDATE captures SET digest = ? WHERE id = ?", (text, number))
            draft.replace(self._file(number))
        self.expire()
        return f"c{number}", text

    @contextmanager
    def open(self, capture_id: str, *, renew: bool = True) -> Iterator[Capture]:
        self.expire()
        number = number_of(capture_id, "c")
        with open_store(self._folder) as db:
            known = db.execute("SELECT 1 FROM captures WHERE id = ?", (number,)).get
            if renew:
                with suppress(apsw.FullError):  # it can be read all the same
                    db.execute("UPDATE captures SET used = ? WHERE id = ?", (time.time(), number))
        if not known or not self._file(number).exists():
            raise NotFound(
                f"There is no capture {one_line(capture_id, 40)!r}: it may have expired.",
                "`ctxd memory` lists the captures that are kept.",
            )
        with open_capture(self._file(number)) as capture:
            yield capture

    def latest(self, count: int) -> list[tuple[str, str]]:
        """Ids and digests."""
        self.expire()
        with open_store(self._folder) as db:
            query = "SELECT 'c' || id, digest FROM captures ORDER BY id DESC LIMIT ?"
            return list(db.execute(query, (count,)))

    def expire(self) -> None:
        """Drop the long unused, then the least lately used that exceed the quota, but one."""
        stale = """
            SELECT id FROM (
                SELECT id, used, sum(disk_bytes) OVER latest AS total, row_number() OVER latest AS n
                FROM captures WINDOW latest AS (ORDER BY used DESC, id DESC)
            ) WHERE used < ? OR (total > ? AND n > 1)
        """
        oldest = time.time() - self._retention.keep_days * _DAY
        with open_store(self._folder) as db:
            for (number,) in list(db.execute(stale, (oldest, self._retention.max_megabytes * 1e6))):
                self.remove(db, number)
        for draft in self._files.glob("draft-*"):  # of a process that was killed
            with suppress(OSError):
                if draft.stat().st_mtime < time.time() - _DAY:
                    draft.unlink()

    def remove(self, db: apsw.Connection, number: int) -> None:
        with suppress(PermissionError), db:  # Windows keeps a file that is being read
            self._file(number).unlink(missing_ok=True)
            entry = "SELECT entry FROM captures WHERE id = ?"
            db.execute(f"DELETE FROM entries WHERE id = ({entry})", (number,))
            db.execute("DELETE FROM captures WHERE id = ?", (number,))

    def _file(self, number: int) -> Path:
        return self._files / f"c{number}.db"


def number_of(id_: str, prefix: str) -> int:
    """0, which nothing has, if that is not such an id."""
    match = re.fullmatch(rf"{prefix}([0-9]{{1,15}})", id_)
    return int(match[1]) if match else 0
