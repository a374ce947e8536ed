"""How much each definition is used, for ranking.

Unlike all else in the graph, these are taken as they are stored: they leave out unsaved
text, lag a moment behind an edit, and grow during the first build. `Graph.wait` ends the lag.
"""

from contextlib import suppress

import apsw

from ctxd.graph.packing import unpack_counts
from ctxd.index import documents
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Key

_LAST_CHARACTER = "\U0010ffff"


def popularity(snapshot: Snapshot, prefix: str = "") -> dict[Key, int]:
    """For each key that starts with `prefix`, how many definitions link to it, if any do.

    A prefix may be "folder/", or a definition's key. That of a file's top level takes in the file.
    """
    path, is_one_file, _ = prefix.partition("\n")
    paths = path, path if is_one_file else path + _LAST_CHARACTER
    with suppress(apsw.Error, *documents.DAMAGE):
        if db := snapshot.open_graph():
            rows = db.execute("SELECT users FROM popularity WHERE path BETWEEN ? AND ?", paths)
            counts = (pair for (packed,) in rows for pair in unpack_counts(packed).items())
            return {key: users for key, users in counts if key.startswith(prefix)}
    return {}
