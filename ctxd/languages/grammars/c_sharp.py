"""C#: namespaces, `using` directives, types and their members."""

import re
from itertools import pairwise

import tree_sitter_c_sharp
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Function, Ref
from ctxd.languages.grammars.c_sharp_expressions import CSharpExpressions
from ctxd.languages.grammars.extensible import child, children, following
from ctxd.languages.walk import on, parts
from ctxd.model import Kind, Symbol

_TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "struct_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_FUNCTION_KINDS: dict[str, Kind] = {
    "method_declaration": "method",
    "operator_declaration": "method",
    "conversion_operator_declaration": "method",
    "destructor_declaration": "method",
    "constructor_declaration": "constructor",
    "local_function_statement": "function",
    "delegate_declaration": "type",
}
_CONDITIONAL = re.compile(rb"^[ \t]*#[ \t]*(if|elif|else|endif)\b[^\n]*", re.MULTILINE)
_TEXT = re.compile(rb"""//[^\n]*|^[ \t]*#[^\n]*|"(?:[^"\\\n]|\\.)*+"|'\\?.'""", re.MULTILINE)


class CSharp(CSharpExpressions):
    GRAMMAR = tree_sitter_c_sharp.language
    TEXT = {
        "string_literal": "string",
        "verbatim_string_literal": "string",
        "raw_string_literal": "string",
        "interpolated_string_expression": "string",
        "comment": "comment",
        "preproc_else": "markup",
    }
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {
        "comment": "comment",
        "unparsed": "preproc_else",
        "skip": "preproc_if preproc_pragma preproc_define preproc_undef",
    }
    LANDMARKS = {
        "raises": "throw_statement throw_expression",
        "catches": "catch_clause",
        "branches": "if_statement switch_section conditional_expression",
        "loops": "for_statement foreach_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._namespace = ""
        self._extension: Node | None = None  # the block around the current member

    @staticmethod
    def prepared(source: bytes) -> bytes:
        """The grammar reads one branch of an `#if`. Where each can stand alone, it gets all."""
        result = bytearray(source)
        groups: list[list[re.Match[bytes]]] = []
        for directive in _CONDITIONAL.finditer(source):
            if directive[1] == b"if" or not groups:
                groups.append([])
            groups[-1].append(directive)
            if directive[1] == b"endif":
                group = groups.pop()
                edges = pairwise(group)
                if len(group) > 2 and all(_is_whole(source[a.end() : b.start()]) for a, b in edges):
                    for line in group:
                        result[line.start() : line.end()] = b" " * len(line[0])
        return source if result == source else bytes(result)

    # Namespaces

    @on("namespace_declaration file_scoped_namespace_declaration")
    def namespace(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        outer = self._namespace
        self._namespace = f"{outer}.{self.text(name)}".lstrip(".")
        self.mentions.add(self._namespace)
        if body is None:
            self.file.package = self._namespace
            for part in parts(node)[1:]:
                self.visit(part)
            return UNKNOWN
        with self.define("namespace", name, node, body):
            self.walk(body)
        self._namespace = outer
        return UNKNOWN

    @on("using_directive")
    def using(self, node: Node) -> Ref:
        alias, path = node.child_by_field_name("name"), (parts(node) or [node])[-1]
        if alias or child(node, "static"):
            with self.importing():
                value = self.written_type(path)
        else:
            value = self.imported(self.text(path).removeprefix("global::"))
        is_global = child(node, "global") is not None
        if is_global:
            self.mentions.update(("global", "using"))
        if alias:
            (self.file.exports if is_global else self.detail.aliases)[self.text(alias)] = value
        else:
            (self.file.reexports if is_global else self.detail.wildcards).append(value)
        return UNKNOWN

    @on("global_statement")
    def top_level_statement(self, node: Node) -> Ref:
        with self.sharing_table():
            return self.walk(node)

    # Types

    @on(*_TYPE_KINDS)
    def type_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name") or node, node.child_by_field_name("body")
        listed, bases = child(node, "parameter_list"), child(node, "base_list")
        with self.define(_TYPE_KINDS[node.type], name, node, body):
            words = self.modifiers(node)
            self.detail.is_partial, self.detail.is_abstract = (
                "partial" in words,
                "abstract" in words,
            )
            self.detail.decorators = self.annotations(node)
            self._generics(node)
            given = child(bases, "argument_list")
            for base in parts(bases):
                if base.type == "primary_constructor_base_type":
                    base, given = base.children[0], base.children[-1]
                if base != given:
                    self.detail.bases.append(self.written_type(base))
            if listed:
                self._primary_constructor(node, name, listed, given)
            self.visit(body)
        return UNKNOWN

    def _primary_constructor(
        self, node: Node, name: Node, listed: Node, given: Node | None
    ) -> None:
        with self.define("constructor", name, given or listed), self.signature(listed) as function:
            self.parameters(node, function, UNKNOWN)
            if given:
                self.call_with(self.constructor(self.base(node), given), self.arguments(given))
            self.describe(function)
        for parameter in children(listed, "parameter"):
            with self.define("field", parameter.child_by_field_name("name") or name, parameter):
                self.detail.decorators = self.annotations(parameter)
                self.detail.value = self.typed(parameter)

    def _generics(self, node: Node) -> None:
        bounds = {
            self.text(clause.children[1]): [self.typed(part) for part in parts(clause)[1:]]
            for clause in children(node, "type_parameter_constraints_clause")
        }
        for parameter in parts(child(node, "type_parameter_list")):
            name = self.text(parameter.child_by_field_name("name") or parameter)
            self.type_parameter(name, list(filter(None, bounds.get(name, ()))))

    @on("enum_member_declaration")
    def enum_member(self, node: Node) -> Ref:
        with self.define("constant", node.child_by_field_name("name") or node, node):
            self.detail.decorators, self.detail.is_static = self.annotations(node), True
            self.detail.value = self.this(node)
            self.field(node, "value")
        return UNKNOWN

    # Members

    @on("extension_declaration")
    def extension_block(self, node: Node) -> Ref:
        self._extension = node
        self.visit(child(node, "extension_body"))
        self._extension = None
        return UNKNOWN

    def _begin_member(self, node: Node, function: Function) -> None:
        self.detail.decorators = self.annotations(node)
        words = self.modifiers(node)
        self.detail.is_static, self.detail.is_public = "static" in words, "public" in words
        block = self._extension if node.type != "local_function_statement" else None
        if block and (receiver := child(block, "receiver_parameter")):
            self._generics(block)
            function.receiver = self.typed(receiver)
            if name := receiver.child_by_field_name("name"):
                self.declare(self.text(name), function.receiver, typed=True)
        self._generics(node)
        if interface := child(node, "explicit_interface_specifier"):
            self.detail.is_private = True  # only its interface names it
            self.written_type(interface.children[0])
        self.parameters(node, function, UNKNOWN)
        self.declared_result = self.typed(node, "returns") or self.typed(node)

    @on(*_FUNCTION_KINDS)
    def method(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or child(node, "operator") or node
        body, kind = node.child_by_field_name("body"), _FUNCTION_KINDS[node.type]
        with self.define(kind, name, node, body) as symbol:
            self._name_special(symbol, node)
            with self.signature(node) as function:
                self._begin_member(node, function)
                if chained := child(node, "constructor_initializer"):
                    of = self.base(node) if child(chained, "base") else self.this(node)
                    arguments = self.arguments(chained.children[-1])
                    self.call_with(self.constructor(of, chained.children[1]), arguments)
                self.visit_as(body, self.declared_result)
            self.detail.is_signature = body is None
            self.describe(function)
        return UNKNOWN

    def _name_special(self, symbol: Symbol, node: Node) -> None:
        if node.type == "destructor_declaration":
            symbol.name = f"~{symbol.name}"
        elif "operator" in node.type:
            what = node.child_by_field_name("operator") or node.child_by_field_name("type")
            symbol.name = f"operator {self.text(what) if what else ''}"

    @on("property_declaration indexer_declaration event_declaration")
    def property(self, node: Node) -> Ref:
        """One with code in it is a method, and any other a field."""
        name = node.child_by_field_name("name") or child(node, "this") or node
        accessors, value = node.child_by_field_name("accessors"), node.child_by_field_name("value")
        bodies = [b for a in parts(accessors) if (b := a.child_by_field_name("body"))]
        bodies += children(node, "arrow_expression_clause")
        is_indexer = node.type == "indexer_declaration"
        if not bodies and not is_indexer:
            self._field(name, node, node, value)
            return UNKNOWN
        with self.define("method", name, node, accessors or value):
            self.detail.is_property, self.detail.is_signature = not is_indexer, not bodies
            with self.signature(node) as function:
                self._begin_member(node, function)
                self.declare("value", self.declared_result, typed=True)
                for body in dict.fromkeys([*bodies, value]):
                    self.visit_as(body, self.declared_result)
            self.describe(function)
        return UNKNOWN

    @on("field_declaration event_field_declaration")
    def field_declaration(self, node: Node) -> Ref:
        declaration = child(node, "variable_declaration") or node
        for declarator in children(declaration, "variable_declarator"):
            self._field(declarator.children[0], node, declaration, following(declarator, "="))
        return UNKNOWN

    def _field(self, name: Node, whole: Node, declaration: Node, value: Node | None) -> None:
        words = self.modifiers(whole)
        with self.define("constant" if "const" in words else "field", name, whole):
            self.detail.is_static = not words.isdisjoint(("const", "static"))
            self.detail.decorators = self.annotations(whole)
            with self.sharing_table():
                self.detail.value = self.initialised(self.typed(declaration), value)


def _is_whole(branch: bytes) -> bool:
    """Whether a branch of an `#if` holds whole statements, members or attributes."""
    code = _TEXT.sub(b"", branch).strip()
    is_balanced = code.count(b"{") == code.count(b"}") and code.count(b"(") == code.count(b")")
    is_begun = not code.startswith((b"=>", b"{", b".", b"else", b":", b"?", b"=", b"&", b"|", b"+"))
    return is_balanced and is_begun and (not code or code.endswith((b";", b"}", b"]")))
