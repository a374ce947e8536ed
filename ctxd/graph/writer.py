"""A worker's two jobs: following the index's changes, and resolving a batch of files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import apsw

from ctxd.graph import changes, lookups, resolver_over, store
from ctxd.graph.jobs import Report, Resolve
from ctxd.graph.packing import FileLinks, pack_counts, pack_links, pack_paths, unpack_counts
from ctxd.index import names
from ctxd.index.documents import unpack_facts
from ctxd.index.store import version_of
from ctxd.index.stored import StoredSources
from ctxd.languages.catalog import CODE
from ctxd.libraries import Libraries
from ctxd.model import is_library
from ctxd.resolve import Key, Link

BATCH_BYTES = 192 * 1024  # of compressed facts; larger batches repeat less, and take more memory
FEW_EDITS = 8
MOST_COMPARED = 2000  # past this many changed files, starting over is cheaper


class _Resolved(NamedTuple):
    fingerprint: bytes
    links: bytes
    users: Counter[Key]


def plan(graph: apsw.Connection, index: apsw.Connection, libraries: Libraries) -> Report:
    with graph, index:
        then, now = store.mirrored(graph), version_of(index)
        if then.origin != now.origin:
            return Report(is_outdated=True)
        changed = store.changed_since(then, graph, index)
        made = graph.execute("SELECT id, libraries FROM batches")
        upgraded = [batch for batch, evidence in made if not libraries.holds(evidence)]
        _drop_batches(graph, _stale(graph, index, changed) + upgraded)
        for path in changed:
            _mirror(graph, index, path)
        graph.execute(
            "DELETE FROM batches WHERE NOT EXISTS (SELECT 1 FROM files WHERE batch = batches.id);"
            " UPDATE meta SET revision = ?, last_id = (SELECT coalesce(max(id), 0) FROM files),"
            " files = (SELECT count(*) FROM files)",
            (now.revision,),
        )
        waiting = dict(graph.execute("SELECT path, size FROM files WHERE batch IS NULL"))
        code = graph.execute(
            "SELECT count(*) FROM files WHERE batch IS NOT ?", (store.NO_CODE,)
        ).get
    # A file that is being edited gets a batch of its own, so that the next edit spares the others.
    edited = sorted(changed & waiting.keys()) if len(changed) <= FEW_EDITS < code else []
    others = {path: waiting[path] for path in sorted(waiting) if path not in edited}
    batches = [*([path] for path in edited), *_batches(others)]
    return Report([Resolve(now.revision, paths) for paths in batches], now.revision, code)


def _stale(graph: apsw.Connection, index: apsw.Connection, changed: set[str]) -> list[int]:
    batches = [batch for (batch,) in graph.execute("SELECT id FROM batches")] if changed else []
    if not batches or len(changed) > MOST_COMPARED:
        return batches
    affected: set[lookups.Lookup] = set()
    for path in changed:
        query = "SELECT names, facts FROM files JOIN contents USING (id) WHERE path = ?"
        row = index.execute(query, (path,)).get
        after = row and changes.After(names.unpack(row[0]), unpack_facts(row[1]))
        affected |= changes.affected(path, changes.before(graph, path), after)
    made = graph.execute("SELECT id, lookups FROM batches")
    return [batch for batch, packed in made if lookups.includes_any(packed, affected)]


def _drop_batches(graph: apsw.Connection, batches: list[int]) -> None:
    """Their files keep their links until they have new ones, so that `popularity` stays steady."""
    graph.executemany("UPDATE files SET batch = NULL WHERE batch = ?", zip(batches))


def _mirror(graph: apsw.Connection, index: apsw.Connection, path: str) -> None:
    if old := graph.execute("SELECT id FROM files WHERE path = ?", (path,)).get:
        _count(graph, Counter(), instead_of=_stored_users(graph, [old]))
        for table in ("files", "names", "links"):
            graph.execute(f"DELETE FROM {table} WHERE id = ?", (old,))
    row = index.execute(
        "SELECT id, language, length(facts), names FROM files JOIN contents USING (id)"
        " WHERE path = ?",
        (path,),
    ).get
    if row:
        new, language, size, tokens = row
        batch = None if language in CODE else store.NO_CODE
        graph.execute("INSERT INTO files VALUES (?, ?, ?, ?)", (new, path, batch, size))
        graph.execute("INSERT INTO names VALUES (?, ?)", (new, tokens))


def _batches(sizes: dict[str, int]) -> Iterator[list[str]]:
    batch: list[str] = []
    total = 0
    for path, size in sizes.items():
        if batch and total + size > BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(path)
        total += size
    if batch:
        yield batch


def resolve(
    graph: apsw.Connection, index: apsw.Connection, sources: StoredSources, job: Resolve
) -> Report:
    recorder = lookups.Recorder(sources)
    resolver = resolver_over(recorder)
    resolved = {}
    for path in () if job.give_up else job.paths:
        if known := sources.facts(path):
            links = resolver.links(path)
            resolved[path] = _Resolved(
                changes.fingerprint(path, known), pack_links(links), _users(links)
            )
    made = lookups.pack(recorder.lookups(resolver.opened()))
    read = pack_paths(path for path in recorder.files if not is_library(path))
    batch = not (job.give_up or resolver.stops), read, made, sources.libraries.evidence()
    resolver.release()
    with graph:
        then = store.mirrored(graph)
        if not version_of(index) == then[:2] == (then.origin, job.revision):
            return Report(is_outdated=True)
        graph.execute("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?)", batch)
        _put(graph, graph.last_insert_rowid(), job.paths, resolved)
    return Report()


def _put(
    graph: apsw.Connection, batch: int, paths: list[str], resolved: dict[str, _Resolved]
) -> None:
    update = "UPDATE files SET batch = ? WHERE path = ? RETURNING id"
    ids = {path: graph.execute(update, (batch, path)).get for path in paths}
    users: Counter[Key] = Counter()
    earlier = _stored_users(graph, [ids[path] for path in resolved])
    for path, found in resolved.items():
        row = ids[path], found.fingerprint, found.links
        graph.execute("REPLACE INTO links VALUES (?, ?, ?)", row)
        users.update(found.users)
    _count(graph, users, instead_of=earlier)


def _users(links: Iterable[Link]) -> Counter[Key]:
    """For each target, how many of a file's definitions refer to it."""
    pairs = {(key, link.holder) for link in links if link.how != "import" for key in link.targets}
    return Counter(key for key, _ in pairs if not is_library(key))


def _stored_users(graph: apsw.Connection, ids: list[int]) -> Counter[Key]:
    users: Counter[Key] = Counter()
    for file_id in ids:
        if packed := graph.execute("SELECT by_name FROM links WHERE id = ?", (file_id,)).get:
            users.update(_users(FileLinks(packed).every()))
    return users


def _count(graph: apsw.Connection, users: Counter[Key], instead_of: Counter[Key]) -> None:
    users.subtract(instead_of)
    by_file: defaultdict[str, Counter[Key]] = defaultdict(Counter)
    for key, more in users.items():
        if more:
            by_file[key.partition("\n")[0]][key] = more
    for path, counts in by_file.items():
        query = "DELETE FROM popularity WHERE path = ? RETURNING users"
        if packed := graph.execute(query, (path,)).get:
            counts.update(unpack_counts(packed))
        if used := +counts:
            graph.execute("INSERT INTO popularity VALUES (?, ?)", (path, pack_counts(used)))
