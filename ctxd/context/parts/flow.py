"""Where control goes: the focus's branches, and what raises and catches around it."""

from ctxd.context import shapes
from ctxd.context.entries import Entry, Section, essential
from ctxd.context.markdown import listed_lines
from ctxd.context.quotes import indentation
from ctxd.context.quoting import shaped_entry
from ctxd.context.scene import Scene
from ctxd.resolve import Caller, Definition


def gather_branches(scene: Scene) -> Section:
    marks = scene.resolver.landmarks(scene.focus)
    at = sorted({*marks.branches, *marks.loops, *marks.catches})
    if not at:
        return Section("Branches", [], notes=["It has no branches."])
    entry = shaped_entry(
        scene,
        scene.focus,
        "related",
        lambda lines, size: [
            (line, line) for line in (scene.focus.symbol.line, *at, *marks.raises)
        ],
        f"decides on {listed_lines(at)}",
    )
    return Section("Branches to cover", essential([entry]))


def gather_errors(scene: Scene) -> Section:
    called = [use.definition for use in scene.links.uses if use.definition.is_callable]
    landmarks = scene.resolver.landmarks
    own = landmarks(scene.focus)
    found = [
        _at(scene, scene.focus, "raises or catches", sorted(own.raises + own.catches)),
        *(_catcher(scene, caller) for caller in scene.links.references.callers),
        *(_at(scene, d, "is called by it, and raises", landmarks(d).raises) for d in called),
    ]
    entries = essential(list(filter(None, found)), 2)
    return scene.section("errors", "What raises and what catches", entries, at_least=8)


def _catcher(scene: Scene, caller: Caller) -> Entry | None:
    """A caller whose call lies inside a `try`: nothing between the two leaves that block."""
    assert caller.definition
    lines = scene.snapshot.lines(caller.path)
    depth = indentation(lines[caller.line - 1])
    catches = scene.resolver.landmarks(caller.definition).catches
    tries = {
        indentation(lines[first - 1])
        for first, _ in shapes.guards(lines, caller.line, caller.definition.symbol.head_end)
        if lines[first - 1].lstrip().startswith(("try", "begin", "do"))
    }
    handlers = []
    for number in range(caller.line, max(catches, default=0) + 1):
        line = lines[number - 1]
        if number in catches and (number == caller.line or indentation(line) in tries):
            handlers.append(number)
        elif line.strip() and indentation(line) < depth:
            tries = {level for level in tries if level < indentation(line)}
    return _at(scene, caller.definition, "calls it, and catches", handlers, caller.line)


def _at(scene: Scene, where: Definition, verb: str, at: list[int], *also: int) -> Entry | None:
    if not at:
        return None
    return shaped_entry(
        scene,
        where,
        "related",
        lambda lines, size: shapes.sites(lines, where.symbol, [*at, *also], size),
        f"{verb} on {listed_lines(at)}",
    )
