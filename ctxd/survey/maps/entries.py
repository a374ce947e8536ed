"""Where a program is entered: what frameworks state, and its `main`."""

import posixpath
from collections.abc import Collection, Iterator

from ctxd import graph
from ctxd.graph.walk import Walk
from ctxd.index.snapshot import Snapshot
from ctxd.survey.maps.data import Entry
from ctxd.survey.maps.usage import path_of

MOST_MAINS = 200
# Their top level is the program.
_SCRIPTS = ("__main__.py", "main.py", "main.ts", "main.tsx", "main.js", "Program.cs", "main.swift")


def entries_in(snapshot: Snapshot, walk: Walk, prefix: str, own: Collection[str]) -> list[Entry]:
    """Those handled in files that start with `prefix`. A `main` counts only in `own` files."""
    stated = [
        Entry(entry.kind, entry.label, handler.path, handler.symbol.line, name)
        for entry in graph.application(snapshot).entries
        if (path_of(entry.handler) + "\n").startswith(prefix)
        if (handler := walk.definition(entry.handler))
        for name in ["" if handler.symbol.kind == "block" else handler.symbol.qualified_name]
    ]
    known = {entry.path for entry in stated if entry.kind in ("main", "command")}
    mains = {main.path: main for main in _mains(snapshot, walk, own) if main.path not in known}
    return list(dict.fromkeys([*mains.values(), *stated]))


def _mains(snapshot: Snapshot, walk: Walk, own: Collection[str]) -> Iterator[Entry]:
    for path in (path for name in _SCRIPTS for path in snapshot.named(name) if path in own):
        yield Entry("main", posixpath.basename(path), path, 1, "")
    for name in ("main", "Main"):
        for path in [path for path in snapshot.defining(name) if path in own][:MOST_MAINS]:
            for found in walk.resolver.find(name, path):
                symbol = found.symbol
                is_static = found.file.family in ("jvm", "dotnet")
                if found.is_callable and not found.is_local and (is_static or not symbol.owner):
                    yield Entry("main", name, path, symbol.line, symbol.qualified_name)
