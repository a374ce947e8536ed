"""pytest's fixtures, which it finds by the names of parameters."""

from collections.abc import Iterator

from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import Edge
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above, join
from ctxd.resolve.core.values import Foreign, Values, union
from ctxd.workspace.files import parent_of


class Pytest(Framework):
    NAME = "pytest"
    PACKAGES = names("pytest")
    MARKS = names("pytest")

    def paths(self) -> list[str]:
        sources = self.evaluator.files.sources
        folders = {parent_of(path) for path in sources.mentioning("pytest")}
        return [
            p
            for f in sorted(folders)
            for p in sources.folder(f)
            if p.endswith(".py") and is_test(p)
        ]

    def parameter(self, function: Definition, name: str) -> Values:
        fixture = (
            self._fixture(function, name)
            if is_test(function.path) and self._is_given(function)
            else None
        )
        given = self.evaluator.calls.result_of(fixture) if fixture else []
        return union(
            v.arguments[0]
            if isinstance(v, Foreign) and v.name in ("Iterator", "Generator") and v.arguments
            else [v]
            for v in given
        )

    def read(self, file: File) -> Iterator[Edge]:
        automatic = [d for holder in self._files(file) for d in self._automatic(holder)]
        for function in filter(self._is_given, file.inside(file.top)):
            asked = [*self.parameters(function)]
            for decorator in self.decorators(function):
                asked += [a.text for a in decorator.arguments if decorator.name == "usefixtures"]
            found = [self._fixture(function, name) for name in asked]
            if function.symbol.name.startswith("test"):
                found += [
                    d
                    for d in automatic
                    if d.parent and (d.parent is d.file.top or d.parent.contains(function))
                ]
            for fixture in filter(None, found):
                yield Edge(
                    file.path,
                    function.symbol.line,
                    "hook",
                    function.key,
                    fixture.key,
                    "a fixture of it",
                )

    def _is_given(self, function: Definition) -> bool:
        return function.is_callable and (
            function.symbol.name.startswith("test") or self._is_fixture(function)
        )

    def _is_fixture(self, function: Definition) -> bool:
        return any(decorator.name == "fixture" for decorator in self.decorators(function))

    def _fixture(self, asker: Definition, name: str) -> Definition | None:
        """The nearest: in its class, its file, or a `conftest.py` above."""
        holders = [*asker.outward(), *(file.top for file in self._files(asker.file)[1:])][1:]
        found = (self.find(holder, name) for holder in holders if not holder.is_callable)
        return next((d for d in found if d and d is not asker and self._is_fixture(d)), None)

    def _automatic(self, file: File) -> list[Definition]:
        fixtures = self.decorated(file, {"fixture"})
        return [function for function, call in fixtures if call.argument(None, "autouse").is_true]

    def _files(self, file: File) -> list[File]:
        files = self.evaluator.files
        above = (join(folder, "conftest.py") for folder in folders_above(file.path))
        return [file, *filter(None, (files.get(path) for path in above if files.sources.has(path)))]
