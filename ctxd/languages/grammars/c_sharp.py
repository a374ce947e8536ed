import tree_sitter_c_sharp
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Index, Ref
from ctxd.languages.lowering import on, parts
from ctxd.languages.queries import QueryLowering


class CSharp(QueryLowering):
    GRAMMAR = tree_sitter_c_sharp.language
    QUERIES = ("c_sharp.scm",)
    STRING = "string"
    TEXT = {
        "string_literal": "string",
        "verbatim_string_literal": "string",
        "raw_string_literal": "string",
        "interpolated_string_expression": "string",
        "comment": "comment",
    }
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {
        "variable": "identifier",
        "comment": "comment",
        "scoped_statements": "block",
        "returning": "return_statement",
        "this": "this",
        "base": "base",
        "sequence_type": "array_type",
        "last": "parenthesized_expression nullable_type arrow_expression_clause "
        "alias_qualified_name collection_element expression_element attribute_argument "
        "implicit_array_creation_expression",
        "string": "string_literal verbatim_string_literal raw_string_literal "
        "interpolated_string_expression",
        "truth": "boolean_literal",
        "collection": "collection_expression",
        "assigning": "assignment_expression",
        "stepping": "prefix_unary_expression postfix_unary_expression",
        "first": "primary_constructor_base_type",
        "skip": "predefined_type implicit_type",
    }
    LANDMARKS = {
        "raises": "throw_statement throw_expression",
        "catches": "catch_clause",
        "branches": "if_statement switch_section switch_expression_arm conditional_expression",
        "loops": "for_statement foreach_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._tested = UNKNOWN

    def name_in(self, node: Node) -> Node | None:
        return node.children[0] if node.type == "generic_name" else node

    @on("generic_name")
    def generic_name(self, node: Node) -> Ref:
        given = self.each(node.children[-1])
        name = self.type_name(node.children[0])
        is_method = node.parent is not None and node.parent.type == "invocation_expression"
        return name if is_method else self.emit(Index(name, given))

    @on("argument")
    def argument(self, node: Node) -> Ref:
        return self.visit(node.children[-1])

    @on("conditional_access_expression")
    def conditional_access(self, node: Node) -> Ref:
        self._tested = self.visit(node.children[0])
        return self.visit(node.children[-1])

    @on("member_binding_expression")
    def member_binding(self, node: Node) -> Ref:
        return self.member(self._tested, self.name_in(node.children[-1]) or node)

    @on("initializer_expression")
    def initializer(self, node: Node) -> Ref:
        entries = parts(node)
        if not any(entry.type == "assignment_expression" for entry in entries):
            return self.collection(node)
        return self.record(
            {self.text(entry.children[0]): self.visit(entry.children[-1]) for entry in entries}
        )

    @on("array_creation_expression")
    def new_array(self, node: Node) -> Ref:
        declared, *given = self.each(node)
        return given[-1] if given else self.instance(declared)

    @on("attribute")
    def annotation(self, node: Node) -> Ref:
        name, *arguments = parts(node)
        self.name(f"{self.text(name)}Attribute", node)
        value = self.visit(name)
        return self.call_with(value, parts(arguments[0])) if arguments else value
