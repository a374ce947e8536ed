"""Stubs for languages in which extensions or mixins give methods to types that a stub lacks.

A name stays a `Foreign`, so the project's extensions and frameworks have their say first. The stub
is asked only when that name is called or read. It may have three special types:

- `AnyValue<T>` has the methods of every value, which is its `T`.
- `AnyType<T>` has those of every type of the project, of which `T` is an instance.
- The `ITERABLE` type lends its methods to any generic type.
"""

from typing import ClassVar

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Declared, Foreign, Object, Value, Values, instances
from ctxd.resolve.rules.stubs import StubLibrary, converts


class SharedMethodsLibrary(StubLibrary):
    MAPPING = "dict"
    EVERYDAY: ClassVar[frozenset[str]] = frozenset()  # common methods that carry no type

    def builtin(self, name: str) -> Values:
        return []

    def member(self, of: Foreign, name: str, receiver: Value) -> Values:
        return []

    def declaration(self, callee: Foreign, table: Table, call: facts.Call) -> Value:
        of, name = callee.of, callee.name
        found = [] if of is None else self.stubbed(of, name)
        if not found and (of is None or (isinstance(of, Foreign) and of.is_type)):
            found = [] if callee.arguments or not callee.is_type else super().builtin(name)
        return found[0] if found else callee

    def stubbed(self, of: Value, name: str) -> Values:
        """A value's member in the stub."""
        if name not in self._member_names:
            return []
        if isinstance(of, Object) and of.is_type:
            return super().member(Foreign("AnyType", [instances([of])]), name, of)
        holders = [Foreign("AnyValue", [[of]])]
        if isinstance(of, Foreign) and of.arguments:
            holders = [of, *holders, Foreign(self.ITERABLE, [self.element(of)])]
        elif isinstance(of, Foreign) and of.is_type:
            holders = [of]
        found = (StubLibrary.member(self, holder, name, of) for holder in holders)
        return next(filter(None, found), [])

    def by_holder(self, holder: str, name: str) -> Value | None:
        """A method of one of the stub's types, whatever it is called on."""
        kind = self._type(holder)
        return Declared(methods) if kind and (methods := kind.children(name)) else None

    def subscript(self, container: Foreign) -> Values:
        if container.name == "dict" and container.arguments:
            return container.arguments[-1]
        return super().subscript(container)

    def callback(self, method: Foreign) -> Values:
        container = method.of
        if isinstance(container, Foreign) and self._is_a(container, "dict"):
            return [Foreign("callback", container.arguments)]
        return super().callback(method)

    def fits(self, declared: str, given: str) -> bool:
        return super().fits(declared, given) or converts(declared, given)

    def is_everyday(self, method: str) -> bool:
        return method in self.EVERYDAY or super().is_everyday(method)

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.arguments or isinstance(callee.of, Object):
            return super().result(callee, table, call)
        is_method = isinstance(callee.of, Foreign) and not callee.of.is_type
        is_opaque = is_method or not self.constructs(callee)
        return [Foreign(callee.name, of=callee.of, is_opaque=is_opaque)]
