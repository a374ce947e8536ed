"""The rules that grammars share, and the pieces from which they build their own."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import ClassVar

from tree_sitter import Node

from ctxd.languages.builder import first_line, last_line
from ctxd.languages.facts import (
    UNKNOWN,
    Call,
    Expected,
    Function,
    Index,
    Member,
    Name,
    Parameter,
    ParameterOf,
    Ref,
    Super,
    This,
    TypeOf,
)
from ctxd.languages.walk import Walk, parts

_NEGATION = re.compile(r"\bnot\b(?! None| in\b)|!(?!=)|\bfalse\b")


class Lowering(Walk):
    CALLBACKS: ClassVar[frozenset[str]] = frozenset()  # take their types from where they stand
    SPREADS: ClassVar[frozenset[str]] = frozenset()
    KEYWORD_ARGUMENT: ClassVar[str] = ""  # a node that begins with a name and ends with a value

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.returned: list[Ref] = []
        self.declared_result = UNKNOWN
        self.expected = UNKNOWN
        self.top_block = 0  # the block whose variables are definitions
        self.unattached: list[Node] = []
        self.read_apart: set[int] = set()  # masked lines that the grammar's module reads itself

    def lower(self, root: Node) -> None:
        self.top_block = root.id
        self.statements(root)

    def typed(self, node: Node, field: str = "type") -> Ref:
        """A value of the type that a node declares."""
        return self.instance(self.field(node, field))

    # Rules that grammars choose in `RULES`

    def skip(self, node: Node) -> Ref:
        return UNKNOWN

    def last(self, node: Node) -> Ref:
        """A wrapper, such as parentheses, that has the value of its last part."""
        values = self.each(node)
        return values[-1] if values else UNKNOWN

    def first(self, node: Node) -> Ref:
        values = self.each(node)
        return values[0] if values else UNKNOWN

    def any_part(self, node: Node) -> Ref:
        return self.either(self.each(node))

    def variable(self, node: Node) -> Ref:
        # The commonest node by far, so `text` and `name` are spelled out.
        name = self.source[node.start_byte : node.end_byte].decode()
        if local := self.locals.get(name):
            return local.value
        self.mentions.add(name)
        row, column = node.start_point
        self.table.append(Name(name, row + 1, column, self.scope))
        return len(self.table) - 1

    def type_name(self, node: Node) -> Ref:
        return self.name(self.text(node), node)

    def this(self, node: Node) -> Ref:
        return self.emit(This(self.scope))

    def own_type(self, node: Node) -> Ref:
        return self.emit(TypeOf(self.this(node)))

    def base(self, node: Node) -> Ref:
        return self.emit(Super(self.this(node)))

    def comment(self, node: Node) -> Ref:
        start = node.start_byte
        if not self.source[start - node.start_point[1] : start].strip():
            self.comments[last_line(node)] = first_line(node)
        return UNKNOWN

    def attribute(self, node: Node) -> Ref:
        """A decorator or attribute that stands beside its definition in the tree."""
        self.attributes[last_line(node)] = first_line(node)
        self.unattached.append(node)
        return UNKNOWN

    def attach_attributes(self) -> None:
        """Give the attributes just passed to the current definition."""
        waiting, self.unattached = self.unattached, []
        self.decorate(waiting)

    def decorate(self, decorators: list[Node]) -> None:
        self.detail.decorators += filter(None, map(self.last, decorators))

    def statements(self, node: Node) -> Ref:
        outer, self.block = self.block, node.id
        rules, marks, value = self.rules, self.landmarks, UNKNOWN
        for child in node.named_children:
            self.mark(marks.comments if child.is_extra else marks.statements, child)
            value = rules[child.kind_id](self, child)
        self.block = outer
        return value

    def scoped_statements(self, node: Node) -> Ref:
        # Blocks are many, and `own_locals` costs as much as a small one.
        outer, self.locals = self.locals, self.locals.copy()
        value, self.locals = self.statements(node), outer
        return value

    def scoped(self, node: Node) -> Ref:
        outer, self.locals = self.locals, self.locals.copy()
        value, self.locals = self.walk(node), outer
        return value

    def branching(self, node: Node) -> Ref:
        """An `if`, whose first branch knows the types that its condition has tested for."""
        condition = node.child_by_field_name("condition") or node.children[0]
        self.narrowings = []
        self.visit(condition)
        if self.narrowings and not _NEGATION.search(self.text(condition)):
            with self.tests_passed():
                self.field(node, "consequence")
        else:
            self.field(node, "consequence")
        for alternative in node.children_by_field_name("alternative"):
            self.visit(alternative)
        return UNKNOWN

    def returning(self, node: Node) -> Ref:
        for child in parts(node):
            self.returned.append(self.visit_as(child, self.declared_result))
        return UNKNOWN

    def assigning(self, node: Node) -> Ref:
        """`a = b` and `a += b`, where a variable keeps the type that it was declared with."""
        children = node.children
        value = self.visit(children[-1])
        return self.write(children[0], value if children[1].type == "=" else UNKNOWN) or value

    def stepping(self, node: Node) -> Ref:
        """An operator before or after its operand; `++` and `--` write to it."""
        first, *_, last = node.children * 2
        if first.type in ("++", "--"):
            return self.write(last)
        return self.write(first) if last.type in ("++", "--") else self.last(node)

    def sequence(self, node: Node) -> Ref:
        return self.builtin("list", self.either(self.each(node)))

    def sequence_type(self, node: Node) -> Ref:
        return self.builtin("list", self.instance(self.first(node)))

    def tuple_value(self, node: Node) -> Ref:
        return self.builtin("tuple", *self.each(node))

    def tuple_type(self, node: Node) -> Ref:
        return self.builtin("tuple", *map(self.instance, self.each(node)))

    def generic_type(self, node: Node) -> Ref:
        base, *arguments = parts(node)
        of = self.visit(base)
        return self.emit(Index(of, self.each(arguments[-1]))) if arguments else of

    def path(self, node: Node) -> Ref:
        """A member whose name is the node's last part."""
        *before, name = parts(node) or [node]
        return self.member(self.visit(before[0]), name) if before else self.type_name(name)

    def selection(self, node: Node) -> Ref:
        """`a.b`. Only `variable` is commoner, so `visit` and `member` are spelled out."""
        children = node.children
        first, last = children[0], children[-1]
        of = self.rules[first.kind_id](self, first)
        name = self.source[last.start_byte : last.end_byte].decode()
        self.mentions.add(name)
        row, column = last.start_point
        self.table.append(Member(of, name, row + 1, column))
        return len(self.table) - 1

    def dotted_type(self, node: Node) -> Ref:
        """A type written as a flat list of names, each perhaps with type arguments."""
        value = UNKNOWN
        for part in parts(node):
            if part.named_child_count:
                value = self.emit(Index(value, self.each(part)))
            else:
                value = self.member(value, part) if value else self.type_name(part)
        return value

    # Pieces for the grammars' own rules

    @contextmanager
    def own_locals(self) -> Iterator[None]:
        outer = self.locals
        self.locals = outer.copy()
        yield
        self.locals = outer

    def visit_as(self, node: Node | None, expected: Ref) -> Ref:
        """Visit a node that stands where a value of some type is expected."""
        if node is not None and node.type in self.CALLBACKS:
            self.expected = expected
        return self.visit(node)

    def write(self, target: Node, value: Ref = UNKNOWN) -> Ref:
        """Visit what is assigned to."""
        size, ref = len(self.table), self.visit(target)
        if ref >= size:  # an earlier expression is only what a local variable holds
            self.written(ref, value)
        return ref

    def chain(self, node: Node, operation: Callable[[Node, Ref, Ref], Ref]) -> Ref:
        """`a + b + c`, in a loop: a long chain leans left, and would run out of stack."""
        links = [node]
        while (first := links[-1].children[0]).type == node.type:
            links.append(first)
        value = self.visit(first)
        for link in reversed(links):
            value = operation(link, value, self.field(link, "right"))
        return value

    def take_expected(self) -> Ref:
        expected, self.expected = self.expected, UNKNOWN
        return expected

    def callback_parameter(self, expected: Ref, position: int) -> Ref:
        return expected and self.emit(ParameterOf(expected, position))

    def call(self, callee: Ref, arguments: Node | None) -> Ref:
        call = Call(callee, [])
        ref = self.emit(call)
        for argument in parts(arguments):
            node_type = argument.type
            if node_type == self.KEYWORD_ARGUMENT:
                name, *_, value = argument.children
                call.keywords = call.keywords or {}
                call.keywords[self.text(name)] = self.visit(value)
                continue
            if node_type in self.CALLBACKS:
                self.expected = self.emit(Expected(ref, len(call.arguments)))
            elif node_type in self.SPREADS:
                call.counted = False
            call.arguments.append(self.rules[argument.kind_id](self, argument))
        return ref

    def function(self, node: Node, result_field: str = "return_type") -> Ref:
        """Lower a function, a lambda or a function type."""
        expected = self.take_expected()
        outer = self.locals, self.returned, self.declared_result, self.in_function
        self.locals, self.returned, self.in_function = self.locals.copy(), [], True
        function = Function([], lines=(node.start_point[0] + 1, node.end_point[0] + 1))
        self.parameters(node, function, expected)
        self.declared_result = declared = self.typed(node, result_field)
        self.function_body(node)
        given = self.either(self.returned) if declared else self.inferred_result(node)
        function.returns = self.holding(declared, given)
        self.locals, self.returned, self.declared_result, self.in_function = outer
        return self.emit(function)

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        """Declare a function's parameters, and add their types to `function`."""
        raise NotImplementedError

    def add_parameter(
        self, function: Function, name: str, declared: Ref, default: Ref = UNKNOWN
    ) -> Ref:
        """Returns what the parameter holds."""
        value = declared or self.emit(Parameter(self.scope, len(function.parameters), default))
        function.parameters.append(value)
        function.names.append(name)
        return value

    def decorate_parameter(self, function: Function, decorators: list[Node]) -> None:
        """Give decorators to the parameter that was added last."""
        if refs := list(filter(None, map(self.last, decorators))):
            function.decorators = (function.decorators or {}) | {len(function.parameters) - 1: refs}

    def function_body(self, node: Node) -> None:
        self.returned.append(self.visit_as(node.child_by_field_name("body"), self.declared_result))

    def inferred_result(self, node: Node) -> Ref:
        return self.either(self.returned)
