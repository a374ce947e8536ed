"""Who parses what, and when.

A request's files come first, then edits, then the backlog. The first worker eats the backlog from
its small end, so it is never busy for long; the others start at the large end, so no large file is
left for last. They leave when the backlog is gone. The first stays a while for the next edit.
"""

import os
import threading
import time
from bisect import insort
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from operator import attrgetter

from ctxd.index.jobs import Job, Outcome
from ctxd.index.process import NoWorker, WorkerProcess

MAX_WORKERS = 4  # more would only wait for the one writer
BATCH_BYTES = 96 * 1024
COST_OF_A_FILE = 1024  # in bytes, whatever its size
BYTES_FOR_HELP = 256 * 1024  # less work than this does not pay for starting another worker
HELP_AFTER_SECONDS = 0.2  # unless the first is stuck on a file
MAX_UNCOLLECTED_BYTES = 8 << 20
FOLLOW_UP_SECONDS = 0.02  # a request that needed one file usually needs another
FIRST_STAYS_SECONDS = 600.0
OTHERS_STAY_SECONDS = 0.25


class Task:
    __slots__ = ("answered", "cost", "job", "result", "taken")

    def __init__(self, job: Job, size: int) -> None:
        self.job = job
        self.cost = min(size, job.policy.max_file_bytes) + COST_OF_A_FILE
        self.taken = False
        self.answered: threading.Event | None = None
        self.result: Outcome | NoWorker = Outcome()

    def outcome(self) -> Outcome:
        if isinstance(self.result, NoWorker):
            raise self.result
        return self.result


class Pool:
    def __init__(self, on_finished: Callable[[], None]) -> None:
        self.workers = [WorkerProcess() for _ in range(min(MAX_WORKERS, max(2, cores())))]
        self._on_finished = on_finished
        self._changed = threading.Condition()
        self._asked: deque[Task] = deque()
        self._edits: deque[Task] = deque()
        self._backlog: list[Task] = []  # by cost
        self._waiting_bytes = 0
        self._finished: list[Task] = []
        self._finished_bytes = 0
        self._moved_at = 0.0  # when the queues last began to fill, or a task left them
        self._reserved_until = 0.0
        self._closed = False
        self._threads: list[threading.Thread] = []

    def start(self, *, all_at_once: bool) -> None:
        for worker in self.workers:
            if all_at_once or worker is self.workers[0]:
                with suppress(NoWorker):  # its first task will say so
                    worker.start()
            self._threads.append(threading.Thread(target=self._serve, args=[worker], daemon=True))
            self._threads[-1].start()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for worker in self.workers:
            worker.close()
        for thread in self._threads:
            thread.join()
        self._fail(list(self._asked), NoWorker("the daemon is stopping"))

    def ask(self, job: Job) -> Outcome:
        """Run a job ahead of all others, and wait for it."""
        task = Task(job, 0)
        task.answered = threading.Event()
        with self._changed:
            if self._closed:
                raise NoWorker("the daemon is stopping")
            self._asked.append(task)
            self._announce([task])
        task.answered.wait()
        return task.outcome()

    def submit(self, tasks: list[Task], *, hurry: bool = False) -> None:
        """`collect` gives the tasks back."""
        with self._changed:
            for task in tasks:
                if hurry:
                    self._edits.append(task)
                else:
                    insort(self._backlog, task, key=attrgetter("cost"))
            self._announce(tasks)

    def hurry(self, task: Task) -> None:
        """Move a task ahead of the backlog."""
        with self._changed:
            self._edits.append(task)
            self._changed.notify_all()

    def cancel(self, task: Task) -> None:
        with self._changed:
            self._claim(task)

    def collect(self) -> list[Task]:
        with self._changed:
            finished, self._finished = self._finished, []
            if self._finished_bytes > MAX_UNCOLLECTED_BYTES:
                self._changed.notify_all()
            self._finished_bytes = 0
        return finished

    def _announce(self, tasks: list[Task]) -> None:
        if not self._waiting_bytes:
            self._moved_at = time.monotonic()
        self._waiting_bytes += sum(task.cost for task in tasks)
        self._changed.notify_all()

    def _serve(self, worker: WorkerProcess) -> None:
        while batch := self._wait_for_batch(worker):
            try:
                outcomes = list(worker.run([task.job for task in batch]))
            except Exception as error:  # those who wait must hear of it, whatever it is
                worker.stop()
                known = error if isinstance(error, NoWorker) else NoWorker(type(error).__name__)
                self._fail(batch, known)
                continue
            for task, outcome in zip(batch, outcomes, strict=True):
                task.result = outcome
            self._finish(batch)
        worker.stop()

    def _wait_for_batch(self, worker: WorkerProcess) -> list[Task]:
        is_first = worker is self.workers[0]
        leaves_at = time.monotonic() + (FIRST_STAYS_SECONDS if is_first else OTHERS_STAY_SECONDS)
        with self._changed:
            while not self._closed:
                delay = self._delay(worker)
                if (worker.pid or is_first or delay <= 0) and (
                    batch := self._take(is_first, from_backlog=delay <= 0)
                ):
                    return batch
                stays = leaves_at - time.monotonic()
                if stays <= 0:
                    worker.stop()
                self._changed.wait(delay if delay > 0 else stays if worker.pid else None)
        return []

    def _delay(self, worker: WorkerProcess) -> float:
        """The seconds for which a worker leaves the backlog to others, or puts off starting."""
        if worker is self.workers[0]:
            return self._reserved_until - time.monotonic()
        if worker.pid or not 0 < self._waiting_bytes <= BYTES_FOR_HELP:
            return 0
        return self._moved_at + HELP_AFTER_SECONDS - time.monotonic()

    def _take(self, is_first: bool, *, from_backlog: bool) -> list[Task]:
        if self._asked:
            self._claim(self._asked[0])
            return [self._asked.popleft()]
        if self._finished_bytes > MAX_UNCOLLECTED_BYTES:
            return []
        batch = self._fill(self._edits, self._edits.popleft)
        if batch or not from_backlog:
            return batch
        return self._fill(self._backlog, lambda: self._backlog.pop(0 if is_first else -1))

    def _fill(self, queue: deque[Task] | list[Task], pop: Callable[[], Task]) -> list[Task]:
        batch, cost = [], 0
        while queue and cost < BATCH_BYTES:
            if self._claim(task := pop()):
                batch.append(task)
                cost += task.cost
        return batch

    def _claim(self, task: Task) -> bool:
        if task.taken:
            return False
        task.taken, self._moved_at = True, time.monotonic()
        self._waiting_bytes -= task.cost
        return True

    def _fail(self, tasks: list[Task], error: NoWorker) -> None:
        for task in tasks:
            task.result = error
        self._finish(tasks)

    def _finish(self, tasks: list[Task]) -> None:
        with self._changed:
            for task in tasks:
                if task.answered:
                    self._reserved_until = time.monotonic() + FOLLOW_UP_SECONDS
                    task.answered.set()
                else:
                    self._finished.append(task)
                    self._finished_bytes += task.cost
        self._on_finished()


def cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
