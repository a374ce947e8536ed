"""Methods that stand for each other: overridden, overriding and implementing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import Object

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

FEW_METHODS = 3


class Overrides:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._hierarchy = evaluator.hierarchy

    def overridden(self, method: Definition) -> list[Definition]:
        """The methods that this one overrides or implements, nearest first."""
        owner = self._hierarchy.owner(method) if method.symbol.kind == "method" else None
        if owner is None:
            return []
        holders = [a.definition for a in self._hierarchy.ancestors(owner) if isinstance(a, Object)]
        found = [
            base
            for holder in holders
            if holder.symbol.kind != "extension"
            for base in self._evaluator.members.own(holder, method.symbol.name)
            if base.is_callable and base is not method and self.same_signature(method, base)
        ]
        if method.file.rules.has_structural_types and owner.symbol.kind != "interface":
            found += [d for d in self._namesakes(method) if self.implements(method, d)]
        return list(dict.fromkeys(found))

    def implementations(
        self, method: Definition, paths: list[str] | None = None
    ) -> list[Definition]:
        """All that override or implement a method, anywhere or in some files, nearest first."""
        owner = self._hierarchy.owner(method) if method.symbol.kind == "method" else None
        if owner is None:
            return []
        if method.file.rules.has_structural_types and owner.symbol.kind != "interface":
            return []
        return [other for other in self._namesakes(method, paths) if self.implements(other, method)]

    def in_brief(self, methods: list[Definition]) -> list[Definition]:
        """Many overrides of one method are that method, as a declared type would have it."""
        if len(methods) <= FEW_METHODS:
            return methods
        shared = [methods[0], *self.overridden(methods[0])]
        for method in methods[1:]:
            lineage = {method, *self.overridden(method)}
            shared = [base for base in shared if base in lineage]
        return shared[:1] or methods

    def implements(self, method: Definition, base: Definition) -> bool:
        """Whether a call of `base` may run `method` instead."""
        ours, theirs = method.symbol, base.symbol
        return (
            ours.kind == theirs.kind == "method"
            and ours.name == theirs.name
            and (method.file is not base.file or ours.owner != theirs.owner)
            and method.file.rules.implements(method, base)
        )

    def same_signature(self, method: Definition, base: Definition) -> bool:
        rules = method.file.rules
        if method.detail.is_static != base.detail.is_static:
            return False
        if not rules.has_overloads and not rules.has_structural_types:
            return True
        return len({self._evaluator.calls.parameter_count(d) for d in (method, base)}) == 1

    def _namesakes(self, method: Definition, among: list[str] | None = None) -> list[Definition]:
        files, name = self._evaluator.files, method.symbol.name
        paths = nearest_first({method.path, *(among or files.defining(name))}, method.path)
        return [found for file in files.each(paths, method.file) for found in file.named(name)]
