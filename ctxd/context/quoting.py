"""Making the entries that quote a project's code."""

from collections.abc import Callable, Iterable, Sequence

from ctxd.context import shapes
from ctxd.context.entries import Entry
from ctxd.context.focus import stretch
from ctxd.context.outlines import needs_outline, telling_members
from ctxd.context.quotes import Quote, Span, excerpt, whole
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.model import Metadata, Role
from ctxd.resolve import Caller, Definition


def definition_entry(
    scene: Scene, definition: Definition, role: Role, reason: str, site: int = 0
) -> Entry:
    """Shows what a definition is. `site` is the line of the focus that names it."""
    symbol = definition.symbol

    def shape(lines: Sequence[str], size: Size) -> list[Span]:
        if definition.is_type and needs_outline(scene, definition):
            members = telling_members(scene, definition) if size == Size.BEST else []
            return shapes.outline(lines, symbol, members, size, scene.short // 3)
        return shapes.definition(lines, symbol, size, scene.short)

    return shaped_entry(scene, definition, role, shape, reason, (scene.focus.path, site))


def site_entry(scene: Scene, definition: Definition, role: Role, reason: str, *at: int) -> Entry:
    """Shows what a definition does on some of its lines."""
    symbol = definition.symbol

    def shape(lines: Sequence[str], size: Size) -> list[Span]:
        if size == Size.BEST and shapes.is_short(symbol, scene.short):
            return shapes.definition(lines, symbol, size, scene.short)
        more = shapes.surroundings(lines, symbol, at[0]) if size == Size.BEST else []
        return shapes.sites(lines, symbol, at, size) + more

    return shaped_entry(scene, definition, role, shape, reason, (definition.path, at[0]))


def reference_entry(scene: Scene, caller: Caller, role: Role, reason: str) -> Entry:
    """Of a class or a module that holds a reference, only the statement matters."""
    holder = caller.definition or scene.resolver.enclosing(caller.path, caller.line)[-1]
    if holder.is_type or holder.symbol.kind in ("namespace", "extension"):
        lines = shapes.statement(scene.snapshot.lines(caller.path), caller.line)
        holder = stretch(holder, holder.symbol.name, *lines)
    return site_entry(scene, holder, role, reason, caller.line)


def shaped_entry(
    scene: Scene,
    definition: Definition,
    role: Role,
    shape: Callable[[Sequence[str], Size], Iterable[Span]],
    reason: str,
    site: tuple[str, int] = ("", 0),
) -> Entry:
    scene.shown.add(definition)
    symbol, lines = definition.symbol, scene.snapshot.lines(definition.path)
    bounds = symbol.start_line, symbol.end_line

    def quote(size: Size) -> Quote:
        if size == Size.WHOLE:
            return whole(lines, bounds)
        return excerpt(lines, bounds, shape(lines, size))

    path, line = site
    metadata = Metadata(
        definition.path,
        definition.language,
        symbol.name,
        symbol.line,
        *bounds,
        truncated=False,
        why=f"{reason} at {path}:{line}" if line else reason,
        kind=symbol.kind,
        owner=symbol.owner,
        site=line,
        summary=shapes.summary(lines, symbol),
    )
    title = "" if symbol.kind == "block" else symbol.qualified_name
    return Entry(role, metadata, title, f"{reason} on line {line}" if line else reason, quote)
