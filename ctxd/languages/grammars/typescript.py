"""What TypeScript adds to JavaScript."""

import re

import tree_sitter_typescript
from tree_sitter import Node

from ctxd.languages.blanking import blanked
from ctxd.languages.facts import GUARD, UNKNOWN, Function, Index, Ref
from ctxd.languages.grammars.javascript import JavaScript
from ctxd.languages.walk import on, parts

_FIELD_MODIFIERS = {"accessibility_modifier", "readonly"}

# Two forms that the grammar does not know, either of which can cost the rest of a file.
_VARIANCE = re.compile(rb"([<,]\s*)(in out|in|out)(?= [A-Z]\w*(?: extends| =|[,>]))")
_GENERIC_SIGNATURE = re.compile(rb"\n[ \t]+(?=<[A-Z][^\n]{0,200}>\()")
_REFERENCE = re.compile(rb'^/// *<reference path=["\']([^"\'\n]+)', re.MULTILINE)
_COMMENT_LINE = (b"//", b"/*", b"*")


class TypeScript(JavaScript):
    GRAMMAR = tree_sitter_typescript.language_typescript
    RULES = {
        "type_name": "type_identifier",
        "path": "nested_type_identifier",
        "generic_type": "generic_type",
        "sequence_type": "array_type",
        "tuple_type": "tuple_type",
        "any_part": "union_type intersection_type",
        "function": "function_type constructor_type call_signature construct_signature",
        "last": "type_annotation parenthesized_type readonly_type optional_type rest_type "
        "non_null_expression type_query constraint default_type type_predicate_annotation",
        "first": "satisfies_expression instantiation_expression",
        "this": "this_type",
        "skip": "literal_type",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        if b"/// <" in source:
            self.file.includes = [path.decode() for path in _REFERENCE.findall(source)]

    @staticmethod
    def repaired(source: bytes) -> bytes:
        mended = bytearray(blanked(_VARIANCE, source))
        for found in _GENERIC_SIGNATURE.finditer(source):
            if _lacks_semicolon(source[max(0, found.start() - 2000) : found.start()]):
                mended[found.end() - 1] = ord(";")
        return bytes(mended)

    @on("ambient_declaration")
    def ambient(self, node: Node) -> Ref:
        outer = self.top_block
        if node.children[-1].type == "statement_block":  # `declare global { ... }`
            self.top_block = node.children[-1].id
        self.walk(node)
        self.top_block = outer
        return UNKNOWN

    @on("interface_declaration")
    def interface(self, node: Node) -> Ref:
        body = node.child_by_field_name("body")
        with self.define("interface", node.named_children[0], node, body):
            self.field(node, "type_parameters")
            for clause in parts(node):
                if clause.type == "extends_type_clause":
                    self.detail.bases = self.each(clause)
            self.detail.value = self._members(body)
        return UNKNOWN

    @on("type_alias_declaration")
    def type_alias(self, node: Node) -> Ref:
        with self.define("type", node.named_children[0], node):
            self.field(node, "type_parameters")
            value = node.child_by_field_name("value")
            is_object = value is not None and value.type == "object_type"
            self.detail.value = self._members(value) if is_object else self.visit(value)
        return UNKNOWN

    def _members(self, body: Node | None) -> Ref:
        """Define a type's members. Its call and index signatures are the value."""
        return self.either([self.visit(member) for member in (body.named_children if body else ())])

    @on("predefined_type")
    def primitive(self, node: Node) -> Ref:
        name = self.text(node)
        return self.builtin(name) if name in ("string", "number", "boolean") else UNKNOWN

    @on("object_type")
    def anonymous_type(self, node: Node) -> Ref:
        fields, signatures = {}, []
        for member in parts(node):
            name = member.child_by_field_name("name")
            if name and member.type == "property_signature":
                fields[self.text(name)] = self.typed(member)
            elif name and member.type == "method_signature":
                fields[self.text(name)] = self.function(member)
            else:
                signatures.append(self.visit(member))
        return self.either([self.record(fields), *signatures])

    @on("index_signature")
    def index_signature(self, node: Node) -> Ref:
        for clause in parts(node):
            if clause.type == "mapped_type_clause":
                self._local_type(clause)
        return self.builtin("Record", UNKNOWN, self.typed(node))

    @on("infer_type")
    def _local_type(self, node: Node) -> Ref:
        name, *rest = parts(node)
        self.detail.aliases[self.text(name)] = UNKNOWN
        for part in rest:
            self.visit(part)
        return UNKNOWN

    @on("conditional_type")
    def conditional_type(self, node: Node) -> Ref:
        return self.either(self.each(node)[2:])

    @on("lookup_type")
    def lookup_type(self, node: Node) -> Ref:
        of, key = self.instance(self.visit(node.named_children[0])), node.named_children[-1]
        if key.type == "literal_type":
            return self.implied_member(of, self.text(key).strip("'\""))
        return self.emit(Index(of, [self.visit(key)]))

    @on("type_predicate")
    def type_predicate(self, node: Node) -> Ref:
        return self.builtin(GUARD, self.typed(node))

    @on("type_parameter")
    def declare_type_parameter(self, node: Node) -> Ref:
        bound, default = self.typed(node, "constraint"), self.typed(node, "value")
        name = node.child_by_field_name("name") or node
        self.type_parameter(self.text(name), [bound or default])
        return UNKNOWN

    @on("enum_declaration")
    def enum(self, node: Node) -> Ref:
        body = node.child_by_field_name("body")
        with self.define("enum", node.named_children[0], node, body):
            for member in parts(body):
                with self.define("constant", member.child_by_field_name("name") or member, member):
                    self.field(member, "value")
        return UNKNOWN

    @on("internal_module module")
    def namespace(self, node: Node) -> Ref:
        if body := node.child_by_field_name("body"):
            outer, self.top_block = self.top_block, body.id
            with self.define("namespace", node.named_children[0], node, body):
                self.visit(body)
            self.top_block = outer
        return UNKNOWN

    def heritage(self, node: Node) -> list[Ref]:
        bases = []
        for clause in parts(node):
            if clause.type == "extends_clause":
                given = self.each(clause.child_by_field_name("type_arguments"))
                base = self.field(clause, "value")
                bases.append(self.emit(Index(base, given)) if given else base)
            else:
                bases += self.each(clause)
        return bases

    def declared_type(self, value: Node) -> Ref:
        return self.typed(value.parent) if value.parent else UNKNOWN

    def parameter(self, node: Node, function: Function, contextual: Ref) -> None:
        pattern = node.child_by_field_name("pattern") or node
        declared, default = self.typed(node), self.field(node, "value")
        if pattern.type == "this":
            self.declare("this", declared)
            return
        value = self.named_parameter(function, pattern, declared or contextual, default)
        self.decorate_parameter(function, node.children_by_field_name("decorator"))
        function.required += node.type == "required_parameter" and not (
            function.variadic or node.child_by_field_name("value")
        )
        self.bind(pattern, value, typed=bool(declared))
        is_constructor = self.scope_kind == "constructor"
        if is_constructor and any(part.type in _FIELD_MODIFIERS for part in node.children):
            self.set_field(self.text(pattern), value)

    @on("required_parameter optional_parameter")
    def named_tuple_part(self, node: Node) -> Ref:
        return self.field(node, "type")

    @on("as_expression")
    def cast(self, node: Node) -> Ref:
        if self.source.startswith(b" any)(", node.end_byte - len(b" any")):
            return self.visit(node.children[0])  # `(f as any)()` is still a call of `f`
        value, *written = self.each(node)
        return self.holding(self.instance(written[0]), value) if written else value

    @on("type_assertion")
    def prefix_cast(self, node: Node) -> Ref:
        written, *_, value = parts(node)
        self.visit(value)
        return self.instance(self.last(written))


def _lacks_semicolon(before: bytes) -> bool:
    lines = (line.strip() for line in reversed(before.split(b"\n")))
    code = next((line for line in lines if line and not line.startswith(_COMMENT_LINE)), b"")
    return not code.endswith(b"=>") and (code[-1:].isalnum() or code.endswith((b">", b"]")))


class Tsx(TypeScript):
    GRAMMAR = tree_sitter_typescript.language_tsx
