from collections.abc import Iterator

import tree_sitter_scala
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Ref
from ctxd.languages.lowering import on, parts
from ctxd.languages.queries import QueryLowering


class Scala(QueryLowering):
    GRAMMAR = tree_sitter_scala.language
    QUERIES = ("scala.scm",)
    TEXT = {
        "string": "string",
        "interpolated_string": "string",
        "comment": "comment",
        "block_comment": "comment",
    }
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {
        "type_name": "type_identifier",
        "comment": "comment block_comment",
        "scoped_statements": "block indented_block",
        "scoped": "case_clause",
        "returning": "return_expression",
        "path": "stable_type_identifier stable_identifier",
        "generic_type": "generic_type",
        "last": "parenthesized_expression interpolated_string_expression",
        "string": "string interpolated_string",
        "truth": "boolean_literal",
        "assigning": "assignment_expression",
        "first": "generic_function annotation",
    }
    LANDMARKS = {
        "raises": "throw_expression",
        "catches": "catch_clause",
        "branches": "if_expression case_clause",
        "loops": "for_expression while_expression",
        "returns": "return_expression",
        "cleanups": "finally_clause",
    }

    def is_constructor(self, name: str, owner: str) -> bool:
        return name == "this"

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        """The grammar has no nodes for the text."""
        quotes = 3 if self.source.startswith(b'"""', node.start_byte) else 1
        start = node.start_byte + quotes
        for hole in node.named_children:
            if hole.type in self.INTERPOLATIONS:
                yield self.source[start : hole.start_byte].decode(errors="ignore")
                yield self.last(hole)
                start = hole.end_byte
        yield self.source[start : node.end_byte - quotes].decode(errors="ignore")

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        keyword = {"this": self.this, "super": self.base}.get(self.text(node))
        return keyword(node) if keyword else self.variable(node)

    @on("import_declaration")
    def import_declaration(self, node: Node) -> Ref:
        path = [self.text(part) for part in parts(node) if part.type == "identifier"]
        last = parts(node)[-1]
        if last.type == "identifier":
            self.detail.aliases[path[-1]] = self.import_path(path, last)
        for selector in parts(last) if last.type == "namespace_selectors" else [last]:
            if selector.type == "namespace_wildcard":
                self.detail.wildcards.append(self.import_path(path, node))
            elif last.type != "identifier":
                names = [self.text(name) for name in parts(selector) or [selector]]
                self.detail.aliases[names[-1]] = self.import_path([*path, names[0]], selector)
        return UNKNOWN
