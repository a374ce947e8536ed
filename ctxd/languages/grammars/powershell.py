"""PowerShell. The names of commands and variables have no case."""

import re

import tree_sitter_powershell
from tree_sitter import Node

from ctxd.languages.blanking import without
from ctxd.languages.facts import UNKNOWN, Call, Function, Ref, caseless
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_PATH_AFTER_VARIABLE = re.compile(rb" \$[\w:]++([\\/][\w.\\/*-]++)")  # in a bare argument


class PowerShell(Lowering):
    GRAMMAR = tree_sitter_powershell.language
    TEXT = {
        "expandable_string_literal": "string",
        "expandable_here_string_literal": "string",
        "verbatim_string_characters": "string",
        "verbatim_here_string_characters": "string",
        "generic_token": "markup",  # an argument without quotes
        "comment": "comment",
    }
    INTERPOLATIONS = frozenset({"sub_expression"})
    RULES = {"comment": "comment", "statements": "statement_list", "type_name": "type_identifier"}
    LANDMARKS = {
        "catches": "catch_clause",
        "branches": "if_statement elseif_clause else_clause switch_clause",
        "loops": "for_statement foreach_statement while_statement do_statement",
        "cleanups": "finally_clause",
    }

    @staticmethod
    def repaired(source: bytes) -> bytes:
        return without(source, (found.span(1) for found in _PATH_AFTER_VARIABLE.finditer(source)))

    def walk(self, node: Node) -> Ref:
        """Each expression stands in a dozen wrappers, which have its value."""
        while (
            node.named_child_count == 1 and self.rules[node.children[0].kind_id] is PowerShell.walk
        ):
            node = node.children[0] if node.children[0].is_named else node.named_children[0]
        values = [self.visit(part) for part in node.named_children]
        return values[0] if len(values) == 1 else UNKNOWN

    @on("function_statement")
    def function_definition(self, node: Node) -> Ref:
        name, *rest = parts(node)
        body = next((part for part in node.children if part.type == "{"), None)
        with self.define("function", name, node, body) as symbol:
            symbol.name = symbol.name.rpartition(":")[2]  # past a scope, such as `script:`
            self.mentions.add(caseless(symbol.name))
            self._function(rest, UNKNOWN)
        return UNKNOWN

    def _function(self, inner: list[Node], result: Ref) -> None:
        with self.own_locals(), self.sharing_table():
            for part in inner:
                self.visit(part)
        self.detail.value = self.emit(Function([], result, variadic=True))

    @on("class_statement enum_statement")
    def type_definition(self, node: Node) -> Ref:
        name, *bases = [part for part in parts(node) if part.type == "simple_name"] or [node]
        with self.define("class" if node.type == "class_statement" else "enum", name, node):
            self.detail.bases = [self.type_name(base) for base in bases]
            self.walk(node)
        return UNKNOWN

    @on("class_method_definition")
    def method(self, node: Node) -> Ref:
        name = next((part for part in parts(node) if part.type == "simple_name"), node)
        is_maker = self.in_type and self.text(name) == self.symbols[self.scope].name
        kind: Kind = "constructor" if is_maker else "method"
        with self.define(kind, name, node, name):
            self._function(
                [p for p in parts(node) if p.type != "type_literal"], self._declared(node)
            )
        return UNKNOWN

    @on("class_property_definition")
    def field_definition(self, node: Node) -> Ref:
        name = next((part for part in parts(node) if part.type == "variable"), node)
        with self.define("field", name, node) as symbol:
            symbol.name, self.detail.value = symbol.name.lstrip("$"), self._declared(node)
        return UNKNOWN

    def _declared(self, node: Node) -> Ref:
        written = (part for part in parts(node) if part.type in ("type_literal", "attribute_list"))
        return self.instance(self.either(v for part in written for v in self.each(part)))

    @on("script_parameter class_method_parameter")
    def parameter(self, node: Node) -> Ref:
        declared = self._declared(node)
        for part in parts(node):
            if part.type == "variable":
                self.declare(self.text(part).lower(), declared, typed=bool(declared))
            elif part.type == "script_parameter_default":
                self.visit(part)
        return UNKNOWN

    @on("variable")
    def value(self, node: Node) -> Ref:
        name = self.text(node).lower()
        if name == "$this":
            return self.this(node)
        return self.locals[name].value if name in self.locals else UNKNOWN

    @on("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        target, value = self.text(node.children[0]).lower().strip(), self.field(node, "value")
        self.declare(
            target[target.find("$") :], self.visit(node.children[0]) if target[:1] == "[" else value
        )
        if "." in target:
            self.write(node.children[0], value)
        return value

    @on("cast_expression")
    def cast(self, node: Node) -> Ref:
        return self.instance(self.first(node))

    @on("member_access invokation_expression")
    def access(self, node: Node) -> Ref:
        of, name, *arguments = parts(node)
        value = self.visit(of)
        if of.type != "type_literal" or self.text(name).lower() != "new":
            value = self.member(value, name)
        if node.type == "invokation_expression":
            value = self.emit(Call(value, [], counted=False))
        for part in arguments:
            self.visit(part)
        return value

    @on("command")
    def command(self, node: Node) -> Ref:
        name = node.child_by_field_name("command_name") or node.children[0]
        text = self.text(name)
        if (
            node.children[0].type == "command_invokation_operator"
            or text.lower() == "import-module"
        ):
            script = self.text(node).replace("\\", "/").rpartition("/")[2].strip("\"') ")
            self.file.includes.append(script.rpartition(" ")[2].partition(".")[0])
        value = UNKNOWN
        if name.type == "command_name":
            self.mentions.add(caseless(text))
            value = self.emit(Call(self.type_name(name), [], counted=False))
        for part in parts(node):
            self.visit(part)
        return value
