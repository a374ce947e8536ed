"""Where control goes: the focus's branches, and what raises and catches around it."""

from ctxd.context import shapes
from ctxd.context.body import Body
from ctxd.context.entries import Entry, Section, essential
from ctxd.context.links import Caller
from ctxd.context.markdown import listed_lines
from ctxd.context.quoting import shaped_entry
from ctxd.context.scene import Scene
from ctxd.resolve import Definition

CALLERS_READ = 24  # for a `try` around the call


def gather_branches(scene: Scene) -> Section:
    body = scene.body
    at = sorted({*body.branches, *body.loops, *body.catches})
    if not at:
        return Section("Branches", [], notes=["It has no branches."])
    spans = [body.head(line) for line in (scene.focus.symbol.line, *at, *body.raises)]
    reason = f"decides on {listed_lines(at)}"
    entry = shaped_entry(scene, scene.focus, "related", lambda lines, size: spans, reason)
    return Section("Branches to cover", essential([entry]))


def gather_errors(scene: Scene) -> Section:
    called = [use.definition for use in scene.links.uses if use.definition.is_callable]
    callers = scene.links.references.callers
    read = max(CALLERS_READ, scene.limit("errors"))
    own = scene.body
    found = [
        _at(scene, scene.focus, "raises or catches", sorted(own.raises + own.catches)),
        *(_catcher(scene, caller) for caller in callers[:read]),
        *(_at(scene, d, "is called by it, and raises", Body(d).raises) for d in called),
    ]
    entries = essential(list(filter(None, found)), 2)
    section = scene.section("errors", "What raises and what catches", entries, at_least=8)
    if len(callers) > read:
        section.notes.append(f"Only the first {read} callers were read for what they catch.")
    return section


def _catcher(scene: Scene, caller: Caller) -> Entry | None:
    assert caller.definition
    handlers = Body(caller.definition).handlers(caller.line)
    return _at(scene, caller.definition, "calls it, and catches", handlers, caller.line)


def _at(scene: Scene, where: Definition, verb: str, at: list[int], *also: int) -> Entry | None:
    if not at:
        return None
    return shaped_entry(
        scene,
        where,
        "related",
        lambda lines, size: shapes.sites(where, [*at, *also], min(size, shapes.Size.OUTLINE)),
        f"{verb} on {listed_lines(at)}",
    )
