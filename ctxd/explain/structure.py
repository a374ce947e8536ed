"""An account of a piece of code from its structure alone. It says only what the index knows."""

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ctxd.context import Depth, Part, Recipe, shapes
from ctxd.context.body import Body
from ctxd.context.markdown import code_span, fenced, listed_lines, prose
from ctxd.context.outlines import is_accessor, is_public
from ctxd.context.parts.callers import ALL_RESOLVED
from ctxd.context.parts.frameworks import ATTACHED
from ctxd.context.quotes import excerpt, numbered
from ctxd.context.skeleton import skeleton
from ctxd.languages.docs import doc_text, summary
from ctxd.model import CALLABLE_KINDS, Item, Metadata, Pack, Role, Sources
from ctxd.resolve import Definition, Resolver

CODE_LINES: dict[Depth, int] = {"brief": 0, "normal": 60, "deep": 200}
DOC_LINES: dict[Depth, int] = {"brief": 3, "normal": 20, "deep": 200}
ROWS: dict[Depth, int] = {"brief": 5, "normal": 15, "deep": 100}
SHORT = 110  # characters of a statement or a commit's subject

_TIGHT_BREAK = re.compile(r"(?<=[(\[])\n|,?\n(?=[)\]])|\n(?=\??\.)")
_ROLES: dict[str, Role] = {"tests": "test", "callers": "caller"}  # by part, for indirect ones
_DOUBTS = {"dispatch": "through a base", "name": "a guess: only the name agrees"}
_DECLARED_KINDS = (*CALLABLE_KINDS, "constant", "variable")


