"""Has the log read whenever HEAD has moved."""

import threading
from contextlib import suppress
from pathlib import Path

from ctxd.history import store
from ctxd.index import jobs
from ctxd.index.jobs import Policy
from ctxd.index.process import NoWorker, Process
from ctxd.workspace.git import Repository


class Preparer:
    def __init__(self, root: Path, folder: Path) -> None:
        self._root = root
        self._worker = Process("ctxd.history.worker", str(folder / store.FILE_NAME))
        self._worker.is_idle = True
        self._thread: threading.Thread | None = None
        self._tried: object = None

    def is_done(self, policy: Policy) -> bool:
        is_busy = self._thread is not None and self._thread.is_alive()
        return not is_busy and self._tried == self._state(policy)

    def keep_up(self, policy: Policy) -> None:
        """Does not wait. What has failed is not tried again until something changes."""
        if self._thread is not None and self._thread.is_alive():
            return
        if (state := self._state(policy)) and state != self._tried:
            self._thread = threading.Thread(target=self._run, args=[policy], daemon=True)
            self._thread.start()
        self._tried = state

    def close(self) -> None:
        self._worker.close()
        if self._thread:
            self._thread.join()

    def _state(self, policy: Policy) -> object:
        repository = Repository.at(self._root)
        return repository and (repository.stamp(), store.edition(repository, policy))

    def _run(self, policy: Policy) -> None:
        with suppress(EOFError, OSError, NoWorker):
            jobs.receive(self._worker.send(policy))
        self._worker.stop()
