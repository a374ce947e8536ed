"""Links between definitions, in both directions.

Workers resolve each file's links in the background and store them with the lookups that they rested
on. A request takes stored links only where none of those lookups would now come out differently,
and resolves the rest itself. So the graph changes how long an answer takes, never what it is.

`graph.walk` has the lookups by key, and `graph.popularity` the counts for ranking.
"""

from typing import TYPE_CHECKING

from ctxd.index.snapshot import Snapshot
from ctxd.model import Sources

if TYPE_CHECKING:
    from ctxd.resolve import LinkCache, Resolver


def resolver(snapshot: Snapshot) -> "Resolver":
    """The one way to make a request's resolver."""
    from ctxd.graph.cache import StoredLinks

    return resolver_over(snapshot, StoredLinks(snapshot))


def resolver_over(sources: Sources, cache: "LinkCache | None" = None) -> "Resolver":
    """Requests and workers both get theirs here, so that they resolve alike."""
    from ctxd.resolve import Resolver  # not at the top: the daemon's start would wait for it

    return Resolver(sources, cache)
