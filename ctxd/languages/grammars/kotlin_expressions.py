"""Kotlin: types, statements and expressions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from ctxd.languages.facts import (
    RECEIVER,
    UNKNOWN,
    UNWRITTEN,
    Call,
    Element,
    Function,
    Index,
    Instance,
    Name,
    Narrowed,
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
from ctxd.languages.lowering import on, parts

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")

_LAST = 255  # the position of a trailing lambda, however many parameters come before it
_VARIABLE = re.compile(r"[^\W\d]\w*")
_COMPARISONS = {"==", "!=", "===", "!==", "<", ">", "<=", ">=", "&&", "||"}
_WITHOUT_IT = {"apply", "run", "with", "launch", "async", "withContext", "synchronized", "lazy"}
_PREFIXED = ("binary_expression", "unary_expression", "infix_expression", "range_expression")


class KotlinExpressions(ExtensibleLowering):
    CALLBACKS = frozenset({"lambda_literal", "function_body"})
    LITERALS = {"Char": "character_literal"}
    RULES = {
        "returning": "return_expression",
        "base": "super_expression",
        "last": "parenthesized_expression nullable_type parenthesized_type type_projection "
        "spread_expression labeled_expression",
        "first": "non_nullable_type",
        "string": "string_literal multiline_string_literal",
        "sequence": "collection_literal",
        "stepping": "unary_expression",
        "skip": "label",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.receivers: list[Ref] = []  # of the extensions and lambdas around, innermost first
        self.casts: dict[str, Ref] = {}  # the types that `is` has found, by what it was asked of
        self.constructor_parameters: dict[str, Node] = {}  # that are not properties
        self._callee = ""  # of the lambda that comes next
        self._subject = UNKNOWN  # of the `with` around it

    # Types

    @on("user_type")
    def user_type(self, node: Node) -> Ref:
        value = None
        for name in children(node, "identifier"):
            after = name.next_sibling
            given = self.each(after) if after and after.type == "type_arguments" else []
            value = self.named_type(name, given, value)
        self.visit(child(node, "type_modifiers"))
        return value or UNKNOWN

    @on("function_type")
    def function_type(self, node: Node) -> Ref:
        *before, listed, result = [p for p in parts(node) if p.type != "type_modifiers"] * (
            1 if child(node, "function_type_parameters") else 2
        )
        taken = [
            self.declared(p) if p.type == "parameter" else self.value_of(p) for p in parts(listed)
        ]
        function = Function(taken, self.value_of(result), len(taken))
        function.receiver = self.value_of(before[0]) if before else UNKNOWN
        return self.emit(function)

    def value_of(self, written: Node | None) -> Ref:
        return self.instance(self.visit(written))

    def declared(self, node: Node) -> Ref:
        """A value of the type after a node's colon."""
        written = following(node, ":")
        while written and written.type == "type_modifiers":
            self.visit(written)
            written = written.next_named_sibling
        return self.value_of(written)

    # Names

    @on("identifier")
    def identifier(self, node: Node) -> Ref:
        name = self.text(node)
        if name in ("true", "false", "null"):
            return UNKNOWN if name == "null" else self.truth(node)
        held = self._variable(name)
        return self._cast(name, self.bare(name, node) if held is None else held)

    def _variable(self, name: str) -> Ref | None:
        if local := self.locals.get(name):
            return local.value
        parameter = self.constructor_parameters.get(name)
        return self.declared(parameter) if parameter else None

    def bare(self, name: str, within: Node) -> Ref:
        receivers = self._implicit()
        ref = self.name(name, within)
        mention = self.table[ref]
        assert isinstance(mention, Name)
        mention.receivers = receivers
        return ref

    def _implicit(self) -> Ref:
        return self.either([self.instance(self.casts.get("this", UNKNOWN)), *self.receivers])

    @on("this_expression")
    def this_expression(self, node: Node) -> Ref:
        label = child(node, "identifier")
        if label and (local := self.locals.get(f"@{self.text(label)}")):
            return local.value
        if label:
            return self.instance(self.name(self.text(label), None))
        if receivers := self._implicit():
            return self.emit(Name("this", UNWRITTEN, 0, self.scope, receivers=receivers))
        return self.this(node)

    @contextmanager
    def receiving(self, receiver: Ref, label: str) -> Iterator[None]:
        outer = self.receivers, self.casts
        self.casts = self.casts.copy()
        if receiver:
            self.receivers = [receiver, *self.receivers]
            self.declare(f"@{label}", receiver)
        yield
        self.receivers, self.casts = outer

    # Variables

    def bind(self, target: Node | None, value: Ref) -> None:
        if target and target.type == "multi_variable_declaration":
            for position, part in enumerate(parts(target)):
                self.bind(part, value and self.emit(Part(value, position)))
        elif target and (name := child(target, "identifier")):
            self.casts.pop(self.text(name), None)
            self.declare(self.text(name), self.declared(target) or value, typed=True)

    def target(self, node: Node) -> Node | None:
        return child(node, "variable_declaration", "multi_variable_declaration")

    def local_property(self, node: Node) -> Ref:
        self.visit(child(node, "modifiers"))
        value = self.initial_value(node, UNKNOWN)
        self.bind(self.target(node), value)
        return value

    def initial_value(self, node: Node, declared: Ref) -> Ref:
        if delegate := child(node, "property_delegate"):
            held = self.emit(Unwrap(self.last(delegate)))
            return declared or held
        return self.initialised(declared, following(node, "="))

    @on("assignment")
    def assignment(self, node: Node) -> Ref:
        if node.children[-1].type != "lambda_literal":
            return self.assigning(node)
        return self.visit_as(node.children[-1], self.write(node.children[0]))

    @on("for_statement")
    def loop(self, node: Node) -> Ref:
        element = self.emit(Element(self.visit(following(node, "in"))))
        with self.own_locals():
            self.bind(self.target(node), element)
            self.visit(following(node, ")"))
        return UNKNOWN

    @on("block")
    def body(self, node: Node) -> Ref:
        outer, self.casts = self.casts, self.casts.copy()
        value, self.casts = self.scoped_statements(node), outer
        return value

    @on("try_expression")
    def attempt(self, node: Node) -> Ref:
        return self.first(node)

    @on("catch_block")
    def catch(self, node: Node) -> Ref:
        with self.own_locals():
            self.bind(node, UNKNOWN)
            return self.visit(child(node, "block"))

    # Type tests

    def _cast(self, text: str, value: Ref) -> Ref:
        tested = self.casts.get(text)
        return self.emit(Narrowed(value, tested)) if tested else value

    @on("is_expression as_expression")
    def type_test(self, node: Node) -> Ref:
        self.field(node, "left")
        tested = self.field(node, "right")
        if node.children[1].type != "as?":
            self.casts[self.text(node.children[0])] = tested
        return self.instance(tested) if node.type == "as_expression" else self.builtin("Boolean")

    @on("if_expression")
    def conditional(self, node: Node) -> Ref:
        before, condition = self.casts.copy(), node.child_by_field_name("condition")
        self.visit(condition)
        is_negated = condition is not None and "!" in self.text(condition).replace("!=", "")
        values = []
        for branch in parts(node)[1:]:
            values.append(self.visit(branch))
            if not is_negated:  # if it is, the test holds in all that follows
                self.casts = before
        return self.either(values)

    @on("when_expression")
    def when(self, node: Node) -> Ref:
        subject, tested, values = child(node, "when_subject"), "", []
        with self.own_locals():
            if subject and (variable := self.target(subject)):
                self.local_property(subject)
                tested = self.text(variable.children[0])
            elif subject:
                self.walk(subject)
                tested = self.text(subject)[1:-1].strip()
            for entry in children(node, "when_entry"):
                self.mark(self.landmarks.branches, entry)
                before, self.casts = self.casts, self.casts.copy()
                *conditions, result = parts(entry) or [entry]
                found = [
                    self.last(c) if c.type == "type_test" else self.visit(c) for c in conditions
                ]
                if [condition.type for condition in conditions] == ["type_test"]:
                    self.casts[tested] = found[0]
                values.append(self.visit(result))
                self.casts = before
        return self.either(values)

    # Lambdas

    @on("lambda_literal")
    def closure(self, node: Node) -> Ref:
        expected, listed = self.take_expected(), child(node, "lambda_parameters")
        label, subject = self._callee, self._subject
        self._callee, self._subject = "", UNKNOWN
        receiver = subject or self.callback_parameter(expected, RECEIVER)
        with self.signature(node) as function, self.receiving(receiver, label):
            for position, parameter in enumerate(parts(listed)):
                self.bind(parameter, value := self.callback_parameter(expected, position))
                function.parameters.append(value)
                function.names.append(self.text(parameter).partition(":")[0])
            if not listed and label not in _WITHOUT_IT:
                self.casts.pop("it", None)
                self.declare("it", self.callback_parameter(expected, 0))
            self.returned.append(self.statements(node))
        return self.emit(function)

    @on("lambda_parameters")
    def lambda_parameters(self, node: Node) -> Ref:
        return UNKNOWN

    @on("function_body")
    def function_result(self, node: Node) -> Ref:
        expected, last = self.take_expected(), node.children[-1]
        value = self.visit_as(last, expected)
        return UNKNOWN if last.type == "block" and node.child_count == 1 else value

    # Calls and members

    def arguments(self, listed: Node | None) -> list[Argument]:
        found = [parts(argument) for argument in children(listed, "value_argument")]
        return [
            (a[0] if len(a) > 1 and a[0].type == "identifier" else None, a[-1]) for a in found if a
        ]

    def position_of(self, argument: Node, call: Call) -> int:
        holder = argument.parent
        if holder and holder.type == "value_argument":
            return len(call.arguments)
        self._subject = call.arguments[0] if self._callee == "with" and call.arguments else UNKNOWN
        return _LAST

    @on("call_expression")
    def invocation(self, node: Node) -> Ref:
        callee, inner = node.children[0], node
        trailing = child(child(node, "annotated_lambda"), "lambda_literal")
        if trailing and callee.type == "call_expression" and not child(node, "value_arguments"):
            callee, inner = callee.children[0], callee
        arguments = self.arguments(child(inner, "value_arguments"))
        types = self.each(child(inner, "type_arguments"))
        return self._invoke(
            callee, [*arguments, (None, trailing)] if trailing else arguments, types
        )

    def _invoke(self, node: Node, arguments: list[Argument], types: list[Ref]) -> Ref:
        # The grammar reads `a + f<T>()` as a call of the sum.
        while node.type in _PREFIXED and node.children[-1].is_named:
            for operand in parts(node)[:-1]:
                self.visit(operand)
            node = node.children[-1]
        name = self.text(node.children[-1] if node.children else node)
        held = self._variable(name) if node.type == "identifier" else None
        if held and self._is_function(held):
            callee = held
        elif node.type == "identifier":
            callee = self.bare(name, node)
        elif node.type == "navigation_expression":
            callee = self.member(self.visit(node.children[0]), node.children[-1])
        else:
            callee = self.visit(node)
        ref = self.call_with(callee, self._labelled(arguments, name), types)
        call = self.table[ref]
        assert isinstance(call, Call)
        call.counted = all(value.type != "spread_expression" for _, value in arguments)
        if held and callee != held:  # so it is also a function's name, or has `invoke`
            invoke = self.named_member(held, "invoke", node)
            return self.either([ref, self.emit(Call(invoke, call.arguments, counted=False))])
        return ref

    def _labelled(self, arguments: list[Argument], callee: str) -> Iterator[Argument]:
        for argument in arguments:
            self._callee = callee
            yield argument
        self._callee = ""

    def _is_function(self, ref: Ref) -> bool:
        value = self.table[ref]
        return type(self.table[value.of] if type(value) is Instance else value) is Function

    @on("navigation_expression callable_reference")
    def navigation(self, node: Node) -> Ref:
        first, name = node.children[0], node.children[-1]
        if not child(node, "::"):
            value = self.member(self.visit(first), name)
            return self._cast(self.text(node), value) if self.casts else value
        of = self._qualifier(first)
        if self.text(name) == "class":
            return self.builtin("Class", self.instance(of))
        callee = self.member(of, name) if first.is_named else self.bare(self.text(name), name)
        self.emit(Call(callee, [], counted=False))
        return callee

    def _qualifier(self, node: Node) -> Ref:
        """What stands before `::`. The grammar takes a value for a type."""
        if node.type != "user_type" or child(node, "type_arguments"):
            return self.visit(node) if node.is_named else UNKNOWN
        first, *rest = children(node, "identifier")
        value = self.this_expression(first) if self.text(first) == "this" else self.visit(first)
        for name in rest:
            value = self.member(value, name)
        return value

    @on("infix_expression")
    def infix(self, node: Node) -> Ref:
        left, *name, right = parts(node) * (1 if node.named_child_count > 1 else 2)
        of = self.visit(left)
        if not name or self.text(name[0]) == "to":
            return self.builtin("Pair", of, self.visit(right))
        return self.call_with(self.member(of, name[0]), [(None, right)])

    @on("index_expression")
    def subscript(self, node: Node) -> Ref:
        of = self.first(node)
        return of and self.emit(Index(of, []))

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        left, right = node.children[0], node.children[-1]
        operator = (node.child_by_field_name("operator") or node).type
        if operator == ">" and right.type == "lambda_literal" and child(left, "<"):
            # The grammar reads `f<T> { }` as two comparisons.
            return self._invoke(left.children[0], [(None, right)], [self.visit(left.children[-1])])
        first, second = self.visit(left), self.visit(right)
        if operator in _COMPARISONS:
            return self.builtin("Boolean")
        if operator == "?:":
            return self.either([first, second])
        return (operator == "+" and self.joined(self.STRING, first, second, node)) or first

    # Literals

    @on("number_literal float_literal")
    def number(self, node: Node) -> Ref:
        suffix = self.text(node)[-1]
        if node.type == "float_literal":
            return self.builtin("Float" if suffix in "fF" else "Double")
        return self.builtin("Long" if suffix == "L" else "Int")

    def string_pieces(self, node: Node) -> Iterator[str | Ref]:
        """The grammar reads `$name` as two pieces of text."""
        held = ""
        for piece in node.named_children:
            text = self.text(piece)
            if piece.type == "interpolation":
                yield held
                yield self.last(piece)
                text = ""
            elif held and (name := _VARIABLE.match(text)):
                value = self._variable(name[0])
                yield self.bare(name[0], piece) if value is None else value
                text = text[name.end() :]
            else:
                yield held
            held = "$" if text == "$" else ""
            yield "" if held else text
        yield held
