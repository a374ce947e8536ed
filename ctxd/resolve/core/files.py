"""One request's view of the files: their facts, decoded as far as the request needs."""

from __future__ import annotations

import functools
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, repeat
from typing import TYPE_CHECKING, Literal

from ctxd.languages import facts
from ctxd.languages.catalog import CODE, may_be_in_family
from ctxd.model import CALLABLE_KINDS, TYPE_KINDS, Facts, Sources, Symbol, is_library

if TYPE_CHECKING:
    from ctxd.resolve.core.rules import Rules
    from ctxd.resolve.core.values import Values

Role = Literal["decorator", "base", "mixin"]
Key = str
"""A definition's lasting identity: its path, a line end, and the names that lead to it."""

MOST_LIBRARY_FILES = 1500  # for one request, or one batch of the graph
STUBS = "/bundled,,bundled/"  # the folder of ctxd's own stubs

_NO_DETAIL = facts.Detail(facts.FILE, [facts.Unknown()])


class Definition:
    """A symbol in its file. A request has one object for each, so they compare by identity."""

    __slots__ = ("_detail", "_key", "_table", "file", "index", "symbol")

    def __init__(self, file: File, index: int, symbol: Symbol) -> None:
        self.file = file
        self.index = index
        self.symbol = symbol
        self._detail: facts.Detail | None = None
        self._key: Key = ""
        self._table: Table | None = None

    def __repr__(self) -> str:
        return f"<{self.symbol.qualified_name} at {self.path}:{self.symbol.line}>"

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def key(self) -> Key:
        """Outlives the request, and any edit but a rename or a new namesake above it."""
        if not self._key:
            self._key = self._step_from(self.parent) if self.parent else f"{self.path}\n"
        return self._key

    def _step_from(self, parent: Definition) -> Key:
        symbol = self.symbol
        namesakes = (d for d in parent.children(symbol.name) if d.symbol.owner == symbol.owner)
        earlier = sum(namesake.index < self.index for namesake in namesakes)
        step = symbol.name if symbol.owner == parent.symbol.name else symbol.qualified_name
        return f"{parent.key}/{step}~{earlier}" if earlier else f"{parent.key}/{step}"

    @property
    def language(self) -> str:
        return self.file.facts.language

    @property
    def is_callable(self) -> bool:
        return self.symbol.kind in CALLABLE_KINDS

    @property
    def is_type(self) -> bool:
        return self.symbol.kind in TYPE_KINDS

    @property
    def is_local(self) -> bool:
        """Whether only the function around it can name it."""
        parent = self.parent
        return self.symbol.kind == "function" and parent is not None and parent.is_callable

    @property
    def parent(self) -> Definition | None:
        """The definition around this one; the outermost is the file's top level."""
        return None if self.index == facts.FILE else self.file.definition(self.symbol.parent)

    @property
    def detail(self) -> facts.Detail:
        if self._detail is None:
            self._detail = facts.decode(self.symbol.detail) if self.symbol.detail else _NO_DETAIL
        return self._detail

    @property
    def table(self) -> Table:
        """The expressions that `detail` refers to."""
        if self._table is None:
            detail = self.detail
            self._table = Table(self) if detail.table else self.file.definition(detail.host).table
        return self._table

    @property
    def function(self) -> facts.Function | None:
        """Its parameters and result."""
        value = self.table.expressions[self.detail.value]
        return value if type(value) is facts.Function else None

    def is_exported_as(self, name: str) -> bool:
        top = self.file.top
        ref = top.detail.exports.get(name, facts.UNKNOWN)
        return top.table.expressions[ref] == facts.Defined(self.index)

    def children(self, name: str) -> list[Definition]:
        return self.file.named(name, self.index)

    def outward(self) -> Iterator[Definition]:
        around: Definition | None = self
        while around is not None:
            yield around
            around = around.parent

    def contains(self, other: Definition) -> bool:
        return other.file is self.file and self in other.outward()


