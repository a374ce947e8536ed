"""Elixir, in which a definition is a call like any other. A function's clauses are one symbol."""

from itertools import groupby

import tree_sitter_elixir
from tree_sitter import Node

from ctxd.languages.builder import first_line, last_line
from ctxd.languages.declaring_calls import ELIXIR_TESTS
from ctxd.languages.facts import FILE, UNKNOWN, Call, Function, Ref
from ctxd.languages.lowering import Lowering
from ctxd.languages.walk import on, parts

_MODULES = {"defmodule", "defprotocol", "defimpl"}
_FUNCTIONS = {"def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate"}
# The attributes that are no constants
_OF_FUNCTIONS = {"doc", "spec", "impl", "deprecated", "tag"}
_OF_MODULES = {"moduledoc", "typedoc", "type", "typep", "opaque", "callback"}
_LANDMARKS = {"raise": "raises", "if": "branches", "unless": "branches", "for": "loops"}


class Elixir(Lowering):
    GRAMMAR = tree_sitter_elixir.language
    HAS_BRACES = False
    TEXT = {"string": "string", "charlist": "string", "sigil": "string", "comment": "comment"}
    INTERPOLATIONS = frozenset({"interpolation"})
    RULES = {"comment": "comment", "statements": "body"}
    LANDMARKS = {"branches": "stab_clause", "catches": "rescue_block", "cleanups": "after_block"}

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self._module = ""
        self._passed_on: list[str] = []  # what `__using__` imports for the module's users
        self._aliases: dict[str, str] = {}

    # Modules

    def _full_name(self, written: str) -> str:
        first, dot, rest = written.partition(".")
        return (self._aliases | {"__MODULE__": self._module}).get(first, first) + dot + rest

    @on("alias")
    def module(self, node: Node) -> Ref:
        return self._module_named(self._full_name(self.text(node)), node)

    def _module_named(self, name: str, node: Node | None) -> Ref:
        package, _, last = name.rpartition(".")
        return self.named_member(self.imported(package), last, node)

    def _define_module(self, node: Node, arguments: list[Node], is_implementation: bool) -> None:
        written, outer = self.text(arguments[0]), self._module
        if is_implementation:
            target = self._option(arguments, "for")
            written = f"{self._full_name(written)}.{self.text(target) if target else outer}"
        elif outer:
            first = written.partition(".")[0]
            self._aliases[first] = f"{outer}.{first}"
        aliases, self._module = self._aliases.copy(), f"{outer}.{written}".lstrip(".")
        with self.define("namespace", arguments[0], node) as symbol:
            symbol.owner, _, symbol.name = written.rpartition(".")
            self.visit(node.children[-1] if node.children[-1].type == "do_block" else None)
            passed, self._passed_on = self._passed_on, []
            self.detail.reexports += (self._module_named(name, None) for name in passed)
        self._aliases, self._module = aliases, outer

    def _alias(self, arguments: list[Node]) -> None:
        written, renamed = arguments[0], self._option(arguments, "as")
        several = written.child_by_field_name("right")
        prefix, names = "", [written]
        if several and several.type == "tuple":
            prefix, names = f"{self.text(written.children[0])}.", parts(several)
        for name in names:
            full = self._full_name(prefix + self.text(name))
            self._module_named(full, name)
            self._aliases[self.text(renamed) if renamed else full.rpartition(".")[2]] = full

    def _option(self, arguments: list[Node], key: str) -> Node | None:
        pairs = parts(arguments[-1]) if arguments[-1].type == "keywords" else []
        return next((p.children[-1] for p in pairs if self.text(p).startswith(f"{key}:")), None)

    # Functions

    @on("do_block")
    def do_block(self, node: Node) -> Ref:
        for comment in (part for part in node.named_children if part.is_extra):
            self.comment(comment)
        for key, group in groupby(parts(node), self._clause_key):
            clauses = list(group)
            if key:
                self._define_function(clauses)
                continue
            for statement in clauses:
                self.mark(self.landmarks.statements, statement)
                self.visit(statement)
        return UNKNOWN

    def _clause_key(self, node: Node) -> tuple[str, int] | None:
        if head := self._head(node):
            return self.text(head[0]), len(head[1])
        return None

    def _head(self, node: Node) -> tuple[Node, list[Node]] | None:
        """The name and parameters of a function that a node defines."""
        arguments = _arguments(node)
        if not arguments or self.text(node.children[0]) not in _FUNCTIONS:
            return None
        head = arguments[0]
        if head.type == "binary_operator" and head.children[1].type == "when":
            head = head.children[0]
        return (head.children[0] if head.child_count else head), _arguments(head)

    def _define_function(self, clauses: list[Node]) -> None:
        name, parameters = self._head(clauses[0]) or (clauses[0], [])
        defaults = sum(
            p.type == "binary_operator" and p.children[1].type == "\\\\" for p in parameters
        )
        with self.define("function", name, clauses[0], clauses[0].children[-1]) as symbol:
            symbol.end_line = last_line(clauses[-1])
            count = len(parameters)
            self.detail.value = self.emit(Function([UNKNOWN] * count, required=count - defaults))
            with self.sharing_table():
                for clause in clauses:
                    self._clause(clause, symbol.name)

    def _clause(self, clause: Node, name: str) -> None:
        head, *options = arguments = _arguments(clause)
        guard = head.child_by_field_name("right")
        for part in [*(self._head(clause) or (head, []))[1], guard, *options, *parts(clause)[2:]]:
            self.visit(part)
        if target := self._option(arguments, "to"):  # of `defdelegate`
            renamed = self._option(arguments, "as")
            called = self.text(renamed).lstrip(":") if renamed else name
            self.emit(Call(self.named_member(self.visit(target), called, clause), [], False))

    # Expressions

    @on("call")
    def calling(self, node: Node, piped: int = 0) -> Ref:
        target, arguments = node.children[0], _arguments(node)
        word = self.text(target) if target.type == "identifier" else ""
        if word in _LANDMARKS:
            self.mark(getattr(self.landmarks, _LANDMARKS[word]), node)
        if arguments and word in _MODULES:
            self._define_module(node, arguments, word == "defimpl")
        elif self._head(node):
            self._define_function([node])
        elif arguments and word == "alias":
            self._alias(arguments)
        elif arguments and word in ("import", "use"):
            self._import(arguments[0])
        elif word in ELIXIR_TESTS and arguments and arguments[0].type == "string":
            title = next(iter(parts(arguments[0])), arguments[0])
            with self.define("function", title, node), self.sharing_table():
                self.visit(node.children[-1])
        else:
            has_block = node.children[-1].type == "do_block"
            self._call(target, len(arguments) + piped + has_block)
            for part in parts(node)[1:]:
                self.visit(part)
        return UNKNOWN

    def _import(self, module: Node) -> None:
        self.detail.wildcards.append(self.visit(module))
        if self.scope != FILE and self.symbols[self.scope].name == "__using__":
            self._passed_on.append(self._full_name(self.text(module)))

    def _call(self, target: Node, count: int) -> None:
        if target.type == "identifier":
            callee = self.type_name(target)
        elif target.type == "dot" and target.children[-1].type == "identifier":
            module = target.children[0]
            if module.type != "alias" and not self.text(module).startswith("__MODULE__"):
                self.visit(module)
                if not count:  # the field of a map
                    return
                callee = self.member(UNKNOWN, target.children[-1])
            else:
                callee = self.member(self.module(module), target.children[-1])
        else:
            callee = self.visit(target)
        self.emit(Call(callee, [UNKNOWN] * count))

    @on("binary_operator")
    def binary(self, node: Node) -> Ref:
        left, right = node.children[0], node.children[-1]
        if "|>" not in (part.type for part in node.children):
            return self.walk(node)
        self.visit(left)
        if right.type == "call":
            return self.calling(right, piped=1)
        self._call(right, 1)
        return UNKNOWN

    @on("unary_operator")
    def unary(self, node: Node) -> Ref:
        sign, operand = node.children[0].type, node.children[-1]
        arity = operand.child_by_field_name("right")
        if sign == "&" and arity and arity.type == "integer" and operand.children[1].type == "/":
            named = operand.children[0]
            self._call(named.children[0] if named.type == "call" else named, int(self.text(arity)))
        elif sign == "@" and operand.type == "identifier":
            self.name(f"@{self.text(operand)}", node)
        elif sign == "@" and operand.type == "call":
            self._attribute(node, operand)
        else:
            self.walk(node)
        return UNKNOWN

    def _attribute(self, node: Node, call: Node) -> None:
        word = self.text(call.children[0])
        if word in _OF_FUNCTIONS:
            (self.comments if word == "doc" else self.attributes)[last_line(node)] = first_line(
                node
            )
        elif word not in _OF_MODULES and call.children[0].type == "identifier":
            with self.define("constant", call.children[0], node) as symbol:
                symbol.name = f"@{word}"
                self.each(call.children[-1])


def _arguments(call: Node) -> list[Node]:
    listed = call.child(1) if call.type == "call" and call.child_count > 1 else None
    return parts(listed) if listed and listed.type == "arguments" else []
