"""The one interface through which a framework states facts. docs/frameworks.md shows its use."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import ClassVar

from ctxd.frameworks.code import Code
from ctxd.frameworks.statements import AnyStatement
from ctxd.languages import facts
from ctxd.resolve import Definition
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first
from ctxd.resolve.core.plugins import Plugin
from ctxd.resolve.core.values import Object

_DECORATORS = facts.encode("decorators")


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


def may_be_decorated(definition: Definition) -> bool:
    """Told without decoding it."""
    return _DECORATORS in definition.symbol.detail


class Framework(Plugin):
    """States types, as a `Plugin`, and what each file declares to the framework."""

    NAME: ClassVar[str] = ""  # such as "Flask", or "Django: signals" for a part; none for a base
    WORDS: ClassVar[frozenset[str]] = frozenset()  # it reads the files that mention one of these
    MARKS: ClassVar[frozenset[str]] = frozenset()  # a project that mentions one of these uses it
    PACKAGES: ClassVar[frozenset[str]] = frozenset()  # if any, a map names it only for an import
    SERVES: ClassVar[bool] = False  # so a project that uses it is expected to have routes
    IS_SHARED: ClassVar[bool] = False  # its marks are other libraries' too, so a map leaves it out
    FILES: ClassVar[frozenset[str]] = frozenset()  # so does one with a file of one of these names

    def paths(self) -> Iterable[str]:
        """Further files that it reads, for their names or places."""
        return ()

    def read(self, file: File) -> Iterable[AnyStatement]:
        return ()

    # For the frameworks' own use

    def code(self, definition: Definition, ref: facts.Ref | None = None) -> Code:
        """What a definition is given, or another expression of its table."""
        return Code(
            self.evaluator, definition.table, definition.detail.value if ref is None else ref
        )

    def calls(self, file: File, called: Iterable[str]) -> list[Code]:
        """A file's calls of some names, in source order."""
        found = []
        for table, ref, written in mentions.of_names(file, frozenset(called)):
            if written.usage == facts.READ and (call := table.call_ref(ref)):
                found.append((written.line, written.column, Code(self.evaluator, table, call)))
        return [code for *_, code in sorted(found, key=lambda place: place[:2])]

    def decorators(self, definition: Definition) -> list[Code]:
        return [self.code(definition, ref) for ref in definition.detail.decorators]

    def decorated(self, file: File, by: Iterable[str]) -> Iterator[tuple[Definition, Code]]:
        """A file's definitions that have a decorator of one of some names, each with it."""
        wanted = set(by)
        for definition in file.inside(file.top):
            if may_be_decorated(definition):
                yield from (
                    (definition, d) for d in self.decorators(definition) if d.name in wanted
                )

    def parameters(self, function: Definition) -> dict[str, Code]:
        """Each one's declared type."""
        found = function.function
        declared = zip(found.names, found.parameters, strict=False) if found else ()
        return {name: self.code(function, ref) for name, ref in declared}

    def lineage(self, kind: Definition) -> list[Definition]:
        """A type, and then those that it inherits from."""
        return self.evaluator.hierarchy.lineage(kind)

    def bases(self, kind: Definition) -> list[Code]:
        """The bases that a type and its ancestors are written with."""
        return [self.code(d, ref) for d in self.lineage(kind) for ref in d.detail.bases]

    def inherits(self, kind: Definition, bases: Iterable[str]) -> bool:
        return not set(bases).isdisjoint(base.name for base in self.bases(kind))

    def find(self, kind: Definition, name: str) -> Definition | None:
        """A member of a type or a module, its own or inherited, that the project defines."""
        found = self.evaluator.members.definitions(Object(kind), name)
        return next((member for member in found if not member.file.is_library), None)

    def types_named(self, name: str, near: File) -> list[Definition]:
        """The project's types of a name, nearest first."""
        files = self.evaluator.files
        paths = nearest_first(files.defining(name), near.path)
        return [d for file in files.each(paths, near) for d in file.named(name) if d.is_type]
