"""What Nuxt lets a file use without an import: composables, utilities and components."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from ctxd.frameworks.framework import Framework
from ctxd.languages.facts import DEFAULT_EXPORT
from ctxd.languages.templates.scanning import pascal_case, stem_of
from ctxd.resolve import Definition
from ctxd.resolve.core.files import File
from ctxd.resolve.core.paths import join
from ctxd.resolve.core.values import Declared, Values

_CONFIGS = ("nuxt.config.ts", "nuxt.config.js", "nuxt.config.mjs")
_SOURCE_FOLDERS = ("app", "src", "")
_FOR_APP = ("composables", "utils", "stores")
_SHARED = ("shared/utils", "shared/types")
_WORD = re.compile(r"[A-Z][^A-Z]*")


class NuxtImports(Framework):
    NAME = "Nuxt: auto-imports"

    def unbound(self, file: File, name: str) -> Values:
        config = self._config_of(file.path)
        if config is None:
            return []
        found = [*self._exported(config, file, name)]
        if not found and file.path.endswith(".vue") and name[:1].isupper():
            found = [*self._components(config, file, name)]
        return [Declared(found)] if len({d.path for d in found}) == 1 else []

    def other_names(self, definition: Definition) -> list[str]:
        if not _is_component(definition) or not self._config_of(definition.path):
            return []
        return [lazy + name for name in _tags(definition.path) for lazy in ("", "Lazy")]

    @cached_property
    def _configs(self) -> list[str]:
        """The innermost first."""
        found = [path for name in _CONFIGS for path in self.evaluator.files.sources.named(name)]
        return sorted(found, key=len, reverse=True)

    def _config_of(self, path: str) -> File | None:
        around = (c for c in self._configs if path.startswith(c[: c.rfind("/") + 1]))
        return self.evaluator.files.first(around)

    def _exported(self, config: File, user: File, name: str) -> Iterator[Definition]:
        files = self.evaluator.files
        for file in files.each(files.defining(name), user):
            for definition in file.top.children(name):
                is_public = definition.symbol.kind != "method" and not definition.detail.is_private
                if is_public and self._is_scanned(definition, self._folders(config, user)):
                    yield definition

    def _folders(self, config: File, user: File) -> list[str]:
        """The server and the app do not see each other's."""
        root = config.folder
        shared = [join(root, folder) for folder in _SHARED]
        servers = [join(root, source, "server") for source in _SOURCE_FOLDERS]
        if user.path.startswith(tuple(f"{server}/" for server in servers)):
            return [f"{server}/utils/**" for server in servers] + shared
        settings = [call.argument(0) for call in self.calls(config, {"defineNuxtConfig"})]
        added = [
            d.text.lstrip("~@/") for s in settings for d in s.field("imports").field("dirs").items
        ]
        own = (join(root, source, f) for source in _SOURCE_FOLDERS for f in (*_FOR_APP, *added))
        return [*own, *shared]

    def _is_scanned(self, definition: Definition, folders: list[str]) -> bool:
        """Whether it lies directly in one of them, or is passed on by its index file."""
        file, files = definition.file, self.evaluator.files
        for folder in folders:
            if file.folder == folder or fnmatchcase(file.path, folder):
                return True
            if file.path.startswith(f"{folder}/"):
                index = files.first(f"{folder}/index.{suffix}" for suffix in ("ts", "js"))
                if index and self.find(index.top, definition.symbol.name) is definition:
                    return True
        return False

    def _components(self, config: File, user: File, tag: str) -> Iterator[Definition]:
        """The file's own name is the end of the tag."""
        files, name = self.evaluator.files, tag.removeprefix("Lazy")
        words = _WORD.findall(name)
        for stem in ("".join(words[start:]) for start in range(len(words))):
            paths = (p for p in files.defining(stem) if name in _tags(p))
            for file in files.each((p for p in paths if self._config_of(p) is config), user):
                yield from filter(_is_component, file.top.children(stem))


def _is_component(definition: Definition) -> bool:
    return definition.path.endswith(".vue") and definition.is_exported_as(DEFAULT_EXPORT)


def _tags(path: str) -> list[str]:
    """Its folders and its name, but for those words of the folders that the name repeats."""
    _, is_component, inside = f"/{path}".partition("/components/")
    if not is_component or not path.endswith(".vue"):
        return []
    before = _WORD.findall(pascal_case(inside.rpartition("/")[0]))
    own = [] if stem_of(path) == "index" else _WORD.findall(pascal_case(stem_of(path)))
    repeated = (n for n in range(len(before)) if own[: len(before) - n] == before[n:])
    return ["".join(before[: next(repeated, len(before))] + own)]
