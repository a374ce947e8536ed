"""Languages whose programs start at a function called `main`."""

from collections.abc import Iterator
from typing import ClassVar

from ctxd.frameworks.framework import Framework
from ctxd.frameworks.statements import Entry
from ctxd.resolve.core.files import File


class MainFunctions(Framework):
    SUFFIX: ClassVar[str]

    def paths(self) -> list[str]:
        return [p for p in self.evaluator.files.defining("main") if p.endswith(self.SUFFIX)]

    def read(self, file: File) -> Iterator[Entry]:
        for main in file.top.children("main") if file.top.detail.package in ("", "main") else ():
            if main.symbol.kind == "function":
                yield Entry(file.path, main.symbol.line, "main", file.path, main.key)
