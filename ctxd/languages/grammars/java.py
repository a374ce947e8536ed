"""Java's variables, patterns and expressions."""

import re

import tree_sitter_java
from tree_sitter import Node

from ctxd.languages.blanking import blanked
from ctxd.languages.facts import (
    UNKNOWN,
    Call,
    Defined,
    Element,
    Index,
    Part,
    Ref,
)
from ctxd.languages.grammars.java_definitions import JavaDefinitions
from ctxd.languages.walk import on, parts

# In a record pattern, the grammar knows neither a qualified name nor `final`.
_QUALIFIED_RECORD = re.compile(rb"(?:\b(?:case|instanceof) |[(,])\s*+[\w.]+\.[A-Z]\w*+(?=[<(])")
_FINAL = re.compile(rb"(\bcase|[(,]\s*+) ?final\b")
_COMPARISONS = {"==", "!=", "<", ">", "<=", ">=", "&&", "||"}


class Java(JavaDefinitions):
    GRAMMAR = tree_sitter_java.language
    TEXT = {"string_literal": "string", "line_comment": "comment", "block_comment": "comment"}
    CALLBACKS = frozenset({"lambda_expression"})
    KEYWORD_ARGUMENT = "element_value_pair"
    LITERALS = {
        "int": "decimal_integer_literal hex_integer_literal",
        "double": "decimal_floating_point_literal floating_point_type",
        "char": "character_literal",
        "boolean": "boolean_type",
    }
    RULES = {
        "variable": "identifier",
        "type_name": "type_identifier",
        "comment": "line_comment block_comment",
        "scoped_statements": "block constructor_body",
        "statements": "switch_block_statement_group",
        "scoped": "for_statement try_with_resources_statement catch_clause switch_block",
        "returning": "return_statement",
        "function": "lambda_expression",
        "this": "this",
        "base": "super",
        "path": "scoped_type_identifier scoped_identifier",
        "generic_type": "generic_type",
        "sequence_type": "array_type array_creation_expression",
        "sequence": "array_initializer element_value_array_initializer",
        "any_part": "catch_type",
        "last": "parenthesized_expression wildcard annotated_type unary_expression",
        "first": "marker_annotation",
        "assigning": "assignment_expression",
        "stepping": "update_expression",
        "skip": "break_statement continue_statement module_declaration",
    }
    LANDMARKS = {
        "raises": "throw_statement",
        "catches": "catch_clause",
        "branches": "if_statement switch_block_statement_group switch_rule ternary_expression",
        "loops": "for_statement enhanced_for_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    @staticmethod
    def repaired(source: bytes) -> bytes:
        source = _QUALIFIED_RECORD.sub(lambda found: found[0].replace(b".", b"$"), source)
        return blanked(_FINAL, source)

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._switched = UNKNOWN

    # Variables

    @on("local_variable_declaration")
    def local_declaration(self, node: Node) -> Ref:
        declared = self._written_type(node)
        for declarator in node.children_by_field_name("declarator"):
            value = self._initialised(declared, declarator)
            self.declare(self.text(declarator.children[0]), value, typed=True)
        return UNKNOWN

    @on("catch_formal_parameter type_pattern")
    def pattern_variable(self, node: Node, inferred: Ref = UNKNOWN) -> Ref:
        *written, name = parts(node) or [node]
        if written:
            is_inferred = self.text(written[-1]) == "var"
            value = inferred if is_inferred else self.instance(self.visit(written[-1]))
            self.declare(self.text(name), value, typed=True)
        return UNKNOWN

    @on("record_pattern")
    def record_pattern(self, node: Node) -> Ref:
        written, *_, body = parts(node)
        if written.type == "identifier":
            first, *rest = self.text(written).split(".")
            record = self.name(first, written)
            for name in rest:
                record = self.named_member(record, name, written)
        else:
            record = self.visit(written)
        for position, component in enumerate(parts(body)):
            if component.type == "record_pattern":
                self.visit(component)
            else:
                self.pattern_variable(component, self.emit(Part(self.instance(record), position)))
        return UNKNOWN

    @on("instanceof_expression")
    def instance_test(self, node: Node) -> Ref:
        self.field(node, "left")
        self.field(node, "pattern")
        value = self.typed(node, "right")
        if name := node.child_by_field_name("name"):
            self.declare(self.text(name), value, typed=True)
        return self.builtin("boolean")

    @on("enhanced_for_statement")
    def loop(self, node: Node) -> Ref:
        items = self.field(node, "value")
        with self.own_locals():
            if name := node.child_by_field_name("name"):
                value = self._written_type(node) or self.emit(Element(items))
                self.declare(self.text(name), value, typed=True)
            return self.field(node, "body")

    # Values

    @on("string_literal")
    def string(self, node: Node) -> Ref:
        text = self.text(node)
        return self.literal("String", text[3:-3] if text.startswith('"""') else text[1:-1], node)

    @on("true false")
    def truth(self, node: Node) -> Ref:
        return self.literal("boolean", node.type, node)

    @on("method_invocation")
    def invocation(self, node: Node) -> Ref:
        receiver, name = (
            node.child_by_field_name("object"),
            node.child_by_field_name("name") or node,
        )
        self.field(node, "type_arguments")
        callee = self.member(self.visit(receiver), name) if receiver else self.type_name(name)
        return self.call(callee, node.children[-1])

    @on("explicit_constructor_invocation")
    def constructor_invocation(self, node: Node) -> Ref:
        callee = self.constructor(self.field(node, "constructor"), node)
        return self.call(callee, node.child_by_field_name("arguments"))

    @on("object_creation_expression")
    def new(self, node: Node) -> Ref:
        if node.children[0].type != "new":
            self.visit(node.children[0])
        made = self.field(node, "type")
        value = self.call(made, node.child_by_field_name("arguments"))
        body = node.children[-1]
        if body.type != "class_body":
            return value
        index, written = len(self.symbols), node.child_by_field_name("type") or node
        with self.sharing_table(), self.define("class", written, node, body) as symbol:
            symbol.name = f"<{symbol.name.partition('<')[0]}>"
            self.detail.bases = [made]
            self.walk(body)
        return self.instance(self.emit(Defined(index)))

    @on("method_reference")
    def method_reference(self, node: Node) -> Ref:
        of, name = self.visit(node.children[0]), node.children[-1]
        callee = of if name.type == "new" else self.member(of, name)
        self.emit(Call(callee, [], counted=False))
        return callee

    @on("field_access")
    def field_access(self, node: Node) -> Ref:
        of, name = self.visit(node.children[0]), node.children[-1]
        return self.instance(of) if name.type == "this" else self.member(of, name)

    @on("array_access")
    def array_access(self, node: Node) -> Ref:
        return self.emit(Index(self.first(node), []))

    @on("cast_expression")
    def cast(self, node: Node) -> Ref:
        value = self.typed(node)
        self.visit_as(node.child_by_field_name("value"), value)
        return value

    @on("class_literal")
    def class_literal(self, node: Node) -> Ref:
        return self.builtin("Class", self.instance(self.first(node)))

    @on("ternary_expression")
    def ternary(self, node: Node) -> Ref:
        return self.either(self.each(node)[1:])

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        left, right = self.field(node, "left"), self.field(node, "right")
        if node.children[1].type in _COMPARISONS:
            return self.builtin("boolean")
        is_sum = node.children[1].type == "+"
        return (is_sum and self.joined("String", left, right, node)) or left

    @on("switch_expression")
    def switch(self, node: Node) -> Ref:
        outer, self._switched = self._switched, self.field(node, "condition")
        self.field(node, "body")
        self._switched = outer
        return UNKNOWN

    @on("switch_label")
    def switch_label(self, node: Node) -> Ref:
        for label in parts(node):
            if label.type == "identifier":  # a constant in scope, or one of the enum switched on
                self.named_member(self._switched, self.text(label), label)
            self.visit(label)
        return UNKNOWN

    @on("labeled_statement")
    def after_label(self, node: Node) -> Ref:
        return self.visit(node.children[-1])
