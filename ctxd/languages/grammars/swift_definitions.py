"""Swift's definitions and types. A computed property is a method."""

from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Function, Ref
from ctxd.languages.queries import QueryLowering
from ctxd.languages.query_walk import Parts
from ctxd.languages.walk import on, parts
from ctxd.model import Kind


class SwiftDefinitions(QueryLowering):
    def definition(self, kind: Kind, node: Node, found: Parts) -> Ref:
        is_local = self.in_function and not self.in_type
        if kind == "variable" and "body" in found and not is_local:
            kind, found["computed"] = "function", [node]
        return super().definition(kind, node, found)

    def begin_definition(self, found: Parts) -> None:
        self.detail.is_property = "computed" in found

    def extended_type(self, name: str, found: Parts) -> Ref:
        return self.part(found, "extended")

    def _declared(self, found: Parts) -> tuple[Ref, bool]:
        declared = self.expected = self.instance(self.part(found, "typed"))
        given, self.expected = super()._declared(found | {"typed": []})[0], UNKNOWN
        return declared or given, bool(declared)

    @on("enum_entry")
    def cases(self, node: Node) -> Ref:
        for part in parts(node):
            if part.type == "simple_identifier":
                with self.define("field", part, node):
                    self.detail.value = self.this(node)
            elif part.type == "enum_type_parameters":
                for held in parts(part):
                    self.visit(None if held.type == "simple_identifier" else held)
        return UNKNOWN

    @on("parameter")
    def parameter(self, node: Node) -> Ref:
        """A function is given its arguments by their labels, which need not be their names."""
        names = [self.text(part) for part in parts(node) if part.type == "simple_identifier"]
        value = self.instance(self.visit(parts(node)[-1]))
        if (function := self._function) and names:
            following = node.next_sibling
            is_rest = node.children[-1].type == "..."
            function.parameters.append(value)
            function.names.append(names[0])
            function.variadic |= is_rest
            function.required += not is_rest and not (following and following.type == "=")
            self.declare(names[-1], self.builtin("list", value) if is_rest else value, typed=True)
        return UNKNOWN

    # Types

    @on("user_type")
    def user_type(self, node: Node) -> Ref:
        if self.text(node).partition(".")[2] == "Type":
            return self.type_name(node.children[0])
        return self.own_type(node) if self.text(node) == "Self" else self.dotted_type(node)

    @on("function_type")
    def function_type(self, node: Node) -> Ref:
        given = [self.instance(value) for value in self.each(node.child_by_field_name("params"))]
        return self.emit(Function(given, self.instance(self.visit(parts(node)[-1])), len(given)))

    def is_constructor(self, name: str, owner: str) -> bool:
        return False

    @on("dictionary_type")
    def dictionary_type(self, node: Node) -> Ref:
        return self.builtin("dict", *map(self.instance, self.each(node)))
