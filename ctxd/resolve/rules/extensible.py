"""C#, Kotlin and Scala, where functions extend types and a name's use decides what it means.

A lookup goes through a name's possible meanings, nearest first, and takes the first that suits:
a type where only a type can stand, and a function only if it takes the arguments.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, ClassVar

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.calls import takes
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.matching import Matcher
from ctxd.resolve.core.modules import Modules
from ctxd.resolve.core.values import (
    Closure,
    Declared,
    Foreign,
    Object,
    Package,
    Value,
    Values,
    any_of,
    substitute,
    union,
)
from ctxd.resolve.modules.namespaces import NamespaceModules, outward, package_of
from ctxd.resolve.rules.class_based import ClassBased
from ctxd.resolve.rules.extensions import Extensions
from ctxd.resolve.rules.shared_methods import SharedMethodsLibrary

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

Written = facts.Name | facts.Member


class PropertyLibrary(SharedMethodsLibrary):
    def property(self, of: Value, name: str) -> Values:
        """What a member of the stub gives when it is read without a call."""
        read, result_of = self.evaluator.read, self.evaluator.calls.result_of
        return union(
            substitute(result_of(value.definitions[0]), value.bindings)
            if isinstance(value, Declared)
            else [value]
            for value in read(self.stubbed(of, name))
        )


class Extensible(ClassBased):
    MODULES: ClassVar[type[Modules]] = NamespaceModules
    FINAL_TYPES: ClassVar[frozenset[str]] = frozenset()  # library types that nothing inherits from
    modules: NamespaceModules
    library: PropertyLibrary

    def __init__(self, evaluator: Evaluator) -> None:
        super().__init__(evaluator)
        self.extensions = Extensions(evaluator, self.library, self.FINAL_TYPES)

    # Bare names

    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        if table.file.is_stub:
            return super().name(table, name, ref)
        scope, call = table.file.definition(name.scope), table.call_of(ref)
        is_defined = self.modules.may_define(name.name, table.file)
        receivers = self.evaluator.values(table, name.receivers) if is_defined else []
        for found in self.meanings(scope, name, receivers, call):
            if suited := self.suited(found, table, name, call):
                return suited
        return [Foreign(name.name, is_type=True)]

    def meanings(
        self, innermost: Definition, written: Written, receivers: Values, call: facts.Call | None
    ) -> Iterator[Values]:
        name, file = written.name, innermost.file
        is_defined = self.modules.may_define(name, file)
        is_value = is_defined and written.arity is None
        if is_value and innermost.is_callable:
            yield _declared(innermost.children(name))
        for receiver in receivers if is_value else ():
            yield from self.on_receiver(receiver, innermost, written, call)
        for scope in innermost.outward():
            is_package = scope.symbol.kind == "namespace"
            if scope.is_type and is_defined:
                yield from self._in_type(scope, innermost, written, call)
            elif is_defined and not is_package:
                yield _declared(scope.children(name))
            if name in scope.detail.aliases:
                for ref in _above(scope, [scope.detail.aliases[name]], written):
                    yield self.evaluator.referents(scope.table, ref)
            if is_defined and not is_package:
                yield from self.imported(
                    scope, _above(scope, scope.detail.wildcards, written), written
                )
        if is_defined:
            packages = self.modules.open_packages(innermost)
            yield from (_declared(self.modules.declared(p, name, file)) for p in packages)
            for scope in innermost.outward():
                if scope.symbol.kind == "namespace":
                    wildcards = _above(scope, scope.detail.wildcards, written)
                    yield from self.imported(scope, wildcards, written)

    def _in_type(
        self, holder: Definition, innermost: Definition, written: Written, call: facts.Call | None
    ) -> Iterator[Values]:
        if holder is innermost and written.line <= holder.symbol.head_end:
            return  # a base is not looked up among the members that it gives
        for this in self.evaluator.hierarchy.this(holder):
            yield from self.on_receiver(this, innermost, written, call)

    def on_receiver(
        self, receiver: Value, scope: Definition, written: Written, call: facts.Call | None
    ) -> Iterator[Values]:
        """What a bare name may be of something that it need not spell out."""
        return self.members(receiver, written.name, call)

    def imported(
        self, scope: Definition, wildcards: list[facts.Ref], written: Written
    ) -> Iterator[Values]:
        """What some imports of whole packages and types hold under a name."""
        found: list[Definition] = []
        for ref in wildcards:
            found += self.qualified(scope, scope.table, ref, written.name)
            if type(scope.table.expressions[ref]) is not facts.Import:
                for holder in self.evaluator.values(scope.table, ref):
                    yield from self.members(holder, written.name, None)
        yield _declared(found)

    def qualified(
        self, scope: Definition, table: Table, of: facts.Ref, name: str
    ) -> list[Definition]:
        """What a package holds, if an expression spells one. It may be a relative name."""
        path = self.dotted(table, of)
        if path is None:
            return []
        packages = (f"{base}.{path}".strip(".") for base in outward(package_of(scope)))
        found = (self.modules.declared(package, name, scope.file) for package in packages)
        return next(filter(None, found), [])

    def dotted(self, table: Table, ref: facts.Ref) -> str | None:
        match table.expressions[ref]:
            case facts.Import(module):
                return module
            case facts.Member(of, name) if (above := self.dotted(table, of)) is not None:
                return f"{above}.{name}"
            case facts.Name(name) as written:
                top = table.file.top
                alias = top.detail.aliases.get(name)
                is_alias = (
                    alias
                    and _above(top, [alias], written)
                    and (table is not top.table or alias < ref)
                )
                return self.dotted(top.table, alias) if alias and is_alias else name
        return None

    # Members

    def member(self, table: Table, member: facts.Member, call: facts.Call | None) -> Values:
        receivers = self.receivers(table, member)
        if all(isinstance(r, Package) or (isinstance(r, Foreign) and r.is_type) for r in receivers):
            found = _declared(self.qualified(table.host, table, member.of, member.name))
            if suited := self.suited(found, table, member, call):
                return suited
        if not receivers:
            return self.extended(None, table, table.host, member, call)
        return any_of(self._member_of(receiver, table, member, call) for receiver in receivers)

    def _member_of(
        self, receiver: Value, table: Table, member: facts.Member, call: facts.Call | None
    ) -> Values:
        for found in self.members(receiver, member.name, call):
            if suited := self.suited(found, table, member, call):
                return suited
        if extended := self.extended(receiver, table, table.host, member, call):
            return extended
        stated = (
            p.member(receiver, member.name) for p in self.evaluator.plugins(table.file.family)
        )
        return next(filter(None, stated), None) or self.outside(receiver, member.name, call)

    def members(self, receiver: Value, name: str, call: facts.Call | None) -> Iterator[Values]:
        """The project's members of a value."""
        if isinstance(receiver, Object):
            receiver = replace(receiver, is_this=False)  # so no subtype is asked for its members
        found = self.evaluator.members.lookup(receiver, name, called=call is not None)
        is_own = not isinstance(receiver, Object | Foreign | Package)
        yield [v for v in found if type(v) is not Foreign or (is_own and v.of is None)]

    def outside(self, receiver: Value, name: str, call: facts.Call | None) -> Values:
        """A member that the project does not define."""
        if isinstance(receiver, Package):
            return [Foreign(name, is_type=True)]
        if isinstance(receiver, Object):
            if call is None and receiver.is_type and (own := self.library.property(receiver, name)):
                return own
            bases = self.evaluator.hierarchy.foreign_ancestors(receiver)
            receiver = next((base for base in bases if base.arguments), receiver)
        if isinstance(receiver, Foreign) and receiver.name != "super":
            is_read = call is None and receiver.arguments and not receiver.is_type
            held = self.library.property(receiver, name) if is_read else []
            return held or self.evaluator.members.lookup(receiver, name, called=call is not None)
        return [Foreign(name, is_type=True, of=receiver, is_opaque=True)]

    def extended(
        self,
        receiver: Value | None,
        table: Table,
        scope: Definition,
        written: Written,
        call: facts.Call | None,
    ) -> Values:
        """The extension that a value is given, which is None if nothing is known of it."""
        if written.arity is not None or written.name == facts.CONSTRUCTOR:
            return []
        visible = self.visible_extensions(scope, written)
        fitting = [d for d in visible if self.takes(d, table, call)]
        return self.extensions.choose(fitting, receiver, table) if fitting else []

    def visible_extensions(self, scope: Definition, written: Written) -> Iterable[Definition]:
        raise NotImplementedError

    # Choosing

    def suited(
        self, found: Values, table: Table, written: Written, call: facts.Call | None
    ) -> Values:
        kept: Values = []
        for value in found:
            if type(value) is not Declared:
                kept.append(value)
            elif meant := self.meant(value.definitions, table, written, call):
                kept.append(replace(value, definitions=meant))
        return kept

    def meant(
        self, namesakes: list[Definition], table: Table, written: Written, call: facts.Call | None
    ) -> list[Definition]:
        """Of the definitions that share a name, those that it can mean here."""
        if written.arity is not None:
            return [d for d in namesakes if d.is_type][:1]
        if written.usage == facts.IMPORT:
            return namesakes
        functions = [d for d in namesakes if is_function(d) and self.takes(d, table, call)]
        if call and len(functions) > 1:  # among equals, the one that needs no default wins
            count = len(call.arguments) + len(call.keywords or ())
            functions.sort(key=lambda d: self.evaluator.calls.parameter_count(d) != count)
        others = [d for d in namesakes if not is_function(d)][:1]
        return (functions or others) if call else (others or functions)

    def takes(self, definition: Definition, table: Table, call: facts.Call | None) -> bool:
        function = definition.function
        if call is None or function is None or definition.detail.is_property:
            return True
        if call.types and len(call.types) != len(definition.detail.generics):
            return False
        names = [name.lstrip("*") for name in function.names]
        return takes(function, call) and all(name in names for name in call.keywords or ())

    def may_name_more(self, table: Table, ref: facts.Ref, targets: list[Definition]) -> bool:
        """Whether the arguments, as far as they are known, fit another overload as well."""
        match self.evaluator.referents(table, ref), targets:
            case [Declared(namesakes)], [chosen] if len(namesakes) > 1 and is_function(chosen):
                rivals = [d for d in namesakes if d.parent is chosen.parent and d is not chosen]
                call = table.call_of(ref)
                return any(
                    call is None or self._fit(d, table, call) == self._fit(chosen, table, call)
                    for d in rivals
                )
        return False

    def _fit(self, overload: Definition, table: Table, call: facts.Call) -> int | None:
        function = overload.function
        return (
            Matcher(self.evaluator).fit(Closure(overload.table, function), table, call)
            if function
            else None
        )

    def positional(self, value: Object, position: int) -> Values:
        """A record's parts are its first fields."""
        members = self.evaluator.members
        fields = [d for d in members.all_own(value.definition) if d.symbol.kind == "field"]
        if position >= len(fields):
            return []
        bindings = self.evaluator.hierarchy.bindings(value)
        return self.evaluator.read([Declared([fields[position]], bindings)])


def is_function(definition: Definition) -> bool:
    return definition.is_callable and not definition.detail.is_property


def _above(scope: Definition, imports: list[facts.Ref], written: Written) -> list[facts.Ref]:
    """An import sees only the imports on earlier lines."""
    if written.usage != facts.IMPORT:
        return imports
    table = scope.table
    return [
        r for r in imports if getattr(table.expressions[table.head(r)], "line", 0) < written.line
    ]


def _declared(definitions: list[Definition]) -> Values:
    return [Declared(definitions)] if definitions else []
