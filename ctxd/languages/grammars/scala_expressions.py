"""Scala: types, expressions and patterns."""

from collections.abc import Iterator

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    UNWRITTEN,
    Call,
    Element,
    Function,
    Member,
    Name,
    Part,
    Ref,
    Unwrap,
)
from ctxd.languages.grammars.extensible import (
    Argument,
    ExtensibleLowering,
    child,
    children,
    following,
)
from ctxd.languages.walk import on, parts

_COMPARISONS = {"==", "!=", "&&", "||", "eq", "ne"}
_BLOCKS = ("block", "indented_block")
_FUNCTIONS = ("lambda_expression", "case_block", "indented_cases", "colon_argument")


class ScalaExpressions(ExtensibleLowering):
    CALLBACKS = frozenset({*_BLOCKS, *_FUNCTIONS, "parenthesized_expression"})
    LITERALS = {"Char": "character_literal"}
    RULES = {
        "returning": "return_expression",
        "last": "lazy_parameter_type repeated_parameter_type upper_bound guard",
        "first": "annotated_type method_value singleton_type try_expression vararg",
        "any_part": "compound_type",
        "string": "string interpolated_string",
        "truth": "boolean_literal",
        "tuple_value": "tuple_expression",
        "tuple_type": "tuple_type",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._placeholders: tuple[Function, Ref] | None = None  # the function that `_` makes

    # Types

    @on("type_identifier stable_type_identifier projected_type generic_type")
    def written_type(self, node: Node) -> Ref:
        given = []
        if node.type == "generic_type":
            node, given = node.children[0], self.each(node.children[-1])
        of = self.visit(node.children[0]) if node.children else None
        return self.named_type(node.children[-1] if node.children else node, given, of)

    @on("function_type")
    def function_type(self, node: Node) -> Ref:
        taken = [self.instance(ref) for ref in self.each(child(node, "parameter_types"))]
        return self.emit(Function(taken, self.typed(node, "return_type"), len(taken)))

    @on("infix_type")
    def infix_type(self, node: Node) -> Ref:
        return self.either([self.field(node, "left"), self.field(node, "right")])

    @on("ascription_expression")
    def ascription(self, node: Node) -> Ref:
        value = self.visit(node.children[0])
        return self.typed(node) or value

    # Names and members

    @on("identifier operator_identifier")
    def identifier(self, node: Node) -> Ref:
        keyword = {"this": self.this, "super": self.base}.get(self.text(node))
        return keyword(node) if keyword else self.variable(node)

    @on("field_expression stable_identifier postfix_expression")
    def access(self, node: Node) -> Ref:
        of, name = self.visit(node.children[0]), node.children[-1]
        match self.text(name):
            case "this":  # in `A.this`, the class rather than its companion
                return self.instance(self.class_named(self.text(node.children[0])))
            case "super":
                return self.base(node)
        return self.member(of, name)

    def class_named(self, name: str) -> Ref:
        return self.emit(Name(name, UNWRITTEN, 0, self.scope, arity=0))

    @on("generic_function")
    def generic_function(self, node: Node) -> Ref:
        function, given = node.children[0], self.each(node.children[-1])
        value, name = self.visit(function), self.text(function).rpartition(".")[2]
        if name in ("asInstanceOf", "implicitly", "summon", "mock") and given:
            return self.instance(given[0])
        return self.builtin("Class", *map(self.instance, given)) if name == "classOf" else value

    # Calls

    def arguments(self, listed: Node | None) -> list[Argument]:
        if listed is not None and listed.type != "arguments":
            return [(None, listed)]
        return [
            (a.children[0], a.children[-1])
            if a.type == "assignment_expression" and a.children[0].type == "identifier"
            else (None, a)
            for a in parts(listed)
        ]

    def is_callback(self, node: Node) -> bool:
        return node.type in self.CALLBACKS or _has_placeholder(node)

    def argument(self, node: Node) -> Ref:
        is_operand = node.parent is not None and node.parent.type == "infix_expression"
        if is_operand or not _has_placeholder(node):
            return self.visit(node)
        outer, expected = self._placeholders, self.take_expected()
        with self.signature(node) as function:
            self._placeholders = function, expected
            self.returned.append(self.visit(node))
        self._placeholders = outer
        return self.emit(function)

    @on("wildcard")
    def placeholder(self, node: Node) -> Ref:
        if self._placeholders is None:
            return UNKNOWN
        function, expected = self._placeholders
        value = self.callback_parameter(expected, len(function.parameters))
        self.parameter(function, "_", value, optional=False)
        return value

    @on("call_expression")
    def invocation(self, node: Node) -> Ref:
        function, listed, types = node.children[0], node.children[-1], []
        if child(listed, "using"):
            self.walk(listed)
            return self.visit(function)
        if function.type == "generic_function":
            function, types = function.children[0], self.each(function.children[-1])
        if function.type != "identifier":
            callee = self.visit(function)
        elif self.text(function) == "this":
            is_chained = self.scope_kind == "constructor"
            callee = (
                self.constructor(self.this(node), function)
                if is_chained
                else self.named_member(self.this(node), "apply", function)
            )
        elif local := self.locals.get(self.text(function)):
            callee = self.named_member(local.value, "apply", function)
        else:
            callee = self.visit(function)
        ref = self.call_with(callee, self.arguments(listed), types)
        call = self.table[ref]
        assert isinstance(call, Call)
        call.counted = not child(listed, "vararg")
        return ref

    @on("infix_expression")
    def infix(self, node: Node) -> Ref:
        left, right = node.children[0], node.children[-1]
        operator = node.child_by_field_name("operator") or node
        name = self.text(operator)
        if name in _COMPARISONS or name == "->":
            values = self.visit(left), self.visit(right)
            return self.builtin("tuple", *values) if name == "->" else self.builtin("Boolean")
        if name.endswith(":"):
            left, right = right, left
        of = self.visit(left)
        many = right.type == "tuple_expression"
        arguments: list[Argument] = [(None, part) for part in (parts(right) if many else [right])]
        ref = self.call_with(self.member(of, operator), arguments)
        call = self.table[ref]
        assert isinstance(call, Call)
        call.counted = not many
        return (name == "+" and self.joined(self.STRING, of, call.arguments[0], node)) or ref

    @on("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        left, sign = node.children[0], node.children[1]
        value = self.visit(node.children[-1])
        if left.type == "call_expression":
            keys = self.each(left.children[-1])
            self.operate(self.visit(left.children[0]), "update", sign, [*keys, value])
        elif isinstance(target := self.table[self.write(left, value)], Member) and left.children:
            self.operate(target.of, f"{target.name}_=", sign, [value])
        return UNKNOWN

    @on("prefix_expression")
    def prefix(self, node: Node) -> Ref:
        value = self.last(node)
        self.operate(value, f"unary_{node.children[0].type}", node, [])
        return self.builtin("Boolean") if node.children[0].type == "!" else value

    # Blocks and lambdas

    @on(*_BLOCKS, "parenthesized_expression")
    def body(self, node: Node) -> Ref:
        expected, inner = self.take_expected(), parts(node)
        if len(inner) == 1 and _has_placeholder(inner[0]):
            self.expected = expected
            return self.argument(inner[0])
        if len(inner) == 1 and (node.type not in _BLOCKS or inner[0].type in _FUNCTIONS):
            return self.visit_as(inner[0], expected)
        with self.sharing_table():
            return self.scoped_statements(node)

    @on("lambda_expression colon_argument")
    def closure(self, node: Node) -> Ref:
        expected, inner = self.take_expected(), parts(node)
        if not child(node, "=>", "?=>"):
            return self.visit_as(inner[-1] if inner else None, expected)
        listed, *body = inner or [node]
        with self.signature(node) as function:
            for position, binding in enumerate(
                parts(listed) if listed.type == "bindings" else [listed]
            ):
                value = self.typed(binding) or self.callback_parameter(expected, position)
                name = self.text(binding.child_by_field_name("name") or binding)
                self.parameter(function, name, value, optional=False)
            self.returned += [self.visit(statement) for statement in body][-1:]
        return self.emit(function)

    @on("case_block indented_cases")
    def partial_function(self, node: Node) -> Ref:
        given = self.callback_parameter(self.take_expected(), 0)
        with self.signature(node) as function:
            self.parameter(function, "_", given, optional=False)
            self.returned.append(self._cases(node, given))
        return self.emit(function)

    @on("match_expression")
    def match(self, node: Node) -> Ref:
        return self._cases(node.child_by_field_name("body"), self.field(node, "value"))

    def _cases(self, block: Node | None, subject: Ref) -> Ref:
        return self.either([self.case(clause, subject) for clause in parts(block)])

    @on("case_clause")
    def case(self, node: Node, subject: Ref = UNKNOWN) -> Ref:
        self.mark(self.landmarks.branches, node)
        pattern, *rest = parts(node) or [node]
        with self.own_locals(), self.sharing_table():
            self.bind(pattern, subject)
            return self.either([self.visit(part) for part in rest][-1:])

    @on("if_expression")
    def conditional(self, node: Node) -> Ref:
        return self.either(self.each(node)[1:])

    @on("for_expression")
    def comprehension(self, node: Node) -> Ref:
        sources = []
        with self.own_locals():
            for step in children(child(node, "enumerators"), "enumerator"):
                if source := following(step, "<-") or following(step, "="):
                    value = self.visit(source)
                    if child(step, "<-"):
                        sources.append(value)
                        value = self.emit(Element(value))
                    self.bind(parts(step)[0], value)
                for guard in children(step, "guard"):
                    self.visit(guard)
            yielded = self.emit(Function([UNKNOWN], self.field(node, "body")))
        mapped = self.implied_member(sources[0], "map") if sources else UNKNOWN
        return mapped and self.emit(Call(mapped, [yielded]))

    # Patterns

    def bind(self, pattern: Node, value: Ref) -> Ref:
        """Declare a pattern's variables. Returns what is known of a value that matches it."""
        match pattern.type:
            case "identifier" if self.text(pattern)[:1].islower() or self.text(pattern)[:1] == "_":
                self.declare(self.text(pattern), value, typed=True)
            case "typed_pattern":
                return self.bind(pattern.children[0], self.typed(pattern))
            case "capture_pattern":
                inner = pattern.children[-1]
                matched = (
                    self.builtin("list", value)
                    if inner.type == "repeat_pattern"
                    else self.bind(inner, value)
                )
                self.declare(self.text(pattern.children[0]), matched, typed=True)
            case "case_class_pattern":
                return self._extract(pattern, value)
            case "infix_pattern":  # as in `head :: tail`
                self.bind(pattern.children[0], value and self.emit(Element(value)))
                self.field(pattern, "operator")
                self.bind(pattern.children[-1], value)
            case "tuple_pattern":
                inner_parts = parts(pattern)
                for position, part in enumerate(inner_parts):
                    self.bind(
                        part, self.emit(Part(value, position)) if len(inner_parts) > 1 else value
                    )
            case "alternative_pattern" | "identifiers":
                for part in parts(pattern):
                    self.bind(part, value)
            case "wildcard" | "repeat_pattern":
                pass
            case _:
                return self.visit(pattern) or value
        return value

    def _extract(self, pattern: Node, value: Ref) -> Ref:
        written, *inner = parts(pattern)
        name = written.children[-1] if written.children else written
        if written.children:
            extractor = self.member(self.visit(written.children[0]), name)
        else:
            extractor = self.variable(name)
        if self.text(name) in ("Some", "List", "Seq", "Array", "Success", "Right", "Left"):
            for part in inner:
                self.bind(part, self.emit(Part(value, int(self.text(name) == "Right"))))
            return value
        made = (
            self.instance(self.class_named(self.text(name))) if not written.children else extractor
        )
        call = Call(self.named_member(extractor, "unapply", name), [], counted=False)
        result = self.emit(Unwrap(self.emit(call)))
        for position, part in enumerate(inner):
            extracted = self.emit(Part(result, position)) if len(inner) > 1 else result
            self.bind(part, self.either([self.emit(Part(made, position)), extracted]))
        return self.either([made, value])

    # Literals

    @on("integer_literal floating_point_literal")
    def number(self, node: Node) -> Ref:
        suffix = self.text(node)[-1].lower()
        if node.type == "integer_literal":
            return self.builtin("Long" if suffix == "l" else "Int")
        return self.builtin("Float" if suffix == "f" else "Double")

    @on("interpolated_string_expression")
    def interpolated(self, node: Node) -> Ref:
        is_standard = self.text(node.children[0]) in ("s", "f", "raw")
        return self.visit(node.children[-1]) if is_standard else self.last(node)

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        """The grammar has no nodes for the text."""
        quotes = 3 if self.source.startswith(b'"""', node.start_byte) else 1
        start = node.start_byte + quotes
        for hole in children(node, "interpolation"):
            yield self.source[start : hole.start_byte].decode(errors="ignore")
            yield self.last(hole)
            start = hole.end_byte
        yield self.source[start : node.end_byte - quotes].decode(errors="ignore")


def _has_placeholder(node: Node) -> bool:
    """Whether `_` makes a function of an expression, as in `_.name` and `f(_)`."""
    match node.type:
        case "field_expression" | "generic_function" | "postfix_expression" | "match_expression":
            operands = node.children[:1]
        case "infix_expression" | "prefix_expression":
            operands = [node.children[0], node.children[-1]]
        case "call_expression":
            operands = [node.children[0], *children(node.children[-1], "wildcard")]
        case _:
            return False
    return any(operand.type == "wildcard" or _has_placeholder(operand) for operand in operands)
