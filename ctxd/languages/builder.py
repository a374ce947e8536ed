"""Collects one file's symbols and expression tables, whatever its syntax."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from msgspec import Struct
from tree_sitter import Node

from ctxd.languages.facts import (
    CONSTRUCTOR,
    FILE,
    HOLE,
    IMPORT,
    LOCAL,
    UNKNOWN,
    UNWRITTEN,
    WRITE,
    AnyExpression,
    Builtin,
    Call,
    Detail,
    Either,
    Import,
    Instance,
    Landmarks,
    Literal,
    Member,
    Name,
    Narrowed,
    Record,
    Ref,
    TypeParameter,
    Unknown,
    encode,
)
from ctxd.model import CALLABLE_KINDS, TYPE_KINDS, Kind, Symbol

LONGEST_LITERAL = 300  # characters; a longer string keeps only its type

_OWNING_KINDS = TYPE_KINDS | {"extension"}
_WORD = re.compile(rb"[\w\x80-\xff]+")


def first_line(node: Node) -> int:
    return node.start_point[0] + 1


def last_line(node: Node) -> int:
    row, column = node.end_point
    return row + 1 if column else max(row, first_line(node))


class Local(Struct, gc=False):
    value: Ref
    typed: bool  # its type is declared, so assignments do not change it
    block: int  # where it was last set


class Builder:
    def __init__(self, source: bytes) -> None:
        self.source = source
        self.is_library = False  # so a declaration may be all the source that there is
        self.mentions: set[str] = set()
        self.symbols: list[Symbol] = []
        self.scope = FILE
        self.table: list[AnyExpression] = [Unknown()]
        self.tables = [self.table]
        self.landmarks = Landmarks()
        self.file = self.detail = Detail(FILE, self.table, self.landmarks)
        self.holder: Detail | None = None  # the type whose fields `this.x = ...` sets
        self.in_function = False
        self.locals: dict[str, Local] = {}
        self.block = 0
        self.narrowings: list[tuple[Local, Ref, Ref]] = []  # with the values before and after
        # Where a comment or an attribute begins, by its last line.
        self.comments: dict[int, int] = {}
        self.attributes: dict[int, int] = {}

    def text(self, node: Node) -> str:
        return self.source[node.start_byte : node.end_byte].decode()

    # Expressions

    def emit(self, expression: AnyExpression) -> Ref:
        self.table.append(expression)
        return len(self.table) - 1

    def name(self, name: str, within: Node | None) -> Ref:
        """A name that is written somewhere within a node or, without one, is only implied."""
        self.mentions.add(name)
        return self.emit(Name(name, *self._place(name, within), self.scope))

    def local_call(self, name: Node) -> None:
        text, (row, column) = self.text(name), name.start_point
        self.mentions.add(text)
        self.emit(Call(self.emit(Name(text, row + 1, column, self.scope, LOCAL)), []))

    def member(self, of: Ref, name: Node) -> Ref:
        text, (row, column) = self.text(name), name.start_point
        self.mentions.add(text)
        return self.emit(Member(of, text, row + 1, column))

    def named_member(self, of: Ref, name: str, within: Node | None) -> Ref:
        self.mentions.add(name)
        return self.emit(Member(of, name, *self._place(name, within)))

    def _place(self, name: str, within: Node | None) -> tuple[int, int]:
        if within is None:
            return UNWRITTEN, 0
        start, (row, column) = within.start_byte, within.start_point
        if within.end_byte - start == len(name):
            return row + 1, column
        wanted, words = name.encode(), _WORD.finditer(self.source, start, within.end_byte)
        before = self.source[start : next((w.start() for w in words if w[0] == wanted), start)]
        if breaks := before.count(b"\n"):
            return row + breaks + 1, len(before.rpartition(b"\n")[2])
        return row + 1, column + len(before)

    def written(self, target: Ref, value: Ref = UNKNOWN) -> None:
        """Mark a mention as one that is assigned to."""
        mention = self.table[target]
        if isinstance(mention, Name | Member):
            mention.usage = WRITE
        if isinstance(mention, Member):
            mention.assigned = value

    def constructor(self, of: Ref, written: Node) -> Ref:
        """The constructor that `super(...)` or `this(...)` calls."""
        return self.emit(Member(of, CONSTRUCTOR, *self._place("", written)))

    def implied_member(self, of: Ref, name: str) -> Ref:
        return of and self.emit(Member(of, name, UNWRITTEN, 0))

    def imported(self, module: str, *names: str, within: Node | None = None) -> Ref:
        self.mentions.update(names)
        found = self.emit(Import(module))
        for name in names:
            found = self.emit(Member(found, name, *self._place(name, within), IMPORT))
        return found

    def import_dotted(self, names: list[str], within: Node, *, is_wildcard: bool) -> Ref:
        """By convention a package's name ends where the first type's begins."""
        capitals = (i for i, name in enumerate(names) if name[:1].isupper())
        split = next(capitals, len(names) - (not is_wildcard))
        return self.imported(".".join(names[:split]), *names[split:], within=within)

    def literal(self, type_name: str, text: str, node: Node, holes: list[Ref] | None = None) -> Ref:
        if len(text) > LONGEST_LITERAL:
            return self.builtin(type_name)
        if "." in text and all(map(str.isidentifier, parts := text.split("."))):
            self.mentions.add(".".join(parts[-2:]))  # it may name a definition, with its home
        return self.emit(Literal(type_name, text, node.start_point[0] + 1, holes or None))

    def joined(self, type_name: str, left: Ref, right: Ref, node: Node) -> Ref:
        """The sum of two values, if one of them is a string."""
        holes: list[Ref] = []
        text, has_string = "", False
        for ref in (left, right):
            part = self.table[ref]
            if type(part) is Literal and part.type_name == type_name:
                text, has_string = text + part.text, True
                holes += part.holes or ()
            else:
                text += HOLE
                holes.append(ref)
        return self.literal(type_name, text, node, holes) if has_string else UNKNOWN

    def instance(self, of: Ref) -> Ref:
        return of and self.emit(Instance(of))

    def holding(self, declared: Ref, given: Ref) -> Ref:
        """A variable's declared type, which notes what it is given; without one, that value."""
        instance = self.table[declared]
        if type(instance) is Instance and not instance.given:
            instance.given = given
        return declared or given

    def builtin(self, name: str, *arguments: Ref) -> Ref:
        return self.emit(Builtin(name, list(arguments)))

    def mapping(self, entries: list[tuple[Ref, Ref]]) -> Ref:
        """A dictionary. Its keys and its values are two `Either`s, in the same order."""
        sides = ([entry[side] for entry in entries] for side in (0, 1))
        return self.builtin("dict", *(self.emit(Either(side)) for side in sides))

    def record(self, fields: dict[str, Ref]) -> Ref:
        return self.emit(Record(fields))

    def either(self, options: Iterable[Ref]) -> Ref:
        known = [option for option in options if option]
        if len(known) > 1:
            return self.emit(Either(known))
        return known[0] if known else UNKNOWN

    # Variables

    def declare(self, name: str, value: Ref, *, typed: bool = False) -> None:
        self.locals[name] = Local(value, typed, self.block)

    def assign(self, local: Local, value: Ref) -> None:
        if not local.typed:
            # In another block, the assignment may or may not have run.
            local.value = value if local.block == self.block else self.either([value, local.value])
            local.block = self.block

    def narrow(self, name: str, test: Ref) -> None:
        """Note that a variable has been tested. Whoever branches on that says for how long."""
        if local := self.locals.get(name):
            narrowed = self.emit(Narrowed(local.value, test))
            self.narrowings.append((local, local.value, narrowed))
            local.value = self.either([local.value, narrowed])

    @contextmanager
    def tests_passed(self) -> Iterator[None]:
        """Inside, the variables just tested have only the types that they were tested for."""
        tested, self.narrowings = self.narrowings, []
        changes = {}
        for local, before, _ in reversed(tested):
            local.value = self.either(after for other, _, after in tested if other is local)
            changes[id(local)] = local, before, local.value
        yield
        for local, before, inside in changes.values():
            if local.value == inside:  # not assigned since
                local.value = before

    def set_field(self, name: str, value: Ref) -> None:
        if self.holder is not None:
            values = self.holder.fields.setdefault(name, [])
            if value:
                values.append((self.detail.host, value))

    def type_parameter(self, name: str, bounds: list[Ref]) -> None:
        self.detail.generics.append(name)
        self.detail.aliases[name] = self.emit(TypeParameter(name, bounds))

    # Symbols

    @property
    def scope_kind(self) -> Kind | None:
        return None if self.scope == FILE else self.symbols[self.scope].kind

    @property
    def in_type(self) -> bool:
        return self.scope_kind in _OWNING_KINDS

    def define(
        self, kind: Kind, name: Node, whole: Node, body: Node | None = None, owner: str = ""
    ) -> AbstractContextManager[Symbol]:
        return self.add_symbol(self._symbol(kind, name, whole, body, owner))

    @contextmanager
    def add_symbol(self, symbol: Symbol) -> Iterator[Symbol]:
        """Inside the `with`, it is the scope and `self.detail` describes it."""
        self._add_preamble(symbol)
        outer = self.scope, self.detail, self.table, self.landmarks, self.holder, self.locals
        self.scope = len(self.symbols)
        self.symbols.append(symbol)
        if self.in_function:
            self.detail = Detail(self.detail.host)
        else:
            self.table, self.landmarks, self.locals = [Unknown()], Landmarks(), {}
            self.detail = Detail(self.scope, self.table, self.landmarks)
            self.tables.append(self.table)
        if symbol.kind in TYPE_KINDS:
            self.holder = self.detail
        yield symbol
        symbol.detail = encode(self.detail)
        self.scope, self.detail, self.table, self.landmarks, self.holder, self.locals = outer

    @contextmanager
    def sharing_table(self) -> Iterator[None]:
        """Let definitions refer to the expressions around them, as those in a function do."""
        outer, self.in_function = self.in_function, True
        yield
        self.in_function = outer

    def _symbol(self, kind: Kind, name: Node, whole: Node, body: Node | None, owner: str) -> Symbol:
        line, end = first_line(name), last_line(whole)
        if self.source[whole.end_byte - 1 : whole.end_byte].isspace():
            text = self.source[whole.start_byte : whole.end_byte].rstrip()
            end = first_line(whole) + text.count(b"\n")
        end = max(line, end)
        bodiless_end = end if kind in CALLABLE_KINDS else line
        head_end = bodiless_end if body is None else max(line, first_line(body))
        if not owner and self.in_type:
            owner = self.symbols[self.scope].name
        start = min(line, first_line(whole))
        return Symbol(self.text(name), kind, line, start, end, head_end, 0, 0, self.scope, owner)

    def _add_preamble(self, symbol: Symbol) -> None:
        """Take in the comments and attributes directly above."""
        while True:
            above = symbol.start_line - 1
            if start := self.comments.pop(above, 0):
                if symbol.doc_start in (0, symbol.start_line):
                    symbol.doc_start, symbol.doc_end = start, symbol.doc_end or above
            elif not (start := self.attributes.pop(above, 0)):
                return
            symbol.start_line = start