class Table:
    """A table of expressions, and what each has been found to refer to."""

    __slots__ = ("_applied", "_names", "_roles", "expressions", "file", "host", "referents")

    def __init__(self, host: Definition) -> None:
        self.host = host
        self.file = host.file
        self.expressions = host.detail.table
        self.referents: dict[facts.Ref, Values] = {facts.UNKNOWN: []}
        self._names: list[str] | None = None
        self._roles: dict[facts.Ref, Role] | None = None
        self._applied: dict[facts.Ref, facts.Ref] | None = None

    def named(self, name: str) -> list[facts.Ref]:
        if self._names is None:
            self._names = [*map(getattr, self.expressions, repeat("name"), repeat(""))]
        return _positions(self._names, name)

    @property
    def roles(self) -> dict[facts.Ref, Role]:
        """The mentions that name a definition's decorators and bases."""
        if self._roles is None:
            self._roles = {}
            sharing = self.file.inside(self.host) if self.host.is_callable else ()
            for detail in (definition.detail for definition in (self.host, *sharing)):
                base: Role = "mixin" if len(detail.bases) > 1 else "base"
                self._roles |= dict.fromkeys(map(self.head, detail.bases), base)
                self._roles |= dict.fromkeys(map(self.head, detail.decorators), "decorator")
        return self._roles

    def head(self, ref: facts.Ref) -> facts.Ref:
        """An expression without the arguments that it is given."""
        expression = self.expressions[ref]
        if type(expression) is facts.Call:
            return self.head(expression.callee)
        return self.head(expression.of) if type(expression) is facts.Index else ref

    def call_of(self, callee: facts.Ref) -> facts.Call | None:
        following = self.expressions[callee + 1] if callee + 1 < len(self.expressions) else None
        return following if type(following) is facts.Call and following.callee == callee else None

    def construction_of(self, type_name: facts.Ref) -> facts.Call | None:
        """The call of a type, which may be given its type arguments first."""
        ref = self.call_ref(type_name)
        return self.call_of(ref - 1) if ref else None

    def call_ref(self, callee: facts.Ref) -> facts.Ref:
        if self.call_of(callee):
            return callee + 1
        if self._applied is None:
            numbered = enumerate(self.expressions)
            self._applied = {x.of: ref for ref, x in numbered if type(x) is facts.Index}
        applied = self._applied.get(callee)
        return applied + 1 if applied and self.call_of(applied) else facts.UNKNOWN


class File:
    def __init__(self, path: str, known: Facts, rules: Rules) -> None:
        self.path = path
        self.facts = known
        self.rules = rules
        self.is_library = is_library(path)
        self.is_stub = path.startswith(STUBS)
        self.family = CODE[known.language].family if known.language in CODE else ""
        self.top = Definition(self, facts.FILE, Symbol("", "namespace", 1, 1, 1, 1))
        self.top.symbol.detail = known.detail
        # Stored links rest on what was asked of it, so its symbols are read only through methods.
        self.searched: set[str] = set()  # the names whose mentions were looked for
        self.sought: set[str] = set()  # and those whose definitions were
        self.listed: set[int] = set()  # the symbols all of whose contents were
        self._definitions = {facts.FILE: self.top}
        self._names = [symbol.name for symbol in known.symbols]

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @functools.cached_property
    def owners(self) -> set[str]:
        """The names that have members."""
        return {symbol.owner for symbol in self.symbols}

    @property
    def symbols(self) -> list[Symbol]:
        self.listed.add(facts.FILE)
        return self.facts.symbols

    def by_key(self, key: Key) -> Definition | None:
        steps = key[len(self.path) :]
        likely = [self.definition(i) for i, name in enumerate(self._names) if name in steps]
        found = next((definition for definition in likely if definition.key == key), None)
        if found is None:
            self.listed.add(facts.FILE)
        return found

    def definition(self, index: int) -> Definition:
        found = self._definitions.get(index)
        if found is None:
            found = self._definitions[index] = Definition(self, index, self.facts.symbols[index])
        return found

    def hosts_of(self, name: str) -> Iterator[int]:
        """At least the symbols whose tables hold a name, found without decoding any."""
        self.searched.add(name)
        (joined, ends), encoded = self._details, facts.encode(name)
        at = joined.find(encoded)
        while at >= 0:
            position = bisect_right(ends, at)
            if at + len(encoded) <= ends[position]:
                yield position - 1  # the file's own comes first
            at = joined.find(encoded, ends[position])

    @functools.cached_property
    def _details(self) -> tuple[bytes, list[int]]:
        """All of them in a row, and where each ends."""
        details = [self.facts.detail, *(symbol.detail for symbol in self.facts.symbols)]
        return b"".join(details), list(accumulate(map(len, details)))

    def release(self) -> None:
        """Break its cycles. Nothing of it can be used afterwards."""
        for definition in self._definitions.values():
            if definition._table:
                definition._table.referents.clear()
            definition._table = definition._detail = None
        vars(self).clear()

    def decoded(self) -> list[int]:
        """The symbols whose details have been read."""
        return [index for index, d in self._definitions.items() if d._detail is not None]

    def named(self, name: str, parent: int | None = None) -> list[Definition]:
        """The symbols of a name: all of them, or those directly inside `parent`."""
        self.sought.add(name)
        symbols, found = self.facts.symbols, _positions(self._names, name)
        return [self.definition(i) for i in found if parent is None or symbols[i].parent == parent]

    def inside(self, outer: Definition) -> Iterator[Definition]:
        """The symbols within another, at any depth."""
        self.listed.add(outer.index)
        symbols = self.facts.symbols
        for index in range(outer.index + 1, len(symbols)):
            if symbols[index].parent < outer.index:
                return
            yield self.definition(index)

    def block(self, first: int, last: int) -> Definition:
        """Some lines, in the guise of a definition."""
        name = self.path.rpartition("/")[2]
        symbol = Symbol(name, "block", first, first, last, first, detail=self.facts.detail)
        found = Definition(self, facts.FILE, symbol)
        found._key = span_key(self.path, first, last)
        return found

    def holder(self, line: int) -> int:
        """The outermost function that holds a line; failing that, the innermost symbol."""
        return self._holders[line] if line < len(self._holders) else facts.FILE

    @functools.cached_property
    def _holders(self) -> list[int]:
        symbols = self.facts.symbols
        holders = [facts.FILE] * (max((symbol.end_line for symbol in symbols), default=0) + 1)
        in_function: set[int] = set()
        for index, symbol in enumerate(symbols):
            if symbol.parent not in in_function:
                first, end = symbol.start_line, symbol.end_line + 1
                holders[first:end] = [index] * (end - first)
            if symbol.parent in in_function or symbol.kind in CALLABLE_KINDS:
                in_function.add(index)
        return holders

    def around(self, line: int) -> list[Definition]:
        """The symbols that hold a line, outermost first."""
        chain: list[Definition] = []
        for index, symbol in enumerate(self.symbols):
            if symbol.start_line <= line <= symbol.end_line and (
                symbol.parent == (chain[-1].index if chain else facts.FILE)
            ):
                chain.append(self.definition(index))
        return chain


