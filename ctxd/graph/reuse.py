"""One resolver for request after request, for as long as nothing that it has read changes.

Its answers do not depend on what it was asked before, so this changes only how long they take.
Every file that it has read is checked against the disk before it is lent, unless the watcher can
tell that nothing was saved. Even then, a request that quotes a changed file raises `Outdated`.
"""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ctxd import graph
from ctxd.graph.cache import Checked, StoredLinks
from ctxd.index.snapshot import Snapshot
from ctxd.index.store import version_of
from ctxd.model import is_library
from ctxd.resolve import Resolver

MOST_OBJECTS = 700_000  # by which the process has grown since it was made: some 60 MB
MOST_CHECKED = 3000  # files; checking more would take longer than starting afresh
IDLE_SECONDS = 300.0


class _Kept:
    def __init__(self, snapshot: Snapshot) -> None:
        self.version = version_of(snapshot.db)
        self.libraries = snapshot.libraries
        self.checked = Checked()
        self.resolver = graph.resolver_over(snapshot)
        self._most_objects = sys.getallocatedblocks() + MOST_OBJECTS
        self._opened = 0
        self._evidence = self._brief_evidence = b""
        self._stamps: dict[str, int] = {}
        self._quiet: object = None

    def holds(self, snapshot: Snapshot) -> bool:
        if self.version != version_of(snapshot.db):
            return False
        is_quiet = snapshot.quiet is not None and snapshot.quiet == self._quiet
        if is_quiet and snapshot.libraries.holds(self._brief_evidence):
            seen = snapshot.stamps.items()
            if all(self._stamps.get(path, stamp) == stamp for path, stamp in seen):
                snapshot.assumed = self._stamps
                return True
        evidence = [self._evidence, *self.checked.libraries]
        return not snapshot.changed_on_disk(self.checked.paths) and all(
            map(snapshot.libraries.holds, evidence)
        )

    def take_stock(self, snapshot: Snapshot) -> bool:
        """Note what a request has read. False if that is not fit to keep."""
        opened = self.resolver.opened()
        new, self._opened = [file.path for file in opened[self._opened :]], len(opened)
        own = {path for path in snapshot.loaded() if not is_library(path)} - self.checked.paths
        self.checked.paths |= own
        if not self._evidence or any(map(is_library, new)):
            self._evidence = self.libraries.evidence()
            self._brief_evidence = self.libraries.brief_evidence()
        self._stamps |= snapshot.stamps
        self._quiet = snapshot.quiet
        return (
            sys.getallocatedblocks() <= self._most_objects
            and len(self.checked.paths) <= MOST_CHECKED
            and not self.resolver.stops
            and all(snapshot.is_indexed(path) or not snapshot.document(path) for path in own)
        )


class Lender:
    """Safe to use from any thread. A request that finds the resolver in use makes its own."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._kept: _Kept | None = None
        self._returned_at = 0.0
        self._timer: threading.Timer | None = None

    @contextmanager
    def lend(self, snapshot: Snapshot) -> Iterator[Resolver]:
        is_shared = snapshot.is_settled and not (
            snapshot.unsaved or snapshot.has_unreadable_overlays
        )
        kept = (self._take(snapshot) if is_shared else None) or _Kept(snapshot)
        snapshot.libraries = kept.libraries
        spare: _Kept | None = kept
        try:
            yield graph.attached(kept.resolver, snapshot, StoredLinks(snapshot, kept.checked))
            # Not reached after an error, which may leave work half done.
            if is_shared and kept.take_stock(snapshot):
                with self._lock:
                    spare, self._kept, self._returned_at = self._kept, kept, time.monotonic()
                    if self._timer is None:
                        self._wake_in(IDLE_SECONDS)
        finally:
            if spare:
                spare.resolver.release()

    def _take(self, snapshot: Snapshot) -> _Kept | None:
        with self._lock:
            kept, self._kept = self._kept, None
        if kept is None or kept.holds(snapshot):
            return kept
        kept.resolver.release()
        return None

    def close(self) -> None:
        with self._lock:
            self._kept = None
            if self._timer:
                self._timer.cancel()

    def _wake_in(self, seconds: float) -> None:
        self._timer = threading.Timer(seconds, self._free_if_idle)
        self._timer.daemon = True
        self._timer.start()

    def _free_if_idle(self) -> None:
        with self._lock:
            if (left := self._returned_at + IDLE_SECONDS - time.monotonic()) > 0:
                self._wake_in(left)
                return
            kept, self._kept, self._timer = self._kept, None, None
        if kept:
            kept.resolver.release()
