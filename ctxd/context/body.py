"""How the code of a definition is laid out: its statements, and which of them holds which.

All of it comes from the parser's landmarks. A statement is known by its first line.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ctxd.context.quotes import Span
from ctxd.languages import facts
from ctxd.resolve import Definition

LONGEST_STATEMENT = 8  # lines; of a longer one, only a part is quoted
LONGEST_REMARK = 2
MOST_ARMS = 3  # of a longer `switch`, the earlier cases say nothing about a later one


class Write(NamedTuple):
    """An assignment to a member."""

    line: int
    receiver: str  # its name, unless it is a local variable or an expression
    name: str


class Body:
    def __init__(self, definition: Definition, near: int = 0) -> None:
        """With a line in `near`, the members that do not hold that line are not read."""
        symbol = self._symbol = definition.symbol
        first, last = (near, near) if near else (symbol.start_line, symbol.end_line)
        inside = definition.file.inside(definition)
        nested = (d for d in inside if d.symbol.start_line <= last and first <= d.symbol.end_line)
        self._tables = list(dict.fromkeys(d.table for d in (definition, *nested)))
        marks = [table.host.detail.landmarks or facts.Landmarks() for table in self._tables]
        # A nested function is itself a statement of the one around it.
        top = symbol.line + 1 if definition.is_callable else symbol.start_line

        self.statements = self._own((m.statements for m in marks), top)
        self.branches = self._own(m.branches for m in marks)
        self.loops = self._own(m.loops for m in marks)
        self.returns = self._own(m.returns for m in marks)
        self.raises = self._own(m.raises for m in marks)
        self.catches = self._own(m.catches for m in marks)
        self._comments = set(self._own(m.comments for m in marks))
        cleanups = self._own(m.cleanups for m in marks)
        self._controls = {*self.branches, *self.loops, *self.catches, *cleanups}
        self._starts = sorted(n for n in {*self.statements, *self._controls} if n >= top)
        self._ends: dict[int, int] = {}
        for m in marks:
            for start, end in zip(m.extents[::2], m.extents[1::2], strict=True):
                self._ends[start] = max(end, self._ends.get(start, 0))

    @property
    def exits(self) -> list[int]:
        return sorted({*self.returns, *self.raises})

    @cached_property
    def steps(self) -> list[int]:
        """The outermost statements."""
        return [start for start, parent in self._parents.items() if not parent]

    @cached_property
    def calls(self) -> dict[int, list[str]]:
        """The names that each statement calls, whether or not they resolve."""
        found = defaultdict[int, list[str]](list)
        for table in self._tables:
            for call in table.expressions:
                if type(call) is facts.Call:
                    callee = table.expressions[call.callee]
                    if isinstance(callee, facts.Name | facts.Member) and self._holds(callee.line):
                        found[self.start(callee.line)].append(callee.name)
        return dict(found)

    @cached_property
    def writes(self) -> list[Write]:
        return [
            Write(member.line, getattr(table.expressions[member.of], "name", ""), member.name)
            for table in self._tables
            for member in table.expressions
            if type(member) is facts.Member and member.usage == facts.WRITE
            if self._holds(member.line)
        ]

    @cached_property
    def members_named(self) -> set[str]:
        """What it reads or calls on any value."""
        members = (
            e for table in self._tables for e in table.expressions if type(e) is facts.Member
        )
        return {member.name for member in members if self._holds(member.line)}

    def start(self, line: int) -> int:
        """Where the innermost statement that holds a line begins; the line, if none does."""
        index = bisect_right(self._starts, line)
        start = self._starts[index - 1] if index else 0
        while start and self.end(start) < line:
            start = self._parents[start]
        return start or line

    def end(self, start: int) -> int:
        return min(self._ends.get(start, start), max(start, self._symbol.end_line))

    def around(self, line: int) -> list[int]:
        """The statements and arms around the one that holds a line, innermost first."""
        found, start = [], self.start(line)
        while start := self._parents.get(start, 0):
            found.append(start)
        return found

    def siblings(self, line: int) -> list[int]:
        """The statements of the block that holds a line, its own included."""
        return self._children.get(self._parents.get(self.start(line), 0), [])

    def head(self, start: int) -> Span:
        """Of a condition or a loop, what comes before its block; of all else, the first line."""
        inner = self._children.get(start)
        if not inner or start not in self._controls:
            return start, start
        last = min(inner[0] - 1, start + LONGEST_STATEMENT - 1)
        while last in self._comments and last > start:
            last -= 1
        return start, last

    def statement(self, line: int, longest: int = LONGEST_STATEMENT) -> list[Span]:
        """The statement that holds a line: whole if it is short, else its head and that line."""
        start = self.start(line)
        if start not in self._parents:  # as in a function whose body is one expression
            return [(line, min(line + 2, self._symbol.end_line))]
        end = self.end(start)
        if end - start < longest:
            return [(start, end)]
        continues = start not in self._children
        return [self.head(start), (line, min(end, line + longest // 2) if continues else line)]

    def clause(self, line: int) -> Span:
        """The statement that holds a line, without any block that it opens."""
        start = self.start(line)
        first, last = self.head(start) if start in self._children else (start, self.end(start))
        return (first, last) if line <= last else (line, line)

    def guards(self, line: int) -> list[Span]:
        """The heads of the blocks around a line. An `else` comes with the arms before it."""
        heads, inner = [], self.start(line)
        for outer in self.around(line):
            heads.append(self.head(outer))
            if self._is_arm(inner):
                arms = [n for n in self._children[outer] if n < inner and self._is_arm(n)]
                heads += map(self.head, arms if len(arms) <= MOST_ARMS else ())
            inner = outer
        return heads

    def remark(self, start: int) -> list[Span]:
        """The comment directly above a statement, if it is short."""
        first = start
        while first - 1 in self._comments:
            first -= 1
        return [(first, start - 1)] if 0 < start - first <= LONGEST_REMARK else []

    def handlers(self, line: int) -> list[int]:
        """The catches that an error raised on a line may arrive at."""
        around = {0, self.start(line), *self.around(line)}
        left = {self._parents.get(catch) for catch in around.intersection(self.catches)}
        return [
            catch
            for catch in self.catches
            if catch == line or (catch > line and self._parents.get(catch) in around - left)
        ]

    def _is_arm(self, start: int) -> bool:
        return start in self._controls and start not in self._plain

    @cached_property
    def _plain(self) -> set[int]:
        return set(self.statements)

    @cached_property
    def _parents(self) -> dict[int, int]:
        """0 for the outermost."""
        parents: dict[int, int] = {}
        open_: list[int] = []
        for start in self._starts:
            while open_ and self.end(open_[-1]) < start:
                open_.pop()
            parents[start] = open_[-1] if open_ else 0
            open_.append(start)
        return parents

    @cached_property
    def _children(self) -> dict[int, list[int]]:
        children: dict[int, list[int]] = {}
        for start, parent in self._parents.items():
            children.setdefault(parent, []).append(start)
        return children

    def _holds(self, line: int) -> bool:
        return self._symbol.line <= line <= self._symbol.end_line

    def _own(self, sorts: Iterable[list[int]], top: int = 0) -> list[int]:
        span = range(top or self._symbol.start_line, self._symbol.end_line + 1)
        return sorted({line for lines in sorts for line in lines if line in span})
