"""Dart's imports and definitions. A named constructor is a method that returns its type."""

from tree_sitter import Node

from ctxd.languages.builder import last_line
from ctxd.languages.facts import UNKNOWN, Function, Ref
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

PART = "part"  # the package of a file that belongs to another's library

_VARIABLES = ("static_final_declaration_list", "initialized_identifier_list")
_TYPE_PARTS = ("type_identifier", "type_arguments", "nullable_type", "function_type", "record_type")
_TYPES: dict[str, Kind] = {"enum_declaration": "enum", "extension_declaration": "extension"}


def child(node: Node, node_type: str) -> Node | None:
    return next((part for part in node.named_children if part.type == node_type), None)


class DartDefinitions(Lowering):
    def values(self, nodes: list[Node]) -> list[Ref]:
        """One for each of the expressions or types that some siblings make up."""
        raise NotImplementedError

    def value(self, nodes: list[Node]) -> Ref:
        return next(reversed(self.values(nodes)), UNKNOWN)

    def lower(self, root: Node) -> None:
        self.members(root)

    @on("import_specification library_export part_directive")
    def directive(self, node: Node) -> Ref:
        uri = self.text(parts(node)[0]).strip("'\"").partition("'")[0]
        prefix = child(node, "identifier")
        shown = [
            self.text(name)
            for part in parts(node)
            if part.type == "combinator" and part.children[0].type == "show"
            for name in parts(part)
        ]
        names = self.file.aliases if node.type == "import_specification" else self.file.exports
        if prefix:
            self.file.aliases[self.text(prefix)] = self.imported(uri)
        elif shown:
            names.update({name: self.imported(uri, name, within=node) for name in shown})
        elif node.type == "import_specification":
            self.file.includes.append(uri)
        else:
            self.file.reexports.append(self.imported(uri))
        if node.type == "part_directive":
            self.file.includes.append(uri)
            self.mentions.add(uri.rpartition("/")[2])  # by which the part finds its library
        return UNKNOWN

    @on("part_of_directive")
    def part_of(self, node: Node) -> Ref:
        self.file.package = PART
        return UNKNOWN

    @on("class_body extension_body enum_body declaration")
    def members(self, node: Node) -> Ref:
        written: list[Node] = []  # the type of the variables that follow
        for part in node.named_children:
            if part.type in _TYPE_PARTS:
                written.append(part)
                continue
            if part.type in _VARIABLES:
                for variable in parts(part):
                    self._variable(variable, written)
            elif part.type.endswith("_signature"):
                self._method(part)
            elif part.type == "annotation":
                self.attribute(part)
            elif part.type not in ("function_body", "initializers", "redirection"):
                self.visit(part)
            written = []
        return UNKNOWN

    @on("class_definition mixin_declaration enum_declaration extension_declaration")
    def type_definition(self, node: Node) -> Ref:
        kind = _TYPES.get(node.type, "class")
        extended = node.children_by_field_name("class")
        name = child(node, "type_identifier" if kind == "extension" else "identifier")
        if name is None:
            return self.walk(node)
        with self.define(kind, name, node, node.children[-1]):
            self.visit(child(node, "type_parameters"))
            self.decorate([part for part in parts(node) if part.type == "annotation"])
            if kind == "extension":
                self.detail.receiver = self.value([part for part in extended if part.is_named])
            else:
                self._bases(node)
            self.visit(node.children[-1])
        return UNKNOWN

    def _bases(self, node: Node) -> None:
        for part in parts(node):
            if part.type in ("superclass", "mixins", "interfaces"):
                self._bases(part)
        own = self.values([part for part in parts(node) if part.type in _TYPE_PARTS])
        self.detail.bases += own

    @on("type_parameter")
    def generic(self, node: Node) -> Ref:
        bound = self.instance(self.visit(child(node, "type_bound")))
        self.type_parameter(self.text(child(node, "type_identifier") or node), [bound])
        return UNKNOWN

    @on("type_alias")
    def alias(self, node: Node) -> Ref:
        name, *rest = parts(node)
        with self.define("type", name, node):
            self.detail.value = self.value(rest)
        return UNKNOWN

    @on("enum_constant")
    def constant(self, node: Node) -> Ref:
        with self.define("field", node.child_by_field_name("name") or node, node):
            self.detail.value = self.this(node)
            self.values(parts(node)[1:])
        return UNKNOWN

    def _variable(self, node: Node, written: list[Node]) -> None:
        name, *given = parts(node) or [node]
        is_constant = node.type == "static_final_declaration"
        kind: Kind = "constant" if is_constant else "field" if self.in_type else "variable"
        with self.define(kind, name, node):
            self.attach_attributes()
            declared, value = self.instance(self.value(written)), self.value(given)
            self.detail.value = declared or value

    @on("initialized_variable_definition")
    def local(self, node: Node) -> Ref:
        name, inner = node.child_by_field_name("name"), parts(node)
        at = inner.index(name) if name in inner and name else 0
        declared, value = self.instance(self.value(inner[:at])), self.value(inner[at + 1 :])
        self.declare(self.text(inner[at]), declared or value, typed=bool(declared))
        return UNKNOWN

    @on("lambda_expression")
    def local_function(self, node: Node) -> Ref:
        self._method(parts(node)[0])
        return UNKNOWN

    def _method(self, whole: Node) -> None:
        signature = parts(whole)[0] if whole.type == "method_signature" else whole
        following = whole.next_named_sibling
        body = following if following and following.type == "function_body" else None
        names = [p for p in parts(signature) if p.type in ("identifier", "binary_operator")]
        is_maker = "constructor" in signature.type
        if is_maker:  # what follows its parameters is where it redirects to
            given = child(signature, "formal_parameter_list") or signature
            names = [name for name in names if name.start_byte < given.end_byte]
        kind: Kind = "method" if self.in_type else "function"
        kind = "constructor" if is_maker and len(names) == 1 else kind
        with self.define(kind, (names or signature.children)[-1], whole, body) as symbol:
            symbol.end_line = last_line(body or whole)
            self.attach_attributes()
            self.detail.is_property = signature.type == "getter_signature"
            self.detail.is_signature = body is None and not is_maker
            self.visit(child(signature, "type_parameters"))
            written = self.value([part for part in parts(signature) if part.type in _TYPE_PARTS])
            result = self.this(whole) if is_maker else self.instance(written)
            starts = child(whole, "initializers") or child(whole.parent or whole, "initializers")
            self.detail.value = self._function(signature, [starts, body], result)

    @on("function_expression")
    def closure(self, node: Node) -> Ref:
        return self._function(node, [node.child_by_field_name("body")], UNKNOWN)

    def _function(self, head: Node, bodies: list[Node | None], result: Ref) -> Ref:
        function, expected, outer = Function([]), self.take_expected(), self.returned
        self.returned = []
        with self.own_locals(), self.sharing_table():
            self._parameters(child(head, "formal_parameter_list"), function, expected)
            self.returned += [self.visit(body) for body in bodies]
        function.returns, self.returned = result or self.either(self.returned), outer
        return self.emit(function)

    def _parameters(self, listed: Node | None, function: Function, expected: Ref) -> None:
        for part in parts(listed):
            if part.type == "optional_formal_parameters":
                self._parameters(part, function, expected)
            elif part.type != "formal_parameter":
                self.visit(part)
            else:
                inner = child(part, "constructor_param") or child(part, "super_formal_parameter")
                name = child(inner or part, "identifier") or part
                written = self.value([p for p in parts(part) if p.type in _TYPE_PARTS])
                if inner:  # it sets the field of its name
                    value = self.member(self.this(part), name)
                    self.written(value)
                else:
                    given = self.callback_parameter(expected, len(function.parameters))
                    value = self.instance(written) or given
                function.parameters.append(value)
                function.names.append(self.text(name))
                self.declare(self.text(name), value, typed=bool(written))
