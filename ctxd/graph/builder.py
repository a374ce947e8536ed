"""Keeps the graph in step with the index. The daemon only hands out jobs; workers do all the work.

Workers run at idle priority, unless someone is waiting for the graph.
"""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import apsw
import msgspec
from msgspec import Struct

from ctxd.errors import CtxdError
from ctxd.graph import store
from ctxd.graph.jobs import Order, Plan, Report, Resolve
from ctxd.index import jobs
from ctxd.index.index import Index
from ctxd.index.overlays import Overlays
from ctxd.index.pool import MAX_WORKERS, cores
from ctxd.index.process import NoWorker, Process
from ctxd.index.readers import Readers
from ctxd.index.snapshot import Snapshot
from ctxd.index.store import DAMAGE, Version, version_of

if TYPE_CHECKING:
    from ctxd.graph.reuse import Lender

QUIET_SECONDS = 0.25  # after a change, for the questions and further changes that follow it
STAY_SECONDS = 20.0  # for how long the first worker waits for the next edit
FEW_FILES = 50  # it stays after so small a job only: a large one leaves it large
MAX_RETRY_SECONDS = 300.0

_log = logging.getLogger(__name__)


class GraphUnavailable(CtxdError):
    code = "graph_unavailable"

    def __init__(self, cause: str) -> None:
        super().__init__(
            f"Links cannot be stored: {cause}.",
            "Answers are the same without them, but slower. Check the disk's free space.",
        )


class GraphStatus(Struct):
    files: int  # whose links are resolved
    pending: int
    complete: bool
    problem: str


