"""PHP's namespaces, imports, classes, members and functions."""

from collections import deque

from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Builtin, Defined, Function, Instance, Ref, Refined
from ctxd.languages.grammars.php_types import PhpTypes, Tokens, variable_in
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

DOCUMENTED = "@"  # among a class's fields, goes before a member that only its doc comment declares

_TYPE_KINDS: dict[str, Kind] = {
    "class_declaration": "class",
    "trait_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_BASE_TAGS = ("extends", "implements", "template-extends", "template-implements")


class PhpDefinitions(PhpTypes):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.typed_fields: set[str] = set()
        self._documented: dict[str, Tokens] = {}  # the current function's parameters

    # Namespaces

    @on("namespace_definition")
    def namespace(self, node: Node) -> Ref:
        """The only namespace of a file is its package. Each of several is a definition."""
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        package = self.text(name).replace("\\", ".") if name else ""
        self.mentions.update(package.split("."))
        is_alone = sum(other.type == node.type for other in parts(node.parent)) == 1
        if name is None or body is None or is_alone:
            self.file.package = self.file.package or package
            return self.visit(body)
        with self.define("namespace", name, node, body) as symbol:
            symbol.owner, _, symbol.name = package.rpartition(".")
            return self.visit(body)

    @on("namespace_use_declaration")
    def imports(self, node: Node) -> Ref:
        group = node.child_by_field_name("body")
        prefix = f"{self.text(parts(node)[0])}\\" if group else ""
        for clause in parts(group or node):
            if written := parts(clause):
                *package, name = (prefix + self.text(written[0])).strip("\\").split("\\")
                self.mentions.update(package)
                alias = self.text(written[-1]) if len(written) > 1 else name
                place = written[0].children[-1] if written[0].child_count else written[0]
                self.detail.aliases[alias] = self.imported(".".join(package), name, within=place)
        return UNKNOWN

    # Types

    @on(*_TYPE_KINDS)
    def type_definition(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or node.children[0]
        with self.define(_TYPE_KINDS[node.type], name, node, node.child_by_field_name("body")):
            self._describe_type(node)
        return UNKNOWN

    @on("anonymous_class")
    def anonymous_class(self, node: Node) -> Ref:
        index, body = len(self.symbols), node.child_by_field_name("body")
        keyword = next((child for child in node.children if child.type == "class"), node)
        with self.sharing_table(), self.define("class", keyword, node, body) as symbol:
            symbol.name = "<class>"
            self._describe_type(node)
        return self.emit(Defined(index))

    def _describe_type(self, node: Node) -> None:
        tags, outer, self.typed_fields = self.tags(node), self.typed_fields, set()
        self.declare_templates(tags)
        self._annotate(node)
        applied = {
            tokens[0].rpartition("\\")[2]: tokens for tag, tokens in tags if tag in _BASE_TAGS
        }
        for clause in parts(node):
            for base in (
                parts(clause) if clause.type in ("base_clause", "class_interface_clause") else ()
            ):
                self.detail.bases.append(self._base(base, applied))
        for tag, tokens in tags:
            if tag.startswith("property"):
                self.set_field(DOCUMENTED + variable_in(tokens)[1:], self.doc_type(tokens))
            elif tag == "method" and "(" in tokens:
                self._documented_method(tokens)
        self.field(node, "body")
        self.typed_fields = outer

    def _base(self, written: Node, applied: dict[str, Tokens]) -> Ref:
        """With the type arguments that `@extends Base<A>` gives it."""
        base, tokens = self.visit(written), applied.get(self.text(written).rpartition("\\")[2])
        return self.applied(base, tokens) if tokens else base

    def _documented_method(self, tokens: Tokens) -> None:
        *result, name = list(tokens)[: tokens.index("(")] or [""]
        if len(result) > 1 and result[0] == "static":
            del result[0]
        self.set_field(DOCUMENTED + name, self.emit(Function([], self.doc_type(deque(result)))))

    @on("use_declaration")
    def traits(self, node: Node) -> Ref:
        self.detail.bases[:0] = filter(None, self.each(node))  # they hide what is inherited
        return UNKNOWN

    def _attributes(self, node: Node) -> list[Node]:
        groups = parts(node.child_by_field_name("attributes"))
        return [attribute for group in groups for attribute in parts(group)]

    def _annotate(self, node: Node) -> None:
        self.detail.decorators += map(self.visit, self._attributes(node))

    # Constants and properties

    @on("const_declaration")
    def constants(self, node: Node) -> Ref:
        for element in parts(node):
            if element.type == "const_element":
                with self.define("constant", element.children[0], node):
                    self.field(node, "type")
                    self.detail.value = self.visit(element.children[-1])
        return UNKNOWN

    @on("enum_case")
    def enum_case(self, node: Node) -> Ref:
        with self.define("constant", node.child_by_field_name("name") or node, node):
            self._annotate(node)
            self.field(node, "value")
            self.detail.value = self.this(node)
        return UNKNOWN

    @on("property_declaration")
    def properties(self, node: Node) -> Ref:
        documented = next((tokens for tag, tokens in self.tags(node) if tag == "var"), None)
        for element in parts(node):
            if element.type == "property_element":
                self._property(node, element, documented)
        return UNKNOWN

    def _property(self, whole: Node, element: Node, documented: Tokens | None) -> None:
        variable = element.child_by_field_name("name") or element
        with self.define("field", variable.children[-1], whole) as symbol:
            symbol.name = symbol.name.lstrip("$")
            self._annotate(whole)
            declared = self.declared(whole, "type", documented and documented.copy())
            self.detail.value = self.refined(declared, self.field(element, "default_value"))
            if declared and whole.child_by_field_name("type"):
                self.typed_fields.add(symbol.name)
            if whole.children[-1].type == "property_hook_list":
                with self.sharing_table():
                    self.walk(whole.children[-1])

    # Functions

    @on("function_definition method_declaration")
    def function_definition(self, node: Node) -> Ref:
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None:
            return self.walk(node)
        tags, is_constructor = self.tags(node), self.text(name) == "__construct"
        kind: Kind = (
            "function" if not self.in_type else "constructor" if is_constructor else "method"
        )
        documented = {variable_in(tokens): tokens for tag, tokens in tags if tag == "param"}
        with self.define(kind, name, node, body):
            self.declare_templates(tags)
            self._annotate(node)
            self.detail.is_signature = body is None
            self.detail.is_private = any(map(self._hides, node.named_children))
            self._documented = {name: tokens.copy() for name, tokens in documented.items()}
            self.detail.value = self.function(node, "")
            results = [tokens for tag, tokens in tags if tag == "return"]
            self._declare_result(node, self.detail.value, results[-1] if results else None)
        for parameter in parts(node.child_by_field_name("parameters")) if is_constructor else ():
            if parameter.type == "property_promotion_parameter":
                variable = self.text(parameter.child_by_field_name("name") or parameter)
                self._promoted(parameter, documented.get(variable))
        return UNKNOWN

    def _hides(self, modifier: Node) -> bool:
        return modifier.type == "visibility_modifier" and self.text(modifier) != "public"

    def _promoted(self, parameter: Node, documented: Tokens | None) -> None:
        """The field that a constructor's parameter declares."""
        variable = parameter.child_by_field_name("name") or parameter
        with self.define("field", variable.children[-1], parameter) as symbol:
            symbol.name = symbol.name.lstrip("$")
            self.detail.value = self.declared(parameter, "type", documented)

    @on("anonymous_function arrow_function")
    def closure(self, node: Node) -> Ref:
        ref = self.function(node, "")
        self._declare_result(node, ref, None)
        return ref

    def _declare_result(self, node: Node, ref: Ref, documented: Tokens | None) -> None:
        function, declared = self.table[ref], self.declared(node, "return_type", documented)
        if declared and type(function) is Function:
            function.returns = self.refined(declared, function.returns)

    def refined(self, declared: Ref, value: Ref) -> Ref:
        """A library's type, such as a collection, may leave out what the value is known to hold."""
        written = self.table[declared]
        is_scalar = type(written) is Instance and type(self.table[written.of]) is Builtin
        if declared and value and not is_scalar:
            return self.emit(Refined(declared, value))
        return self.holding(declared, value)

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        documented, self._documented = self._documented, {}
        for parameter in parts(node.child_by_field_name("parameters")):
            name = self.text(parameter.child_by_field_name("name") or parameter).lstrip("&")
            is_rest = parameter.type == "variadic_parameter"
            declared = self.declared(parameter, "type", documented.get(name))
            given = self.callback_parameter(expected, len(function.parameters))
            default = self.field(parameter, "default_value")
            label = "*" * is_rest + name.lstrip("$")
            value = self.add_parameter(function, label, declared or given, default)
            value = self.refined(declared, given) if declared else value
            function.variadic |= is_rest
            function.required += not is_rest and not parameter.child_by_field_name("default_value")
            if attributes := list(map(self.visit, self._attributes(parameter))):
                function.decorators = (function.decorators or {}) | {
                    len(function.parameters) - 1: attributes
                }
            self.declare(name, self.builtin("list", value) if is_rest else value)
            if parameter.type == "property_promotion_parameter" and not declared:
                self.set_field(label, value)
