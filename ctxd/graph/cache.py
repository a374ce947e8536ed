"""Stored links, as far as they hold for one request.

A request may see files that the graph has not: newer ones in the index, unsaved text, and changes
on disk that nobody has reported yet. A batch is used only if none of those affects its lookups.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import apsw
import msgspec

from ctxd.graph import changes, lookups, store
from ctxd.graph.packing import FileLinks, unpack_paths
from ctxd.index import documents
from ctxd.index.snapshot import Snapshot
from ctxd.index.store import DAMAGE, version_of
from ctxd.resolve import Link

MOST_CHANGES = 32  # with more changed files than these, comparing them is not worth the time
FILES_AT_ONCE = 100
MOST_KEPT_BYTES = 16 << 20  # of unpacked links


class Checked:
    """What has been held against the disk, for one request or for those that share a resolver."""

    def __init__(self) -> None:
        self.paths: set[str] = set()
        self.batches: set[int] = set()  # that hold
        self.files: dict[str, FileLinks] = {}
        self.libraries: set[bytes] = set()  # see `Libraries.evidence`
        self._bytes = 0

    def keep(self, files: dict[str, FileLinks]) -> None:
        if self._bytes > MOST_KEPT_BYTES:
            self.files.clear()
            self._bytes = 0
        self.files |= files
        self._bytes += sum(links.size for links in files.values())


class StoredLinks:
    """Implements `resolve.LinkCache`."""

    def __init__(self, snapshot: Snapshot, checked: Checked | None = None) -> None:
        self._snapshot = snapshot
        self._checked = checked or Checked()
        self._lacking: set[str] = set()

    def links(self, name: str, paths: Sequence[str]) -> Mapping[str, list[Link]]:
        return {path: found.of(name) for path, found in self.of_files(paths)}

    def of_files(self, paths: Sequence[str]) -> Iterator[tuple[str, FileLinks]]:
        """Those that are stored, in no order. A common name has too many to hold at once."""
        kept, new = self._checked.files, []
        for path in paths:
            if path in kept:
                yield path, kept[path]
            elif path not in self._lacking:
                new.append(path)
        for start in range(0, len(new), FILES_AT_ONCE):
            wanted = new[start : start + FILES_AT_ONCE]
            found = self._read(wanted)
            self._lacking.update(path for path in wanted if path not in found)
            self._checked.keep(found)
            yield from found.items()

    def _read(self, paths: list[str]) -> dict[str, FileLinks]:
        try:
            return self._batches.read(paths) if self._batches else {}
        except (apsw.Error, *documents.DAMAGE) as error:
            if isinstance(error, (*DAMAGE, *documents.DAMAGE)):
                self._snapshot.report_graph_damage()
            self._batches = None
            return {}

    @cached_property
    def _batches(self) -> "_Batches | None":
        snapshot = self._snapshot
        db = snapshot.open_graph() if snapshot.is_settled else None
        if db is None or snapshot.has_unreadable_overlays:
            return None
        then, now = store.mirrored(db), version_of(snapshot.db)
        if then.origin != now.origin or then.revision > now.revision:
            return None
        is_behind = then.revision < now.revision
        newer = store.changed_since(then, db, snapshot.db) if is_behind else set()
        changed = newer.union(snapshot.unsaved)
        # A file in a third state on disk is found by name as in the index, yet read as it is.
        if len(changed) > MOST_CHANGES or snapshot.changed_on_disk(newer):
            return None
        return _Batches(snapshot, db, changed, self._checked)


class _Batches:
    def __init__(
        self, snapshot: Snapshot, db: apsw.Connection, changed: Collection[str], checked: Checked
    ) -> None:
        self._snapshot = snapshot
        self._db = db
        self._checked = checked
        checked.paths.update(changed)
        self._changed: set[str] = set()
        self._affected: set[lookups.Lookup] = set()
        self._failed: set[int] = set()
        self._take_in(changed)

    def read(self, paths: list[str]) -> dict[str, FileLinks]:
        found = self._db.execute(
            "SELECT files.path, batch, by_name FROM json_each(?) AS wanted"
            " JOIN files ON files.path = wanted.value JOIN links ON links.id = files.id"
            " WHERE batch NOT NULL",
            (msgspec.json.encode(paths).decode(),),
        )
        rows: list[tuple[str, int, bytes]] = list(found)
        holding = self._checked.batches
        if not self._look_at(paths):
            return {}
        for batch in {row[1] for row in rows} - holding - self._failed:
            (holding if self._check(batch) else self._failed).add(batch)
        return {
            path: FileLinks(packed)
            for path, batch, packed in rows
            if batch in holding and path not in self._changed
        }

    def _check(self, batch: int) -> bool:
        self._snapshot.check_cancelled()
        query = "SELECT is_whole, files_read, libraries FROM batches WHERE id = ?"
        is_whole, packed, evidence = self._db.execute(query, (batch,)).get
        if not is_whole or self._is_affected(batch):
            return False
        if evidence not in self._checked.libraries and not self._snapshot.libraries.holds(evidence):
            self._snapshot.report_new_libraries()
            return False
        self._checked.libraries.add(evidence)
        # The files that links only rest on are many, and are left to the watcher if it can tell.
        if self._snapshot.quiet is None and not self._look_at(unpack_paths(packed)):
            return False
        return not self._is_affected(batch)

    def _look_at(self, paths: Iterable[str]) -> bool:
        """Take in the changes that nobody has reported. False if they are too many."""
        unchecked = set(paths) - self._checked.paths
        changed = self._snapshot.changed_on_disk(unchecked) if unchecked else []
        if len(changed) > MOST_CHANGES:
            return False
        self._checked.paths |= unchecked
        if changed:
            self._checked.batches.clear()
            self._take_in(changed)
        return True

    def _is_affected(self, batch: int) -> bool:
        query = "SELECT lookups FROM batches WHERE id = ?"
        return bool(self._affected) and lookups.includes_any(
            self._db.execute(query, (batch,)).get, self._affected
        )

    def _take_in(self, changed: Iterable[str]) -> None:
        for path in changed:
            document = self._snapshot.document(path)
            after = changes.After(document.names, document.facts) if document else None
            self._affected |= changes.affected(path, changes.before(self._db, path), after)
            self._changed.add(path)
