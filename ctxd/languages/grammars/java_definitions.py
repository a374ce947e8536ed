"""Java's packages, imports, types and members."""

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    Function,
    Instance,
    Literal,
    Name,
    Ref,
)
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "record_declaration": "class",
    "interface_declaration": "interface",
    "annotation_type_declaration": "interface",
    "enum_declaration": "enum",
}


class JavaDefinitions(Lowering):
    @on("package_declaration")
    def package(self, node: Node) -> Ref:
        self.file.package = self.text(parts(node)[-1])
        return UNKNOWN

    @on("import_declaration")
    def import_declaration(self, node: Node) -> Ref:
        path, *star = parts(node)
        names = self.text(path).split(".")
        value = self.import_dotted(names, path, is_wildcard=bool(star))
        if star:
            self.file.wildcards.append(value)
        else:
            self.file.aliases[names[-1]] = value
        return UNKNOWN

    # Types

    @on(*_TYPE_KINDS)
    def type_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        with self.define(_TYPE_KINDS[node.type], name or node.children[0], node, body):
            for part in parts(node):
                if part.type == "superclass":
                    self.detail.bases += self.each(part)
                elif part.type in ("super_interfaces", "extends_interfaces"):
                    self.detail.bases += self.each(part.children[-1])
                elif part.type == "formal_parameters":
                    self._record_components(part)
                elif part.type == "modifiers":
                    self._annotate(node)
                elif part != name:
                    self.visit(part)
        return UNKNOWN

    def _record_components(self, node: Node) -> None:
        for component in parts(node):
            if name := component.child_by_field_name("name"):
                with self.define("field", name, component):
                    self._annotate(component)
                    self.detail.value = self.typed(component)
                with self.define("method", name, component):
                    self.detail.value = self.emit(Function([], self.typed(component)))

    @on("type_parameter")
    def declare_type_parameter(self, node: Node) -> Ref:
        names = [part for part in parts(node) if part.type == "type_identifier"]
        bounds = self.each(node.children[-1]) if node.children[-1].type == "type_bound" else []
        for name in names:
            self.type_parameter(self.text(name), list(map(self.instance, bounds)))
        return UNKNOWN

    @on("integral_type")
    def integral_type(self, node: Node) -> Ref:
        return self.builtin(self.text(node))

    @on("enum_constant")
    def enum_constant(self, node: Node) -> Ref:
        with self.define("constant", node.child_by_field_name("name") or node, node):
            self._annotate(node)
            self.detail.value = self.this(node)
            self.field(node, "arguments")
            self.field(node, "body")
        return UNKNOWN

    # Members

    @on(
        "method_declaration constructor_declaration compact_constructor_declaration",
        "annotation_type_element_declaration",
    )
    def method(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        kind: Kind = "constructor" if "constructor" in node.type else "method"
        with self.define(kind, name or node.children[0], node, body):
            self._annotate(node)
            for part in node.named_children:
                if part.type in ("type_parameters", "throws"):
                    self.walk(part)
            self.detail.is_signature = body is None
            self.detail.value = self.function(node, "type")
        return UNKNOWN

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        listed = node.child_by_field_name("parameters")
        only = listed is not None and listed.type == "identifier"
        for position, parameter in enumerate([listed] if listed and only else parts(listed)):
            if parameter.type == "identifier":
                name, value = parameter, self.callback_parameter(expected, position)
                self.declare(self.text(name), value, typed=True)
            elif parameter.type == "spread_parameter":
                *_, written, name = parts(parameter)
                value, function.variadic = self.instance(self.visit(written)), True
                self.declare(self.text(name), self.builtin("list", value), typed=True)
            else:
                name = parameter.child_by_field_name("name") or parameter
                value = self.typed_variable(parameter)
            function.parameters.append(value)
            function.names.append(self.text(name))
            if annotations := self._annotations(parameter):
                function.decorators = (function.decorators or {}) | {position: annotations}
        function.required = len(function.parameters) - function.variadic

    def inferred_result(self, node: Node) -> Ref:
        return super().inferred_result(node) if node.type == "lambda_expression" else UNKNOWN

    @on("field_declaration constant_declaration")
    def field_declaration(self, node: Node) -> Ref:
        modifiers = node.children[0] if node.children[0].type == "modifiers" else None
        words = {word.type for word in modifiers.children} if modifiers else set()
        is_constant = node.type == "constant_declaration" or {"static", "final"} <= words
        for declarator in node.children_by_field_name("declarator"):
            with self.define("constant" if is_constant else "field", declarator.children[0], node):
                self._annotate(node)
                self.detail.value = self._initialised(self.typed(node), declarator)
        return UNKNOWN

    def _annotate(self, definition: Node) -> None:
        self.detail.decorators += self._annotations(definition)

    def _annotations(self, node: Node) -> list[Ref]:
        modifiers = node.child(0) if node.child_count else None
        is_modified = modifiers is not None and modifiers.type == "modifiers"
        return list(filter(None, self.each(modifiers))) if is_modified else []

    @on("annotation")
    def annotation(self, node: Node) -> Ref:
        declared, arguments = self.field(node, "name"), node.children[-1]
        value = self.call(declared, arguments)
        for element in arguments.named_children:
            if element.type == self.KEYWORD_ARGUMENT:
                self.member(declared, element.children[0])
        return value

    # Declared variables

    @on("formal_parameter resource")
    def typed_variable(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        if name is None:
            return self.walk(node)
        if node.type == "resource" and node.children[0].type == "modifiers":
            self.walk(node.children[0])
        value = self._initialised(self._written_type(node), node)
        self.declare(self.text(name), value, typed=True)
        return value

    def _written_type(self, node: Node) -> Ref:
        written = node.child_by_field_name("type")
        return UNKNOWN if written is None or self.text(written) == "var" else self.typed(node)

    def _initialised(self, declared: Ref, declarator: Node) -> Ref:
        if declarator.child_by_field_name("dimensions"):
            declared = self.builtin("list", declared)
        given = self.visit_as(declarator.child_by_field_name("value"), declared)
        # A string keeps its text, as a constant may name a route.
        is_string = type(self.table[given]) is Literal and self._is_string(declared)
        return given if is_string else self.holding(declared, given)

    def _is_string(self, declared: Ref) -> bool:
        instance = self.table[declared]
        name = self.table[instance.of] if type(instance) is Instance else None
        return type(name) is Name and name.name == "String"
