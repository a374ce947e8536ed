"""What `value.name` refers to, and what a value holds."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ctxd.languages.facts import CONSTRUCTOR
from ctxd.resolve.core.files import Definition
from ctxd.resolve.core.values import (
    THIS,
    Declared,
    Fields,
    Foreign,
    Object,
    Package,
    Value,
    Values,
    Variable,
    any_of,
    substitute,
    union,
)

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator
    from ctxd.resolve.core.rules import Rules


class Members:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._hierarchy = evaluator.hierarchy

    def lookup(self, of: Value, name: str, called: bool | None) -> Values:
        """`called` tells a method from a field of the same name; None takes either."""
        evaluator = self._evaluator
        match of:
            case Object() if of.definition.symbol.kind == "namespace":
                return evaluator.scopes.exported(of.definition, name)
            case Object():
                return self._of_object(of, name, called)
            case Foreign(name="super", of=Object() as this):
                return self._of_object(this, name, called, inherited_only=True)
            case Foreign(name="type", of=Object() as held):
                return self._of_object(held, name, called)
            case Foreign():
                # A module or a type may hold a type. A value may hold anything.
                is_opaque = of.is_opaque or not of.is_type or not name[:1].isupper()
                return [Foreign(name, is_type=True, of=of, is_opaque=is_opaque)]
            case Package():
                return of.origin.rules.modules.inside_package(of, name)
            case Fields() if name in of.record.fields:
                found = evaluator.referents(of.table, of.record.fields[name])
                return substitute(evaluator.read(found), of.bindings) if of.bindings else found
            case Variable():
                return self._first_found(self.bounds(of), name, called)
            case Declared() if own := self.own(of.definitions[0], name):
                return [Declared(own)]
        return []

    def definitions(self, of: Value, name: str) -> list[Definition]:
        found = self.lookup(of, name, called=None)
        return [d for value in found if isinstance(value, Declared) for d in value.definitions]

    def own(self, holder: Definition, name: str) -> list[Definition]:
        """The members that a type defines itself, within its body or apart from it."""
        is_constructor = name == CONSTRUCTOR
        if is_constructor:
            inside = [d for d in self.all_own(holder) if d.symbol.kind == "constructor"]
        else:
            inside = [] if holder.is_callable else holder.children(name)
            inside = inside or holder.file.rules.spilled(holder, name)
            if name == holder.symbol.name:
                inside = [d for d in inside if d.symbol.kind != "constructor"]
        rules = holder.file.rules
        if (inside or is_constructor) and not rules.needs_body(inside):
            return inside
        written = holder.symbol.name if is_constructor else name
        apart = rules.modules.members_apart(holder, written)
        if name == holder.symbol.name:
            apart = [d for d in apart if d.symbol.kind != "constructor"]
        return inside + apart

    def all_own(self, holder: Definition) -> Iterator[Definition]:
        return (d for d in holder.file.inside(holder) if d.symbol.parent == holder.index)

    def has_own(self, holder: Definition) -> bool:
        """Whether an alias, a variable or a function has members besides those of its value."""
        if holder.symbol.kind == "type":
            return next(self.all_own(holder), None) is not None
        return holder.file.rules.has_members_apart(holder)

    def bounds(self, variable: Variable) -> Values:
        values = self._evaluator.values
        found = union(values(variable.table, bound) for bound in variable.parameter.bounds)
        return [bound for bound in found if not isinstance(bound, Variable)]

    def with_bounds(self, values: Values) -> Values:
        """Values, with each type variable replaced by what it is known to be."""
        return [b for v in values for b in (self.bounds(v) if isinstance(v, Variable) else [v])]

    def contents(
        self, values: Values, part: Callable[[Foreign], Values], method: str = ""
    ) -> Values:
        """A part of a library container, or of a type that inherits one or has `method`."""
        found = []
        for value in self.with_bounds(values):
            if isinstance(value, Object):
                inherited = map(part, self._containers(value))
                found.append(self.result_of(value, method) or next(filter(None, inherited), []))
            else:
                found.append(part(value) if isinstance(value, Foreign) else [])
        return any_of(found)

    def elements(self, values: Values, rules: Rules) -> Values:
        """What a loop over some values yields."""
        found: list[Values] = []
        for value in self.with_bounds(values):
            if not isinstance(value, Object):
                found.append(self.contents([value], rules.library.element))
            elif value.is_type:  # the members of an enum
                found.append([Object(value.definition)])
            else:
                found.append(value.definition.file.rules.elements(value))
        return any_of(found)

    def _containers(self, value: Object) -> list[Foreign]:
        held = self._evaluator.values(value.definition.table, value.definition.detail.value)
        indexed = substitute(held, self._hierarchy.bindings(value))
        return [
            *self._hierarchy.foreign_ancestors(value),
            *(v for v in indexed if isinstance(v, Foreign)),
        ]

    def result_of(self, value: Value, method: str) -> Values:
        calls = self._evaluator.calls
        return union(
            substitute(calls.result_of(first := found.definitions[0]), calls.bindings(found, first))
            for found in (self.lookup(value, method, called=True) if method else ())
            if isinstance(found, Declared)
        )

    def _first_found(self, candidates: Values, name: str, called: bool | None) -> Values:
        found = [self.lookup(candidate, name, called) for candidate in candidates]
        declared = (values for values in found if values and isinstance(values[0], Declared))
        return next(declared, None) or union(found)

    def _of_object(
        self, value: Object, name: str, called: bool | None, inherited_only: bool = False
    ) -> Values:
        receiver = Object(value.definition, value.arguments, is_this=value.is_this)
        gathers = called and value.definition.file.rules.has_overloads and name != CONSTRUCTOR
        overloads: list[Definition] = []
        outside: Values = []
        for holder in value.definition.file.rules.lineage(
            value, self._lineage(value, inherited_only)
        ):
            if not isinstance(holder, Object):
                if isinstance(holder, Foreign) and not overloads:
                    library = value.definition.file.rules.library
                    outside += library.member(holder, name, receiver)
                if not isinstance(holder, Foreign) or holder.arguments:
                    outside.append(holder)
                continue
            own = self._suitable(self.own(holder.definition, name), value, called)
            own = own and holder.definition.file.rules.reachable(own, holder)
            if gathers and all(d.is_callable for d in own):
                overloads += own
                continue
            found = self._assigned(holder, receiver, name)
            if own:
                return [Declared(own, self._hierarchy.bindings(holder, receiver)), *found]
            if found:
                return found
        if overloads:
            return [Declared(overloads, {THIS: [receiver]}, receiver)]
        stubbed: Values = [member for member in outside if isinstance(member, Declared)]
        found = stubbed[:1] or self._first_found(outside, name, called)
        if not found and value.is_this and not inherited_only and name != CONSTRUCTOR:
            found = self._evaluator.inference.of_heirs(value.definition, name)
        return found or [Foreign(name, is_type=True, of=value, is_opaque=True)]

    def _lineage(self, value: Object, inherited_only: bool) -> Iterator[Value]:
        if not inherited_only:
            yield value
        ancestors = self._hierarchy.ancestors(value.definition)
        yield from substitute(ancestors, self._hierarchy.bindings(value)) if ancestors else ()

    def _suitable(self, own: list[Definition], of: Object, called: bool | None) -> list[Definition]:
        if called is None or not own or not of.definition.file.rules.has_methods_apart:
            return own
        if called:
            return [d for d in own if d.symbol.kind != "field" or d.detail.bases]
        plain = [d for d in own if not d.is_callable]
        return plain or (own if of.is_type else [])

    def _assigned(self, holder: Object, receiver: Object, name: str) -> Values:
        """The values that methods give to a field that is not declared."""
        definition = holder.definition
        assignments = definition.detail.fields.get(name)
        if assignments is None:
            return []
        values = any_of(
            self._evaluator.values(definition.file.definition(host).table, ref)
            for host, ref in assignments
        )
        # A function kept in a field is not named by those who read the field.
        held: Values = [value for value in values if not isinstance(value, Declared)]
        held = union([held]) or self._evaluator.inference.assigned(definition, name)
        return substitute(held, self._hierarchy.bindings(holder, receiver))
