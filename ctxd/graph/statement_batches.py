"""Having the frameworks read a project, and after an edit only as much as they must.

Files are read in batches, each with the lookups that it rested on, and a batch is read again only
if an edit affects one of those.
"""

from collections.abc import Iterator
from operator import itemgetter
from typing import NamedTuple

from msgspec.structs import astuple

from ctxd import frameworks
from ctxd.frameworks import AnyStatement, Application
from ctxd.frameworks.statements import Route
from ctxd.graph import changes, lookups, resolver_over
from ctxd.index.documents import Document
from ctxd.index.passages import TEST_MODULES
from ctxd.index.snapshot import Snapshot
from ctxd.index.store import Version
from ctxd.languages.catalog import language_of
from ctxd.languages.paths import is_test
from ctxd.model import is_library
from ctxd.resolve import span_of

BATCH_FILES = 8  # larger ones are hardly quicker to read, and an edit redoes more
FEW_EDITS = 8
MOST_COMPARED = 200  # past this many changed files, starting over is cheaper


class _Batch(NamedTuple):
    plan: frameworks.Plan
    statements: dict[str, list[AnyStatement]]  # by the file that was read
    lookups: bytes
    quoted: frozenset[str]  # the files whose lines its statements name
    stops: list[str]


class Stage(NamedTuple):
    """A plan, the lookups that it rested on, and the batches that carried it out."""

    plan: frameworks.Plan
    lookups: bytes
    batches: list[_Batch]


class State(NamedTuple):
    version: Version
    last_id: int  # a file that changes gets a higher one
    languages: set[str]
    stages: list[Stage]  # the frameworks and then, if those state routes, the clients
    libraries: bytes  # see `Libraries.brief_evidence`
    has_tests: bool
    documents: dict[str, Document]  # of the files that were read, still packed
    application: Application


class _Edits(NamedTuple):
    paths: set[str]
    affected: set[lookups.Lookup]


def brought_up_to_date(snapshot: Snapshot, old: State | None, version: Version) -> State:
    languages = {
        language for (language,) in snapshot.db.execute("SELECT DISTINCT language FROM files")
    }
    languages |= {language_of(path) for path in snapshot.unsaved}
    documents = old.documents.copy() if old else {}
    edits = _edits(snapshot, old, documents) if old and old.languages == languages else None
    earlier = old.stages if old and edits else []
    stages: list[Stage] = []
    for clients in (False, True):
        stated = _statements(stages)
        if not clients or any(isinstance(statement, Route) for statement in stated):
            kept = earlier[clients] if clients < len(earlier) else None
            stages.append(_stage(snapshot, languages, documents, kept, edits, clients=clients))
    last_id = snapshot.db.execute("SELECT coalesce(max(id), 0) FROM files").get
    has_tests = any(map(is_test, snapshot.paths())) or any(map(snapshot.defining, TEST_MODULES))
    libraries = old.libraries if old and edits else snapshot.libraries.brief_evidence()
    if old and has_tests == old.has_tests and _statements(stages) == _statements(old.stages):
        application = old.application
    else:
        application = joined(stages, has_tests=has_tests)
    return State(version, last_id, languages, stages, libraries, has_tests, documents, application)


def joined(stages: list[Stage], *, has_tests: bool) -> Application:
    stops = sorted({stop for stage in stages for batch in stage.batches for stop in batch.stops})
    return Application(_statements(stages), stops, has_tests=has_tests)


def _statements(stages: list[Stage]) -> list[AnyStatement]:
    """In an order that does not depend on which files were read together."""
    stated = [
        pair for stage in stages for batch in stage.batches for pair in batch.statements.items()
    ]
    return [statement for _, own in sorted(stated, key=itemgetter(0)) for statement in own]


def _edits(snapshot: Snapshot, old: State, documents: dict[str, Document]) -> _Edits | None:
    """What has changed since; None if that is too much. `documents` is brought up to date."""
    newer = snapshot.db.execute("SELECT path FROM files WHERE id > ?", (old.last_id,))
    gone = (path for path in documents if not snapshot.has(path))
    changed = {*(path for (path,) in newer), *gone, *snapshot.unsaved}
    if len(changed) > MOST_COMPARED:
        documents.clear()
        return None
    affected: set[lookups.Lookup] = set()
    for path in changed:
        was, now = documents.pop(path, None), snapshot.document(path)
        before = changes.Before(was.names, changes.fingerprint(path, was.facts)) if was else None
        after = changes.After(now.names, now.facts) if now else None
        affected |= changes.affected(path, before, after)
        if now:
            documents[path] = now.packed()
    return _Edits(changed, affected)


def _stage(
    snapshot: Snapshot,
    languages: set[str],
    documents: dict[str, Document],
    old: Stage | None,
    edits: _Edits | None,
    *,
    clients: bool,
) -> Stage:
    if old and edits and not lookups.includes_any(old.lookups, edits.affected):
        plan, made = old.plan, old.lookups
    else:
        recorder = lookups.Recorder(snapshot)
        resolver = resolver_over(recorder)
        plan = frameworks.plan(resolver.evaluator, languages, clients=clients)
        made = lookups.pack(recorder.lookups(resolver.opened()))
    batches = [
        batch
        for batch in (old.batches if old else ())
        if edits and edits.paths.isdisjoint(batch.quoted) and batch.plan.items() <= plan.items()
        if not lookups.includes_any(batch.lookups, edits.affected)
    ]
    done = {path for batch in batches for path in batch.plan}
    waiting = [item for item in plan.items() if item[0] not in done]
    # A file that is being edited gets a batch of its own, so that the next edit spares the others.
    alone = [
        [item]
        for item in waiting
        if edits and len(edits.paths) <= FEW_EDITS and item[0] in edits.paths
    ]
    waiting = [item for item in waiting if [item] not in alone]
    groups = [waiting[start : start + BATCH_FILES] for start in range(0, len(waiting), BATCH_FILES)]
    batches += [_read(snapshot, dict(group), documents) for group in alone + groups]
    return Stage(plan, made, batches)


def _read(snapshot: Snapshot, plan: frameworks.Plan, documents: dict[str, Document]) -> _Batch:
    recorder = lookups.Recorder(snapshot)
    resolver = resolver_over(recorder)
    statements = {path: frameworks.read(resolver.evaluator, path, plan[path]) for path in plan}
    own = (path for path in recorder.files if not is_library(path))
    documents |= {path: found.packed() for path in own if (found := snapshot.document(path))}
    made = lookups.pack(recorder.lookups(resolver.opened()))
    quoted = frozenset(
        [*plan, *(path for own in statements.values() for s in own for path in _quoted(s))]
    )
    batch = _Batch(plan, statements, made, quoted, resolver.stops)
    resolver.release()
    return batch


def _quoted(statement: AnyStatement) -> Iterator[str]:
    yield statement.path
    spans = (span_of(field) for field in astuple(statement) if isinstance(field, str))
    yield from (span[0] for span in spans if span)
