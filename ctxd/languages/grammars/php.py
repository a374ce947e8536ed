from collections.abc import Iterator

import tree_sitter_php
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Ref
from ctxd.languages.lowering import on
from ctxd.languages.queries import QueryLowering


class Php(QueryLowering):
    GRAMMAR = tree_sitter_php.language_php
    QUERIES = ("php.scm",)
    SEPARATOR = "\\"
    STRING = "string"
    TEXT = {
        "string": "string",
        "encapsed_string": "string",
        "heredoc_body": "string",
        "nowdoc_body": "string",
        "comment": "comment",
        "text": "markup",
    }
    RULES = {
        "comment": "comment",
        "statements": "compound_statement",
        "returning": "return_statement",
        "last": "parenthesized_expression named_type optional_type clone_expression "
        "array_element_initializer attribute",
        "any_part": "union_type type_list",
        "string": "string encapsed_string",
        "truth": "boolean",
        "collection": "array_creation_expression",
        "assigning": "assignment_expression augmented_assignment_expression",
        "stepping": "update_expression",
        "skip": "primitive_type",
    }
    LANDMARKS = {
        "raises": "throw_expression",
        "catches": "catch_clause",
        "branches": "if_statement else_if_clause else_clause case_statement "
        "match_conditional_expression conditional_expression",
        "loops": "for_statement foreach_statement while_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    def is_constructor(self, name: str, owner: str) -> bool:
        return name == "__construct"

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        for piece in node.named_children:
            is_text = piece.type in ("string_content", "escape_sequence")
            yield self.text(piece) if is_text else self.visit(piece)

    @on("variable_name")
    def variable_name(self, node: Node) -> Ref:
        name = self.text(node)
        local = self.locals.get(name)
        return self.this(node) if name == "$this" else local.value if local else UNKNOWN

    @on("name relative_scope")
    def global_name(self, node: Node) -> Ref:
        match self.text(node):
            case "self" | "static":
                return self.own_type(node)
            case "parent":
                return self.base(node)
        return self.type_name(node)

    @on("qualified_name")
    def qualified_name(self, node: Node) -> Ref:
        path = self.segments(node)
        if self.text(node).startswith(self.SEPARATOR):
            return self.qualified(path, node)
        value = self.name(path[0], node)
        for name in path[1:]:
            value = self.named_member(value, name, node)
        return value

    @on("argument")
    def argument(self, node: Node) -> Ref:
        return self.visit(node.children[-1])
