"""C. Prototypes are not definitions: a call leads to the body, in whichever file that is."""

import re
from collections.abc import Callable
from typing import ClassVar

import tree_sitter_c
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Ref
from ctxd.languages.lowering import blanked, on, parts
from ctxd.languages.queries import Parts, QueryLowering
from ctxd.model import Kind

# Macros that stand where the grammar allows none. Each can cost the rest of a file.
_LOOP = re.compile(
    rb"(\n[ \t]++\w*?(?:each|EACH)\w*+ ?\((?:[^(){};]++|\([^(){};]*+\))*+\)\n?)[ \t](?=[\s\w{*])"
)
_LOOP_END = re.compile(rb"(\} while)_\w+(?=\([^)])")
_SPECIFIER = re.compile(
    rb"\b[A-Z](?<!#define .)(?<!#ifdef .)[A-Z0-9_]*_"
    rb"(?:(?:API|EXPORT|EXTERN|INLINE|CONSTEXPR|NODISCARD)(?= +[A-Za-z_~])|NOEXCEPT(?=[\s;]))"
)


class C(QueryLowering):
    GRAMMAR: ClassVar[Callable[[], object]] = tree_sitter_c.language
    QUERIES: ClassVar[tuple[str, ...]] = ("c.scm",)
    SEPARATOR = "::"
    STRING = "string"
    TEXT = {
        "string_literal": "string",
        "raw_string_literal": "string",
        "preproc_arg": "markup",
        "comment": "comment",
    }
    RULES = {
        "variable": "identifier",
        "type_name": "type_identifier",
        "comment": "comment",
        "scoped_statements": "compound_statement",
        "returning": "return_statement",
        "last": "parenthesized_expression pointer_expression struct_specifier union_specifier "
        "enum_specifier",
        "string": "string_literal",
        "truth": "true false",
        "collection": "initializer_list",
        "assigning": "assignment_expression",
        "stepping": "update_expression",
        "skip": "number_literal primitive_type preproc_params preproc_defined",
    }
    LANDMARKS = {
        "raises": "throw_statement",
        "catches": "catch_clause",
        "branches": "if_statement else_clause case_statement conditional_expression",
        "loops": "for_statement for_range_loop while_statement do_statement",
        "returns": "return_statement",
    }

    @staticmethod
    def prepared(source: bytes) -> bytes:
        source = _LOOP.sub(rb"\1;", source)  # a call and then a block
        source = blanked(_LOOP_END, source)
        return _SPECIFIER.sub(lambda found: b" " * len(found[0]), source)

    def name_in(self, node: Node) -> Node | None:
        return declarators(node)[-1]

    @on("type_descriptor")
    def type_descriptor(self, node: Node) -> Ref:
        return self.field(node, "type")

    @on("declaration field_declaration type_definition")
    def declaration(self, node: Node) -> Ref:
        """One statement can declare several names, each a pointer, an array or a function."""
        written = node.child_by_field_name("type")
        declared = node.children_by_field_name("declarator")
        if not declared:
            return self.visit(written)
        for declarator in declared:
            found: Parts = {"name": [declarator], "whole": [node]}
            if written and written.type != "placeholder_type_specifier":
                found["typed"] = [written]
            if value := declarator.child_by_field_name("value") or node.child_by_field_name(
                "value"
            ):
                found["value"] = [value]
            self._declare(node, declarator, found)
        return UNKNOWN

    def _declare(self, node: Node, declarator: Node, found: Parts) -> None:
        chain = [step.type for step in declarators(declarator)]
        storage = [self.text(p) for p in parts(node) if p.type == "storage_class_specifier"]
        if "static" in storage:
            found["private"] = [node]
        if node.type == "type_definition":
            self._alias(node, declarator, found)
        elif chain[-2:-1] == ["function_declarator"] and not self.in_function:
            if self.in_type:
                self.definition("function", declarator, found)
        elif "extern" not in storage:
            self.definition("variable", declarator, found)

    def _alias(self, node: Node, declarator: Node, found: Parts) -> None:
        written = node.child_by_field_name("type") or node
        tag, name = written.child_by_field_name("name"), declarators(declarator)[-1]
        if tag and self.text(tag) == self.text(name):  # `typedef struct a a` adds no name
            self.visit(written)
        elif written.child_by_field_name("body") and not tag:
            kind: Kind = "enum" if written.type == "enum_specifier" else "class"
            self.definition(kind, written.children[-1], {"name": [name], "whole": [node]})
        else:
            if written.child_by_field_name("body"):
                self.visit(written)
            self.definition("type", declarator, found)


def declarators(node: Node) -> list[Node]:
    """A declarator and those within it, down to the name."""
    chain = [node]
    while node.type.endswith("_declarator") and (inner := parts(node)):
        node = node.child_by_field_name("declarator") or inner[-1]
        chain.append(node)
    return chain
