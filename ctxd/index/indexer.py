"""The thread that keeps the index current: it decides when to scan, commit, tidy and start over.

Every failure has the same cure. The database is opened again, after a pause, and a scan
finds what is left to do. Until then the last commit stays readable.
"""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

import apsw

from ctxd.config import PROJECT_FILE
from ctxd.errors import CtxdError
from ctxd.index import store
from ctxd.index.jobs import Policy
from ctxd.index.pool import Pool
from ctxd.index.reconciler import Reconciler
from ctxd.index.reports import Progress
from ctxd.workspace.files import parent_of
from ctxd.workspace.scope import Scope, shapes_scope

COMMIT_SECONDS = 0.5
TIDY_AFTER_SECONDS = 0.5
MAX_HINTS = 20_000  # past this a scan is cheaper
QUICK_TO_COMPACT_BYTES = 64 << 20
MAX_RETRY_SECONDS = 60.0

_log = logging.getLogger(__name__)


class IndexUnavailable(CtxdError):
    code = "index_unavailable"


_STOPPED = IndexUnavailable("The daemon is stopping.", "Send the request again.")


def policy_of(scope: Scope) -> Policy:
    project, user = scope.settings.project, scope.settings.user
    patterns = (*user.redact.patterns, *project.redact.patterns)
    return Policy(scope.root, patterns, user.redact.allow, project.max_file_bytes)


