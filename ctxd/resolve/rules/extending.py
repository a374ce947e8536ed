"""Swift, Objective-C and Dart, where a block in any file adds members to a type."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.calls import takes
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import Declared, Foreign, Value, Values, any_of
from ctxd.resolve.rules.class_based import ClassBased
from ctxd.resolve.rules.shared_methods import SharedMethodsLibrary


class ExtendedLibrary(SharedMethodsLibrary):
    FAMILY: ClassVar[str]
    SPELLED: ClassVar[dict[str, str]] = {}  # the names of the types that have a syntax of their own

    def member(self, of: Foreign, name: str, receiver: Value) -> Values:
        """What the project adds to a library's type."""
        files, owner = self.evaluator.files, self.SPELLED.get(of.name, of.name)
        paths = set(files.defining(name))
        paths = paths and paths.intersection(files.defining(owner))
        found = [
            member
            for file in filter(None, map(files.get, sorted(paths)))
            for extension in file.named(owner)
            if file.family == self.FAMILY and extension.symbol.kind == "extension"
            for member in extension.children(name)
        ]
        return [Declared(found)] if found else []


class Extending(ClassBased):
    has_extensions = True
    has_checked_members = True

    def in_type(
        self, holder: Definition, innermost: Definition, name: facts.Name, called: bool
    ) -> Values:
        found = super().in_type(holder, innermost, name, called)
        if found or holder is innermost or holder.symbol.kind != "extension":
            return found
        extended = Foreign(holder.symbol.name)
        return self.library.member(extended, name.name, extended)


class Labelled(Extending):
    """The labels of a call's arguments are part of the function's name."""

    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        if (call := table.call_of(ref)) is None:
            return super().name(table, name, ref)
        scope = table.file.definition(name.scope)
        return self._fitting(self.lookup(scope, name, called=True), call)

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values | None:
        if call is None:
            return None
        receivers = self.evaluator.members.with_bounds(self.receivers(table, member))
        return any_of(self._fitting(self._members(of, member.name), call) for of in receivers)

    def _members(self, of: Value, name: str) -> Values:
        added = self.library.member(of, name, of) if isinstance(of, Foreign) else []
        return added or self.evaluator.members.lookup(of, name, called=True)

    def _fitting(self, found: Iterable[Value], call: facts.Call) -> Values:
        kept: Values = []
        for value in found:
            if not isinstance(value, Declared):
                kept.append(value)
            elif meant := [d for d in value.definitions if _takes(d, call)]:
                kept.append(replace(value, definitions=meant))
        return kept


def _takes(definition: Definition, call: facts.Call) -> bool:
    function = definition.function if definition.is_callable else None
    if function is None or definition.detail.is_property:
        return True
    return takes(function, call) and all(label in function.names for label in call.keywords or ())
