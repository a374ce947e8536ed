"""JavaScript's statements and expressions."""

import re

import tree_sitter_javascript
from tree_sitter import Node

from ctxd.languages.facts import FILE, UNKNOWN, Element, Index, Instance, Member, Name, Ref, Unwrap
from ctxd.languages.grammars.javascript_definitions import FUNCTIONS, JavaScriptDefinitions
from ctxd.languages.lowering import on, parts

_PREDICATE = re.compile(r"(?:\b|_)(?:is|has)[A-Z]\w*$")
_TEST_FUNCTIONS = {"it", "test", "it.only", "test.only", "it.concurrent", "test.concurrent"}


class JavaScript(JavaScriptDefinitions):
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
        "selection": "member_expression",
        "comment": "comment",
        "attribute": "decorator",
        "scoped": "for_statement switch_body",
        "statements": "switch_case switch_default",
        "branching": "if_statement",
        "returning": "return_statement",
        "function": " ".join(FUNCTIONS),
        "this": "this",
        "base": "super",
        "last": "parenthesized_expression sequence_expression jsx_expression",
        "sequence": "array",
        "skip": "string number regex true false null undefined jsx_text jsx_closing_element",
    }
    LANDMARKS = {
        "raises": "throw_statement",
        "catches": "catch_clause",
        "branches": "if_statement else_clause switch_case switch_default ternary_expression",
        "loops": "for_statement for_in_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    @on("subscript_expression")
    def subscript(self, node: Node) -> Ref:
        of, key = self.field(node, "object"), self.field(node, "index")
        return of and self.emit(Index(of, [key]))

    @on("call_expression")
    def calling(self, node: Node) -> Ref:
        if source := self.required(node):
            return self.imported(*source)
        function, *type_arguments, arguments = node.children
        if self.scope == FILE and (test := self._test_parts(function, arguments)):
            self.define_function("function", test[0], node, test[1])
            return UNKNOWN
        for given in type_arguments:
            self.walk(given)
        if function.type == "super":
            return self.call(self.constructor(self.base(function), function), arguments)
        callee = self.visit(function)
        result, called = self.call(callee, arguments), self.table[callee]
        if isinstance(called, (Name, Member)) and _PREDICATE.search(called.name):
            for tested in arguments.named_children[:1]:
                self.narrow(self.text(tested), result)
        return result

    def _test_parts(self, function: Node, arguments: Node) -> tuple[Node, Node] | None:
        """The title and body of `it("...", () => ...)`."""
        if self.text(function)[:20] not in _TEST_FUNCTIONS:
            return None
        match parts(arguments):
            case [title, body, *_] if body.type in FUNCTIONS and "string" in title.type:
                return title, body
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

    @on("ternary_expression")
    def ternary(self, node: Node) -> Ref:
        expected = self.take_expected()
        condition, *choices = parts(node)
        self.visit(condition)
        return self.either([self.visit_as(choice, expected) for choice in choices])

    @on("binary_expression augmented_assignment_expression")
    def binary(self, node: Node) -> Ref:
        left, right = self.field(node, "left"), self.field(node, "right")
        operator = node.child_by_field_name("operator")
        match operator.type if operator else "":
            case "||" | "??" | "||=" | "??=":
                return self.either([left, right])
            case "&&":
                return right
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
        if name and not (name.type == "identifier" and self.text(name)[:1].islower()):
            self.call(self.visit(name), None)
        for attribute in node.children_by_field_name("attribute"):
            self.visit(attribute)
        return UNKNOWN
