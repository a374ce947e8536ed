"""Which overload a call reaches, what it returns, and what it passes to a callback."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.matching import Matcher, pairs
from ctxd.resolve.core.values import (
    OTHERS,
    Bindings,
    Closure,
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    Variable,
    any_of,
    instances,
    partly,
    substitute,
    union,
)

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator

_UNCOUNTED = facts.Call(facts.UNKNOWN, [], counted=False)


class Calls:
    def __init__(self, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        self._matcher = Matcher(evaluator)

    def target(
        self, declared: Declared, table: Table, call: facts.Call | None
    ) -> Definition | None:
        """The definition that a reader should be shown for a reference."""
        candidates = declared.definitions
        if candidates[0].is_callable and candidates[0].file.rules.has_overloads:
            chosen = self._overload(candidates, table, call or _UNCOUNTED)
            return chosen and chosen.file.rules.body_of(chosen, candidates)
        if len(candidates) == 1:
            return candidates[0]
        candidates = [d for d in candidates if d.symbol.kind != "namespace"] or candidates
        bodies = (d for d in candidates if not d.detail.is_signature)
        body = min(bodies, key=candidates[0].file.rules.is_dormant, default=None)
        return body or self._overload(candidates, table, call or _UNCOUNTED)

    def constructor(self, made: Definition, table: Table, call: facts.Call) -> Definition | None:
        found = self._evaluator.members.lookup(Object(made), facts.CONSTRUCTOR, called=True)
        return next((self.target(v, table, call) for v in found if isinstance(v, Declared)), None)

    def result(self, table: Table, call: facts.Call) -> Values:
        callees = self._evaluator.values(table, call.callee)
        return any_of(self.result_of_call(callee, table, call) for callee in callees)

    def result_of(self, definition: Definition) -> Values:
        """What a function returns, whatever it is given."""
        closure = self._closure(definition, {})
        return self._returned(closure, {}) if closure else []

    def parameter_count(self, definition: Definition) -> int:
        closure = self._closure(definition, {})
        return len(closure.function.parameters) if closure else 0

    def results(self, callees: Values, table: Table) -> Values:
        """What some callbacks return."""
        return union(self.result_of_call(callee, table, _UNCOUNTED) for callee in callees)

    def expected(self, table: Table, expected: facts.Expected) -> Values:
        call = table.expressions[expected.call]
        assert isinstance(call, facts.Call)
        found = []
        for written in self._evaluator.values(table, call.callee):
            if isinstance(callee := _declaration(written, table, call), Foreign):
                found.append(table.file.rules.library.callback(callee))
            elif (closure := self.signature(callee, table, call)) and closure.function.parameters:
                names, position = closure.function.names, expected.position
                if expected.keyword and expected.keyword in names:
                    position = names.index(expected.keyword)
                parameter = closure.function.parameters[: position + 1][-1]
                inferred = self._matcher.infer(closure, table, call, callbacks=False)
                declared = self._matcher.declared(closure, parameter)
                if "".join(closure.function.names[: expected.position + 1][-1:]).startswith("*"):
                    elements = self._evaluator.members.elements(declared, table.file.rules)
                    declared = elements or declared  # it takes all the remaining arguments
                found.append(substitute(declared, inferred | closure.bindings))
        return union(found)

    def given(self, table: Table, parameter: facts.ParameterOf) -> Values:
        """The type of one parameter of a callback."""
        found, position = [], parameter.position
        for callback in self._evaluator.values(table, parameter.function):
            if isinstance(callback, Foreign):
                found.append(table.file.rules.library.callback_parameter(callback, position))
            elif closure := self.signature(callback, None, _UNCOUNTED):
                function = closure.function
                refs = function.parameters[position : position + 1]
                for ref in [function.receiver] if position == facts.RECEIVER else refs:
                    found.append(substitute(self._matcher.declared(closure, ref), closure.bindings))
        return union(found)

    def without_receiver(self, table: Table, call: facts.Call) -> facts.Call:
        """A call as its callee's parameters see it."""
        if table.file.rules.passes_receiver(table, call):
            return replace(call, arguments=call.arguments[1:])
        return call

    def signature(self, callee: Value, table: Table | None, call: facts.Call) -> Closure | None:
        """The function that runs when a value is called."""
        match callee:
            case Closure():
                return callee
            case Declared():
                chosen = self._overload(callee.definitions, table, call)
                return self._closure(chosen, self.bindings(callee, chosen)) if chosen else None
            case Object():
                inner = self._called_through(callee)
            case Variable():
                inner = self._evaluator.members.bounds(callee)
            case _:
                return None
        functions = (value for value in inner if isinstance(value, Closure | Declared))
        return next((self.signature(function, table, call) for function in functions), None)

    def _called_through(self, callee: Object) -> Values:
        evaluator, definition = self._evaluator, callee.definition
        if callee.is_type:
            return evaluator.members.lookup(callee, facts.CONSTRUCTOR, called=True)
        bindings = evaluator.hierarchy.bindings(callee)
        if (only := definition.file.rules.only_methods(definition)) is not None:
            return [Declared([method], bindings) for method in only]
        signatures = evaluator.values(definition.table, definition.detail.value)
        inherited = evaluator.hierarchy.ancestors(definition)
        own = substitute([*signatures, *inherited], bindings)
        method = definition.file.rules.CALL_METHOD
        return [*own, *(evaluator.members.lookup(callee, method, called=True) if method else ())]

    def result_of_call(self, callee: Value, table: Table, call: facts.Call) -> Values:
        if isinstance(callee := _declaration(callee, table, call), Foreign):
            return table.file.rules.library.result(callee, table, call)
        if isinstance(callee, Object) and callee.is_type:
            return [self._constructed(callee, table, call)]
        if isinstance(callee, Declared):
            first = callee.definitions[0]
            if first.file.rules.is_constructor(first):
                return [Object(first)]
        closure = self.signature(callee, table, call)
        if closure is None:
            return []
        if (passed_through := self._passed_through(closure, table, call)) is not None:
            return passed_through
        declared = self._evaluator.values(closure.table, closure.function.returns)
        is_given = call.arguments or call.keywords or call.types
        is_bound = closure.table.file.is_stub and not closure.table.host.detail.generics
        needs_inference = is_given and not is_bound and self._matcher.has_variables(declared)
        return self._returned(
            closure, self._matcher.infer(closure, table, call) if needs_inference else {}
        )

    def _passed_through(self, closure: Closure, table: Table, call: facts.Call) -> Values | None:
        """A function that returns an untyped parameter gives each caller its own argument."""
        expressions, function = closure.table.expressions, closure.function
        returned = expressions[function.returns]
        options = returned.options if type(returned) is facts.Either else [function.returns]
        untyped = {
            ref
            for ref in options
            if type(expressions[ref]) is facts.Parameter and ref in function.parameters
        }
        if not untyped:
            return None
        given, values = dict(pairs(function, call)), self._evaluator.values
        return any_of(
            values(table, given.get(ref, facts.UNKNOWN))
            if ref in untyped
            else substitute(values(closure.table, ref), closure.bindings)
            for ref in options
        )

    def _returned(self, closure: Closure, inferred: Bindings) -> Values:
        declared = self._evaluator.values(closure.table, closure.function.returns)
        table, bindings = closure.table, inferred | closure.bindings
        if table.file.is_stub:  # its variables must not be taken for the project's namesakes
            unknown: Values = [OTHERS]
            bindings = dict.fromkeys(table.host.detail.generics, unknown) | bindings
        elif table.file.is_library and not table.file.rules.declares_result(closure):
            declared = partly(declared)  # what it is given is not followed into its body
        elif table.file.is_library:
            bindings = self._with_defaults(closure, bindings)
        return substitute(declared, bindings)

    def _with_defaults(self, closure: Closure, bindings: Bindings) -> Bindings:
        """A default may rest on an earlier variable, as in `<T, R = Response<T>>`."""
        evaluator, table = self._evaluator, closure.table
        for name in closure.function.generics or ():
            if name not in bindings and (ref := table.host.detail.aliases.get(name)):
                bounds = instances(evaluator.members.with_bounds(evaluator.values(table, ref)))
                if any(isinstance(bound, Object) and bound.arguments for bound in bounds):
                    bindings = bindings | {name: substitute(bounds, bindings)}
        return bindings

    def _constructed(self, made: Object, table: Table, call: facts.Call) -> Object:
        variables = self._evaluator.hierarchy.variables(made.definition)
        arguments = made.arguments
        if variables and not arguments and (closure := self.signature(made, table, call)):
            inferred = self._matcher.infer(closure, table, call, callbacks=False)
            arguments = [inferred.get(variable.parameter.name, []) for variable in variables]
        return Object(made.definition, arguments, is_this=made.is_this)

    def bindings(self, declared: Declared, chosen: Definition) -> Bindings:
        hierarchy, parent = self._evaluator.hierarchy, chosen.parent
        holder = declared.receiver and parent and hierarchy.seen_as(declared.receiver, parent)
        return hierarchy.bindings(holder, declared.receiver) if holder else declared.bindings

    def _closure(self, definition: Definition, bindings: Bindings) -> Closure | None:
        function = definition.function
        return Closure(definition.table, function, bindings) if function else None

    def _overload(
        self, candidates: list[Definition], table: Table | None, call: facts.Call
    ) -> Definition | None:
        is_strict = candidates[0].file.rules.has_exact_arity
        if len(candidates) == 1 and not is_strict:
            return candidates[0]
        closures = {d: closure for d in candidates if (closure := self._closure(d, {}))}
        fitting = [d for d, closure in closures.items() if takes(closure.function, call)]
        if not fitting:
            return None if closures and is_strict else candidates[0]
        if call.keywords:
            keywords = call.keywords.keys()
            fitting = [d for d in fitting if keywords <= {*closures[d].function.names}] or fitting
        if len(fitting) == 1 or table is None:
            return fitting[0]
        # Among equals: one that is built by default, then one in the caller's own `impl` block.
        return max(
            fitting,
            key=lambda d: (
                _has_keywords(closures[d].function, call),
                self._matcher.fit(closures[d], table, call),
                not d.file.rules.is_dormant(d),
                d.parent is table.host.parent and d is not table.host,
            ),
        )


def takes(function: facts.Function, call: facts.Call) -> bool:
    count = len(call.arguments) + len(call.keywords or ())
    return not call.counted or (
        function.required <= count and (function.variadic or count <= len(function.parameters))
    )


def _declaration(callee: Value, table: Table, call: facts.Call) -> Value:
    library = table.file.rules.library
    return library.declaration(callee, table, call) if isinstance(callee, Foreign) else callee


def _has_keywords(function: facts.Function, call: facts.Call) -> bool:
    return function.variadic or set(call.keywords or ()) <= set(function.names)
