"""Where a frame is in the project.

A trace may come from another machine or an older version, so a file is found by the end of its
path, and a frame counts only if its function is still there.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ctxd.resolve import Definition, Resolver
from ctxd.traces.frames import Frame

# These may name a frame after a variable, a property, a macro or a method that took a block.
_LOOSELY_NAMED = ("javascript", "ruby", "c", "dotnet")
DEPENDENCIES = (
    *("/site-packages/", "/dist-packages/", "/node_modules/", "/lib/python", "/pkg/mod/"),
    *("/gems/", "/lib/ruby/", "/vendor/", "/usr/include/", "/registry/src/"),
)


class Place(NamedTuple):
    definition: Definition
    line: int  # 0 if the frame's line is not in it


def places_of(resolver: Resolver, frame: Frame, paths: Iterable[str]) -> Iterator[Place]:
    """At most one."""
    for path in paths:
        in_range = 1 <= frame.line <= len(resolver.sources.lines(path))
        around = resolver.enclosing(path, frame.line) if in_range else []
        functions = [d for d in around if d.is_callable]
        namesakes = resolver.find(frame.name, path) if frame.name else []
        named = [d for d in namesakes if d.is_callable or d.is_type]
        name_agrees = not frame.name or any(d in around for d in named)
        if around and (name_agrees or (not named and around[0].file.family in _LOOSELY_NAMED)):
            yield Place((functions or around)[-1], frame.line)
            return
        if named:
            yield Place(min(named, key=lambda d: abs(d.symbol.line - frame.line)), 0)
            return


def files_of(resolver: Resolver, printed: str) -> list[str]:
    """The files whose path ends as the printed one does, the longest match first."""
    parts = printed.lstrip("./").split("/") if printed.startswith("../") else printed.split("/")
    installed = any(folder in printed for folder in DEPENDENCIES)
    # A container puts some folder of the project at /app, or at another such name.
    is_shallow = len(parts) == 1 or (len(parts) == 3 and not parts[0])
    found = []
    for path in resolver.sources.named(parts[-1]):
        ours = path.split("/")
        pairs = zip(reversed(ours), reversed(parts), strict=False)
        shared = next((n for n, (a, b) in enumerate(pairs) if a != b), min(len(ours), len(parts)))
        if shared >= 2 or (not installed and (is_shallow or len(ours) == 1)):
            found.append((-shared, len(ours), path))
    return [path for *_, path in sorted(found)]