class Graph:
    """Safe to use from any thread."""

    def __init__(self, index: Index, folder: Path) -> None:
        self._index = index
        self._file = folder / store.FILE_NAME
        count = min(MAX_WORKERS, cores())
        self._workers = [Process("ctxd.graph.worker", str(folder)) for _ in range(count)]
        self._thread = threading.Thread(target=self._run, name="graph", daemon=True)
        self._readers: Readers | None = None
        self._origin = b""
        self._opening = threading.Lock()
        self._changed = threading.Condition()  # guards all that follows
        self._is_due = True
        self._is_awaited = False
        self._is_damaged = False
        self._closed = False
        self._leaving = threading.Event()
        self._built: Version | None = None
        self._failure: CtxdError | None = None
        self._files = self._pending = 0

    @cached_property
    def _lender(self) -> "Lender":
        from ctxd.graph.reuse import Lender  # not at the top: the daemon's start would wait for it

        return Lender()

    def start(self) -> None:
        self._index.on_settled(self._on_settled)
        self._thread.start()

    def close(self) -> None:
        self._leaving.set()
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self._workers:
            worker.close()
        self._thread.join()
        if "_lender" in vars(self):
            self._lender.close()
        self._close_readers()

    def status(self) -> GraphStatus:
        problem = str(self._failure or "")
        return GraphStatus(self._files - self._pending, self._pending, self._is_current(), problem)

    def wait(self, timeout: float | None = None) -> bool:
        """Whether the graph has caught up with the index. Raises if it cannot."""
        ends = None if timeout is None else time.monotonic() + timeout
        while not self._is_current():
            with self._changed:
                if self._failure or self._closed:
                    raise self._failure or GraphUnavailable("the daemon is stopping")
                self._hurry()
                if ends is not None and time.monotonic() >= ends:
                    return False
                self._changed.wait(min(QUIET_SECONDS, timeout or QUIET_SECONDS))
        return True

    @contextmanager
    def snapshot(
        self, overlays: Overlays | None, cancelled: threading.Event | None
    ) -> Iterator[Snapshot]:
        """One of the index's, which begins a read transaction on the graph if it needs to."""
        with self._index.snapshot(overlays, cancelled) as snapshot, ExitStack() as stack:

            def open_graph() -> apsw.Connection | None:
                with suppress(apsw.Error, OSError):
                    if not self._origin and snapshot.complete:  # just after a restart
                        self._open(version_of(snapshot.db).origin)
                    readers = self._readers
                    return stack.enter_context(readers.reading()) if readers else None
                return None

            snapshot.open_graph = cache(open_graph)
            snapshot.borrow_resolver = lambda: stack.enter_context(self._lender.lend(snapshot))
            snapshot.report_graph_damage = self._report_damage
            snapshot.report_new_libraries = self._start_over
            try:
                yield snapshot
            finally:
                snapshot.open_graph, snapshot.borrow_resolver = lambda: None, None

    def _is_current(self) -> bool:
        is_sound = self._built is not None and not self._is_damaged
        return is_sound and self._index.is_settled and self._built == self._index.version

    def _on_settled(self) -> None:
        if self._built != self._index.version or self._is_damaged:
            self._wake()

    def _report_damage(self) -> None:
        self._is_damaged = True
        self._wake()

    def _start_over(self) -> None:
        """Nothing watches the libraries, so a request is the first to see that they changed."""
        self._built = None
        self._wake()

    def _wake(self) -> None:
        with self._changed:
            self._is_due = True
            self._changed.notify_all()

    def _hurry(self) -> None:
        """A process cannot be given a higher priority, only be replaced."""
        if not self._is_awaited:
            self._is_awaited = True
            for worker in self._workers:
                if worker.is_idle:
                    worker.kill()
            self._wake()

    def _run(self) -> None:
        setbacks = 0
        while self._wait_for_work():
            try:
                if self._index.is_settled and not self._is_current():
                    self._catch_up()
                self._failure, setbacks = None, 0
            except Exception as error:  # or those who wait for the graph would wait forever
                setbacks += 1
                self._set_back(error, setbacks)
            for worker in self._workers[1:]:
                worker.stop()
            is_current = self._is_current()
            with self._changed:
                self._is_awaited &= not is_current
                self._changed.notify_all()
        self._workers[0].stop()

    def _read_frameworks(self) -> None:
        """If this fails, the next question will say why."""
        from ctxd.graph import statements

        with (
            suppress(CtxdError, apsw.Error, OSError),
            self.snapshot(None, self._leaving) as snapshot,
        ):
            statements.prepare(snapshot)

    def _wait_for_work(self) -> bool:
        with self._changed:
            if not self._changed.wait_for(lambda: self._is_due or self._closed, STAY_SECONDS):
                self._workers[0].stop()
                self._changed.wait_for(lambda: self._is_due or self._closed)
            self._changed.wait_for(lambda: self._is_awaited or self._closed, QUIET_SECONDS)
            self._is_due = False
            return not self._closed

    def _set_back(self, error: Exception, setbacks: int) -> None:
        """The first is retried at once, and troubles no one."""
        self._is_damaged |= isinstance(error, DAMAGE)
        with self._changed:
            self._is_due = True
            if setbacks > 1 and not self._closed:
                _log.warning("The graph failed with %s", type(error).__name__)
                self._failure = (
                    error if isinstance(error, CtxdError) else GraphUnavailable(str(error))
                )
                self._changed.notify_all()
                pause = min(2.0 ** min(setbacks, 10), MAX_RETRY_SECONDS)
                self._changed.wait_for(lambda: self._closed, pause)

    def _catch_up(self) -> None:
        origin = self._index.version.origin
        self._open(origin)
        plan = self._ask(self._workers[0], Plan())
        if plan is None:
            self._is_damaged = True
            raise GraphUnavailable("a worker crashed")
        if plan.is_outdated:
            self._wake()
            return
        self._files, self._pending = plan.files, sum(len(job.paths) for job in plan.batches)
        is_small = 0 < self._pending < FEW_FILES
        waiting = deque(plan.batches)
        with ThreadPoolExecutor() as threads:
            threads.submit(self._read_frameworks)
            workers = self._workers[: len(waiting)]
            list(threads.map(self._work_through, workers, [waiting] * len(workers)))
        if not is_small:
            self._workers[0].stop()
        if self._pending:
            self._wake()
        else:
            self._built = Version(origin, plan.revision)

    def _open(self, origin: bytes) -> None:
        with self._opening:
            is_open = self._readers and origin == self._origin and self._file.exists()
            if is_open and not self._is_damaged:
                return
            self._close_readers()
            if self._is_damaged or not store.is_for(self._file, origin):
                self._built, self._is_damaged = None, False
                store.create(self._file, origin)
            self._readers, self._origin = Readers(self._file), origin

    def _close_readers(self) -> None:
        readers, self._readers = self._readers, None
        if readers:
            readers.close()

    def _work_through(self, worker: Process, waiting: deque[Resolve]) -> None:
        with suppress(IndexError):  # none is left
            while not self._closed:
                job = waiting.popleft()
                report = self._ask(worker, job)
                if report is None:
                    waiting.extendleft(_after_crash(job))
                elif report.is_outdated:
                    waiting.clear()
                else:
                    with self._changed:
                        self._pending -= len(job.paths)

    def _ask(self, worker: Process, job: Plan | Resolve) -> Report | None:
        """None if the job crashed the worker, or took too long."""
        with self._changed:
            if worker.is_idle == self._is_awaited:
                worker.stop()
            worker.is_idle = not self._is_awaited
            worker.start()
        try:
            order = Order(job, *self._index.library_settings)
            report = msgspec.msgpack.decode(jobs.receive(worker.send(order)), type=Report)
        except (EOFError, OSError, NoWorker) as error:
            worker.stop()
            if self._closed or (worker.is_idle and self._is_awaited):
                return Report(is_outdated=True)
            if isinstance(error, NoWorker):
                raise
            return None
        if report.failure:
            self._is_damaged |= report.is_damaged
            raise GraphUnavailable(report.failure)
        return report


def _after_crash(job: Resolve) -> list[Resolve]:
    """Halves, until the file to blame is alone."""
    if job.give_up:
        raise GraphUnavailable("a worker crashed")
    if half := len(job.paths) // 2:
        return [Resolve(job.revision, paths) for paths in (job.paths[:half], job.paths[half:])]
    _log.warning("The links of %r could not be resolved", job.paths[0])
    return [Resolve(job.revision, job.paths, give_up=True)]
