"""The many ways to define a function, a class or a variable in JavaScript."""

from contextlib import nullcontext

from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Defined, Either, Function, Part, Ref
from ctxd.languages.grammars.javascript_modules import WRAPPERS, JavaScriptModules
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

FUNCTIONS = frozenset({"arrow_function", "function_expression", "generator_function"})
_SIGNATURES = "function_signature method_signature abstract_method_signature"
_COMPONENTS = ("memo", "forwardRef", "observer")
PATTERN_NAMES = {"identifier", "shorthand_property_identifier_pattern"}


class JavaScriptDefinitions(JavaScriptModules):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._free: dict[str, list[tuple[int, Ref]]] = {}  # names not yet declared, with their host
        self._block_start = 0
        self._defining: Node | None = None

    def this(self, node: Node) -> Ref:
        bound = self.locals.get("this")
        return bound.value if bound else super().this(node)

    def variable(self, node: Node) -> Ref:
        name = self.source[node.start_byte : node.end_byte].decode()
        if local := self.locals.get(name):
            return local.value
        if name == "exports":
            return self.own_exports(node)
        ref = self.name(name, node)
        self._free.setdefault(name, []).append((self.detail.host, ref))
        return ref

    @on("statement_block")
    def block_statement(self, node: Node) -> Ref:
        outer, self._block_start = self._block_start, len(self.table)
        self.scoped_statements(node)
        self._block_start = outer
        return UNKNOWN

    def _hoist(self, name: str, value: Ref) -> None:
        """A closure may use a variable that its block declares further down."""
        uses = self._free.get(name, [])
        while uses and uses[-1][0] == self.detail.host and uses[-1][1] >= self._block_start:
            self.table[uses.pop()[1]] = Either([value])

    @on("function_declaration generator_function_declaration method_definition", _SIGNATURES)
    def function_definition(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        if name is None:
            return self.walk(node)
        kind: Kind = "method" if "method" in node.type else "function"
        if kind == "function":
            self.locals.pop(self.text(name), None)
        elif self.text(name) == "constructor":
            kind = "constructor"
        self.define_function(kind, name, node, node, expected=self.take_expected())
        return UNKNOWN

    def define_function(
        self,
        kind: Kind,
        name: Node,
        whole: Node,
        node: Node,
        owner: str = "",
        expected: Ref = 0,
        *,
        is_attached: bool = False,
    ) -> Ref:
        """With `is_attached`, the owner is a name at the top level."""
        index, body = len(self.symbols), node.child_by_field_name("body")
        with self.define(kind, name, whole, body, owner) as symbol:
            symbol.name = symbol.name.strip("'\"`")
            self.attach_attributes()
            self.decorate(whole.children_by_field_name("decorator"))
            if name.type == "computed_property_name":
                self.walk(name)
            if is_attached:
                self.detail.receiver = self.name(owner, None)
            elif kind == "function" and symbol.name[:1].isupper():
                self.holder = self.detail  # it may be called with `new`
            self.detail.is_signature = body is None
            self.detail.is_private = body is not None and _is_plain_declaration(whole)
            self.detail.is_property = kind == "method" and any(
                child.type == "get" for child in node.children
            )
            declared = UNKNOWN if whole is node else self.declared_type(node)
            self.expected = declared or (expected if self.in_function else UNKNOWN)
            self._defining = node
            self.detail.value = self.function(node)
        return self.emit(Defined(index))

    def declared_type(self, value: Node) -> Ref:
        """The type written for the variable or field that a function is assigned to."""
        return UNKNOWN

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        known = len(self.detail.generics)
        self.field(node, "type_parameters")
        function.generics = self.detail.generics[known:] or None
        if node.type != "arrow_function":
            is_definition = self._defining == node
            self.declare("this", super().this(node) if is_definition else UNKNOWN)
        only = node.child_by_field_name("parameter")
        listed = [only] if only else parts(node.child_by_field_name("parameters"))
        for parameter in listed:
            contextual = self.callback_parameter(expected, len(function.parameters))
            self.parameter(parameter, function, contextual)

    def parameter(self, node: Node, function: Function, contextual: Ref) -> None:
        default = UNKNOWN
        if node.type == "assignment_pattern":
            node, default = node.named_children[0], self.field(node, "right")
        self.bind(node, self.named_parameter(function, node, contextual, default))

    def named_parameter(self, function: Function, pattern: Node, known: Ref, default: Ref) -> Ref:
        """One that is destructured has no name."""
        name = self.text(pattern) if pattern.type == "identifier" else ""
        if pattern.type == "rest_pattern":
            function.variadic = True
            name, known = (
                f"*{self.text(pattern.children[-1])}",
                known or self.builtin("list", UNKNOWN),
            )
        return self.add_parameter(function, name, known, default)

    def inferred_result(self, node: Node) -> Ref:
        result = super().inferred_result(node)
        is_async = result and any(child.type == "async" for child in node.children)
        return self.builtin("Promise", result) if is_async else result

    @on("class class_declaration abstract_class_declaration")
    def class_definition(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or node.children[0]
        return self.define_class(name, node, node)

    def define_class(self, name: Node, whole: Node, node: Node) -> Ref:
        index = len(self.symbols)
        with self.define("class", name, whole, node.child_by_field_name("body")), self.own_locals():
            self.locals.pop("this", None)
            for part in parts(node):
                if part.type == "class_heritage":
                    self.detail.bases = self.heritage(part)
                elif part.type == "class_body":
                    self.attach_attributes()
                    self.walk(part)
                elif part != name:
                    self.visit(part)
        return self.emit(Defined(index))

    def heritage(self, node: Node) -> list[Ref]:
        return self.each(node)

    @on("field_definition public_field_definition property_signature")
    def field_definition(self, node: Node) -> Ref:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        if name:
            self.define_value("field", name, node, node, node.child_by_field_name("value"))
        return UNKNOWN

    def define_value(
        self, kind: Kind, name: Node, whole: Node, node: Node, value: Node | None
    ) -> Ref:
        """Define a name by what it is given: a function, a class or anything else."""
        if function := self._function_in(value):
            kind = "method" if kind == "field" else "function"
            return self.define_function(kind, name, whole, function)
        if value and value.type == "class":
            return self.define_class(name, whole, value)
        index = len(self.symbols)
        with self.define(kind, name, whole):
            self.decorate(node.children_by_field_name("decorator"))
            declared = self.typed(node)
            given = self.visit_as(value, declared)
            self.detail.value = self.holding(declared, given)
        return self.emit(Defined(index))

    def _function_in(self, value: Node | None) -> Node | None:
        """The function in `() => ...`, `(() => ...) as T` or `memo(() => ...)`."""
        while value and value.type not in FUNCTIONS:
            if value.type == "call_expression" and self.text(value.children[0]).endswith(
                _COMPONENTS
            ):
                value = value.children[-1]
            elif value.type not in WRAPPERS:
                return None
            value = next(iter(parts(value)), None)
        return value

    @on("lexical_declaration variable_declaration")
    def declaration(self, node: Node) -> Ref:
        kind: Kind = "constant" if node.children[0].type == "const" else "variable"
        declarators = parts(node)
        for declarator in declarators:
            if pattern := declarator.child_by_field_name("name"):
                whole = node if len(declarators) == 1 else declarator
                self._declarator(kind, pattern, whole, declarator)
        return UNKNOWN

    def _declarator(self, kind: Kind, pattern: Node, whole: Node, node: Node) -> None:
        value = node.child_by_field_name("value")
        is_local = self.in_function or self.block != self.top_block
        if source := self.required(value):
            self.alias_required(pattern, source)
        elif pattern.type == "identifier" and (not is_local or (value and value.type in FUNCTIONS)):
            self.locals.pop(self.text(pattern), None)
            self.define_value(kind, pattern, whole, node, value)
        else:
            declared = self.typed(node)
            given = self.visit_as(value, declared)
            self.bind(pattern, self.holding(declared, given), typed=bool(declared))
            self._hoist(self.text(pattern), declared or given)
            if not is_local:
                self._define_unpacked(kind, pattern, whole)

    def _define_unpacked(self, kind: Kind, pattern: Node, whole: Node) -> None:
        """Turn the variables that a top-level pattern has bound into definitions."""
        if pattern.type in PATTERN_NAMES and (local := self.locals.pop(self.text(pattern), None)):
            with self.sharing_table(), self.define(kind, pattern, whole):
                self.detail.value = local.value
        for part in parts(pattern):
            self._define_unpacked(kind, part, whole)

    def bind(self, pattern: Node, value: Ref, *, typed: bool = False) -> None:
        match pattern.type:
            case kind if kind in PATTERN_NAMES:
                self.declare(self.text(pattern), value, typed=typed)
            case "array_pattern":
                for position, part in enumerate(parts(pattern)):
                    self.bind(part, value and self.emit(Part(value, position)))
            case "object_pattern":
                for entry in parts(pattern):
                    self._bind_entry(entry, value)
            case "assignment_pattern" | "object_assignment_pattern":
                default = self.field(pattern, "right")
                self.bind(pattern.named_children[0], value or default)
            case "rest_pattern":
                self.bind(pattern.children[-1], value)
            case _:
                self.visit(pattern)

    def _bind_entry(self, entry: Node, record: Ref) -> None:
        if entry.type == "rest_pattern":
            self.bind(entry, record)
            return
        key = entry if entry.type in PATTERN_NAMES else entry.children[0]
        self.bind(entry.child_by_field_name("value") or entry, self.member(record, key))

    @on("object")
    def object_literal(self, node: Node) -> Ref:
        expected, fields, spread = self.take_expected(), {}, []
        for entry in parts(node):
            if entry.type == "spread_element":
                spread.append(self.last(entry))
            elif entry.type == "shorthand_property_identifier":
                fields[self.text(entry)] = self.variable(entry)
            elif key := entry.child_by_field_name("key") or entry.child_by_field_name("name"):
                fields[self.text(key).strip("'\"")] = self._property(key, entry, expected)
        return self.either([self.record(fields), *spread])

    def _property(self, key: Node, entry: Node, record: Ref) -> Ref:
        value = entry.child_by_field_name("value") or entry
        expected = self.implied_member(record, self.text(key))
        if function := entry if value is entry else self._function_in(value):
            with self.sharing_table() if expected else nullcontext():
                return self.define_function("method", key, entry, function, expected=expected)
        if key.type == "computed_property_name":
            self.walk(key)
        return self.visit_as(value, expected)


def _is_plain_declaration(node: Node) -> bool:
    """Whether it declares a name at the top level, without `export`."""
    return node.type.endswith("_declaration") and getattr(node.parent, "type", "") == "program"
