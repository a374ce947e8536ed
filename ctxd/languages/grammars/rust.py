"""Rust's patterns, expressions and types."""

import re

import tree_sitter_rust
from tree_sitter import Node

from ctxd.languages.builder import first_line
from ctxd.languages.facts import (
    SUBSCRIPT,
    UNKNOWN,
    Call,
    Either,
    Element,
    Expected,
    Index,
    Member,
    Narrowed,
    Part,
    Ref,
    TypeOf,
    Unwrap,
)
from ctxd.languages.grammars.rust_items import positions
from ctxd.languages.grammars.rust_macros import RustMacros
from ctxd.languages.walk import on, parts

_WRAPPING_VARIANTS = {"Some", "Ok", "Ready"}
_WRAPPERS = {"Option", "Result", "Poll"}
# A container that is made empty, and so takes its type from what is put into it
_EMPTY = re.compile(
    rb"(None)|vec!\[\]|(Vec|VecDeque|(?:Hash|BTree)(?:Set|Map))"
    rb"::(?:new|default|with_capacity)\([^()]*(?:\(\))?\)"
)
_PLACEHOLDER = re.compile(r"\b_\b")
_PUTTING = ("push", "insert")
_DEFAULT = b"Default::default()"
_ARITHMETIC = {"+", "-", "*", "/", "|", "&"}


