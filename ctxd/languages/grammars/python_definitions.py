"""Python's definitions and imports."""

from tree_sitter import Node

from ctxd.languages.builder import first_line, last_line
from ctxd.languages.facts import (
    UNKNOWN,
    Element,
    Function,
    Ref,
    TypeOf,
)
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind, Symbol


class PythonDefinitions(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._receiver = UNKNOWN  # what the next function's first parameter is
        self._yielded: list[Ref] = []

    @on("function_definition class_definition decorated_definition")
    def definition(self, whole: Node) -> Ref:
        node = whole.child_by_field_name("definition") or whole
        name, body = node.child_by_field_name("name"), node.child_by_field_name("body")
        if name is None or body is None:
            return self.walk(whole)
        self.locals.pop(self.text(name), None)
        is_class = node.type == "class_definition"
        with self.define("class" if is_class else self._function_kind(name), name, whole) as symbol:
            self._read_head(symbol, node, body)
            decorators = [] if node is whole else self._decorators(whole)
            self._type_parameters(node.child_by_field_name("type_parameters"))
            if is_class:
                self._class(node, body)
            else:
                self._function(node, symbol, decorators)
        return UNKNOWN

    def _function_kind(self, name: Node) -> Kind:
        if not self.in_type:
            return "function"
        return "constructor" if self.text(name) == "__init__" else "method"

    def _read_head(self, symbol: Symbol, node: Node, body: Node) -> None:
        symbol.head_end = next((first_line(c) for c in node.children if c.type == ":"), symbol.line)
        opening = body.child(0) if body.child_count else None
        if opening and opening.type == "expression_statement":
            doc = opening.children[0]
            if doc.type == "string" and first_line(doc) > symbol.head_end:
                symbol.doc_start, symbol.doc_end = first_line(doc), last_line(doc)

    def _decorators(self, whole: Node) -> list[str]:
        decorators = [child for child in whole.named_children if child.type == "decorator"]
        self.decorate(decorators)
        return [self.text(d).partition("(")[0].rpartition(".")[2].strip("@ ") for d in decorators]

    def _type_parameters(self, node: Node | None) -> None:
        for parameter in parts(node):
            name, *bounds = parts(parts(parameter)[0]) or [parameter]
            self.type_parameter(self.text(name), [self.instance(self.visit(b)) for b in bounds])

    def _class(self, node: Node, body: Node) -> None:
        self.detail.bases = self.each(node.child_by_field_name("superclasses"))
        with self.own_locals():
            self.visit(body)

    def _function(self, node: Node, symbol: Symbol, decorators: list[str]) -> None:
        if symbol.owner and "staticmethod" not in decorators:
            self._receiver = self.this(node)
            if "classmethod" in decorators or symbol.name in ("__new__", "__init_subclass__"):
                self._receiver = self.emit(TypeOf(self._receiver))
        self.detail.is_property = any(name.endswith("property") for name in decorators)
        self.detail.is_signature = "overload" in decorators
        outer, self._yielded = self._yielded, []
        self.detail.value = self.function(node)
        if symbol.owner and self._returns_its_receiver(node):
            function = self.table[self.detail.value]
            assert type(function) is Function
            function.returns = self.instance(self.own_type(node))
        self._yielded = outer

    def _returns_its_receiver(self, node: Node) -> bool:
        """As in `def copy(self: T) -> T`, the older way to say `Self`."""
        result = node.child_by_field_name("return_type")
        first = parts(node.child_by_field_name("parameters"))[:1] if result else []
        if not result or not first or first[0].type != "typed_parameter":
            return False
        name, returned = self.text(first[0]).replace(" ", ""), self.text(result)
        return name in (f"self:{returned}", f"cls:type[{returned}]", f"cls:Type[{returned}]")

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        receiver, self._receiver = self._receiver, UNKNOWN
        declared = []
        for position, parameter in enumerate(parts(node.child_by_field_name("parameters"))):
            name, value, default = self._parameter(parameter, function)
            typed = bool(value) and not name.startswith("*")
            if receiver and not position:
                value, function.required = receiver, 0
            elif name != "/":
                given = value or self.callback_parameter(expected, position)
                value = self.add_parameter(function, name, given, default)
            declared.append((name.lstrip("*") or name, value, typed))
        # Only now, because a default or an annotation cannot see the other parameters.
        for name, value, typed in declared:
            self.declare(name, value, typed=typed)

    def _parameter(self, node: Node, function: Function) -> tuple[str, Ref, Ref]:
        """Its name, its declared type and its default."""
        if node.type == "identifier":
            function.required += 1
            return self.text(node), UNKNOWN, UNKNOWN
        annotated, default = self.typed(node), self.field(node, "value")
        target = node.child_by_field_name("name") or node
        if node.type == "typed_parameter":
            target = node.named_children[0]
            function.required += target.type == "identifier"
        name = self.text(target)
        if name.startswith("*"):
            function.variadic = True
            packed = ("dict", UNKNOWN) if name.startswith("**") else ("list",)
            return name, self.builtin(packed[0], *packed[1:], annotated), UNKNOWN
        return name, annotated and self.holding(annotated, default), default

    def inferred_result(self, node: Node) -> Ref:
        if self._yielded and node.type != "lambda":
            return self.builtin("Iterator", self.either(self._yielded))
        return super().inferred_result(node)

    @on("yield")
    def yielding(self, node: Node) -> Ref:
        value = self.last(node)
        delegates = node.child_count > 2
        self._yielded.append(self.emit(Element(value)) if delegates else value)
        return UNKNOWN

    @on("type_alias_statement")
    def type_alias(self, node: Node) -> Ref:
        left = node.named_children[0].named_children[0]
        name, *parameters = parts(left) or [left]
        with self.define("type", name, node):
            self._type_parameters(parameters[0] if parameters else None)
            self.detail.value = self.field(node, "right")
        return UNKNOWN

    # Imports

    @on("import_statement")
    def import_modules(self, node: Node) -> Ref:
        for name, alias, _ in self._imported_names(node):
            module = name if alias else name.partition(".")[0]
            self.mentions.update(name.split("."))
            self.detail.aliases.setdefault(alias or module, self.imported(module))
        return UNKNOWN

    @on("import_from_statement")
    def import_names(self, node: Node) -> Ref:
        module = self.text(node.named_children[0])
        self.mentions.update(module.split("."))
        for name, alias, written in self._imported_names(node):
            self.detail.aliases.setdefault(
                alias or name, self.imported(module, name, within=written)
            )
        if node.named_children[-1].type == "wildcard_import":
            self.detail.wildcards.append(self.imported(module))
        return UNKNOWN

    def _imported_names(self, node: Node) -> list[tuple[str, str, Node]]:
        return [
            (words[0], words[-1] if len(words) > 1 else "", written)
            for written in node.children_by_field_name("name")
            if (words := self.text(written).split())
        ]
