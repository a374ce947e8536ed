"""What a colleague would also read, although no resolved call joins it to the focus."""

from collections.abc import Iterator
from itertools import islice

from ctxd import search
from ctxd.context import shapes
from ctxd.context.body import Body
from ctxd.context.entries import Entry, Section, Worth, at_most
from ctxd.context.focus import contains, stretch
from ctxd.context.keys import KEYED_LANGUAGES, key_at
from ctxd.context.links import Caller
from ctxd.context.quoting import (
    callee_entry,
    definition_entry,
    fields_entry,
    reference_entry,
    site_entry,
)
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.frameworks.testing import is_test_code
from ctxd.resolve import Definition

OF_EACH_SORT = 2  # before any sort gets more
TYPES_FOLLOWED = 3  # to the bases that give them fields
WRAPPERS_FOLLOWED = 3
LONGEST_WRAPPER = 12  # lines


def gather(scene: Scene) -> Section:
    subtypes = list(_subtypes(scene))
    found = {sort: list(sort(scene)) for sort in _SORTS}
    sorts = found.values()
    entries = [entry for sort in sorts for entry in sort[:OF_EACH_SORT]]
    entries += [entry for sort in sorts for entry in sort[OF_EACH_SORT:]]
    limit = 2 * scene.limit("related")
    entries = subtypes[:limit] + entries + subtypes[limit:]
    limit += len(subtypes[:limit]) // 2
    # A field takes a line or two, so all that it reads can be shown.
    section = Section("Related", entries[:limit] + list(_fields(scene)), entries[limit:])
    if scene.everything and found[_mentions]:
        section.notes.append("Of the documents that spell its name, only the likeliest are shown.")
    return section


def _holders(scene: Scene) -> Iterator[Entry]:
    """The function that the focus stands in, and the type that it belongs to."""
    focus = scene.focus
    around = scene.resolver.enclosing(focus.path, focus.symbol.line)
    functions = [d for d in around if d.is_callable and contains(d, focus)]
    outer = [function for function in functions if function != focus]
    if outer and scene.is_new(outer[-1]):
        yield site_entry(scene, outer[-1], "related", "holds it", focus.symbol.line)
    owners = map(
        scene.resolver.owner, [focus] if scene.links.subject == focus and not outer else outer
    )
    owner = next(filter(None, owners), None)
    if owner and scene.is_new(owner):
        yield definition_entry(scene, owner, "related", "the type that it belongs to")


def _overridden(scene: Scene) -> Iterator[Entry]:
    yield from _entries(scene, scene.resolver.overridden(scene.focus), "overridden by it")


def _implementations(scene: Scene) -> Iterator[Entry]:
    implementations = scene.resolver.implementations(scene.focus)
    yield from _entries(scene, implementations, "implements or overrides it")


def _implementations_called(scene: Scene) -> Iterator[Entry]:
    """What really runs where the focus calls through an interface."""
    called = (use.definition for use in scene.links.uses if use.how == "call")
    abstract = list(filter(_is_abstract, called))[: scene.most(OF_EACH_SORT)]
    for declared in abstract:
        found = sorted(scene.resolver.implementations(declared), key=is_test_code)
        name = declared.symbol.qualified_name
        reason = f"implements {name}" + (f" (one of {len(found)})" if len(found) > 1 else "")
        for definition in filter(scene.is_new, found[: scene.most(OF_EACH_SORT)]):
            yield callee_entry(scene, definition, "related", reason)


def _alternatives(scene: Scene) -> Iterator[Entry]:
    for uses in scene.links.alternatives:
        reason = f"one of {len(uses)} that may be meant"
        for use in uses:
            entry = definition_entry(scene, use.definition, "related", reason, use.line)
            entry.metadata.link = "dispatch"
            yield entry


def _behind_wrappers(scene: Scene) -> Iterator[Entry]:
    """A callee of one statement may only hand on to the function that does the work."""
    called = (use.definition for use in scene.links.uses if use.how == "call")
    for wrapper in islice(filter(_is_wrapper, called), scene.most(WRAPPERS_FOLLOWED)):
        inner = (use.definition for use in scene.resolver.uses(wrapper) if use.how == "call")
        for definition in filter(scene.is_new, inner):
            if definition.is_callable:
                reason = f"called by {wrapper.symbol.qualified_name}"
                entry = definition_entry(scene, definition, "related", reason)
                entry.worth = Worth.SPARE
                yield entry


def _bases(scene: Scene) -> Iterator[Entry]:
    """A type that the focus takes or makes also has the fields that it inherits."""
    kinds = (use.definition for use in scene.links.uses if use.definition.is_type)
    for kind in islice(kinds, scene.most(TYPES_FOLLOWED)):
        for base in filter(scene.is_new, scene.resolver.bases(kind)):
            if any(member.symbol.kind == "field" for member in scene.resolver.members(base)):
                yield fields_entry(scene, base, f"gives {kind.symbol.name} more fields")


