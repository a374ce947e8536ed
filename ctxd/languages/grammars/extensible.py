"""What the grammars of C#, Kotlin and Scala share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from ctxd.languages.builder import first_line, last_line
from ctxd.languages.facts import (
    EXTENDS,
    HOLE,
    IMPORT,
    OPERATOR,
    UNKNOWN,
    Builtin,
    Call,
    Expected,
    Function,
    Index,
    Literal,
    Member,
    Name,
    Ref,
)
from ctxd.languages.lowering import Lowering

Argument = tuple[Node | None, Node]  # its keyword, if it has one, and its value

_WORD = re.compile(rb"[^\W\d]\w*")


def child(node: Node | None, *node_types: str) -> Node | None:
    """The first child of one of some types."""
    return next((c for c in node.children if c.type in node_types), None) if node else None


def children(node: Node | None, *node_types: str) -> list[Node]:
    return [c for c in node.children if c.type in node_types] if node else []


def following(node: Node, token: str) -> Node | None:
    """The first named child after a token."""
    found = child(node, token)
    while found and (found := found.next_named_sibling) and found.is_extra:
        pass
    return found


class ExtensibleLowering(Lowering):
    STRING: ClassVar[str] = "String"  # the name of the type

    # Types

    def named_type(self, name: Node, arguments: list[Ref], of: Ref | None = None) -> Ref:
        """A name that can only be a type's, perhaps with a qualifier and type arguments."""
        ref = self.type_name(name) if of is None else self.member(of, name)
        mention = self.table[ref]
        assert isinstance(mention, Name | Member)
        mention.arity = len(arguments)
        return self.emit(Index(ref, arguments)) if arguments else ref

    def initialised(self, declared: Ref, value: Node | None) -> Ref:
        """A variable's value. A string keeps its text, as a constant may name a route."""
        given = self.visit_as(value, declared)
        literal = self.table[given]
        is_string = type(literal) is Literal and literal.type_name == self.STRING
        return given if is_string else self.holding(declared, given)

    @contextmanager
    def importing(self) -> Iterator[None]:
        """The names inside are an import's."""
        start = len(self.table)
        yield
        for mention in self.table[start:]:
            if isinstance(mention, Name | Member):
                mention.usage = IMPORT

    # Functions

    @contextmanager
    def signature(self, node: Node) -> Iterator[Function]:
        """Inside, the parameters and the body of a function are lowered."""
        outer = self.locals, self.returned, self.declared_result, self.in_function
        self.locals, self.returned, self.in_function = self.locals.copy(), [], True
        self.declared_result = UNKNOWN
        function = Function([], lines=(first_line(node), last_line(node)))
        yield function
        function.returns = self.holding(self.declared_result, self.either(self.returned))
        self.locals, self.returned, self.declared_result, self.in_function = outer

    def describe(self, function: Function) -> None:
        """Make a function the value of the current definition."""
        function.generics = self.detail.generics or None
        self.detail.value = self.emit(function)
        if function.receiver:
            self.mentions.add(EXTENDS)

    def parameter(self, function: Function, name: str, value: Ref, *, optional: bool) -> None:
        function.parameters.append(value)
        function.names.append(name)
        function.required += not optional
        self.declare(name, value, typed=True)

    def rest_parameter(self, function: Function, name: str, element: Ref) -> None:
        self.parameter(function, f"*{name}", element, optional=True)
        function.variadic = True
        self.declare(name, self.builtin("list", element), typed=True)

    def annotate_parameter(self, function: Function, annotations: list[Ref]) -> None:
        """Give annotations to the parameter that was added last."""
        if annotations:
            last = len(function.parameters) - 1
            function.decorators = (function.decorators or {}) | {last: annotations}

    def call_with(
        self, callee: Ref, arguments: Iterable[Argument], types: list[Ref] | None = None
    ) -> Ref:
        call = Call(callee, [], types=types or None)
        ref = self.emit(call)
        for name, node in arguments:
            keyword = self.text(name) if name else ""
            if self.is_callback(node):
                self.expected = self.emit(Expected(ref, self.position_of(node, call), keyword))
            value = self.argument(node)
            self.expected = UNKNOWN
            if keyword:
                call.keywords = (call.keywords or {}) | {keyword: value}
            else:
                call.arguments.append(value)
        return ref

    def operate(self, of: Ref, method: str, sign: Node, arguments: list[Ref]) -> None:
        """Note the method that an operator calls, unless its operand is plainly a library's."""
        if of and type(self.table[of]) not in (Literal, Builtin):
            self.mentions.add(method)
            row, column = sign.start_point
            self.emit(Call(self.emit(Member(of, method, row + 1, column, OPERATOR)), arguments))

    def is_callback(self, node: Node) -> bool:
        return node.type in self.CALLBACKS

    def argument(self, node: Node) -> Ref:
        return self.visit(node)

    def position_of(self, argument: Node, call: Call) -> int:
        return len(call.arguments)

    # Values

    def string(self, node: Node) -> Ref:
        pieces = list(self.string_pieces(node))
        text = "".join(piece if isinstance(piece, str) else HOLE for piece in pieces)
        return self.literal(self.STRING, text, node, [p for p in pieces if isinstance(p, int)])

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        """Its text, and the values that are put into it."""
        raise NotImplementedError

    def truth(self, node: Node) -> Ref:
        return self.literal("bool", self.text(node), node)

    def unparsed(self, node: Node) -> Ref:
        """Code that the grammar passes over. Each of its words may name anything."""
        row, column = node.start_point
        for line in self.source[node.start_byte : node.end_byte].split(b"\n"):
            for word in _WORD.finditer(line):
                self.mentions.add(name := word[0].decode())
                self.emit(Member(UNKNOWN, name, row + 1, column + word.start()))
            row, column = row + 1, 0
        return UNKNOWN
