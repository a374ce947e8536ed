"""Kotlin: packages, imports, types and their members."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import tree_sitter_kotlin
from tree_sitter import Node, Parser

from ctxd.languages.blanking import Span, without
from ctxd.languages.facts import COMPANION, UNKNOWN, Defined, Function, Member, Ref
from ctxd.languages.grammars.extensible import child, children, following
from ctxd.languages.grammars.kotlin_expressions import KotlinExpressions
from ctxd.languages.grammars.kotlin_repairs import annotations_as_calls, outer_annotations, repaired
from ctxd.languages.grammars.kotlin_variables import TYPES
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_BODIES = ("class_body", "enum_class_body")
_JVM_NAME = re.compile(r'JvmName\("(\w+)"')  # what Java calls the file


class Kotlin(KotlinExpressions):
    GRAMMAR = tree_sitter_kotlin.language
    TEXT = {
        "string_literal": "string",
        "multiline_string_literal": "string",
        "line_comment": "comment",
        "block_comment": "comment",
    }
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {"comment": "line_comment block_comment", "last": "annotated_expression"}
    LANDMARKS = {
        "raises": "throw_expression",
        "catches": "catch_block",
        "branches": "if_expression",
        "loops": "for_statement while_statement do_while_statement",
        "returns": "return_expression",
        "cleanups": "finally_block",
    }

    repaired = staticmethod(repaired)

    @classmethod
    def masked(cls, source: bytes) -> tuple[bytes, list[Span]]:
        return without(source, outer_annotations(source)), []

    def lower(self, root: Node) -> None:
        if calls := annotations_as_calls(self.source):
            for node in parts(Parser(self.language()).parse(calls).root_node):
                self.attribute(node)
            self.unattached.reverse()
        super().lower(root)

    @on("package_header")
    def package(self, node: Node) -> Ref:
        self.file.package = self.text(child(node, "qualified_identifier") or node).replace("`", "")
        return UNKNOWN

    @on("import")
    def import_declaration(self, node: Node) -> Ref:
        path, star = child(node, "qualified_identifier") or node, child(node, "*")
        names = self.text(path).replace("`", "").split(".")
        value = self.import_dotted(names, path, is_wildcard=star is not None)
        alias = following(node, "as")
        name = self.text(alias) if alias else names[-1]
        if star:
            self.file.wildcards.append(value)
        elif name in self.file.aliases and isinstance(member := self.table[value], Member):
            self.file.wildcards.append(member.of)  # extensions of one name from several packages
        else:
            self.file.aliases[name] = value
        return UNKNOWN

    # Annotations

    @on("annotation file_annotation")
    def annotation(self, node: Node) -> Ref:
        value = self.last(node)
        if node.type == "file_annotation":
            self.file.decorators.append(value)
            if renamed := _JVM_NAME.search(self.text(node)):
                self.mentions.add(renamed[1])
                self.file.exports[renamed[1]] = UNKNOWN
        return value

    @on("constructor_invocation")
    def constructor_invocation(self, node: Node) -> Ref:
        made = self.visit(node.children[0])
        return self.call_with(made, self.arguments(node.children[-1]))

    def _annotate(self, node: Node) -> None:
        while self.unattached and self.unattached[-1].start_byte < node.start_byte:
            self.detail.decorators.append(self._detached_annotation(self.unattached.pop()))
        self.detail.decorators += self._annotations(child(node, "modifiers"))

    def _detached_annotation(self, node: Node) -> Ref:
        listed = child(node, "value_arguments")
        names = node.children[0] if listed else node
        value = self.named_type(names, []) if names.type == "identifier" else self.visit(names)
        return self.call_with(value, self.arguments(listed)) if listed else value

    def _annotations(self, modifiers: Node | None) -> list[Ref]:
        return [self.visit(found) for found in children(modifiers, "annotation")]

    def _modifiers(self, node: Node) -> set[str]:
        return {self.text(word) for word in parts(child(node, "modifiers"))}

    def _begin(self, node: Node) -> None:
        self._annotate(node)
        self.detail.is_private = node.parent is not None and (
            node.parent.type == "source_file" and "private" in self._modifiers(node)
        )
        constraints = parts(child(node, "type_constraints"))
        for parameter in parts(child(node, "type_parameters")):
            name = self.text(child(parameter, "identifier") or parameter)
            bounding = [parameter, *(c for c in constraints if self.text(c.children[0]) == name)]
            self.type_parameter(name, list(filter(None, map(self.declared, bounding))))

    # Types

    @on("class_declaration object_declaration companion_object")
    def type_definition(self, node: Node) -> Ref:
        name, index = node.child_by_field_name("name"), len(self.symbols)
        kind: Kind = "enum" if "enum" in self._modifiers(node) else "class"
        kind = "interface" if child(node, "interface") else kind
        with self.define(
            kind, name or child(node, "object") or node, node, child(node, *_BODIES)
        ) as symbol:
            symbol.name = symbol.name if name else COMPANION
            self.detail.is_static = node.type != "class_declaration"
            self._begin(node)
            self._type_body(node, name or node)
        if node.type == "companion_object":
            self.detail.exports[COMPANION] = self.emit(Defined(index))
        return UNKNOWN

    @on("object_literal")
    def anonymous_object(self, node: Node) -> Ref:
        index, bases = len(self.symbols), child(node, "delegation_specifiers")
        name = _leftmost(bases or node)
        with (
            self.sharing_table(),
            self.define("class", name, node, child(node, *_BODIES)) as symbol,
        ):
            symbol.name = f"<{symbol.name}>"
            self._type_body(node, name)
        return self.instance(self.emit(Defined(index)))

    def _type_body(self, node: Node, name: Node) -> None:
        outer = self.constructor_parameters
        constructor = child(node, "primary_constructor")
        listed = children(child(constructor, "class_parameters"), "class_parameter")
        plain = {self._name_of(p): p for p in listed if not child(p, "val", "var")}
        around = outer if self.in_function else {}
        self.constructor_parameters = around | {self._name_of(p): p for p in listed}
        for specifier in parts(child(node, "delegation_specifiers")):
            base = (parts(specifier) or [specifier])[-1]
            value = self.visit(
                base.children[0] if base.type not in TYPES and base.children else base
            )
            if base.type == "constructor_invocation":
                self.call_with(value, self.arguments(base.children[-1]))
            self.visit(following(base, "by"))
            self.detail.bases.append(value)
        self.constructor_parameters = around | plain
        if constructor:
            self._primary_constructor(name, constructor, listed)
        with self.receiving(self.this(node) if self.receivers else UNKNOWN, self.text(name)):
            self.visit(child(node, *_BODIES))
        self.constructor_parameters = outer

    def _name_of(self, node: Node) -> str:
        return self.text(child(node, "identifier") or node)

    def _primary_constructor(self, name: Node, constructor: Node, listed: list[Node]) -> None:
        with self.define("constructor", name, constructor), self.signature(constructor) as function:
            self._annotate(constructor)
            for parameter in listed:
                self._parameter(
                    function, parameter, child(parameter, "modifiers"), following(parameter, "=")
                )
            self.describe(function)
        for parameter in listed:
            if child(parameter, "val", "var"):
                with self.define("field", child(parameter, "identifier") or name, parameter):
                    self._annotate(parameter)
                    self.detail.value = self.declared(parameter)
                    if "vararg" in self._modifiers(parameter):
                        self.detail.value = self.builtin("list", self.detail.value)

    @on("type_alias")
    def type_alias(self, node: Node) -> Ref:
        with self.define("type", node.child_by_field_name("type") or node, node):
            self._begin(node)
            self.detail.value = self.visit(following(node, "="))
        return UNKNOWN

    @on("enum_entry")
    def enum_entry(self, node: Node) -> Ref:
        with self.define("constant", child(node, "identifier") or node, node):
            self._annotate(node)
            self.detail.value = self.this(node)
            self.visit(child(node, "class_body"))
            for _, argument in self.arguments(child(node, "value_arguments")):
                self.visit(argument)
        return UNKNOWN

    # Members

    def _is_member(self, node: Node) -> bool:
        return node.parent is not None and node.parent.type in _BODIES

    def _owner(self, node: Node) -> str:
        """A companion's members go by the name of its class, and extensions by what they extend."""
        if self.scope_kind is None and (dot := child(node, ".")) and dot.prev_named_sibling:
            written = self.text(dot.prev_named_sibling).partition("<")[0].rstrip("?")
            last = written.removesuffix(f".{COMPANION}").rpartition(".")[2]
            return last if last.isidentifier() else ""
        around = self.symbols[self.scope] if self.in_type else None
        return around.owner if around and around.name == COMPANION else ""

    @contextmanager
    def _callable(self, node: Node, label: str) -> Iterator[Function]:
        dot = child(node, ".")
        outer = self.constructor_parameters, self.casts
        if not self.in_function:
            self.constructor_parameters, self.casts = {}, {}
        with self.signature(node) as function:
            function.receiver = self.value_of(dot.prev_named_sibling) if dot else UNKNOWN
            with self.receiving(function.receiver, label):
                yield function
        self.constructor_parameters, self.casts = outer

    @on("function_declaration secondary_constructor")
    def function_declaration(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or child(node, "constructor") or node
        body = child(node, "function_body", "block")
        kind: Kind = "method" if self._is_member(node) else "function"
        kind = "constructor" if name.type == "constructor" else kind
        with self.define(kind, name, node, body, self._owner(node)) as symbol:
            symbol.name = symbol.owner if kind == "constructor" else symbol.name
            self._begin(node)
            self.detail.is_signature = body is None and kind != "constructor"
            self.describe(self._function(node, symbol.name, body))
        return UNKNOWN

    @on("anonymous_function")
    def anonymous_function(self, node: Node) -> Ref:
        return self.emit(self._function(node, "", child(node, "function_body")))

    def _function(self, node: Node, name: str, body: Node | None) -> Function:
        with self._callable(node, name) as function:
            for parameter in children(child(node, "function_value_parameters"), "parameter"):
                before, after = parameter.prev_named_sibling, parameter.next_sibling
                modifiers = before if before and before.type == "parameter_modifiers" else None
                default = after.next_named_sibling if after and after.type == "=" else None
                self._parameter(function, parameter, modifiers, default)
            if chained := child(node, "constructor_delegation_call"):
                of = self.this(node) if child(chained, "this") else self.base(node)
                arguments = self.arguments(chained.children[-1])
                self.call_with(self.constructor(of, chained), arguments)
            else:
                self.declared_result = self.declared(node)
            self.returned.append(self.visit_as(body, self.declared_result))
        return function

    def _parameter(
        self, function: Function, node: Node, modifiers: Node | None, default: Node | None
    ) -> None:
        name, value = self._name_of(node), self.declared(node)
        self.visit_as(default, value)
        if "vararg" in map(self.text, parts(modifiers)):
            self.rest_parameter(function, name, value)
        else:
            self.parameter(function, name, value, optional=default is not None)
        self.annotate_parameter(function, self._annotations(modifiers))

    @on("anonymous_initializer")
    def initializer(self, node: Node) -> Ref:
        with self.define("method", node.children[0], node, child(node, "block")):
            with self.signature(node) as function:
                self.walk(node)
            self.describe(function)
        return UNKNOWN

    @on("property_declaration")
    def property(self, node: Node) -> Ref:
        variable, is_member = child(node, "variable_declaration"), self._is_member(node)
        if variable is None or (self.in_function and not is_member):
            return self.local_property(node)
        name = child(variable, "identifier") or variable
        accessors = [a for a in children(node, "getter", "setter") if child(a, "function_body")]
        if accessors or child(node, "."):
            kind: Kind = "method" if is_member else "function"
        else:
            kind = "field" if is_member else "variable"
            kind = "constant" if "const" in self._modifiers(node) else kind
        with self.define(kind, name, node, None, self._owner(node)) as symbol, self.sharing_table():
            self._begin(node)
            if kind in ("method", "function"):
                self.detail.is_property, symbol.head_end = True, symbol.line
                self.describe(self._computed(node, variable, accessors))
            else:
                self.detail.value = self.initial_value(node, self.declared(variable))
        return UNKNOWN

    def _computed(self, node: Node, variable: Node, accessors: list[Node]) -> Function:
        with self._callable(node, self._name_of(variable)) as function:
            self.declared_result = self.initial_value(node, self.declared(variable))
            self.declare("field", self.declared_result, typed=True)
            for accessor in accessors:
                self._annotate(accessor)
                self.bind(accessor if accessor.type == "setter" else None, self.declared_result)
                self.returned.append(self.visit(child(accessor, "function_body")))
        return function


def _leftmost(node: Node) -> Node:
    while node.children:
        node = node.children[0]
    return node
