"""C. Prototypes are not definitions: a call leads to the body, in whichever file that is."""

import re
from collections.abc import Callable
from typing import ClassVar

import tree_sitter_c
from tree_sitter import Node

from ctxd.languages.blanking import Span, without
from ctxd.languages.facts import IMPORT, UNKNOWN, Index, Name, Ref, Refined, Unwrap
from ctxd.languages.grammars.c_decorations import Decorations
from ctxd.languages.grammars.c_directives import Directives
from ctxd.languages.grammars.c_preprocessor import Preprocessed
from ctxd.languages.query_walk import Parts
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_FRACTION = re.compile(r"(?!0[xX])[\d']*[.eE]")


class C(Directives):
    GRAMMAR: ClassVar[Callable[[], object]] = tree_sitter_c.language
    QUERIES: ClassVar[tuple[str, ...]] = ("c.scm",)
    IS_CPP: ClassVar[bool] = False
    SEPARATOR = "::"
    STRING = "string"
    TEXT = {"string_literal": "string", "raw_string_literal": "string", "comment": "comment"}
    RULES = {
        "variable": "identifier type_identifier",
        "comment": "comment",
        "scoped_statements": "compound_statement",
        "scoped": "for_statement",
        "returning": "return_statement",
        "last": "parenthesized_expression struct_specifier union_specifier enum_specifier "
        "comma_expression",
        "string": "string_literal",
        "truth": "true false",
        "collection": "initializer_list",
        "assigning": "assignment_expression",
        "stepping": "update_expression",
    }
    LITERALS = {"char": "char_literal", "int": "sized_type_specifier"}
    LANDMARKS = {
        "raises": "throw_statement",
        "catches": "catch_clause",
        "branches": "if_statement else_clause case_statement conditional_expression",
        "loops": "for_statement for_range_loop while_statement do_statement",
        "returns": "return_statement",
    }

    @classmethod
    def masked(cls, source: bytes) -> tuple[bytes, list[Span]]:
        preprocessed = Preprocessed(source)
        decorations = Decorations(bytes(preprocessed.skeleton), cls.IS_CPP)
        text = bytearray(without(source, preprocessed.hidden + decorations.hidden))
        for space in decorations.semicolons:
            if text[space : space + 1].isspace() and text[space + 1 : space + 2] not in b" \t":
                text[space] = ord(";")
        for start in decorations.placeholders:
            text[start] = ord("_")
        return bytes(text), preprocessed.dropped

    def name_in(self, node: Node) -> Node | None:
        name = declarators(node)[-1]
        return None if "abstract" in name.type or name.is_missing else name

    # Expressions

    @on("primitive_type")
    def primitive_type(self, node: Node) -> Ref:
        """The grammar counts `size_t` and its like as built in, yet a project may define them."""
        name = self.text(node)
        return self.type_name(node) if name.endswith("_t") else self.builtin(name)

    @on("number_literal")
    def number(self, node: Node) -> Ref:
        return self.builtin("double" if _FRACTION.match(self.text(node)) else "int")

    @on("type_descriptor")
    def type_descriptor(self, node: Node) -> Ref:
        self.field(node, "declarator")
        return self.field(node, "type")

    @on("conditional_expression")
    def choice(self, node: Node) -> Ref:
        return self.either(self.each(node)[1:])

    @on("pointer_expression")
    def pointer(self, node: Node) -> Ref:
        value = self.last(node)
        return self.pointee(value) if node.children[0].type == "*" else value

    def pointee(self, value: Ref) -> Ref:
        """A pointer is not told from what it points to, unless it is an object itself."""
        return value and self.emit(Unwrap(value)) if self.IS_CPP else value

    @on("field_expression")
    def field_access(self, node: Node) -> Ref:
        of, name = self.field(node, "argument"), node.children[-1]
        of = self.pointee(of) if node.children[-2].type == "->" else of
        while inner := name.child_by_field_name("name") or (
            name.type == "dependent_name" and name.children[-1]
        ):
            self.field(name, "arguments")
            name = inner
        return self.member(of, name)

    @on("subscript_expression")
    def subscript(self, node: Node) -> Ref:
        of = self.first(node)
        return of and self.emit(Refined(self.emit(Index(of, [])), of))

    # Definitions

    def definition(self, kind: Kind, node: Node, found: Parts) -> Ref:
        if node.type == "function_definition" and (arguments := self._macro_arguments(node)):
            found["name"] = arguments[-1:] if len(arguments) == 2 else arguments[:1]
            found["owner"] = arguments[:1] * (len(arguments) == 2)
        return super().definition(kind, node, {role: v for role, v in found.items() if v})

    def _macro_arguments(self, function: Node) -> list[Node]:
        """Of a macro that defines a function, as `TEST(Suite, name) {` does."""
        declarator = function.child_by_field_name("declarator")
        if function.child_by_field_name("type") or self.in_type or not declarator:
            return []
        name = self.text(declarators(declarator)[-1])
        given = parts(declarator.child_by_field_name("parameters"))
        is_macro = name.isupper() and "::" not in name
        given = [g for g in given if g.end_byte > g.start_byte + 1 or self.text(g).isalpha()]
        return (
            [g.children[0] for g in given]
            if is_macro and all(g.child_count == 1 for g in given)
            else []
        )

    @on("declaration field_declaration type_definition")
    def declaration(self, node: Node) -> Ref:
        """One statement can declare several names, each a pointer, an array or a function."""
        written = node.child_by_field_name("type")
        declared = node.children_by_field_name("declarator")
        if not declared:
            return self.visit(written)
        if written and written.child_by_field_name("body") and written.child_by_field_name("name"):
            self.part({"typed": [written]}, "typed")  # defined beside the variable, not within it
        for declarator in declared:
            found: Parts = {"name": [declarator], "whole": [node]}
            if written and written.type != "placeholder_type_specifier":
                found["typed"] = [written]
            value = declarator.child_by_field_name("value") or node.child_by_field_name("value")
            if value := value or node.child_by_field_name("default_value"):
                found["value"] = [value]
            self._declare(node, declarator, found)
        return UNKNOWN

    def _declare(self, node: Node, declarator: Node, found: Parts) -> None:
        storage = [self.text(p) for p in parts(node) if p.type == "storage_class_specifier"]
        if "static" in storage and not self.in_type:
            found["private"] = [node]
        defines = self.is_library and not self.in_function  # its body is in no source
        if node.type == "type_definition":
            self._alias(node, declarator, found)
        elif is_function(declarator) and (self.in_type or defines):
            self.definition("function", declarator, found)
        elif not defines and (
            "extern" in storage or (is_function(declarator) and not self.declares_objects)
        ):
            self.prototype(declarator, found)
        else:
            self.variable_definition(node, declarator, found)

    @property
    def declares_objects(self) -> bool:
        """Whether `T a(b);` makes a variable here, though it reads as a prototype."""
        return self.IS_CPP and self.in_function

    def variable_definition(self, node: Node, declarator: Node, found: Parts) -> None:
        is_constant = any(self.text(p) in ("const", "constexpr") for p in node.children[:3])
        is_shared = not self.in_type or self.text(node.children[0]) in ("static", "constexpr")
        is_fixed = is_constant and is_shared and not self.in_function
        self.definition("constant" if is_fixed else "variable", declarator, found)

    def prototype(self, declarator: Node, found: Parts) -> None:
        """It counts as an import of its name."""
        self.part(found, "typed")
        if name := self.take_name(found):
            mention = self.table[self.type_name(name)]
            assert isinstance(mention, Name)
            mention.usage = IMPORT
        self.nested_parameters(declarator)

    def nested_parameters(self, node: Node) -> None:
        """Walk the parameters of something other than the function being defined."""
        outer, self._function = self._function, None
        with self.own_locals():
            self.walk(node)
        self._function = outer

    def _alias(self, node: Node, declarator: Node, found: Parts) -> None:
        written = node.child_by_field_name("type") or node
        tag, name = written.child_by_field_name("name"), declarators(declarator)[-1]
        if tag and self.text(tag) == self.text(name) and written.type.endswith("_specifier"):
            self.visit(written)  # `typedef struct a a` adds no name
        elif written.child_by_field_name("body") and not tag and written.id not in self._done:
            kind: Kind = "enum" if written.type == "enum_specifier" else "class"
            body = written.child_by_field_name("body") or written
            self._done[written.id] = len(self.symbols) + 1
            self.definition(kind, body, {"name": [name], "whole": [node]})
            self._done[written.id] = self._done.get(body.id, UNKNOWN)
        else:
            self.definition("type", declarator, found)

    @on("parameter_list")
    def parameter_list(self, node: Node) -> Ref:
        """Those of a pointer to a function are not the parameters of the function around it."""
        declarator = node.parent
        if declarator and declarator.type == "function_declarator" and not is_function(declarator):
            self.nested_parameters(node)
        elif self.text(node) != "(void)":
            self.walk(node)
        if self._function and "..." in (child.type for child in node.children):
            self._function.variadic = True
        return UNKNOWN


def declarators(node: Node) -> list[Node]:
    """A declarator and those within it, down to the name."""
    chain = [node]
    while node.type.endswith("_declarator") and (inner := parts(node)):
        node = (
            node.child_by_field_name("declarator") or inner[-(node.type != "attributed_declarator")]
        )
        chain.append(node)
    return chain


def is_function(declarator: Node) -> bool:
    steps = [s.type for s in declarators(declarator) if s.type != "parenthesized_declarator"]
    return steps[-2:-1] == ["function_declarator"] or steps[-1] == "operator_cast"
