"""BM25 whose parameters can be set, which those of FTS5's own `bm25()` cannot."""

import math
from collections.abc import Callable
from typing import Any
from weakref import WeakSet, ref

import apsw
from msgspec import Struct, structs

from ctxd.config import Preset, Ranking


class Bm25(Struct, frozen=True):
    k1: float
    b: float
    delta: float
    # The weights of the columns.
    name: float = 3.0
    owner: float = 2.0
    path: float = 2.5
    doc: float = 1.5
    body: float = 1.0

    def dilution(self, length: float, usual_length: float) -> float:
        """What to divide a word's frequency by in a text of this length."""
        return 1 - self.b + self.b * max(length, 1) / max(usual_length, 1)

    def gain(self, frequency: float) -> float:
        """What a word earns, before its rarity, for a weighted and diluted frequency."""
        return frequency * (self.k1 + 1) / (frequency + self.k1) + self.delta if frequency else 0.0


PRESETS: dict[Preset, Bm25] = {
    "code": Bm25(k1=1.5, b=0.7, delta=0.0),
    # Repeats tell what a page is about, and delta keeps a long page from losing for its length.
    "prose": Bm25(k1=1.5, b=0.75, delta=1.0, owner=1.0, path=1.0, doc=1.0),
    # A line says a word once, and is no less of a match for being long.
    "logs": Bm25(k1=0.5, b=0.2, delta=0.0, name=1.0, owner=1.0, path=1.0, doc=1.0),
}


def tuned(*rankings: Ranking) -> Bm25:
    """Each ranking overrides those before it. One that names a preset starts afresh from it."""
    bm25 = PRESETS["code"]
    for ranking in rankings:
        given = {"k1": ranking.k1, "b": ranking.b, "delta": ranking.delta}
        given |= structs.asdict(ranking.weights)
        bm25 = structs.replace(
            PRESETS[ranking.preset] if ranking.preset else bm25,
            **{key: value for key, value in given.items() if value is not None},
        )
    return bm25


def rarity(matching: int, total: int) -> float:
    """Inverse document frequency. It stays above zero for a word that is everywhere."""
    return math.log(1 + (max(total - matching, 0) + 0.5) / (matching + 0.5))


_prepared: WeakSet[apsw.Connection] = WeakSet()


def visitor(db: apsw.Connection, visit: Callable[[apsw.FTS5ExtensionApi], float | None]) -> Any:
    """The value to bind in `visit(an_fts5_table, ?)`, which calls `visit` for each row.

    Keep `visit` alive meanwhile. The value holds it weakly, because a cached statement holds the
    value for ever, where the garbage collector cannot see it.
    """
    if db not in _prepared:
        db.register_fts5_function("visit", _call)
        _prepared.add(db)
    return apsw.pyobject(ref(visit))


def _call(row: apsw.FTS5ExtensionApi, *arguments: Any) -> Any:
    visit = arguments[0]()
    return visit(row)
