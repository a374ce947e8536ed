"""Links between definitions, in both directions.

Workers resolve each file's links in the background and store them with the lookups that they rested
on. A request takes stored links only where none of those lookups would now come out differently,
and resolves the rest itself. So the graph changes how long an answer takes, never what it is.

`graph.walk` has the lookups by key, and `graph.popularity` the counts for ranking.
"""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from ctxd.index.snapshot import Snapshot
from ctxd.model import Sources

if TYPE_CHECKING:
    from ctxd.frameworks import Application
    from ctxd.resolve import Definition, LinkCache, Reference, Resolver


def resolver(snapshot: Snapshot) -> "Resolver":
    """The one way to get a request's resolver. It must not be used after the snapshot's end."""
    return snapshot.once(_resolver)


def _resolver(snapshot: Snapshot) -> "Resolver":
    from ctxd.graph.cache import StoredLinks

    if snapshot.borrow_resolver:
        return cast("Resolver", snapshot.borrow_resolver())
    return attached(resolver_over(snapshot), snapshot, StoredLinks(snapshot))


def attached(resolver: "Resolver", snapshot: Snapshot, cache: "LinkCache") -> "Resolver":
    resolver.attach(snapshot, cache, partial(_framework_references, snapshot))
    return resolver


def application(snapshot: Snapshot) -> "Application":
    """The entry points and edges that the project's frameworks make."""
    from ctxd.graph import statements

    return snapshot.once(statements.application)


def _framework_references(snapshot: Snapshot, target: "Definition") -> Iterator["Reference"]:
    from ctxd.resolve import Reference

    for edge in application(snapshot).leading_to(target):
        if edge.path == edge.source.partition("\n")[0]:
            name = target.symbol.name
            yield Reference(
                edge.path, edge.line, 0, name, -1, "framework", "call", why=edge.reverse
            )


def resolver_over(sources: Sources, cache: "LinkCache | None" = None) -> "Resolver":
    """Requests and workers both get theirs here, so that they resolve alike."""
    # Not at the top: the daemon's start would wait for them.
    from ctxd import frameworks
    from ctxd.resolve import Resolver

    return Resolver(sources, cache, frameworks.plugins)
