"""A large type, shown for what the focus needs of it."""

from collections.abc import Sequence

from ctxd.context import shapes
from ctxd.context.body import Body
from ctxd.context.focus import contains
from ctxd.context.quotes import Span
from ctxd.context.scene import Scene
from ctxd.index.terms import words
from ctxd.languages.docs import summary
from ctxd.model import Symbol
from ctxd.resolve import Definition

FEW_FIELDS = 12  # so few are all shown, whichever the focus uses
MOST_FIELDS = 40
MOST_METHODS = 8
ALIKE_METHODS = 4
LONGEST_FIELD = 10  # lines


def needs_outline(scene: Scene, kind: Definition) -> bool:
    """A short type is shown whole, unless that would repeat code that the pack has."""
    repeats = any(d != kind and contains(kind, d) for d in scene.shown)
    return repeats or not shapes.is_short(kind.symbol, scene.short)


def outline(
    scene: Scene, kind: Definition, lines: Sequence[str], *, with_methods: bool = True
) -> list[Span]:
    """Its head, fields with their constraints, its constructor, and the methods that do work."""
    members = [m for m in scene.resolver.members(kind) if contains(kind, m)]
    used = {use.definition: use.how for use in scene.links.uses}
    read = _fields_read(scene, [member for member in members if member in used])
    is_own = kind.contains(scene.focus)
    # The focus makes one, or takes one and hands it on.
    whole_value = not is_own and (used.get(kind) == "call" or not read)

    members = [member for member in members if member not in scene.shown]
    fields = [m for m in members if m.symbol.kind == "field" or m in read]
    if not whole_value and (is_own or len(fields) > FEW_FIELDS):
        fields = [field for field in fields if field in read]
    fields = [f for i, f in enumerate(fields) if i < MOST_FIELDS or f in read]
    constructors = [m for m in members if shapes.is_constructor(m.symbol)]
    methods = [m for m in members if m.is_callable and m not in constructors]

    spans = shapes.signature(kind.symbol)
    spans += shapes.gist(lines, kind.symbol) if summary(lines, kind.symbol) else []
    spans += [span for field in fields for span in _field(field.symbol)]
    if not with_methods:
        return spans
    if is_own or used.get(kind) == "call" or not fields:
        spans += [span for made in constructors for span in _constructor(scene, made)]
    if is_own:
        methods = _like_the_focus(scene, methods)
    elif any(member.parent is kind for member in used):
        methods = []  # those that it calls are shown by themselves
    working = [method for method in methods[: 4 * MOST_METHODS] if _does_work(method)]
    return spans + [_declaration(method.symbol) for method in working[:MOST_METHODS]]


def is_accessor(method: Definition) -> bool:
    """One statement that calls nothing, as a getter or a setter has."""
    symbol = method.symbol
    if not method.is_callable or symbol.end_line - symbol.head_end > 2:
        return False
    body = Body(method)
    return not method.detail.is_signature and len(body.statements) <= 1 and not body.calls


def is_public(member: Definition) -> bool:
    return not (member.symbol.name.startswith(("_", "#")) or member.detail.is_private)


def _does_work(method: Definition) -> bool:
    return is_public(method) and not is_accessor(method)


def _fields_read(scene: Scene, used: list[Definition]) -> set[Definition]:
    """By the focus itself, or by the accessors that it calls."""
    through = (use.definition for m in used if is_accessor(m) for use in scene.resolver.uses(m))
    return {member for member in (*used, *through) if member.symbol.kind == "field"}


def _like_the_focus(scene: Scene, methods: list[Definition]) -> list[Definition]:
    """Of many siblings, only those that share a word with its name."""
    if len(methods) <= MOST_METHODS:
        return methods
    own = set(words(scene.focus.symbol.name))
    shared = {method: len(own.intersection(words(method.symbol.name))) for method in methods}
    return sorted(filter(shared.get, methods), key=lambda m: -shared[m])[:ALIKE_METHODS]


def _field(symbol: Symbol) -> list[Span]:
    has_caption = symbol.doc_start and symbol.doc_end - symbol.doc_start < 3
    caption = [(symbol.doc_start, symbol.doc_end)] if has_caption else []
    last = min(symbol.end_line, symbol.line + LONGEST_FIELD)
    return [*shapes.signature(symbol), (symbol.line, last), *caption]


def _constructor(scene: Scene, made: Definition) -> list[Span]:
    if shapes.is_short(made.symbol, scene.short // 2):
        return shapes.without_doc(made.symbol)
    # Where fields need no declaration, this is the only place that says what they hold.
    body = Body(made)
    lines = [write.line for write in body.writes if write.name in scene.body.members_named]
    assignments = [span for line in lines for span in body.statement(line) + body.guards(line)]
    return shapes.signature(made.symbol) + assignments


def _declaration(symbol: Symbol) -> Span:
    return symbol.line, symbol.head_end if symbol.head_end - symbol.line < 3 else symbol.line
