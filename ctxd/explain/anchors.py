"""Finding a subject again after edits have moved it.

An anchor holds digests and no code, so it may be stored although the text was never saved.
Following one gives the same code or an error, and never whatever now stands on its old line.
"""

import hashlib
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ctxd import graph
from ctxd.context import Area, Target, find_focus, find_subject
from ctxd.context.focus import defined_in
from ctxd.context.keys import KEYED_LANGUAGES, key_at, keys_in
from ctxd.errors import NotFound, OutOfScope
from ctxd.index.snapshot import Snapshot
from ctxd.resolve import Definition

_PER_LINE = 4  # hexadecimal digits
_MOST_LINES = 2000  # that are told apart; matching them can take quadratic time


class Anchor(Struct, frozen=True, rename="camel", omit_defaults=True):
    kind: Literal["definition", "key", "selection", "block", "area"]
    path: str
    line: int = 0
    start_line: int = 0
    end_line: int = 0
    name: str = ""
    key: str = ""  # a digest of its place among the file's definitions or keys
    shape: str = ""  # a digest of its text without its name, unless the file has a twin of it
    edges: tuple[str, str] = ("", "")  # digests of the first and the last of some lines
    in_library: bool = False
    lines: str = ""  # a short digest of each, where a link may lead to any of them


def anchor_of(snapshot: Snapshot, found: Definition, asked: Target | None = None) -> Anchor:
    symbol, lines = found.symbol, snapshot.lines(found.path)
    path, in_library = snapshot.libraries.shown(found.path), found.file.is_library
    extent = symbol.start_line, symbol.end_line
    if symbol.kind != "block":
        shape = _shape(snapshot, found)
        has_twin = any(_shape(snapshot, other) == shape for other in _as_long_as(found))
        marks = symbol.name, _key(found), "" if has_twin else shape
        return Anchor("definition", path, symbol.line, *extent, *marks, in_library=in_library)
    line = min(asked.line, symbol.end_line) if asked else symbol.line
    is_selected = symbol.name == "selection"
    if found.language in KEYED_LANGUAGES and not is_selected and (key := key_at(lines, line)):
        return Anchor("key", path, key.line, *extent, key.path, _digest([key.path]))
    text = lines[symbol.start_line - 1 : symbol.end_line]
    return Anchor(
        "selection" if is_selected else "block",
        path,
        line,
        *extent,
        shape=_digest(text),
        edges=(_digest(text[:1]), _digest(text[-1:])),
        in_library=in_library,
    )


def anchors_around(snapshot: Snapshot, places: Iterable[tuple[str, int]]) -> list[Anchor]:
    """For links to these paths and lines."""
    resolver = graph.resolver(snapshot)
    found: dict[Definition, None] = {}
    for path, line in sorted(set(places)):
        snapshot.check_cancelled()
        with suppress(NotFound, OutOfScope):
            # The line may also begin a lambda, whose name tells less than its holder's.
            found |= dict.fromkeys(resolver.enclosing(path, line)[-2:] if line > 0 else ())
    anchors = []
    for each in found:
        lines = snapshot.lines(each.path)[each.symbol.start_line - 1 : each.symbol.end_line]
        anchors.append(replace(anchor_of(snapshot, each), lines="".join(_line_digests(lines))))
    return anchors


def line_now(snapshot: Snapshot, anchor: Anchor, target: Target, line: int) -> int:
    """Where a line that the anchor held is, given where `follow` found the anchor."""
    symbol = find_focus(graph.resolver(snapshot), target).symbol
    first, last = symbol.start_line, symbol.end_line
    if anchor.kind != "definition":  # where a block ends depends on the line that it is found by
        first = max(1, min(first, target.line + anchor.start_line - anchor.line))
        last = max(last, target.line + anchor.end_line - anchor.line)
    now = _line_digests(snapshot.lines(target.path)[first - 1 : last])
    before = re.findall("." * _PER_LINE, anchor.lines[: _PER_LINE * _MOST_LINES])
    offset, moved = line - anchor.start_line, target.line + line - anchor.line
    edits = SequenceMatcher(None, before, now).get_opcodes()
    for _, old_start, old_end, new_start, new_end in edits:
        if line != anchor.line and old_start <= offset < old_end:
            moved = first + min(new_start + offset - old_start, max(new_start, new_end - 1))
    return max(first, min(moved, last))


