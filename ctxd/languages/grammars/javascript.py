"""JavaScript's statements and expressions."""

import re

import tree_sitter_javascript
from tree_sitter import Node

from ctxd.languages.declaring_calls import JAVASCRIPT_MAKERS, JAVASCRIPT_MODIFIERS, JAVASCRIPT_TESTS
from ctxd.languages.facts import (
    FILE,
    HOLE,
    UNKNOWN,
    Call,
    Element,
    Index,
    Instance,
    Member,
    Ref,
    Unwrap,
)
from ctxd.languages.grammars.javascript_assignments import JavaScriptAssignments
from ctxd.languages.grammars.javascript_definitions import FUNCTIONS
from ctxd.languages.walk import on, parts

_TEST = re.compile(
    rb"(?:%b)(?:\.(?:%b))*(?:\.(?:%b)\b|\()"
    % tuple(
        "|".join(words).encode()
        for words in (JAVASCRIPT_TESTS, JAVASCRIPT_MODIFIERS, JAVASCRIPT_MAKERS)
    )
)


class JavaScript(JavaScriptAssignments):
    GRAMMAR = tree_sitter_javascript.language
    TEXT = {
        "string": "string",
        "template_string": "string",
        "comment": "comment",
        "jsx_text": "markup",
    }
    INTERPOLATIONS = frozenset({"template_substitution"})
    CALLBACKS = FUNCTIONS | {"object", "ternary_expression"}
    SPREADS = frozenset({"spread_element"})
    RULES = {
        "variable": "identifier shorthand_property_identifier",
        "comment": "comment",
        "attribute": "decorator",
        "scoped": "for_statement switch_body",
        "statements": "switch_case switch_default",
        "returning": "return_statement",
        "function": " ".join(FUNCTIONS),
        "this": "this",
        "base": "super",
        "last": "parenthesized_expression sequence_expression jsx_expression",
        "sequence": "array",
        "skip": "number regex null undefined jsx_text jsx_closing_element",
    }
    LANDMARKS = {
        "raises": "throw_statement",
        "catches": "catch_clause",
        "branches": "if_statement else_clause switch_case switch_default ternary_expression",
        "loops": "for_statement for_in_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._condition_end = 0  # a call that ends by this byte is part of a condition

    @on("string")
    def string(self, node: Node) -> Ref:
        text = self.source[node.start_byte + 1 : node.end_byte - 1].decode(errors="ignore")
        if text.startswith("use ") and getattr(node.parent, "type", "") == "expression_statement":
            self.mentions.add(text)  # a directive, by which its file can be found
        return self.literal("string", text, node)

    @on("template_string")
    def template(self, node: Node) -> Ref:
        text, holes = "", []
        for part in node.named_children:
            if part.type == "template_substitution":
                text += HOLE
                holes.append(self.last(part))
            else:
                text += self.text(part)
        return self.literal("string", text, node, holes)

    @on("true false")
    def truth(self, node: Node) -> Ref:
        return self.literal("boolean", node.type, node)

    @on("member_expression")
    def property_access(self, node: Node) -> Ref:
        is_exports = self.source.startswith(b"module.exports", node.start_byte)
        if is_exports and self.text(node) == "module.exports":
            return self.own_exports(node)
        return self.selection(node)

    def _callee(self, node: Node) -> Ref:
        """After `const { f } = o`, a call of `f` mentions `o.f` once more."""
        ref = self.visit(node)
        if node.type == "identifier":
            taken = self.table[ref]
            if type(taken) is Member and taken.name == self.text(node):
                return self.member(taken.of, node)
        return ref

    @on("subscript_expression")
    def subscript(self, node: Node) -> Ref:
        of, index = self.field(node, "object"), node.child_by_field_name("index")
        key = self.visit(index)
        if index and index.type == "string" and self.source.startswith(b"(", node.end_byte):
            return self.named_member(of, self.text(index)[1:-1], index)  # `a["b"]()` is `a.b()`
        return of and self.emit(Index(of, [key]))

    @on("call_expression")
    def calling(self, node: Node) -> Ref:
        is_loading = self.source.startswith((b"require", b"import"), node.start_byte)
        if is_loading and (module := self.loading(node)):
            return module
        function, *type_arguments, arguments = node.children
        if self.scope == FILE and (test := self._test_parts(function, arguments)):
            title, body = test
            defined = self.define_function("function", title, node, body)
            values = [defined if part == body else self.visit(part) for part in parts(arguments)]
            return self.emit(Call(self.visit(function), values))
        types = [ref for given in type_arguments for ref in self.each(given)]
        if function.type == "super":
            return self.call(self.constructor(self.base(function), function), arguments)
        is_awaited = function.type == "await_expression"  # how the grammar reads `await f<T>()`
        callee = self._callee(function.children[-1] if is_awaited else function)
        if arguments.type == "template_string":
            call = Call(callee, [], counted=False)
            result = self.emit(call)
            call.arguments.append(self.template(arguments))
            return result
        result = self.call(callee, arguments)
        if types and type(called := self.table[result]) is Call:
            called.types = types
        if node.end_byte <= self._condition_end:  # its result type may say that it is a guard
            for tested in arguments.named_children[:1]:
                self.narrow(self.text(tested), result)
        return self.emit(Unwrap(result)) if is_awaited else result

    def _test_parts(self, function: Node, arguments: Node) -> tuple[Node, Node] | None:
        """The title and body of `it("...", () => ...)`."""
        if not _TEST.match(self.source, function.start_byte):
            return None
        match parts(arguments):
            case [title, *others] if "string" in title.type:
                return next(((title, body) for body in others if body.type in FUNCTIONS), None)
        return None

    @on("new_expression")
    def new(self, node: Node) -> Ref:
        given = self.each(node.child_by_field_name("type_arguments"))
        made = self.field(node, "constructor")
        if given:
            made = self.emit(Index(made, given))
        return self.emit(Instance(self.call(made, node.child_by_field_name("arguments"))))

    @on("await_expression")
    def awaiting(self, node: Node) -> Ref:
        return self.emit(Unwrap(self.last(node)))

    @on("spread_element")
    def spread(self, node: Node) -> Ref:
        items = self.last(node)
        return items and self.emit(Element(items))

    @on("if_statement")
    def conditional(self, node: Node) -> Ref:
        self._expect_condition(node.child_by_field_name("condition"))
        return self.branching(node)

    @on("while_statement")
    def conditional_loop(self, node: Node) -> Ref:
        self._expect_condition(node.child_by_field_name("condition"))
        return self.walk(node)

    def _expect_condition(self, condition: Node | None) -> None:
        if condition:
            self._condition_end = max(self._condition_end, condition.end_byte)

    @on("ternary_expression")
    def ternary(self, node: Node) -> Ref:
        expected = self.take_expected()
        condition, *choices = parts(node)
        self._expect_condition(condition)
        self.visit(condition)
        return self.either([self.visit_as(choice, expected) for choice in choices])

    @on("augmented_assignment_expression")
    def update(self, node: Node) -> Ref:
        target, value = node.children[0], self.field(node, "right")
        operator = _operator(node)
        if local := self.locals.get(self.text(target)):
            value = self._operation(operator[:-1], local.value, value, node)
        elif operator not in ("||=", "??=", "&&="):
            value = UNKNOWN
        self.store(target, value)
        return value

    @on("update_expression")
    def step(self, node: Node) -> Ref:
        for target in parts(node):
            self.store(target, UNKNOWN)
        return UNKNOWN

    @on("binary_expression")
    def binary(self, node: Node) -> Ref:
        operator, left = _operator(node), node.children[0]
        if operator in ("&&", "||"):
            self._expect_condition(left)
        return self._operation(operator, self.visit(left), self.field(node, "right"), node)

    def _operation(self, operator: str, left: Ref, right: Ref, node: Node) -> Ref:
        match operator:
            case "||" | "??":
                return self.either([left, right])
            case "&&":
                return right
            case "+":
                return self.joined("string", left, right, node)
            case "instanceof":
                self.narrow(self.text(node.children[0]), right)
        return UNKNOWN

    @on("for_in_statement")
    def loop(self, node: Node) -> Ref:
        items = self.field(node, "right")
        over_values = items and any(child.type == "of" for child in node.children)
        with self.own_locals():
            if target := node.child_by_field_name("left"):
                self.bind(target, self.emit(Element(items)) if over_values else UNKNOWN)
            return self.field(node, "body")

    @on("catch_clause")
    def catch(self, node: Node) -> Ref:
        with self.own_locals():
            if caught := node.child_by_field_name("parameter"):
                self.bind(caught, UNKNOWN)
            return self.field(node, "body")

    @on("jsx_opening_element jsx_self_closing_element")
    def element(self, node: Node) -> Ref:
        name = node.child_by_field_name("name")
        if name is None:
            return UNKNOWN
        self.field(node, "type_arguments")
        is_html = name.type == "identifier" and self.text(name)[:1].islower()
        keywords: dict[str, Ref] = {}
        callee = self.builtin(self.text(name)) if is_html else self._callee(name)
        self.emit(Call(callee, [], counted=False, keywords=keywords))
        for attribute in node.children_by_field_name("attribute"):
            if attribute.type == "jsx_attribute":
                key, *given = parts(attribute)
                value = self.visit(given[0]) if given else self.literal("boolean", "true", key)
                keywords[self.text(key)] = value
            else:
                self.visit(attribute)
        return UNKNOWN


def _operator(node: Node) -> str:
    operator = node.child_by_field_name("operator")
    return operator.type if operator else ""
