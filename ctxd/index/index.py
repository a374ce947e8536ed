"""The index as the rest of ctxd uses it. Every method is safe to call from any thread."""

import logging
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Event

import apsw

from ctxd.config import Settings
from ctxd.index import documents, store
from ctxd.index.catalog import Catalog
from ctxd.index.indexer import Indexer, IndexUnavailable, policy_of
from ctxd.index.jobs import Policy
from ctxd.index.library_documents import LibraryDocuments
from ctxd.index.overlays import Overlays
from ctxd.index.reconciler import Reconciler
from ctxd.index.reports import Check, Progress, Redacted, Skipped, State, Status
from ctxd.index.snapshot import Shared, Snapshot
from ctxd.libraries import Setup
from ctxd.workspace.scope import Scope
from ctxd.workspace.walk import walk, why_empty

SETTLE_SECONDS = 0.2  # for how long after a change a request waits for the index to take it in
OPENING_SECONDS = 3.0  # and for how long after a start, to learn which files there are
LISTED_IN_STATUS = 20

_log = logging.getLogger(__name__)


class Index:
    def __init__(
        self,
        root: Path,
        cache_dir: Path,
        settings: Settings,
        on_config_change: Callable[[], object] = lambda: None,
    ) -> None:
        """`on_config_change` runs on the indexer's thread whenever `.mcpconfig` may be new."""
        scope = Scope(root, settings)
        self._listeners: list[Callable[[Progress], object]] = []
        self._indexer = Indexer(cache_dir, scope, self._announce, on_config_change)
        self._shared = self._share(policy_of(scope))

    def start(self) -> None:
        self._indexer.start()

    def close(self) -> None:
        self._indexer.close()

    def reconfigure(self, settings: Settings) -> None:
        """Takes effect for the very next snapshot. Bad settings raise, and change nothing."""
        old = self._indexer.scope
        if _bearing_on_files(settings) == _bearing_on_files(old.settings):
            return
        scope = Scope(Path(old.root), settings)
        with self._indexer.changed:
            if policy_of(scope) != self._shared.policy:
                self._shared = self._share(policy_of(scope))
            self._indexer.rescope(scope)

    def listen(self, listener: Callable[[Progress], object]) -> Callable[[], None]:
        """Listeners run on the indexer's thread, and must not block. Gives the way to stop."""
        self._listeners.append(listener)
        return partial(self._listeners.remove, listener)

    @property
    def progress(self) -> Progress:
        return self._indexer.progress

    @property
    def complete(self) -> bool:
        """Whether the first build is over."""
        work = self._work()
        return work is not None and work.store.built

    @property
    def is_settled(self) -> bool:
        """Whether the database holds every change that ctxd has heard of."""
        indexer = self._indexer
        with indexer.changed:
            is_busy = indexer.busy_since or indexer.failure or not self.progress.finished
            return self.complete and not is_busy

    @property
    def version(self) -> store.Version:
        work = self._work()
        return work.store.version if work else store.Version(b"", 0)

    @property
    def policy(self) -> Policy:
        return self._shared.policy

    @property
    def library_settings(self) -> tuple[Setup, Policy]:
        """What another process needs to read the libraries as a snapshot does."""
        return Setup.of(self._indexer.scope), self._shared.policy

    def on_settled(self, listener: Callable[[], object]) -> None:
        """It runs on the indexer's thread, maybe without a change, and must not block."""
        self._indexer.on_settled = listener

    def wait_until_complete(self, timeout: float | None = None) -> bool:
        """Raises if the first build cannot go on."""
        indexer = self._indexer
        with indexer.changed:
            indexer.changed.wait_for(lambda: self.complete or indexer.failure, timeout)
            if indexer.failure and not self.complete:
                raise indexer.failure
            return self.complete

    def catch_up(self) -> Future[None]:
        """Done once the index agrees with the disk as it is now. It takes a whole scan."""
        return self._indexer.catch_up()

    def has_heard_all(self) -> bool:
        """Whether the watcher can tell that the index has every save. Then no scan is needed."""
        work = self._indexer.work
        return work is not None and work.hear_all() and self.is_settled

    def wait_until_current(self, timeout: float | None = None) -> bool:
        try:
            self.catch_up().result(timeout)
        except TimeoutError:
            return False
        return True

    @contextmanager
    def snapshot(
        self, overlays: Overlays | None = None, cancelled: Event | None = None
    ) -> Iterator[Snapshot]:
        frozen = overlays.frozen() if overlays else {}
        watching = self._indexer.work
        is_watched = watching is not None and watching.hear_all()
        with self._indexer.changed:
            self._settle()
            shared, scope, work = self._shared, self._indexer.scope, self._work()
            was_complete = self.complete and not self._indexer.failure
            is_heard = is_watched and self.is_settled
            quiet = (watching, watching.round) if watching and is_heard else None
            # A scan that has found nothing so far, as after most restarts, changes nothing.
            is_settled = self.is_settled or not (self.progress.total or (work and work.pending))
        with ExitStack() as stack:
            db = self._read(work, stack) if work else None
            complete = was_complete and db is not None
            db = db or stack.enter_context(closing(store.empty_database()))
            catalog = work.catalog if work else Catalog()
            try:
                yield Snapshot(
                    shared,
                    scope,
                    catalog,
                    frozen,
                    db,
                    complete=complete,
                    is_settled=complete and is_settled,
                    quiet=quiet,
                    cancelled=cancelled,
                )
            except (*store.DAMAGE, *documents.DAMAGE):
                if work:
                    self._indexer.report_damage(work.store)
                raise IndexUnavailable(
                    "The index was damaged, and is being rebuilt.", "Send the request again."
                ) from None
            except (apsw.ConnectionClosedError, apsw.CursorClosedError, apsw.InterruptError):
                raise IndexUnavailable(
                    "The request was left unread for too long while the project changed.",
                    "Send it again, and read its results as they come.",
                ) from None

    def status(self) -> Status:
        indexer = self._indexer
        with indexer.changed:
            indexer.changed.wait_for(lambda: indexer.work or indexer.failure, OPENING_SECONDS)
            work, is_busy = self._work(), indexer.busy_since or not self.progress.finished
        catalog = work.catalog if work else Catalog()
        problems = [str(indexer.failure)] if indexer.failure else []
        if work and (problem := work.watcher.problem):
            problems.append(f"{problem} Scans find the changes there, a little later.")
        state: State = "degraded" if problems else "ready"
        if not indexer.failure and (is_busy or not self.complete):
            state = "indexing"
        if state == "ready" and not catalog.indexed:
            problems.append(f"{why_empty(indexer.scope.renewed())} See `ctxd files --skipped`.")
        has_listed = work is not None and indexer.has_listed and not (is_busy and work.is_scanning)
        return Status(
            state=state,
            files=catalog.indexed,
            pending=work.pending if work else 0,
            complete=self.complete,
            updated_at=work.store.updated_at if work else 0,
            size_bytes=work.store.size() if work else 0,
            watches=work.watcher.watches if work else 0,
            workers=[pid for worker in indexer.pool.workers if (pid := worker.pid)],
            worker_deaths=sum(worker.deaths for worker in indexer.pool.workers),
            problems=problems,
            unmatched_globs=indexer.scope.unmatched_globs(catalog.paths()) if has_listed else [],
            skipped_count=len(catalog.skipped),
            skipped=list(islice(_listed(catalog.skipped), LISTED_IN_STATUS)),
            unparsed=list(islice(_listed(catalog.unparsed), LISTED_IN_STATUS)),
            unparsed_count=len(catalog.unparsed),
        )

    def files(self) -> list[str]:
        with self.snapshot() as snapshot:
            paths = snapshot.db.execute("SELECT path FROM files ORDER BY path")
            return [path for (path,) in paths]

    def skipped(self) -> list[Skipped]:
        """All that is left out. A folder stands for everything in it."""
        work = self._work()
        reasons = dict(work.catalog.skipped) if work else {}
        for listing in walk(self._indexer.scope.renewed()):
            reasons |= listing.skipped
        return list(_listed(reasons))

    def redacted(self) -> list[Redacted]:
        query = "SELECT path, redactions FROM files WHERE redactions NOT NULL ORDER BY path"
        with self.snapshot() as snapshot:
            return [
                Redacted(path, found.line, found.kind)
                for path, packed in snapshot.db.execute(query)
                for found in documents.unpack_redactions(packed)
            ]

    def check(self) -> list[Check]:
        """What `ctxd doctor` reports. The damage and drift that it finds are mended as well."""
        from ctxd.index import checks

        return checks.run(self, self._indexer)

    def _work(self) -> Reconciler | None:
        """None while the database is being opened, or still holds text under an older policy."""
        work = self._indexer.work
        return work if work and work.store.policy == self._shared.policy else None

    def _settle(self) -> None:
        """Give the indexer a moment, so that a search just after a save finds what was saved."""
        indexer = self._indexer
        if indexer.work and not indexer.work.store.is_in_place:
            indexer.report_damage(indexer.work.store)
        if since := indexer.busy_since:
            left = since + OPENING_SECONDS - time.monotonic()
            indexer.changed.wait_for(self._knows_the_files, left)
        if self.complete and (since := indexer.busy_since):
            left = since + SETTLE_SECONDS - time.monotonic()
            indexer.changed.wait_for(lambda: indexer.busy_since != since, left)

    def _knows_the_files(self) -> bool:
        work = self._work()
        is_open = work is not None and not self._indexer.is_damaged
        return bool(self._indexer.failure) or (
            is_open and (self.complete or self._indexer.has_listed)
        )

    def _read(self, work: Reconciler, stack: ExitStack) -> apsw.Connection | None:
        try:
            return stack.enter_context(work.store.readers.reading())
        except apsw.Error as error:
            if isinstance(error, (*store.DAMAGE, apsw.SQLError)):
                self._indexer.report_damage(work.store)
            return None

    def _share(self, policy: Policy) -> Shared:
        if policy.patterns or policy.allow:
            policy.redactor()  # refuses a bad pattern here, rather than in every worker
        indexer = self._indexer
        cache, ask = documents.DocumentCache(), indexer.pool.ask
        return Shared(policy, cache, ask, indexer.notice, LibraryDocuments(policy, ask))

    def _announce(self, progress: Progress) -> None:
        for listener in tuple(self._listeners):
            try:
                listener(progress)
            except Exception:
                _log.exception("A progress listener failed")


def _bearing_on_files(settings: Settings) -> tuple[object, ...]:
    user = settings.user
    return settings.project, user.scope, user.redact, user.libraries, user.installed


def _listed(reasons: dict[str, str]) -> Iterator[Skipped]:
    for path, reason in sorted(reasons.copy().items()):
        yield Skipped(path if path.isprintable() else ascii(path), reason)
