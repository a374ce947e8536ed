"""The walk over a syntax tree that all grammars share.

A grammar subclasses `Lowering` and marks a method with `@on(...)` for each kind of node that it has
something to say about. The method returns the node's value. Any other node is walked for the names
inside it and has no known value, so unfamiliar or broken syntax costs only itself.
"""

import functools
from collections import defaultdict
from collections.abc import Callable
from typing import Any, ClassVar, Literal, TypeVar

from tree_sitter import Language, Node

from ctxd.languages.blanking import Span
from ctxd.languages.builder import Builder, first_line, last_line
from ctxd.languages.facts import (
    UNKNOWN,
    Ref,
)

Rule = Callable[[Any, Node], Ref]
AnyRule = TypeVar("AnyRule", bound=Rule)


def on(*node_types: str) -> Callable[[AnyRule], AnyRule]:
    def mark(rule: AnyRule) -> AnyRule:
        vars(rule)["node_types"] = " ".join(node_types)
        return rule

    return mark


def parts(node: Node | None) -> list[Node]:
    """A node's named children, without the comments that can stand anywhere among them."""
    return [] if node is None else [child for child in node.named_children if not child.is_extra]


class Walk(Builder):
    GRAMMAR: ClassVar[Callable[[], object]]
    TEXT: ClassVar[dict[str, Literal["string", "comment", "markup"]]]
    INTERPOLATIONS: ClassVar[frozenset[str]] = frozenset()  # code inside a string
    HAS_BRACES: ClassVar[bool] = True  # around its blocks; see `recovery`
    RULES: ClassVar[dict[str, str]] = {}  # for a rule of `Lowering`, the node types that it serves
    LANDMARKS: ClassVar[dict[str, str]] = {}  # for a field of `Landmarks`, its node types
    LITERALS: ClassVar[dict[str, str]] = {}  # for a built-in type, its node types

    def __init__(self, source: bytes) -> None:
        super().__init__(source)
        self.rules = self._rules()

    @classmethod
    @functools.cache
    def language(cls) -> Language:
        return Language(cls.GRAMMAR())

    @classmethod
    @functools.cache
    def _rules(cls) -> dict[int, Rule]:
        by_type: dict[str, Rule] = {}
        for base in reversed(cls.__mro__):
            marked = {name: getattr(rule, "node_types", "") for name, rule in vars(base).items()}
            for name, node_types in [*vars(base).get("RULES", {}).items(), *marked.items()]:
                by_type |= {node_type: getattr(cls, name) for node_type in node_types.split()}
        for name, node_types in cls.LITERALS.items():
            by_type |= dict.fromkeys(node_types.split(), _literal(name))
        for sort, node_types in cls.LANDMARKS.items():
            for node_type in node_types.split():
                by_type[node_type] = _landmark(sort, by_type.get(node_type, cls.walk))
        if "else_clause" not in cls.LANDMARKS.get("branches", ""):
            for node_type in ("if_statement", "if_expression"):
                by_type[node_type] = _with_else(by_type.get(node_type, cls.walk))
        language = cls.language()
        by_id = {
            kind: by_type.get(language.node_kind_for_id(kind) or "", cls.walk)
            for kind in range(language.node_kind_count)
            # Some grammars leave these two keywords without a named node.
            if language.node_kind_is_named(kind)
            or language.node_kind_for_id(kind) in ("this", "base")
        }
        return defaultdict(lambda: cls.walk, by_id)

    @staticmethod
    def prepared(source: bytes) -> bytes:
        """The source with whatever derails the parser blanked out; offsets must not change."""
        return source

    @classmethod
    def masked(cls, source: bytes) -> tuple[bytes, list[Span]]:
        """Like `prepared`, for code whose names still count. Also gives the stretches to report."""
        return source, []

    @staticmethod
    def repaired(source: bytes) -> bytes:
        """Like `prepared`, but tried only on source that did not parse."""
        return source

    def visit(self, node: Node | None) -> Ref:
        return UNKNOWN if node is None else self.rules[node.kind_id](self, node)

    def field(self, node: Node, name: str) -> Ref:
        child = node.child_by_field_name(name)
        return UNKNOWN if child is None else self.rules[child.kind_id](self, child)

    def each(self, node: Node | None) -> list[Ref]:
        rules, children = self.rules, () if node is None else node.named_children
        return [rules[child.kind_id](self, child) for child in children if not child.is_extra]

    def walk(self, node: Node) -> Ref:
        rules = self.rules
        for child in node.named_children:
            rules[child.kind_id](self, child)
        return UNKNOWN

    def mark(self, landmarks: list[int], node: Node) -> None:
        first = node.start_point[0] + 1
        landmarks.append(first)
        if node.end_point[0] >= first:
            self.landmarks.extents += first, last_line(node)


def _literal(type_name: str) -> Rule:
    def rule(walk: Walk, node: Node) -> Ref:
        return walk.builtin(type_name)

    return rule


def _landmark(sort: str, inner: Rule) -> Rule:
    def rule(walk: Walk, node: Node) -> Ref:
        walk.mark(getattr(walk.landmarks, sort), node)
        return inner(walk, node)

    return rule


def _with_else(inner: Rule) -> Rule:
    """For the grammars in which `else` is a bare keyword before the last part of an `if`."""

    def rule(walk: Walk, node: Node) -> Ref:
        keyword = node.child(node.child_count - 2) if node.child_count > 3 else None
        if keyword and keyword.type == "else":
            walk.landmarks.branches.append(first_line(keyword))
            walk.landmarks.extents += first_line(keyword), last_line(node)
        return inner(walk, node)

    return rule
