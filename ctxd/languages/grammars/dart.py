"""Dart. Its grammar is flat: `a.b(c)` is three siblings, and a body follows its signature."""

import tree_sitter_dart
from tree_sitter import Node

from ctxd.languages.facts import UNKNOWN, Call, Element, Expected, Function, Index, Ref, Unwrap
from ctxd.languages.grammars.dart_definitions import DartDefinitions, child
from ctxd.languages.walk import on, parts

_SELECTORS = ("unconditional_assignable_selector", "conditional_assignable_selector")
_SUFFIXES = {*_SELECTORS, "selector", "argument_part", "arguments", "type_arguments"}
_SUFFIXES |= {"cascade_section", "cascade_selector", "type_cast", "nullable_type"}


class Dart(DartDefinitions):
    GRAMMAR = tree_sitter_dart.language
    TEXT = {"string_literal": "string", "comment": "comment", "documentation_comment": "comment"}
    INTERPOLATIONS = frozenset({"template_substitution"})
    RULES = {
        "variable": "identifier identifier_dollar_escaped",
        "type_name": "type_identifier",
        "comment": "comment documentation_comment",
        "scoped_statements": "block",
        "this": "this",
        "base": "super",
        "skip": "label library_name",
    }
    LANDMARKS = {
        "raises": "throw_expression rethrow_expression",
        "catches": "catch_clause",
        "branches": "if_statement switch_statement_case conditional_expression",
        "loops": "for_statement while_statement do_statement",
        "returns": "return_statement",
        "cleanups": "finally_clause",
    }

    def walk(self, node: Node) -> Ref:
        return self.value(parts(node))

    def values(self, nodes: list[Node]) -> list[Ref]:
        found: list[Ref] = []
        for node in nodes:
            before = node.prev_sibling
            if found and node.type in _SUFFIXES:
                found[-1] = self._suffix(found[-1], node)
            elif found and before and before.type == ".":
                found[-1] = self.member(found[-1], node)
            else:
                found.append(self.visit(node))
        return found

    def _suffix(self, value: Ref, node: Node) -> Ref:
        inner = parts(node)
        if node.type == "arguments":
            return self._call(value, inner)
        if node.type == "type_arguments":
            return self.emit(Index(value, self.values(inner)))
        if node.type == "type_cast":
            return self.instance(self.value(inner))
        if node.type == "argument_part":  # the call must come right after its callee
            made = self._call(value, parts(inner[-1]))
            self.values([part for given in inner[:-1] for part in parts(given)])
            return made
        if inner and inner[0].type == "identifier":
            return self.member(value, inner[0])
        if inner and inner[0].type == "index_selector":
            self.walk(inner[0])
            return self.emit(Index(value, []))
        result, rest = value, inner
        while rest and rest[0].type in _SUFFIXES:
            result, rest = self._suffix(result, rest[0]), rest[1:]
        self.values(rest)
        return value if node.type == "cascade_section" else result

    def _call(self, callee: Ref, arguments: list[Node]) -> Ref:
        call = Call(callee, [])
        ref = self.emit(call)
        for argument in arguments:
            label = child(argument, "label")
            keyword = self.text(label).rstrip(":") if label else ""
            if child(argument, "function_expression"):
                self.expected = self.emit(Expected(ref, len(call.arguments), keyword))
            if keyword:
                call.keywords = (call.keywords or {}) | {keyword: self.walk(argument)}
            else:
                call.arguments.append(self.walk(argument))
        return ref

    @on("string_literal")
    def string(self, node: Node) -> Ref:
        if self.values(parts(node)):
            return self.builtin("String")
        return self.literal("String", self.text(node).strip("'\""), node)

    @on("await_expression")
    def awaiting(self, node: Node) -> Ref:
        return self.emit(Unwrap(self.walk(node)))

    @on("conditional_expression if_null_expression")
    def choice(self, node: Node) -> Ref:
        return self.either(self.values(parts(node))[-2:])

    @on("list_literal")
    def listed(self, node: Node) -> Ref:
        written = child(node, "type_arguments")
        items = self.values([part for part in parts(node) if part != written])
        return self.builtin(
            "List", self.instance(self.walk(written)) if written else self.either(items)
        )

    @on("assignment_expression")
    def assignment(self, node: Node) -> Ref:
        target, *rest = parts(node)
        value = self.value(rest)
        if local := self.locals.get(self.text(target)):
            self.assign(local, value)
        else:
            self.write(target, value)
        return value

    @on("return_statement")
    def giving(self, node: Node) -> Ref:
        self.returned.append(self.walk(node))
        return UNKNOWN

    @on("for_loop_parts")
    def loop(self, node: Node) -> Ref:
        name, inner = node.child_by_field_name("name"), parts(node)
        if name is None or name not in inner:
            return self.walk(node)
        at = inner.index(name)
        declared, items = self.instance(self.value(inner[:at])), self.value(inner[at + 1 :])
        self.declare(self.text(name), declared or self.emit(Element(items)))
        return UNKNOWN

    @on("catch_parameters variable_pattern")
    def binding(self, node: Node) -> Ref:
        declared = self.instance(self.value([p for p in parts(node) if p.type != "identifier"]))
        for name in (part for part in parts(node) if part.type == "identifier"):
            self.declare(self.text(name), declared)
        return UNKNOWN

    @on("function_type")
    def function_type(self, node: Node) -> Ref:
        listed = child(node, "parameter_type_list")
        result = self.value([part for part in parts(node) if part != listed])
        given = [self.instance(self.walk(parameter)) for parameter in parts(listed)]
        return self.emit(Function(given, self.instance(result)))

    @on("typed_identifier")
    def typed_identifier(self, node: Node) -> Ref:
        return self.value(parts(node)[:-1])
