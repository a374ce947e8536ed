"""Which passages a request may search: in which files, of which kinds, and in whose version."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import get_args
from weakref import WeakKeyDictionary

import apsw

from ctxd.errors import BadRequest
from ctxd.index import passages
from ctxd.index.snapshot import Snapshot
from ctxd.index.terms import words
from ctxd.model import CALLABLE_KINDS, TYPE_KINDS, Kind
from ctxd.search.passage_index import PassageIndex
from ctxd.search.request import SearchRequest
from ctxd.workspace.globs import Globs

KINDS = get_args(Kind)
_REMEMBERED = 8  # selections, for each connection
_FEW_FILES = 1_000
_FIRST_FRESH_ID = 2**32  # above every stored file's


class Selection:
    """The files that some globs and languages choose.

    A file gets a new, higher id whenever it changes, so only new ids ever need to be matched.
    """

    def __init__(self, patterns: Sequence[str], languages: Sequence[str]) -> None:
        self._globs = Globs(patterns)
        self._languages = {language.lower() for language in languages}
        self._unmatched_globs = list(patterns)
        self._unmatched_languages = set(self._languages)
        self._other_languages: set[str] = set()
        self.chosen = bytearray()  # 1 or 0, by file id
        self.shared_words: list[str] | None = None  # that every chosen path has

    def catch_up(self, db: apsw.Connection) -> None:
        known = len(self.chosen)
        self.chosen += bytes(max((db.execute("SELECT max(id) FROM files").get or 0) + 1 - known, 0))
        rows = self._new_files(db, known) if len(self.chosen) > known else []
        for id_, path, language in rows:
            self.chosen[id_] = self.admits(path, language)
        self._narrow_shared_words([path for id_, path, _ in rows if self.chosen[id_]])
        if rows and self._unmatched_globs:
            self._unmatched_globs = Globs(self._unmatched_globs).unmatched(row[1] for row in rows)

    def admits(self, path: str, language: str) -> bool:
        if self._languages and language not in self._languages:
            self._other_languages.add(language)
            return False
        is_admitted = not self._globs.patterns or self._globs.matches(path)
        if is_admitted:
            self._unmatched_languages.discard(language)
        return is_admitted

    def warnings(self) -> list[str]:
        globs = [f"The glob {glob!r} matches no indexed file." for glob in self._unmatched_globs]
        others = ", ".join(sorted(self._other_languages)) or "none"
        return globs or [
            f"No file to search is in the language {name!r}. Others here: {others}."
            for name in sorted(self._unmatched_languages)
        ]

    def _narrow_shared_words(self, paths: list[str]) -> None:
        for path in paths:
            if self.shared_words == []:
                break
            own = words(passages.place_of(path)) if len(paths) <= _FEW_FILES else []
            self.shared_words = [w for w in self.shared_words or own if w in own and path.isascii()]

    def _new_files(self, db: apsw.Connection, first_id: int) -> list[tuple[int, str, str]]:
        likes = _likes(self._globs)
        within = " OR ".join(["path LIKE ?"] * len(likes))
        query = f"SELECT id, path, language FROM files WHERE id >= ? AND ({within})"
        return list(db.execute(query, (first_id, *likes)))


def _likes(globs: Globs) -> list[str]:
    """LIKE patterns that admit all that the globs do. SQLite skips the rest far faster."""
    if all(base and base.isascii() for base in globs.bases):
        likes = [base.removesuffix("/") + "%" for base in globs.bases]  # a base may be a file
    else:
        plain = (re.split(r"[\[{\\]", glob[:100])[0] for glob in globs.patterns)
        likes = ["%".join(["", *re.findall("[A-Za-z0-9]+", start), ""]) for start in plain]
    return likes if 0 < len(likes) <= 100 else ["%"]


_Key = tuple[tuple[str, ...], tuple[str, ...]]
# By connection: one thread has it at a time, and it does not outlive the ids that it has seen.
_selections: WeakKeyDictionary[apsw.Connection, dict[_Key, Selection]] = WeakKeyDictionary()


class Filters:
    def __init__(self, snapshot: Snapshot, request: SearchRequest) -> None:
        self._snapshot = snapshot
        self._kinds = _kinds(request.kinds)
        globs = _as_meant(request.paths, snapshot.root) if request.paths else ()
        self._selection = _selection(snapshot.db, (globs, request.languages))

    @property
    def warnings(self) -> list[str]:
        return self._selection.warnings() if self._selection else []

    def admits_kind(self, kind: str) -> bool:
        return not self._kinds or kind in self._kinds

    def paths(self) -> list[str]:
        """Of the files to search, in order."""
        languages = dict(self._snapshot.db.execute("SELECT path, language FROM files"))
        languages |= {p: self._snapshot.require(p).language for p in self._snapshot.unsaved}
        chosen = self._selection
        return sorted(p for p in languages if not chosen or chosen.admits(p, languages[p]))

    def stored(self, hiding: Collection[str] = ()) -> PassageIndex:
        """The index, without the files in `hiding`."""
        db = self._snapshot.db
        ids = db.executemany("SELECT id FROM files WHERE path = ?", zip(hiding)) if hiding else ()
        hidden = [id_ for (id_,) in ids]
        if not self._selection:
            return PassageIndex(db, hidden=hidden, kinds=self._kinds)
        landmark = (self._selection.shared_words or [""])[-1]
        return PassageIndex(db, bytes(self._selection.chosen), hidden, self._kinds, landmark)

    def fresh(self, paths: Collection[str]) -> PassageIndex:
        """These files as the request sees them, indexed in memory and for it alone."""
        db = apsw.Connection(":memory:")
        db.execute(f"CREATE TABLE files(id INTEGER PRIMARY KEY, path, language); {passages.SCHEMA}")
        with db:
            for id_, path in enumerate(paths, _FIRST_FRESH_ID):
                facts = self._snapshot.facts(path)
                if facts and (not self._selection or self._selection.admits(path, facts.language)):
                    text = "\n".join(self._snapshot.lines(path))
                    db.execute("INSERT INTO files VALUES (?, ?, ?)", (id_, path, facts.language))
                    passages.insert(db, id_, passages.cut(path, text, facts))
        return PassageIndex(db, kinds=self._kinds)


def _as_meant(globs: tuple[str, ...], root: Path) -> tuple[str, ...]:
    """A full path means that place in the project, and exclusions alone leave all else."""
    globs = tuple(
        f"/{Path(glob).relative_to(root).as_posix()}" if root in Path(glob).parents else glob
        for glob in globs
    )
    return ("*", *globs) if all(glob.startswith("!") for glob in globs) else globs


def _selection(db: apsw.Connection, key: _Key) -> Selection | None:
    if not any(key):
        return None
    recent = _selections.setdefault(db, {})
    selection = recent.pop(key, None) or Selection(*key)
    selection.catch_up(db)
    recent[key] = selection
    if len(recent) > _REMEMBERED:
        del recent[next(iter(recent))]
    return selection


def _kinds(wanted: Sequence[str]) -> set[str]:
    kinds = {kind.lower() for kind in wanted}
    if unknown := kinds.difference(KINDS):
        raise BadRequest(f"{min(unknown)[:40]!r} is not a kind.", f"Use {', '.join(KINDS)}.")
    # A field is indexed with the type that holds it.
    wider = {"function": CALLABLE_KINDS, "field": TYPE_KINDS}
    return kinds.union(*(wider.get(kind, ()) for kind in kinds))
