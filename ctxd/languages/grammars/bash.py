from collections.abc import Iterator

import tree_sitter_bash
from tree_sitter import Node

from ctxd.languages.facts import Ref
from ctxd.languages.queries import QueryLowering
from ctxd.languages.walk import on


class Bash(QueryLowering):
    GRAMMAR = tree_sitter_bash.language
    QUERIES = ("bash.scm",)
    HAS_BRACES = False
    TEXT = {}  # any bare word is a string, so the whole file is checked as text
    RULES = {
        "string": "string",
        "variable": "variable_name",
        "comment": "comment",
        "statements": "compound_statement do_group",
    }
    LANDMARKS = {
        "branches": "if_statement elif_clause else_clause case_item",
        "loops": "for_statement while_statement",
    }

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        for piece in node.named_children:
            yield self.text(piece) if piece.type == "string_content" else self.visit(piece)

    @on("raw_string word")
    def plain_string(self, node: Node) -> Ref:
        return self.literal(self.STRING, self.text(node).strip("'"), node)
