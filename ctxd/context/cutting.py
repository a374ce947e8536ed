"""Cutting a focus that is too large by itself.

A function loses whole statements, furthest from the line asked about first. A class keeps the
signature of every member before it keeps any body.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from ctxd.context import shapes
from ctxd.context.focus import contains
from ctxd.context.quotes import MARK, Quote, Span, excerpt
from ctxd.context.scene import Scene


def cut_focus(scene: Scene, room: int) -> Quote:
    """At most `room` characters, unless even the line of its name needs more."""
    symbol, target = scene.focus.symbol, scene.target
    lines = scene.snapshot.lines(scene.focus.path)
    bounds = symbol.start_line, symbol.end_line
    inside = target.path == scene.focus.path and bounds[0] <= target.line <= bounds[1]
    line = min(target.line if inside else symbol.line, len(lines))
    choice = _Choice(lines, room, symbol.line)
    if scene.focus.is_callable:
        _keep_statements(scene, choice, line)
    else:
        _keep_members(scene, choice, line)
    return excerpt(lines, bounds, [(n, n) for n in choice.kept], choice.width)


class _Choice:
    """Lines picked for as long as there is room."""

    def __init__(self, lines: Sequence[str], room: int, name_line: int) -> None:
        self.lines = lines
        self.width = max(MARK, room // 4)
        self.kept = {name_line}
        self._room = room - 2 * MARK - self._cost(name_line)

    def add(self, span: Span) -> bool:
        first, last = span
        new = [number for number in range(first, last + 1) if number not in self.kept]
        joins = len(new) <= last - first or first - 1 in self.kept or last + 1 in self.kept
        cost = sum(map(self._cost, new)) + (0 if joins else MARK)
        if cost > self._room:
            return False
        self._room -= cost
        self.kept.update(new)
        return True

    def add_all(self, spans: Iterable[Span]) -> bool:
        """Stops at the first that does not fit."""
        return all(map(self.add, spans))

    def _cost(self, number: int) -> int:
        return min(len(self.lines[number - 1]), self.width + MARK) + 1


def _keep_statements(scene: Scene, choice: _Choice, line: int) -> None:
    symbol = scene.focus.symbol
    body = scene.body
    top = max(symbol.head_end, symbol.doc_end) + 1
    edges = [top, *(n for n in body.statements if n > top), symbol.end_line + 1]
    statements = [(first, after - 1) for first, after in pairwise(edges) if first < after]
    choice.add_all(shapes.signature(symbol))
    here = max(0, bisect_right(edges, line) - 1)
    if not statements or not choice.add(statements[here]):  # one statement is most of it
        choice.add_all(_outward(_each_line(symbol.line, symbol.end_line), line - symbol.line))
        return
    choice.add_all(body.guards(statements[here][0]))
    choice.add_all(shapes.doc(choice.lines, symbol))
    choice.add_all([*body.guards(statements[-1][0]), statements[-1]])
    for statement in _outward(statements, here):
        if not choice.add_all([*body.guards(statement[0]), statement]):
            return


def _keep_members(scene: Scene, choice: _Choice, line: int) -> None:
    focus, lines = scene.focus, choice.lines
    choice.add((line, line))
    members = scene.resolver.members(focus) if focus.index >= 0 else []
    inner = [member.symbol for member in members if contains(focus, member)]
    if not inner or focus.symbol.kind == "section":
        first = focus.symbol.start_line
        choice.add_all(_outward(_each_line(first, focus.symbol.end_line), line - first))
        return
    choice.add_all(shapes.signature(focus.symbol) + shapes.doc(lines, focus.symbol))
    inner.sort(key=lambda member: member.name.startswith("_") and not shapes.is_constructor(member))
    outline = [(member.line, member.line) for member in inner]
    outline += [(member.line, member.end_line) for member in inner if shapes.is_constructor(member)]
    for member in inner:
        outline += shapes.signature(member) + shapes.gist(lines, member)
    choice.add_all(outline)


def _each_line(first: int, last: int) -> list[Span]:
    return [(number, number) for number in range(first, last + 1)]


def _outward(spans: Sequence[Span], centre: int) -> Iterator[Span]:
    order = sorted(range(len(spans)), key=lambda index: abs(index - centre))
    return (spans[index] for index in order)
