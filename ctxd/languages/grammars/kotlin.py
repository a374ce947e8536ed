import tree_sitter_kotlin
from tree_sitter import Node

from ctxd.languages.facts import Ref
from ctxd.languages.lowering import on
from ctxd.languages.queries import QueryLowering


class Kotlin(QueryLowering):
    GRAMMAR = tree_sitter_kotlin.language
    QUERIES = ("kotlin.scm",)
    IMPLICIT_PARAMETER = "it"
    TEXT = {
        "string_literal": "string",
        "multiline_string_literal": "string",
        "line_comment": "comment",
        "block_comment": "comment",
    }
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {
        "variable": "identifier",
        "comment": "line_comment block_comment",
        "scoped_statements": "block",
        "returning": "return_expression",
        "this": "this_expression",
        "base": "super_expression",
        "dotted_type": "user_type",
        "last": "parenthesized_expression nullable_type function_body type_projection "
        "unary_expression callable_reference",
        "first": "constructor_invocation explicit_delegation",
    }
    LANDMARKS = {
        "raises": "throw_expression",
        "catches": "catch_block",
        "branches": "if_expression when_entry",
        "loops": "for_statement while_statement do_while_statement",
        "returns": "return_expression",
        "cleanups": "finally_block",
    }

    @on("value_argument")
    def argument(self, node: Node) -> Ref:
        return self.visit(node.children[-1])
