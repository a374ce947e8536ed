"""The index's part of `ctxd doctor`."""

from contextlib import closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import apsw

from ctxd import platform
from ctxd.errors import CtxdError
from ctxd.index import documents
from ctxd.index.indexer import Indexer
from ctxd.index.jobs import Job
from ctxd.index.readers import Readers
from ctxd.index.reconciler import Reconciler
from ctxd.index.reports import Check
from ctxd.index.snapshot import Snapshot
from ctxd.workspace import files
from ctxd.workspace.walk import walk

if TYPE_CHECKING:
    from ctxd.index.index import Index

_LISTED = 20
_REBUILDING = "ctxd is rebuilding it now. `ctxd index` waits for that."


def run(index: "Index", indexer: Indexer) -> list[Check]:
    try:
        with index.snapshot() as snapshot:
            work = indexer.work
            if indexer.failure or work is None:
                failure = indexer.failure or CtxdError("It is not open yet.", "Ask again.")
                raise failure
            integrity = _integrity(work.store.file)
            encodings = [_encodings(snapshot)] if integrity.ok else []
    except CtxdError as error:
        return [Check("index", False, error.message, error.hint)]
    if not integrity.ok:
        indexer.report_damage(work.store)
    return [
        integrity,
        *encodings,
        _parser(indexer, work),
        _drift(indexer, work),
        _watcher(work),
        _permissions(work.store.file),
    ]


def _integrity(database: Path) -> Check:
    """SQLite's own check covers the full-text tables too, but not what is inside a blob.

    It needs a new connection: on a used one, FTS5 checks against the segments it saw last.
    """
    try:
        with closing(Readers(database)) as fresh, fresh.reading() as db:
            verdict = db.execute("PRAGMA integrity_check(1)").get
            count = 0
            for facts, text in db.execute("SELECT facts, text FROM contents"):
                documents.unpack_text(facts), documents.unpack_text(text)
                count += 1
    except (apsw.Error, *documents.DAMAGE):
        verdict = "unreadable"
    if verdict != "ok":
        return Check("integrity", False, "The index is damaged.", _REBUILDING)
    return Check("integrity", True, f"The database and its {count:,} files are sound.")


def _encodings(snapshot: Snapshot) -> Check:
    """A doubt is no failure: the files are indexed, and each answer that quotes one says so."""
    query = "SELECT path, reading FROM files WHERE reading NOT NULL ORDER BY path"
    doubts = [
        doubt
        for path, reading in snapshot.db.execute(query)
        if (doubt := documents.encoding_doubt(path, documents.unpack_reading(reading)))
    ]
    if not doubts:
        return Check("encodings", True, "No file's encoding is in doubt.")
    detail = f"The encoding of {len(doubts):,} file(s) is in doubt."
    return Check("encodings", True, detail, "\n".join(doubts[:_LISTED]))


def _parser(indexer: Indexer, work: Reconciler) -> Check:
    try:
        outcome = indexer.pool.ask(Job(work.store.policy, "probe.py", b"def probe(): pass\n"))
    except CtxdError as error:
        return Check("parser", False, error.message, error.hint)
    if not outcome.content or outcome.content.unparsed:
        return Check("parser", False, "A worker fails on a one-line file.", "Reinstall ctxd.")
    return Check("parser", True, "A worker parses a sample.")


def _drift(indexer: Indexer, work: Reconciler) -> Check:
    if indexer.busy_since:
        return Check("drift", True, f"Indexing is under way: {work.pending:,} files are left.")
    on_disk = {
        path: files.stamp_of(status)
        for listing in walk(indexer.scope.renewed())
        for path, status in listing.files.items()
    }
    stale = {p for p, now in on_disk.items() if work.catalog.stamp(p) not in (now, files.UNKNOWN)}
    stale |= set(work.catalog.paths()) - on_disk.keys()
    if not stale:
        return Check("drift", True, "The index agrees with the disk.")
    indexer.notice("")
    return Check(
        "drift",
        False,
        f"{len(stale):,} file(s) changed without an event, such as {min(stale)}.",
        "ctxd is reading them now. On a mount that gives no events, `ctxd index` catches up.",
    )


def _watcher(work: Reconciler) -> Check:
    problem = work.watcher.problem
    if problem is None:
        return Check("watcher", True, f"{work.watcher.watches:,} watch(es) are in place.")
    remedy = "Exclude large folders in .mcpconfig"
    if platform.LINUX:
        remedy += ", or raise fs.inotify.max_user_watches and max_user_instances with sysctl"
    return Check("watcher", False, problem, f"{remedy}. Until then ctxd polls.")


def _permissions(database: Path) -> Check:
    folder = database.parent
    for path in (folder, *folder.glob(f"{database.name}*")):
        with suppress(FileNotFoundError):  # the log goes when its last connection closes
            if platform.is_open_to_others(path):
                remedy = f"Run `chmod -R go-rwx` on {folder}."
                return Check("permissions", False, f"Others may open {path}.", remedy)
    return Check("permissions", True, f"{folder} is yours alone.")
