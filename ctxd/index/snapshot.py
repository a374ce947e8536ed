"""The project as one request sees it.

Invariant: a file is checked against the scope and the disk before anything of it is handed out. If
the index is behind, a worker reads the file there and then. So nothing quoted depends on the
watcher, and no answer has to wait for the first build. Within one snapshot a file never changes.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

import apsw
import msgspec

from ctxd.errors import Cancelled, CtxdError, NotFound, OutOfScope
from ctxd.index import names
from ctxd.index.catalog import Catalog
from ctxd.index.documents import (
    Document,
    DocumentCache,
    encoding_doubt,
    unpack_reading,
    unpack_redactions,
    unpack_text,
)
from ctxd.index.gaps import PARTLY
from ctxd.index.jobs import Job, Outcome, Policy
from ctxd.index.library_documents import LibraryDocuments
from ctxd.index.overlays import Overlay
from ctxd.index.store import stored_digest
from ctxd.libraries import Libraries, Setup
from ctxd.model import Facts, Redaction, is_library
from ctxd.workspace import files
from ctxd.workspace.scope import Scope

if TYPE_CHECKING:
    from ctxd.redact import Redactor

_MISSING = "it does not exist"
_NO_FILE = -1  # no hash is
_MAX_ENCODING_NOTES = 3

_Result = TypeVar("_Result")


class Outdated(CtxdError):
    """A file is no longer as an earlier request saw it, which this one has relied on."""

    code = "outdated"

    def __init__(self) -> None:
        super().__init__("A file changed while the answer was made.", "Send the request again.")


class Shared(NamedTuple):
    """What all snapshots under one policy have in common."""

    policy: Policy
    cache: DocumentCache
    ask: Callable[[Job], Outcome]
    notice: Callable[[str], None]
    libraries: LibraryDocuments


class Snapshot:
    """Implements `model.Sources`. For one thread at a time."""

    def __init__(
        self,
        shared: Shared,
        scope: Scope,
        catalog: Catalog,
        overlays: dict[str, Overlay],
        db: apsw.Connection,
        *,
        complete: bool,
        is_settled: bool,
        quiet: object = None,
        cancelled: Event | None = None,
    ) -> None:
        self.scope = scope
        self.db = db
        self.complete = complete
        self.is_settled = is_settled  # the database holds every change that ctxd has found
        # Equal for two snapshots if nothing was saved between them. None if that cannot be known.
        self.quiet = quiet
        self.stamps: dict[str, int] = {}  # of the files that it has held against the disk
        self.assumed: Mapping[str, int] = {}  # another's `stamps`, which it has relied on
        # The graph, which is built on the index, lends itself to a snapshot through these.
        self.open_graph: Callable[[], apsw.Connection | None] = lambda: None
        self.report_graph_damage: Callable[[], None] = lambda: None
        self.borrow_resolver: Callable[[], object] | None = None
        self.report_new_libraries: Callable[[], None] = lambda: None
        self._cancelled = cancelled or Event()
        self._computed: dict[object, object] = {}
        self._shared = shared
        self._catalog = catalog
        self._overlays = {p: text for p, text in overlays.items() if not scope.why_skipped(p)}
        self._loaded: dict[str, Document | str] = {}  # or why there is none

    @cached_property
    def root(self) -> Path:
        return Path(self.scope.root)

    @cached_property
    def libraries(self) -> Libraries:
        return Libraries(Setup.of(self.scope))

    @property
    def policy(self) -> Policy:
        return self._shared.policy

    @property
    def redactor(self) -> "Redactor":
        return self._shared.policy.redactor()

    @property
    def is_empty(self) -> bool:
        return self.complete and not (self._catalog.indexed or self._overlays)

    @cached_property
    def unsaved(self) -> list[str]:
        """The open files whose text is not what the database holds."""
        changed = (p for p, overlay in self._overlays.items() if overlay.digest != self._digest(p))
        return sorted(path for path in changed if self.document(path))

    @property
    def has_unreadable_overlays(self) -> bool:
        return not all(map(self.document, self._overlays))

    def once(self, compute: Callable[["Snapshot"], _Result]) -> _Result:
        """What a layer above works out about the whole project, for all of this request."""
        if compute not in self._computed:
            self._computed[compute] = compute(self)
        return cast("_Result", self._computed[compute])

    def check_cancelled(self) -> None:
        """Raises once the request was cancelled or its client left. Cheap enough for any loop."""
        if self._cancelled.is_set():
            raise Cancelled

    def require(self, path: str) -> Facts:
        found = self._load(path)
        if isinstance(found, Document):
            return found.facts
        raise refusal(path, found)

    def facts(self, path: str) -> Facts | None:
        document = self.document(path)
        return document.facts if document else None

    def lines(self, path: str) -> Sequence[str]:
        document = self.document(path)
        return document.lines if document else ()

    def redactions(self, path: str) -> list[Redaction]:
        document = self.document(path)
        return document.redactions if document else []

    def encoding_notes(self, paths: Iterable[str]) -> list[str]:
        """What an answer that quotes these files must say about how they were read."""
        documents = ((path, self.document(path)) for path in dict.fromkeys(paths))
        notes = [note for path, d in documents if d and (note := encoding_doubt(path, d.reading))]
        if (more := len(notes) - _MAX_ENCODING_NOTES) > 0:
            notes[-more:] = [f"The encoding of {more} more file(s) is in doubt: see `ctxd doctor`."]
        return notes

    def is_indexed(self, path: str) -> bool:
        """Whether the database's rows for a file describe what `lines` gives."""
        document = self.document(path)
        return document is not None and document.digest == self._digest(path)

    def indexed_text(self, path: str) -> str | None:
        """None unless `is_indexed`. For reading many files: as a rule, nothing is kept."""
        query = "SELECT stamp, text FROM files JOIN contents USING (id) WHERE path = ?"
        row = None if self.scope.why_skipped(path) else self.db.execute(query, (path,)).get
        if row is None or (status := files.status_of(self.scope.root, path)) is None:
            return None
        is_unchanged = row[0] == files.stamp_of(status) and path not in self._overlays
        return unpack_text(row[1]) if is_unchanged or self.is_indexed(path) else None

    def as_indexed(self, paths: Sequence[str]) -> dict[str, Document]:
        """To compare later versions with. They have no text, and the disk is not looked at."""
        rows = self.db.execute(
            "SELECT files.path, digest, names, facts FROM json_each(?) AS wanted"
            " JOIN files ON files.path = wanted.value JOIN contents ON contents.id = files.id",
            (msgspec.json.encode(paths).decode(),),
        )
        return {row[0]: Document(row[1], row[2], row[3], b"", [], None) for row in rows}

    def ingest(self, path: str, data: bytes) -> Sequence[str]:
        """Another version of a file, redacted as the file is. Works after the snapshot's end."""
        return self.ingest_document(path, data).lines

    def ingest_document(self, path: str, data: bytes) -> Document:
        found = self.scope.why_skipped(path) or self._parse(Job(self._shared.policy, path, data))
        if isinstance(found, Document):
            return found
        raise refusal(path, found)

    def has(self, path: str) -> bool:
        if is_library(path):
            return self.libraries.source(path) is not None
        return self._catalog.has(path) or path in self._overlays

    def paths(self) -> Iterator[str]:
        return self._catalog.paths()

    def named(self, file_name: str) -> Sequence[str]:
        new = (path for path in self._overlays if files.name_of(path) == file_name)
        return sorted({*self._catalog.named(file_name), *new})

    def folder(self, path: str) -> Sequence[str]:
        new = (file for file in self._overlays if files.parent_of(file) == path)
        return sorted({*self._catalog.inside(path), *new})

    def under(self, folder: str) -> Sequence[str]:
        new = (file for file in self._overlays if file.startswith(folder and f"{folder}/"))
        return sorted({*self._catalog.under(folder), *new})

    def unparsed(self) -> list[str]:
        """The source files that are indexed as plain text, because their parser failed."""
        reasons = self._catalog.unparsed.copy()
        return sorted(path for path, reason in reasons.items() if not reason.startswith(PARTLY))

    def may_have_gaps(self, path: str) -> bool:
        """Whether its parser may have missed some lines. Told without loading the file."""
        return path in self._loaded or path in self._overlays or path in self._catalog.unparsed

    def defining(self, name: str) -> Sequence[str]:
        return self._matching(names.defining(name))

    def mentioning(self, *wanted: str) -> Sequence[str]:
        return self._matching(names.mentioning(wanted))

    def changed_on_disk(self, paths: Iterable[str]) -> list[str]:
        """Those of some files that are not what the database says, or are there unknown to it."""
        closed = [path for path in paths if path not in self._overlays]
        stamps: dict[str, int] = msgspec.json.decode(
            self.db.execute(
                "SELECT json_group_object(files.path, stamp) FROM json_each(?) AS wanted"
                " JOIN files ON files.path = wanted.value",
                (msgspec.json.encode(closed).decode(),),
            ).get
        )
        return [path for path in closed if self._has_changed(path, stamps.get(path))]

    def _has_changed(self, path: str, stamp: int | None) -> bool:
        if stamp is None:
            return self.document(path) is not None
        self._status(path)
        return self.stamps[path] != stamp and not self.is_indexed(path)

    def _status(self, path: str) -> os.stat_result | None:
        status = files.status_of(self.scope.root, path)
        stamp = self.stamps[path] = files.stamp_of(status) if status else _NO_FILE
        if self.assumed.get(path, stamp) != stamp:
            self._shared.notice(path)
            raise Outdated
        return status

    def _matching(self, tokens: list[str]) -> list[str]:
        found = set(names.files_with(self.db, tokens)).difference(self.unsaved)
        edited = (p for p in self.unsaved if (d := self.document(p)) and d.names.issuperset(tokens))
        return sorted(found.union(edited))

    def loaded(self) -> Iterable[str]:
        """The files that have been asked for so far."""
        return self._loaded.keys()

    def document(self, path: str) -> Document | None:
        found = self._load(path)
        return found if isinstance(found, Document) else None

    def _load(self, path: str) -> Document | str:
        if path not in self._loaded:
            if is_library(path) and (source := self.libraries.source(path)):
                if self.assumed and not source.is_current:
                    raise Outdated
                self._loaded[path] = self._shared.libraries.load(path, source)
            else:
                self._loaded[path] = self.scope.why_skipped(path) or self._load_in_scope(path)
        return self._loaded[path]

    def _load_in_scope(self, path: str) -> Document | str:
        status = self._status(path)
        if status and (reason := files.why_irregular(status)):
            return reason
        if path in self._overlays:
            return self._from_overlay(path, self._overlays[path])
        if status:
            return self._from_disk(path, self.stamps[path])
        if self._catalog.knows(path):
            self._shared.notice(path)
        return _MISSING

    def _from_disk(self, path: str, stamp: int) -> Document | str:
        cache = self._shared.cache
        known = cache.get(path)
        if known and known[0] == stamp:
            return known[1]
        stored = self._stored(path)
        if stored and stored[0] == stamp:
            cache.put(path, *stored)
            return stored[1]
        if self._catalog.stamp(path) == stamp and (reason := self._catalog.skipped.get(path)):
            return reason
        likely = (stored or known or (0, None))[1]
        likely = None if likely and likely.reading else likely
        outcome = self._shared.ask(
            Job(self._shared.policy, path, known=likely.digest if likely else b"")
        )
        is_same = likely and likely.digest == outcome.digest and not outcome.content
        found = likely if likely and is_same else _result(outcome)
        if isinstance(found, Document):
            cache.put(path, outcome.stamp, found)
        if self.complete and (outcome.content or outcome.stamp != self._catalog.stamp(path)):
            self._shared.notice(path)
            self.quiet = None
        return found

    def _from_overlay(self, path: str, overlay: Overlay) -> Document | str:
        policy = self._shared.policy
        if not files.is_direct(policy.root, path):
            return files.LINK
        if overlay.parsed is None or overlay.parsed[0] != policy:
            stored = self._stored(path) if overlay.digest == self._digest(path) else None
            job = Job(policy, path, overlay.source, encoding="utf-8")
            overlay.parsed = policy, stored[1] if stored else self._parse(job)
        return overlay.parsed[1]

    def _parse(self, job: Job) -> Document | str:
        return _result(self._shared.ask(job))

    def _digest(self, path: str) -> bytes:
        return stored_digest(self.db, path)

    def _stored(self, path: str) -> tuple[int, Document] | None:
        row = self.db.execute(
            "SELECT stamp, digest, names, facts, text, redactions, reading"
            " FROM files JOIN contents USING (id) WHERE path = ?",
            (path,),
        ).get
        if row is None:
            return None
        stamp, digest, tokens, facts, text, redactions, reading = row
        return stamp, Document(
            digest, tokens, facts, text, unpack_redactions(redactions), unpack_reading(reading)
        )


def nothing_in_scope() -> CtxdError:
    return NotFound("No file is in scope.", "`ctxd files --skipped` says why.")


def refusal(path: str, reason: str) -> CtxdError:
    shown = path if path.isprintable() else ascii(path)
    if reason == _MISSING:
        return NotFound(f"{shown} does not exist.", "Paths start at the project's root.")
    return OutOfScope(
        f"{shown} is not indexed: {reason}.",
        "`ctxd files --skipped` lists what is left out. `scope.unignore` in your own config.toml"
        " brings back an ignored file.",
    )


def _result(outcome: Outcome) -> Document | str:
    if content := outcome.content:
        packed = content.packed_names, content.facts, content.text
        return Document(outcome.digest, *packed, content.redactions, content.reading)
    return outcome.skipped or _MISSING
