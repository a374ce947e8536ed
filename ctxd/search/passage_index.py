"""The queries that search puts to a database of passages.

An index's filters are part of each query, so they apply before any limit does. Lists go in and out
as JSON, in one row: each row fetched is slow, and lets go of the interpreter's lock.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any

import apsw
import msgspec

from ctxd.index import names
from ctxd.index.passages import COLUMNS, IDS_PER_FILE
from ctxd.index.terms import kind_key, stem
from ctxd.search.bm25 import Bm25, visitor
from ctxd.search.kept import Totals, kept_for
from ctxd.search.query import any_of, quoted

_LAST_ID = 2**62
_LARGE = 60_000  # passages; past this, seeking a few rows beats passing over all that match
_MANY_FILES, _SPARSE = 5_000, 0.05  # below the one or above the other, skipping does not pay
_MOST_MENTIONS = 100  # files; counting further would cost time and change little
_IN_IDS = "IN (SELECT value FROM json_each(:ids))"
_PASSAGES = f"""
SELECT json_group_array(json_array(
    p.id, path, language, name, owner, kind, line, start_line, end_line, branches, is_test
)) FROM passages p CROSS JOIN files ON files.id = p.id / {IDS_PER_FILE} WHERE p.id {_IN_IDS}
"""
_IN_FILE = f"""
SELECT json_group_array(w.id) FROM files JOIN passages w
ON w.id >= files.id * {IDS_PER_FILE} AND w.id < (files.id + 1) * {IDS_PER_FILE} WHERE path = :path
"""
_FREQUENCIES = """
SELECT json_group_array(coalesce((SELECT doc FROM passage_terms WHERE term = value), 0))
FROM json_each(?)
"""
_SIZES = f"""
SELECT json_group_object(value, (
    SELECT coalesce(max(id) % {IDS_PER_FILE} + 1, 0) FROM passages
    WHERE id >= value * {IDS_PER_FILE} AND id < (value + 1) * {IDS_PER_FILE}
)) FROM json_each(:files) AS file
"""

Visit = Callable[[apsw.FTS5ExtensionApi], None]


class Passage(msgspec.Struct, array_like=True, gc=False):
    id: int
    path: str
    language: str
    name: str
    owner: str
    kind: str
    line: int
    start_line: int
    end_line: int
    branches: int
    is_test: int  # 1 inside a module of tests, whatever the path says


_decode_ids = msgspec.json.Decoder(list[int]).decode
_decode_lists = msgspec.json.Decoder(list[list[int]]).decode
_decode_sizes = msgspec.json.Decoder(dict[int, int]).decode
_decode_passages = msgspec.json.Decoder(list[Passage]).decode


class PassageIndex:
    def __init__(
        self,
        db: apsw.Connection,
        files: bytes | None = None,  # a byte for each file id: 1 to search the file, else 0
        hidden: Collection[int] = (),  # ids of files that another index has in a newer version
        kinds: Collection[str] = (),
        landmark: str = "",  # a word in the path of all those files, by which FTS5 skips to them
    ) -> None:
        self._db = db
        self._kept = kept_for(db)
        self._kinds = kinds
        self._narrowing = f" AND ({any_of(map(kind_key, kinds))})" if kinds else ""
        self._first_id, self._last_id = 0, _LAST_ID
        self._values: dict[str, Any] = {}
        self._filters = ""
        self.share = 1.0  # of the files, which the filters let through
        if files is not None:
            self._first_id = files.find(1) * IDS_PER_FILE
            self._last_id = (files.rfind(1) + 1) * IDS_PER_FILE
            count = db.execute("SELECT count(*) FROM files").get
            self.share = files.count(1) / max(count, 1)
            self._require("w.rowid < :last", last=self._last_id)
            self._require(f"substr(:files, w.rowid / {IDS_PER_FILE} + 1, 1) = x'01'", files=files)
            if landmark and count > _MANY_FILES and self.share < _SPARSE:
                self._narrowing += f" AND {quoted(landmark)}"
        if hidden:
            condition = f"w.rowid / {IDS_PER_FILE} NOT IN (SELECT value FROM json_each(:hidden))"
            self._require(condition, hidden=_listed(hidden))
        self._matching = (
            "SELECT '[' || group_concat((SELECT json_group_array(id) FROM ("
            "SELECT w.rowid id FROM passage_words(wanted.value) w"
            f" WHERE w.rowid >= :first{self._filters} LIMIT :limit"
            "))) || ']' FROM json_each(:wanted) wanted"
        )

    def matching(self, expressions: list[str], limit: int, after: int = -1) -> list[list[int]]:
        """For each FTS5 expression, the ids of the first passages that match it, ascending."""
        if self._narrowing:
            expressions = [f"({each}){self._narrowing}" for each in expressions]
        first = max(self._first_id, after + 1)
        found = self._run(self._matching, wanted=_listed(expressions), first=first, limit=limit)
        return _decode_lists(found.get)

    def holding(self, phrases: Collection[str], limit: int) -> dict[str, Sequence[int]]:
        """`matching` for words and phrases, with a `limit` that never varies."""
        if self._filters or self._narrowing:
            return dict(zip(phrases, self.matching([*map(quoted, phrases)], limit), strict=True))
        kept = self._kept
        found = {phrase: ids for phrase in phrases if (ids := kept.holders(phrase))}
        if new := [phrase for phrase in phrases if phrase not in found]:
            for phrase, ids in zip(new, self.matching([*map(quoted, new)], limit), strict=True):
                found[phrase] = ids
                kept.offer(phrase, ids)
        return found

    def has_anywhere(self, word: str) -> bool:
        """Whatever the filters are."""
        return bool(self._db.execute("SELECT 1 FROM passage_words(?) LIMIT 1", (quoted(word),)).get)

    def frequencies(self, stems: list[str]) -> list[int]:
        """How many passages hold each, whatever the filters are."""
        return _decode_ids(self._db.execute(_FREQUENCIES, (_listed(stems),)).get)

    def in_file(self, path: str) -> list[Passage]:
        found = self.passages(_decode_ids(self._run(_IN_FILE + self._filters, path=path).get))
        return [passage for passage in found if not self._kinds or passage.kind in self._kinds]

    def plan(self) -> list[str]:
        """The steps that SQLite takes for `matching`."""
        steps = self._run(f"EXPLAIN QUERY PLAN {self._matching}", wanted="[]", first=0, limit=1)
        return [step for *_, step in steps]

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        """In the order of their ids."""
        return _decode_passages(self._run(_PASSAGES, ids=_listed(ids)).get)

    def sizes(self, files: Collection[int]) -> dict[int, int]:
        """How many passages each of these files has, if it is on this index."""
        known = self._kept.sizes
        if new := [file for file in files if file not in known]:
            known |= _decode_sizes(self._run(_SIZES, files=_listed(new)).get)
        return {file: known[file] for file in files if known[file]}

    def mentions(self, wanted: Iterable[str]) -> Mapping[str, int]:
        """How many files mention each of these names, whatever the filters are."""
        known = self._kept.mentions
        if new := list(set(wanted).difference(known)):
            known.update(zip(new, names.count_mentions(self._db, new, _MOST_MENTIONS), strict=True))
        return known

    def visit(self, expression: str, ids: Collection[int], visit: Visit, *, seek: bool) -> None:
        """Show `visit` each of these rows. To `seek` costs more for each, but skips the others."""
        self._run(
            "SELECT visit(passage_words, :visit) FROM passage_words(:match)"
            f" WHERE rowid BETWEEN :first AND :last AND {'' if seek else '+'}rowid {_IN_IDS}",
            visit=visitor(self._db, visit),
            match=expression,
            first=min(ids),
            last=max(ids),
            ids=_listed(ids),
        ).fetchall()

    def best(self, expression: str, ids: Collection[int], bm25: Bm25, limit: int) -> list[int]:
        """The best of these by FTS5's own BM25, which takes the weights but nothing else."""
        weights = ", ".join(f":{column}" for column in COLUMNS)
        path = f"SELECT path FROM files WHERE id = passage_words.rowid / {IDS_PER_FILE}"
        rows = self._run(
            f"SELECT rowid FROM passage_words(:match) WHERE +rowid {_IN_IDS}"
            f" ORDER BY bm25(passage_words, {weights}), ({path}), rowid LIMIT :limit",
            match=expression,
            ids=_listed(ids),
            limit=limit,
            **{column: getattr(bm25, column) for column in COLUMNS},
        )
        return [id_ for (id_,) in rows]

    def tokens(self, prefix: str, lengths: range, limit: int) -> list[str]:
        """Of the first `limit` tokens that start with `prefix`, those of a fitting length."""
        found = self._db.execute(
            "SELECT group_concat(term, ' ') FROM (SELECT term FROM passage_terms WHERE term > ?1"
            " AND term < ?1 || char(0x10ffff) LIMIT ?2) WHERE length(term) BETWEEN ?3 AND ?4",
            (prefix, limit, lengths.start, lengths.stop - 1),
        )
        return str(found.get or "").split()

    def share_before(self, id_: int) -> float:
        ends = "SELECT (SELECT min(id) FROM passages), (SELECT max(id) FROM passages)"
        lowest, highest = self._db.execute(ends).get
        first, last = max(lowest or 0, self._first_id), min(highest or 0, self._last_id)
        return float(max(id_ - first, 1) / max(last - first, 1))

    def totals(self) -> Totals:
        if self._kept.totals is None:
            self._kept.totals = self._read_totals()
        return self._kept.totals

    def _read_totals(self) -> Totals:
        found = [Totals(0, 0)]

        def read(row: apsw.FTS5ExtensionApi) -> None:
            words = sum(row.column_total_size(COLUMNS.index(c)) for c in ("doc", "body"))
            found.append(Totals(row.row_count, words))

        query = "SELECT visit(passage_words, ?) FROM passage_words LIMIT 1"
        self._db.execute(query, (visitor(self._db, read),)).fetchall()
        return found[-1]

    def _require(self, condition: str, **values: Any) -> None:
        self._filters += f" AND {condition}"
        self._values |= values

    def _run(self, query: str, **values: Any) -> apsw.Cursor:
        return self._db.execute(query, self._values | values)


