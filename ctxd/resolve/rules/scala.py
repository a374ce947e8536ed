"""Scala."""

from ctxd.languages import facts
from ctxd.resolve.core.files import Table
from ctxd.resolve.core.values import Values
from ctxd.resolve.rules.class_based import ClassBased


class Scala(ClassBased):
    def receivers(self, table: Table, member: facts.Member) -> Values:
        """A method's name alone calls it."""
        return self.evaluator.calls.without_parentheses(super().receivers(table, member))
