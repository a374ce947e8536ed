"""Making the entries that quote a project's code."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from ctxd.context import shapes
from ctxd.context.body import Body
from ctxd.context.entries import Entry
from ctxd.context.focus import stretch
from ctxd.context.links import Caller
from ctxd.context.outlines import needs_outline, outline
from ctxd.context.quotes import Quote, Span, excerpt, whole
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.languages import notebook
from ctxd.languages.docs import summary
from ctxd.model import Metadata, Role
from ctxd.resolve import Definition


def definition_entry(
    scene: Scene, definition: Definition, role: Role, reason: str, site: int = 0
) -> Entry:
    """Shows what a definition is. `site` is the line of the focus that names it."""

    def shape(lines: Sequence[str], size: Size) -> list[Span]:
        if size == Size.BEST and definition.is_type and needs_outline(scene, definition):
            return outline(scene, definition, lines)
        return shapes.definition(lines, definition, size, scene.short)

    return shaped_entry(scene, definition, role, shape, reason, (scene.focus.path, site))


def callee_entry(
    scene: Scene, definition: Definition, role: Role, reason: str, site: int = 0
) -> Entry:
    """The same, for code that the focus depends on: whole, if the budget holds it."""
    entry = definition_entry(scene, definition, role, reason, site)
    if scene.recipe.depth != "brief" and not definition.is_type:
        entry.largest = Size.WHOLE
    return entry


def fields_entry(scene: Scene, kind: Definition, reason: str) -> Entry:
    """Shows only the data that a type holds."""

    def shape(lines: Sequence[str], size: Size) -> list[Span]:
        if size == Size.BEST:
            return outline(scene, kind, lines, with_methods=False)
        return shapes.definition(lines, kind, size, scene.short)

    return shaped_entry(scene, kind, "related", shape, reason)


def site_entry(scene: Scene, definition: Definition, role: Role, reason: str, *at: int) -> Entry:
    """Shows what a definition does on some of its lines."""

    def shape(lines: Sequence[str], size: Size) -> list[Span]:
        if size == Size.BEST and shapes.is_short(definition.symbol, scene.short):
            return shapes.definition(lines, definition, size, scene.short)
        return shapes.sites(definition, at, size)

    return shaped_entry(scene, definition, role, shape, reason, (definition.path, at[0]))


def reference_entry(scene: Scene, caller: Caller, role: Role, reason: str) -> Entry:
    """Of a class or a module that holds a reference, only the statement matters."""
    holder = caller.definition or scene.resolver.enclosing(caller.path, caller.line)[-1]
    if holder.is_type or holder.symbol.kind in ("namespace", "extension"):
        statement = Body(holder, near=caller.line).statement(caller.line)[-1]
        in_head = caller.line <= holder.symbol.head_end
        holder = stretch(holder, holder.symbol.name, *(caller.line,) * 2 if in_head else statement)
    entry = site_entry(scene, holder, role, reason, caller.line)
    entry.metadata.link = "" if caller.link == "direct" else caller.link
    return entry


def shaped_entry(
    scene: Scene,
    definition: Definition,
    role: Role,
    shape: Callable[[Sequence[str], Size], Iterable[Span]],
    reason: str,
    site: tuple[str, int] = ("", 0),
) -> Entry:
    """The file's text is not read until the entry is quoted."""
    scene.shown.add(definition)
    symbol, lines = definition.symbol, partial(scene.snapshot.lines, definition.path)
    bounds = symbol.start_line, symbol.end_line

    def quote(size: Size) -> Quote:
        if size == Size.WHOLE:
            return whole(lines(), bounds)
        return excerpt(lines(), bounds, shape(lines(), size))

    path, line = site
    path = scene.snapshot.libraries.shown(path)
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
    )
    title = "" if symbol.kind == "block" else symbol.qualified_name
    caption = f"{reason} on line {line}" if line else reason
    if definition.language == "notebook":
        title = ", ".join(filter(None, [title, notebook.cell_at(lines(), symbol.line)]))
    entry = Entry(role, metadata, title, caption, quote, lambda: summary(lines(), symbol))
    if definition.file.is_library:
        origin = scene.snapshot.libraries.origin(definition.path)
        metadata.path, metadata.package, metadata.version, metadata.uri = origin[:4]
        entry.type, entry.role = "library", "focus" if role == "focus" else "library"
    return entry
