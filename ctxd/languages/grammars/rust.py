"""Rust's patterns, expressions and types."""

import re

import tree_sitter_rust
from tree_sitter import Node, Parser

from ctxd.languages.builder import first_line
from ctxd.languages.facts import HOLE, UNKNOWN, Builtin, Element, Index, Literal, Part, Ref, Unwrap
from ctxd.languages.grammars.rust_items import RustItems, positions
from ctxd.languages.lowering import on, parts

_WRAPPING_VARIANTS = {"Some", "Ok", "Ready"}
_ARITHMETIC = {"+", "-", "*", "/", "|", "&"}
_UNWRAPPING_MACROS = {"ready", "try_ready", "try", "tri"}
_PANICS = {"panic", "unreachable", "todo", "unimplemented", "bail"}
_FORMAT_FIELD = re.compile(r"\{\{|\{(\w*)(?::[^{}]*)?\}")
_DEEPEST_MACRO = 8  # each level is parsed again


class Rust(RustItems):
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
        "assigning": "assignment_expression compound_assignment_expr",
        "skip": "integer_literal lifetime label primitive_type "
        "visibility_modifier inner_attribute_item extern_crate_declaration",
    }
    LANDMARKS = {
        "branches": "if_expression else_clause match_arm",
        "loops": "for_expression while_expression loop_expression",
        "returns": "return_expression",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._matched = UNKNOWN
        self._macro_depth = 0

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        # In `a::b`, `a` is a module or a type even where a variable has that name.
        in_path = self.source.startswith(b"::", node.end_byte)
        return self.type_name(node) if in_path else self.variable(node)

    @on("type_identifier crate super")
    def type_name(self, node: Node) -> Ref:
        name = self.text(node)
        return self.own_type(node) if name == "Self" else self.name(name, node)

    @on("self")
    def receiver(self, node: Node) -> Ref:
        in_path = self.source.startswith(b"::", node.end_byte)
        return self.type_name(node) if in_path else self.this(node)

    def variable(self, node: Node) -> Ref:
        return self.own_type(node) if self.text(node) == "Self" else super().variable(node)

    # Patterns

    @on("let_declaration let_condition")
    def let(self, node: Node) -> Ref:
        declared, given = self.typed(node), self.field(node, "value")
        self.field(node, "alternative")
        if pattern := node.child_by_field_name("pattern"):
            self.bind(pattern, declared or given)
        return UNKNOWN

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
                whole = self.typed(pattern)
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
        variant, name = self.instance(self.visit(path)), self.text(path).rpartition(":")[2]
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
        return self.call(self.visit(function), node.children[-1])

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
        self.field(node, "body")
        return value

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
        return self.emit(Index(self.first(node), []))

    @on("type_cast_expression")
    def cast(self, node: Node) -> Ref:
        return self.instance(self.last(node))

    @on("macro_invocation")
    def macro(self, node: Node) -> Ref:
        path = node.children[0]
        name = self.text(path).rpartition(":")[2]
        self.name(f"{name}!", path)
        if name in _PANICS:
            self.landmarks.raises.append(first_line(node))
        value = self._macro_body(node.named_children[-1])
        if name in _UNWRAPPING_MACROS:
            return self.emit(Unwrap(value))
        if name == "format":
            return self._formatted(value, node)
        return value if name == "vec" else UNKNOWN

    def _formatted(self, arguments: Ref, node: Node) -> Ref:
        listed = self.table[arguments]
        first, *given = (listed.arguments if type(listed) is Builtin else None) or [arguments]
        if type(template := self.table[first]) is not Literal:
            return UNKNOWN
        holes: list[Ref] = []

        def hole(field: re.Match[str]) -> str:
            if field[1] is None:
                return "{"
            if local := self.locals.get(field[1]):
                holes.append(local.value)
            else:
                holes.append(given.pop(0) if given and not field[1] else UNKNOWN)
            return HOLE

        text = _FORMAT_FIELD.sub(hole, template.text).replace("}}", "}")
        return self.literal("str", text, node, holes)

    def _macro_body(self, tokens: Node) -> Ref:
        """The grammar leaves a macro's arguments as tokens, yet most are ordinary Rust."""
        if self._macro_depth >= _DEEPEST_MACRO or not tokens.named_child_count:
            return UNKNOWN
        root = Parser(self.language(), included_ranges=[tokens.range]).parse(self.source).root_node
        self._macro_depth += 1
        value = self.last(root)
        self._macro_depth -= 1
        return value
