"""Types and their ancestors: bases, interfaces, traits, embedded types and extensions."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.memo import Results
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.values import (
    OTHERS,
    THIS,
    Bindings,
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    Variable,
    instances,
    substitute,
)

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator


class Hierarchy:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._ancestors: Results = {}
        self._variables: Results = {}

    def this(self, scope: Definition) -> Values:
        for around in scope.outward():
            detail = around.detail
            if around.is_type or (around.is_callable and detail.fields):
                return [Object(around, [[v] for v in self.variables(around)], is_this=True)]
            if detail.receiver:
                return [_instance(v) for v in self._evaluator.values(around.table, detail.receiver)]
            if around.symbol.kind == "method" and not around.symbol.owner:
                holder = around.parent  # of an object literal
                return self._evaluator.held_by(holder) if holder and not holder.is_callable else []
        return []

    def owner(self, member: Definition) -> Definition | None:
        if not member.symbol.owner:
            return None
        holder = member if member.detail.receiver else member.parent
        this = self.this(holder) if holder else []
        return next((value.definition for value in this if isinstance(value, Object)), None)

    def ancestors(self, definition: Definition) -> Values:
        """In the order of member lookup, and in terms of the type's own variables."""
        return self._evaluator.memo.solve(self._ancestors, definition, self._find, definition)

    def _find(self, definition: Definition) -> Values:
        extensions = self._extensions(definition)
        extensions += map(Object, definition.file.rules.other_parts(definition))
        inherited = self._inherited(definition, {})
        for extension in extensions:
            inherited += self._inherited(extension.definition, self.bindings(extension))
        return [*extensions, *_keeping_last(inherited)]

    def lineage(self, definition: Definition) -> list[Definition]:
        """A type, and then the project's types that it inherits from."""
        inherited = (a.definition for a in self.ancestors(definition) if isinstance(a, Object))
        return [definition, *(base for base in inherited if not base.file.is_library)]

    def inherits(self, definition: Definition, base: Definition) -> bool:
        return definition is base or any(
            isinstance(ancestor, Object) and ancestor.definition is base
            for ancestor in self.ancestors(definition)
        )

    def seen_as(self, value: Object, base: Definition) -> Object | None:
        """A value as an instance of one of its ancestors, with that one's type arguments."""
        if value.definition is base:
            return value
        for ancestor in self.ancestors(value.definition):
            if isinstance(ancestor, Object) and ancestor.definition is base:
                found = substitute([ancestor], self.bindings(value))[0]
                return found if isinstance(found, Object) else None
        return None

    def foreign_ancestors(self, value: Object) -> list[Foreign]:
        outside: Values = [a for a in self.ancestors(value.definition) if isinstance(a, Foreign)]
        return [a for a in substitute(outside, self.bindings(value)) if isinstance(a, Foreign)]

    def extends_library(self, definition: Definition) -> bool:
        """Whether it inherits from a type of an installed package."""
        ancestors = self.ancestors(definition)
        return any(isinstance(a, Object) and a.definition.file.is_library for a in ancestors)

    def variables(self, definition: Definition) -> list[Variable]:
        solve = self._evaluator.memo.solve
        found = solve(self._variables, definition, self._find_variables, definition)
        return cast("list[Variable]", found)

    def bindings(self, value: Object, receiver: Object | None = None) -> Bindings:
        found: Bindings = {THIS: [receiver]} if receiver else {}
        if value.arguments:
            names = (variable.parameter.name for variable in self.variables(value.definition))
            found.update(zip(names, value.arguments, strict=False))
        return found

    def _find_variables(self, definition: Definition) -> Values:
        found = definition.file.rules.variables(definition)
        return list({v.parameter.name: v for v in found if isinstance(v, Variable)}.values())

    def bases(self, definition: Definition) -> Values:
        values = self._evaluator.values
        return [
            _instance(v)
            for ref in definition.detail.bases
            for v in values(definition.table, ref)
            if v is not OTHERS
        ]

    def _inherited(self, definition: Definition, bindings: Bindings) -> Values:
        found: Values = []
        for base in substitute(self.bases(definition), bindings):
            found.append(base)
            if isinstance(base, Object):
                found += substitute(self.ancestors(base.definition), self.bindings(base))
        return found

    def _extensions(self, definition: Definition) -> list[Object]:
        if not definition.file.rules.has_extensions or not definition.is_type:
            return []
        files, name = self._evaluator.files, definition.symbol.name
        defining = definition.file.rules.modules.defining(name, definition.file)
        paths = nearest_first(defining, definition.path)
        found = [
            self._extension(candidate, target)
            for file in files.each(paths, definition.file)
            for candidate in file.named(name)
            if candidate.symbol.kind == "extension"
            for target in self.this(candidate)
            if isinstance(target, Object) and target.definition is definition
        ]
        # The type's own methods hide those of the traits it implements.
        return sorted(found, key=lambda extension: bool(extension.definition.detail.bases))

    def _extension(self, extension: Definition, target: Object) -> Object:
        """Match the variables of `impl<A> Pair<A, u8>` with those of `struct Pair<T, U>`."""
        theirs = zip(target.arguments, self.variables(target.definition), strict=False)
        matched: Bindings = {
            value.parameter.name: [variable]
            for values, variable in theirs
            for value in values
            if isinstance(value, Variable)
        }
        return Object(extension, [matched.get(name, []) for name in extension.detail.generics])


def _instance(value: Value) -> Value:
    if isinstance(value, Declared):  # a function that is called with `new`
        return Object(value.definitions[0])
    return instances([value])[0]


def _keeping_last(ancestors: Values) -> Values:
    """A shared base comes after all that inherit from it, as in C3 linearisation."""
    seen: dict[object, Value] = {}
    for ancestor in reversed(ancestors):
        seen.setdefault(
            ancestor.definition if isinstance(ancestor, Object) else id(ancestor), ancestor
        )
    return list(reversed(seen.values()))
