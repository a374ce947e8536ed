"""What Kotlin and Scala share: companions, values that are called, and Java's methods."""

from collections.abc import Iterable

from ctxd.languages import facts
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import (
    OTHERS,
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    instances,
    union,
)
from ctxd.resolve.rules.extensible import Extensible, PropertyLibrary, Written, is_function
from ctxd.resolve.rules.extensions import is_extension
from ctxd.resolve.rules.stubs import names

_NUMBERS = names("Byte Short Char Int Long Float Double")


class JvmLibrary(PropertyLibrary):
    ANYTHING = names("Any AnyRef Object")
    MAPPING = "Map"

    def stubbed(self, of: Value, name: str) -> Values:
        found = super().stubbed(of, name)
        if not found and isinstance(of, Foreign) and of.arguments:
            return self.evaluator.rules_of("java").library.member(of, name, of)
        return found

    def fits(self, declared: str, given: str) -> bool:
        given = "Boolean" if given == "bool" else given
        if given in _NUMBERS or given == "Boolean":  # as Java spells it
            return declared in self.ANYTHING or declared.lower() == given.lower()
        return super().fits(declared, given)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if call.types and callee.name[:1].isupper():
            given = [instances(self.evaluator.values(table, ref)) for ref in call.types]
            return [Foreign(callee.name, given)]
        return super().result(callee, table, call)

    def is_inherited(self, name: str) -> bool:
        """Whether a bare name may be a method of one of the stub's types."""
        return name in self._member_names


class JvmLanguage(Extensible):
    FINAL_TYPES = _NUMBERS | {"String", "Boolean"}
    library: JvmLibrary

    def companion(self, holder: Definition) -> Definition | None:
        raise NotImplementedError

    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        """A name that the project does not define may be a member of a container in scope."""
        found = super().name(table, name, ref)
        if found != [Foreign(name.name, is_type=True)] or not self.library.is_inherited(name.name):
            return found
        members = (
            self.outside(r, name.name, table.call_of(ref))
            for r in self.implicit_receivers(table, name)
        )
        return next((m for m in members if not _is_plain_member(m)), found)

    def implicit_receivers(self, table: Table, name: facts.Name) -> Values:
        found = [v for v in self.evaluator.values(table, name.receivers) if v is not OTHERS]
        for scope in table.file.definition(name.scope).outward():
            found += self.evaluator.hierarchy.this(scope) if scope.is_type else ()
        return found

    def receivers(self, table: Table, member: facts.Member) -> Values:
        """A method that is named without parentheses is called."""
        results = self.evaluator.calls.results
        return union(
            results([value], table) if isinstance(value, Declared) else [value]
            for value in super().receivers(table, member)
        )

    def visible_extensions(self, scope: Definition, written: Written) -> Iterable[Definition]:
        is_renamed = written.name in scope.file.top.detail.aliases
        if not is_renamed and not self.extensions.named(written.name, scope.file):
            return []
        return [
            definition
            for found in self.meanings(scope, written, [], facts.Call(facts.UNKNOWN, []))
            for value in found
            if isinstance(value, Declared)
            for definition in filter(is_extension, value.definitions)
        ]

    # Values that are called

    def suited(
        self, found: Values, table: Table, written: Written, call: facts.Call | None
    ) -> Values:
        """A value that is called also names the method that then runs."""
        kept = super().suited(found, table, written, call)
        match kept:
            case [Declared([first, *_])] if (
                call and written.arity is None and not is_function(first)
            ):
                return kept + self.call_methods(self.evaluator.read(kept), table, written, call)
        return kept

    def call_methods(
        self, callees: Values, table: Table, written: Written, call: facts.Call
    ) -> Values:
        found: Values = []
        for callee in callees:
            if isinstance(callee, Object) and callee.is_type:
                companion = self.companion(callee.definition)
                made = self.evaluator.members.own(callee.definition, facts.CONSTRUCTOR)
                if companion is None or any(self.takes(d, table, call) for d in made):
                    continue
                callee = Object(companion)
            if isinstance(callee, Object):
                methods = union(self.members(callee, self.CALL_METHOD, call))
                found += Extensible.suited(self, methods, table, written, call)
        return found

    def outside(self, receiver: Value, name: str, call: facts.Call | None) -> Values:
        is_library_method = isinstance(receiver, Foreign) and not receiver.arguments
        if name == self.CALL_METHOD and not isinstance(receiver, Object) and not is_library_method:
            return [receiver]
        return super().outside(receiver, name, call)

    def other_names(self, definition: Definition) -> list[str]:
        """For the method that a call runs: the names of its type and of fields of that type."""
        holder = definition.parent
        if definition.symbol.name != self.CALL_METHOD or holder is None or not holder.is_type:
            return []
        name, files = definition.symbol.owner, self.evaluator.files
        hosts = (
            mention.table.host.symbol
            for file in files.each(files.sources.mentioning(name), definition.file)
            for mention in mentions.of_name(file, name)
        )
        return [name, *sorted({h.name for h in hosts if h.kind in ("field", "variable")})]


def _is_plain_member(found: Values) -> bool:
    """Whether it is a library's member of something that holds nothing known."""
    match found:
        case [Foreign(is_opaque=True, of=holder)]:
            return not (isinstance(holder, Foreign) and holder.arguments)
    return False
