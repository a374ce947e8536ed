"""The daemon's life: accept clients until there is a reason to leave.

Leaving is always safe, because the next client starts a new daemon. So the answer to any change
that it cannot follow (an upgrade, a moved root, a deleted cache) is to leave.
"""

import gc
import logging
import os
import signal
import socket
import sys
import threading
import time
from pathlib import Path

import ctxd
from ctxd.daemon.answer_files import remove_leftovers
from ctxd.daemon.connection import Connection
from ctxd.daemon.listener import Listener
from ctxd.daemon.lock import DaemonLock, remove_orphans
from ctxd.daemon.methods import find_method
from ctxd.project import Project
from ctxd.storage.identity import FolderId, folder_id

_TICK_SECONDS = 1.0
_CLOSE_SECONDS = 10.0
_SWITCH_SECONDS = 0.0005  # how long indexing may keep a request waiting for the interpreter
_OBJECTS_PER_COLLECTION = 20_000  # a pack makes thousands, and few of them in cycles

_log = logging.getLogger(__name__)


class Server:
    def __init__(self, root: Path, lock: DaemonLock) -> None:
        self._lock = lock
        self._project = Project(root)
        self._listener = Listener(lock.folder)
        self._footing = _footing(root)
        self._connections: set[Connection] = set()
        self._last_client = time.monotonic()
        self._stopping = False
        lock.record(root)

    def run(self) -> None:
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        signal.signal(signal.SIGTERM, lambda *_: self.stop())
        remove_leftovers(self._project.cache_dir)
        self._project.refresh()
        threading.Thread(target=self._prepare).start()
        try:
            while True:
                link = self._accept()
                if self._stopping or self._is_outdated() or (link is None and self._is_idle()):
                    break
                if link:
                    self._last_client = time.monotonic()
                    threading.Thread(target=self._serve, args=[link]).start()
                self._project.refresh()
                self._project.prepare()
                for connection in list(self._connections):
                    connection.drop_if_stalled()
        finally:
            self._leave()

    def stop(self) -> None:
        self._stopping = True
        self._listener.wake()

    def _prepare(self) -> None:
        for name in ("ctxd/context", "ctxd/search"):  # so that nobody's first question imports them
            find_method(name)
        gc.freeze()  # or a full collection would walk all that is imported, in some request's time
        remove_orphans(self._lock.folder.parent)

    def _accept(self) -> socket.socket | None:
        try:
            return self._listener.accept(_TICK_SECONDS)
        except OSError:  # out of descriptors: those who are connected can still be served
            _log.exception("A client could not be accepted.")
            time.sleep(_TICK_SECONDS)
            return None

    def _serve(self, link: socket.socket) -> None:
        with link:
            if not self._listener.greet(link):
                return
            connection = Connection(link, self._project, self.stop)
            self._connections.add(connection)
            try:
                connection.serve()
            finally:
                self._last_client = time.monotonic()
                self._connections.discard(connection)

    def _is_outdated(self) -> bool:
        return _footing(self._project.root) != self._footing or not self._listener.is_reachable()

    def _is_idle(self) -> bool:
        alone_for = time.monotonic() - self._last_client
        return not self._connections and alone_for > self._project.settings.user.daemon.idle_seconds

    def _leave(self) -> None:
        """Connections stay open to the end, so that clients learn of it once the lock is free."""
        self._listener.close()
        for connection in list(self._connections):
            connection.fall_silent()
        closing = threading.Thread(target=self._project.close)
        closing.start()
        closing.join(_CLOSE_SECONDS)


def _footing(root: Path) -> tuple[FolderId, int] | None:
    """Changes when the root is replaced by another folder, or ctxd by another install."""
    try:
        return folder_id(root), os.stat(ctxd.__file__).st_mtime_ns
    except OSError:
        return None
