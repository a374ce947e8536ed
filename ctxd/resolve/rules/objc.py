"""Objective-C."""

from typing import ClassVar

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import Declared, Foreign, Object, Values, instances
from ctxd.resolve.rules.c import C
from ctxd.resolve.rules.extending import ExtendedLibrary, Labelled


class Foundation(ExtendedLibrary):
    FAMILY = "c"
    SPELLED: ClassVar[dict[str, str]] = {"list": "NSArray", "dict": "NSDictionary"}
    STUB = "objc.d.ts"

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        """By a rule of the language, the `alloc` and `init` families return their receiver."""
        if isinstance(callee.of, Object) and callee.name.startswith(("alloc", "init")):
            return instances([callee.of])
        return super().result(callee, table, call)


class ObjectiveC(C, Labelled):
    LIBRARY = Foundation

    def in_type(
        self, holder: Definition, innermost: Definition, name: facts.Name, called: bool
    ) -> Values:
        """A bare name may be the variable behind a property."""
        if holder is innermost:
            return []
        through_this = self.evaluator.scopes.through_this
        spellings = dict.fromkeys([name.name, name.name.removeprefix("_")])
        found = (value for spelled in spellings for value in through_this(holder, spelled, called))
        return next(([value] for value in found if isinstance(value, Declared)), [])

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if member.name == "class" and call is None:
            return self.receivers(table, member)
        return super().member(table, member, call)

    def principal(self, definition: Definition) -> Definition:
        owner = self.evaluator.hierarchy.owner(definition)
        if owner is None or not definition.detail.is_signature:
            return definition
        found = self.evaluator.members.lookup(Object(owner), definition.symbol.name, called=True)
        namesakes = [d for value in found if isinstance(value, Declared) for d in value.definitions]
        return self.body_of(definition, namesakes)

    def body_of(self, declared: Definition, candidates: list[Definition]) -> Definition:
        bodies = (d for d in candidates if not d.detail.is_signature)
        return next((d for d in bodies if _selector(d) == _selector(declared)), declared)


def _selector(method: Definition) -> object:
    function = method.function
    return method.symbol.owner, function and (function.names, function.required)
