"""The lock that decides who the daemon is, and the removal of caches that nobody will use again.

The lock is SQLite's. It works alike on every platform, children do not inherit it, and the kernel
releases it however the process ends, so there is no stale lock to detect.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

import apsw

_LOCK_NAME = "daemon.lock"
_ROOT_NAME = "root"
_RESERVE_NAME = "reserve"
_RESERVE_BYTES = 256 * 1024
_WAIT_MS = 250  # enough for a daemon that is leaving


class DaemonLock:
    def __init__(self, folder: Path, lock: apsw.Connection) -> None:
        self.folder = folder
        self._lock = lock

    @classmethod
    def take(cls, folder: Path, wait_ms: int = _WAIT_MS) -> Self | None:
        """None if another process holds it."""
        file = folder / _LOCK_NAME
        with suppress(FileNotFoundError):
            if file.stat().st_size:  # ctxd writes nothing there, so this is damage
                os.truncate(file, 0)
        lock = apsw.Connection(os.fspath(file))
        lock.set_busy_timeout(wait_ms)
        try:
            lock.execute("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE").fetchall()
        except apsw.BusyError:
            lock.close()
            return None
        return cls(folder, lock)

    def record(self, root: Path) -> None:
        (self.folder / _ROOT_NAME).write_bytes(os.fsencode(root))

    @contextmanager
    def room_to_run(self) -> Iterator[None]:
        """Between daemons a file holds a little space, so that one can start on a full disk."""
        reserve = self.folder / _RESERVE_NAME
        reserve.unlink(missing_ok=True)
        try:
            yield
        finally:
            with suppress(OSError):
                reserve.write_bytes(os.urandom(_RESERVE_BYTES))  # zeros may take up no space

    def release(self) -> None:
        self._lock.close()


def remove_orphans(cache_home: Path) -> None:
    """Delete the indexes of projects that are gone. Notes live elsewhere, and stay."""
    for record in cache_home.glob(f"*/{_ROOT_NAME}"):
        with suppress(OSError, apsw.Error):
            root = record.read_bytes()
            if root and not os.path.isdir(root) and (lock := DaemonLock.take(record.parent, 0)):
                lock.release()
                shutil.rmtree(record.parent)
