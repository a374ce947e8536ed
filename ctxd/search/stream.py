"""Every match, in constant memory: the best few first, then the rest file by file.

Nothing is yielded while a snapshot is open. Each page is read in a transaction of its own and picks
up after the last id, so a client that stalls holds no lock and does not pin the write-ahead log.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager
from itertools import groupby, islice
from operator import attrgetter

from msgspec import structs

from ctxd.config import Settings
from ctxd.index.passages import IDS_PER_FILE
from ctxd.index.snapshot import Snapshot
from ctxd.index.terms import name_key
from ctxd.model import Item
from ctxd.search import exact, snippets
from ctxd.search.engine import item_of, search
from ctxd.search.filters import Filters
from ctxd.search.passage_index import Passage, PassageIndexes
from ctxd.search.query import any_of, parse
from ctxd.search.report import narrowed
from ctxd.search.request import Results, SearchRequest

RANKED = 20
_PAGE_FILES = 50
_PAGE_CHARS = 128_000

OpenSnapshot = Callable[[], AbstractContextManager[Snapshot]]


def every_match(
    open_snapshot: OpenSnapshot, settings: Settings, request: SearchRequest
) -> "Stream | ExactStream":
    return (ExactStream if request.exact else Stream)(open_snapshot, settings, request)


class ExactStream:
    def __init__(
        self, open_snapshot: OpenSnapshot, settings: Settings, request: SearchRequest
    ) -> None:
        self._open_snapshot = open_snapshot
        self._request = request
        room = request.max_chars or settings.project.snippets.max_chars
        self._matcher = exact.Matcher(request, room)
        with open_snapshot() as snapshot:
            filters = Filters(snapshot, request)
            self._paths = filters.paths()
            self.best = Results([], snapshot.complete, filters.warnings)

    def __iter__(self) -> Iterator[Item]:
        left = self._request.limit
        for at in range(0, len(self._paths), _PAGE_FILES):
            with self._open_snapshot() as snapshot:
                filters, paths = (
                    Filters(snapshot, self._request),
                    self._paths[at : at + _PAGE_FILES],
                )
                hits = list(islice(self._matcher.hits(snapshot, filters, paths), left))
                items = list(self._matcher.items(snapshot, hits))
            yield from items
            if left is not None and not (left := left - len(hits)):
                return


class Stream:
    def __init__(
        self,
        open_snapshot: OpenSnapshot,
        settings: Settings,
        request: SearchRequest,
    ) -> None:
        self._open_snapshot = open_snapshot
        self._request = request
        self._room = request.max_chars or settings.project.snippets.max_chars
        query = parse(request.query)
        with open_snapshot() as snapshot:
            if query.is_report:
                query = narrowed(query, PassageIndexes([Filters(snapshot, request).stored()]))
            self.best = search(snapshot, settings, structs.replace(request, limit=RANKED))
            self._unsaved = snapshot.unsaved
        self._expression = any_of([*query.words, *map(name_key, query.names)])
        self._marks = snippets.Highlighter(dict.fromkeys(query.words, 1.0))
        self._sent = {(m.path, m.start_line, m.name) for m in (i.metadata for i in self.best.items)}
        self._afresh: set[str] = set()  # files whose rows in the index are not to be used

    def __iter__(self) -> Iterator[Item]:
        return islice(self._items(), self._request.limit)

    def _items(self) -> Iterator[Item]:
        yield from self.best.items
        if not self._expression:
            return
        for path in self._unsaved:
            with self._open_snapshot() as snapshot:
                items = self._read_afresh(snapshot, path)
            yield from items
        last_id = -1
        while page := self._page(last_id):
            last_id, items = page
            yield from items

    def _page(self, after: int) -> tuple[int, list[Item]] | None:
        with self._open_snapshot() as snapshot:
            index = Filters(snapshot, self._request).stored()
            (ids,) = index.matching(
                [self._expression], 1 + _PAGE_CHARS // max(self._room, 256), after
            )
            items: list[Item] = []
            for path, passages in groupby(index.passages(ids), attrgetter("path")):
                if path in self._afresh:
                    continue
                if (text := snapshot.indexed_text(path)) is None:
                    items += self._read_afresh(snapshot, path)
                else:
                    items += self._quote(passages, text.split("\n"))
        return (ids[-1], items) if ids else None

    def _read_afresh(self, snapshot: Snapshot, path: str) -> list[Item]:
        self._afresh.add(path)
        index = Filters(snapshot, self._request).fresh([path])
        passages = index.passages(*index.matching([self._expression], IDS_PER_FILE))
        return list(self._quote(passages, list(snapshot.lines(path))))

    def _quote(self, passages: Iterable[Passage], lines: list[str]) -> Iterator[Item]:
        for passage in passages:
            first = passage.start_line
            if (passage.path, first, passage.name) not in self._sent:
                own = lines[first - 1 : passage.end_line]
                snippet = snippets.excerpt(own, first, passage.line, self._marks, self._room)
                yield item_of(passage, snippet, self._marks, "has a word of the query")
