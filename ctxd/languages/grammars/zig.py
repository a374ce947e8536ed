"""Zig, in which types and imports are the values of constants, and a file is a struct."""

import tree_sitter_zig
from tree_sitter import Node

from ctxd.languages.facts import FILE, UNKNOWN, Defined, Element, Ref
from ctxd.languages.queries import QueryLowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

THIS_FILE = "."

_CONTAINERS: dict[str, Kind] = {
    "struct_declaration": "class",
    "union_declaration": "class",
    "opaque_declaration": "class",
    "enum_declaration": "enum",
}


class Zig(QueryLowering):
    GRAMMAR = tree_sitter_zig.language
    QUERIES = ("zig.scm",)
    TEXT = {"string": "string", "multiline_string": "string", "comment": "comment"}
    RULES = {
        "variable": "identifier",
        "comment": "comment",
        "scoped_statements": "block",
        "string": "string",
        "last": "pointer_type nullable_type error_union_type try_expression unary_expression "
        "parenthesized_expression comptime_expression expression_statement",
        "first": "null_coercion_expression dereference_expression catch_expression",
        "any_part": "binary_expression",
        "skip": "block_label break_label error_set_declaration",
    }
    LANDMARKS = {
        "catches": "catch_expression",
        "branches": "if_statement else_clause if_expression switch_case",
        "loops": "for_statement while_statement",
        "returns": "return_expression",
        "cleanups": "defer_statement errdefer_statement",
    }

    def is_constructor(self, name: str, owner: str) -> bool:
        return False

    @on("variable_declaration")
    def declaration(self, node: Node) -> Ref:
        name, *rest = parts(node)
        keywords = {part.type for part in node.children}
        if not rest or keywords.isdisjoint(("const", "var")):  # an assignment
            self.write(name)
            return self.either([self.visit(part) for part in rest])
        value, written = rest[-1], node.children_by_field_name("type")
        if value.type in _CONTAINERS:
            self._container(value, name, node)
        elif self.scope == FILE and "const" in keywords and self._is_another_name(value):
            self.file.aliases[self.text(name)] = self.visit(value)
        else:
            found = {"name": [name], "typed": written, "value": [value]}
            self.definition("constant" if "const" in keywords else "variable", node, found)
        return UNKNOWN

    def _is_another_name(self, value: Node) -> bool:
        """Whether it is an import, or only a path into one."""
        while value.type == "field_expression":
            value = value.children[0]
        text = self.text(value)
        return text in self.file.aliases or text.startswith(("@import(", "@This("))

    def _container(self, node: Node, name: Node, whole: Node) -> Ref:
        with self.define(_CONTAINERS[node.type], name, whole):
            index = self.scope
            self.walk(node)
        return self.emit(Defined(index))

    @on(*_CONTAINERS)
    def unnamed_container(self, node: Node) -> Ref:
        """It goes by the name of the function that returns it, or of what holds it."""
        around = node.parent
        while around and not around.child_by_field_name("name"):
            around = around.parent
        name = around.child_by_field_name("name") if around else None
        return self._container(node, name, node) if name else self.walk(node)

    @on("return_expression")
    def giving(self, node: Node) -> Ref:
        return self.returning(node)

    @on("builtin_type")
    def builtin_type(self, node: Node) -> Ref:
        """A function that returns a `type` is followed into its body."""
        return UNKNOWN if self.text(node) in ("type", "anytype") else self.builtin(self.text(node))

    @on("slice_type array_type")
    def slice_type(self, node: Node) -> Ref:
        return self.builtin("list", self.instance(self.last(node)))

    @on("field_expression")
    def field_access(self, node: Node) -> Ref:
        if node.child_by_field_name("object"):
            return self.member(self.field(node, "object"), node.children[-1])
        declaration = node.parent.parent if node.parent else None
        is_made = declaration and declaration.type == "variable_declaration"
        if declaration and is_made and node.next_sibling and node.next_sibling.type == "(":
            self._done.pop((declaration.child_by_field_name("type") or node).id, None)
            return self.member(self.field(declaration, "type"), node.children[-1])  # `.init(...)`
        return UNKNOWN

    @on("call_expression")
    def calling(self, node: Node) -> Ref:
        return self.call_with(self.field(node, "function"), parts(node)[1:])

    @on("builtin_function")
    def builtin_call(self, node: Node) -> Ref:
        name, given = self.text(node.children[0]), parts(node.children[-1])
        if name == "@import" and given:
            return self.imported(self.text(given[0]).strip('"'))
        if name == "@This":
            return self.imported(THIS_FILE) if self.scope == FILE else self.own_type(node)
        values = [self.visit(argument) for argument in given]
        return self.instance(values[0]) if name == "@as" and values else UNKNOWN

    @on("if_statement if_expression while_statement while_expression for_statement for_expression")
    def capturing(self, node: Node) -> Ref:
        values: list[Ref] = []
        with self.own_locals():
            for part in parts(node):
                if part.type != "payload":
                    values.append(self.visit(part))
                    continue
                for name, value in zip(parts(part), values, strict=False):
                    is_loop = node.type.startswith("for")
                    self.declare(self.text(name), self.emit(Element(value)) if is_loop else value)
        return self.either(values[1:])

    @on("payload")
    def payload(self, node: Node) -> Ref:
        for name in parts(node):
            self.declare(self.text(name), UNKNOWN)
        return UNKNOWN
