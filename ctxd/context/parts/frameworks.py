"""What frameworks join to the focus: its routes, and the hooks, handlers and views that it runs."""

from collections.abc import Iterator

from msgspec.structs import replace

from ctxd.context.entries import Entry, Section, at_most, essential
from ctxd.context.focus import stretch
from ctxd.context.markdown import code_span
from ctxd.context.quoting import definition_entry, site_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.context.templates import template_entry
from ctxd.frameworks import Edge, EntryPoint
from ctxd.graph.reach import OF_OWNER, Step
from ctxd.resolve import Definition, Key

MOST_ENTRIES = 3
HOOKS_FOLLOWED = 2  # a hook's own hooks run for the focus too
WIDE_HOOK = 40  # one that runs for more handlers says little about any of them
ATTACHED = "where it is attached"


def gather_entries(scene: Scene) -> Section:
    application = scene.application
    found = [entry for key in _keys(scene) for entry in application.entries_of(key)]
    entries = [_entry_point(scene, point, "is handled by it") for point in found]
    for step in () if entries else scene.reaching:
        if (points := scene.reach.entries(step)) and _calls_it(step):
            through = " > ".join(code_span(hop.name) for hop in step.way()[:-1])
            verb = "may lead" if step.weakest == "name" else "leads"
            entries.append(_entry_point(scene, points[0], f"{verb} to it through {through}"))
    return scene.section("entries", "Entry points", essential(entries, MOST_ENTRIES), MOST_ENTRIES)


def _calls_it(step: Step) -> bool:
    """A way that rests on a guess about a guess is seldom taken."""
    way = step.way()
    guesses = sum(hop.link == "name" and hop.why != OF_OWNER for hop in way)
    return guesses <= 1 and not any(hop.only_has_it for hop in way)


def _entry_point(scene: Scene, point: EntryPoint, way: str) -> Entry:
    """Quotes the line that declares it."""
    entry = _line_entry(scene, point.path, point.line, point.label)
    doubt = "" if point.is_whole else ", perhaps behind a prefix"
    entry.role, entry.caption = "entry", f"the {point.kind} {code_span(point.label)} {way}{doubt}"
    entry.metadata.why = f"{point.label} {way}{doubt}"
    entry.metadata.kind, entry.metadata.label = point.kind, point.label
    return entry


def gather_links(scene: Scene) -> Section:
    entries = [entry for edge in _edges(scene) for entry in _edge_entries(scene, edge)]
    entries.sort(key=lambda entry: entry.caption == ATTACHED)  # the hooks themselves come first
    section = scene.section("framework", "Through frameworks", entries, at_least=8)
    essential(section.entries, 4)
    return section


def _keys(scene: Scene) -> list[Key]:
    """The focus, and the handlers without a name that it has."""
    subject = scene.links.subject or scene.focus
    symbol = scene.focus.symbol
    lambdas = scene.application.lambdas(subject.path, symbol.line, symbol.end_line)
    return list(dict.fromkeys([subject.key, *lambdas]))


def _edges(scene: Scene) -> Iterator[Edge]:
    outgoing, symbol = scene.application.outgoing, scene.focus.symbol
    own = [edge for key in _keys(scene) for edge in outgoing(key)]
    lines = range(symbol.start_line, symbol.end_line + 1)
    # What a nested function or a block of top-level code does is stated of what holds it.
    file = scene.focus.file
    holder = file.definition(file.holder(symbol.line))
    own += [e for e in outgoing(holder.key) if e.path == file.path and e.line in lines]
    # Hooks that another file attaches run for much else, so they say least about the focus.
    distant = [edge for edge in own if edge.kind == "hook" and edge.path != file.path]
    yield from sorted((e for e in own if e not in distant), key=lambda edge: edge.kind == "hook")
    for use in scene.links.uses:
        for edge in outgoing(use.definition.key):
            if edge.kind in ("injection", "schema", "setting") or use.definition.is_type:
                name = code_span(use.definition.symbol.qualified_name)
                yield replace(edge, why=f"for {name}: {edge.why}")
    yield from distant
    for _ in range(HOOKS_FOLLOWED):
        own = [e for edge in own if edge.kind == "hook" for e in outgoing(edge.target)]
        yield from (edge for edge in own if edge.kind == "hook")


def _edge_entries(scene: Scene, edge: Edge) -> Iterator[Entry]:
    target = scene.resolver.definition(edge.target)
    if target is None or not _is_new(scene, target):
        return
    if target.symbol.kind == "field" and edge.kind == "schema" and target.parent in scene.shown:
        return  # it stands in its type's outline
    why = f"{edge.why}, by convention" if edge.by_convention else edge.why
    is_here = edge.path == scene.focus.path and _covers(scene.focus, edge.line)
    site = edge.line if is_here else 0
    if edge.kind == "template" and target is target.file.top:
        entries = [template_entry(scene, target, edge.passes, why, site)]
    else:
        entries = [definition_entry(scene, target, "related", why, site)]
    if edge.kind == "hook" and len(scene.application.incoming(edge.target)) > WIDE_HOOK:
        entries[0].largest = Size.OUTLINE
    if (
        edge.kind == "hook"
        and not is_here
        and not (edge.path == target.path and _covers(target, edge.line))
    ):
        declared = _line_entry(scene, edge.path, edge.line, target.symbol.name)
        declared.caption = declared.metadata.why = ATTACHED
        entries.append(at_most(Size.OUTLINE, declared))
    for entry in entries:
        entry.metadata.link = "framework"
        yield entry


def _is_new(scene: Scene, target: Definition) -> bool:
    return scene.is_new(target) and all(target.key != shown.key for shown in scene.shown)


def _covers(definition: Definition, line: int) -> bool:
    return definition.symbol.start_line <= line <= definition.symbol.end_line


def _line_entry(scene: Scene, path: str, line: int, name: str) -> Entry:
    file_top = scene.resolver.enclosing(path, line)[0].file.top
    return site_entry(scene, stretch(file_top, name, line, line), "related", "declared", line)
