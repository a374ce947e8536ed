"""The places in a file that mention a name, and the definitions that each one reaches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.values import Declared, Object

if TYPE_CHECKING:
    from ctxd.resolve.core.evaluator import Evaluator


class Mention(NamedTuple):
    table: Table
    ref: facts.Ref
    written: facts.Name | facts.Member

    @property
    def call(self) -> facts.Call | None:
        return self.table.call_of(self.ref)

    @property
    def aliases(self) -> list[str]:
        """What an import calls it. A default export also goes by the name given to its module."""
        named, written = [self.ref], self.written
        if type(written) is facts.Member and written.name == facts.DEFAULT_EXPORT:
            named.append(written.of)
        return [name for name, alias in self.table.host.detail.aliases.items() if alias in named]

    def targets(self, evaluator: Evaluator) -> list[Definition]:
        """The definitions that it names."""
        found = (
            evaluator.calls.target(value, self.table, self.call)
            for value in evaluator.referents(self.table, self.ref)
            if type(value) is Declared and not value.definitions[0].file.is_stub
        )
        return list(dict.fromkeys(filter(None, found)))

    def constructors(self, evaluator: Evaluator) -> list[Definition]:
        """What runs if it names a type that is called."""
        call = self.table.construction_of(self.ref)
        found = (
            evaluator.calls.constructor(value.definition, self.table, call)
            for value in (evaluator.values(self.table, self.ref) if call else ())
            if call and isinstance(value, Object) and value.is_type
        )
        return [
            constructor for constructor in found if constructor and not constructor.file.is_stub
        ]


def within(definition: Definition, first: int, last: int) -> list[Mention]:
    """The mentions on some lines of a definition, in source order, without imports."""
    inside = definition.file.inside(definition)
    hosts = [d for d in inside if d.symbol.start_line <= last and first <= d.symbol.end_line]
    found = [
        Mention(table, ref, expression)
        for table in dict.fromkeys(d.table for d in [definition, *hosts])
        for ref, expression in enumerate(table.expressions)
        if (type(expression) is facts.Name or type(expression) is facts.Member)  # a hot loop
        and first <= expression.line <= last
        and expression.usage <= facts.WRITE
    ]
    return sorted(found, key=lambda mention: mention.written.line)


def of_name(file: File, name: str) -> Iterator[Mention]:
    """All mentions of a name, implied ones too. Tables without the name stay undecoded."""
    for table in dict.fromkeys(file.definition(host).table for host in file.hosts_of(name)):
        for ref in table.named(name):
            if isinstance(expression := table.expressions[ref], facts.Name | facts.Member):
                yield Mention(table, ref, expression)


def of_names(file: File, names: frozenset[str]) -> Iterator[Mention]:
    """For more than a few names, one pass over the file is quicker than a search for each."""
    return (mention for mention in every(file) if mention.written.name in names)


def every(file: File) -> Iterator[Mention]:
    """In the same order as `of_name` gives them."""
    for table in dict.fromkeys(d.table for d in [file.top, *file.inside(file.top)]):
        for ref, expression in enumerate(table.expressions):
            if type(expression) is facts.Name or type(expression) is facts.Member:
                yield Mention(table, ref, expression)
