"""Repositories that inherit their methods from a library, and the callbacks of their entities."""

from collections.abc import Iterator
from typing import ClassVar

from ctxd.frameworks.annotated import AnnotatedFramework
from ctxd.frameworks.code import Code
from ctxd.frameworks.statements import AnyStatement, Edge
from ctxd.languages.facts import Ref
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File, Table
from ctxd.resolve.core.values import Foreign, Object, Values


def by_method(table: dict[str, str]) -> dict[str, list[str]]:
    """Turns `{"Optional": "find get"}` into `{"find": ["Optional"], "get": ["Optional"]}`."""
    return {name: words.split() for words, listed in table.items() for name in listed.split()}


class RepositoryFramework(AnnotatedFramework):
    REPOSITORIES: ClassVar[frozenset[str]] = frozenset()  # their first type argument is the entity
    RESULTS: ClassVar[dict[str, list[str]]] = {}  # the containers around it, outermost first
    CALLBACKS: ClassVar[dict[str, list[str]]] = {}  # the annotations of those that a method runs

    def entity(self, call: Code) -> Definition | None:
        """The type that a call of a repository's method is about."""
        found = (self.instantiated(value, self.REPOSITORIES) for value in call.receiver.values)
        return next((entity for repositories in found for _, entity in repositories), None)

    def result(self, table: Table, call: Ref) -> Values:
        code = Code(self.evaluator, table, call)
        entity = self.entity(code) if code.name in self.RESULTS else None
        if entity is None or any(d.is_callable for d in code.definitions):
            return []
        found: Values = [Object(entity)]
        for container in reversed(self.containers(code)):
            found = [Foreign(container, [found])]
        return found

    def containers(self, call: Code) -> list[str]:
        return self.RESULTS[call.name]

    def read(self, file: File) -> Iterator[AnyStatement]:
        for call in self.calls(file, self.CALLBACKS):
            entity = self.entity(call)
            for callback, event in self.callbacks(entity, call) if entity else ():
                why = f"a callback (`{event}`) that `{call.name}` may run"
                yield Edge(file.path, call.line, "hook", call.holder, callback.key, why)

    def callbacks(self, entity: Definition, call: Code) -> Iterator[tuple[Definition, str]]:
        for holder in (entity, *self.listeners(entity)):
            for method in self.methods(holder):
                if found := self.annotation(method, self.CALLBACKS[call.name]):
                    yield method, found.name

    def listeners(self, entity: Definition) -> list[Definition]:
        """The other classes that hold callbacks for it."""
        return []