def follow(snapshot: Snapshot, anchor: Anchor) -> Target | Area:
    """Where it is now."""
    found: Target | Area | None = None
    if anchor.kind == "area":
        with suppress(NotFound):
            found = find_subject(snapshot, f"./{anchor.path}")
        found = found if found == Area(anchor.path) else None
    elif anchor.kind == "definition":
        if moved := _definition(snapshot, anchor, _file(snapshot, anchor)):
            found = Target(moved.path, moved.symbol.line, name=moved.symbol.name)
    elif path := _file(snapshot, anchor):
        find = _same_key if anchor.kind == "key" else _same_lines
        found = find(anchor, path, snapshot.lines(path))
    if found is None:
        raise gone(anchor.path, "" if anchor.kind == "area" else anchor.name or "That code")
    return found


def gone(path: str, name: str) -> NotFound:
    return NotFound(
        f"{name} is no longer in {path}." if name else f"{path} is no longer in the project.",
        "It was removed, or changed too much to be told again. Ask anew from the code.",
    )


def _file(snapshot: Snapshot, anchor: Anchor) -> str | None:
    if anchor.in_library:
        return snapshot.libraries.ending_like(anchor.path, snapshot)
    with suppress(NotFound):
        snapshot.require(anchor.path)
        return anchor.path
    return None


def _definition(snapshot: Snapshot, anchor: Anchor, path: str | None) -> Definition | None:
    """Edited where it was; else unchanged, under another name or in another file."""

    def alike(candidates: Iterable[Definition]) -> list[Definition]:
        return [d for d in candidates if _shape(snapshot, d) == anchor.shape]

    resolver = graph.resolver(snapshot)
    here = defined_in(resolver, path) if path else []
    if keyed := next((d for d in here if _key(d) == anchor.key), None):
        # A new namesake above it, such as an overload, takes over its key.
        namesakes = (d for d in keyed.file.named(keyed.symbol.name) if d.parent is keyed.parent)
        return next(iter(alike(namesakes)), keyed)
    found = alike(here) or alike(resolver.find(anchor.name) if anchor.name else [])
    return found[0] if len(found) == 1 else None


def _same_key(anchor: Anchor, path: str, lines: Sequence[str]) -> Target | None:
    starts = [key.line for key in keys_in(lines) if _digest([key.path]) == anchor.key]
    return Target(path, _nearest(starts, anchor.line)) if starts else None


def _same_lines(anchor: Anchor, path: str, lines: Sequence[str]) -> Target | None:
    """The same text; else what lies between its first line, if that is unique, and its last."""
    digests = [_digest([line]) for line in lines]
    starts, ends = ([n for n, d in enumerate(digests, 1) if d == edge] for edge in anchor.edges)
    span = anchor.end_line - anchor.start_line
    if whole := [n for n in starts if _digest(lines[n - 1 : n + span]) == anchor.shape]:
        first = _nearest(whole, anchor.start_line)
        last = first + span
    elif len(starts) == 1 and (later := [n for n in ends if n >= starts[0]]):
        first, last = starts[0], _nearest(later, starts[0] + span)
    else:
        return None
    if anchor.kind == "selection":
        return Target(path, first, end_line=last)
    return Target(path, min(first + anchor.line - anchor.start_line, last))


def _nearest(lines: list[int], to: int) -> int:
    return min(lines, key=lambda line: abs(line - to))


def _as_long_as(definition: Definition) -> Iterable[Definition]:
    file, own = definition.file, definition.symbol
    for index, other in enumerate(file.facts.symbols):
        if index != definition.index and other.end_line - other.line == own.end_line - own.line:
            yield file.definition(index)


def _key(definition: Definition) -> str:
    return _digest([definition.key.removeprefix(definition.path)])


def _shape(snapshot: Snapshot, definition: Definition) -> str:
    symbol = definition.symbol
    lines = snapshot.lines(definition.path)[symbol.line - 1 : symbol.end_line]
    words = re.findall(r"\w+|\S", "\n".join(lines))
    return _digest([str(len(lines)), *(word for word in words if word != symbol.name)])


def _line_digests(lines: Sequence[str]) -> list[str]:
    return [_digest([line])[:_PER_LINE] for line in lines[:_MOST_LINES]]


def _digest(texts: Iterable[str]) -> str:
    return hashlib.sha256("\n".join(text.strip() for text in texts).encode()).hexdigest()[:16]
