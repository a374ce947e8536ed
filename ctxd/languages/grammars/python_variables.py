"""Python's variables, with the patterns that bind them and the annotations that type them."""

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    Builtin,
    Call,
    Element,
    Member,
    Part,
    Ref,
    This,
    TypeParameter,
)
from ctxd.languages.grammars.python_definitions import PythonDefinitions
from ctxd.languages.walk import on, parts
from ctxd.model import Kind, Symbol

_CONTAINERS = ("list", "dict")
_UNPACKING = {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"}


class PythonVariables(PythonDefinitions):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.in_annotation = False
        self._empty_fields: dict[tuple[int, str], Builtin] = {}
        self._globals: set[tuple[int, str]] = set()

    @on("assignment")
    def assignment(self, node: Node) -> Ref:
        target = node.named_children[0]
        declares = not self.in_function or self.in_type
        if declares and target.type == "identifier":
            with self.define(self._variable_kind(self.text(target)), target, node) as symbol:
                self.detail.value = self._declared_value(node, symbol)
            return UNKNOWN
        if declares and target.type in _UNPACKING:
            for position, name in enumerate(parts(target)):
                with self.define(self._variable_kind(self.text(name)), name, node):
                    self.detail.value = self.emit(Part(self.field(node, "right"), position))
            return UNKNOWN
        annotated, value = self._annotated(node), self.field(node, "right")
        self.holding(annotated, value)
        if annotated and target.type == "identifier":
            self.declare(self.text(target), annotated, typed=True)
        else:
            self._bind(target, annotated or value)
        return value

    def _variable_kind(self, name: str) -> Kind:
        if self.in_type:
            return "field"
        return "constant" if name.isupper() else "variable"

    def _declared_value(self, node: Node, symbol: Symbol) -> Ref:
        annotation, right = node.child_by_field_name("type"), node.child_by_field_name("right")
        if annotation and self.text(annotation).endswith("TypeAlias"):
            symbol.kind = "type"
            return self.annotation(right) if right else UNKNOWN
        annotated, value = self._annotated(node), self.visit(right)
        if right and right.type == "call" and self.text(right.children[0]).endswith("TypeVar"):
            symbol.kind = "type"
            bounds = [a for a in parts(right.children[1]) if self.text(a).startswith("bound")]
            bound = [self.instance(self.annotation(a.children[-1])) for a in bounds]
            return self.emit(TypeParameter(symbol.name, bound))
        return self.holding(annotated, value)

    def _annotated(self, node: Node) -> Ref:
        annotation = node.child_by_field_name("type")
        if annotation is None or self.text(annotation).endswith(("Final", "ClassVar")):
            return UNKNOWN
        return self.instance(self.visit(annotation))

    def _bind(self, target: Node, value: Ref) -> None:
        match target.type:
            case "identifier":
                name = self.text(target)
                if local := self.locals.get(name):
                    self.assign(local, value)
                elif (self.scope, name) in self._globals:
                    self.written(self.variable(target))
                else:
                    self.declare(name, value)
            case "attribute":
                of, attribute = self.field(target, "object"), target.children[-1]
                self.written(self.member(of, attribute), value)
                if type(self.table[of]) is This:
                    self.set_field(self.text(attribute), value)
                    given = self.table[value]
                    if (
                        type(given) is Builtin
                        and given.name in _CONTAINERS
                        and not any(given.arguments)
                    ):
                        self._empty_fields[id(self.holder), self.text(attribute)] = given
            case "subscript":
                self.fill(self.each(target)[0], value)
            case kind if kind in _UNPACKING:
                for position, part in enumerate(parts(target)):
                    self._bind(part, value and self.emit(Part(value, position)))
            case "list_splat_pattern" | "as_pattern_target" | "parenthesized_expression":
                for part in parts(target):
                    self._bind(part, value)
            case _:
                self.visit(target)

    @on("augmented_assignment")
    def update(self, node: Node) -> Ref:
        target = node.children[0]
        if target.type == "attribute":
            self.written(self.visit(target))
        elif self.text(target) not in self.locals:
            self.visit(target)
        self.field(node, "right")
        return UNKNOWN

    @on("global_statement")
    def global_names(self, node: Node) -> Ref:
        self._globals.update((self.scope, self.text(name)) for name in parts(node))
        return UNKNOWN

    @on("named_expression")
    def walrus(self, node: Node) -> Ref:
        value = self.field(node, "value")
        self._bind(node.named_children[0], value)
        return value

    @on("for_statement for_in_clause")
    def loop(self, node: Node) -> Ref:
        items = self.field(node, "right")
        if target := node.child_by_field_name("left"):
            if target.type == "identifier":
                self.locals.pop(self.text(target), None)
            self._bind(target, items and self.emit(Element(items)))
        self.field(node, "body")
        self.field(node, "alternative")
        return UNKNOWN

    @on("list_comprehension set_comprehension generator_expression dictionary_comprehension")
    def comprehension(self, node: Node) -> Ref:
        body, *clauses = parts(node)
        with self.own_locals():
            for clause in clauses:
                self.visit(clause)
            if body.type == "pair":
                return self.builtin("dict", *self.each(body))
            return self.builtin("list", self.visit(body))

    @on("as_pattern")
    def named_value(self, node: Node) -> Ref:
        subject, *_, target = parts(node)
        value = self.visit(subject)
        match node.parent.type if node.parent else "":
            case "except_clause":
                value = self.instance(
                    self.emit(Element(value)) if subject.type == "tuple" else value
                )
            case "case_pattern":
                pass
            case _:
                entered = self.implied_member(value, _entering_method(node))
                value = value and self.emit(Call(entered, []))
        self.locals.pop(self.text(target), None)
        self._bind(target, value)
        return UNKNOWN

    @on("case_pattern keyword_pattern splat_pattern")
    def pattern(self, node: Node) -> Ref:
        value = UNKNOWN
        for part in parts(node)[node.type == "keyword_pattern" :]:
            if part.type in ("dotted_name", "identifier") and part.named_child_count <= 1:
                self.declare(self.text(part), UNKNOWN)
            else:
                value = self.visit(part)
        return value

    @on("class_pattern")
    def class_pattern(self, node: Node) -> Ref:
        return self.instance(self.first(node))

    @on("dotted_name")
    def dotted_name(self, node: Node) -> Ref:
        return self.dotted(self.text(node), node)

    def fill(self, container: Ref, item: Ref) -> None:
        """A container that a variable or a field starts empty takes the types of its items."""
        held = self.table[container]
        if type(held) is Builtin and held.name in _CONTAINERS and held.arguments:
            held.arguments[-1] = self.either([held.arguments[-1], item])
        elif type(held) is Member and type(self.table[held.of]) is This:
            empty = self._empty_fields.get((id(self.holder), held.name))
            if empty is not None:
                self.set_field(held.name, self.builtin(empty.name, *empty.arguments[:-1], item))

    @on("type")
    def annotation(self, node: Node) -> Ref:
        if self.source.startswith(b"Literal[", node.start_byte):
            return UNKNOWN  # its strings are values, not forward references
        if self.source.endswith((b" Self", b".Self", b'"Self"'), 0, node.end_byte) and self.holder:
            return self.own_type(node)
        outer, self.in_annotation = self.in_annotation, True
        value = self.last(node) if node.type == "type" else self.visit(node)
        self.in_annotation = outer
        return value

    def dotted(self, text: str, node: Node) -> Ref:
        first, *rest = text.split(".")
        local = self.locals.get(first)
        value = local.value if local else self.name(first, node)
        for name in rest:
            value = self.named_member(value, name, node)
        return value


def _entering_method(item: Node) -> str:
    statement: Node | None = item
    while statement and statement.type != "with_statement":
        statement = statement.parent
    return "__aenter__" if statement and statement.children[0].type == "async" else "__enter__"
