"""Follows values through the containers, options, promises and callbacks of a standard library.

Each language lists its own names for them, by what they do.
"""

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.library import Library
from ctxd.resolve.core.values import Foreign, Object, Values, instances, union

_MAP_ENDINGS = ("Map", "Mapping", "dict", "Dict", "Dictionary", "Record", "Hashtable", "Table")
_FUNCTION_ENDINGS = ("Function", "Supplier", "Callable", "Operator", "Func", "callback")
_COLLECTION_ENDINGS = ("List", "Set", "Queue", "Deque", "Collection", "Iterable", "list")
_NUMBERS = ("byte", "short", "char", "int", "long", "float", "double")


def names(text: str = "") -> frozenset[str]:
    return frozenset(text.split())


class Containers(Library):
    # Types
    ANYTHING = names("Object object Any any unknown dynamic mixed")
    TRANSPARENT = names()  # stand for their first argument
    TUPLES = names("tuple Tuple Entry Pair KeyValuePair")
    WRAPPERS = names("Future Task Option Optional Result list")
    # Methods, by what they return
    THE_ELEMENT = names()
    A_LOOKUP = names()
    THE_SAME = names()
    MAPPED = names()
    FLAT_MAPPED = names()
    VALUES = names("values")
    KEYS = names("keys")
    PAIRS = names()
    # Functions and static methods, by what they return
    A_COPY = names()
    THE_ARGUMENT = names()
    AROUND_THE_ARGUMENT = names()

    def apply(self, generic: Foreign, arguments: list[Values]) -> Values:
        if generic.name in self.TRANSPARENT:
            return union(arguments[:1])
        return super().apply(generic, arguments)

    def element(self, container: Foreign) -> Values:
        return union(container.arguments[: None if container.name in self.TUPLES else 1])

    def subscript(self, container: Foreign) -> Values:
        return container.arguments[-1] if is_map(container) else self.element(container)

    def part(self, container: Foreign, position: int) -> Values:
        parts = container.arguments
        if container.name not in self.TUPLES:
            return self.subscript(container)
        repeats = len(parts) == 2 and not parts[1]
        return union(parts[position : position + 1]) or (parts[0] if repeats else [])

    def unwrap(self, values: Values) -> Values:
        return union(
            self.wrapped(value)
            if isinstance(value, Foreign) and value.name in self.WRAPPERS and value.arguments
            else [value]
            for value in values
        )

    def wrapped(self, wrapper: Foreign) -> Values:
        return wrapper.arguments[0]

    def callback(self, method: Foreign) -> Values:
        container = method.of
        if not isinstance(container, Foreign) or not container.arguments:
            return []
        return [Foreign("callback", [*self.given(container, method.name), []])]

    def given(self, container: Foreign, method: str) -> list[Values]:
        """What a container's method calls its callback with."""
        if is_map(container):
            return container.arguments
        if method in ("reduce", "fold"):
            return [[], self.element(container)]
        return [self.element(container)] * (2 if method.startswith("sort") else 1)

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        return union(function.arguments[position : position + 1])

    def fits(self, declared: str, given: str) -> bool:
        return (
            declared in self.ANYTHING
            or converts(declared, given)
            or (declared in ("Collection", "Iterable") and given.endswith(_COLLECTION_ENDINGS))
        )

    def is_anything(self, declared: Foreign) -> bool:
        return declared.name in self.ANYTHING

    def is_everyday(self, method: str) -> bool:
        return any(
            method in sort for sort in (self.THE_ELEMENT, self.A_LOOKUP, self.THE_SAME, self.MAPPED)
        )

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        receiver = callee.of
        if callee.arguments:
            if not callee.is_type and callee.name.endswith(_FUNCTION_ENDINGS):
                return callee.arguments[-1]
            return instances([callee])
        if isinstance(receiver, Object):
            return self.on_project_value(receiver, callee.name)
        if isinstance(receiver, Foreign) and not receiver.is_type:
            found = (
                self.on_container(receiver, callee.name, table, call)
                if receiver.arguments
                else None
            )
            return [Foreign(callee.name, of=receiver, is_opaque=True)] if found is None else found
        return self.function(callee, table, call)

    def on_project_value(self, receiver: Object, method: str) -> Values:
        """The result of a method that the language gives to one of the project's types."""
        return []

    def on_container(
        self, container: Foreign, method: str, table: Table, call: facts.Call
    ) -> Values | None:
        held = self.subscript(container)
        if is_map(container):
            if method in self.VALUES or method in self.KEYS:
                return [Foreign("list", [container.arguments[method in self.VALUES]])]
            if method in self.PAIRS:
                return [pairs(*container.arguments)]
        if method in self.THE_ELEMENT or method in self.A_LOOKUP:
            return held
        if method in self.THE_SAME or method in self.VALUES:
            return [container]
        if method in self.MAPPED or method in self.FLAT_MAPPED:
            results = self.evaluator.calls.results(self.argument(table, call), table)
            if method in self.FLAT_MAPPED:
                results = union(
                    self.element(v) if isinstance(v, Foreign) and v.arguments else [v]
                    for v in results
                )
            return [Foreign(container.name, [results, *container.arguments[1:]])]
        return [pairs([], held)] if method in ("enumerate", "entries") else None

    def function(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        name, owner = callee.name, callee.of.name if isinstance(callee.of, Foreign) else ""
        if name in self.THE_ARGUMENT:
            return instances(self.argument(table, call))
        if name in self.AROUND_THE_ARGUMENT:
            wrapper = owner if owner in self.WRAPPERS else "Option"
            return [Foreign(wrapper, [self.argument(table, call)])]
        if name in self.A_COPY:
            return [Foreign("list", [self.elements(table, call)])]
        return [Foreign(name, of=callee.of, is_opaque=not self.constructs(callee))]

    def constructs(self, callee: Foreign) -> bool:
        """Whether calling a name gives a value of the type of that name."""
        return callee.name[:1].isupper() and not callee.is_opaque

    def argument(self, table: Table, call: facts.Call, position: int = 0) -> Values:
        given = call.arguments[position : position + 1]
        return self.evaluator.values(table, given[0]) if given else []

    def elements(self, table: Table, call: facts.Call, position: int = 0) -> Values:
        return self.evaluator.members.elements(
            self.argument(table, call, position), table.file.rules
        )


def converts(declared: str, given: str) -> bool:
    """A number widens, and by custom a subtype's name ends in that of its base."""
    if declared in _NUMBERS and given in _NUMBERS:
        return _NUMBERS.index(given) <= _NUMBERS.index(declared)
    endings = ("exception", "error") if declared == "Throwable" else ()
    return given.lower().endswith((declared.lower(), *endings))


def is_map(container: Foreign) -> bool:
    return len(container.arguments) == 2 and container.name.endswith(_MAP_ENDINGS)


def pairs(*parts: Values) -> Foreign:
    return Foreign("list", [[Foreign("tuple", list(parts))]])
