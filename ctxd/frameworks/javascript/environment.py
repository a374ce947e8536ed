"""Variables of the environment, where a schema or a declaration defines them."""

import functools
from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.languages.catalog import may_be_in_family
from ctxd.languages.facts import Member
from ctxd.resolve import span_key
from ctxd.resolve.core import mentions
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above, join

_CHECKING = names("parse safeParse validate validateSync")
_MAKING = names("createEnv cleanEnv")
_INTERFACES = names("ProcessEnv ImportMetaEnv")


class Environment(Framework):
    NAME = "environment"

    def paths(self) -> list[str]:
        return list(self.evaluator.files.sources.mentioning("env")) if self._schemas else []

    def read(self, file: File) -> Iterator[Edge]:
        package = package_of(self, file.path)
        for path, defined in self._schemas.items():
            if path != file.path and package_of(self, path) == package:
                yield from settings_read(self, file, defined)

    @functools.cached_property
    def _schemas(self) -> dict[str, dict[str, Code]]:
        files = self.evaluator.files
        searches = [*zip(_MAKING | _INTERFACES), *(("process", "env", n) for n in _CHECKING)]
        paths = sorted({path for words in searches for path in files.sources.mentioning(*words)})
        scripts = filter(None, (files.get(p) for p in paths if may_be_in_family(p, "javascript")))
        return {file.path: found for file in scripts if (found := dict(self._defined(file)))}

    def _defined(self, file: File) -> Iterator[tuple[str, Code]]:
        for field in file.inside(file.top) if _INTERFACES & file.owners else ():
            if field.symbol.owner in _INTERFACES:
                yield field.symbol.name, self.code(field)
        for call in self.calls(file, _MAKING | _CHECKING):
            first = call.argument(0)
            if call.name == "createEnv":
                for side in ("server", "client", "shared"):
                    yield from first.field(side).fields.items()
            elif first.name == "env" and first.receiver.name == "process":
                schema = call.argument(1) if call.name == "cleanEnv" else call.receiver.source
                while schema.call and schema.name not in ("object", "keys"):
                    schema = schema.receiver.source
                yield from (schema.argument(0) if schema.call else schema).fields.items()


def settings_read(framework: Framework, file: File, defined: dict[str, Code]) -> Iterator[Edge]:
    """For each `env.NAME` of a file that has a definition."""
    for name, value in defined.items():
        for table, ref, written in mentions.of_name(file, name):
            read = Code(framework.evaluator, table, ref)
            if isinstance(written, Member) and read.receiver.name == "env" and value:
                yield setting(read, value)


def setting(read: Code, value: Code) -> Edge:
    """A value that is only a constant's name is defined where that constant is."""
    named = None if value.call else value.definition
    is_constant = named and named.symbol.kind == "constant" and named.path == value.path
    first = value
    while first.receiver:  # a chain of calls may take several lines
        first = first.receiver
    host = value.table.host
    own = host.key if host.symbol.kind == "field" else span_key(value.path, first.line, value.line)
    why = f"defines the setting `{read.name}`"
    return Edge(
        read.path,
        read.line,
        "setting",
        read.holder,
        named.key if named and is_constant else own,
        why,
    )


def package_of(framework: Framework, path: str) -> str:
    """Its folder. Names that are only strings mean nothing to another program in the same tree."""
    has = framework.evaluator.files.sources.has
    return next((folder for folder in folders_above(path) if has(join(folder, "package.json"))), "")
