"""Templates: finding one by its name, what it is given, and the helpers that it may call.

A framework says only where its code renders a template (`renders`) and what it registers as a tag,
a filter or a helper (`helpers`).
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from ctxd.frameworks.code import Code
from ctxd.frameworks.framework import Framework, names
from ctxd.frameworks.statements import AnyStatement, Edge
from ctxd.languages.facts import HOLE, INCLUDES
from ctxd.languages.paths import is_test
from ctxd.resolve import Definition, Key
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import folders_above, join
from ctxd.resolve.core.values import Declared, Values, partly, settled, union

Variables = Mapping[str, Code | Values]


class Render(NamedTuple):
    source: Key  # the function that renders
    line: int
    names: Sequence[str]  # of templates, with "/" between folders; any of them may be rendered
    variables: Variables = MappingProxyType({})
    by_convention: bool = False
    shares: bool = False  # a template that includes another, and lets it see its own variables
    path: str = ""  # of `line`, where a caller in another file chooses the template


class Views(Framework):
    """`WORDS` are those of the files that render."""

    LANGUAGES: ClassVar[frozenset[str]] = frozenset()  # of its templates
    FOLDERS: ClassVar[frozenset[str]] = names("templates views")  # at which their names start
    SUFFIXES: ClassVar[tuple[str, ...]] = ("",)  # that a name may lack, the likeliest first
    HELPER_WORDS: ClassVar[frozenset[str]] = frozenset()  # of the files that register helpers

    def renders(self, file: File) -> Iterable[Render]:
        return ()

    def helpers(self, file: File) -> Iterable[tuple[str, Definition]]:
        """Each function that a file lets templates call, after the name that they use."""
        return ()

    def rendering(self, template: File) -> Iterable[str] | None:
        """The files that may render a template, where they can be told without reading all."""
        return None

    def template(self, name: str, near: File) -> str:
        """The path of the nearest template of a name; empty if none is, or several are."""
        sources, name = self.evaluator.files.sources, name.lstrip("/")
        for whole in (name + suffix for suffix in self.SUFFIXES if name and HOLE not in name):
            if whole.startswith(("./", "../")):
                found = list(filter(sources.has, [join(near.folder, whole)]))
            else:
                endings = tuple(f"/{folder}/{whole}".lower() for folder in self.FOLDERS)
                named = sources.named(whole.rpartition("/")[2])
                found = [path for path in named if f"/{path}".lower().endswith(endings)]
            if found:
                return nearest(found, near.path)
        return ""

    def read(self, file: File) -> Iterator[AnyStatement]:
        for render in self._includes(file):
            for path in self._templates(render, file):
                why = "a template that it includes"
                yield Edge(file.path, render.line, "template", render.source, f"{path}\n", why)
        for render in (render for render in self.renders(file) if not render.shares):
            place = render.path or file.path, render.line
            for target in (f"{path}\n" for path in self._templates(render, file)):
                for source, passes in _passers(render, file).items():
                    own = source == render.source
                    why = "the template that it " + ("renders" if own else "gives values to")
                    yield Edge(
                        *place, "template", source, target, why, render.by_convention, (*passes,)
                    )

    def passed(self, template: File, name: str) -> Values:
        """Code that was not seen may render it too, so this rules no type out."""
        if template.facts.language not in self.LANGUAGES:
            return []
        return partly(union(self._given(template, name, {template.path})))

    def unbound(self, file: File, name: str) -> Values:
        return self.helper(file, name) if file.facts.language in self.LANGUAGES else []

    def helper(self, file: File, name: str) -> Values:
        found = self._helpers(file).get(name, {})
        path = nearest(list(found), file.path)
        return [Declared([found[path]])] if path else []

    def other_names(self, definition: Definition) -> list[str]:
        if not self.HELPER_WORDS or not definition.is_callable:
            return []
        helpers = self._helpers(definition.file)
        return [name for name, found in helpers.items() if definition in found.values()]

    def returned(self, function: Definition) -> list[Code]:
        return self.code(function, function.function.returns).sources if function.function else []

    def _templates(self, render: Render, file: File) -> list[str]:
        near = self.evaluator.files.get(render.path) if render.path else None
        return list(filter(None, (self.template(name, near or file) for name in render.names)))

    def _given(self, template: File, name: str, seen: set[str]) -> Iterator[Values]:
        for file, render in self._renderers(template):
            if (given := render.variables.get(name)) is not None:
                yield settled(given.values if isinstance(given, Code) else given)
            elif render.shares and file.path not in seen:
                seen.add(file.path)
                yield from self._given(file, name, seen)

    def _renderers(self, template: File) -> list[tuple[File, Render]]:
        paths, found = self.rendering(template), self._rendering
        key = "" if paths is None else template.path
        if key not in found:
            found[key] = self._by_template(
                self._mentioning({*self.WORDS, INCLUDES}, template)
                if paths is None
                else self.evaluator.files.each(sorted(set(paths)), template)
            )
        return found[key][template.path]

    @cached_property
    def _rendering(self) -> dict[str, dict[str, list[tuple[File, Render]]]]:
        return {}

    def _by_template(self, files: Iterable[File]) -> dict[str, list[tuple[File, Render]]]:
        found = defaultdict(list)
        for file in files:
            for render in (*self.renders(file), *self._includes(file)):
                for path in self._templates(render, file):
                    found[path].append((file, render))
        return found

    def _includes(self, file: File) -> Iterator[Render]:
        for call in self.calls(file, {INCLUDES}) if file.facts.language in self.LANGUAGES else ():
            name = call.argument(0)
            yield Render(file.top.key, name.line, name.texts, call.fields, shares=True)

    def _helpers(self, like: File) -> dict[str, dict[str, Definition]]:
        """By name, and then by path."""
        if self._registered is None:
            self._registered = defaultdict(dict)
            for file in self._mentioning(self.HELPER_WORDS, like):
                for name, helper in self.helpers(file):
                    self._registered[name][helper.path] = helper
        return self._registered

    def _mentioning(self, words: Iterable[str], like: File) -> Iterator[File]:
        files = self.evaluator.files
        paths = {path for word in words for path in files.sources.mentioning(word)}
        return files.each(sorted(path for path in paths if not is_test(path)), like)

    _registered: dict[str, dict[str, Definition]] | None = None


def nearest(paths: Sequence[str], origin: str) -> str:
    """The one that shares the most folders with a file; empty if several do."""
    for folder in folders_above(origin):
        if inside := [path for path in paths if path.startswith(folder and f"{folder}/")]:
            return inside[0] if len(inside) == 1 else ""
    return ""


def _passers(render: Render, file: File) -> dict[Key, list[str]]:
    """The function that renders, and those that only supply variables, each with their names."""
    found = {render.source: list(render.variables)}
    for name, given in render.variables.items():
        host = given.table.host if isinstance(given, Code) else file.top
        if host.is_callable and not render.source.startswith(host.key):
            found.setdefault(host.key, []).append(name)
    return found