def _listed(values: Iterable[int | str]) -> str:
    return msgspec.json.encode(list(values)).decode()


class PassageIndexes:
    """Several indexes read as one. The ids on each are higher than those on the one before."""

    def __init__(self, indexes: list[PassageIndex]) -> None:
        self._indexes = indexes
        self.stored = indexes[0]
        totals = [index.totals() for index in indexes]
        count = sum(total.passages for total in totals)
        self.total = count
        self._is_large = count > _LARGE
        self.share = indexes[0].share
        self.count = round(count * self.share)  # about how many the filters let through
        self.usual_length = sum(total.words for total in totals) / max(count, 1)

    def matching(self, expression: str, limit: int, after: int = -1) -> list[int]:
        lists = (index.matching([expression], limit, after)[0] for index in self._indexes)
        return [id_ for ids in lists for id_ in ids]

    def each_matching(self, expressions: list[str], limit: int) -> list[list[int]]:
        lists = (index.matching(expressions, limit) for index in self._indexes if expressions)
        return [[id_ for ids in parts for id_ in ids] for parts in zip(*lists, strict=True)]

    def frequencies(self, words: list[str]) -> dict[str, int]:
        counts = (index.frequencies([*map(stem, words)]) for index in self._indexes)
        return dict(zip(words, map(sum, zip(*counts, strict=True)), strict=True))

    def in_file(self, path: str) -> list[Passage]:
        return [passage for index in self._indexes for passage in index.in_file(path)]

    def holding(self, phrases: Collection[str], limit: int) -> dict[str, Sequence[int]]:
        found, *further = (index.holding(phrases, limit) for index in self._indexes)
        for more in further:
            found |= {phrase: [*found[phrase], *ids] for phrase, ids in more.items() if ids}
        return found

    def has_anywhere(self, word: str) -> bool:
        return any(index.has_anywhere(word) for index in self._indexes)

    def passages(self, ids: Collection[int]) -> list[Passage]:
        return [passage for index in self._indexes for passage in index.passages(ids)]

    def sizes(self, files: Collection[int]) -> dict[int, int]:
        return {file: size for index in self._indexes for file, size in index.sizes(files).items()}

    def visit(self, expression: str, ids: Collection[int], visit: Visit) -> None:
        for index in self._indexes:
            index.visit(expression, ids, visit, seek=self._is_large)

    def best(self, expression: str, ids: Collection[int], bm25: Bm25, limit: int) -> list[int]:
        return [id_ for index in self._indexes for id_ in index.best(expression, ids, bm25, limit)]

    def tokens(self, prefix: str, lengths: range, limit: int) -> list[str]:
        return [token for index in self._indexes for token in index.tokens(prefix, lengths, limit)]

    def share_before(self, id_: int) -> float:
        """Roughly how much of the first index comes before a passage."""
        return self.stored.share_before(id_)
