"""From a place in a file to the piece of code that a pack is about."""

import re

from ctxd.context.keys import KEYED_LANGUAGES, key_at
from ctxd.context.request import FocusKind, Target
from ctxd.errors import BadRequest, NotFound
from ctxd.model import Symbol
from ctxd.resolve import Definition, Resolver

_NAME = re.compile(r"[\w$#]+")


def find_focus(resolver: Resolver, target: Target, kind: FocusKind = "function") -> Definition:
    lines = resolver.sources.lines(target.path)
    # An editor's cursor may stand after the last line end.
    if not 1 <= target.line <= len(lines) + 1:
        raise NotFound(
            f"{target.path} has no line {target.line}: it ends at line {len(lines)}.",
            "Give a line inside the file, or name a definition.",
        )
    line = max(1, min(target.line, len(lines)))
    text = lines[line - 1] if lines else ""
    name = target.name or _name_at(text, target.column)
    around = resolver.enclosing(target.path, line)
    if kind == "definition":
        return _definition_at(resolver, target, name, text)
    if kind == "class":
        return _class(resolver, target, around)
    if kind == "selection" or target.end_line:
        return stretch(around[0], "selection", line, max(line, _end(target, len(lines))))
    if around[0].language in KEYED_LANGUAGES and (key := key_at(lines, line)):
        return stretch(around[0], key.path, key.line, key.end_line)
    return _function(target, name, around)


def _function(target: Target, name: str, around: list[Definition]) -> Definition:
    """Failing that, the type, section or block."""
    # Where several definitions share a line, only the name tells which is meant.
    named = [d for d in around[0].file.named(name) if d.symbol.line == target.line]
    pointed = [d for d in named if target.name or d.is_callable]
    # A primary constructor has its type's name and line, and the name means the type.
    pointed = [d for d in pointed if d.is_type] or pointed
    functions = [d for d in around if d.is_callable]
    types = [d for d in around if d.is_type or d.symbol.kind == "extension"]
    return (pointed or functions or types or around)[-1]


def defined_in(resolver: Resolver, path: str) -> list[Definition]:
    around = resolver.enclosing(path, 1)
    return list(around[0].file.inside(around[0].file.top)) if around else []


def stretch(near: Definition, name: str, first: int, last: int) -> Definition:
    """Some lines of a definition's file, in the guise of a definition."""
    top = near.file.top
    symbol = Symbol(name, "block", first, first, last, first, detail=top.symbol.detail)
    return Definition(near.file, top.index, symbol)


def contains(outer: Definition, inner: Definition) -> bool:
    """Unlike `Definition.contains`, this knows where a selection or a block lies."""
    around, within = outer.symbol, inner.symbol
    if "block" not in (around.kind, within.kind):
        return outer.contains(inner)
    covers = around.start_line <= within.line and within.end_line <= around.end_line
    return covers and outer.file is inner.file


def _end(target: Target, length: int) -> int:
    if target.end_line < target.line:
        raise BadRequest(
            "The selection has no end, or ends before it starts.",
            "Give its lines as PATH:FIRST-LAST, or as `range`.",
        )
    return min(target.end_line, length)


def _class(resolver: Resolver, target: Target, around: list[Definition]) -> Definition:
    for definition in reversed(around):
        if definition.is_type:
            return definition
        # In Go and Rust, a method stands apart from its type.
        if definition.symbol.owner and (owner := resolver.owner(definition)):
            return owner
    raise NotFound(
        f"{target.path}:{target.line} is not inside a class.",
        "Point at a class or one of its methods, or ask for another focus.",
    )


def _definition_at(resolver: Resolver, target: Target, name: str, text: str) -> Definition:
    place = f"{target.path}:{target.line}:{target.column + 1}"
    if not name:
        raise NotFound(f"There is no name at {place}.", "Put the cursor on a name.")
    column = None if target.name else len(text[: target.column].encode())
    if found := resolver.at(target.path, target.line, name, column):
        return found
    raise NotFound(
        f"The name at {place} has no definition in this project.",
        "It may be a local variable, or come from a dependency that is not installed.",
    )


def _name_at(text: str, column: int) -> str:
    start = max(0, column - 200)
    words = _NAME.finditer(text, start, column + 200)
    return next((word[0] for word in words if word.start() <= column <= word.end()), "")
