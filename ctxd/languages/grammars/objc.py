"""Objective-C. A method goes by its selector's first word; the others label its parameters."""

import re

import tree_sitter_objc
from tree_sitter import Node

from ctxd.languages.blanking import Span, without
from ctxd.languages.facts import UNKNOWN, Call, Function, Ref
from ctxd.languages.grammars.c import C, declarators
from ctxd.languages.grammars.c_heads import ARGUMENTS
from ctxd.languages.grammars.c_preprocessor import Preprocessed
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_ENUM = re.compile(rb"typedef\s++(NS_(?:\w++_)?(?:ENUM|OPTIONS)\s*+\(\s*+[\w ]++,)\s*+\w++\s*+(\))")
_DECORATION = re.compile(
    rb"\b(?:(?:NS|API|UI|CF|__OSX|__IOS)_(?!DURING)[A-Z_]++|[A-Z]++_(?:EXPORT|EXTERN)"
    rb"|[A-Z_]*(?:DEPRECATED|AVAILABLE)\w*+|__(?:unused|block|weak|strong|autoreleasing|kindof))\b(?:%b)?"
    % ARGUMENTS
)


class ObjectiveC(C):
    GRAMMAR = tree_sitter_objc.language
    QUERIES = ("c.scm", "objc.scm")
    STRING = "NSString"
    RULES = {"first": "type_name method_type", "skip": "property_attributes_declaration"}

    @classmethod
    def masked(cls, source: bytes) -> tuple[bytes, list[Span]]:
        preprocessed = Preprocessed(source)
        macros = [found.span() for found in _DECORATION.finditer(preprocessed.skeleton)]
        text = bytearray(without(source, preprocessed.hidden + macros))
        for enum in _ENUM.finditer(preprocessed.skeleton):
            start, end = enum.span()
            text[start:end] = without(source[start:end], [(0, enum.end(1) - start)])
            text[start : start + 4], text[end - 1] = b"enum", ord(" ")
        return bytes(text), preprocessed.dropped

    def variable(self, node: Node) -> Ref:
        name = self.text(node)
        if name in ("self", "instancetype"):
            return self.this(node)
        return self.base(node) if name == "super" else super().variable(node)

    @on("typedefed_specifier protocol_reference_list")
    def protocols(self, node: Node) -> Ref:
        return self.any_part(node)

    @on("generic_specifier")
    def generic(self, node: Node) -> Ref:
        name, *given = parts(node)
        self.visit(name)
        held = [self.instance(self.visit(argument)) for argument in given]
        return self.builtin("dict" if len(held) == 2 else "list", *held)

    @on("class_interface class_implementation protocol_declaration")
    def type_definition(self, node: Node) -> Ref:
        """An implementation or a category extends the class that the interface declares."""
        name = next(part for part in parts(node) if part.type == "identifier")
        category = node.child_by_field_name("category")
        is_added = node.type == "class_implementation" or "(" in (c.type for c in node.children)
        kind: Kind = "interface" if node.type == "protocol_declaration" else "class"
        with self.define("extension" if is_added else kind, name, node):
            self.detail.receiver = self.name(self.text(name), None) if is_added else UNKNOWN
            for part in node.named_children:
                if part.type in ("parameterized_arguments", "protocol_reference_list"):
                    self.detail.bases += self.each(part)
                elif part.type == "identifier" and part not in (name, category):
                    self.detail.bases.append(self.visit(part))
                elif part not in (name, category):
                    self.visit(part)
        return UNKNOWN

    @on("struct_declaration")
    def variables(self, node: Node) -> Ref:
        """A property or an instance variable."""
        written = [p for p in parts(node) if p.type not in ("struct_declarator", "type_qualifier")]
        for declarator in (part for part in parts(node) if part.type == "struct_declarator"):
            self.definition("field", declarator, {"name": [declarator], "typed": written[:1]})
        return UNKNOWN

    @on("method_declaration method_definition")
    def method(self, node: Node) -> Ref:
        labels = [part for part in parts(node) if part.type == "identifier"]
        body = next((part for part in parts(node) if part.type == "compound_statement"), None)
        if not labels:
            return self.walk(node)
        with self.define("method", labels[0], node, body), self.own_locals(), self.sharing_table():
            self.detail.is_signature = body is None
            function = Function([], names=["_", *map(self.text, labels[1:])])
            for part in parts(node):
                if part.type == "method_type":
                    function.returns = self.instance(self.visit(part))
                elif part.type == "method_parameter" and (inner := parts(part)):
                    function.parameters.append(self.instance(self.visit(inner[0])))
                    self.declare(self.text(inner[-1]), function.parameters[-1], typed=True)
            function.required = len(function.parameters)
            function.variadic = "..." in (part.type for part in node.children)
            self.visit(body)
            self.detail.value = self.emit(function)
        return UNKNOWN

    @on("message_expression")
    def message(self, node: Node) -> Ref:
        labels = node.children_by_field_name("method")
        if not labels:
            return self.walk(node)
        call = Call(self.member(self.field(node, "receiver"), labels[0]), [])
        ref, label = self.emit(call), labels[0]
        for part in parts(node)[1:]:
            if part in labels:
                label = part
            elif label == labels[0]:
                call.arguments.append(self.visit(part))
            else:
                call.keywords = (call.keywords or {}) | {self.text(label): self.visit(part)}
        return ref

    @on("selector_expression")
    def selector(self, node: Node) -> Ref:
        name = self.text(node).partition("(")[2].partition(":")[0].strip(" )")
        self.named_member(UNKNOWN, name, node)
        return UNKNOWN

    @on("for_statement")
    def loop(self, node: Node) -> Ref:
        with self.own_locals():
            if not node.child_by_field_name("type"):
                return self.walk(node)
            _, variable, *rest = parts(node)
            self.declare(self.text(declarators(variable)[-1]), self.typed(node), typed=True)
            for part in rest:
                self.visit(part)
        return UNKNOWN
