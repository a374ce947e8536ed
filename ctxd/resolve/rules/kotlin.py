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
from ctxd.resolve.rules.library import names


class KotlinLibrary(JvmLibrary):
    WRAPPERS = names("Lazy State MutableState")
    THE_ELEMENT = names("value await getOrThrow getOrNull getOrElse getOrPut getValue")
    A_LOOKUP = names(
        "get first firstOrNull last lastOrNull single singleOrNull find remove removeFirst "
        "removeAt next poll peek maxByOrNull minByOrNull"
    )
    THE_SAME = names(
        "filter filterNot filterNotNull sortedBy sortedWith sortedByDescending reversed distinct "
        "take drop toList toMutableList toSet toTypedArray asSequence iterator orEmpty onEach java"
    )
    MAPPED = names("map mapNotNull mapIndexed")
    FLAT_MAPPED = names("flatMap")
    COLLECTIONS = names("listOf mutableListOf arrayListOf setOf mutableSetOf arrayOf emptyList")
    THE_ARGUMENT = names("requireNotNull checkNotNull")
    # Any value has these. Their lambda gets it as `it`, or as `this`.
    WITH_IT = names("let also use takeIf takeUnless")
    WITH_THIS = names("apply run")
    LAMBDA_RESULT = names("let use run with withContext synchronized withLock remember runBlocking")
    EVERYDAY = names("add put set contains close toString equals write read isEmpty size")

    def callback(self, method: Foreign) -> Values:
        if method.of is not None and method.name in self.WITH_IT | self.WITH_THIS:
            return [Foreign("this" if method.name in self.WITH_THIS else "callback", [[method.of]])]
        return super().callback(method)

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        if function.name == "this":
            return function.arguments[0] if position == facts.RECEIVER else []
        return super().callback_parameter(function, position)

    def is_everyday(self, method: str) -> bool:
        return method in self.EVERYDAY or super().is_everyday(method)

    def unwrap(self, values: Values) -> Values:
        """What a property's delegate gives."""
        result_of = self.evaluator.members.result_of
        return union(result_of(value, "getValue") or [value] for value in super().unwrap(values))

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        name, values = callee.name, self.evaluator.values
        if name in self.LAMBDA_RESULT or name == "lazy":
            last = values(table, call.arguments[-1]) if call.arguments else []
            return self.evaluator.calls.results(last, table)
        if callee.of is not None and name in self.WITH_IT | self.WITH_THIS:
            return [callee.of]
        given = [instances(values(table, ref)) for ref in call.types or ()]
        if name in self.COLLECTIONS or name == "filterIsInstance":
            return [Foreign("list", given or [self.argument(table, call)])]
        if name in ("mapOf", "mutableMapOf") and not given:
            entry = next(iter(self.argument(table, call)), None)
            return [Foreign("Map", entry.arguments if isinstance(entry, Foreign) else [])]
        if name.startswith(("mutableStateOf", "MutableStateFlow")):
            return [Foreign("MutableState", given or [self.argument(table, call)])]
        if len(given) > 1 or (given and name[:1].isupper()):
            return [Foreign("Map" if name.lower().endswith("mapof") else name, given)]
        if given and not call.arguments:  # as with `mock<T>()` and `inject<T>()`
            return given[0]
        return super().result(callee, table, call)

    def on_project_value(self, receiver: Object, method: str) -> Values:
        made = instances([receiver])
        if method in ("values", "entries") and receiver.is_type:
            return [Foreign("list", [made])]
        return made if method in ("copy", "valueOf") else []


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
        found, library = super().name(table, name, ref), self.library
        is_of_any = name.name in library.WITH_IT | library.WITH_THIS or name.name == "copy"
        if is_of_any and found == [Foreign(name.name, is_type=True)]:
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
        if call and name in self.library.WITH_IT | self.library.WITH_THIS:
            return [Foreign(name, is_type=True, of=receiver, is_opaque=True)]
        if call is None and isinstance(receiver, Object) and name == "entries":
            return self.library.on_project_value(receiver, name)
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
