"""Scala."""

from collections.abc import Iterable, Iterator

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.values import Foreign, Object, Value, Values, instances
from ctxd.resolve.rules.extensible import Written, is_function
from ctxd.resolve.rules.jvm import JvmLanguage, JvmLibrary
from ctxd.resolve.rules.library import is_map, names


class ScalaLibrary(JvmLibrary):
    WRAPPERS = names("Option Some")
    THE_ELEMENT = names("get getOrElse getOrElseUpdate orNull")
    A_LOOKUP = names("head last next apply maxBy minBy")
    THE_SAME = names(
        "filter filterNot withFilter find headOption lastOption tail init take drop takeWhile "
        "dropWhile reverse distinct sortBy sorted toList toSeq toVector toSet toArray iterator "
        "orElse asScala :: ++ :+ +:"
    )
    MAPPED = names("map collect collectFirst")
    FLAT_MAPPED = names("flatMap")
    COLLECTIONS = names("List Seq Vector Set Array Option Some Future Try ListBuffer ArrayBuffer")

    def element(self, container: Foreign) -> Values:
        is_either = container.name == "Either" and container.arguments
        return container.arguments[-1] if is_either else super().element(container)

    def given(self, container: Foreign, method: str) -> list[Values]:
        return [self.element(container)] if method == "fold" else super().given(container, method)

    def property(self, container: Foreign, name: str) -> Values:
        if name == "zipWithIndex":
            return [Foreign("list", [[Foreign("tuple", [self.element(container), []])]])]
        return super().property(container, name)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.arguments and not callee.is_type:  # its `apply`
            return self.subscript(callee)
        if isinstance(callee.of, Foreign) and is_map(callee.of) and callee.name == "get":
            return [Foreign("Option", [self.subscript(callee.of)])]
        given = [instances(self.evaluator.values(table, ref)) for ref in call.types or ()]
        if callee.name in self.COLLECTIONS or (given and callee.name[:1].isupper()):
            return [Foreign(callee.name, given or [self.argument(table, call)])]
        return super().result(callee, table, call)

    def on_project_value(self, receiver: Object, method: str) -> Values:
        return [receiver] if method == "copy" else []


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
