"""What a bare name means where it is written, and what a module shows to its importers."""

from __future__ import annotations

import posixpath
import re
from itertools import takewhile
from typing import TYPE_CHECKING

from ctxd.languages.facts import DEFAULT_EXPORT, Import, Name, Ref
from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.memo import Results
from ctxd.resolve.core.values import Declared, Foreign, Object, Value, Values

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

FEW_MODULES = 4

_WORD = re.compile(r"\w+")
_NOT_IN_SCOPE = frozenset({"method", "constructor", "extension"})


class Scopes:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._outermost: Results = {}
        self._wildcard: Results = {}

    def lookup(self, innermost: Definition, written: Name, called: bool) -> Values:
        top, rules, name = innermost.file.top, innermost.file.rules, written.name
        if found := rules.modules.keyword(innermost, name):
            return found
        for scope in takewhile(lambda scope: scope is not top, innermost.outward()):
            if not scope.is_type and scope.symbol.kind != "extension":
                found = self._in_block(scope, name, called) or rules.modules.beside(scope, name)
            elif name in scope.detail.aliases:  # a type parameter
                return self._evaluator.referents(scope.table, scope.detail.aliases[name])
            else:
                found = rules.in_type(scope, innermost, written, called)
            if found:
                return found
        return self._evaluator.memo.solve(
            self._outermost, (top, name), self._at_top_level, top, name
        )

    def exported(self, module: Definition, name: str) -> Values:
        modules = module.file.rules.modules
        detail = module.detail
        if name in detail.exports and (
            found := self._evaluator.referents(module.table, detail.exports[name])
        ):
            return found
        return (
            modules.keyword(module, name)
            or self._declared(module, name)
            or self._from_modules(module, name, detail.reexports + detail.wildcards)
            or modules.inside_module(module, name)
        )

    def with_whole_export(self, module: Value) -> Values:
        """A module, and the value that stands for it, as `module.exports = f` makes one."""
        if isinstance(module, Object):
            detail = module.definition.detail
            if (whole := detail.exports.get(DEFAULT_EXPORT)) and whole in detail.reexports:
                named = self._evaluator.referents(module.definition.table, whole)
                return [module, *(value for value in named if isinstance(value, Declared))]
        return [module]

    def _in_block(self, scope: Definition, name: str, called: bool) -> Values:
        found = self._declared(scope, name) or self._from_wildcards(scope, name)
        is_method_apart = scope.detail.receiver and scope.file.rules.has_implicit_this
        return found or (self.through_this(scope, name, called) if is_method_apart else [])

    def _at_top_level(self, top: Definition, name: str) -> Values:
        if top.file.is_stub:  # its types are known by their names, as in any other file
            return [Foreign(name, is_type=True)]
        found = (
            self._declared(top, name)
            or top.file.rules.modules.beside(top, name)
            or self._from_wildcards(top, name)
        )
        if not found and name in top.detail.aliases:
            return []  # imported from the project, yet not to be found there
        found = found or top.file.rules.library.builtin(name)
        stated = (
            plugin.unbound(top.file, name) for plugin in self._evaluator.plugins(top.file.family)
        )
        return found or next(filter(None, stated), [Foreign(name, is_type=True)])

    def _declared(self, scope: Definition, name: str) -> Values:
        detail = scope.detail
        own = [d for d in scope.children(name) if d.symbol.kind not in _NOT_IN_SCOPE]
        own = own or scope.file.rules.spilled(scope, name)
        found: Values = [Declared(own)] if own else []
        # An import wins over the `x = None` that stands in for it when it fails.
        if name in detail.aliases and all(d.symbol.kind == "variable" for d in own):
            found = self._evaluator.referents(scope.table, detail.aliases[name]) or found
        if name in detail.modules:
            found = found + self._evaluator.referents(scope.table, detail.modules[name])
        return found

    def through_this(self, scope: Definition, name: str, called: bool) -> Values:
        members = self._evaluator.members
        this = self._evaluator.hierarchy.this(scope)
        found = [value for receiver in this for value in members.lookup(receiver, name, called)]
        return [value for value in found if not isinstance(value, Foreign)]

    def _from_wildcards(self, scope: Definition, name: str) -> Values:
        return self._from_modules(scope, name, scope.detail.wildcards)

    def _from_modules(self, scope: Definition, name: str, modules: list[Ref]) -> Values:
        if not modules:
            return []
        key = scope, name, len(modules)
        return self._evaluator.memo.solve(self._wildcard, key, self._search, scope, name, modules)

    def _search(self, scope: Definition, name: str, modules: list[Ref]) -> Values:
        for ref in self._likeliest_first(scope, name, modules):
            for module in self._evaluator.values(scope.table, ref):
                found = self._evaluator.members.lookup(module, name, called=None)
                if any(map(_is_known, found)):
                    return found
        return []

    def _likeliest_first(self, scope: Definition, name: str, modules: list[Ref]) -> list[Ref]:
        """Spares reading every file behind an index that re-exports dozens."""
        if len(modules) <= FEW_MODULES:
            return modules
        paths = [name] if scope.file.is_library else self._evaluator.files.defining(name)
        words = {word for path in paths for word in _WORD.findall(path)}

        def is_unlikely(ref: Ref) -> bool:
            imported = scope.table.expressions[ref]
            return isinstance(imported, Import) and not words.issuperset(
                _WORD.findall(posixpath.splitext(imported.module)[0])
            )

        return sorted(modules, key=is_unlikely)


def _is_known(value: Value) -> bool:
    """Whether a module really has the name; one from outside the project has every name."""
    return isinstance(value, Declared | Object)
