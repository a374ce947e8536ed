"""From a query of Prisma's generated client to the model in its schema."""

import functools
import posixpath
import re
from collections.abc import Iterator

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.resolve import Key, span_key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import nearest_first

_MODEL = re.compile(r"\s*(?:model|view)\s+(\w+)\s*\{")
_EVERYDAY = names("create update delete count")
_QUERY_KEYS = names("where data")


class Prisma(Framework):
    NAME = "Prisma"
    MARKS = names("PrismaClient")
    FILES = names("schema.prisma")
    WORDS = names(
        "findUnique findUniqueOrThrow findFirst findFirstOrThrow findMany create createMany "
        "createManyAndReturn update updateMany upsert delete deleteMany count aggregate groupBy"
    )

    def read(self, file: File) -> Iterator[Edge]:
        for call in self.calls(file, self.WORDS):
            table = call.receiver
            schemas = self._models.get(table.name) if table.receiver and not table.call else None
            # The generated client only declares its methods, so one with a body is something else.
            if (
                schemas
                and _takes_a_query(call)
                and all(d.detail.is_signature for d in call.definitions)
            ):
                model = schemas[nearest_first(schemas, file.path)[0]]
                why = "the model of its query"
                yield Edge(call.path, call.line, "schema", call.holder, model, why, True)

    @functools.cached_property
    def _models(self) -> dict[str, dict[str, Key]]:
        """By the name that the client has for each, and then by file."""
        sources = self.evaluator.files.sources
        folders = {posixpath.dirname(path) for path in sources.named("schema.prisma")}
        paths = {p for f in folders | {"prisma"} for p in sources.under(f) if p.endswith(".prisma")}
        found: dict[str, dict[str, Key]] = {}
        for path in sorted(paths):
            name, first = "", 0
            for number, line in enumerate(sources.lines(path), 1):
                if opening := _MODEL.match(line):
                    name, first = opening[1][0].lower() + opening[1][1:], number
                elif name and line.lstrip().startswith("}"):
                    found.setdefault(name, {})[path] = span_key(path, first, number)
                    name = ""
        return found


def _takes_a_query(call: Code) -> bool:
    """`api.user.delete(id)` may be any client's, unless it goes by Prisma's usual names."""
    return (
        call.name not in _EVERYDAY
        or not _QUERY_KEYS.isdisjoint(call.argument(0).fields)
        or "prisma" in call.origin.lower()
    )
