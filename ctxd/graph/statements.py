"""What frameworks state about the project, kept from one request to the next.

Files are read in batches, each with the lookups that it rested on, and a batch is read again only
if an edit affects one of those. What rests on unsaved text is never kept.
"""

import threading
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import astuple

from ctxd import frameworks
from ctxd.frameworks import AnyStatement, Application
from ctxd.graph import changes, lookups, resolver_over
from ctxd.index.documents import Document
from ctxd.index.passages import TEST_MODULES
from ctxd.index.snapshot import Snapshot
from ctxd.index.store import Version, version_of
from ctxd.languages.paths import is_test
from ctxd.model import is_library
from ctxd.resolve import span_of

BATCH_FILES = 24
MOST_COMPARED = 200  # past this many changed files, starting over is cheaper


class _Batch(NamedTuple):
    plan: frameworks.Plan
    statements: list[AnyStatement]
    lookups: bytes
    quoted: frozenset[str]  # the files whose lines its statements name
    stops: list[str]


class _State(NamedTuple):
    version: Version
    last_id: int  # a file that changes gets a higher one
    batches: list[_Batch]
    documents: dict[str, Document]  # of the files that were read, still packed
    application: Application


class _Memory:
    def __init__(self) -> None:
        self.lock = threading.Lock()  # so that two requests do not both read everything
        self.state: _State | None = None


def application(snapshot: Snapshot) -> Application:
    memory = _memory(snapshot.root)
    version = version_of(snapshot.db)
    with memory.lock:
        state = memory.state
        if state and (state.version.origin != version.origin or state.version > version):
            state = None
        if state and state.version == version and not snapshot.unsaved:
            return state.application
        state = _brought_up_to_date(snapshot, state, version)
        if not snapshot.unsaved and not snapshot.changed_on_disk(state.documents):
            memory.state = state
        return state.application


@lru_cache(maxsize=2)
def _memory(root: Path) -> _Memory:
    return _Memory()


def _brought_up_to_date(snapshot: Snapshot, old: _State | None, version: Version) -> _State:
    plan = frameworks.plan(resolver_over(snapshot).evaluator)
    batches, documents = _unaffected(snapshot, old) if old else ([], {})
    batches = [batch for batch in batches if batch.plan.items() <= plan.items()]
    done = {path for batch in batches for path in batch.plan}
    waiting = [item for item in plan.items() if item[0] not in done]
    for start in range(0, len(waiting), BATCH_FILES):
        batches.append(_read(snapshot, dict(waiting[start : start + BATCH_FILES]), documents))
    last_id = snapshot.db.execute("SELECT coalesce(max(id), 0) FROM files").get
    has_tests = any(map(is_test, snapshot.paths())) or any(map(snapshot.defining, TEST_MODULES))
    is_same = old and not waiting and len(batches) == len(old.batches)
    if old and is_same and has_tests == old.application.has_tests:
        return _State(version, last_id, batches, documents, old.application)
    statements = (statement for batch in batches for statement in batch.statements)
    stops = sorted({stop for batch in batches for stop in batch.stops})
    return _State(
        version, last_id, batches, documents, Application(statements, stops, has_tests=has_tests)
    )


def _unaffected(snapshot: Snapshot, old: _State) -> tuple[list[_Batch], dict[str, Document]]:
    newer = snapshot.db.execute("SELECT path FROM files WHERE id > ?", (old.last_id,))
    gone = (path for path in old.documents if not snapshot.has(path))
    changed = {*(path for (path,) in newer), *gone, *snapshot.unsaved}
    if len(changed) > MOST_COMPARED:
        return [], {}
    affected: set[lookups.Lookup] = set()
    documents = old.documents.copy()
    for path in changed:
        was, now = documents.pop(path, None), snapshot.document(path)
        before = changes.Before(was.names, changes.fingerprint(was.facts)) if was else None
        after = changes.After(now.names, now.facts) if now else None
        affected |= changes.affected(path, before, after)
        if was and now:
            documents[path] = now.packed()
    batches = [
        batch
        for batch in old.batches
        if changed.isdisjoint(batch.quoted) and not lookups.includes_any(batch.lookups, affected)
    ]
    return batches, documents


def _read(snapshot: Snapshot, plan: frameworks.Plan, documents: dict[str, Document]) -> _Batch:
    recorder = lookups.Recorder(snapshot)
    resolver = resolver_over(recorder)
    statements = [
        statement
        for path, readers in plan.items()
        for statement in frameworks.read(resolver.evaluator, path, readers)
    ]
    own = (path for path in recorder.files if not is_library(path))
    documents |= {path: found.packed() for path in own if (found := snapshot.document(path))}
    made = lookups.pack(recorder.lookups(resolver.parts_read()))
    quoted = frozenset([*plan, *(path for s in statements for path in _quoted(s))])
    return _Batch(plan, statements, made, quoted, resolver.stops)


def _quoted(statement: AnyStatement) -> Iterator[str]:
    yield statement.path
    spans = (span_of(field) for field in astuple(statement) if isinstance(field, str))
    yield from (span[0] for span in spans if span)