def _subtypes(scene: Scene) -> Iterator[Entry]:
    """Those that name it as a base and, for Go and Rust, those that implement its first method."""
    focus, resolver = scene.focus, scene.resolver
    if not focus.is_type:
        return
    holders = (reference.definition for reference in scene.links.references.others)
    found = [d for d in holders if d and d.is_type and focus in resolver.bases(d)]
    for method in [member for member in resolver.members(focus) if _is_abstract(member)][:1]:
        found += filter(None, map(resolver.owner, resolver.implementations(method)))
    reason = "implements it" if focus.symbol.kind == "interface" else "extends it"
    yield from map(_briefly, _entries(scene, found, reason))


def _references(scene: Scene) -> Iterator[Entry]:
    declared = {(entry.path, entry.line) for entry in scene.application.entries_of(scene.focus.key)}
    for reference in scene.links.references.others:
        if (reference.path, reference.line) in declared:
            continue  # it is shown as an entry point
        if not _only_marks_it(scene, reference) and not _is_in_shown_head(scene, reference):
            yield reference_entry(scene, reference, "related", "refers to it")


def _guesses(scene: Scene) -> Iterator[Entry]:
    if scene.focus.is_callable:
        edges = scene.application.outgoing(scene.focus.key)
        queries = {e.line for e in edges if e.kind == "schema" and e.path == scene.focus.path}
        for guess in scene.resolver.guesses(scene.focus):
            if scene.is_new(guess.definition) and guess.line not in queries:
                reason = "a guess by name: may be what it calls"
                entry = definition_entry(scene, guess.definition, "related", reason, guess.line)
                entry.metadata.link = "name"
                yield _briefly(entry)


def _fields(scene: Scene) -> Iterator[Entry]:
    """Those of a type that is shown already stand in its outline."""
    for use in scene.links.uses:
        field, holder = use.definition, use.definition.parent
        if use.how != "member" or any(contains(shown, field) for shown in scene.shown):
            continue
        if holder and holder.is_type and shapes.is_short(holder.symbol, scene.short // 2):
            yield fields_entry(scene, holder, f"declares {field.symbol.name}")
        else:
            yield definition_entry(scene, field, "related", "used", use.line)


def _mentions(scene: Scene) -> Iterator[Entry]:
    """Documents, templates and settings that spell its name."""
    focus = scene.focus
    if focus.is_callable or focus.is_type:
        name, paths = focus.symbol.name, scene.request.paths
        most = scene.most(OF_EACH_SORT)
        for path, line in search.related(scene.snapshot, name, focus.path, most, paths):
            holder = scene.resolver.enclosing(path, line)[-1]
            first, last = max(holder.symbol.line, line - 2), min(holder.symbol.end_line, line + 2)
            yield site_entry(
                scene, stretch(holder, name, first, last), "related", "mentions it", line
            )


def _readers(scene: Scene) -> Iterator[Entry]:
    """Code that spells a key of JSON or YAML."""
    focus = scene.focus
    is_keyed = focus.language in KEYED_LANGUAGES
    if is_keyed and (key := key_at(scene.snapshot.lines(focus.path), focus.symbol.line)):
        found = search.readers(scene.snapshot, key.path, scene.request.paths)
        for path, line in found[: scene.limit("related")]:
            holder = scene.resolver.enclosing(path, line)[-1]
            if scene.is_new(holder):
                entry = site_entry(scene, holder, "related", "a guess by name: may read it", line)
                entry.metadata.link = "name"
                yield entry


_SORTS = (
    _holders,
    _overridden,
    _implementations,
    _implementations_called,
    _alternatives,
    _bases,
    _references,
    _mentions,
    _readers,
    _guesses,
    _behind_wrappers,
)


def _only_marks_it(scene: Scene, reference: Caller) -> bool:
    """As `save.alters_data = True` does."""
    if reference.path != scene.focus.path or reference.how != "value":
        return False
    holder = reference.definition or scene.resolver.enclosing(reference.path, reference.line)[-1]
    marking = reference.line, scene.focus.symbol.name
    return any(marking == write[:2] for write in Body(holder, near=reference.line).writes)


def _is_wrapper(function: Definition) -> bool:
    if not function.is_callable or not shapes.is_short(function.symbol, LONGEST_WRAPPER):
        return False
    body = Body(function)
    return len(body.statements) <= 1 and bool(body.calls)


def _is_in_shown_head(scene: Scene, reference: Caller) -> bool:
    holder = reference.definition
    if holder and holder is scene.focus.parent and reference.line < holder.symbol.line:
        return False  # as in a template that its class's decorator holds
    return holder is not None and holder in scene.shown and reference.line <= holder.symbol.head_end


def _is_abstract(method: Definition) -> bool:
    holder = method.parent
    return method.detail.is_signature or (holder is not None and holder.symbol.kind == "interface")


def _briefly(entry: Entry) -> Entry:
    return at_most(Size.OUTLINE, entry)


def _entries(scene: Scene, definitions: list[Definition], reason: str) -> Iterator[Entry]:
    for definition in filter(scene.is_new, definitions):
        yield definition_entry(scene, definition, "related", reason)
