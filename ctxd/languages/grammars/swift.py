import tree_sitter_swift
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Ref
from ctxd.languages.lowering import on, parts
from ctxd.languages.queries import QueryLowering


class Swift(QueryLowering):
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
        "dotted_type": "user_type",
        "sequence_type": "array_type",
        "last": "optional_type try_expression await_expression function_body value_argument "
        "existential_type opaque_type directly_assignable_expression",
        "first": "postfix_expression tuple_expression",
        "string": "line_string_literal multi_line_string_literal",
        "truth": "boolean_literal",
        "collection": "array_literal",
        "assigning": "assignment",
        "skip": "import_declaration value_argument_label",
    }
    LANDMARKS = {
        "raises": "throw_keyword",
        "catches": "catch_block",
        "branches": "if_statement guard_statement switch_entry ternary_expression",
        "loops": "for_statement while_statement",
        "returns": "control_transfer_statement",
    }

    def is_constructor(self, name: str, owner: str) -> bool:
        return False

    @on("dictionary_type")
    def dictionary_type(self, node: Node) -> Ref:
        return self.builtin("dict", *map(self.instance, self.each(node)))

    @on("dictionary_literal")
    def dictionary(self, node: Node) -> Ref:
        values = self.each(node)
        return self.mapping(list(zip(values[::2], values[1::2], strict=False)))

    @on("attribute")
    def annotation(self, node: Node) -> Ref:
        name, *arguments = parts(node) or [node.children[0]]
        value = self.visit(name)
        return self.call_with(value, arguments) if arguments else value

    @on("prefix_expression")
    def prefixed(self, node: Node) -> Ref:
        is_member_of_expected_type = node.children[0].type == "."
        return UNKNOWN if is_member_of_expected_type else self.last(node)

    @on("if_statement guard_statement while_statement")
    def conditional(self, node: Node) -> Ref:
        """Binds each `let name = value`. As a query, this takes over a second to compile."""
        children = node.children
        for position, child in enumerate(children):
            if node.field_name_for_child(position) != "bound_identifier":
                self.visit(child)
            elif [c.type for c in children[position + 1 : position + 2]] == ["="]:
                self.definition(
                    "variable",
                    child,
                    {"name": [child], "value": children[position + 2 : position + 3]},
                )
        return UNKNOWN
