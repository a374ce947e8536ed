"""What the core asks about types from outside the project. By default, nothing is known of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Foreign, Value, Values

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator


class Library:
    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator

    def builtin(self, name: str) -> Values:
        """A function that needs no import."""
        return []

    def member(self, of: Foreign, name: str, receiver: Value) -> Values:
        """A member of one of the language's own types, which `receiver` is or inherits from."""
        return []

    def arguments_as(self, wanted: Foreign, given: Values, table: Table) -> list[Values] | None:
        """The type arguments that some values have when they are taken as the wanted type."""
        return None

    def apply(self, generic: Foreign, arguments: list[Values]) -> Values:
        """A type given its arguments."""
        return [Foreign(generic.name, arguments, is_type=True)]

    def declaration(self, callee: Foreign, table: Table, call: facts.Call) -> Value:
        """The stub's function that a call runs, or else the callee as it is."""
        return callee

    def result(self, callee: Foreign, table: Table, call: facts.Call) -> Values:
        return []

    def element(self, container: Foreign) -> Values:
        """What a loop over it yields."""
        return []

    def subscript(self, container: Foreign) -> Values:
        return []

    def part(self, container: Foreign, position: int) -> Values:
        return []

    def unwrap(self, values: Values) -> Values:
        """What is inside promises, options and results."""
        return values

    def callback(self, method: Foreign) -> Values:
        """The function that a method expects."""
        return []

    def callback_parameter(self, function: Foreign, position: int) -> Values:
        return []

    def fits(self, declared: str, given: str) -> bool:
        """Whether a value of one type may be given where another is declared."""
        return False

    def takes_function(self, declared: str, parameters: int) -> bool:
        """Whether a type describes a function with that many parameters."""
        return False

    def is_anything(self, declared: Foreign) -> bool:
        """Whether a type says nothing about its values."""
        return False

    def is_everyday(self, method: str) -> bool:
        """Whether a method of that name is more likely a library's than the project's."""
        return False