class Account:
    def __init__(
        self, sources: Sources, resolver: Resolver, focus: Definition, pack: Pack, recipe: Recipe
    ) -> None:
        self._sources, self._resolver, self._focus = sources, resolver, focus
        self._pack, self._recipe = pack, recipe
        self._lines = sources.lines(focus.path)
        self._path = sources.libraries.shown(focus.path)
        self._body = Body(focus)

    def markdown(self) -> tuple[str, str]:
        """All of it; and its remarks alone, for a client that shows the pack's items itself."""
        sections = [(text, is_remark) for text, is_remark in self._sections() if text]
        whole = "\n\n".join(text for text, _ in sections) + "\n"
        return whole, "\n\n".join(text for text, is_remark in sections if is_remark)

    def shows_only_other_changes(self) -> bool:
        symbol, diffs = self._focus.symbol, [item.metadata for item in self._items("diff")]
        return bool(diffs) and not any(
            diff.start_line <= symbol.end_line and symbol.start_line <= diff.end_line
            for diff in diffs
            if diff.path == self._path and diff.why != "removed"
        )

    def _sections(self) -> Iterator[tuple[str, bool]]:
        """Each with whether it says more than the pack's items do."""
        symbol, shares = self._focus.symbol, self._recipe.shares
        length = _count(symbol.end_line - symbol.start_line + 1, "line")
        branches = sorted(self._body.branches + self._body.loops) if "branches" in shares else []
        frames = map(self._site, self._of_part("trace"))
        callers = "Called by" if self._focus.is_callable else "Used by"
        no_change = "None." if "diff" in shares else ""
        yield f"# {code_span(symbol.qualified_name)}", False
        yield f"{symbol.kind.capitalize()} at {_place(self._path, symbol.line)}, {length}.", False
        yield self._doc(), True
        yield self._code(), False
        yield self._list("Stack trace, innermost first", frames), True
        yield self._quoted("Uncommitted changes", "diff", no_change), not self._items("diff")
        yield self._quoted("Captured output", "capture"), True
        yield self._list("Entry points", map(_entry_point, self._of_part("entries"))), False
        yield self._list("Members", self._members()), True
        yield self._list("Branches", self._own_statements(branches)), True
        yield self._list("Uses", self._linked("uses")), False
        yield self._list("From libraries", map(_of_library, self._of_part("libraries"))), False
        yield self._list("Raises", self._own_statements(self._body.raises)), True
        yield self._list("Raised in what it calls", self._raised_below()), True
        yield self._list("Catches", self._own_statements(self._body.catches)), True
        yield self._list(callers, self._linked("caller")), False
        yield self._list("Tested by", self._linked("test")), False
        yield self._list("Related", self._linked("related")), False
        yield self._list("History", map(_commit, self._items("commit"))), False
        notes = self._pack.notes
        yield self._list("Notes", notes), any(not note.endswith(ALL_RESOLVED) for note in notes)

    def _doc(self) -> str:
        lines = doc_text(self._lines, self._focus.symbol).splitlines()
        if (hidden := len(lines) - DOC_LINES[self._recipe.depth]) > 0:
            lines[-hidden:] = [f"... ({_count(hidden, 'more line')})"]
        return "\n".join(f"> {prose(_clipped(line, 1000))}".rstrip() for line in lines)

    def _code(self) -> str:
        """All of it if it is short, else its skeleton. The doc has been shown already."""
        symbol, most = self._focus.symbol, CODE_LINES[self._recipe.depth]
        shown = [(symbol.start_line, symbol.end_line)]
        if not shapes.is_short(symbol, most):
            uses = [item.metadata for item in self._of_part("uses")]
            called = {u.site: u.end_line - u.line for u in uses if u.kind in CALLABLE_KINDS}
            room = most * 2 // 3 if self._focus.is_callable else 0
            shown = skeleton(symbol, self._body, called, room)
        around_doc = [(symbol.start_line, symbol.end_line)]
        if symbol.doc_start not in (0, symbol.line):
            around_doc = shapes.around_doc(symbol)
        quotes = {bounds[0]: excerpt(self._lines, bounds, shown).text for bounds in around_doc}
        code = textwrap.dedent("\n".join(quotes.values()))
        kept = {line for first, text in quotes.items() for line, _ in numbered(text, first)}
        exits = self._body.exits
        hidden = [line for line in exits if line not in kept]
        warning = (
            f"\n\nIt also ends on {listed_lines(hidden)}." if 0 < len(hidden) < len(exits) else ""
        )
        return fenced(code, self._pack.items[0].metadata.language) + warning

    def _members(self) -> Iterator[str]:
        """Those that do work come before getters and setters."""
        members = self._resolver.members(self._focus) if self._focus.is_type else []
        methods = [member for member in members if member.is_callable and is_public(member)]
        for method in sorted(methods, key=is_accessor):
            gist = summary(self._sources.lines(method.path), method.symbol)
            yield _row(
                method.symbol.name,
                self._sources.libraries.shown(method.path),
                method.symbol.line,
                prose(gist),
            )

    def _linked(self, role: Role) -> Iterator[str]:
        """Each definition once, although the pack may quote it for several reasons."""
        seen = {(self._focus.path, self._focus.symbol.line)} if role != "caller" else set()
        for item in self._items("code"):
            about = item.metadata
            if self._listed_as(item) == role and (about.path, about.line) not in seen:
                seen.add((about.path, about.line))
                yield self._site(item) if role == "caller" else self._described(item)
        # Without its reason, a related name says nothing.
        for other in self._pack.omitted if role != "related" else []:
            if other.role == role and (other.path, other.line) not in seen:
                yield _row(other.name, other.path, other.line)

    def _listed_as(self, item: Item) -> Role | None:
        if item.role != "related":
            return item.role
        # A field that it reads is plain from the code, and the frames have a list of their own.
        if item.metadata.kind == "field" or item.metadata.part == "trace":
            return None
        if item.metadata.why == ATTACHED:
            return None
        return _ROLES.get(item.metadata.part, "related")

    def _described(self, item: Item) -> str:
        about = item.metadata
        remark = prose(about.summary)
        if item.role == "related":
            why = prose(about.why.replace(f" at {about.path}:", " on line "))
            remark = f"{why}. {remark}" if remark and not about.site else why
        elif item.role == "uses" and about.kind in _DECLARED_KINDS:
            remark = remark or self._declaration(about)
        return _row(_name(about), about.path, about.line, remark)

    def _declaration(self, about: Metadata) -> str:
        """Stands in for a doc, where it is whole on one short line."""
        symbol = self._resolver.enclosing(about.path, about.line)[-1].symbol
        last = symbol.head_end if about.kind in CALLABLE_KINDS else about.end_line
        text = _joined(self._sources.lines(about.path)[about.line - 1 : max(last, about.line)])
        return code_span(text.rstrip("{:; ")) if len(text) <= SHORT else ""

    def _own_statements(self, lines: Iterable[int]) -> Iterator[str]:
        """What stands in the focus several times is listed once."""
        alike = defaultdict[str, list[int]](list)
        for line in lines:
            alike[_statement(self._lines, self._body, line)].append(line)
        for statement, (first, *others) in alike.items():
            also = f" and on {listed_lines(others)}" if others else ""
            yield f"{statement} at {_place(self._path, first)}{also}"

    def _raised_below(self) -> Iterator[str]:
        for about in (item.metadata for item in self._of_part("uses")):
            if about.kind in CALLABLE_KINDS:
                lines = self._sources.lines(about.path)
                body = Body(self._resolver.enclosing(about.path, about.line)[-1])
                for line in body.raises:
                    yield _row(_name(about), about.path, line, _statement(lines, body, line))

    def _of_part(self, part: Part) -> list[Item]:
        return [item for item in self._pack.items if item.metadata.part == part]

    def _items(self, type: str) -> list[Item]:
        return [item for item in self._pack.items if item.type == type]

    def _site(self, item: Item) -> str:
        if item.type == "library":
            return _of_library(item)
        about = item.metadata
        line = about.site or about.line
        body = Body(self._resolver.enclosing(about.path, line)[-1], near=line)
        statement = _statement(self._sources.lines(about.path), body, line)
        doubt = f" ({_DOUBTS[about.link]})" if about.link in _DOUBTS else ""
        return _row(_name(about), about.path, line, statement + doubt)

    def _quoted(self, heading: str, type: str, otherwise: str = "") -> str:
        parts = []
        for item in self._items(type):
            about = item.metadata
            if about.path:
                name = f"{code_span(about.name)} at " if about.name else ""
                parts.append(f"{name}{_place(about.path, about.line)}: {about.why}")
            parts.append(fenced(item.content, about.language))
        body = "\n\n".join(parts) or otherwise
        return f"## {heading}\n\n{body}" if body else ""

    def _list(self, heading: str, found: Iterable[str]) -> str:
        rows = list(found)
        if (hidden := len(rows) - ROWS[self._recipe.depth]) > 1:
            rows[-hidden:] = [f"and {hidden} more"]
        return f"## {heading}\n\n" + "\n".join(f"- {row}" for row in rows) if rows else ""


