"""Kotlin: lambdas, calls and other expressions."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ctxd.languages.facts import (
    RECEIVER,
    UNKNOWN,
    Call,
    Function,
    Index,
    Instance,
    Ref,
)
from ctxd.languages.grammars.extensible import (
    Argument,
    child,
    children,
)
from ctxd.languages.grammars.kotlin_variables import KotlinVariables
from ctxd.languages.walk import on, parts

_LAST = 255  # the position of a trailing lambda, however many parameters come before it
_VARIABLE = re.compile(r"[^\W\d]\w*")
_COMPARISONS = {"==", "!=", "===", "!==", "<", ">", "<=", ">=", "&&", "||"}
_OPERATORS = {"+": "plus", "-": "minus", "*": "times", "/": "div", "%": "rem"}
_OPERATORS |= dict.fromkeys(("<", ">", "<=", ">="), "compareTo")
_WITHOUT_IT = {"apply", "run", "with", "launch", "async", "withContext", "synchronized", "lazy"}
_PREFIXED = ("binary_expression", "unary_expression", "infix_expression", "range_expression")


class KotlinExpressions(KotlinVariables):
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
        self._callee = ""  # of the lambda that comes next
        self._subject = UNKNOWN  # of the `with` around it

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
        held = self.held_by(name) if node.type == "identifier" else None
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
            return self.smart_cast(self.text(node), value) if self.casts else value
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
        of, *keys = self.each(node) or [UNKNOWN]
        holder = node.parent
        if holder and holder.type == "assignment" and holder.children[0] == node:
            self.operate(of, "set", node.children[1], [*keys, UNKNOWN])
        else:
            self.operate(of, "get", node.children[1], keys)
        return of and self.emit(Index(of, []))

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        left, right = node.children[0], node.children[-1]
        sign = node.child_by_field_name("operator") or node
        operator = sign.type
        if operator == ">" and right.type == "lambda_literal" and child(left, "<"):
            # The grammar reads `f<T> { }` as two comparisons.
            return self._invoke(left.children[0], [(None, right)], [self.visit(left.children[-1])])
        first, second = self.visit(left), self.visit(right)
        if operator in _OPERATORS:
            self.operate(first, _OPERATORS[operator], sign, [second])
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
                value = self.held_by(name[0])
                yield self.bare(name[0], piece) if value is None else value
                text = text[name.end() :]
            else:
                yield held
            held = "$" if text == "$" else ""
            yield "" if held else text
        yield held
