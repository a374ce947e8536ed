import re
from collections.abc import Iterator

import tree_sitter_kotlin
from tree_sitter import Node

from ctxd.languages.facts import Ref
from ctxd.languages.lowering import on, parts
from ctxd.languages.queries import QueryLowering

_VARIABLE = re.compile(r"[^\W\d]\w*")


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
        "comment": "line_comment block_comment",
        "scoped_statements": "block",
        "returning": "return_expression",
        "this": "this_expression",
        "base": "super_expression",
        "dotted_type": "user_type",
        "last": "parenthesized_expression nullable_type function_body type_projection "
        "callable_reference",
        "string": "string_literal multiline_string_literal",
        "collection": "collection_literal",
        "assigning": "assignment",
        "stepping": "unary_expression",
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

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        return self.truth(node) if self.text(node) in ("true", "false") else self.variable(node)

    @on("annotation")
    def annotation(self, node: Node) -> Ref:
        *_, last = parts(node) or [node]
        if last.type != "constructor_invocation":
            return self.last(node)
        return self.call_with(self.visit(last.children[0]), parts(last.children[-1]))

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        """The grammar reads `$name` as two pieces of text."""
        held = ""
        for piece in super().string_pieces(node):
            if held and isinstance(piece, str) and (name := _VARIABLE.match(piece)):
                local = self.locals.get(name[0])
                yield local.value if local else self.name(name[0], node)
                piece = piece[name.end() :]
            else:
                yield held
            held = "$" if piece == "$" else ""
            yield "" if held else piece
        yield held
