"""Follows values through a language's own types, as a stub in `libraries/stubs/` declares them.

Such a type is a `Foreign` with a name and arguments, wherever it is written. Its members and its
bases come from the stub's type of that name. Of any other type, only its shape is known.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import ClassVar

from ctxd.languages import facts
from ctxd.resolve.core.files import STUBS, Definition, File, Table
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.values import (
    OTHERS,
    THIS,
    Bindings,
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    instances,
    substitute,
    union,
)

_BASES: dict[str, dict[str, list[str]]] = {}
_NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")


def names(text: str = "") -> frozenset[str]:
    return frozenset(text.split())


class StubLibrary(Library):
    STUB: ClassVar[str] = ""  # the file's name
    ANYTHING: ClassVar[frozenset[str]] = frozenset()  # the types that say nothing
    # The stub's types whose last argument a loop, a subscript and unwrapping give.
    ITERABLE: ClassVar[str] = "Iterable"
    MAPPING: ClassVar[str] = "Mapping"
    WRAPPER: ClassVar[str] = "Awaitable"
    TRANSPARENT: ClassVar[str] = "Transparent"  # its heirs stand for their first argument
    FUNCTION: ClassVar[str] = "Callable"  # its last argument is the result
    TUPLE: ClassVar[str] = "tuple"

    def builtin(self, name: str) -> Values:
        functions = [d for d in self._named(name) if d.is_callable]
        return [Declared(functions)] if functions else []

    def member(self, of: Foreign, name: str, receiver: Value) -> Values:
        if name in self._member_names and not of.is_opaque:
            for ancestor in self._lineage(of):
                if (holder := self._type(ancestor.name)) and (own := holder.children(name)):
                    return [Declared(own, _bindings(holder, ancestor) | {THIS: [receiver]})]
        return []

    def arguments_as(self, wanted: Foreign, given: Values, table: Table) -> list[Values] | None:
        if wanted.name == self.ITERABLE:
            return [self.evaluator.members.elements(given, table.file.rules)]
        seen = (self.seen_as(value, wanted.name) for value in given if isinstance(value, Foreign))
        return next((value.arguments for value in seen if value), None)

    def seen_as(self, value: Foreign, name: str) -> Foreign | None:
        """A value as an instance of one of its ancestors."""
        lineage = self._lineage(value) if self._is_a(value, name) else ()
        return next((a for a in lineage if a.name == name and a.arguments), None)

    def apply(self, generic: Foreign, arguments: list[Values]) -> Values:
        if generic.name != self.TRANSPARENT and self._is_a(generic, self.TRANSPARENT):
            return union(arguments[:1])
        return super().apply(generic, arguments)

    def element(self, container: Foreign) -> Values:
        if self._is_a(container, self.TUPLE):
            return union(container.arguments)
        return union((self.seen_as(container, self.ITERABLE) or container).arguments[:1])

    def subscript(self, container: Foreign) -> Values:
        mapping = self.seen_as(container, self.MAPPING)
        return union(mapping.arguments[-1:]) if mapping else self.element(container)

    def part(self, container: Foreign, position: int) -> Values:
        parts = container.arguments
        if not self._is_a(container, self.TUPLE):
            return self.subscript(container)
        repeats = len(parts) == 2 and not parts[1]
        return union(parts[position : position + 1]) or (parts[0] if repeats else [])

    def unwrap(self, values: Values) -> Values:
        return union(map(self._unwrapped, values))

    def callback(self, method: Foreign) -> Values:
        """A generic type that is not known most likely hands its callbacks what it holds."""
        container = method.of
        if isinstance(container, Foreign) and container.arguments:
            return [Foreign("callback", [self.element(container), []])]
        return []

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        return union(function.arguments[position : position + 1])

    def fits(self, declared: str, given: str) -> bool:
        return declared in self.ANYTHING or self._is_a(Foreign(given), declared)

    def is_anything(self, declared: Foreign) -> bool:
        return declared.name in self.ANYTHING

    def is_everyday(self, method: str) -> bool:
        return method in self._member_names

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.arguments:
            is_function = not callee.is_type and self._is_a(callee, self.FUNCTION)
            return callee.arguments[-1] if is_function else instances([callee])
        of = callee.of
        if isinstance(of, Object):
            return []
        if isinstance(of, Foreign) and not of.is_type:
            return [Foreign(callee.name, of=of, is_opaque=True)]
        if (made := self._type(callee.name)) and not (isinstance(of, Foreign) and of.is_opaque):
            [value] = self.evaluator.calls.result_of_call(Object(made, is_type=True), table, call)
            return [Foreign(callee.name, value.arguments if isinstance(value, Object) else [])]
        return [Foreign(callee.name, of=of, is_opaque=not self.constructs(callee))]

    def constructs(self, callee: Foreign) -> bool:
        """Whether calling a name that the stub lacks gives a value of the type of that name."""
        return callee.name[:1].isupper() and not callee.is_opaque

    def _unwrapped(self, value: Value) -> Values:
        held = isinstance(value, Foreign) and self.seen_as(value, self.WRAPPER)
        return held.arguments[-1] if held else [value]

    def _is_a(self, value: Foreign, name: str) -> bool:
        return value.name == name or any(
            self._is_a(Foreign(base), name) for base in self._bases.get(value.name, ())
        )

    def _lineage(self, value: Foreign) -> Iterator[Foreign]:
        yield value
        if declared := self._type(value.name):
            bases = self.evaluator.hierarchy.ancestors(declared)
            for base in substitute(bases, _bindings(declared, value)):
                if isinstance(base, Foreign):
                    yield from self._lineage(base)

    def _type(self, name: str) -> Definition | None:
        return next((d for d in self._named(name) if d.is_type), None)

    def _named(self, name: str) -> list[Definition]:
        return self._file.top.children(name) if self._file else []

    @cached_property
    def _file(self) -> File | None:
        return self.evaluator.files.get(STUBS + self.STUB) if self.STUB else None

    @cached_property
    def _bases(self) -> dict[str, list[str]]:
        """Each type's, by name. A stub never changes, so requests share them."""
        if self._file and self.STUB not in _BASES:
            kinds = (d for d in self._file.inside(self._file.top) if d.is_type)
            _BASES[self.STUB] = {kind.symbol.name: _base_names(kind) for kind in kinds}
        return _BASES.get(self.STUB, {})

    @cached_property
    def _member_names(self) -> set[str]:
        return {s.name for s in self._file.facts.symbols if s.owner} if self._file else set()


class QualifiedStubLibrary(StubLibrary):
    """For a language whose functions have a path, as `std::move` has. Only its end is compared."""

    def builtin(self, name: str) -> Values:
        return []

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        is_function = callee.of is None or (isinstance(callee.of, Foreign) and callee.of.is_type)
        if is_function and (stubbed := super().builtin(callee.name)):
            return instances(self.evaluator.calls.result_of_call(stubbed[0], table, call))
        return super().result(callee, table, call)


def converts(declared: str, given: str) -> bool:
    """A number widens, and by custom a subtype's name ends in that of its base."""
    if declared in _NUMBERS and given in _NUMBERS:
        return _NUMBERS.index(given) <= _NUMBERS.index(declared)
    endings = ("exception", "error") if declared == "Throwable" else ()
    return given.lower().endswith((declared.lower(), *endings))


def _base_names(kind: Definition) -> list[str]:
    heads = (kind.table.expressions[kind.table.head(base)] for base in kind.detail.bases)
    return [head.name for head in heads if isinstance(head, facts.Name)]


def _bindings(declared: Definition, value: Foreign) -> Bindings:
    given = dict(zip(declared.detail.generics, value.arguments, strict=False))
    return {name: given.get(name) or [OTHERS] for name in declared.detail.generics}