def _entry_point(item: Item) -> str:
    about = item.metadata
    way = about.why.removeprefix(about.label).strip()
    return f"{code_span(about.label)} at {_place(about.path, about.line)} {way}"


def _of_library(item: Item) -> str:
    about = item.metadata
    release = code_span(f"{about.package} {about.version}".strip())
    remark = about.why if about.link or not about.site else about.summary
    return _row(_name(about), about.path, about.line, f"{release}. {prose(remark)}".strip())


def _row(name: str, path: str, line: int, remark: str = "") -> str:
    return f"{code_span(name)} at {_place(path, line)}" + (f": {remark}" if remark else "")


def _name(about: Metadata) -> str:
    return f"{about.owner}.{about.name}" if about.owner else about.name


def _statement(lines: Sequence[str], body: Body, line: int) -> str:
    """On one line. An error that is raised in a handler comes with what that caught."""
    first, last = body.clause(line)
    text = _joined(lines[first - 1 : last])
    if len(text) > SHORT and first < line:
        text = _joined(lines[line - 1 : last])
    code = code_span(_clipped(text.lstrip("} "), SHORT))
    caught = [n for n in body.around(line) if n in body.catches] if line in body.raises else []
    return f"{code} in {_statement(lines, body, caught[0])}" if caught else code


def _joined(lines: Sequence[str]) -> str:
    return _TIGHT_BREAK.sub("", "\n".join(line.strip() for line in lines)).replace("\n", " ")


def _commit(item: Item) -> str:
    subject = _clipped(item.content.partition("\n")[0], SHORT)
    return f"{code_span(item.metadata.name)} {prose(f'{subject} ({item.metadata.why})')}"


def _place(path: str, line: int) -> str:
    return code_span(f"{path}:{line}")


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[:most]} ..."


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
