"""A file whose definitions are much used is more often what is asked about.

Counting each definition's own uses scored worse: it favours small helpers.
"""

from weakref import WeakKeyDictionary

import apsw

from ctxd.graph.popularity import popularity
from ctxd.index.snapshot import Snapshot
from ctxd.search.candidates import Candidates

STRENGTH = 0.04

# By connection to the graph: its version, and the uses of each file that was asked about.
_kept: WeakKeyDictionary[apsw.Connection, tuple[int, dict[str, int]]] = WeakKeyDictionary()


def apply(candidates: Candidates) -> None:
    uses = _known_uses(candidates.snapshot)
    for match in candidates.matches:
        path = match.passage.path
        if path not in uses:
            uses[path] = sum(popularity(candidates.snapshot, f"{path}\n").values())
        match.scale("central", (1 + uses[path]) ** STRENGTH)


def _known_uses(snapshot: Snapshot) -> dict[str, int]:
    if (db := snapshot.open_graph()) is None:
        return {}
    try:
        version = db.execute("PRAGMA data_version").get
    except apsw.Error:  # ranking can do without a damaged graph
        return {}
    if db not in _kept or _kept[db][0] != version:
        _kept[db] = version, {}
    return _kept[db][1]
