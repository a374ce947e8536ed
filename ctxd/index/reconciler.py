"""Brings the database into agreement with the disk, one small step at a time.

There is one rule, for the first build, an event and a periodic scan alike: look at what is there
now, and have a worker read each file whose stamp is not the stored one. Steps are small so that an
edit never waits for a scan. All of this runs on the indexer's thread.
"""

import os
import stat
import time
from collections import OrderedDict
from collections.abc import Callable, Iterable

from ctxd import platform
from ctxd.index.catalog import Catalog
from ctxd.index.jobs import Job, Outcome
from ctxd.index.pool import Pool, Task
from ctxd.index.scan_schedule import ScanSchedule
from ctxd.index.store import IndexStore, Steps
from ctxd.workspace import editorconfig, files
from ctxd.workspace.files import name_of, parent_of
from ctxd.workspace.scope import Scope
from ctxd.workspace.walk import Listing, list_folder
from ctxd.workspace.watcher import Watcher

STEP_SECONDS = 0.01


class Reconciler:
    def __init__(
        self, store: IndexStore, pool: Pool, root: str, notice: Callable[[str], None]
    ) -> None:
        self.store = store
        self.catalog = Catalog()
        self.watcher = Watcher(root, notice)
        self.round = 0  # work is owed to the round in which it was found
        self.schedule = ScanSchedule()
        self.chores: Steps | None = None  # for when there is nothing else to do
        self.has_edits = False  # the open transaction holds what someone may be waiting to see
        self._root = root
        self._pool = pool
        self._unscanned: OrderedDict[str, int] = OrderedDict()  # folder: round
        self._pending: dict[str, tuple[Task, int]] = {}  # path: task, round
        self._hurried: set[str] = set()
        self._again: dict[str, int] = {}  # changed while a worker had it
        self._charsets = store.charsets()
        for known in store.known():
            self.catalog.record(*known)

    def stop(self) -> None:
        """Give up the work in hand. The last commit stays readable."""
        while self._pending:
            self._pool.cancel(self._pending.popitem()[1][0])
        self.store.roll_back()

    def close(self) -> None:
        self.stop()
        self.watcher.close()
        self.store.close()

    @property
    def is_scanning(self) -> bool:
        return bool(self._unscanned)

    @property
    def pending(self) -> int:
        return len(self._pending)

    def hear_all(self) -> bool:
        """Whether every save so far has now given its hint. Any thread may call this."""
        return self.watcher.flush() and self.schedule.trusts_events

    def owes(self, number: int) -> bool:
        """Whether work from that round, or an earlier one, is left."""
        return any(owed <= number for owed in self._unscanned.values()) or any(
            owed <= number for _, owed in self._pending.values()
        )

    def rescan_all(self, *, periodic: bool) -> None:
        self.schedule.begin(periodic=periodic)
        self._rescan("", self.round)

    def seconds_to_scan(self) -> float:
        return self.schedule.seconds_left(watched=not self.watcher.problem)

    def _rescan(self, folder: str, number: int) -> None:
        self._unscanned[folder] = min(number, self._unscanned.get(folder, number))

    def examine(self, path: str, scope: Scope) -> None:
        """Follow up a hint."""
        while parent_of(path) not in self.catalog.folders:
            path = parent_of(path)
        status = files.status_of(self._root, path)
        if status and (name := platform.name_on_disk(f"{self._root}/{path}")) != name_of(path):
            self.examine(path.removesuffix(name_of(path)) + name, scope)
            status = None  # after a rename that changes only case, the old name still finds it
        is_folder = status is not None and stat.S_ISDIR(status.st_mode)
        if is_folder and not scope.why_closed(path):
            self._rescan(path, self.round)
        else:
            self._drop_folder(path, scope)
        if status and not files.why_irregular(status) and not scope.why_skipped(path):
            self._read_soon(path, status)
        elif self.catalog.knows(path):
            self._drop([path], scope)
            self.has_edits = True

    def scan_some(self, scope: Scope) -> None:
        deadline = time.monotonic() + STEP_SECONDS
        tasks: list[Task] = []
        with self.schedule.step():
            while self._unscanned and time.monotonic() < deadline:
                tasks += self._scan(scope, *self._unscanned.popitem(last=False))
        self._pool.submit(tasks)

    def write_finished(self, scope: Scope) -> int:
        """Store what the workers have read, without committing it. Gives the number of files."""
        outcomes: dict[str, Outcome] = {}
        for task in self._pool.collect():
            path = task.job.path
            if path in self._pending and self._pending[path][0] is task:
                outcomes[path] = task.outcome()
                del self._pending[path]
        replaced = (
            path for path, outcome in outcomes.items() if outcome.content or outcome.skipped
        )
        self.store.remove([path for path in replaced if self.catalog.stamp(path) is not None])
        for path, outcome in outcomes.items():
            if not outcome.gone:
                self._record(path, outcome)
        self.has_edits |= not self._hurried.isdisjoint(outcomes)
        self._hurried.difference_update(outcomes)
        again = {path: self._again.pop(path) for path in outcomes if path in self._again}
        self._drop([path for path, outcome in outcomes.items() if outcome.gone], scope)
        for path, number in again.items():
            self.examine(path, scope)
            if path in self._pending:
                self._owe(path, number)
        return len(outcomes)

    def _record(self, path: str, outcome: Outcome) -> None:
        self.store.put(path, outcome)
        if outcome.content or outcome.skipped:
            unparsed = outcome.content.unparsed if outcome.content else ""
            self.catalog.record(path, outcome.stamp, outcome.skipped, unparsed)
        else:
            self.catalog.restamp(path, outcome.stamp)

    def _scan(self, scope: Scope, folder: str, number: int) -> list[Task]:
        listing = self._list(scope, folder)
        if listing is None:
            return []
        known = self.catalog.folder(folder)
        self._follow_charsets(folder, listing)
        if missing := known.files.keys() - listing.files.keys():
            self._drop(missing, scope)
            self.schedule.surprises += 1
        for subfolder in known.folders.difference(listing.folders):
            self._drop_folder(subfolder, scope)
        for subfolder in listing.folders:
            self._rescan(subfolder, number)
        tasks = []
        for path, status in listing.files.items():
            stored = known.files.get(path)
            if path in self._pending:
                self._owe(path, number)
                if self._pending[path][0].taken:
                    self._again[path] = min(number, self._again.get(path, number))
            elif stored != files.stamp_of(status):
                self.schedule.surprises += stored != files.UNKNOWN
                tasks.append(self._plan(path, status, number))
        return tasks

    def _follow_charsets(self, folder: str, listing: Listing) -> None:
        """Have all below a folder read again if its .editorconfig now states other encodings."""
        file = f"{folder}/{editorconfig.FILE_NAME}".lstrip("/")
        is_there = file in listing.files or file in listing.skipped
        said = repr(editorconfig.charsets_in(self._root, folder)) if is_there else ""
        if said != self._charsets.get(folder, ""):
            self._charsets[folder] = said
            self.store.restate_charsets(folder, said)
            for path in self.catalog.below(folder):
                if self.catalog.stamp(path) is not None:
                    self.catalog.restamp(path, files.UNKNOWN)

    def _list(self, scope: Scope, folder: str) -> Listing | None:
        if parent_of(folder) not in self.catalog.folders:
            return None  # dropped while it waited
        if not scope.why_closed(folder):
            self.watcher.watch(folder)
        try:
            return list_folder(scope, folder)
        except files.Skip:
            self._drop_folder(folder, scope)
            return None

    def _read_soon(self, path: str, status: os.stat_result) -> None:
        if path not in self._pending:
            self._pool.submit([self._plan(path, status, self.round)], hurry=True)
        elif (task := self._pending[path][0]).taken:
            self._again.setdefault(path, self.round)
        elif path not in self._hurried:
            self._pool.hurry(task)
        self._hurried.add(path)

    def _plan(self, path: str, status: os.stat_result, number: int) -> Task:
        known = b"" if self.catalog.stamp(path) is None else self.store.digest(path)
        task = Task(Job(self.store.policy, path, known=known, to_store=True), status.st_size)
        self.catalog.add(path)
        self._pending[path] = task, number
        return task

    def _owe(self, path: str, number: int) -> None:
        task, owed = self._pending[path]
        self._pending[path] = task, min(owed, number)

    def _drop(self, paths: Iterable[str], scope: Scope) -> None:
        for path in paths:
            if path in self._pending:
                self._pool.cancel(self._pending.pop(path)[0])
            self._hurried.discard(path)
            self._again.pop(path, None)
            if self.catalog.stamp(path) is not None:
                self.store.remove([path])
                self.store.commit_if_large()
                if scope.why_skipped(path):
                    self.chores = self.store.compact()
            self.catalog.remove(path)

    def _drop_folder(self, folder: str, scope: Scope) -> None:
        self._unscanned.pop(folder, None)
        if folder:
            self.watcher.forget(folder)
        if (known := self.catalog.folders.get(folder)) is None:
            return
        for subfolder in list(known.folders):
            self._drop_folder(subfolder, scope)
        self._drop(list(known.files), scope)
        self.catalog.remove_folder(folder)