class Files:
    def __init__(self, sources: Sources, rules_of: Callable[[str], Rules]) -> None:
        self.sources = sources
        self.stops: dict[str, None] = {}  # why answers may be incomplete, each reason once
        self._rules_of = rules_of
        self._library_files = 0
        self._files: dict[str, File | None] = {}
        self._by_key: dict[Key, Definition | None] = {}
        self._declaring: dict[tuple[str, str], list[str]] = {}
        self._defining: dict[str, Sequence[str]] = {}

    def get(self, path: str) -> File | None:
        if path not in self._files:
            self.sources.check_cancelled()
            known = None if self._is_one_too_many(path) else self.sources.facts(path)
            self._files[path] = File(path, known, self._rules_of(known.language)) if known else None
        return self._files[path]

    def __len__(self) -> int:
        return len(self._files)

    def opened(self) -> list[File]:
        return [file for file in self._files.values() if file]

    def _is_one_too_many(self, path: str) -> bool:
        self._library_files += is_library(path)
        is_over = self._library_files > MOST_LIBRARY_FILES and is_library(path)
        if is_over:
            self.stop(f"Only the first {MOST_LIBRARY_FILES:,} files of libraries were read.")
        return is_over

    def stop(self, reason: str) -> None:
        self.stops[reason] = None

    def definition(self, key: Key) -> Definition | None:
        if key not in self._by_key:
            self._by_key[key] = self._find(key)
        return self._by_key[key]

    def _find(self, key: Key) -> Definition | None:
        file = self.get(key.partition("\n")[0])
        if file is None:
            return None
        if key == file.top.key:
            return file.top
        if span := span_of(key):
            return file.block(*span[1:])
        return file.by_key(key)

    def first(self, paths: Iterable[str]) -> File | None:
        """The first of some candidates that exists."""
        return next((self.get(path) for path in paths if self.sources.has(path)), None)

    def each(self, paths: Iterable[str], like: File) -> Iterator[File]:
        """Those of some files whose definitions another could use."""
        for path in paths:
            file = self.get(path) if may_be_in_family(path, like.family) else None
            if file and file.family == like.family:
                yield file

    def declaring(self, package: str, name: str) -> list[str]:
        """The files of an installed package that may declare a name."""
        if (package, name) not in self._declaring:
            found = self.sources.libraries.declaring(package, name)
            self._declaring[package, name] = [path for _, path in found]
        return self._declaring[package, name]

    def defining(self, name: str) -> Sequence[str]:
        if name not in self._defining:
            self._defining[name] = self.sources.defining(name)
        return self._defining[name]


def span_key(path: str, first: int, last: int) -> Key:
    """Names some lines that have no name, such as those of a lambda. It lasts while they stay."""
    return f"{path}\n@{first}-{last}"


def span_of(key: Key) -> tuple[str, int, int] | None:
    path, mark, lines = key.partition("\n@")
    first, _, last = lines.partition("-")
    return (path, int(first), int(last)) if mark else None


def _positions(names: list[str], name: str) -> list[int]:
    """Scanning in C for the few names asked about is quicker than building a dictionary."""
    found = [-1]
    for _ in range(names.count(name)):
        found.append(names.index(name, found[-1] + 1))
    return found[1:]