class Indexer:
    """Takes hints and tickets from any thread. A ticket is served by the first scan after it."""

    def __init__(
        self,
        folder: Path,
        scope: Scope,
        on_progress: Callable[[Progress], None],
        on_config_change: Callable[[], object],
    ) -> None:
        self.scope = scope
        self.pool = Pool(self._wake)
        self.work: Reconciler | None = None
        self.failure: CtxdError | None = None
        self.progress = Progress(0, 0, finished=False)
        self.busy_since: float | None = time.monotonic()
        self.is_damaged = False
        self.has_listed = False  # the catalog has been through one whole scan
        self.changed = threading.Condition()  # guards all of the above, and the inbox below
        self.on_settled: Callable[[], object] = lambda: None
        self._folder = folder
        self._on_progress = on_progress
        self._on_config_change = on_config_change
        self._thread = threading.Thread(target=self._run, name="indexer", daemon=True)
        self._alarm = threading.Event()
        self._hints: dict[str, None] = {}
        self._new_tickets: list[Future[None]] = []
        self._tickets: list[tuple[int, Future[None]]] = []
        self._closed = False
        self._setbacks = 0
        self._committed_at = 0.0
        self._tidy_at: float | None = None

    def start(self) -> None:
        self.pool.start(all_at_once=not (self._folder / store.FILE_NAME).exists())
        self._thread.start()

    def close(self) -> None:
        with self.changed:
            self._closed = True
            self.changed.notify_all()
        self._wake()
        if self._thread.is_alive():
            self._thread.join()
        self.pool.close()

    def notice(self, path: str) -> None:
        """Have a file or folder looked at; "" is the whole project."""
        with self.changed:
            self._hints[path if len(self._hints) < MAX_HINTS else ""] = None
            self.busy_since = self.busy_since or time.monotonic()
        self._wake()

    def rescope(self, scope: Scope) -> None:
        with self.changed:
            self.scope = scope
            self.notice("")

    def catch_up(self) -> Future[None]:
        ticket: Future[None] = Future()
        ticket.set_running_or_notify_cancel()
        with self.changed:
            if self._closed:
                ticket.set_exception(_STOPPED)
            else:
                self._new_tickets.append(ticket)
                self.changed.notify_all()
                self.notice("")
        return ticket

    def report_damage(self, damaged: store.IndexStore) -> None:
        with self.changed:
            if self.work and self.work.store is damaged:
                self.is_damaged = True
                self.notice("")

    def _wake(self) -> None:
        self._alarm.set()

    def _run(self) -> None:
        while not self._closed:
            try:
                self._keep_current(self._open())
            except Exception as error:
                _log.exception("Indexing failed")
                self.is_damaged |= isinstance(error, store.DAMAGE)
                self._setbacks += 1
                if self._setbacks > 1:  # the first is retried at once, and troubles no one
                    self._fail(_explain(error, self._folder))
                    self._rest(min(2.0 ** min(self._setbacks - 2, 10), MAX_RETRY_SECONDS))
        self._fail(_STOPPED)
        if self.work:
            self.work.close()

    def _rest(self, seconds: float) -> None:
        """Only someone who waits for the index cuts the pause short."""
        with self.changed:
            self.changed.wait_for(lambda: self._closed or self._new_tickets, seconds)

    def _open(self) -> Reconciler:
        """A sound database stays open until its successor is: on a full disk that may never be."""
        with self.changed:
            old, self.has_listed = self.work, False
            if old and self._must_reopen(old.store):
                self.work = None
            is_damaged, self.is_damaged = self.is_damaged, False
        if old:
            old.stop()
            if old is not self.work:
                old.close()
        if is_damaged:
            store.destroy(self._folder / store.FILE_NAME)
        opened = store.IndexStore(self._folder, policy_of(self.scope))
        try:
            work = Reconciler(opened, self.pool, self.scope.root, self.notice)
        except BaseException:
            opened.close()
            raise
        with self.changed:
            old, self.work = self.work, work
            self._new_tickets += (ticket for _, ticket in self._tickets)
            self._tickets.clear()
            self.notice("")
            self.changed.notify_all()
        if old:
            old.close()
        return work

    def _keep_current(self, work: Reconciler) -> None:
        """Returns when the database has to be opened anew."""
        while not self._closed:
            self._alarm.clear()
            self._follow_hints(work)
            if self._must_reopen(work.store):
                return
            written = work.write_finished(self.scope)
            if work.is_scanning:
                work.scan_some(self.scope)
            served = [entry for entry in self._tickets if not work.owes(entry[0])]
            self._commit_if_due(work, is_awaited=bool(served))
            self._publish(work, written)
            for entry in served:
                self._tickets.remove(entry)
                entry[1].set_result(None)
            if not work.is_scanning:
                self._idle(work)
        work.store.commit()

    def _must_reopen(self, opened: store.IndexStore) -> bool:
        return self.is_damaged or opened.policy != policy_of(self.scope) or not opened.is_in_place

    def _follow_hints(self, work: Reconciler) -> None:
        with self.changed:
            hints, self._hints = self._hints, {}
            tickets, self._new_tickets = self._new_tickets, []
        work.round += 1
        self._tickets += ((work.round, ticket) for ticket in tickets)
        is_due = not (work.is_scanning or work.pending) and work.seconds_to_scan() <= 0
        everything = is_due or "" in hints
        if everything or PROJECT_FILE in hints:
            self._on_config_change()
        if everything or any(map(shapes_scope, hints)):
            with self.changed:
                self.scope = self.scope.renewed()
        if everything:
            work.rescan_all(periodic="" not in hints)
        for path in filter(None, hints):
            work.examine(parent_of(path) if shapes_scope(path) else path, self.scope)

    def _commit_if_due(self, work: Reconciler, *, is_awaited: bool) -> None:
        is_done = is_awaited or not (work.is_scanning or work.pending)
        is_due = time.monotonic() > self._committed_at + COMMIT_SECONDS
        if work.store.has_changes and (is_done or is_due or work.has_edits):
            work.store.commit()
            self._tidy_at = time.monotonic() + TIDY_AFTER_SECONDS
        if not work.store.has_changes:
            self._committed_at, work.has_edits = time.monotonic(), False
        if not work.store.built and not work.owes(1):
            work.store.mark_built()
            if work.store.size() < QUICK_TO_COMPACT_BYTES:
                work.chores = work.store.compact()
        if is_done:
            self.failure, self._setbacks = None, 0

    def _publish(self, work: Reconciler, written: int) -> None:
        with self.changed:
            is_looking = work.is_scanning and self.busy_since  # a periodic scan is no news
            finished = not (is_looking or work.pending or self._hints)
            done = written + (0 if self.progress.finished else self.progress.done)
            before, self.progress = self.progress, Progress(done, done + work.pending, finished)
            self.has_listed |= not work.is_scanning
            if finished:
                self.busy_since = None
            self.changed.notify_all()
        if self.progress != before and self.progress.total:
            self._on_progress(self.progress)
        if finished:
            self.on_settled()

    def _idle(self, work: Reconciler) -> None:
        if work.pending:
            self._alarm.wait(COMMIT_SECONDS)
        elif work.chores:
            if not next(work.chores, False):
                work.chores = None
        elif self._tidy_at is not None:
            if not self._alarm.wait(self._tidy_at - time.monotonic()):
                work.chores, self._tidy_at = work.store.tidy(), None
        else:
            self._alarm.wait(work.seconds_to_scan())

    def _fail(self, failure: CtxdError) -> None:
        with self.changed:
            self.failure, self.busy_since = failure, None
            for ticket in (*self._new_tickets, *(ticket for _, ticket in self._tickets)):
                ticket.set_exception(failure)
            self._new_tickets, self._tickets = [], []
            self.changed.notify_all()


def _explain(error: Exception, folder: Path) -> CtxdError:
    if isinstance(error, CtxdError):
        return error
    if isinstance(error, apsw.Error | OSError):
        return IndexUnavailable(
            f"The index in {folder} cannot be written: {error}.",
            "Free some space there, or set CTXD_HOME to another disk. ctxd keeps trying.",
        )
    return IndexUnavailable(
        f"Indexing failed with {type(error).__name__}.", "See the daemon's log. ctxd keeps trying."
    )
