"""Razor, whose class is made of several files."""

from collections.abc import Iterable, Iterator

from ctxd.languages import facts
from ctxd.resolve.core.files import Definition, File, Table
from ctxd.resolve.core.paths import folders_above, join, nearest_first
from ctxd.resolve.core.values import Declared, Foreign, Object, Values
from ctxd.resolve.rules.c_sharp import CSharp
from ctxd.resolve.rules.extensible import Written
from ctxd.resolve.rules.stubs import names

# What a view inherits. They are values, though they look like a library's types.
_INHERITED = names("Model ViewBag ViewData TempData ViewContext Context Html Url User Component")


class Razor(CSharp):
    def name(self, table: Table, name: facts.Name, ref: facts.Ref) -> Values:
        found = super().name(table, name, ref)
        if name.name in _INHERITED and type(found[0]) is Foreign:
            return [Foreign(name.name, is_opaque=True)]
        return found

    def visible_extensions(self, scope: Definition, written: Written) -> Iterable[Definition]:
        visible = super().visible_extensions
        scopes = [scope, *(file.top for file in self._companions(scope.file))]
        return list(dict.fromkeys(d for around in scopes for d in visible(around, written)))

    def meanings(
        self, innermost: Definition, written: Written, receivers: Values, call: facts.Call | None
    ) -> Iterator[Values]:
        yield from super().meanings(innermost, written, receivers, call)
        if not self.evaluator.files.defining(written.name):
            return
        for file in self._companions(innermost.file):
            for kind in (d for d in file.inside(file.top) if d.is_type):
                if file.facts.language == "razor" or innermost.path.endswith(".razor"):
                    yield from self.members(Object(kind), written.name, call)
                yield from super().meanings(kind, written, [], call)
        yield from self._by_place(innermost.file, written.name)

    def _companions(self, file: File) -> Iterator[File]:
        """Its code-behind, and the files of imports in the folders above it."""
        files = self.evaluator.files
        imports = "_Imports.razor" if file.path.endswith(".razor") else "_ViewImports.cshtml"
        paths = [f"{file.path}.cs", *(join(f, imports) for f in folders_above(file.path))]
        return files.each(filter(files.sources.has, paths), file)

    def _by_place(self, origin: File, name: str) -> Iterator[Values]:
        """A component's namespace follows from its folder, and its root from the build."""
        files, above = self.evaluator.files, set(folders_above(origin.path))
        for file in files.each(nearest_first(files.defining(name), origin.path), origin):
            if file.path.endswith(".razor") or file.folder in above:
                for kind in (d for d in file.named(name) if d.is_type):
                    yield [Declared([kind])]
