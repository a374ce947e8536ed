"""Ruby's classes, modules, methods and constants."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.facts import (
    UNKNOWN,
    Defined,
    Function,
    Part,
    Ref,
    Refined,
)
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts
from ctxd.model import Kind

_OPTIONAL = ("optional_parameter", "keyword_parameter", "block_parameter", "hash_splat_parameter")
_YARD = re.compile(
    rb"@(param|return) +(?:(\w+):? +)?\[(?:nil, *)?(Array<|Set<)?((?:::|[A-Z])[\w:]*+)>?"
    rb"(?:, *nil)?\](?: +(\w+))?"
)
RESULT = "return"  # stands beside the parameters' names, among a method's documented types


class RubyDefinitions(Lowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.is_static = False  # `self` is a class, and not one of its instances
        self.defines_static = False  # as in `class << self`
        self.method_name = ""
        self.method_arguments: list[Ref] = []  # what a bare `super` passes on
        self.yields: list[list[Ref]] = []
        self.documented: dict[str, Ref] = {}

    @contextmanager
    def self_being(self, *, static: bool, defines_static: bool = False) -> Iterator[None]:
        outer = self.is_static, self.defines_static
        self.is_static, self.defines_static = static, defines_static
        yield
        self.is_static, self.defines_static = outer

    def receiver(self, node: Node) -> Ref:
        """What `self` is."""
        return self.own_type(node) if self.is_static else self.this(node)

    def inside(self, node: Node | None) -> Ref:
        """The body of a definition or a block, after the comments that lie beside it."""
        if node is None:
            return UNKNOWN
        for child in node.named_children:
            if child.type == "comment":
                self.mark(self.landmarks.comments, child)
                self.comment(child)
        return self.field(node, "body")

    # Types

    @on("class module")
    def type_definition(self, node: Node) -> Ref:
        name, superclass = node.child_by_field_name("name"), node.child_by_field_name("superclass")
        if name is None:
            return self.walk(node)
        with self.define_type(name, node):
            for base in parts(superclass):
                self.inherit(base)
            self.inside(node)
        return UNKNOWN

    @contextmanager
    def define_type(self, name: Node, whole: Node) -> Iterator[None]:
        with self.define_constant("class", name, whole), self.self_being(static=True):
            yield

    @contextmanager
    def define_constant(self, kind: Kind, name: Node, whole: Node) -> Iterator[None]:
        """`detail.package` keeps the `A::B::` of `A::B::C`, as it is written."""
        last = name.child_by_field_name("name") or name
        path = self.source[name.start_byte : last.start_byte].decode()
        self.field(name, "scope")
        with self.define(kind, last, whole, owner=path.removesuffix("::").rpartition(":")[2]):
            self.detail.package = path
            yield

    def inherit(self, base: Node) -> None:
        """A superclass is named from outside its heir, which may have the same name."""
        inner, self.scope = self.scope, self.symbols[self.scope].parent
        found = self.field(base, "object") if base.type == "element_reference" else self.visit(base)
        self.scope = inner
        self.detail.bases.append(found)

    @on("singleton_class")
    def singleton_class(self, node: Node) -> Ref:
        opened = node.child_by_field_name("value")
        if opened is not None and opened.type in ("constant", "scope_resolution"):
            with self.define_type(opened, node), self.self_being(static=True, defines_static=True):
                return self.inside(node)
        self.visit(opened)
        with self.self_being(static=True, defines_static=True):
            return self.inside(node)

    # Methods

    @on("method singleton_method")
    def method(self, node: Node) -> Ref:
        name, of = node.child_by_field_name("name"), node.child_by_field_name("object")
        if name is None:
            return self.walk(node)
        named = of if of is not None and of.type == "constant" else None
        owner, is_static = self.text(named) if named else "", bool(of) or self.defines_static
        kind: Kind = "method" if owner or self.in_type else "function"
        if kind == "method" and self.text(name) == "initialize" and not is_static:
            kind = "constructor"
        index, listed = len(self.symbols), node.child_by_field_name("parameters")
        with self.define(kind, name, node, name, owner) as symbol:
            symbol.head_end = listed.end_point[0] + 1 if listed else symbol.line
            self.detail.receiver = self.visit(named)
            if symbol.doc_start:
                self._read_documentation(node, symbol.doc_start)
            self.method_body(node, symbol.name, is_static=is_static)
        return self.emit(Defined(index))

    def method_body(self, node: Node, name: str, *, is_static: bool) -> None:
        """Make a method, or a block that serves as one, the value of the current definition."""
        outer = self.method_name, self.method_arguments, self.yields, self.expected
        self.method_name, self.yields, self.expected = name, [], UNKNOWN
        self.detail.is_static = is_static
        result = self.documented.get(RESULT)
        with self.self_being(static=is_static):
            self.detail.value = self.function(node)
        function = self.table[self.detail.value]
        assert type(function) is Function
        if result:
            function.returns = self.emit(Refined(result, function.returns))
        if count := max(map(len, self.yields), default=0):
            given = [self.either(y[n] for y in self.yields if n < len(y)) for n in range(count)]
            function.parameters.append(self.emit(Function(given)))
            function.names.append("&")
        self.method_name, self.method_arguments, self.yields, self.expected = outer

    def _read_documentation(self, method: Node, first: int) -> None:
        """YARD's `@param name [Type]` and `@return [Type]`."""
        start = method.start_byte
        for _ in range(first_line(method) - first + 1):
            start = max(self.source.rfind(b"\n", 0, start), 0)
        for tag in _YARD.finditer(self.source, start, method.start_byte):
            first_name, *rest = tag[4].decode().split("::")
            named = self.name(first_name, None) if first_name else self.imported("")
            for name in rest:
                named = self.named_member(named, name, None)
            value = self.builtin("list", self.instance(named)) if tag[3] else self.instance(named)
            self.documented[
                RESULT if tag[1] == b"return" else (tag[2] or tag[5] or b"").decode()
            ] = value

    def parameters(self, node: Node, function: Function, expected: Ref) -> None:
        documented, self.documented = self.documented, {}
        listed = node.child_by_field_name("parameters")
        if listed is None and expected:
            self._declare_numbered(expected)
        for parameter in parts(listed):
            given = self.callback_parameter(expected, len(function.parameters))
            name = parameter.child_by_field_name("name") or parameter
            text, sort = self.text(name), parameter.type
            is_rest = sort in ("splat_parameter", "forward_parameter")
            default = self.field(parameter, "value")
            value = self.add_parameter(function, "*" * is_rest + text, given, default)
            function.variadic |= is_rest
            function.required += not is_rest and sort not in _OPTIONAL
            if declared := documented.get(text):
                value = self.emit(Refined(declared, value))
            if sort == "destructured_parameter":
                self.unpack(parameter, value)
            else:
                self.declare(text, self.builtin("list", value) if is_rest else value)
        if node.type in ("method", "singleton_method"):
            self.method_arguments = function.parameters[: function.required]

    def _declare_numbered(self, expected: Ref) -> None:
        first = self.callback_parameter(expected, 0)
        self.declare("_1", first)
        if "it" not in self.locals:
            self.declare("it", first)

    def unpack(self, targets: Node, value: Ref) -> None:
        for position, target in enumerate(parts(targets)):
            is_rest = target.type in ("rest_assignment", "splat_parameter")
            for named in parts(target) if is_rest else [target]:
                self.store(named, value if is_rest else value and self.emit(Part(value, position)))

    def store(self, target: Node, value: Ref) -> None:
        """Give a value to whatever stands left of `=`."""
        raise NotImplementedError

    def function_body(self, node: Node) -> None:
        if node.type == "lambda":
            node = node.child_by_field_name("body") or node
        self.returned.append(self.inside(node))
