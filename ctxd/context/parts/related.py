"""What a colleague would also read, although no resolved call joins it to the focus."""

import re
from collections.abc import Iterator

from ctxd import search
from ctxd.context.entries import Entry, Section, at_most
from ctxd.context.focus import contains, stretch
from ctxd.context.links import CALLERS_OWED
from ctxd.context.quoting import definition_entry, reference_entry, site_entry
from ctxd.context.scene import Scene
from ctxd.context.shapes import Size
from ctxd.resolve import Caller, Definition

MOST_GUESSED_CALLERS = 3
OF_EACH_SORT = 2  # before any sort gets more

_MARKING = re.compile(r"\s*(\w+)\.\w+ = [\w'\"]+;?$")


def gather(scene: Scene) -> Section:
    subtypes = list(_subtypes(scene))
    sorts = [list(sort(scene)) for sort in _SORTS]
    entries = [entry for sort in sorts for entry in sort[:OF_EACH_SORT]]
    entries += [entry for sort in sorts for entry in sort[OF_EACH_SORT:]]
    limit = 2 * scene.limit("related")
    entries = subtypes[:limit] + entries + subtypes[limit:]
    return scene.section("related", "Related", entries, at_least=limit + len(subtypes[:limit]) // 2)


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
    called = (use.definition for use in scene.links.uses if use.how == "call")
    for declared in list(filter(_is_abstract, called))[:OF_EACH_SORT]:
        found = scene.resolver.implementations(declared)[:OF_EACH_SORT]
        yield from _entries(scene, found, f"implements {declared.symbol.qualified_name}")


def _subtypes(scene: Scene) -> Iterator[Entry]:
    """Those that name it as a base and, for Go and Rust, those that implement its first method."""
    focus, resolver = scene.focus, scene.resolver
    if not focus.is_type:
        return
    holders = (reference.definition for reference in scene.links.references.others)
    found = [d for d in holders if d and d.is_type and _has_base(scene, d)]
    for method in [member for member in resolver.members(focus) if _is_abstract(member)][:1]:
        found += filter(None, map(resolver.owner, resolver.implementations(method)))
    reason = "implements it" if focus.symbol.kind == "interface" else "extends it"
    yield from map(_briefly, _entries(scene, found, reason))


def _references(scene: Scene) -> Iterator[Entry]:
    references = scene.links.references
    for reference in references.others:
        if not _only_marks_it(scene, reference) and not _is_in_shown_head(scene, reference):
            yield reference_entry(scene, reference, "related", "refers to it")
    if len(references.callers) < CALLERS_OWED:
        for guess in references.guessed[:MOST_GUESSED_CALLERS]:
            yield _briefly(reference_entry(scene, guess, "related", "may call it (same name)"))


def _guesses(scene: Scene) -> Iterator[Entry]:
    if scene.focus.is_callable:
        for guess in scene.resolver.guesses(scene.focus):
            if scene.is_new(guess.definition):
                reason = "may be what it calls (same name)"
                yield _briefly(
                    definition_entry(scene, guess.definition, "related", reason, guess.line)
                )


def _fields(scene: Scene) -> Iterator[Entry]:
    """Those of a type that is shown already stand in its outline."""
    for use in scene.links.uses:
        field = use.definition
        if use.how == "member" and not any(contains(shown, field) for shown in scene.shown):
            yield definition_entry(scene, field, "related", "used", use.line)


def _mentions(scene: Scene) -> Iterator[Entry]:
    """Documents, templates and settings that spell its name."""
    focus = scene.focus
    if focus.is_callable or focus.is_type:
        name, paths = focus.symbol.name, scene.request.paths
        for path, line in search.related(scene.snapshot, name, focus.path, OF_EACH_SORT, paths):
            holder = scene.resolver.enclosing(path, line)[-1]
            first, last = max(holder.symbol.line, line - 2), min(holder.symbol.end_line, line + 2)
            yield site_entry(
                scene, stretch(holder, name, first, last), "related", "mentions it", line
            )


_SORTS = (_holders, _overridden, _implementations, _references, _mentions, _guesses, _fields)


def _only_marks_it(scene: Scene, reference: Caller) -> bool:
    """As `save.alters_data = True` does."""
    line = scene.snapshot.lines(reference.path)[reference.line - 1]
    marking = _MARKING.match(line)
    return marking is not None and marking[1] == scene.focus.symbol.name


def _is_in_shown_head(scene: Scene, reference: Caller) -> bool:
    holder = reference.definition
    return holder is not None and holder in scene.shown and reference.line <= holder.symbol.head_end


def _is_abstract(method: Definition) -> bool:
    holder = method.parent
    return method.detail.is_signature or (holder is not None and holder.symbol.kind == "interface")


def _briefly(entry: Entry) -> Entry:
    return at_most(Size.OUTLINE, entry)


def _entries(scene: Scene, definitions: list[Definition], reason: str) -> Iterator[Entry]:
    for definition in filter(scene.is_new, definitions):
        yield definition_entry(scene, definition, "related", reason)


def _has_base(scene: Scene, kind: Definition) -> bool:
    """Whether a type's head names the focus, other than as a type argument."""
    head = " ".join(scene.snapshot.lines(kind.path)[kind.symbol.line - 1 : kind.symbol.head_end])
    bases = re.sub(r"<[^<>]*>|\[[^][]*\]", "", head).partition(kind.symbol.name)[2]
    return scene.focus.symbol.name in re.findall(r"\w+", bases)
