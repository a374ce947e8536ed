"""What an expression can stand for.

An expression has a list of values: none where nothing is known, several for a union. A union of
which only a part is known includes `OTHERS`.
"""

from __future__ import annotations

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, File, Table

WIDEST_UNION = 32  # values; `OTHERS` stands for the rest
THIS = "<this>"  # the key of the receiver among the bindings of type variables


class Object(Struct):
    """An instance of one of the project's types, the type itself, or a module."""

    definition: Definition
    arguments: list[Values] = []
    is_type: bool = False
    is_this: bool = False  # stands for whatever subtype the method is called on


class Foreign(Struct):
    """Something from outside the project, of which only the name is known."""

    name: str
    arguments: list[Values] = []
    is_type: bool = False
    of: Value | None = None  # what it is a member of
    is_opaque: bool = False  # `name` is not its type, so it may even be one of the project's


class Package(Struct):
    """A name that groups files, which may or may not be in the project."""

    name: str
    origin: File


class Declared(Struct):
    """What a name refers to: one definition, or several overloads."""

    definitions: list[Definition]
    bindings: Bindings = {}
    receiver: Object | None = None  # set where the overloads come from several of its ancestors


class Closure(Struct):
    table: Table
    function: facts.Function
    bindings: Bindings = {}


class Fields(Struct):
    table: Table
    record: facts.Record
    bindings: Bindings = {}


class Variable(Struct):
    """A type parameter that has not been given a type."""

    table: Table
    parameter: facts.TypeParameter


class Others(Struct):
    """Whatever else a union may hold."""


OTHERS = Others()

Value = Object | Foreign | Package | Declared | Closure | Fields | Variable | Others
Values = list[Value]
Bindings = dict[str, Values]


def union(groups: Iterable[Values]) -> Values:
    merged: Values = []
    for group in groups:
        for value in group:
            if value not in merged:
                merged.append(value)
        if len(merged) > WIDEST_UNION:
            return partly(merged[:WIDEST_UNION])
    return [] if len(merged) == 1 and merged[0] is OTHERS else merged


def any_of(groups: Iterable[Values]) -> Values:
    """The union of some alternatives, each of which may be unknown."""
    return union(group or [OTHERS] for group in groups)


def partly(values: Values) -> Values:
    """These values, and perhaps others."""
    return [*values, OTHERS] if values and OTHERS not in values else values


def settled(values: Values) -> Values:
    """Values without what makes sense only where they were written: `this` and type variables."""
    return [
        replace(value, is_this=False) if isinstance(value, Object) and value.is_this else value
        for value in values
        if not isinstance(value, Variable)
    ]


def instances(values: Values) -> Values:
    return [_as_type(value, False) for value in values]


def types(values: Values) -> Values:
    return [_as_type(value, True) for value in values]


def _as_type(value: Value, is_type: bool) -> Value:
    if isinstance(value, Object | Foreign) and value.is_type != is_type:
        return replace(value, is_type=is_type)
    return value


def substitute(values: Values, bindings: Bindings) -> Values:
    """Put types in the place of the type variables in some values."""
    if not bindings:
        return values
    return [result for value in values for result in _substitute(value, bindings)]


def _substitute(value: Value, bindings: Bindings) -> Values:
    match value:
        case Variable():
            return bindings.get(value.parameter.name) or [value]
        case Object(is_this=True) if THIS in bindings:
            return [_as_type(receiver, value.is_type) for receiver in bindings[THIS]]
        case Object() | Foreign() if value.arguments:
            return [replace(value, arguments=[substitute(a, bindings) for a in value.arguments])]
        case Closure() | Fields():
            inner = {name: substitute(bound, bindings) for name, bound in value.bindings.items()}
            return [replace(value, bindings=bindings | inner)]
    return [value]