class Rust(RustMacros):
    GRAMMAR = tree_sitter_rust.language
    TEXT = {
        "string_literal": "string",
        "raw_string_literal": "string",
        "line_comment": "comment",
        "block_comment": "comment",
    }
    CALLBACKS = frozenset({"closure_expression"})
    RULES = {
        "selection": "field_expression",
        "comment": "line_comment block_comment",
        "scoped_statements": "block",
        "returning": "return_expression",
        "function": "closure_expression function_type",
        "path": "scoped_identifier scoped_type_identifier",
        "sequence": "array_expression",
        "sequence_type": "array_type",
        "tuple_value": "tuple_expression",
        "tuple_type": "tuple_type",
        "any_part": "trait_bounds bounded_type match_block",
        "last": "parenthesized_expression reference_expression unary_expression reference_type "
        "pointer_type dynamic_type abstract_type bracketed_type qualified_type unsafe_block "
        "async_block else_clause type_binding higher_ranked_trait_bound expression_statement",
        "assigning": "compound_assignment_expr",
        "skip": "integer_literal lifetime label visibility_modifier inner_attribute_item",
    }
    LANDMARKS = {
        "branches": "if_expression else_clause match_arm",
        "loops": "for_expression while_expression loop_expression",
        "returns": "return_expression",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._matched = UNKNOWN
        self._contents: dict[tuple[int, Ref], list[Either]] = {}  # of containers made empty
        self._call = UNKNOWN  # the one whose arguments are being read
        self._defaults: dict[int, Ref] = {}  # the type of each `Default::default()`, by its end

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        # In `a::b`, `a` is a module or a type even where a variable has that name.
        if self.source.startswith(b"::", node.end_byte):
            return self.type_name(node)
        size, value = len(self.table), self.variable(node)
        # Before a dot, a name that no `let` declares may be one that a macro binds.
        is_receiver = value >= size and self.source.startswith(b".", node.end_byte)
        return UNKNOWN if is_receiver and self.text(node).islower() else value

    @on("type_identifier crate super")
    def type_name(self, node: Node) -> Ref:
        name = self.text(node)
        if name == "_":
            return UNKNOWN
        return self.own_type(node) if name == "Self" else self.name(name, node)

    @on("primitive_type")
    def primitive(self, node: Node) -> Ref:
        return self.name(self.text(node), None)

    @on("self")
    def receiver(self, node: Node) -> Ref:
        in_path = self.source.startswith(b"::", node.end_byte)
        return self.type_name(node) if in_path else self.this(node)

    def variable(self, node: Node) -> Ref:
        return self.own_type(node) if self.text(node) == "Self" else super().variable(node)

    # Patterns

    @on("let_declaration let_condition")
    def let(self, node: Node) -> Ref:
        declared = self.typed(node)
        value, written = node.child_by_field_name("value"), node.child_by_field_name("type")
        given = self.visit_as(value, declared)
        self.field(node, "alternative")
        if value and (empty := _EMPTY.fullmatch(self.source, value.start_byte, value.end_byte)):
            given = self._empty("Option" if empty[1] else (empty[2] or b"Vec").decode())
        if written and declared and _PLACEHOLDER.search(self.text(written)):
            declared = self.either([declared, given])
        if pattern := node.child_by_field_name("pattern"):
            self.bind(pattern, self.holding(declared, given))
        return UNKNOWN

    def _empty(self, name: str) -> Ref:
        contents = [Either([]) for _ in range(2 if name.endswith("Map") else 1)]
        value = self.builtin(name, *map(self.emit, contents))
        self._contents[self.detail.host, value] = contents
        return value

    def _fill(self, container: Ref, values: list[Ref]) -> None:
        contents = self._contents.get((self.detail.host, container), ())
        for content, value in zip(reversed(contents), reversed(values), strict=False):
            content.options.append(value)

    def bind(self, pattern: Node, value: Ref) -> None:
        match pattern.type:
            case "identifier" if not self.text(pattern)[:1].isupper():
                self.declare(self.text(pattern), value)
            case "tuple_pattern" | "slice_pattern":
                items = positions(pattern)
                for position, item in enumerate(items):
                    self.bind(item, value and self.emit(Part(value, position)))
            case "tuple_struct_pattern":
                self._bind_variant(pattern, value)
            case "struct_pattern":
                whole = self.emit(Narrowed(value, self.field(pattern, "type")))
                for entry in parts(pattern)[1:]:
                    if name := entry.child_by_field_name("name"):
                        self.bind(entry.children[-1], self.member(whole, name))
            case "shorthand_field_identifier":
                self.declare(self.text(pattern), value)
            case (
                "ref_pattern"
                | "mut_pattern"
                | "reference_pattern"
                | "captured_pattern"
                | "or_pattern"
            ):
                for part in parts(pattern):
                    self.bind(part, value)
            case _:
                self.visit(pattern)

    def _bind_variant(self, pattern: Node, value: Ref) -> None:
        path, *items = positions(pattern)
        variant = self.emit(Narrowed(value, self.visit(path)))
        owner, _, name = self.text(path).rpartition("::")
        if owner and owner.rpartition("::")[2] not in _WRAPPERS:
            name = ""
        if name == "Err":
            self.landmarks.catches.append(first_line(pattern))
        for position, item in enumerate(items):
            if name in _WRAPPING_VARIANTS:
                self.bind(item, self.emit(Unwrap(value)))
            elif name == "Err":
                self.bind(item, self.emit(Part(value, 1)))
            else:
                self.bind(item, self.implied_member(variant, str(position)))

    @on("match_expression")
    def match(self, node: Node) -> Ref:
        outer, self._matched = self._matched, self.field(node, "value")
        value = self.field(node, "body")
        self._matched = outer
        return value

    @on("match_arm")
    def arm(self, node: Node) -> Ref:
        with self.own_locals():
            if pattern := node.child_by_field_name("pattern"):
                self.bind(pattern.children[0], self._matched)
                self.field(pattern, "condition")
            return self.field(node, "value")

    @on("if_expression while_expression")
    def conditional(self, node: Node) -> Ref:
        with self.own_locals():
            self.field(node, "condition")
            value = self.field(node, "consequence") or self.field(node, "body")
        return self.either([value, self.field(node, "alternative")])

    @on("for_expression")
    def loop(self, node: Node) -> Ref:
        items = self.field(node, "value")
        with self.own_locals():
            if pattern := node.child_by_field_name("pattern"):
                self.bind(pattern, self.emit(Element(items)))
            self.field(node, "body")
        return UNKNOWN

    # Values

    @on("call_expression")
    def calling(self, node: Node) -> Ref:
        function = node.children[0]
        if function.type == "identifier" and self.text(function) == "Err":
            self.landmarks.raises.append(first_line(node))
        if (
            self.source.startswith(_DEFAULT, node.start_byte)
            and function.type != "field_expression"
            and (expected := self._default_type(node))
        ):
            return self.call(self.named_member(self.emit(TypeOf(expected)), "default", node), None)
        callee = self.visit(function)
        value = self.call(callee, node.children[-1])
        method, call = self.table[callee], self.table[value]
        if type(method) is Member and type(call) is Call and method.name.startswith(_PUTTING):
            self._fill(method.of, call.arguments)
        return value

    def call(self, callee: Ref, arguments: Node | None) -> Ref:
        outer, self._call = self._call, len(self.table)
        ref = super().call(callee, arguments)
        self._call = outer
        return ref

    def visit_as(self, node: Node | None, expected: Ref) -> Ref:
        last = node and (next(reversed(parts(node)), None) if node.type == "block" else node)
        if last and self.source.endswith(_DEFAULT, 0, last.end_byte):
            self._defaults[last.end_byte] = expected
        return super().visit_as(node, expected)

    def _default_type(self, node: Node) -> Ref:
        if node.parent and node.parent.type == "arguments":
            return self.emit(Expected(self._call, parts(node.parent).index(node)))
        return self._defaults.pop(node.end_byte, UNKNOWN)

    @on("generic_type generic_type_with_turbofish")
    def applied_type(self, node: Node) -> Ref:
        of = self.field(node, "type")
        given = [self.visit(a) for a in parts(node.children[-1]) if a.type != "lifetime"]
        return self.emit(Index(of, given)) if given else of

    @on("generic_function")
    def generic_function(self, node: Node) -> Ref:
        self.field(node, "type_arguments")
        return self.field(node, "function")

    @on("struct_expression")
    def struct_expression(self, node: Node) -> Ref:
        value = self.typed(node, "name")
        for entry in parts(node.child_by_field_name("body")):
            if entry.type == "base_field_initializer":
                self.visit_as(entry.children[-1], value)
            elif written := parts(entry):
                field = self.member(value, entry.child_by_field_name("field") or written[-1])
                self.written(field, self.visit_as(written[-1], field))
        return value

    @on("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        size, target = len(self.table), self.field(node, "left")
        value = self.visit_as(node.child_by_field_name("right"), target)
        if target >= size:
            self.written(target, value)
        elif (self.detail.host, target) in self._contents:
            self._fill(target, [self.emit(Unwrap(value))])
        elif not target and (name := self.text(node.children[0])) in self.locals:
            self.locals[name].value = value  # as after `let name;`
        return UNKNOWN

    @on("try_expression await_expression")
    def unwrapping(self, node: Node) -> Ref:
        value = self.first(node)
        # An async function's result is written without its future, so there is nothing to take off.
        return self.emit(Unwrap(value)) if node.type == "try_expression" else value

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = node.children[1].type
        joined = operator == "+" and self.joined("str", left, right, node)
        return joined or (left if operator in _ARITHMETIC else UNKNOWN)

    @on("index_expression")
    def index(self, node: Node) -> Ref:
        """A call, as a type may implement `Index` for several kinds of key."""
        of, *keys = self.each(node) or [UNKNOWN]
        if not of or node.named_children[-1].type == "range_expression":
            return of
        return self.emit(Call(self.implied_member(of, SUBSCRIPT), keys))

    @on("type_cast_expression")
    def cast(self, node: Node) -> Ref:
        return self.instance(self.last(node))
