"""What the names in Angular's templates stand for: members, components and pipes."""

from collections.abc import Iterator

from ctxd.frameworks.framework import names
from ctxd.frameworks.views import Views, nearest
from ctxd.languages.facts import OWNER
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import join
from ctxd.resolve.core.values import Declared, Object, Values


class AngularTemplates(Views):
    NAME = "Angular"
    MARKS = names("@angular")
    LANGUAGES = names("angular")
    HELPER_WORDS = names("Pipe")

    def helpers(self, file: File) -> Iterator[tuple[str, Definition]]:
        for pipe, mark in self.decorated(file, {"Pipe"}):
            if transform := self.find(pipe, "transform"):
                yield mark.argument(0).field("name").text, transform

    def passed(self, template: File, name: str) -> Values:
        """Its component lies beside it, or one folder up."""
        if name != OWNER or template.facts.language != "angular":
            return []
        files = self.evaluator.files
        folders = dict.fromkeys([template.folder, template.folder.rpartition("/")[0]])
        paths = (p for folder in folders for p in files.sources.folder(folder) if p.endswith(".ts"))
        return [
            Object(component)
            for file in files.each(paths, template)
            for component, mark in self.decorated(file, {"Component"})
            if join(file.folder, mark.argument(0).field("templateUrl").text) == template.path
        ]

    def unbound(self, file: File, name: str) -> Values:
        if file.facts.language != "angular" and "Component" not in file.top.detail.aliases:
            return []
        files = self.evaluator.files
        if "-" not in name:
            return self.helper(file, name)
        path = nearest(files.sources.mentioning(f"<{name}>"), file.path)
        found = (
            d for home in files.each(filter(None, [path]), file) for d in home.inside(home.top)
        )
        return [Declared([d]) for d in found if name in self._selectors(d)]

    def other_names(self, definition: Definition) -> list[str]:
        is_pipe = definition.symbol.name == "transform"
        return super().other_names(definition) if is_pipe else self._selectors(definition)

    def _selectors(self, definition: Definition) -> list[str]:
        marks = self.decorators(definition) if definition.is_type else []
        written = (m.argument(0).field("selector").text for m in marks if m.name == "Component")
        return [selector.partition(",")[0] for selector in written if "-" in selector]
