"""Kotlin."""

from collections.abc import Iterator

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import (
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    instances,
    partly,
    union,
)
from ctxd.resolve.modules.namespaces import KotlinModules, accessor_names, companion_of
from ctxd.resolve.rules.extensible import Written
from ctxd.resolve.rules.extensions import is_extension
from ctxd.resolve.rules.jvm import JvmLanguage, JvmLibrary
from ctxd.resolve.rules.stubs import names


class KotlinLibrary(JvmLibrary):
    STUB = "kotlin.kt"
    WRAPPER = "Lazy"
    EVERYDAY = names("add put set contains close toString equals write read isEmpty size poll peek")

    def unwrap(self, values: Values) -> Values:
        """What a property's delegate gives."""
        result_of = self.evaluator.members.result_of
        return union(result_of(value, "getValue") or [value] for value in super().unwrap(values))

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        """Given only a type, a function such as `mock<T>()` or `inject<T>()` returns one."""
        match call.types:
            case [only] if not call.arguments and not callee.name[:1].isupper():
                return instances(self.evaluator.values(table, only))
        return super().result(callee, table, call)

    def is_of_any_value(self, name: str) -> bool:
        return self.by_holder("AnyValue", name) is not None


class Kotlin(JvmLanguage):
    MODULES = KotlinModules
    LIBRARY = KotlinLibrary
    CALL_METHOD = "invoke"
    INDEX_METHOD = "get"
    library: KotlinLibrary

    def companion(self, holder: Definition) -> Definition | None:
        return companion_of(holder)

    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        if name.name == "this":
            # A library's lambda may have a receiver of which nothing is known.
            nearest = self.implicit_receivers(table, name)[:1]
            is_known = self.evaluator.values(table, name.receivers)[:1] == nearest
            return nearest if is_known else partly(nearest)
        found = super().name(table, name, ref)
        if found == [Foreign(name.name, is_type=True)] and self.library.is_of_any_value(name.name):
            receivers = self.implicit_receivers(table, name)[:1]
            return [
                Foreign(name.name, is_type=True, of=r, is_opaque=True) for r in receivers
            ] or found
        return found

    def suited(
        self, found: Values, table: Table, written: Written, call: facts.Call | None
    ) -> Values:
        """A bare name is an extension only if something in scope is its receiver."""
        kept = super().suited(found, table, written, call)
        match kept:
            case [Declared(named)] if type(written) is facts.Name and any(map(is_extension, named)):
                if plain := [d for d in named if not is_extension(d)]:
                    return [replace(kept[0], definitions=plain)]
                receivers = [*self.implicit_receivers(table, written), None]
                chosen = (self.extensions.choose(named, r, table) for r in receivers)
                return next(filter(None, chosen), [])
        return kept

    def on_receiver(
        self, receiver: Value, scope: Definition, written: Written, call: facts.Call | None
    ) -> Iterator[Values]:
        yield from super().on_receiver(receiver, scope, written, call)
        if isinstance(receiver, Object) and receiver.is_this:
            for holder in self.evaluator.hierarchy.lineage(receiver.definition):
                if companion := companion_of(holder):
                    yield from self.members(Object(companion), written.name, call)

    def members(self, receiver: Value, name: str, call: facts.Call | None) -> Iterator[Values]:
        if not isinstance(receiver, Object):
            yield from super().members(receiver, name, call)
            return
        is_reference = call is not None and not call.counted and not call.arguments
        if (
            receiver.is_type
            and not is_reference
            and (companion := companion_of(receiver.definition))
        ):
            yield from super().members(Object(companion), name, call)
        if call is None and not receiver.is_type:
            yield self._java_getter(receiver, name)
        yield from super().members(receiver, name, call)

    def _java_getter(self, receiver: Object, name: str) -> Values:
        """Kotlin reads Java's `getSize()` as `size`."""
        lineage = self.evaluator.hierarchy.lineage(receiver.definition)
        if any(holder.language == "java" for holder in lineage):
            for value in self.evaluator.members.lookup(receiver, accessor_names(name)[0], True):
                if isinstance(value, Declared) and value.definitions[0].language == "java":
                    return [value]
        return []

    def extended(
        self,
        receiver: Value | None,
        table: Table,
        scope: Definition,
        written: Written,
        call: facts.Call | None,
    ) -> Values:
        found = super().extended(receiver, table, scope, written, call)
        if (
            not found
            and isinstance(receiver, Object)
            and (held := companion_of(receiver.definition))
        ):
            return super().extended(Object(held), table, scope, written, call)
        return found

    def outside(self, receiver: Value, name: str, call: facts.Call | None) -> Values:
        if call and self.library.is_of_any_value(name):
            return [Foreign(name, is_type=True, of=receiver, is_opaque=True)]
        return super().outside(receiver, name, call)

    def other_names(self, definition: Definition) -> list[str]:
        """Java calls a property's accessors."""
        is_property = definition.detail.is_property or definition.symbol.kind in (
            "field",
            "variable",
        )
        return (
            accessor_names(definition.symbol.name)
            if is_property
            else super().other_names(definition)
        )
