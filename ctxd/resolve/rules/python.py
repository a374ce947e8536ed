"""Python."""

from collections.abc import Iterable

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, Table
from ctxd.resolve.core.rules import Rules
from ctxd.resolve.core.values import (
    Closure,
    Declared,
    Foreign,
    Object,
    Value,
    Values,
    instances,
    partly,
    substitute,
    types,
    union,
)
from ctxd.resolve.modules.python import PythonModules
from ctxd.resolve.rules.stubs import StubLibrary


class PythonLibrary(StubLibrary):
    """What no stub can say: the forms of `typing`, and `type`."""

    STUB = "python.pyi"
    ANYTHING = frozenset({"object", "Any"})

    def apply(self, generic: Foreign, arguments: list[Values]) -> Values:
        if generic.name == "Union":
            return union(arguments)
        if generic.name in ("type", "Type") and arguments:
            held: Values = [value for value in arguments[0] if isinstance(value, Object)]
            return [
                Foreign("type", arguments, of=types(held)[0] if held else None, is_opaque=not held)
            ]
        return super().apply(generic, arguments)

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        if function.name != "Callable":
            return super().callback_parameter(function, position)
        listed = [value for value in union(function.arguments[:1]) if isinstance(value, Foreign)]
        return self.element(listed[0]) if listed else []

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        if callee.name == "type" and callee.arguments:
            return instances(callee.arguments[0])
        if callee == Foreign("type", is_type=True) and call.arguments:
            return types(self.evaluator.values(table, call.arguments[0]))
        return super().result(callee, table, call)

    def constructs(self, callee: Foreign) -> bool:
        return super().constructs(callee) and "Mock" not in callee.name  # it stands in for anything


class Python(Rules):
    MODULES = PythonModules
    LIBRARY = PythonLibrary
    has_closed_scopes = True
    CALL_METHOD = "__call__"
    INDEX_METHOD = "__getitem__"

    def in_type(
        self, holder: Definition, innermost: Definition, name: facts.Name, called: bool
    ) -> Values:
        """A class's body and its methods' signatures see its members. Their bodies do not."""
        if holder not in (innermost, innermost.parent):
            return []
        if innermost.is_callable and name.line > innermost.symbol.head_end:
            return []
        # In a signature, `set` is the built-in even where the class has such a method.
        siblings = [
            d
            for d in holder.children(name.name)
            if d is not innermost and not (d.is_callable and innermost.is_callable)
        ]
        return [Declared(siblings)] if siblings else []

    def receivers(self, table: Table, member: facts.Member) -> Values:
        return union(self._decorated(v) or [v] for v in super().receivers(table, member))

    def _decorated(self, function: Value) -> Values:
        """The object that a function's outermost decorator puts in its place, if any."""
        if type(function) is not Declared or not function.definitions[-1].detail.decorators:
            return []
        definition, evaluator = function.definitions[-1], self.evaluator
        decorators = evaluator.values(definition.table, definition.detail.decorators[0])
        made = evaluator.calls.results(decorators, definition.table)
        return partly([value for value in made if isinstance(value, Object) and not value.is_type])

    def read_field(self, field: Definition, declared: Values) -> Values:
        found = union(self._described(value) or [value] for value in declared)
        is_annotated = type(field.table.expressions[field.detail.value]) is facts.Instance
        return found if is_annotated else partly(found)  # a subclass may give it another value

    def _described(self, descriptor: Value) -> Values:
        """What an instance gets from a descriptor. Its overload for a class takes `None`."""
        if not isinstance(descriptor, Object) or descriptor.is_type:
            return []
        getters = self.evaluator.members.lookup(descriptor, "__get__", called=True)
        for getter in (value for value in getters if isinstance(value, Declared)):
            chosen = next(filter(_declares_first_parameter, getter.definitions), None)
            result = self.evaluator.calls.result_of(chosen or getter.definitions[-1])
            return substitute(result, getter.bindings)
        return []

    def positional(self, value: Object, position: int) -> Values:
        if not self._has_library_base(value.definition, "NamedTuple"):
            return []
        members = self.evaluator.members.all_own(value.definition)
        fields = [member for member in members if member.symbol.kind == "field"]
        return union(map(self.evaluator.held_by, fields[position : position + 1]))

    def elements(self, value: Object) -> Values:
        # A library's untyped container, such as `QuerySet[Order]`, is generic only in its stubs.
        is_given_one = value.definition.file.is_library and len(value.arguments) == 1
        if is_given_one and not list(self.variables(value.definition)):
            return value.arguments[0]
        members = self.evaluator.members
        iterator = members.result_of(value, "__iter__") or [value]
        return members.contents(iterator, self.library.element, "__next__")

    def variables(self, definition: Definition) -> Iterable[Value]:
        written = (definition.table.expressions[base] for base in definition.detail.bases)
        if definition.detail.generics or not any(type(base) is facts.Index for base in written):
            return super().variables(definition)
        # The older form: the variables that the bases are given.
        bases = self.evaluator.hierarchy.bases(definition)
        given = [base.arguments for base in bases if isinstance(base, Object | Foreign)]
        return [value for arguments in given for values in arguments for value in values]

    def is_open_to_any(self, holder: Definition) -> bool:
        bases = self.evaluator.hierarchy.bases(holder)
        return any(isinstance(base, Foreign) and base.name == "Protocol" for base in bases)

    def declares_result(self, function: Closure) -> bool:
        return type(function.table.expressions[function.function.returns]) is facts.Instance

    def passes_receiver(self, table: Table, call: facts.Call) -> bool:
        """As in `Base.__init__(self, x)`."""
        callee = table.expressions[call.callee]
        if type(callee) is not facts.Member or not call.arguments:
            return False
        return type(table.expressions[call.arguments[0]]) is facts.This and any(
            isinstance(value, Object) and value.is_type and not value.is_this
            for value in self.evaluator.values(table, callee.of)
        )

    def _has_library_base(self, definition: Definition, name: str) -> bool:
        bases = self.evaluator.hierarchy.foreign_ancestors(Object(definition))
        return any(base.name == name for base in bases)


def _declares_first_parameter(definition: Definition) -> bool:
    first = definition.function.parameters[:1] if definition.function else []
    return any(type(definition.table.expressions[ref]) is not facts.Parameter for ref in first)
