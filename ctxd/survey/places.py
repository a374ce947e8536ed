"""How a survey's results name definitions and entry points."""

from collections.abc import Iterable

from msgspec import Struct

from ctxd import graph
from ctxd.frameworks import EntryPoint
from ctxd.index.gaps import CATCHING_UP, gap_notes
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Definition, Resolver

_STILL_INDEXING = "The project is still being indexed, so some files were not searched."


class Place(Struct):
    path: str
    line: int
    name: str


class EntryPlace(Struct):
    kind: str
    label: str
    path: str
    line: int
    name: str


def name_of(definition: Definition) -> str:
    """A file's top level, a template and a lambda go by the file's name."""
    return definition.symbol.qualified_name or definition.path.rpartition("/")[2]


def place_of(definition: Definition) -> Place:
    return Place(definition.path, definition.symbol.line, name_of(definition))


def entry_place(entry: EntryPoint, handler: Definition) -> EntryPlace:
    return EntryPlace(entry.kind, entry.label, handler.path, handler.symbol.line, name_of(handler))


def gaps(snapshot: Snapshot, resolver: Resolver, touched: Iterable[Definition] = ()) -> list[str]:
    """Why an answer that passes through some definitions may be incomplete."""
    stops = [*resolver.stops, *graph.application(snapshot).stops]
    stops += gap_notes(
        snapshot, ((d.path, d.symbol.start_line, d.symbol.end_line) for d in touched)
    )
    if not (snapshot.complete and snapshot.is_settled):
        stops.insert(0, CATCHING_UP if snapshot.complete else _STILL_INDEXING)
    return list(dict.fromkeys(stops))
