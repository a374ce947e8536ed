import re

import tree_sitter_swift
from tree_sitter import Node

from ctxd.languages.blanking import without
from ctxd.languages.facts import UNKNOWN, Index, Ref
from ctxd.languages.grammars.swift_definitions import SwiftDefinitions
from ctxd.languages.query_walk import Parts
from ctxd.languages.walk import on, parts

# Newer syntax on which no name depends. Of each match, the last group is hidden.
_NEWER = re.compile(
    rb"""(?mx)
      (?:[(=,:]|->|\b(?:switch|return|in|try|await))[ ]*+
        ((?:consume|copy|unsafe|sending|borrowing|consuming|isolated|(?:repeat[ ])?each)
        [ ](?=[\w(\[]))
    | \b(?:throws|nonisolated)(\([\w. ]++\))
    | (~)(?=Copyable|Escapable)
    | \b((?:package|borrowing|consuming|isolated)[ ])(?=func|var|let|init|deinit|static|final)
    | ^[ \t]*+(\#(?:if|else|endif|warning|error).*+)
    """
)


class Swift(SwiftDefinitions):
    GRAMMAR = tree_sitter_swift.language
    QUERIES = ("swift.scm",)
    IMPLICIT_PARAMETER = "$0"
    TEXT = {
        "line_string_literal": "string",
        "multi_line_string_literal": "string",
        "raw_string_literal": "string",
        "comment": "comment",
        "multiline_comment": "comment",
    }
    INTERPOLATIONS = frozenset({"interpolated_expression"})
    RULES = {
        "variable": "simple_identifier",
        "comment": "comment multiline_comment",
        "scoped_statements": "statements",
        "this": "self_expression",
        "base": "super_expression",
        "sequence_type": "array_type",
        "last": "optional_type try_expression await_expression value_argument "
        "existential_type opaque_type directly_assignable_expression type_annotation "
        "tuple_type_item metatype",
        "any_part": "protocol_composition_type nil_coalescing_expression",
        "first": "postfix_expression tuple_expression",
        "string": "line_string_literal multi_line_string_literal",
        "truth": "boolean_literal",
        "collection": "array_literal",
        "skip": "import_declaration value_argument_label",
    }
    LANDMARKS = {
        "raises": "throw_keyword",
        "catches": "catch_block",
        "branches": "if_statement guard_statement switch_entry ternary_expression",
        "loops": "for_statement while_statement",
        "returns": "control_transfer_statement",
    }

    LITERALS = {"Int": "integer_literal", "Double": "real_literal"}
    CALLBACKS = frozenset({"prefix_expression", "call_expression", "lambda_literal"})

    _subject = UNKNOWN  # of the `switch` whose patterns are being read

    @staticmethod
    def repaired(source: bytes) -> bytes:
        return without(source, (m.span(m.lastindex or 0) for m in _NEWER.finditer(source)))

    @on("dictionary_literal")
    def dictionary(self, node: Node) -> Ref:
        values = self.each(node)
        return self.mapping(list(zip(values[::2], values[1::2], strict=False)))

    @on("attribute")
    def annotation(self, node: Node) -> Ref:
        name, *arguments = parts(node) or [node.children[0]]
        value = self.visit(name)
        return self.call_with(value, arguments) if arguments else value

    def variable(self, node: Node) -> Ref:
        return self.own_type(node) if self.text(node) == "Self" else super().variable(node)

    @on("prefix_expression")
    def prefixed(self, node: Node) -> Ref:
        """`.name` is a member of whatever type is expected there."""
        expected, name = self.take_expected(), node.children[-1]
        if node.children[0].type == "." and name.type == "simple_identifier":
            return self.member(expected, name)
        return self.last(node)

    @on("call_expression constructor_expression")
    def calling(self, node: Node) -> Ref:
        head, *suffixes = parts(node) or [node.children[0]]
        if head.type != "prefix_expression":
            self.expected = UNKNOWN
        callee, arguments = self.visit(head), []
        for part in (part for suffix in suffixes for part in parts(suffix)):
            if part.type == "value_arguments" and part.children[0].type == "[":
                self.walk(part)
                return callee and self.emit(Index(callee, []))
            if part.type != "simple_identifier":  # the label of a further closure
                arguments += parts(part) if part.type == "value_arguments" else [part]
        return self.call_with(callee, arguments)

    @on("assignment")
    def assignment(self, node: Node) -> Ref:
        self.visit_as(node.children[-1], self.write(node.children[0]))
        return UNKNOWN

    @on("function_body computed_property")
    def body(self, node: Node) -> Ref:
        """A lone expression is the result."""
        lone = [statement for part in parts(node) for statement in parts(part)]
        if len(lone) == 1 and lone[0].type in self.CALLBACKS:
            self.expected = self.declared_result
        return self.last(node)

    @on("control_transfer_statement")
    def transfer(self, node: Node) -> Ref:
        return self.returning(node) if node.children[0].type == "return" else self.walk(node)

    @on("switch_statement")
    def switch(self, node: Node) -> Ref:
        subject = self.field(node, "expr")
        for entry in parts(node)[1:]:
            with self.own_locals():
                self._subject = subject
                self.visit(entry)
        return UNKNOWN

    @on("pattern")
    def pattern(self, node: Node, binds: bool = False) -> Ref:
        """`let x`, `.case(let x)` or `let x as T`."""
        children = node.children
        binds |= children[0].type == "value_binding_pattern"
        declared = self.instance(self._last_after("as", children))
        for child in parts(node):
            before = child.prev_sibling
            if child.type == "pattern":
                self.pattern(child, binds)
                if declared:
                    self.declare(self.text(child.children[-1]), declared)
            elif child.type != "simple_identifier":
                self.visit(child)
            elif before and before.type == ".":
                self.member(self._subject if before == children[0] else UNKNOWN, child)
            elif binds:
                self.declare(self.text(child), UNKNOWN)
            else:
                self.visit(child)
        return UNKNOWN

    def _last_after(self, keyword: str, children: list[Node]) -> Ref:
        follows = len(children) > 1 and children[-2].type == keyword
        return self._take(children[-1]) if follows else UNKNOWN

    @on("if_statement guard_statement while_statement")
    def conditional(self, node: Node) -> Ref:
        """Binds each `let name = value`. As a query, this takes over a second to compile."""
        children = node.children
        for position, child in enumerate(children):
            if node.field_name_for_child(position) == "bound_identifier":
                self._bind(child, children[position + 1 : position + 4])
            elif position and children[position - 1].type == ".":  # in `case .name`
                self.member(UNKNOWN, child)
            else:
                self.visit(child)
        return UNKNOWN

    def _bind(self, name: Node, following: list[Node]) -> None:
        found: Parts = {"name": [name]}
        if following and following[0].type == "type_annotation":
            found["typed"] = [following.pop(0)]
        if following and following[0].type == "=":
            found["value"] = following[1:2]
        value = self._declared(found)[0] if len(found) > 1 else self.variable(name)
        self.declare(self.text(name), value)
