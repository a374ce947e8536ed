"""What an expression's form says, with nothing evaluated. `Code` adds what it stands for."""

from __future__ import annotations

from typing import Self

from ctxd.languages import facts
from ctxd.languages.facts import UNKNOWN, Ref
from ctxd.resolve import Key
from ctxd.resolve.core.evaluator import Evaluator
from ctxd.resolve.core.files import Table


class Syntax:
    __slots__ = ("evaluator", "expression", "known", "ref", "table")

    def __init__(
        self, evaluator: Evaluator, table: Table, ref: Ref, known: dict[Ref, Self] | None = None
    ) -> None:
        self.evaluator, self.table, self.ref = evaluator, table, ref
        # What the table's expressions stand for in one turn of a loop.
        self.known: dict[Ref, Self] | None = known
        self.expression = table.expressions[ref]

    def __bool__(self) -> bool:
        return self.ref != UNKNOWN

    def __repr__(self) -> str:
        return f"<{self.expression} in {self.path}>"

    def at(self, ref: Ref) -> Self:
        """Another expression of the same table."""
        other = type(self)(self.evaluator, self.table, ref)
        other.known = self.known
        return other

    @property
    def path(self) -> str:
        return self.table.file.path

    @property
    def head(self) -> Self:
        """Without its arguments, of values or of types: `a.b` of `new a.b<T>(c)`."""
        expression = self.expression
        if isinstance(expression, facts.Instance | facts.Index | facts.Unwrap):
            return self.at(expression.of).head
        return self.at(expression.callee).head if isinstance(expression, facts.Call) else self

    @property
    def name(self) -> str:
        """The last name of its head."""
        head = self.head.expression
        return head.name if isinstance(head, facts.Name | facts.Member) else ""

    @property
    def line(self) -> int:
        head = self.head.expression
        if isinstance(head, facts.Name | facts.Member | facts.Literal):
            return head.line
        return head.lines[0] if isinstance(head, facts.Function) else self.table.host.symbol.line

    @property
    def holder(self) -> Key:
        """The outermost function that it stands in; failing that, the symbol or the file."""
        file = self.table.file
        return file.definition(file.holder(self.line)).key

    @property
    def receiver(self) -> Self:
        """`a` of `a.b` or `a.b(c)`."""
        head = self.head.expression
        return self.at(head.of if isinstance(head, facts.Member) else UNKNOWN)

    @property
    def origin(self) -> str:
        """The dotted name of its head, starting from the module that it is imported from."""
        match head := self.head.expression:
            case facts.Import():
                return head.module
            case facts.Member():
                return f"{self.at(head.of).origin}.{head.name}"
            case facts.Name():
                is_in_import = head.line == facts.UNWRITTEN or head.usage == facts.IMPORT
                for scope in (
                    () if is_in_import else self.table.file.definition(head.scope).outward()
                ):
                    if alias := scope.detail.aliases.get(head.name):
                        return type(self)(self.evaluator, scope.table, alias).origin
                return head.name
        return ""

    @property
    def call(self) -> facts.Call | None:
        expression = self.expression
        if isinstance(expression, facts.Instance | facts.Unwrap):
            return self.at(expression.of).call
        return expression if isinstance(expression, facts.Call) else None

    @property
    def arguments(self) -> list[Self]:
        return [self.at(ref) for ref in self.call.arguments] if self.call else []

    def argument(self, position: int | None, *keywords: str) -> Self:
        """The argument of one of some keywords, or else that at a position."""
        call = self.call
        named = (call.keywords or {}) if call else {}
        given = call.arguments[position:][:1] if call and position is not None else []
        return self.at(next((named[k] for k in keywords if k in named), [*given, UNKNOWN][0]))

    @property
    def type_arguments(self) -> list[Self]:
        """`T` and `U` of `a<T, U>` or `a<T, U>(b)`."""
        expression = self.expression
        if isinstance(expression, facts.Index):
            return [self.at(key) for key in expression.keys]
        if isinstance(expression, facts.Instance | facts.Unwrap):
            return self.at(expression.of).type_arguments
        if isinstance(expression, facts.Call):
            given = [self.at(ref) for ref in expression.types or ()]
            return given or self.at(expression.callee).type_arguments
        return []

    @property
    def is_from_caller(self) -> bool:
        """A parameter with no declared type, or a part of one. Its value is dear to work out."""
        expression = self.expression
        if self.known and self.ref in self.known:
            return False
        if isinstance(expression, facts.Member | facts.Element | facts.Part):
            return self.at(expression.of).is_from_caller
        return isinstance(expression, facts.Parameter | facts.ParameterOf)
