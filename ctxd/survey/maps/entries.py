"""Where a program is entered: what frameworks state, and its `main`."""

from collections.abc import Collection, Iterator

from ctxd import graph
from ctxd.graph.walk import Walk
from ctxd.index.snapshot import Snapshot
from ctxd.survey.places import EntryPlace, entry_place, name_of

MOST_MAINS = 200
# Their top level is the program.
_SCRIPTS = ("__main__.py", "main.py", "main.ts", "main.tsx", "main.js", "Program.cs", "main.swift")


def entries_in(
    snapshot: Snapshot, walk: Walk, prefix: str, own: Collection[str]
) -> list[EntryPlace]:
    """Those handled in files that start with `prefix`. A `main` counts only in `own` files."""
    stated = [
        entry_place(entry, handler)
        for entry in graph.application(snapshot).entries
        if entry.handler.startswith(prefix) and (handler := walk.definition(entry.handler))
    ]
    stated = [entry for entry in stated if entry.kind != "main" or entry.path in own]
    known = {entry.path for entry in stated if entry.kind in ("main", "command")}
    mains = {main.path: main for main in _mains(snapshot, walk, own) if main.path not in known}
    return [*mains.values(), *{(e.label, e.path, e.line): e for e in stated}.values()]


def _mains(snapshot: Snapshot, walk: Walk, own: Collection[str]) -> Iterator[EntryPlace]:
    for name in _SCRIPTS:
        for path in filter(own.__contains__, snapshot.named(name)):
            yield EntryPlace("main", name, path, 1, name)
    for name in ("main", "Main"):
        for path in [path for path in snapshot.defining(name) if path in own][:MOST_MAINS]:
            for found in walk.resolver.find(name, path):
                symbol = found.symbol
                is_static = found.file.family in ("jvm", "dotnet")
                if found.is_callable and not found.is_local and (is_static or not symbol.owner):
                    yield EntryPlace("main", name, path, symbol.line, name_of(found))
