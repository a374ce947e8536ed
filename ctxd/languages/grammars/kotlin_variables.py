"""Kotlin: written types, names, variables and smart casts."""

from collections.abc import Iterator
from contextlib import contextmanager

from tree_sitter import Node

from ctxd.languages.facts import (
    UNKNOWN,
    UNWRITTEN,
    Element,
    Function,
    Name,
    Narrowed,
    Part,
    Ref,
    Unwrap,
)
from ctxd.languages.grammars.extensible import (
    ExtensibleLowering,
    child,
    children,
    following,
)
from ctxd.languages.walk import on, parts

TYPES = ("user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type")


class KotlinVariables(ExtensibleLowering):
    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.receivers: list[Ref] = []  # of the extensions and lambdas around, innermost first
        self.casts: dict[str, Ref] = {}  # the types that `is` has found, by what it was asked of
        self.constructor_parameters: dict[str, Node] = {}  # that are not properties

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
        held = self.held_by(name)
        return self.smart_cast(name, self.bare(name, node) if held is None else held)

    def held_by(self, name: str) -> Ref | None:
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

    def smart_cast(self, text: str, value: Ref) -> Ref:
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
