"""Go's packages, functions and types."""

import re

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    Function,
    Ref,
)
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

# The package in "gopkg.in/yaml.v3", "example.com/chi/v5" or "example.com/go-redis".
_PACKAGE_NAME = re.compile(r"(?:.*?/)??(?:go-)?(\w+)[^/]*(?:/v\d+)?")
_CONSTRAINT = re.compile(rb"^//go:build (.*)", re.MULTILINE)
_DEFAULT_TAGS = re.compile(r"go1\.\d+|gc|cgo|unix|linux|amd64")
_TYPE_KINDS: dict[str, Kind] = {"struct_type": "class", "interface_type": "interface"}


class GoDefinitions(Lowering):
    @on("package_clause")
    def package(self, node: Node) -> Ref:
        self.file.package = self.text(node.children[-1])
        if constraint := _CONSTRAINT.search(self.source, 0, node.start_byte):
            self.file.is_dormant = not _holds_by_default(constraint[1].decode())
        return UNKNOWN

    @on("import_spec")
    def import_spec(self, node: Node) -> Ref:
        path = self.text(node.children[-1])[1:-1]
        written, implied = node.child_by_field_name("name"), _PACKAGE_NAME.fullmatch(path)
        name = self.text(written) if written else implied[1] if implied else path
        if name == ".":
            self.file.wildcards.append(self.imported(path))
        else:
            self.file.aliases[name] = self.imported(path)
        return UNKNOWN

    # Functions

    @on("function_declaration method_declaration method_elem")
    def function_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.walk(node)
        receiver = next(iter(parts(node.child_by_field_name("receiver"))), None)
        written = receiver and receiver.child_by_field_name("type")
        owner, _, generics = (
            self.text(written).strip("*() ").partition("[") if written else ("",) * 3
        )
        kind: Kind = "function" if node.type == "function_declaration" else "method"
        with self.define(kind, name, node, body, owner), self.own_locals():
            for generic in re.findall(r"\w+", generics):
                self.type_parameter(generic, [])
            if receiver:
                self.detail.receiver = self._declare_typed(receiver)[0]
            self.field(node, "type_parameters")
            self.detail.value = self.signature(node)
        return UNKNOWN

    @on("func_literal function_type")
    def signature(self, node: Node) -> Ref:
        return self.function(node, "result")

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        for parameter in parts(node.child_by_field_name("parameters")):
            function.variadic = parameter.type == "variadic_parameter_declaration"
            names = [self.text(name) for name in parameter.children_by_field_name("name")]
            for name, value in zip(names or [""], self._declare_typed(parameter), strict=True):
                self.add_parameter(function, "*" * function.variadic + name, value)

    @on("parameter_list")
    def results(self, node: Node) -> Ref:
        values = [value for result in parts(node) for value in self._declare_typed(result)]
        return values[0] if len(values) == 1 else self.builtin("tuple", *values)

    def _declare_typed(self, node: Node) -> list[Ref]:
        value, names = self.typed(node), node.children_by_field_name("name")
        if node.type == "variadic_parameter_declaration":
            value = self.builtin("list", value)
        # In `a, b T`, each is an expression of its own, as callers give them different values.
        values = [value, *(self.emit(self.table[value]) for _ in names[1:])]
        for name, own in zip(names, values, strict=False):
            self.declare(self.text(name), own, typed=True)
        return values

    # Types

    @on("type_spec type_alias")
    def type_definition(self, node: Node) -> Ref:
        name, written = node.named_children[0], node.child_by_field_name("type")
        kind = _TYPE_KINDS.get(written.type if written else "", "type")
        with self.define(kind, name, node):
            self.field(node, "type_parameters")
            if node.type == "type_alias":
                self.detail.value = self.visit(written)
            elif written and kind != "type":
                self.detail.bases = self._members(written)
            else:
                self.detail.bases = [self.visit(written)]
        return UNKNOWN

    def _members(self, node: Node) -> list[Ref]:
        """Define fields and methods, and return the embedded types."""
        embedded = []
        for member in (node.children[-1] if node.type == "struct_type" else node).named_children:
            if member.type != "field_declaration":
                embedded.append(self.visit(member))
            elif names := member.children_by_field_name("name"):
                for name in names:
                    with self.define("field", name, member):
                        self.detail.value = self.typed(member)
            elif written := member.child_by_field_name("type"):
                embedded.append(self.visit(written))
                self.set_field(self.text(written).rpartition(".")[2], self.instance(embedded[-1]))
        return [base for base in embedded if base]

    @on("struct_type")
    def anonymous_struct(self, node: Node) -> Ref:
        fields: dict[str, Ref] = {}
        for member in parts(node.children[-1]):
            value = self.typed(member)
            fields |= {self.text(name): value for name in member.children_by_field_name("name")}
        return self.record(fields)

    @on("interface_type")
    def anonymous_interface(self, node: Node) -> Ref:
        for member in parts(node):
            self.signature(member) if member.type == "method_elem" else self.visit(member)
        return UNKNOWN

    @on("type_parameter_declaration")
    def declare_type_parameters(self, node: Node) -> Ref:
        bound = self.typed(node)
        for name in node.children_by_field_name("name"):
            self.type_parameter(self.text(name), [bound])
        return UNKNOWN

    @on("slice_type array_type implicit_length_array_type channel_type")
    def collection_type(self, node: Node) -> Ref:
        return self.builtin("list", self.instance(self.last(node)))

    @on("map_type")
    def map_type(self, node: Node) -> Ref:
        return self.builtin("dict", self.typed(node, "key"), self.typed(node, "value"))


def _holds_by_default(constraint: str) -> bool:
    """Judges a build constraint for a current Go on Linux, without regard to its brackets."""

    def holds(term: str) -> bool:
        return bool(_DEFAULT_TAGS.fullmatch(term.strip(" ()!"))) != ("!" in term)

    return any(all(map(holds, option.split("&&"))) for option in constraint.split("||"))
