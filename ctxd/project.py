"""One project's engine: its settings, its index and what is built on them. It knows no protocol.

A broken configuration never widens the scope. The last valid settings stay in force, and if there
never were any, nothing is indexed and every question gets the reason.
"""

import os
import threading
from collections.abc import Iterator
from concurrent.futures import Future, wait
from contextlib import AbstractContextManager
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from ctxd import config, environments, paths, platform
from ctxd.errors import CtxdError
from ctxd.graph.builder import Graph
from ctxd.index.index import Index
from ctxd.index.overlays import Overlays
from ctxd.index.snapshot import Snapshot
from ctxd.storage.projects import data_dir

if TYPE_CHECKING:
    from ctxd.captures import Memory
    from ctxd.explain.explainer import Explainer
    from ctxd.history.preparer import Preparer

_Stamp = tuple[int, int, int, int] | None


class Project:
    """Safe to use from any thread."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.cache_dir = paths.cache_dir(root)
        self.settings = config.Settings()
        self.settings_problem: CtxdError | None = None
        self._index: Index | None = None
        self._graph: Graph | None = None
        self._first_scan: Future[None] = Future()
        self._config_files = (root / config.PROJECT_FILE, *environments.config_files())
        self._stamps: list[_Stamp] = []
        self._refreshing = threading.Lock()
        self._warming = threading.Thread(target=self._warm_up, name="warming", daemon=True)
        self._closing = threading.Event()

    def __enter__(self) -> Self:
        self.refresh()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def refresh(self) -> None:
        """Take up any change to the settings. The first valid ones start the indexing."""
        with self._refreshing:
            stamps = [_stamp(file) for file in self._config_files]
            if stamps == self._stamps:
                return
            try:
                self._apply(config.Settings(config.load_project(self.root), config.load_user()))
            except CtxdError as problem:
                self.settings_problem = problem
            self._stamps = stamps

    def close(self) -> None:
        self._closing.set()
        if self._warming.ident:
            self._warming.join()
        if "explainer" in vars(self):
            self.explainer.close()
        if "_history" in vars(self):
            self._history.close()
        if self._graph:
            self._graph.close()
        if self._index:
            self._index.close()

    @property
    def has_settings(self) -> bool:
        return self._index is not None

    @property
    def index(self) -> Index:
        self.refresh()
        if self._index is None:
            assert self.settings_problem
            raise copy(self.settings_problem)  # or its traceback would grow with each request
        return self._index

    @property
    def graph(self) -> Graph:
        _ = self.index
        assert self._graph
        return self._graph

    @property
    def data_dir(self) -> Path:
        return data_dir(self.root)

    @cached_property
    def memory(self) -> "Memory":
        from ctxd.captures import Memory

        return Memory(self.root, self._valid_settings)

    @cached_property
    def explainer(self) -> "Explainer":
        from ctxd.explain.explainer import Explainer

        return Explainer(self.root, self._valid_settings, lambda: self.memory)

    @cached_property
    def _history(self) -> "Preparer":
        from ctxd.history.preparer import Preparer

        return Preparer(self.root, self.cache_dir)

    def prepare(self) -> None:
        """Work ahead of the questions, once the graph is done. Call it now and then."""
        if self._index and self._graph and self._graph.status().complete:
            self._history.keep_up(self._index.policy)
            if not self._warming.ident:
                self._warming.start()

    def _warm_up(self) -> None:
        from ctxd.context.warming import warm_up

        warm_up(lambda: self.snapshot(cancelled=self._closing))

    @property
    def has_read_history(self) -> bool:
        return self._history.is_done(self.index.policy)

    def snapshot(
        self, overlays: Overlays | None = None, cancelled: threading.Event | None = None
    ) -> AbstractContextManager[Snapshot]:
        return self.graph.snapshot(overlays, cancelled)

    def progress(self) -> tuple[int, int] | None:
        """Files done and files found, while there is indexing to do."""
        if self._index is None or (progress := self._index.progress).finished:
            return None
        return progress.done, progress.total

    def catch_up(self, *, current: bool, every: float) -> Iterator[tuple[int, int]]:
        """Wait for the first scan or, if `current`, for a new one; yield the progress.

        After a restart the index is complete at once, but only that scan finds what has changed.
        """
        index = self.index
        scan = index.catch_up() if current else self._first_scan
        while not wait([scan], every).done:
            yield index.progress.done, index.progress.total
        if current:
            scan.result()
        while not index.wait_until_complete(every):
            yield index.progress.done, index.progress.total

    def wait_until_current(self) -> None:
        self.index.wait_until_current()

    def _valid_settings(self) -> config.Settings:
        """The defaults must not stand in for a file that may ask for more redaction."""
        _ = self.index
        return self.settings

    def _apply(self, settings: config.Settings) -> None:
        if self._index:
            self._index.reconfigure(settings)
        else:
            self._index = Index(self.root, self.cache_dir, settings, self.refresh)
            self._graph = Graph(self._index, self.cache_dir)
            self._first_scan = self._index.catch_up()
            self._index.start()
            self._graph.start()
        self.settings, self.settings_problem = settings, None


def _stamp(file: Path) -> _Stamp:
    try:
        status = platform.with_change_time(file.stat(), file)
    except OSError:
        return (0, 0, 0, 0) if os.path.islink(file) else None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
