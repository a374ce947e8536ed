"""The graph by `Definition.key`, for questions that take many hops."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctxd import graph
from ctxd.graph.cache import StoredLinks
from ctxd.index.snapshot import Snapshot
from ctxd.languages.facts import FILE
from ctxd.model import is_library
from ctxd.resolve import Certainty, Definition, How, Key, Link


class Edge(NamedTuple):
    source: Key  # the outermost function; else what holds the line, or the file's top level
    target: Key
    path: str  # where the mention is, in the source's file
    line: int
    link: Certainty
    how: How


class Walk:
    """One request's walk. It gives the same edges whether the graph is built or not."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._stored = StoredLinks(snapshot)
        self.resolver = graph.resolver(snapshot)
        self._definitions: dict[Key, Definition | None] = {}
        self._links: dict[str, list[Link]] = {}
        self._overrides: dict[Key, list[Key]] = {}

    def definition(self, key: Key) -> Definition | None:
        if key not in self._definitions:
            self._definitions[key] = self.resolver.definition(key)
        return self._definitions[key]

    def incoming(self, key: Key) -> list[Edge]:
        """An edge for each of `Resolver.references`: imports and those by name are among them."""
        target = self.definition(key)
        return [
            Edge(self._holder(r.path, r.holder), key, r.path, r.line, r.link, r.how)
            for r in (self.resolver.references(target) if target else ())
        ]

    def outgoing(self, key: Key) -> list[Edge]:
        """What a definition's lines refer to, and the overrides that may run in a callee's place.

        The key of a file's top level stands for the whole file. A mention on a value of unknown
        type makes no edge.
        """
        source = self.definition(key)
        if source is None:
            return []
        symbol, path, edges = source.symbol, source.path, []
        for link in self._links_in(path):
            if source.index == FILE or symbol.start_line <= link.line <= symbol.end_line:
                holder = self._holder(path, link.holder)
                for target in link.targets:
                    if not is_library(target):
                        edges.append(Edge(holder, target, path, link.line, "direct", link.how))
                    edges += (
                        Edge(holder, override, path, link.line, "dispatch", link.how)
                        for override in self._dispatched(link, target)
                        if override not in link.targets
                    )
        return edges

    def links(self, paths: Sequence[str]) -> Iterator[tuple[str, list[Link]]]:
        """All links of many files, in no order. None is kept."""
        lacking = dict.fromkeys(paths)
        for path, stored in self._stored.of_files(list(lacking)):
            del lacking[path]
            yield path, stored.every()
        yield from ((path, self.resolver.links(path)) for path in lacking)

    def _links_in(self, path: str) -> list[Link]:
        if path not in self._links:
            [(_, found)] = self.links([path])
            self._links[path] = sorted(found, key=lambda link: (link.line, link.column, link.name))
        return self._links[path]

    def _dispatched(self, link: Link, key: Key) -> list[Key]:
        """Only the overrides that a value of the receiver's type can have."""
        if not link.receivers:
            return []
        if key not in self._overrides:
            method = self.definition(key)
            is_method = method and method.symbol.kind == "method"
            found = self.resolver.implementations(method) if method and is_method else []
            self._definitions |= {override.key: override for override in found}
            self._overrides[key] = [override.key for override in found]
        return [
            other
            for other in self._overrides[key]
            if (override := self.definition(other)) and self.resolver.may_run(override, link)
        ]

    def _holder(self, path: str, index: int) -> Key:
        top = self.definition(f"{path}\n")
        assert top
        holder = top.file.definition(index)
        self._definitions[holder.key] = holder
        return holder.key
