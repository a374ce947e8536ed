"""Compares a call's arguments with a function's parameters."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.values import (
    Bindings,
    Closure,
    Declared,
    Fields,
    Foreign,
    Object,
    Value,
    Values,
    Variable,
    instances,
)

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

DEEPEST_TYPE = 8  # a type variable nested deeper stays unknown
SAME, SUBTYPE, POSSIBLE, UNLIKELY, IMPOSSIBLE = 4, 3, 0, -2, -20


class Matcher:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator

    def declared(self, closure: Closure, parameter: facts.Ref) -> Values:
        """A parameter's type as it is written, without what calls pass to it."""
        if type(closure.table.expressions[parameter]) is facts.Parameter:
            return []
        return self._evaluator.values(closure.table, parameter)

    def fit(self, closure: Closure, table: Table, call: facts.Call) -> int:
        """How well the arguments suit one overload; higher is better."""
        score = -closure.function.variadic
        for parameter, argument in pairs(closure.function, call):
            declared = self.declared(closure, parameter)
            given = self._evaluator.values(table, argument) if declared else []
            fits = (self._fit(d, g, table.file.rules.library) for d in declared for g in given)
            score += max(fits, default=POSSIBLE)
        return score

    def infer(
        self, closure: Closure, table: Table, call: facts.Call, callbacks: bool = True
    ) -> Bindings:
        """The types that the arguments give to a function's type variables."""
        written = zip(closure.function.generics or (), call.types or (), strict=False)
        found = {name: instances(self._evaluator.values(table, ref)) for name, ref in written}
        found = {name: given for name, given in found.items() if given}
        for parameter, argument in pairs(closure.function, call):
            if callbacks or type(table.expressions[argument]) is not facts.Function:
                declared = self.declared(closure, parameter)
                if self.has_variables(declared):
                    self._unify(declared, self._evaluator.values(table, argument), table, found)
        return found

    def bind(self, declared: Values, given: Values, table: Table) -> Bindings:
        """The types that one value gives to the variables in its declared type."""
        found: Bindings = {}
        self._unify(declared, given, table, found)
        return found

    def has_variables(self, values: Values) -> bool:
        return any(
            any(map(self.has_variables, value.arguments))
            if isinstance(value, Object | Foreign)
            else isinstance(value, Variable | Closure | Fields)
            for value in values
        )

    def _unify(
        self, declared: Values, given: Values, table: Table, found: Bindings, depth: int = 0
    ) -> None:
        if not given or depth > DEEPEST_TYPE:
            return
        for wanted in declared:
            if isinstance(wanted, Variable):
                found.setdefault(wanted.parameter.name, given)
            else:
                for inner, actual in self._parts(wanted, given, table):
                    self._unify(inner, actual, table, found, depth + 1)

    def _parts(self, wanted: Value, given: Values, table: Table) -> Iterator[tuple[Values, Values]]:
        """The parts of a declared type, each with what stands in its place among `given`."""
        evaluator, first = self._evaluator, given[0]
        if isinstance(wanted, Closure):
            returns = evaluator.values(wanted.table, wanted.function.returns)
            yield returns, evaluator.calls.results(given, table)
        elif isinstance(wanted, Foreign) and wanted.arguments:
            if isinstance(first, Closure | Declared):
                yield wanted.arguments[-1], evaluator.calls.results(given, table)
            elif seen_so := table.file.rules.library.arguments_as(wanted, given, table):
                yield from zip(wanted.arguments, seen_so, strict=False)
            elif isinstance(first, Foreign):
                yield from zip(wanted.arguments, first.arguments, strict=False)
            elif wanted.name == "type":
                yield wanted.arguments[0], instances(given)
        elif isinstance(wanted, Object) and isinstance(first, Object):
            seen = evaluator.hierarchy.seen_as(first, wanted.definition)
            yield from zip(wanted.arguments, seen.arguments if seen else (), strict=False)

    def _fit(self, declared: Value, given: Value, library: Library) -> int:
        hierarchy = self._evaluator.hierarchy
        match declared, given:
            case _, Foreign(is_opaque=True):
                return POSSIBLE
            case Closure(), Closure() | Declared():
                return SUBTYPE
            case Closure(), Object() | Foreign() | Fields():
                return UNLIKELY
            case Object(), Object():
                if declared.definition is given.definition:
                    return SAME
                return (
                    SUBTYPE
                    if hierarchy.inherits(given.definition, declared.definition)
                    else IMPOSSIBLE
                )
            case Object(), Foreign(of=None):
                return IMPOSSIBLE
            case Foreign(name="type"), Object(is_type=True):
                return SUBTYPE
            case Foreign(), Object():
                inherited = (
                    library.fits(declared.name, a.name) for a in hierarchy.foreign_ancestors(given)
                )
                return (
                    SUBTYPE
                    if any(inherited)
                    else POSSIBLE
                    if library.fits(declared.name, "")
                    else UNLIKELY
                )
            case Foreign(), Foreign():
                if declared.name == given.name:
                    return SAME
                return POSSIBLE + 1 if library.fits(declared.name, given.name) else UNLIKELY
            case Foreign(), Closure():
                count = len(given.function.parameters)
                return 1 if library.takes_function(declared.name, count) else -1
        return POSSIBLE


def pairs(function: facts.Function, call: facts.Call) -> list[tuple[facts.Ref, facts.Ref]]:
    """Each argument of a call, after the parameter that takes it."""
    parameters, names = function.parameters, function.names
    if function.variadic:
        rest = next(
            (i for i, name in enumerate(names) if name.startswith("*")), len(parameters) - 1
        )
        parameters = parameters[:rest] + parameters[rest : rest + 1] * len(call.arguments)
    found = list(zip(parameters, call.arguments, strict=False))
    if call.keywords:
        named = zip(names, function.parameters, strict=False)
        found += [(ref, call.keywords[name]) for name, ref in named if name in call.keywords]
    return found
