"""Scala."""

from collections.abc import Iterable, Iterator

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import Foreign, Object, Value, Values
from ctxd.resolve.rules.extensible import Written, is_function
from ctxd.resolve.rules.jvm import JvmLanguage, JvmLibrary


class ScalaLibrary(JvmLibrary):
    STUB = "scala.scala"
    WRAPPER = "Option"

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.arguments and not callee.is_type:  # its `apply`
            return self.subscript(callee)
        return super().result(callee, table, call)


class Scala(JvmLanguage):
    LIBRARY = ScalaLibrary
    CALL_METHOD = "apply"

    def companion(self, holder: Definition) -> Definition | None:
        """An object for a class, and a class for an object."""
        namesakes = holder.parent.children(holder.symbol.name) if holder.parent else []
        return next((d for d in namesakes if d.is_type and d is not holder), None)

    def meant(
        self, namesakes: list[Definition], table: Table, written: Written, call: facts.Call | None
    ) -> list[Definition]:
        """A type's name means the class, and a value's name its companion."""
        if written.usage == facts.IMPORT and written.arity is None:
            return sorted(namesakes, key=lambda d: not d.detail.is_static)
        wants_object = written.arity is None
        objects = [d for d in namesakes if d.is_type and d.detail.is_static]
        if call and objects and wants_object:
            # Without an `apply` that fits, this constructs the class.
            wants_object = bool(self.call_methods([Object(objects[0])], table, written, call))
        ordered = sorted(namesakes, key=lambda d: d.is_type and d.detail.is_static != wants_object)
        if written.arity is not None and written.line:
            ordered = [d for d in ordered if not d.detail.is_static]
        found = super().meant(ordered, table, written, call)
        if call is None and found and is_function(found[0]):  # so one that needs no arguments
            empty = facts.Call(facts.UNKNOWN, [])
            return [d for d in found if self.takes(d, table, empty)] or found
        return found

    def members(self, receiver: Value, name: str, call: facts.Call | None) -> Iterator[Values]:
        if not isinstance(receiver, Object):
            yield from super().members(receiver, name, call)
            return
        # With or without parentheses, any overload may be meant.
        yield from super().members(receiver, name, call or facts.Call(facts.UNKNOWN, []))
        holder = receiver.definition
        if holder.language == "java":
            yield from super().members(receiver, name, None)
        detail, evaluator = holder.detail, self.evaluator
        if name in detail.exports:
            yield evaluator.referents(holder.table, detail.exports[name])
        for ref in detail.reexports:
            for exported in evaluator.values(holder.table, ref):
                yield from super().members(exported, name, call)
        other = self.companion(holder)
        if other and "enum" in (holder.symbol.kind, other.symbol.kind):  # whose cases are static
            yield from super().members(Object(other), name, call)

    def visible_extensions(self, scope: Definition, written: Written) -> Iterable[Definition]:
        """Implicit scope reaches far, so with none imported, any may be meant."""
        imported = super().visible_extensions(scope, written)
        return [*imported, *self.extensions.named(written.name, scope.file)]
