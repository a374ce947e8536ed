"""How much each definition is used, for ranking.

Unlike all else in the graph, these counts are taken as they are stored: they leave out unsaved
text, lag a moment behind an edit, and grow during the first build. `Graph.wait` ends the lag.
"""

from contextlib import suppress

import apsw
import msgspec

from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Key

_LAST_CHARACTER = "\U0010ffff"


def popularity(snapshot: Snapshot, prefix: str = "") -> dict[Key, int]:
    """For each key that starts with `prefix`, how many definitions link to it, if any do.

    A prefix may be "folder/", or a definition's key. That of a file's top level takes in the file.
    """
    query = "SELECT json_group_object(key, users) FROM popularity WHERE key BETWEEN ? AND ?"
    with suppress(apsw.Error):
        if db := snapshot.open_graph():
            counts = db.execute(query, (prefix, prefix + _LAST_CHARACTER)).get
            return msgspec.json.decode(counts, type=dict[Key, int])
    return {}
