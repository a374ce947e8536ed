"""The project as the database holds it, for a worker that reads only libraries from the disk."""

from collections.abc import Sequence
from functools import lru_cache

import apsw

from ctxd.index import names
from ctxd.index.catalog import Catalog
from ctxd.index.documents import Document, unpack_facts, unpack_lines
from ctxd.index.library_documents import LibraryDocuments
from ctxd.libraries import Libraries
from ctxd.model import Facts, is_library

KEPT_FILES = 512
KEPT_QUERIES = 2048


class StoredSources:
    """Implements `model.Sources`, for as long as the index stays at one revision.

    It holds no transaction open, which would keep the index's writer from emptying its log. Whoever
    uses it checks afterwards that the revision is still the same.
    """

    def __init__(
        self, db: apsw.Connection, libraries: Libraries, documents: LibraryDocuments
    ) -> None:
        self.db = db
        self.libraries = libraries
        self._documents = documents
        self._catalog = Catalog()
        for (path,) in db.execute("SELECT path FROM files ORDER BY path"):
            self._catalog.add(path)
        self._facts = lru_cache(KEPT_FILES)(self._read_facts)
        self._files_with = lru_cache(KEPT_QUERIES)(self._find_files)

    def facts(self, path: str) -> Facts | None:
        if is_library(path):
            source = self.libraries.source(path)
            found = source and self._documents.load(path, source)
            return found.facts if isinstance(found, Document) else None
        return self._facts(path)

    def lines(self, path: str) -> Sequence[str]:
        packed = self._content("text", path)
        return unpack_lines(packed) if packed else ()

    def has(self, path: str) -> bool:
        return bool(self.libraries.source(path)) if is_library(path) else self._catalog.has(path)

    def named(self, file_name: str) -> Sequence[str]:
        return self._catalog.named(file_name)

    def under(self, folder: str) -> Sequence[str]:
        return self._catalog.under(folder)

    def folder(self, path: str) -> Sequence[str]:
        return self._catalog.inside(path)

    def defining(self, name: str) -> Sequence[str]:
        return self._files_with(*names.defining(name))

    def mentioning(self, *wanted: str) -> Sequence[str]:
        return self._files_with(*names.mentioning(wanted))

    def check_cancelled(self) -> None:
        """A worker is cancelled by ending its process."""

    def _read_facts(self, path: str) -> Facts | None:
        packed = self._content("facts", path)
        return unpack_facts(packed) if packed else None

    def _find_files(self, *tokens: str) -> list[str]:
        return sorted(names.files_with(self.db, list(tokens)))

    def _content(self, column: str, path: str) -> bytes | None:
        query = f"SELECT {column} FROM files JOIN contents USING (id) WHERE path = ?"
        packed: bytes | None = self.db.execute(query, (path,)).get
        return packed
