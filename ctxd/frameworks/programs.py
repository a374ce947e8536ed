"""Languages whose programs start at a function called `main`."""

from collections.abc import Iterator
from typing import ClassVar

from ctxd.frameworks.framework import Framework
from ctxd.frameworks.statements import Entry
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File


class MainFunctions(Framework):
    SUFFIX: ClassVar[str | tuple[str, ...]]
    FUNCTION: ClassVar[str] = "main"

    def paths(self) -> list[str]:
        return [p for p in self.evaluator.files.defining(self.FUNCTION) if p.endswith(self.SUFFIX)]

    def starts(self, file: File) -> list[Definition]:
        found = file.top.children("main") if file.top.detail.package in ("", "main") else ()
        return [main for main in found if main.symbol.kind == "function"]

    def read(self, file: File) -> Iterator[Entry]:
        for main in self.starts(file):
            yield Entry(file.path, main.symbol.line, "main", file.path, main.key)
